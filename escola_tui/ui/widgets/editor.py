"""The exercise's editor: indentation, the line of an error, and a draft that follows the store."""

import re

from textual import events
from textual.binding import Binding
from textual.message import Message
from textual.strip import Strip
from textual.widgets.text_area import Edit, EditResult, Selection

from escola_tui.curriculum.languages import LANGUAGES
from escola_tui.curriculum.task import Language
from escola_tui.school.core.inputs import Edited
from escola_tui.ui.store import Draft
from escola_tui.ui.widgets.code_area import CodeArea

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_ENDS_A_BLOCK = re.compile(r"\s*(return|break|continue|pass|raise)\b")


class Editor(CodeArea):
    """The code editor. It reports each edit, and shows a draft that changed elsewhere."""

    BINDINGS = [Binding("tab", "indent"), Binding("shift+tab", "dedent"), Binding("enter", "new_line")]

    class Typed(Message):
        """The code was edited."""

        def __init__(self, edited: Edited) -> None:
            super().__init__()
            self.edited = edited

    def __init__(self, language: Language, draft: Draft) -> None:
        super().__init__(language, draft.code)
        self.draft = draft
        self.unreported_edits = 0
        """Edits that the store hasn't heard of yet."""
        self._indents_blocks = not LANGUAGES[language].has_braces
        self._flagged: int | None = None
        self.set_reactive(CodeArea.indent_width, 4 if self._indents_blocks else 2)

    def follow(self, draft: Draft) -> None:
        known, self.draft = self.draft, draft
        if draft.exercise != known.exercise:
            self._flagged = None
            self.load_text(draft.code)
            self.move_cursor(self.document.end)
        elif draft.edition != known.edition and not self.unreported_edits:
            self.rewrite(draft.code)

    def rewrite(self, code: str) -> None:
        """Replace all the code as one edit, so that undo brings back what was there."""
        if code != self.text:
            self.history.checkpoint()
            self.move_cursor((0, 0))
            self._wrap_if_affordable(code)
            self.replace(code, (0, 0), self.document.end, maintain_selection_offset=False)
            self.history.checkpoint()

    def flag(self, line: int | None) -> None:
        """Mark the line, counted from 1, that a card is about."""
        self._flagged = line - 1 if line and line <= self.document.line_count else None
        self.refresh()
        if self._flagged is not None:
            self.move_cursor((self._flagged, len(self.document[self._flagged])))

    def render_line(self, y: int) -> Strip:
        strip, offset = super().render_line(y), y + self.scroll_offset.y
        if self._flagged is None or offset != self.wrapped_document.location_to_offset((self._flagged, 0)).y:
            return strip
        return self.with_mark(strip, "✘", "error")

    def edit(self, edit: Edit) -> EditResult:
        result = super().edit(edit)
        self._announce()
        return result

    def undo(self) -> None:
        super().undo()
        self._announce()

    def redo(self) -> None:
        super().redo()
        self._announce()

    def on_key(self, event: events.Key) -> None:
        before = self._before_cursor
        if event.key == "enter":
            event.prevent_default()
        elif event.character == "}" and before.isspace() and not self._indents_blocks:
            self.action_dedent()

    def action_new_line(self) -> None:
        start, end = sorted(self.selection)
        before, after = self.document[start[0]][: start[1]], self.document[end[0]][end[1] :]
        indent = before[: len(before) - len(before.lstrip(" \t"))]
        unit = "\t" if indent.endswith("\t") else " " * self.indent_width
        last = re.sub(r"\s+(#|//)\s[^\"']*$" if self._indents_blocks else r"\s+//[^\"']*$", "", before).rstrip()[-1:]
        inner = indent
        if last in _CLOSERS or (last == ":" and not before.lstrip().startswith(("#", "//"))):
            inner += unit
        elif self._indents_blocks and _ENDS_A_BLOCK.match(before):
            inner = indent.removesuffix(unit)
        closing = f"\n{indent}" if last in _CLOSERS and after.startswith(_CLOSERS[last]) else ""
        self.replace(f"\n{inner}{closing}", start, end)
        self.move_cursor((start[0] + 1, len(inner)))

    def action_indent(self) -> None:
        if self.selection.is_empty:
            self.insert(" " * (self.indent_width - len(self._before_cursor) % self.indent_width))
        else:
            self._shift(r"^(?=.)", " " * self.indent_width)

    def action_dedent(self) -> None:
        self._shift(rf"^(\t| {{1,{self.indent_width}}})", "")

    def action_delete_left(self) -> None:
        row, column = self.cursor_location
        if self.selection.is_empty and column and not self._before_cursor.strip(" "):
            self.delete((row, (column - 1) // self.indent_width * self.indent_width), (row, column))
        else:
            super().action_delete_left()

    @property
    def _before_cursor(self) -> str:
        row, column = self.cursor_location
        return self.document[row][:column]

    def _shift(self, pattern: str, replacement: str) -> None:
        was, (top, bottom) = self.selection, sorted(self.selection)
        # A selection that ends at the start of a line doesn't include that line.
        last = bottom[0] - 1 if bottom[0] > top[0] and bottom[1] == 0 else bottom[0]
        old = {row: self.document[row] for row in range(top[0], last + 1)}
        new = {row: re.sub(pattern, replacement, line) for row, line in old.items()}
        if new != old:
            self.replace("\n".join(new.values()), (top[0], 0), (last, len(old[last])))
            self.selection = Selection(
                *((row, max(0, at + len(new[row]) - len(old[row])) if at and row in old else at) for row, at in was)
            )

    def _announce(self) -> None:
        if self._flagged is not None:
            self.flag(None)
        self.unreported_edits += 1
        self.post_message(self.Typed(Edited(self.draft.exercise, self.text)))
