"""Rows with a cursor. Only the rows in view are drawn, and the cursor stays on its row when the order changes."""

from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip

from escola_tui.ui.text import Block, lay_out, literal, with_code
from escola_tui.ui.textual_compat.scroll_view import PatchedScrollView

T = TypeVar("T")
_NOTICE_WIDTH = 60


def cells(*columns: tuple[Content, int]) -> Content:
    """Each text fitted to its width, with a gap. A column of no width is left out."""
    return Content("  ").join(text.truncate(width, ellipsis=True, pad=True) for text, width in columns if width > 0)


def bar(share: float, width: int, colour: str = "$success") -> Content:
    filled = round(share * width)
    return Content.assemble(("━" * filled, colour), ("─" * (width - filled), "$rule"))


class Table(PatchedScrollView, Generic[T], can_focus=True):
    """A scrolling list whose rows are drawn by a function."""

    ALLOW_SELECT = False
    BINDINGS = [
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("pageup", "page(-1)"),
        Binding("pagedown", "page(1)"),
        Binding("home", "move(-1000000)"),
        Binding("end", "move(1000000)"),
        Binding("enter", "choose"),
    ]

    class Moved(Message):
        """The cursor, or the row under it, has changed."""

    class Chosen(Message):
        """A row was opened, with Enter or a double click. Enter on an empty table sends it too."""

    def __init__(
        self,
        key: Callable[[T], Hashable],
        draw: Callable[[T, int], Content],
        header: Callable[[int], list[Content]] = lambda width: [],
    ) -> None:
        super().__init__()
        self.rows: Sequence[T] = ()
        self.index = 0
        self._key, self._draw, self._header = key, draw, header
        self._empty = ""
        self._touched = False

    @property
    def current(self) -> T | None:
        return self.rows[self.index] if self.rows else None

    def show(self, rows: Sequence[T], empty: str = "") -> None:
        """Replace the rows. Until the cursor is first moved, it stays on top, where the most urgent row is."""
        keys, held = [self._key(row) for row in rows], self.current
        if self._touched and held is not None and self._key(held) in keys:
            self.index = keys.index(self._key(held))
        self.rows, self._empty = rows, empty
        self._go_to(self.index)

    def point_at(self, key: Hashable) -> None:
        """Move the cursor to the row with this key, if there is one."""
        if key in (keys := [self._key(row) for row in self.rows]):
            self.action_move(keys.index(key) - self.index)

    def rewind(self) -> None:
        self._touched = False
        self._go_to(0)

    def action_move(self, by: int) -> None:
        self._touched = True
        self._go_to(self.index + by)

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(1, self.size.height - self._top))

    def action_choose(self) -> None:
        self.action_move(0)
        self.post_message(self.Chosen())

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at and at.y >= self._top and (row := at.y - self._top + self.scroll_offset.y) < len(self.rows):
            self.action_move(row - self.index)
            if event.chain > 1:
                self.action_choose()

    def on_resize(self) -> None:
        self._go_to(self.index)

    def render_line(self, y: int) -> Strip:
        width, row = self._width, y - self._top + self.scroll_offset.y
        line = Content("")
        if y < self._top:
            line = Content("  ") + self._header(width)[y].stylize_before("bold $muted")
        elif row < len(self.rows):
            line = Content("› " if row == self.index else "  ") + self._draw(self.rows[row], width)
            if row == self.index:
                line = line.truncate(width + 2, pad=True).stylize_before(
                    "on $selected" if self.has_focus or not self.can_focus else "on $panel"
                )
        elif not self.rows:
            line = self._line_of_the_notice(y)
        base = self.visual_style
        return Strip(line.render_segments(base)).adjust_cell_length(self.size.width, base.rich_style)

    def _line_of_the_notice(self, y: int) -> Content:
        """What an empty table says stands in its middle. Of several paragraphs, the first is the heading."""
        first, _, rest = self._empty.partition("\n\n")
        blocks = [Block(literal(first, "bold $primary")), Block()] if rest else []
        lines = lay_out([*blocks, Block(with_code(rest or first))], min(self._width, _NOTICE_WIDTH))
        at = y - max(0, (self.size.height - len(lines)) // 3)
        if not 0 <= at < len(lines):
            return Content("")
        widest = max(line.content.cell_length for line in lines)
        return Content(" " * ((self.size.width - widest) // 2)) + lines[at].content

    @property
    def _width(self) -> int:
        """Without the cursor's margin and the scrollbar."""
        return max(1, self.size.width - 3)

    @property
    def _top(self) -> int:
        return len(self._header(self._width)) if self.rows else 0

    def _go_to(self, index: int) -> None:
        self.index = max(0, min(index, len(self.rows) - 1))
        self.virtual_size = Size(self._width, len(self.rows) + self._top)
        if (room := self.size.height - self._top) > 0:
            first = max(min(self.scroll_offset.y, self.index, len(self.rows) - room), self.index - room + 1, 0)
            self.scroll_target_y = self.scroll_y = first
        self.refresh()
        self.post_message(self.Moved())
