"""What a teacher may ask of a student's school. Each is obeyed once, by its id, in whatever order they arrive."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from escola_tui.base.model import Model


class _Directive(Model):
    id: str
    serial: int
    """Grows with each directive of the class, so that the last word on the AI wins whenever it arrives."""


class Assign(_Directive):
    """Do this lesson, by a date if there is one."""

    kind: Literal["assign"] = "assign"
    lesson: str
    due: date | None = None


class Excuse(_Directive):
    """This exercise need not be done."""

    kind: Literal["excuse"] = "excuse"
    exercise: str


class Note(_Directive):
    """A message from the teacher. Which raised hands it answers is kept in the teacher's register."""

    kind: Literal["note"] = "note"
    text: str


class SwitchAi(_Directive):
    """Turn the model on or off."""

    kind: Literal["switch_ai"] = "switch_ai"
    on: bool


class SetContact(_Directive):
    """Whom a student in distress can turn to at their school. Empty for nobody."""

    kind: Literal["set_contact"] = "set_contact"
    text: str


Directive = Annotated[Assign | Excuse | Note | SwitchAi | SetContact, Field(discriminator="kind")]


def format_of(directive: Directive) -> int:
    """The oldest format that has this kind. One of format 2 travels in a file that the first release ignores."""
    return 1 if isinstance(directive, Assign | Excuse | Note | SwitchAi) else 2
