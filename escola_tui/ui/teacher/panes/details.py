"""What a tab says about the row under its cursor."""

from collections.abc import Callable, Sequence

from textual.content import Content
from textual.widget import Widget

from escola_tui.ui.text import Block, TextLine, beside, lay_out, literal, set_title
from escola_tui.ui.widgets.text_page import TextPage

WIDEST = 116
"""From this width of the screen, the details stand beside the table."""


def name_part(part: Widget, title: str) -> None:
    """Title a table or its details. Textual sets a title apart from a frame, but not from a single rule."""
    set_title(part, literal(f" {title} " if title and part.app.size.width < WIDEST else title))


def section(title: str, blocks: Sequence[Block]) -> list[Block]:
    """Blocks under a small heading, or nothing if there are none."""
    return [Block(), Block(literal(title, "bold $muted")), *blocks] if blocks else []


def marked(mark: Content, text: Content) -> list[Block]:
    """Text that wraps beside its mark."""
    return beside([Block(text)], mark + " ")


class RowDetails(TextPage, can_focus=False):
    """A few lines under the table or, on a wide screen, a whole panel beside it."""

    def __init__(self) -> None:
        super().__init__()
        self._brief: Sequence[Block] = ()
        self._in_full: Callable[[], Sequence[Block]] | None = None

    def describe(
        self, title: str, brief: Sequence[Block], in_full: Callable[[], Sequence[Block]] | None = None
    ) -> None:
        """`in_full` takes the place of `brief` where there is room."""
        self._brief, self._in_full = brief, in_full
        name_part(self, title)
        self.reflow()

    def lines_at(self, width: int) -> list[TextLine]:
        in_full = self._in_full if self.app.size.width >= WIDEST else None
        return lay_out(in_full() if in_full else self._brief, width)
