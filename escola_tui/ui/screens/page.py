"""A dialog that is one long page to read."""

from collections.abc import Sequence

from textual.app import ComposeResult

from escola_tui.base.paths import STYLES
from escola_tui.ui.screens.dialog import Dialog
from escola_tui.ui.text import Block
from escola_tui.ui.widgets.key_bar import KeyBar
from escola_tui.ui.widgets.text_page import TextPage


class Page(Dialog[None]):
    """Shows blocks of text in a box that scrolls."""

    CSS_PATH = STYLES / "page.tcss"

    def __init__(self, title: str, blocks: list[Block], keys: Sequence[tuple[str, str]] = ()) -> None:
        super().__init__(title)
        self._blocks, self._more_keys = blocks, keys

    def body(self) -> ComposeResult:
        say = self.app.say
        yield TextPage(self._blocks)
        yield KeyBar(
            ("down", say("ui.scroll")), ("pagedown", say("ui.next_page")), *self._more_keys, ("escape", say("ui.close"))
        )
