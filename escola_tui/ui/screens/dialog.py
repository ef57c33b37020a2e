"""A box over the screen. Esc closes it with no answer."""

from typing import TypeVar

from textual import getters
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup, Vertical
from textual.screen import ModalScreen
from textual.widgets import Button

from escola_tui.base.paths import STYLES
from escola_tui.ui.base_app import BaseApp
from escola_tui.ui.text import Block, literal, with_code
from escola_tui.ui.widgets.text_page import TextPage

T = TypeVar("T")


def button(label: str, id: str) -> Button:
    made = Button(literal(label), id=id, compact=True)
    # While its effect lasts, a button ignores Enter.
    made.active_effect_duration = 0
    return made


class Dialog(ModalScreen[T | None]):
    """A titled box over the screen. A subclass gives its `body`."""

    BINDINGS = [
        Binding("escape", "close"),
        Binding("left,up", "app.focus_previous"),
        Binding("right,down", "app.focus_next"),
    ]
    app = getters.app(BaseApp)

    def __init__(self, title: str) -> None:
        super().__init__()
        self._title = title

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with Vertical(classes="box") as box:
            box.border_title = literal(self._title)
            yield from self.body()

    def answer(self, result: T | None) -> None:
        """Close with a result. A second key may arrive before the dialog is gone, and must not close another."""
        if self.app.screen is self:
            self.dismiss(result)

    def action_close(self) -> None:
        self.answer(None)


class Confirm(Dialog[bool]):
    """A question with two buttons. It answers True, False, or None for Esc. With no `no`, it only informs."""

    CSS_PATH = STYLES / "confirm.tcss"
    BINDINGS = [Binding("up,pageup", "scroll(-1)"), Binding("down,pagedown", "scroll(1)")]

    def __init__(self, title: str, text: str, yes: str, no: str | None = None, *, careful: bool = False) -> None:
        """`careful` puts the focus on `no`, so that a stray Enter does no harm."""
        super().__init__(title)
        self._text, self._yes, self._no, self._careful = text, yes, no, careful

    def body(self) -> ComposeResult:
        page = TextPage([Block(with_code(self._text))])
        page.can_focus = False
        yield page
        with HorizontalGroup(classes="buttons"):
            yield button(self._yes, "yes")
            if self._no:
                yield button(self._no, "no")

    def on_mount(self) -> None:
        self.set_focus(self.query_one("#no" if self._careful else "#yes"))

    def on_text_page_moved(self) -> None:
        more = self.query_one(TextPage).more_below
        self.query_one(".box").border_subtitle = literal(self.app.say("ui.more_below") if more else "")

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.answer(event.button.id == "yes")

    def action_scroll(self, direction: int) -> None:
        self.query_one(TextPage).scroll_relative(y=3 * direction, animate=False)
