"""A drawing with its keys, for the exercise's pane and the console."""

from textual.app import ComposeResult
from textual.containers import Vertical

from escola_tui.base.translator import Translator
from escola_tui.drawing.picture import Picture
from escola_tui.school.core.commands import Verb
from escola_tui.ui.text import literal
from escola_tui.ui.widgets.drawing_pane import DrawingPane
from escola_tui.ui.widgets.key_bar import key_hint


class DrawingFrame(Vertical):
    """The turtle's picture under a title, which names the key that saves it or says that it is the goal."""

    def __init__(self, say: Translator) -> None:
        super().__init__()
        self.pane = DrawingPane(say)
        self._say = say

    def show(self, picture: Picture, *, is_goal: bool = False) -> None:
        say = self._say
        goal = literal(say("ui.goal", command=Verb.SHOW.spelt(say)), "bold $accent")
        self.border_title = (goal if is_goal else key_hint("ctrl+s", say("ui.save_drawing"))).pad(1, 1)
        self.pane.show(picture)

    def compose(self) -> ComposeResult:
        yield self.pane
