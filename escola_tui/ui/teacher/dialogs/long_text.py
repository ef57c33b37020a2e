"""Rows of several lines, and the forms that fill the screen with them."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Grid
from textual.widgets import TextArea

from escola_tui.base.text import clean
from escola_tui.curriculum.task import Language
from escola_tui.ui.editing.indenting import IndentingArea
from escola_tui.ui.teacher.dialogs.forms import RowForm
from escola_tui.ui.teacher.dialogs.rows import FormRow
from escola_tui.ui.text import literal
from escola_tui.ui.textual_compat.text_area import PatchedTextArea

T = TypeVar("T")


class ProseArea(PatchedTextArea):
    """Plain text, which takes a paste whole and without its control characters."""

    def __init__(self, text: str) -> None:
        super().__init__(clean(text), compact=True, highlight_cursor_line=False)
        self.cursor_blink = False

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        event.prevent_default()
        self.replace(clean(event.text), *self.selection, maintain_selection_offset=False)


class FormCodeArea(IndentingArea):
    """Code in a form, where Tab must go on to the next row. Enter and Backspace still keep the indentation."""

    BINDINGS = [Binding("tab", "app.focus_next"), Binding("shift+tab", "app.focus_previous")]


class AreaRow(FormRow[str]):
    """Several lines of text or, given a language, of code."""

    def __init__(self, key: str, text: str = "", language: Language | None = None) -> None:
        self._area: TextArea = FormCodeArea(language, text) if language else ProseArea(text)
        super().__init__(key, self._area)
        self._first = text

    def keys(self) -> list[tuple[str, str]]:
        return [("tab", self.app.say("teacher.key_next"))]

    def read(self) -> str:
        return self._area.text

    def compose(self) -> ComposeResult:
        self.border_title = literal(self.app.say(self.key))
        yield self._area

    def on_text_area_changed(self) -> None:
        self.is_touched = self._area.text != self._first


class LongForm(RowForm[T]):
    """A form whose `AreaRow`s share the screen, two to a line, between the rows before and after them."""

    def __init__(self, title: str, rows: Sequence[FormRow[Any]], save: Callable[[], Awaitable[T]], verb: str) -> None:
        super().__init__(title, rows, save, verb)
        self._areas = [row for row in rows if isinstance(row, AreaRow)]
        self.add_class("-fills").remove_class("-roomy")

    @property
    def is_worth_keeping(self) -> bool:
        return any(area.is_touched for area in self._areas)

    def arranged(self) -> ComposeResult:
        for row in self.rows:
            if row is self._areas[0]:
                yield Grid(*self._areas, classes="-several" if len(self._areas) > 1 else "")
            elif row not in self._areas:
                yield row
