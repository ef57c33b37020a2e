"""All that can happen to the school."""

from collections.abc import Mapping
from datetime import datetime
from typing import Literal

from escola_tui.base.frozen import frozen
from escola_tui.curriculum.task import Case
from escola_tui.school.core.approved import Approved
from escola_tui.school.core.commands import Command
from escola_tui.school.core.input_state import FailedCase, Rewrite
from escola_tui.school.stored.card import Card
from escola_tui.school.stored.directives import Directive
from escola_tui.school.stored.facts import Judged
from escola_tui.school.stored.puzzle import Puzzle
from escola_tui.school.stored.state import Diagnosis


@frozen
class Opened:
    """The student has just sat down."""

    last_seen: datetime | None = None
    """The time of the log's last line."""


@frozen
class Refreshed:
    """The log or the settings changed from outside."""


@frozen
class Tick:
    """Time has passed, and nothing else has happened."""


@frozen
class Typed:
    """One line, which may be a command, an answer, a message or a program's input."""

    line: str


@frozen
class Escaped:
    """The student pressed Esc."""


@frozen
class TerminalClosed:
    """The student can type no more."""


@frozen
class Drafted:
    """A text of many lines from the paste panel. It is never a command or an answer."""

    text: str
    to: Literal["tutor", "editor"]


@frozen
class Edited:
    """The code in the editor changed. It names its exercise, since an autosave may arrive after the next has opened."""

    exercise: str
    code: str


@frozen
class ProgramEdited:
    """The code of one of the student's own programs changed in the editor."""

    name: str
    code: str


@frozen
class AnswerEdited:
    """The answer to an exam's question changed in the editor."""

    sitting: str
    question: str
    code: str
    typed_at: datetime | None = None
    """When the last key was pressed, if that was before now."""


@frozen
class TextPasted:
    """This text is about to go into the editor, all at once."""

    text: str


@frozen
class ExampleChosen:
    """The student wants to play with an example of a lesson or a reply."""

    code: str


@frozen
class PuzzleTried:
    """The lines of the open puzzle, as the student has put them together."""

    code: str


@frozen
class FilesLeft:
    """A run ended or was stopped, and had changed these files of its folder. None is a deleted one."""

    folder: str
    changed: Mapping[str, bytes | None]


@frozen
class DiagnosisReady:
    """The diagnosis that ran in the background ended."""

    diagnosis: Diagnosis


@frozen
class DraftFound:
    """A version of a draft that a merge did not keep in the editor, as two computers wrote the exercise apart."""

    exercise: str
    code: str


@frozen
class ProgramFound:
    """A version of an own program that a merge did not keep under its name."""

    name: str
    code: str


@frozen
class Directed:
    """A directive arrived from the teacher."""

    directive: Directive


@frozen
class Replied:
    """The model replied, and the Judge gave its verdict."""

    ticket: int
    judged: Judged
    reply: Approved | Rewrite
    """The approved reply, or why it must be written again."""
    tokens: int = 0
    source: str | None = None


@frozen
class TutorFailed:
    """The model gave no reply."""

    ticket: int
    sentence: str


@frozen
class NotesFound:
    """A search of the notes ended."""

    ticket: int
    passages: tuple[tuple[str, str], ...]
    """The title and the text of each."""
    asked: bool
    """They answer a question put to a school with no model, rather than `/search`."""
    lesson: str | None = None


@frozen
class CheckEnded:
    """A check ended."""

    ticket: int
    exercise: str
    code: str
    passed: bool
    card: Card
    fault: str = ""
    mistake: int | None = None
    failing_case: Case | None = None
    remark: str = ""
    """One thing to say about passing code, from simple checks of it."""


@frozen
class DiagnosisEnded:
    """The diagnosis that the student asked for ended."""

    ticket: int
    exercise: str
    diagnosis: Diagnosis | None
    """None: the code already passes."""
    failure: FailedCase | None = None
    puzzle: Puzzle | None = None
    """There is one if one was wanted."""


@frozen
class ToolEnded:
    """A line of the console, or a recording for the stepper, ended. Neither goes on the log."""

    ticket: int
    card: Card | None = None


@frozen
class RunEnded:
    """A run ended."""

    ticket: int
    card: Card
    output: str


@frozen
class WorkFailed:
    """A check, a run or a search could not be done at all."""

    ticket: int
    sentence: str


Result = Replied | TutorFailed | NotesFound | CheckEnded | RunEnded | ToolEnded | DiagnosisEnded | WorkFailed
FromStudent = Typed | Command | Escaped | Drafted | Edited | ProgramEdited | AnswerEdited | ExampleChosen | PuzzleTried
Input = (
    FromStudent
    | Opened
    | Refreshed
    | Tick
    | TextPasted
    | TerminalClosed
    | DraftFound
    | ProgramFound
    | Directed
    | FilesLeft
    | DiagnosisReady
    | Result
)
