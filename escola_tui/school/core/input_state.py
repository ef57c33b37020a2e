"""The input mode: what the school is in the middle of. It is never stored."""

from datetime import datetime
from typing import Literal

from escola_tui.base.frozen import frozen
from escola_tui.curriculum.task import Case
from escola_tui.school.core.tags import Tool
from escola_tui.school.stored.card import Card
from escola_tui.school.stored.state import Place

Occasion = Literal["message", "closing", "tool_result", "unasked"]
"""Why the tutor is asked to speak."""
Prompting = Literal["failures", "same_error", "wrong_prediction", "silence", "return", "pass"]
"""What made the school speak unasked."""
Rewrite = Literal["structure", "solution", "failure", "too_early"]
"""Why a reply must be written again."""


@frozen
class Request:
    """One turn of the tutor, which may take a rewrite and up to two tools."""

    occasion: Occasion
    rewrite: Rewrite | None = None
    rewrite_detail: str = ""
    tools_used: int = 0
    tools_waiting: tuple[Tool, ...] = ()
    tool_results: tuple[str, ...] = ()
    prompting: Prompting | None = None
    about: str = ""
    """What an unasked remark is about: the code that passed or was mispredicted, or the error's headline."""
    otherwise: str = ""
    """The authored remark, for when the model gives none that can be shown."""


@frozen
class Idle:
    """Nothing is under way."""


@frozen
class Waiting:
    """A reply is awaited or, with no request, a search of the notes."""

    request: Request | None = None


@frozen
class Running:
    """The student's code is being run, checked or diagnosed."""

    what: Literal["run", "check", "diagnosis"]
    request: Request | None = None
    """The tutor's turn, when the tutor asked for this."""
    tool: Literal["program", "console", "stepper"] = "program"
    """What a run is for."""


@frozen
class Drafting:
    """Lines are being collected into one message or draft, until `/end`."""

    what: Literal["message", "code"]
    exercise: str | None = None
    text: str = ""
    overflowed: bool = False


@frozen
class MissedQuestion:
    """The code of a question that was just answered wrongly."""

    code: str
    argv: tuple[str, ...]
    stdin: str


@frozen
class FailedCase:
    """The case that the open exercise just failed, and where a diagnosis found the run to first go wrong."""

    exercise: str
    case: Case
    line: int | None = None
    visit: int = 1


Mode = Idle | Waiting | Running | Drafting


@frozen
class InputState:
    """The input mode, with the ticket of its job and the request that `/retry` would repeat."""

    mode: Mode = Idle()
    ticket: int = 0
    """Changes with every change of mode. A result that brings another ticket came too late."""
    retry: Request | None = None
    place: Place | None = None
    """Where the last step left the student. Another window or a merge may have moved the state since."""
    program: str | None = None
    """The name of the student's own program that is in the editor, in place of the exercise."""
    unsaved_example: str = ""
    """The example that `program` began as. It becomes one of the student's programs only once it is changed."""
    examples: tuple[str, ...] = ()
    """Those of the latest message that had any, for `/open`."""
    to_step: MissedQuestion | FailedCase | None = None
    """What `/trace` steps through when it is given no arguments."""
    last_run: Card | None = None
    """How the latest Run of what is in the editor ended, unless a check came after it."""
    has_programmed: bool = False
    """The student said so, and the placement may begin."""
    active_at: datetime | None = None
    """When the student last did something. None once a long silence has been remarked on."""
    spoke_at: datetime | None = None
    """When the school last spoke unasked."""
    removed_lines: tuple[str, ...] = ()
    """Lines that left a draft in this launch. Pasting them back is not a paste."""
    announced: tuple[str, ...] = ()
    """The assignments and redos that began in this launch, and need no reminder."""
    exam_time: tuple[str, datetime, float] | None = None
    """A sitting, its time at the last step, and `StepContext.uptime` then."""
    warned: int | None = None
    """The minutes left of the exam's latest warning."""
    versions_shown: tuple[str, ...] = ()
    """The answers from other seats that were shown, as they don't count."""

    @property
    def is_free(self) -> bool:
        """Whether the student is waiting for nothing. An unasked remark on its way holds nobody up."""
        match self.mode:
            case Idle() | Waiting(Request(occasion="unasked")):
                return True
            case _:
                return False
