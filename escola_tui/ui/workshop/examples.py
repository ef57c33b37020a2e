"""Choosing one of several examples."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import OptionList

from escola_tui.base.paths import STYLES
from escola_tui.ui.screens.dialog import Dialog
from escola_tui.ui.syntax import highlighted
from escola_tui.ui.text import literal
from escola_tui.ui.widgets.key_bar import KeyBar

_MOST_LINES = 5


class ExamplePicker(Dialog[str]):
    """Shows the start of each example, and answers with the code of the one chosen."""

    CSS_PATH = STYLES / "workshop.tcss"

    def __init__(self, title: str, examples: Sequence[str], language: str) -> None:
        super().__init__(title)
        self._examples, self._language = examples, language

    def body(self) -> ComposeResult:
        say = self.app.say
        rows = [self._row(number, code) for number, code in enumerate(self._examples, 1)]
        yield OptionList(*[part for row in rows for part in (row, None)], compact=True)
        yield KeyBar(("↑↓", say("ui.choose")), ("enter", say("ui.open")), ("escape", say("ui.close")))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.answer(self._examples[event.option_index])

    def _row(self, number: int, code: str) -> Content:
        lines = highlighted(literal(code.strip("\n")).plain, self._language).expand_tabs(4).split("\n")
        if len(lines) > _MOST_LINES:
            lines[_MOST_LINES - 1 :] = [literal("…", "$muted")]
        return literal(f"{number:>2}  ", "$accent") + Content("\n    ").join(lines)
