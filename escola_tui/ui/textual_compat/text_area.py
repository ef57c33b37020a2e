"""Textual's `TextArea`, with three of its faults mended. Names with one underscore are Textual's, and with two ours."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

from rich.text import Text
from textual.geometry import Region, Size
from textual.reactive import reactive
from textual.strip import Strip
from textual.widgets import TextArea
from textual.widgets.text_area import Edit, Selection, SyntaxAwareDocument

if TYPE_CHECKING:
    from tree_sitter import Node

LONGEST_LINE = 2000


class PatchedTextArea(TextArea):
    """Highlights only the lines that it draws, draws only the rows that change, and has an undo that doesn't crash."""

    selection = reactive(Selection(), init=False, always_update=True, repaint=False)

    def __init__(self, text: str = "", **options: Any) -> None:
        self.__drawn: dict[int, object] = {}
        """What each row was last drawn from."""
        self.__will_compare = False
        self.__styles_may_differ = True
        super().__init__(text, **options)

    @property
    def syntax_root(self) -> "Node | None":
        """The syntax tree that Textual keeps up to date for highlighting."""
        return self.document._syntax_tree.root_node if isinstance(self.document, SyntaxAwareDocument) else None

    def line_at(self, y: int) -> tuple[int, bool] | None:
        """Find the line drawn on a row of the widget, and whether that row only continues it."""
        rows, offset = self.wrapped_document._offset_to_line_info, y + self.scroll_offset.y
        return (rows[offset][0], rows[offset][1] > 0) if 0 <= offset < len(rows) else None

    def get_line(self, line_index: int) -> Text:
        self.__highlight(line_index)
        return super().get_line(line_index)

    def refresh(self, *regions: Region, repaint: bool = True, layout: bool = False, recompose: bool = False) -> Self:
        self.__styles_may_differ |= not regions
        return super().refresh(*regions, repaint=repaint, layout=layout, recompose=recompose)

    def on_resize(self) -> None:
        self.refresh()  # The text is wrapped again only now, after it was drawn at the new width.

    def render_lines(self, crop: Region) -> list[Strip]:
        """Textual works out the theme's styles for every frame, which takes longer than drawing a row."""
        if self.__styles_may_differ:
            self.__styles_may_differ = False
            return super().render_lines(crop)
        return super(TextArea, self).render_lines(crop)

    def render_line(self, y: int) -> Strip:
        self.__drawn[y] = self.__source_of(y)
        return super().render_line(y)

    def extras_of(self, row: int) -> object:
        """All that a subclass draws on a line besides its text. When that differs, the line is drawn again."""
        return None

    def repaint_changes(self) -> None:
        """Draw again, soon, the rows that no longer show what they should."""
        if self.__drawn and not self.__will_compare:
            self.__will_compare = True
            self.call_next(self.__repaint_changed_rows)

    def __highlight(self, row: int) -> list[tuple[int, int | None, str]]:
        """Highlight a line when it is in view. Textual does them all at every key, which can take seconds."""
        if row not in self._highlights and self._highlight_query:
            short = len(self.document[row]) <= LONGEST_LINE
            captures = self.document.query_syntax_tree(self._highlight_query, (row, 0), (row + 1, 0)) if short else {}
            self._highlights[row] = [
                (start[1] if start[0] == row else 0, end[1] if end[0] == row else None, kind)
                for kind, nodes in captures.items()
                for start, end in ((node.start_point, node.end_point) for node in nodes)
                if start[0] <= row and tuple(end) > (row, 0)
            ]
        return self._highlights.get(row, [])

    def __source_of(self, y: int) -> object:
        """All that a row is drawn from, but for the styles, the size and the focus, which repaint every row."""
        rows, offset = self.wrapped_document._offset_to_line_info, y + self.scroll_offset.y
        if self.document.end == (0, 0):
            return "placeholder"
        if not 0 <= offset < len(rows):
            return None
        row, section = rows[offset]
        top, bottom = sorted(self.selection)
        selection = self.selection if top[0] <= row <= bottom[0] else None
        text, colours = self.document[row], set(self.__highlight(row))
        return row, section, text, colours, selection, self.extras_of(row), self.gutter_width

    def __repaint_changed_rows(self) -> None:
        self.__will_compare = False
        width, height = self.size
        changed = [y for y in range(height) if y in self.__drawn and self.__drawn[y] != self.__source_of(y)]
        if changed:
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def _refresh_size(self) -> None:
        """A row more or less needs no layout of the screen while all of them are in view."""
        rows, height = self.wrapped_document.height, self.styles.height
        is_fixed = height is not None and not height.is_auto
        if (
            is_fixed
            and self.soft_wrap
            and self.virtual_size.width == 0
            and max(rows, self.virtual_size.height) <= self.size.height
        ):
            self.set_reactive(TextArea.virtual_size, Size(0, rows))
        super()._refresh_size()

    def _watch_selection(self, previous_selection: Selection, selection: Selection) -> None:
        super()._watch_selection(previous_selection, selection)
        self.repaint_changes()

    def _build_highlight_map(self) -> None:
        """Textual calls this after every change to the text."""
        self._line_cache.clear()
        self._highlights.clear()
        self.repaint_changes()

    def _undo_batch(self, edits: Sequence[Edit]) -> None:
        # Textual measures the cursor's place before it moves it, and crashes if that line is gone.
        self.move_cursor((0, 0))
        super()._undo_batch(edits)

    def _redo_batch(self, edits: Sequence[Edit]) -> None:
        self.move_cursor((0, 0))
        super()._redo_batch(edits)
