"""Textual's `TextArea`, with two of its faults mended."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.text import Text
from textual.widgets import TextArea
from textual.widgets.text_area import Edit, SyntaxAwareDocument

if TYPE_CHECKING:
    from tree_sitter import Node

LONGEST_LINE = 2000


class PatchedTextArea(TextArea):
    """Highlights only the lines that it draws, and has an undo that doesn't crash."""

    @property
    def syntax_root(self) -> "Node | None":
        """The syntax tree that Textual keeps up to date for highlighting."""
        return self.document._syntax_tree.root_node if isinstance(self.document, SyntaxAwareDocument) else None

    def line_at(self, y: int) -> tuple[int, bool] | None:
        """Find the line drawn on a row of the widget, and whether that row only continues it."""
        rows, offset = self.wrapped_document._offset_to_line_info, y + self.scroll_offset.y
        return (rows[offset][0], rows[offset][1] > 0) if 0 <= offset < len(rows) else None

    def get_line(self, line_index: int) -> Text:
        """Highlight a line as it is drawn. Textual does them all at every key, which can take seconds."""
        if line_index not in self._highlights and self._highlight_query:
            short = len(self.document[line_index]) <= LONGEST_LINE
            ends = (line_index, 0), (line_index + 1, 0)
            captures = self.document.query_syntax_tree(self._highlight_query, *ends) if short else {}
            self._highlights[line_index] = [
                (start[1] if start[0] == line_index else 0, end[1] if end[0] == line_index else None, kind)
                for kind, nodes in captures.items()
                for start, end in ((node.start_point, node.end_point) for node in nodes)
                if start[0] <= line_index and tuple(end) > (line_index, 0)
            ]
        return super().get_line(line_index)

    def _build_highlight_map(self) -> None:
        self._line_cache.clear()
        self._highlights.clear()

    def _undo_batch(self, edits: Sequence[Edit]) -> None:
        # Textual measures the cursor's place before it moves it, and crashes if that line is gone.
        self.move_cursor((0, 0))
        super()._undo_batch(edits)

    def _redo_batch(self, edits: Sequence[Edit]) -> None:
        self.move_cursor((0, 0))
        super()._redo_batch(edits)
