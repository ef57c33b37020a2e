"""A line to type in, and a choice between a few options."""

from typing import Generic, TypeVar

from textual import events, getters
from textual.binding import Binding
from textual.content import Content
from textual.message import Message
from textual.reactive import reactive
from textual.style import Style
from textual.widget import Widget
from textual.widgets import Input

from escola_tui.base.text import clean
from escola_tui.ui.base_app import BaseApp

T = TypeVar("T")
MOST_CHARACTERS = 2000


class Field(Input):
    """A line to type in that keeps all of a paste. Textual's `Input` silently keeps only its first line."""

    app = getters.app(BaseApp)

    def __init__(self, value: str = "", placeholder: str = "", *, password: bool = False, id: str | None = None):
        super().__init__(clean(value), placeholder, password=password, id=id, compact=True, select_on_focus=False)
        self.cursor_blink = False

    def put(self, text: str) -> None:
        self.value = text
        self.cursor_position = len(text)

    def take_paste(self, text: str) -> None:
        if len(text) > MOST_CHARACTERS:
            self.app.notify(self.app.say("ui.paste_too_long", limit=MOST_CHARACTERS), severity="error")
        else:
            self.replace(" ".join(text.replace("\t", " ").splitlines()), *self.selection)

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        event.prevent_default()
        self.take_paste(clean(event.text))

    def action_paste(self) -> None:
        self.take_paste(clean(self.app.clipboard))


class Choice(Widget, Generic[T], can_focus=True):
    """A choice between options that are all in view. The arrows move between them."""

    ALLOW_SELECT = False
    BINDINGS = [Binding("left", "move(-1)"), Binding("right,space", "move(1)")]
    index = reactive(0)

    class Changed(Message):
        """Another option was chosen."""

        def __init__(self, choice: Widget) -> None:
            super().__init__()
            self.choice = choice

        @property
        def control(self) -> Widget:
            return self.choice

    def __init__(self, options: dict[T, str], value: T, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self._options = options
        self.set_reactive(Choice.index, list(options).index(value))

    @property
    def value(self) -> T:
        return list(self._options)[self.index]

    def render(self) -> Content:
        return Content("  ").join(
            Content.styled(
                f"{'●' if n == self.index else '○'} {label}", "bold" if n == self.index else "$muted"
            ).stylize(Style.from_meta({"@click": f"move({n - self.index})"}))
            for n, label in enumerate(self._options.values())
        )

    def action_move(self, by: int) -> None:
        self.index = (self.index + by) % len(self._options)
        self.post_message(self.Changed(self))
