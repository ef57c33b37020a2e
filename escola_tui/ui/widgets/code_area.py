"""Textual's `TextArea`, for code: our colours, safe pastes, and a mark on wrapped lines."""

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events, getters
from textual.strip import Strip
from textual.widgets import TextArea
from textual.widgets.text_area import TextAreaTheme

from escola_tui.base.text import clean, one_line
from escola_tui.school.stored.limits import MAX_TEXT_BYTES, too_large
from escola_tui.ui.base_app import BaseApp
from escola_tui.ui.syntax import COLOURS, query_for
from escola_tui.ui.textual_compat.text_area import LONGEST_LINE, PatchedTextArea
from escola_tui.ui.themes import THEMES

_LEAST_ROOM = 8


class CodeArea(PatchedTextArea):
    """A text area that highlights one language."""

    app = getters.app(BaseApp)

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

    def load_text(self, text: str) -> None:
        self.move_cursor((0, 0))
        self._wrap_if_affordable(text)
        super().load_text(text)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Leave F5 and F6 to the screen, which runs the code. Textual would select a word or a line."""
        return action not in ("select_word", "select_line")

    def take_paste(self, text: str) -> None:
        text = clean(text)
        if too_large(self.text.replace(self.selected_text, "", 1) + text):
            self.notify(self.app.say("ui.paste_too_large", limit=MAX_TEXT_BYTES // 1024), severity="error")
            return
        self._wrap_if_affordable(self.text + text)
        self.history.checkpoint()
        self.replace(text, *self.selection, maintain_selection_offset=False)
        self.history.checkpoint()

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        event.prevent_default()
        self.take_paste(event.text)

    def action_paste(self) -> None:
        self.take_paste(self.app.clipboard)

    def render_line(self, y: int) -> Strip:
        """Draw a row. A wrapped line is marked, or it would pass for a new one that lost its indentation."""
        strip, line = super().render_line(y), self.line_at(y)
        if line is None:
            return strip
        row, continues = line
        if not continues and (note := self.note_of(row)):
            strip = self._with_note(strip, row, note)
        mark = ("↪", "muted") if continues else self.mark_of(row)
        return self._with_mark(strip, *mark) if mark else strip

    def mark_of(self, row: int) -> tuple[str, str] | None:
        """The sign that stands after a line's number, with the theme's variable for its colour."""
        return None

    def note_of(self, row: int) -> str:
        """Words to draw after a line, as far as there is room. They are no part of the text."""
        return ""

    def _with_note(self, strip: Strip, row: int, note: str) -> Strip:
        at = self.gutter_width + cell_len(self.document[row].expandtabs(self.indent_width)) + 2
        room = strip.cell_length - at
        if room < _LEAST_ROOM or self.scroll_offset.x:
            return strip
        text = Text(f"← {one_line(note[:500])}")
        text.truncate(room, overflow="ellipsis")
        style = self.rich_style + Style(color=self.app.theme_variables["secondary"], italic=True)
        return Strip.join([strip.crop(0, at), Strip([Segment(text.plain, style)]), strip.crop(at + text.cell_len)])

    def _with_mark(self, strip: Strip, sign: str, colour: str) -> Strip:
        at = self.gutter_width - 2
        style = self.rich_style + Style(color=self.app.theme_variables[colour], bold=True)
        return Strip.join([strip.crop(0, at), Strip([Segment(sign, style)]), strip.crop(at + 1)])

    def _wrap_if_affordable(self, text: str) -> None:
        """Wrap lines unless one is very long: drawing each row of a wrapped line costs as much as the whole line."""
        self.soft_wrap = all(len(line) <= LONGEST_LINE for line in text.split("\n"))

    def _take_colours(self, theme: str) -> None:
        self.theme = f"escola-{theme}"
