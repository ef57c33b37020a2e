"""F1: how a lesson goes, the keys, the roadmap's marks and the commands."""

from textual.binding import Binding
from textual.content import Content

from escola_tui.base.translator import Translator
from escola_tui.school.core.commands import Verb
from escola_tui.ui.bubbles import heading
from escola_tui.ui.screens.page import Page
from escola_tui.ui.text import Block, beside, literal, with_code
from escola_tui.ui.widgets.roadmap import MARKS

_FIVE_KEYS = {
    "Enter": "ui.key_enter",
    "F3": "ui.key_hint",
    "F5": "ui.key_run",
    "F6": "ui.key_step",
    "F8": "ui.key_check",
}
_KEYS = {
    "F2": "ui.key_roadmap",
    "F4": "ui.key_paste",
    "F7": "ui.key_example",
    "F10, Ctrl+P": "ui.key_menu",
    "Esc": "ui.key_escape",
    "Tab": "ui.key_tab",
    "Ctrl+T": "ui.key_pane",
    "↑ ↓": "ui.key_history",
    "PgUp PgDn": "ui.key_scroll",
    "Ctrl+R": "ui.key_retry",
    "Ctrl+C": "ui.key_copy",
    "Ctrl+Q": "ui.key_quit",
}
_EDITOR_KEYS = {
    "Tab, Shift+Tab": "ui.key_indent",
    "Tab": "ui.key_complete",
    "Ctrl+/, Ctrl+G": "ui.key_comment",
    "F9": "ui.key_fill",
    "Ctrl+Z, Ctrl+Y": "ui.key_undo",
    "Ctrl+C, X, V": "ui.key_clipboard",
    "F7": "ui.key_select_all",
    "Ctrl+O": "ui.own_editor",
    "Ctrl+D": "ui.key_end_input",
}
_NOTES = {
    "↳": "ui.mark_injected",
    "⚑": "ui.mark_assigned",
    "↻": "ui.mark_due",
    "▬": "in_class.mark_ceiling",
}


class HelpScreen(Page):
    """The page of help."""

    BINDINGS = [Binding("f1", "close")]

    def __init__(self, say: Translator, *, own_editor: bool) -> None:
        marks = {mark: say(f"ui.mark_{status}") for status, (mark, _) in MARKS.items()}
        sections = {
            "ui.five_keys": {key: say(what) for key, what in _FIVE_KEYS.items()},
            "ui.keys": {key: say(what) for key, what in _KEYS.items()},
            "ui.editor_keys": {key: say(what) for key, what in _EDITOR_KEYS.items() if own_editor or key != "Ctrl+O"},
            "ui.roadmap": marks | {mark: say(what) for mark, what in _NOTES.items()},
            "ui.commands": {verb.usage(say): verb.description(say) for verb in Verb},
        }
        blocks = [Block(with_code(say("ui.help_opening")))]
        for title, rows in sections.items():
            blocks += [Block(), heading(say(title)), *_table(rows)]
        super().__init__(say("ui.help"), blocks)


def _table(rows: dict[str, str]) -> list[Block]:
    width = max(map(len, rows)) + 2
    return [
        block
        for name, meaning in rows.items()
        for block in beside(
            [Block(with_code(meaning))], literal(name, "bold $accent") + Content(" " * (width - len(name)))
        )
    ]
