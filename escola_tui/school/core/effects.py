"""What the school asks the world to do. A job ends in a `Result` that carries the job's ticket."""

from collections.abc import Mapping
from dataclasses import field
from typing import Literal

from escola_tui.base.frozen import frozen
from escola_tui.curriculum.task import Case, Language, Task
from escola_tui.school.core.input_state import Request
from escola_tui.school.stored.message import Message


@frozen
class AskTutor:
    """Get a reply from the model, and put it before the Judge."""

    request: Request


@frozen
class SearchNotes:
    """Search the lessons that the student has reached."""

    query: str
    asked: bool
    lesson: str | None = None
    """The lesson, of the whole course, that the question seems to be about."""


@frozen
class CheckDraft:
    """Try code on an exercise's cases."""

    task: Task
    code: str


@frozen
class RunCode:
    """Run a program, which need not belong to an exercise."""

    language: Language
    code: str
    argv: tuple[str, ...] = ()
    stdin: str | None = None
    """None: the student types the program's input as it runs."""
    files: Mapping[str, str | bytes] = field(default_factory=dict)
    folder: str | None = None
    """The key of `State.files` under which the files that it leaves are kept. None keeps none."""


@frozen
class TraceCode:
    """Record a run for the stepper."""

    run: RunCode
    case: Case | None = None
    """The exercise's case to run, with the function `entry`, instead of the program alone."""
    entry: str | None = None
    start_line: int | None = None
    start_visit: int = 1
    """The stepper opens where `start_line` runs for this time."""


@frozen
class TryLine:
    """Run one line in the console, which keeps its variables."""

    run: RunCode


@frozen
class Diagnose:
    """Find the nearest program that passes, and say where it differs or make a puzzle of it."""

    task: Task
    code: str
    wanted: Literal["why", "puzzle"]
    seed: int = 0


Job = AskTutor | SearchNotes | CheckDraft | RunCode | TraceCode | TryLine | Diagnose


@frozen
class DiagnoseAhead:
    """Begin a diagnosis in the background, so that it is ready if the student asks. It holds nothing up."""

    task: Task
    code: str


@frozen
class CancelDiagnosis:
    """Stop the diagnosis that runs in the background, if one does."""


@frozen
class ShowPassedCode:
    """Find on the log the code that passed an exercise, and show it beside the reference solution."""

    exercise: str


@frozen
class ShowGoal:
    """Show the drawing that an exercise asks for."""

    task: Task


@frozen
class SaveDrawing:
    """Write the latest drawing to an SVG file."""

    name: str


@frozen
class CancelJob:
    """Stop the job that is under way."""


@frozen
class FeedProgram:
    """Give the running program a line of input."""

    line: str | None
    """None ends the program's input."""


@frozen
class AcceptNotice:
    """Record that the student accepts the notice of what is sent to a provider."""


@frozen
class Tell:
    """Adds a message to the chat. Only those that came from a fact are there again at the next launch."""

    message: Message


@frozen
class Present:
    """Something that each front end shows in its own way. `starter` and `hand_in` ask first.

    `exam` puts away all that was on show, and `exam_over` brings it back. With `other_course`, the course changed.
    """

    what: Literal[
        "help",
        "progress",
        "lesson",
        "editor",
        "starter",
        "settings",
        "programs",
        "console",
        "puzzle",
        "help_lines",
        "assignments",
        "exam",
        "exam_over",
        "hand_in",
        "other_course",
    ]
    lesson: str | None = None


@frozen
class Leave:
    """Close the app."""


Effect = (
    Job
    | CancelJob
    | DiagnoseAhead
    | CancelDiagnosis
    | FeedProgram
    | AcceptNotice
    | ShowPassedCode
    | ShowGoal
    | SaveDrawing
    | Tell
    | Present
    | Leave
)
