"""The list of names that opens at the editor's cursor."""

from textual.geometry import Offset
from textual.widgets import OptionList

from escola_tui.ui.text import literal


class NameList(OptionList, can_focus=False):
    """Floats over the screen. The editor keeps the focus, and moves through the list."""

    def __init__(self) -> None:
        super().__init__(compact=True)
        self.display = False
        self.names: list[str] = []

    @property
    def chosen(self) -> str:
        return self.names[self.highlighted or 0]

    def open(self, names: list[str], under: Offset) -> None:
        """Show the names below a cell of the screen or, with no room there, above it."""
        self.names = names
        self.set_options(literal(f" {name} ") for name in names)
        self.highlighted = 0
        width, height = min(max(map(len, names)) + 3, 40), min(len(names), 6)
        screen = self.screen.size
        top = under.y + 1 if under.y + 1 + height < screen.height else under.y - height
        self.styles.width, self.styles.height = width, height
        self.absolute_offset = Offset(max(0, min(under.x - 1, screen.width - width)), top)
        self.display = True
        self.refresh(layout=True)

    def close(self) -> None:
        if self.names:
            self.names = []
            self.display = False
