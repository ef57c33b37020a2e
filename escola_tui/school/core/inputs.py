"""All that can happen to the school."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from escola_tui.curriculum.task import Case
from escola_tui.school.core.approved import Approved
from escola_tui.school.core.commands import Command
from escola_tui.school.core.input_state import FailedCase, Rewrite
from escola_tui.school.stored.card import Card
from escola_tui.school.stored.directives import Directive
from escola_tui.school.stored.facts import Judged
from escola_tui.school.stored.puzzle import Puzzle
from escola_tui.school.stored.state import Diagnosis


@dataclass(frozen=True)
class Opened:
    """The student has just sat down."""

    last_seen: datetime | None = None
    """The time of the log's last line."""


@dataclass(frozen=True)
class Refreshed:
    """The log or the settings changed from outside."""


@dataclass(frozen=True)
class Tick:
    """Time has passed, and nothing else has happened."""


@dataclass(frozen=True)
class Typed:
    """One line, which may be a command, an answer, a message or a program's input."""

    line: str


@dataclass(frozen=True)
class Escaped:
    """The student pressed Esc."""


@dataclass(frozen=True)
class TerminalClosed:
    """The student can type no more."""


@dataclass(frozen=True)
class Drafted:
    """A text of many lines from the paste panel. It is never a command or an answer."""

    text: str
    to: Literal["tutor", "editor"]


@dataclass(frozen=True)
class Edited:
    """The code in the editor changed. It names its exercise, since an autosave may arrive after the next has opened."""

    exercise: str
    code: str


@dataclass(frozen=True)
class ProgramEdited:
    """The code of one of the student's own programs changed in the editor."""

    name: str
    code: str


@dataclass(frozen=True)
class AnswerEdited:
    """The answer to an exam's question changed in the editor."""

    sitting: str
    question: str
    code: str
    typed_at: datetime | None = None
    """When the last key was pressed, if that was before now."""


@dataclass(frozen=True)
class TextPasted:
    """This text is about to go into the editor, all at once."""

    text: str


@dataclass(frozen=True)
class ExampleChosen:
    """The student wants to play with an example of a lesson or a reply."""

    code: str


@dataclass(frozen=True)
class PuzzleTried:
    """The lines of the open puzzle, as the student has put them together."""

    code: str


@dataclass(frozen=True)
class FilesLeft:
    """A run ended or was stopped, and had changed these files of its folder. None is a deleted one."""

    folder: str
    changed: Mapping[str, bytes | None]


@dataclass(frozen=True)
class DiagnosisReady:
    """The diagnosis that ran in the background ended."""

    diagnosis: Diagnosis


@dataclass(frozen=True)
class DraftFound:
    """A version of a draft that a merge did not keep in the editor, as two computers wrote the exercise apart."""

    exercise: str
    code: str


@dataclass(frozen=True)
class ProgramFound:
    """A version of an own program that a merge did not keep under its name."""

    name: str
    code: str


@dataclass(frozen=True)
class Directed:
    """A directive arrived from the teacher."""

    directive: Directive


@dataclass(frozen=True)
class Replied:
    """The model replied, and the Judge gave its verdict."""

    ticket: int
    judged: Judged
    reply: Approved | Rewrite
    """The approved reply, or why it must be written again."""
    tokens: int = 0
    source: str | None = None


@dataclass(frozen=True)
class TutorFailed:
    """The model gave no reply."""

    ticket: int
    sentence: str


@dataclass(frozen=True)
class NotesFound:
    """A search of the notes ended."""

    ticket: int
    passages: tuple[tuple[str, str], ...]
    """The title and the text of each."""
    asked: bool
    """They answer a question put to a school with no model, rather than `/search`."""
    lesson: str | None = None


@dataclass(frozen=True)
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


@dataclass(frozen=True)
class DiagnosisEnded:
    """The diagnosis that the student asked for ended."""

    ticket: int
    exercise: str
    diagnosis: Diagnosis | None
    """None: the code already passes."""
    failure: FailedCase | None = None
    puzzle: Puzzle | None = None
    """There is one if one was wanted."""


@dataclass(frozen=True)
class ToolEnded:
    """A line of the console, or a recording for the stepper, ended. Neither goes on the log."""

    ticket: int
    card: Card | None = None


@dataclass(frozen=True)
class RunEnded:
    """A run ended."""

    ticket: int
    card: Card
    output: str


@dataclass(frozen=True)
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
