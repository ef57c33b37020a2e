"""The reactive store: every input goes in through `dispatch`, and widgets watch `view` and hear `updates`."""

from collections.abc import Coroutine
from dataclasses import dataclass, replace

from textual.message import Message
from textual.reactive import var
from textual.signal import Signal
from textual.timer import Timer
from textual.widget import Widget

from escola_tui.base.errors import EscolaError
from escola_tui.base.settings import Connection
from escola_tui.curriculum.course import Course
from escola_tui.curriculum.task import Language
from escola_tui.school.core import commands
from escola_tui.school.core import inputs as i
from escola_tui.school.core.effects import Tell
from escola_tui.school.core.input_state import InputState
from escola_tui.school.core.permissions import Permissions, permissions
from escola_tui.school.core.step_context import StepContext
from escola_tui.school.cue import Cue, cue
from escola_tui.school.stored import message as chat
from escola_tui.school.stored.state import State
from escola_tui.storage.profiles import Profile
from escola_tui.study.app_context import AppContext
from escola_tui.study.session import Cancellable, StudySession
from escola_tui.study.updates import Changed, NotSaved, Printed, Update
from escola_tui.tutor.connection import label

AUTOSAVE_SECONDS = 0.7
RETRY_SECONDS = 3


@dataclass(frozen=True)
class Draft:
    """The code that the editor should show."""

    exercise: str
    code: str
    edition: int
    """Changes only when the code came from somewhere other than the editor, which must then show it."""


@dataclass(frozen=True)
class View:
    """All that the study screen shows, but for the chat."""

    context: StepContext
    state: State
    input_state: InputState
    cue: Cue | None
    """None until the study is open."""
    may_retry: bool
    """A message is still unanswered. The cue says what else there is to do."""
    draft: Draft | None
    model: str
    """Empty when no AI is in use."""
    undelivered: bool
    unsaved: bool
    profile: Profile
    connection: Connection
    has_class: bool
    """The student belongs to a class, though this course may not be the class's (`context.in_class`)."""
    consent_given: bool

    @property
    def code_language(self) -> Language:
        return self.context.course.file.language

    @property
    def may(self) -> Permissions:
        """What help is allowed now."""
        return permissions(self.context, self.state)


class InputSent(Message):
    """Carries a widget's input up to the screen, which gives it to the store."""

    def __init__(self, event: i.Input) -> None:
        super().__init__()
        self.event = event


class _Reported(Message, bubble=False):
    def __init__(self, update: Update) -> None:
        super().__init__()
        self.update = update


class Store(Widget):
    """Holds the study session, and publishes its view and its updates.

    It draws nothing. It is a widget so that it has reactives, timers and workers, which end with its screen.
    """

    view: var[View | None] = var(None, always_update=True, init=False)

    def __init__(self, app_context: AppContext, profile: Profile, course: Course) -> None:
        super().__init__()
        self.display = False
        self.say = app_context.say
        self.may_open_editor = app_context.may_open_editor
        self.may_list_students = app_context.may_list_students
        self.updates: Signal[Update] = Signal(self, "updates")
        self._session = StudySession(app_context, profile, course, self._report, self._spawn)
        self.history_end = self._session.progress_store.end
        """Where the chat of earlier launches ends on the log."""
        self.refusal: EscolaError | None = None
        """Why the latest step was not saved."""
        self._typing: dict[str, str] = {}
        self._autosave: Timer | None = None
        self._draft: Draft | None = None
        self._early: list[i.Input] | None = []
        self._complained = False
        self._mentioned: set[str] = set()
        self.set_reactive(Store.view, self.now)

    @property
    def is_open(self) -> bool:
        return self._early is None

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
            self._open_draft(context, state),
            label(session.connection) if context.model_teaches(state) else "",
            undelivered=session.class_sync is not None and session.class_sync.delivered is False,
            unsaved=self.refusal is not None and bool(self._typing),
            profile=session.profile,
            connection=session.connection,
            has_class=session.class_sync is not None,
            consent_given=session.consent.given,
        )

    def open(self) -> None:
        self.run_worker(self._open(), group="opening")

    async def close(self) -> None:
        """End the study, with a last delivery to the class. It may outlive the screen."""
        await self._session.close()

    def dispatch(self, event: i.Input) -> None:
        """Give the session an input. The draft is saved first, so that a check, a run or the tutor sees it."""
        if self._early is not None:
            self._early.append(event)
            return
        self.flush()
        self._complained = False
        match event:
            case i.Typed(line) if self.now.cue == "running" and not isinstance(commands.parse(line), commands.Command):
                # The program reads from a pipe, so no terminal echoes the line.
                self._report(Printed(f"{line}\n"))
        self.refusal = None
        self._session.dispatch(event)

    def type_code(self, edited: i.Edited) -> None:
        self._typing[edited.exercise] = edited.code
        self._autosave = self._autosave or self.set_timer(AUTOSAVE_SECONDS, self.flush)

    def flush(self) -> bool:
        """Save what was typed in the editor. If the disk refuses, it is kept and tried again."""
        if self._autosave:
            self._autosave.stop()
        self._autosave = None
        for exercise, code in list(self._typing.items()):
            self.refusal = None
            self._session.dispatch(i.Edited(exercise, code))
            if self.refusal:
                self._autosave = self.set_timer(RETRY_SECONDS, self.flush) if self.is_running else None
                return False
            del self._typing[exercise]
            self._complained = False
            if self._draft and self._draft.exercise == exercise and exercise in self._session.course.exercises:
                saved = self._session.context.draft(self._session.state, exercise)
                self._draft = Draft(exercise, saved, self._draft.edition)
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
        if isinstance(message.update, Changed):
            self._mention_delivery()
            self.view = self.now
        self.updates.publish(message.update)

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

    def _open_draft(self, context: StepContext, state: State) -> Draft | None:
        exercise, known = context.open_exercise(state), self._draft
        if exercise is None:
            return None
        # What is being typed wins over whatever the log has meanwhile heard from another window.
        code = self._typing.get(exercise, context.draft(state, exercise))
        if known is None or known.exercise != exercise or (code != known.code and exercise not in self._typing):
            self._draft = Draft(exercise, code, known.edition + 1 if known else 0)
        return self._draft

    def _report(self, update: Update) -> None:
        """Post an update of the session. Workers call this too, so it changes no widget."""
        if isinstance(update, NotSaved):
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
