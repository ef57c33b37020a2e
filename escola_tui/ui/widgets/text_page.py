"""A scrolling page of text. It draws only the lines in view, and has no widget for each paragraph."""

from collections.abc import Iterable

from textual.geometry import Size
from textual.message import Message
from textual.selection import Selection
from textual.strip import Strip

from escola_tui.ui.text import Block, TextLine, lay_out
from escola_tui.ui.textual_compat.scroll_view import PatchedScrollView


class TextPage(PatchedScrollView, can_focus=True):
    """Lays out blocks of text at its own width, and scrolls through them."""

    ALLOW_SELECT = True

    class Moved(Message):
        """What is in view has changed."""

    def __init__(self, blocks: Iterable[Block] = (), *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.lines: list[TextLine] = []
        self._blocks = list(blocks)
        self._width = 0
        self._start_at = 0
        self._start_line: int | None = None

    @property
    def text(self) -> str:
        return "\n".join(line.content.plain.rstrip() for line in self.lines)

    @property
    def more_below(self) -> bool:
        return self.size.height > 0 and self.scroll_offset.y + self.size.height < len(self.lines)

    @property
    def overflows(self) -> bool:
        return 0 < self.size.height < len(self.lines)

    def show(self, blocks: Iterable[Block], start_at: int = 0) -> None:
        """Show new blocks, with `start_at` scrolled to the top, or as near to it as the page's end allows."""
        self._blocks, self._start_at = list(blocks), start_at
        self.reflow()

    def lines_at(self, width: int) -> list[TextLine]:
        above = lay_out(self._blocks[: self._start_at], width)
        self._start_line = len(above)
        return above + lay_out(self._blocks[self._start_at :], width)

    def reflow(self) -> None:
        if self._width:
            self.lines = self.lines_at(self._width)
            self.virtual_size = Size(self._width, len(self.lines))
            self._go_to_start()
        self.refresh(layout=self.styles.is_auto_height)
        self.post_message(self.Moved())

    def limit_height(self, rows: int) -> None:
        """Set the most rows that the page takes. Call it again when its text changes.

        A limit that makes no difference to this text is not set, since that would lay out the whole screen.
        """
        known = self.styles.max_height
        if known is None or len(self.lines) > min(rows, known.value):
            self.styles.max_height = rows

    def jump_to(self, line: int) -> None:
        self.scroll_target_y = self.scroll_y = max(0, min(line, len(self.lines) - self.size.height))

    def stay_at(self, line: int) -> None:
        """Scroll to a line, and no longer go back to the block that `show` started at."""
        self._start_line = None
        self.jump_to(line)

    def fit(self, width: int) -> None:
        # The last column is the scrollbar's, so that its coming and going rewraps nothing.
        if width > 1 and width - 1 != self._width:
            self._width = width - 1
            self.reflow()

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        self.fit(width)
        return len(self.lines)

    def on_resize(self) -> None:
        self.fit(self.size.width)
        self._go_to_start()
        self.post_message(self.Moved())

    def _go_to_start(self) -> None:
        if self._start_line is not None and not self.has_focus:
            self.jump_to(self._start_line)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.post_message(self.Moved())

    def render_line(self, y: int) -> Strip:
        number, base = y + self.scroll_offset.y, self.visual_style
        if number >= len(self.lines):
            return Strip.blank(self.size.width, base.rich_style)
        content = self.lines[number].content
        if self.text_selection and (span := self.text_selection.get_span(number)):
            content = content.stylize("on $selected", span[0], len(content) if span[1] < 0 else span[1])
        strip = Strip(content.render_segments(base)).adjust_cell_length(self.size.width, base.rich_style)
        return strip.apply_offsets(0, number)

    def get_selection(self, selection: Selection) -> tuple[str, str]:
        """Return the selected text as it was written: with no margins, and wrapped lines joined again."""
        text = ""
        for number, line in enumerate(self.lines):
            if span := selection.get_span(number):
                end = line.end if span[1] < 0 else min(span[1], line.end)
                text += ("" if line.continues else "\n") + line.content.plain[max(span[0], line.start) : end]
        return text.removeprefix("\n"), "\n"
