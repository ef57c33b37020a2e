"""The student's editor: a draft that follows the store, marks beside its lines, and names on request."""

import time
from collections.abc import Callable, Iterable

from rich.text import Text
from textual import events
from textual.binding import Binding
from textual.geometry import Offset
from textual.message import Message
from textual.timer import Timer
from textual.widgets.text_area import Edit, EditResult, Location, Selection

from escola_tui.curriculum.task import Language
from escola_tui.school.planning.commented_lines import PlacedComment
from escola_tui.ui.editing.brackets import partner_of
from escola_tui.ui.editing.comment_bar import SIGN
from escola_tui.ui.editing.indenting import IndentingArea
from escola_tui.ui.editing.name_list import NameList
from escola_tui.ui.editing.names import completions_for, name_being_typed
from escola_tui.ui.editing.syntax_errors import error_row
from escola_tui.ui.view import Draft

PAUSE_SECONDS = 1.0


class Editor(IndentingArea):
    """The code editor. It reports each edit at once, so that no key can overtake it."""

    BINDINGS = [
        Binding("ctrl+@,ctrl+space", "complete"),
        Binding("escape", "close_names"),
    ]

    class SyntaxChecked(Message):
        """The line that is marked as a syntax error has changed."""

    def __init__(
        self, language: Language, draft: Draft, report: Callable[[Draft, str], None], on_paste: Callable[[str], None]
    ) -> None:
        super().__init__(language, draft.code)
        self.disable_messages(self.Changed)  # It would go up through every pane, at every key.
        self.draft = draft
        self.name_list = NameList()
        """Whoever mounts the editor mounts this beside it."""
        self.unreadable_row: int | None = None
        self._language: Language = language
        self._report, self._report_paste = report, on_paste
        self.comments: tuple[PlacedComment, ...] = ()
        self._marks: dict[int, tuple[str, str]] = {}
        self._bracket: Location | None = None
        self.set_reactive(IndentingArea.match_cursor_bracket, False)
        self._edited = False
        self._following = False
        self._typing_row: int | None = None
        self._touched_at = 0.0
        self._pause: Timer | None = None

    def follow(self, draft: Draft) -> None:
        """Show another draft, or this one as it was changed elsewhere."""
        known, self.draft = self.draft, draft
        if draft.source != known.source:
            self._marks, self._edited = {}, False
            self._mark_unreadable(None)
            self.name_list.close()
            self.load_text(draft.code)
            self.move_cursor(self.document.end)
        elif draft.edition != known.edition:
            self._following = True
            self.rewrite(draft.code)
            self._following = self._edited = False

    def rewrite(self, code: str) -> None:
        """Replace all the code as one edit, so that undo brings back what was there."""
        if code != self.text:
            self.history.checkpoint()
            self.move_cursor((0, 0))
            self._wrap_if_affordable(code)
            self.replace(code, (0, 0), self.document.end, maintain_selection_offset=False)
            self.history.checkpoint()

    def mark_lines(self, lines: Iterable[int], sign: str, colour: str) -> None:
        """Mark lines, counted from 1, until the next edit. The cursor goes to the first."""
        rows = sorted(line - 1 for line in lines if 0 < line <= self.document.line_count)
        self._marks = dict.fromkeys(rows, (sign, colour))
        self.repaint_changes()
        if rows:
            self.move_cursor((rows[0], len(self.document[rows[0]])))

    def show_comments(self, comments: tuple[PlacedComment, ...]) -> None:
        if comments != self.comments:
            self.comments = comments
            self.repaint_changes()

    def take_paste(self, text: str) -> None:
        self._report_paste(text)
        super().take_paste(text)

    def mark_of(self, row: int) -> tuple[str, str] | None:
        if row in self._marks:
            return self._marks[row]
        if row == self.unreadable_row:
            return "!", "warning"
        return (SIGN, "secondary") if self.note_of(row) else None

    def note_of(self, row: int) -> str:
        return " · ".join(placed.comment.text for placed in self.comments if placed.line == row + 1)

    def find_matching_bracket(self, bracket: str, search_from: Location) -> Location | None:
        """Find the partner of the bracket under the cursor or, as after typing one, just before it.

        Textual's own search counts brackets in strings, and reads the whole text for one that isn't closed.
        """
        row, column = search_from
        line = self.document[row]
        root, self._bracket = self.syntax_root, None
        for at in (column, column - 1):
            is_bracket = 0 <= at < len(line) and line[at] in "()[]{}"
            if root and is_bracket and (partner := partner_of(root, row, len(line[:at].encode()))):
                self._bracket = row, at
                return partner[0], len(self.document[partner[0]].encode()[: partner[1]].decode(errors="ignore"))
        return None

    def extras_of(self, row: int) -> object:
        return self._bracket_columns(row), self.mark_of(row), self.note_of(row)

    def _bracket_columns(self, row: int) -> tuple[int, ...]:
        if not (self._bracket and self.matching_bracket_location and self.has_focus and self.selection.is_empty):
            return ()
        return tuple(column for at, column in (self._bracket, self.matching_bracket_location) if at == row)

    def get_line(self, line_index: int) -> Text:
        line = super().get_line(line_index)
        for column in self._bracket_columns(line_index):
            line.stylize(self.get_component_rich_style("text-area--matching-bracket"), column, column + 1)
        return line

    def edit(self, edit: Edit) -> EditResult:
        result = super().edit(edit)
        self._after_edit(edit.top[0])
        return result

    def undo(self) -> None:
        super().undo()
        self._after_edit(0)

    def redo(self) -> None:
        super().redo()
        self._after_edit(0)

    def watch_selection(self, selection: Selection) -> None:
        if not self.is_mounted:
            return
        if self._typing_row not in (None, selection.end[0]):
            self._typing_row = None
            self._wait_for_pause()
        if self.name_list.names:
            self.call_later(self._narrow_names)

    def on_blur(self, event: events.Blur) -> None:
        self.name_list.close()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self.name_list.names) if action == "close_names" else super().check_action(action, parameters)

    def action_indent(self) -> None:
        """Tab indents, but right after a name or a dot it completes."""
        if self.name_list.names:
            self.take_name()
        elif self.selection.is_empty and any(name_being_typed(self.before_cursor)):
            self.action_complete()
        else:
            super().action_indent()

    def action_new_line(self) -> None:
        if self.name_list.names:
            self.take_name()
        else:
            super().action_new_line()
            self._typing_row = self.cursor_location[0]

    def action_cursor_up(self, select: bool = False) -> None:
        if self.name_list.names:
            self.name_list.action_cursor_up()
        else:
            super().action_cursor_up(select)

    def action_cursor_down(self, select: bool = False) -> None:
        if self.name_list.names:
            self.name_list.action_cursor_down()
        else:
            super().action_cursor_down(select)

    def action_complete(self) -> None:
        names = completions_for(self.text, self._language, self.before_cursor)
        if len(names) == 1:
            self._put_name(names[0])
        elif names:
            self._open_names(names)
        else:
            self.app.notify(self.app.say("ui.no_names"), timeout=2)

    def action_close_names(self) -> None:
        self.name_list.close()

    def take_name(self) -> None:
        """Put the name that is chosen in the list into the code."""
        self._put_name(self.name_list.chosen)

    def _put_name(self, name: str) -> None:
        row, column = self.cursor_location
        self.name_list.close()
        _, start = name_being_typed(self.before_cursor)
        self.replace(name, (row, column - len(start)), (row, column), maintain_selection_offset=False)

    def _open_names(self, names: list[str]) -> None:
        _, start = name_being_typed(self.before_cursor)
        self.name_list.open(names, self.cursor_screen_offset - Offset(len(start), 0))

    def _narrow_names(self) -> None:
        if not self.name_list.names:
            return
        in_a_name = any(name_being_typed(self.before_cursor))
        if in_a_name and (names := completions_for(self.text, self._language, self.before_cursor)):
            self._open_names(names)
        else:
            self.name_list.close()

    def _after_edit(self, first_row: int) -> None:
        if self._marks:
            self._marks = {}
            self.repaint_changes()
        if self.unreadable_row is not None and first_row <= self.unreadable_row:
            self._mark_unreadable(None)
        self._edited, self._typing_row = True, self.cursor_location[0]
        self._wait_for_pause()
        if not self._following:
            self._report(self.draft, self.text)

    def _wait_for_pause(self) -> None:
        # One timer serves a whole burst of keys.
        self._touched_at = time.monotonic()
        self._pause = self._pause or self.set_timer(PAUSE_SECONDS, self._check_syntax)

    def _check_syntax(self) -> None:
        left = self._touched_at + PAUSE_SECONDS - time.monotonic()
        self._pause = self.set_timer(left, self._check_syntax) if left > 0.01 else None
        # Starting code may be broken on purpose, and finding the fault is then the exercise.
        if self._pause is None and self._edited:
            row = error_row(self.text, self._language, self._typing_row)
            self._mark_unreadable(row)

    def _mark_unreadable(self, row: int | None) -> None:
        if row != self.unreadable_row:
            self.unreadable_row = row
            self.repaint_changes()
            self.post_message(self.SyntaxChecked())
