"""Textual's `TextArea`, for code: our colours, safe pastes, and an undo that doesn't crash."""

from collections.abc import Sequence

from rich.style import Style
from textual import events, getters
from textual.widgets import TextArea
from textual.widgets.text_area import Edit, TextAreaTheme

from escola_tui.base.text import clean
from escola_tui.school.limits import MAX_TEXT_BYTES, too_large
from escola_tui.ui.shell import Shell
from escola_tui.ui.syntax import COLOURS, query_for
from escola_tui.ui.themes import THEMES


class CodeArea(TextArea):
    app = getters.app(Shell)

    def __init__(self, language: str, text: str = "") -> None:
        super().__init__(show_line_numbers=True, compact=True, max_checkpoints=200)
        self.cursor_blink = False
        self._code_language, self._first_text = language, text
        for name, theme in THEMES.items():
            styles = {kind: Style(color=theme.variables[variable]) for kind, variable in COLOURS.items()}
            self.register_theme(TextAreaTheme(f"escola-{name}", syntax_styles=styles))

    def on_mount(self) -> None:
        self.update_highlight_query(self._code_language, query_for(self._code_language))
        self.set_reactive(TextArea.language, self._code_language)
        self.load_text(self._first_text)
        self.move_cursor(self.document.end)
        self.watch(self.app, "theme", self._take_colours)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """F5 runs the code, and must not select a word instead."""
        return action != "select_word"

    def take_paste(self, text: str) -> None:
        text = clean(text)
        if too_large(self.text.replace(self.selected_text, "", 1) + text):
            self.notify(
                self.app.say("ui.paste_too_large", limit=MAX_TEXT_BYTES // 1024), severity="error", markup=False
            )
            return
        self.history.checkpoint()
        self.replace(text, *self.selection, maintain_selection_offset=False)
        self.history.checkpoint()

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        event.prevent_default()
        self.take_paste(event.text)

    def action_paste(self) -> None:
        self.take_paste(self.app.clipboard)

    def _undo_batch(self, edits: Sequence[Edit]) -> None:
        # Textual measures the cursor's place before it moves it, and crashes if that line is gone.
        self.move_cursor((0, 0))
        super()._undo_batch(edits)

    def _redo_batch(self, edits: Sequence[Edit]) -> None:
        self.move_cursor((0, 0))
        super()._redo_batch(edits)

    def _take_colours(self, theme: str) -> None:
        self.theme = f"escola-{theme}"
