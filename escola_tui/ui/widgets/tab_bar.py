"""A row of tabs. Textual's own would take the focus, and the study's panes are tabs only when folded."""

from collections.abc import Iterable

from textual.content import Content
from textual.style import Style
from textual.widgets import Static

from escola_tui.base.frozen import frozen
from escola_tui.ui.text import literal


@frozen
class TabLabel:
    """One tab's text and style, and the action that a click on it runs."""

    text: str
    style: str
    action: str


class TabBar(Static):
    """Draws tabs that can be clicked. Its owner keeps track of which one is open."""

    def __init__(self) -> None:
        super().__init__(id="tabs")
        self.auto_links = False

    def show(self, labels: Iterable[TabLabel], hint: Content | None = None) -> None:
        """Draw the tabs. A hint stands at the terminal's right edge, and the tabs are cut to leave it room."""
        row = Content(" ").join(
            literal(f"{label.text} ", label.style).stylize(Style.from_meta({"@click": label.action}))
            for label in labels
        )
        if hint is not None:
            row = row.truncate(self.app.size.width - hint.cell_length - 1, pad=True) + hint
        self.update(row)
