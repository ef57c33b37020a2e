"""What help the student may use in the present phase."""

from dataclasses import dataclass

from escola_tui.school.core.step_context import StepContext
from escola_tui.school.stored.state import State


@dataclass(frozen=True)
class Permissions:
    """Whether each kind of help is on. Rules and front ends ask this, and never look at the phase for it."""

    ask: bool = True
    hint: bool = True
    search: bool = True
    read: bool = True
    solution: bool = True
    refusal: str = ""
    """The catalogue key of the sentence that says why something is off."""


_UNAIDED = Permissions(ask=False, hint=False, search=False, read=False, solution=False, refusal="school.unaided")


def permissions(context: StepContext, state: State) -> Permissions:
    """Say what is allowed now: everything, but for a review, which is unaided."""
    return _UNAIDED if state.review else Permissions()
