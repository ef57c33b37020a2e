"""What a session tells its front end, in the order in which it should be shown."""

from dataclasses import dataclass

from escola_tui.base.errors import EscolaError
from escola_tui.school.core.effects import Leave, Present, Tell


@dataclass(frozen=True)
class Changed:
    """The state, the input mode, the context or the class's sync may differ. It follows a step's messages."""


@dataclass(frozen=True)
class Arriving:
    """A reply is on its way. Its text is never part of this: nothing is drawn before the Judge has seen it all."""

    characters: int = 0
    retry_in: int | None = None
    judging: bool = False


@dataclass(frozen=True)
class Printed:
    """Output of the running program, which may end in mid-line."""

    text: str


@dataclass(frozen=True)
class WantsInput:
    """The running program is waiting for a line."""


@dataclass(frozen=True)
class NoticeDue:
    """The notice must be shown. Until it is accepted nothing is sent, and the school teaches with no model."""

    text: str


@dataclass(frozen=True)
class NotSaved:
    """The disk refused a step, so that step did not happen."""

    error: EscolaError


Update = Tell | Present | Leave | Changed | Arriving | Printed | WantsInput | NoticeDue | NotSaved
