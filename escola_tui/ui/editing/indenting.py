"""A text area that indents and comments code in the manner of its language."""

import re
from collections.abc import Callable

from textual import events
from textual.binding import Binding
from textual.widgets.text_area import Selection

from escola_tui.curriculum.languages import LANGUAGES
from escola_tui.curriculum.task import Language
from escola_tui.ui.editing.brackets import CLOSERS
from escola_tui.ui.widgets.code_area import CodeArea

_ENDS_A_BLOCK = re.compile(r"\s*(return|break|continue|pass|raise)\b")


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


class IndentingArea(CodeArea):
    """Gives Enter, Tab, Shift+Tab, Backspace and Ctrl+/ their meaning in code."""

    BINDINGS = [
        Binding("tab", "indent"),
        Binding("shift+tab", "dedent"),
        Binding("enter", "new_line"),
        # Terminals send Ctrl+/ as Ctrl+_, and on some Brazilian keyboards it can't be typed at all.
        Binding("ctrl+underscore,ctrl+slash,ctrl+g", "comment"),
    ]

    def __init__(self, language: Language, text: str) -> None:
        super().__init__(language, text)
        self._indents_blocks = not LANGUAGES[language].has_braces
        self._comment = LANGUAGES[language].comment
        self.set_reactive(CodeArea.indent_width, 4 if self._indents_blocks else 2)

    @property
    def before_cursor(self) -> str:
        row, column = self.cursor_location
        return self.document[row][:column]

    def on_key(self, event: events.Key) -> None:
        if event.key == "enter":
            event.prevent_default()
        elif event.character == "}" and self.before_cursor.isspace() and not self._indents_blocks:
            self.action_dedent()

    def action_new_line(self) -> None:
        start, end = sorted(self.selection)
        before, after = self.document[start[0]][: start[1]], self.document[end[0]][end[1] :]
        indent = _margin(before)
        unit = "\t" if indent.endswith("\t") else " " * self.indent_width
        last = re.sub(r"\s+(#|//)\s[^\"']*$" if self._indents_blocks else r"\s+//[^\"']*$", "", before).rstrip()[-1:]
        inner = indent
        if last in CLOSERS or (last == ":" and not before.lstrip().startswith(("#", "//"))):
            inner += unit
        elif self._indents_blocks and _ENDS_A_BLOCK.match(before):
            inner = indent.removesuffix(unit)
        closing = f"\n{indent}" if last in CLOSERS and after.startswith(CLOSERS[last]) else ""
        self.replace(f"\n{inner}{closing}", start, end)
        self.move_cursor((start[0] + 1, len(inner)))

    def action_indent(self) -> None:
        if self.selection.is_empty:
            self.insert(" " * (self.indent_width - len(self.before_cursor) % self.indent_width))
        else:
            self._change_lines(lambda line: line and " " * self.indent_width + line)

    def action_dedent(self) -> None:
        self._change_lines(lambda line: re.sub(rf"^(\t| {{1,{self.indent_width}}})", "", line))

    def go_to_first_comment(self) -> None:
        """Put the cursor on the blank line under the first comment or, with no such line, at the comment's end.

        Starting code says in a comment where to write, and that is often inside a function.
        """
        lines = self.document.lines
        row = next((row for row, line in enumerate(lines) if line.lstrip().startswith(self._comment)), None)
        if row is None:
            return
        while row + 1 < len(lines) and lines[row + 1].lstrip().startswith(self._comment):
            row += 1
        if row + 1 < len(lines) and not lines[row + 1].strip():
            row += 1
        self.move_cursor((row, len(lines[row])))

    def action_comment(self) -> None:
        """Make comments of the selected lines or, if all of them are comments, make them code again."""
        sign = self._comment
        lines = [self.document[row] for row in self._selected_rows if self.document[row].strip()]
        self.history.checkpoint()
        if all(line.lstrip().startswith(sign) for line in lines):
            self._change_lines(lambda line: re.sub(rf"^(\s*){sign} ?", r"\1", line))
        else:
            at = min(len(_margin(line)) for line in lines)
            self._change_lines(lambda line: f"{line[:at]}{sign} {line[at:]}" if line.strip() else line)
        self.history.checkpoint()

    def action_delete_left(self) -> None:
        row, column = self.cursor_location
        if self.selection.is_empty and column and not self.before_cursor.strip(" "):
            self.delete((row, (column - 1) // self.indent_width * self.indent_width), (row, column))
        else:
            super().action_delete_left()

    @property
    def _selected_rows(self) -> range:
        top, bottom = sorted(self.selection)
        # A selection that ends at the start of a line doesn't include that line.
        return range(top[0], bottom[0] if bottom[0] > top[0] and bottom[1] == 0 else bottom[0] + 1)

    def _change_lines(self, change: Callable[[str], str]) -> None:
        """Change the start of each selected line as one edit, and keep the same text selected."""
        was, rows = self.selection, self._selected_rows
        old = {row: self.document[row] for row in rows}
        new = {row: change(line) for row, line in old.items()}
        if new != old:
            self.replace("\n".join(new.values()), (rows[0], 0), (rows[-1], len(old[rows[-1]])))
            self.selection = Selection(
                *((row, max(0, at + len(new[row]) - len(old[row])) if at and row in old else at) for row, at in was)
            )
