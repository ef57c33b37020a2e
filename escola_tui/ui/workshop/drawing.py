"""A drawing with its keys, for the exercise's pane and the console."""

from textual.app import ComposeResult
from textual.containers import Vertical

from escola_tui.base.translator import Translator
from escola_tui.ui.widgets.drawing_pane import DrawingPane
from escola_tui.ui.widgets.key_bar import key_hint


class DrawingFrame(Vertical):
    """The turtle's picture under a title, which also names the key that saves it."""

    def __init__(self, say: Translator) -> None:
        super().__init__()
        self.pane = DrawingPane(say)
        self.border_title = key_hint("ctrl+s", say("ui.save_drawing")).pad(1, 1)

    def compose(self) -> ComposeResult:
        yield self.pane
