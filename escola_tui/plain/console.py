"""`escola --plain`: take one line, finish that turn, take the next."""

import asyncio
import errno
import signal
from collections.abc import Coroutine

from escola_tui.base.platform import on_termination
from escola_tui.base.text import clean
from escola_tui.curriculum.course import Course
from escola_tui.plain import speech
from escola_tui.plain.help import asks_for_every_command, every_command, useful_now
from escola_tui.plain.keyboard import Keyboard
from escola_tui.school.core import commands
from escola_tui.school.core import inputs as i
from escola_tui.school.core.commands import Command, Verb
from escola_tui.school.core.effects import Leave, Present, Tell
from escola_tui.school.core.input_state import Drafting, Running, Waiting
from escola_tui.school.cue import Cue, cue
from escola_tui.school.exam.paper_pages import time_left
from escola_tui.school.rules import pages, puzzles
from escola_tui.school.stored.message import Message
from escola_tui.school.useful_commands import UsefulCommands
from escola_tui.storage.profiles import Profile
from escola_tui.study.app_context import AppContext
from escola_tui.study.session import StudySession
from escola_tui.study.updates import (
    Arriving,
    Changed,
    Download,
    Drawn,
    NoticeDue,
    NotSaved,
    PassedCode,
    Printed,
    Traced,
    Update,
    WantsInput,
)
from escola_tui.tutor.connection import label

LAST_SECONDS = 5


class Console:
    """The line-by-line front end of one session."""

    def __init__(self, app_context: AppContext, profile: Profile, course: Course, keyboard: Keyboard) -> None:
        self._say = app_context.say
        self._keyboard = keyboard
        self._woken = asyncio.Event()
        self._tasks: set[asyncio.Task[None]] = set()
        self._failure: BaseException | None = None
        self._introduced = False
        self._leaving = False
        self._program_waits = False
        self._mid_line = False
        self._counting_down = False
        self._told_of_wait = False
        self._cue: Cue | None = None
        self._last_page: Message | None = None
        self._delivered = True
        self._mentioned: set[str] = set()
        self._session = StudySession(app_context, profile, course, self._show_update, self._spawn)

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        usual = signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(self._interrupt))
        try:
            with on_termination(lambda: loop.call_soon_threadsafe(self._lose_terminal), LAST_SECONDS):
                await self._greet()
                while not (self._leaving or self._failure):
                    await self._next_turn()
        finally:
            signal.signal(signal.SIGINT, usual)
            await self._session.close()
        if self._failure:
            raise self._failure
        self._mention_delivery()
        self._write(self._say("plain.goodbye"))

    async def _greet(self) -> None:
        session = self._session
        self._write(
            self._say("plain.hello", name=session.profile.name, title=session.course.title(session.context.locale))
        )
        await session.open()
        self._introduce()
        session.look_ahead()
        if self._last_page is None and not self._failure:
            if lesson := session.state.lesson:
                self._show(Message(voice="lesson", title=session.context.title(lesson)))
            session.dispatch(Command(Verb.SHOW))

    async def _next_turn(self) -> None:
        self._woken.clear()
        if isinstance(self._session.input_state.mode, Waiting | Running) and not self._program_waits:
            await self._woken.wait()
            return
        self._prompt()
        typed, woken = asyncio.ensure_future(self._keyboard.line()), asyncio.ensure_future(self._woken.wait())
        await asyncio.wait([typed, woken], return_when=asyncio.FIRST_COMPLETED)
        woken.cancel()
        if not typed.cancel():
            self._pass_line(typed.result())

    def _pass_line(self, line: str | None) -> None:
        was_waiting, self._program_waits = self._program_waits, False
        ticket = self._session.input_state.ticket
        if line is None and was_waiting:
            self._session.dispatch(Command(Verb.END))
        elif line is None and self._keyboard.is_terminal:
            self._lose_terminal()
        elif line is None:
            if isinstance(self._session.input_state.mode, Drafting):
                self._session.dispatch(i.Escaped())
            self._leaving = True
        elif isinstance(self._session.input_state.mode, Drafting) and not _ends_text(line):
            # A step for each line of a long paste would take seconds.
            text = "\n".join([line, *self._keyboard.lines_until(_ends_text)])
            self._session.dispatch(i.Typed(text))
            self._note_paste(text)
        elif asks_for_every_command(line):
            self._program_waits = was_waiting
            self._write(every_command(self._say))
        else:
            self._session.dispatch(i.Typed(line))
            # A command such as `/hint` leaves the program waiting as it was.
            command = commands.parse(line)
            if was_waiting and isinstance(command, Command) and command.verb is not Verb.END:
                self._program_waits = ticket == self._session.input_state.ticket

    def _note_paste(self, text: str) -> None:
        """At a terminal, lines that arrive together were pasted. A script's always do."""
        mode = self._session.input_state.mode
        if self._keyboard.is_terminal and "\n" in text and isinstance(mode, Drafting) and mode.what == "code":
            self._session.dispatch(i.TextPasted(text))

    def _lose_terminal(self) -> None:
        """Leave, and keep the lines typed since `/code`: nobody can type `/end` any more."""
        self._leaving = True
        self._woken.set()
        self._session.dispatch(i.TerminalClosed())

    def _interrupt(self) -> None:
        """Ctrl+C is Esc, and leaves when there is nothing to escape from."""
        self._keyboard.note_interrupt()
        if isinstance(self._session.input_state.mode, Waiting | Running | Drafting):
            self._session.dispatch(i.Escaped())
        else:
            self._leaving = True
            self._woken.set()

    def _show_update(self, update: Update) -> None:
        match update:
            case Tell(message):
                self._show(message)
            case Present():
                self._present(update)
            case Printed(text):
                self._print_output(clean(text))
            case Drawn(picture, finished=True):
                from escola_tui.drawing.description import describe

                goal, offer = self._say("plain.goal"), self._say("plain.svg")
                words = describe(picture, self._say)
                self._write(f"{goal}\n{words}" if update.is_goal else f"{words}\n{offer}")
            case Traced(trace):
                from escola_tui.plain.steps import steps_text

                self._write(steps_text(trace, self._say))
            case PassedCode():
                self._write(speech.passed_code_text(update, self._session.course.file.language, self._say))
            case WantsInput():
                self._program_waits = True
            case Arriving(retry_in=seconds, status=status):
                if status and not self._told_of_wait:
                    self._write(status)
                self._told_of_wait = bool(status)
                if seconds and not self._counting_down:
                    self._write(self._say("plain.retrying", seconds=seconds))
                self._counting_down = seconds is not None
            case NoticeDue(text):
                self._write(f"{text}\n{self._say('plain.notice')}")
            case NotSaved(error):
                self._failure = error
            case Leave():
                self._leaving = True
            case Changed() | Download():
                self._program_waits &= isinstance(self._session.input_state.mode, Running)
                self._mention_delivery()
        self._woken.set()

    def _print_output(self, text: str) -> None:
        if text:
            _print(text)
            self._mid_line = not text.endswith("\n")

    def _introduce(self) -> None:
        """Once it is known who teaches, and before the first page."""
        if not (self._introduced or self._session.state.exam):
            self._introduced = True
            self._write(self._who_teaches())

    def _show(self, message: Message) -> None:
        self._introduce()
        if message.voice in ("step", "question", "exercise", "ending"):
            self._last_page, self._cue = message, None
        elif message.card and self._cue == "exam":
            self._cue = None  # The cue tells the time left.
        if text := speech.spoken(message, self._say):
            self._write(text)

    def _present(self, what: Present) -> None:
        session = self._session
        match what:
            case Present("help"):
                self._write(self._help_text())
            case Present("progress"):
                self._write(speech.progress_text(session.context, session.state))
            case Present("puzzle") if puzzle := puzzles.open_puzzle(session.context, session.state):
                self._write(speech.puzzle_text(puzzle, self._say))
            case Present("settings"):
                usage = session.state.usage
                tokens = self._say("plain.tokens", today=usage.on(session.context.today), total=usage.total)
                self._write(f"{self._who_teaches()} {tokens}\n{self._say('plain.settings')}")
            case Present("lesson", str(lesson)):
                self._show(Message(voice="lesson", title=session.context.title(lesson)))
                for number in range(len(session.course.lessons[lesson].steps(session.context.locale))):
                    self._show(pages.step(session.context, lesson, number + 1))

    def _prompt(self) -> None:
        session = self._session
        now = cue(session.context, session.state, session.input_state)
        if now != self._cue and not self._mid_line:
            self._cue = now
            self._write(self._what_to_do(now))

    def _what_to_do(self, now: Cue) -> str:
        context, exam = self._session.context, self._session.state.exam
        return self._say(f"plain.cue_{now}", time=time_left(context, exam) if exam else "")

    def _help_text(self) -> str:
        session = self._session
        context, state, input_state = session.context, session.state, session.input_state
        now = cue(context, state, input_state)
        useful = UsefulCommands(context, state, input_state, now, consent_given=session.consent.given)
        return useful_now(self._what_to_do(now), now, useful, self._say)

    def _who_teaches(self) -> str:
        session = self._session
        teaches = session.context.model_teaches(session.state)
        return self._say("plain.model", label=label(session.connection)) if teaches else self._say("plain.no_model")

    def _mention_delivery(self) -> None:
        class_sync = self._session.class_sync
        if class_sync and class_sync.delivered not in (None, self._delivered):
            self._delivered = not self._delivered
            cause = class_sync.link.problem.sentence(self._say) if class_sync.link.problem else ""
            self._write(self._say("plain.delivered" if self._delivered else "plain.not_delivered", cause=cause).strip())
        problem = class_sync.link.problem if class_sync and class_sync.delivered else None
        if problem and problem.key not in self._mentioned:
            self._mentioned.add(problem.key)
            self._write(problem.sentence(self._say))

    def _write(self, text: str) -> None:
        _print(("\n" if self._mid_line else "") + text + "\n\n")
        self._mid_line = False

    def _spawn(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._task_ended)
        return task

    def _task_ended(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self._failure = error
            self._woken.set()


def _ends_text(line: str) -> bool:
    return line.lstrip().startswith("/") and commands.parse(line) in (Command(Verb.END), Command(Verb.CANCEL))


def _print(text: str) -> None:
    try:
        print(text, end="", flush=True)
    except OSError as error:
        if error.errno != errno.EIO:  # That one is a terminal that was closed, and the session is ending anyway.
            raise
