"""A list that narrows as one types, blind to case and accents: the menu, and every other choice from many."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from textual import getters
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from escola_tui.base.paths import STYLES
from escola_tui.base.text import fold, one_line
from escola_tui.ui.screens.dialog import Dialog
from escola_tui.ui.text import Block, lay_out, literal
from escola_tui.ui.widgets.field import Field
from escola_tui.ui.widgets.key_bar import KeyBar

T = TypeVar("T")
_WIDTH = 70


@dataclass(frozen=True)
class Pick(Generic[T]):
    """One row of a picker, and the value that choosing it gives."""

    label: str
    value: T
    detail: str = ""
    """Shown on the right, such as the key that does the same."""


class Picker(Dialog[T]):
    """A dialog that answers with the value of the row chosen."""

    CSS_PATH = STYLES / "picker.tcss"
    BINDINGS = [Binding("up", "move(-1)"), Binding("down", "move(1)")]
    options = getters.query_one(OptionList)

    def __init__(self, title: str, picks: Sequence[Pick[T]]) -> None:
        super().__init__(title)
        self._picks = picks
        self._shown = list(picks)

    def body(self) -> ComposeResult:
        say = self.app.say
        yield Field(placeholder=say("ui.type_to_find"))
        options = OptionList(compact=True)
        options.can_focus = False
        yield options
        yield KeyBar(*self.keys())

    @property
    def highlighted(self) -> Pick[T] | None:
        return None if self.options.highlighted is None else self._shown[self.options.highlighted]

    def keys(self) -> list[tuple[str, str]]:
        """List the keys to show under the rows, with their labels."""
        return [("enter", self.app.say("ui.choose")), ("escape", self.app.say("ui.close"))]

    def matching(self, typed: str) -> list[Pick[T]]:
        """List the rows that hold every word typed."""
        words = fold(typed).split()
        return [pick for pick in self._picks if all(word in fold(f"{pick.label} {pick.detail}") for word in words)]

    def choose(self, value: T) -> None:
        self.answer(value)

    def on_mount(self) -> None:
        self._narrow("")

    def on_input_changed(self, event: Field.Changed) -> None:
        self._narrow(event.value)

    def on_input_submitted(self) -> None:
        self.options.action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.choose(self._shown[event.option_index].value)

    def action_move(self, by: int) -> None:
        (self.options.action_cursor_down if by > 0 else self.options.action_cursor_up)()

    def _narrow(self, typed: str) -> None:
        self._shown = self.matching(typed)
        nothing = Option(literal(self.app.say("ui.nothing_found")), disabled=True)
        self.options.set_options([_row(pick) for pick in self._shown] or [nothing])
        self.options.highlighted = 0 if self._shown else None


def _row(pick: Pick[T]) -> Content:
    detail = literal(f" {pick.detail}", "$muted")
    room = _WIDTH - detail.cell_length
    first, *rest = (line.content for line in lay_out([Block(Content(one_line(pick.label[:400])))], room - 1))
    lines = [first.truncate(room, pad=True) + detail, *(literal(f"  {line.plain}") for line in rest[:1])]
    return Content("\n").join(lines).rstrip() + ("…" if rest[1:] else "")
