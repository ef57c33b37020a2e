"""The reactive store: every input goes in through `dispatch`, and widgets watch `view` and hear `updates`."""

from collections.abc import Callable, Coroutine
from dataclasses import replace

from textual.message import Message
from textual.reactive import var
from textual.timer import Timer
from textual.widget import Widget

from escola_tui.base.errors import EscolaError
from escola_tui.base.frozen import frozen
from escola_tui.base.text import clean
from escola_tui.curriculum.course import Course
from escola_tui.school.core import commands
from escola_tui.school.core import inputs as i
from escola_tui.school.core.commands import Command, Verb
from escola_tui.school.core.effects import Present, Tell
from escola_tui.school.core.input_state import Running, Waiting
from escola_tui.school.cue import cue
from escola_tui.school.exam import clock
from escola_tui.school.stored import message as chat
from escola_tui.storage.profiles import Profile
from escola_tui.study.app_context import AppContext
from escola_tui.study.session import Cancellable, StudySession
from escola_tui.study.updates import Changed, Drawn, NotSaved, Printed, Update, WantsInput
from escola_tui.tutor.connection import label
from escola_tui.ui.editing.typed_code import TypedCode
from escola_tui.ui.publishing import Channel, RecordingDelay
from escola_tui.ui.view import Draft, View

AUTOSAVE_SECONDS = 0.7
RETRY_SECONDS = 3

# What neither reads nor replaces the code, and so may go on while the editor's code can't be saved.
_HARMLESS = (
    *(Verb.HELP, Verb.PROGRESS, Verb.SETTINGS, Verb.READ, Verb.CODE, Verb.END, Verb.CANCEL, Verb.EXIT),
    *(Verb.PROGRAMS, Verb.DELETE, Verb.SVG, Verb.TALK),
)


class InputSent(Message):
    """Carries a widget's input up to the screen, which gives it to the store."""

    def __init__(self, event: i.Input) -> None:
        super().__init__()
        self.event = event


@frozen
class LineTried:
    """A line was sent to the console."""

    code: str


ConsoleUpdate = LineTried | Printed | WantsInput | Drawn | Tell


class _Reported(Message, bubble=False):
    def __init__(self, update: Update) -> None:
        super().__init__()
        self.update = update


class _ReportedToConsole(Message, bubble=False):
    def __init__(self, update: ConsoleUpdate) -> None:
        super().__init__()
        self.update = update


class _EditorSession(StudySession):
    """A session that saves the editor's code before it takes a job's result, news of the class or the time.

    The tutor's reply may ask for a check, and the others may begin or end an exam.
    """

    save_editor: Callable[[], bool]

    def dispatch(self, event: i.Input) -> None:
        if isinstance(event, i.Tick | i.Directed | i.Refreshed):
            self.save_editor()
        elif isinstance(event, i.Result) and not self.save_editor():
            mode = self.input_state.mode
            if isinstance(mode, Waiting | Running) and mode.request:
                event = i.TutorFailed(event.ticket, self.app_context.say("ui.unsaved_not_used"))
        super().dispatch(event)


class Store(Widget):
    """Holds the study session, and publishes its view and its updates.

    It draws nothing. It is a widget so that it has reactives, timers and workers, which end with its screen.
    """

    view: var[View | None] = var(None, always_update=True, init=False)

    def __init__(self, app_context: AppContext, profile: Profile, course: Course) -> None:
        super().__init__()
        self.display = False
        self.say = app_context.say
        self.is_served = app_context.is_served
        self.pane_key = "Alt+T" if self.is_served else "Ctrl+T"
        """What to press to go round the panes. A browser keeps Ctrl+T, so the served page sends it for Alt+T."""
        self.updates: Channel[Update] = Channel(self, "updates")
        self.console: Channel[ConsoleUpdate] = Channel(self, "console")
        """What a line of the console prints and is told. None of it reaches `updates`."""
        self.console_wants_input = False
        self._in_console = False
        self.private_line = ""
        """The line that help lines last answered. It must stay in no history."""
        self._showed_help_lines = False
        self._delay = RecordingDelay(self, self._publish, self._is_new_recording)
        self._session = _EditorSession(app_context, profile, course, self._report, self._spawn)
        self._session.save_editor = lambda: self._is_flushing or self.flush()
        self.history_end = self._session.progress_store.end
        """Where the chat of earlier launches ends on the log."""
        self.refusal: EscolaError | None = None
        """Why the latest step was not saved."""
        self._unsaved = False
        self._typed = TypedCode(self._session)
        self._is_flushing = False
        self._autosave: Timer | None = None
        self._early: list[i.Input] | None = []
        self._complained = False
        self._mentioned: set[str] = set()
        self.set_reactive(Store.view, self.now)

    @property
    def is_open(self) -> bool:
        return self._early is None

    @property
    def base_course(self) -> Course:
        """The course without the teacher's own exercises, from which to open the study anew."""
        return self._session.progress_store.base_course

    @property
    def seconds_left(self) -> int | None:
        """Of the exam that is under way."""
        exam = self._session.state.exam
        return clock.seconds_left(self._session.context, exam) if exam else None

    @property
    def now(self) -> View:
        session = self._session
        context, state = session.context, session.state
        return View(
            context,
            state,
            session.input_state,
            cue(context, state, replace(session.input_state, retry=None)) if self.is_open else None,
            self.is_open and cue(context, state, session.input_state) == "retry",
            self._typed.open_draft() if self.is_open else None,
            label(session.connection) if context.model_teaches(state) else "",
            undelivered=session.class_sync is not None and session.class_sync.delivered is False,
            unsaved=self._unsaved,
            profile=session.profile,
            connection=session.connection,
            has_class=session.class_sync is not None,
            consent_given=session.consent.given,
            offers_talk=self._showed_help_lines and context.in_class,
        )

    def open(self) -> None:
        self.run_worker(self._open(), group="opening")

    async def close(self) -> None:
        """End the study, with a last delivery to the class. It may outlive the screen."""
        await self._session.close()

    def dispatch(self, event: i.Input, *, from_console: bool = False) -> None:
        """Give the session an input, once the editor's code is saved. `from_console` sends the answer there.

        While it can't be, nothing goes on that might run, check, send or replace the older code on the log.
        """
        if self._early is not None:
            self._early.append(event)
            return
        typed = commands.parse(event.line) if isinstance(event, i.Typed) else None
        command = event if isinstance(event, Command) else typed
        for_program = isinstance(event, i.Typed) and not isinstance(typed, Command) and self.now.cue == "running"
        harmless = for_program or event == i.Escaped() or (isinstance(command, Command) and command.verb in _HARMLESS)
        words = event.line if isinstance(event, i.Typed) else event.text if isinstance(event, i.Drafted) else ""
        if not (self.flush() or harmless or (typed is None and self._session.context.is_distress(words))):
            self.post_message(_Reported(Tell(chat.Message(voice="fault", text=self.say("ui.unsaved_not_used")))))
            self.post_message(_Reported(Changed()))
            return
        self._in_console |= from_console
        if isinstance(command, Command) and command.verb is Verb.TRY and command.argument:
            self._in_console, self.console_wants_input = True, False
            self.post_message(_ReportedToConsole(LineTried(command.argument)))
        self._complained, self.refusal, self._showed_help_lines = False, None, False
        self._session.dispatch(event)
        if self._showed_help_lines:
            self.private_line = words
        elif for_program:
            # The program reads from a pipe, so no terminal echoes the line.
            self._report(Printed(f"{clean(words)}\n"))
            self.console_wants_input = False

    def type_code(self, draft: Draft, code: str) -> None:
        """Take what the editor now holds, and save it soon."""
        if self._typed.take(draft, code):
            self._autosave = self._autosave or self.set_timer(AUTOSAVE_SECONDS, self.flush)

    def note_paste(self, text: str) -> None:
        """Tell the school of a paste into the editor, before the text goes in."""
        if self.is_open and self._session.context.in_class and self.flush():
            self._session.dispatch(i.TextPasted(text))

    def flush(self) -> bool:
        """Save what was typed in the editor. If that is refused, it is kept and tried again."""
        if self._autosave:
            self._autosave.stop()
        self._autosave = None
        for source in self._typed.unsaved:
            self.refusal = None
            if limit := self._typed.over_a_limit(source):
                self._report(NotSaved(limit))
                self._report(Changed())
            else:
                self._is_flushing = True
                self._session.dispatch(self._typed.edit_of(source))
                self._is_flushing = False
            self._unsaved = self.refusal is not None
            if self._unsaved:
                self._autosave = self.set_timer(RETRY_SECONDS, self.flush) if self.is_running else None
                return False
            self._typed.mark_saved(source)
            self._complained = False
        return True

    def messages_before(self, end: int, count: int) -> tuple[list[chat.Message], int]:
        try:
            return self._session.progress_store.messages_before(end, count)
        except EscolaError as error:
            return [self._fault(error)], 0

    def answer_notice(self, accepted: bool | None) -> None:
        (self._session.consent.accept if accepted else self._session.consent.decline)()
        self.settings_changed()

    def set_pin(self, pin: str | None) -> None:
        """Save the student's PIN, or remove it."""
        self._session.profile = self._session.profile.with_pin(pin)

    def save_settings(self, **changes: object) -> None:
        """Save settings of this computer. The open study takes them in at `settings_changed`."""
        self._session.app_context.change_settings(**changes)

    def settings_changed(self) -> None:
        self._session.refresh()
        self._session.look_ahead()

    def on__reported(self, message: _Reported) -> None:
        self._delay.take(message.update)

    def _is_new_recording(self) -> bool:
        is_new = isinstance(self._session.input_state.mode, Running) and self.view and self.view.tool != "stepper"
        return bool(is_new) and self.now.tool == "stepper"

    def _publish(self, update: Update) -> None:
        if isinstance(update, Changed):
            self._mention_delivery()
            self.view = self.now
        self.updates.publish(update)

    def on__reported_to_console(self, message: _ReportedToConsole) -> None:
        self.console.publish(message.update)

    def _mention_delivery(self) -> None:
        """Tell the student, once, of a delivery problem that needs someone to act.

        The top bar is enough for a folder that is only away.
        """
        problem = self._session.class_sync.link.problem if self._session.class_sync else None
        if problem and problem.key not in ("classroom.folder_away", *self._mentioned):
            self._mentioned.add(problem.key)
            self.updates.publish(Tell(self._fault(problem)))

    async def _open(self) -> None:
        await self._session.open()
        self._session.look_ahead()
        early, self._early = self._early or [], None
        for event in early:
            self.dispatch(event)

    def _report(self, update: Update) -> None:
        """Post an update of the session. Workers call this too, so it changes no widget."""
        if isinstance(update, Changed):
            mode = self._session.input_state.mode
            self._in_console = isinstance(mode, Running) and mode.tool == "console"
        elif self._in_console and isinstance(update, ConsoleUpdate) and not _is_for_chat(update):
            self.console_wants_input |= isinstance(update, WantsInput)
            self.post_message(_ReportedToConsole(update))
            return
        elif update == Present("other_course"):
            self.history_end = self._session.progress_store.end
        elif update == Present("help_lines"):
            self._showed_help_lines = True
        elif isinstance(update, NotSaved):
            self.refusal = update.error
            # Once for each thing that the student does, and not at every retry.
            if not self._complained:
                self.post_message(_Reported(Tell(self._fault(update.error))))
            self._complained = True
        self.post_message(_Reported(update))

    def _fault(self, error: EscolaError) -> chat.Message:
        return chat.Message(voice="fault", text=error.sentence(self.say))

    def _spawn(self, work: Coroutine[None, None, None]) -> Cancellable:
        return self.run_worker(work, name=getattr(work, "__name__", ""), description="study", group="study")


def _is_for_chat(update: Update) -> bool:
    """Whether an update is a person's words or the help lines, which the console must not keep to itself."""
    return isinstance(update, Tell) and update.message.voice in ("teacher", "tutor", "guide")
