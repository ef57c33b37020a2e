"""What the school asks the world to do. A job ends in a `Result` that carries the job's ticket."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from escola_tui.curriculum.task import Language, Task
from escola_tui.school.core.input_state import Request
from escola_tui.school.stored.message import Message


@dataclass(frozen=True)
class AskTutor:
    """Get a reply from the model, and put it before the Judge."""

    request: Request


@dataclass(frozen=True)
class SearchNotes:
    """Search the lessons that the student has reached."""

    query: str
    asked: bool


@dataclass(frozen=True)
class CheckDraft:
    """Try code on an exercise's cases."""

    task: Task
    code: str


@dataclass(frozen=True)
class RunCode:
    """Run a program, which need not belong to an exercise."""

    language: Language
    code: str
    argv: tuple[str, ...] = ()
    stdin: str | None = None
    """None: the student types the program's input as it runs."""
    files: Mapping[str, str] = field(default_factory=dict)


Job = AskTutor | SearchNotes | CheckDraft | RunCode


@dataclass(frozen=True)
class CancelJob:
    """Stop the job that is under way."""


@dataclass(frozen=True)
class FeedProgram:
    """Give the running program a line of input."""

    line: str | None
    """None ends the program's input."""


@dataclass(frozen=True)
class AcceptNotice:
    """Record that the student accepts the notice of what is sent to a provider."""


@dataclass(frozen=True)
class Tell:
    """Adds a message to the chat. Only those that came from a fact are there again at the next launch."""

    message: Message


@dataclass(frozen=True)
class Present:
    """Something that each front end shows in its own way. `starter` asks before the draft is replaced."""

    what: Literal["help", "progress", "lesson", "editor", "starter", "settings"]
    lesson: str | None = None


@dataclass(frozen=True)
class Leave:
    """Close the app."""


Effect = Job | CancelJob | FeedProgram | AcceptNotice | Tell | Present | Leave
