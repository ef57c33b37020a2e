"""What a session tells its front end, in the order in which it should be shown."""

from typing import TYPE_CHECKING

from escola_tui.base.errors import EscolaError
from escola_tui.base.frozen import frozen
from escola_tui.school.core.effects import Leave, Present, Tell
from escola_tui.school.planning.commented_lines import PlacedComment

if TYPE_CHECKING:
    from escola_tui.drawing.picture import Picture
    from escola_tui.runner.tracing.trace import Trace


@frozen
class Changed:
    """The state, the input mode, the context or the class's sync may differ. It follows a step's messages."""


@frozen
class Arriving:
    """A reply is on its way. Its text is never part of this: nothing is drawn before the Judge has seen it all."""

    characters: int = 0
    retry_in: int | None = None
    judging: bool = False
    status: str = ""
    """What a long wait is for, as a line to show."""


@frozen
class Printed:
    """Output of the running program. It may end in mid-line, and hold colours and cursor moves."""

    text: str


@frozen
class WantsInput:
    """The running program is waiting for a line."""


@frozen
class Drawn:
    """What the running program has drawn so far."""

    picture: "Picture"
    finished: bool
    is_goal: bool = False
    """It is what the open exercise asks for, and not what the student drew."""


@frozen
class Traced:
    """A run was recorded, for the stepper. It opens where `start_line` runs for the `start_visit`th time."""

    trace: "Trace"
    start_line: int | None = None
    start_visit: int = 1


@frozen
class PassedCode:
    """The student's own code that passed an exercise, with the reference solution."""

    exercise: str
    title: str
    prompt: str
    code: str
    reference: str
    """Empty for code that has not passed, and is shown for its comments."""
    comments: tuple[PlacedComment, ...] = ()


@frozen
class Download:
    """A file for the student's browser to save, since no folder of the server is theirs."""

    name: str
    content: bytes


@frozen
class NoticeDue:
    """The notice must be shown. Until it is accepted nothing is sent, and the school teaches with no model."""

    text: str


@frozen
class NotSaved:
    """The disk refused a step, so that step did not happen."""

    error: EscolaError


Update = (
    Tell
    | Present
    | Leave
    | Changed
    | Arriving
    | Printed
    | WantsInput
    | Drawn
    | Traced
    | PassedCode
    | Download
    | NoticeDue
    | NotSaved
)
