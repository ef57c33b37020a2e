"""All that can happen to the school."""

from dataclasses import dataclass
from typing import Literal

from escola_tui.school.core.approved import Approved
from escola_tui.school.core.commands import Command
from escola_tui.school.core.input_state import Rewrite
from escola_tui.school.stored.card import Card
from escola_tui.school.stored.directives import Directive
from escola_tui.school.stored.facts import Judged


@dataclass(frozen=True)
class Opened:
    """The student has just sat down."""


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
    pass


@dataclass(frozen=True)
class Drafted:
    """What the paste panel hands in. It is never a command or an answer."""

    text: str
    to: Literal["tutor", "editor"]


@dataclass(frozen=True)
class Edited:
    """It names its exercise, since an autosave may arrive after the next one has opened."""

    exercise: str
    code: str


@dataclass(frozen=True)
class DraftFound:
    """Two computers wrote the same exercise apart. This is the version that the merge did not keep in the editor."""

    exercise: str
    code: str


@dataclass(frozen=True)
class Directed:
    directive: Directive


@dataclass(frozen=True)
class Replied:
    ticket: int
    judged: Judged
    reply: Approved | Rewrite
    """The approved reply, or why it must be written again."""
    tokens: int = 0
    source: str | None = None


@dataclass(frozen=True)
class TutorFailed:
    ticket: int
    sentence: str


@dataclass(frozen=True)
class NotesFound:
    ticket: int
    passages: tuple[tuple[str, str], ...]
    """The title and the text of each."""
    asked: bool
    """They answer a question put to a school with no model, rather than `/search`."""


@dataclass(frozen=True)
class CheckEnded:
    ticket: int
    exercise: str
    code: str
    passed: bool
    card: Card
    fault: str = ""
    mistake: int | None = None


@dataclass(frozen=True)
class RunEnded:
    ticket: int
    card: Card
    output: str


@dataclass(frozen=True)
class WorkFailed:
    """A check, a run or a search could not be done at all."""

    ticket: int
    sentence: str


Result = Replied | TutorFailed | NotesFound | CheckEnded | RunEnded | WorkFailed
Input = Opened | Refreshed | Tick | Typed | Command | Escaped | Drafted | Edited | DraftFound | Directed | Result
