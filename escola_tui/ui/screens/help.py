"""F1: what is useful now, and behind Enter every key, mark and command."""

from textual.app import ComposeResult
from textual.binding import Binding

from escola_tui.base.paths import STYLES
from escola_tui.school.core.commands import Verb
from escola_tui.ui.bubbles import heading
from escola_tui.ui.screens.dialog import Dialog
from escola_tui.ui.text import Block, with_code
from escola_tui.ui.view import View
from escola_tui.ui.widgets.banners import five_keys, key_table
from escola_tui.ui.widgets.key_bar import KeyBar, key_hint
from escola_tui.ui.widgets.roadmap import MARKS
from escola_tui.ui.widgets.text_page import TextPage

_NOW = {
    "experience": "help.now_experience",
    "placement": "help.now_question",
    "question": "help.now_question",
    "reading": "help.now_reading",
    "ready": "help.now_ready",
    "practice": "help.now_practice",
    "puzzle": "help.now_puzzle",
    "review": "help.now_review",
    "playing": "help.now_playing",
    "running": "help.now_running",
    "exam": "help.now_exam",
    "at_pace": "help.now_at_pace",
    "finished": "help.now_finished",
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
_NOTES = {"↳": "ui.mark_injected", "⚑": "ui.mark_assigned", "↻": "ui.mark_due", "▬": "in_class.mark_ceiling"}


class HelpScreen(Dialog[None]):
    """The two pages of help. The first fits on any screen."""

    CSS_PATH = STYLES / "help.tcss"
    BINDINGS = [Binding("f1", "close"), Binding("enter", "turn")]

    def __init__(self, view: View, *, own_editor: bool, pane_key: str) -> None:
        super().__init__(view.context.say("ui.help"))
        self._view, self._own_editor, self._pane_key = view, own_editor, pane_key
        self._page, self._keys = TextPage(_useful_now(view)), KeyBar()

    def body(self) -> ComposeResult:
        self._label_keys()
        yield self._page
        yield self._keys

    def action_turn(self) -> None:
        self.toggle_class("-everything")
        is_all = self.has_class("-everything")
        self._page.show(
            _everything(self._view, self._own_editor, self._pane_key) if is_all else _useful_now(self._view)
        )
        self._page.stay_at(0)
        self._label_keys()

    def _label_keys(self) -> None:
        keys = [("enter", "help.show_all")]
        if self.has_class("-everything"):
            keys = [("down", "ui.scroll"), ("pagedown", "ui.next_page"), ("enter", "ui.go_back")]
        self._keys.show(key_hint(key, self.app.say(label)) for key, label in (*keys, ("escape", "ui.close")))


def _useful_now(view: View) -> list[Block]:
    say = view.context.say
    blocks = [heading(say("help.now")), Block(with_code(say(_NOW.get(view.cue or "", "help.now_waiting"))))]
    if not view.exam:
        blocks += [Block(), heading(say("ui.five_keys")), *five_keys(say)]
    if commands := {verb.usage(say): view.commands.description(verb) for verb in view.commands.first}:
        blocks += [Block(), heading(say("help.in_the_chat")), *key_table(commands)]
    return blocks


def _everything(view: View, own_editor: bool, pane_key: str) -> list[Block]:
    say = view.context.say
    marks = {mark: say(f"ui.mark_{status}") for status, (mark, _) in MARKS.items()}
    sections = {
        "ui.keys": {key.replace("Ctrl+T", pane_key): say(what) for key, what in _KEYS.items()},
        "ui.editor_keys": {key: say(what) for key, what in _EDITOR_KEYS.items() if own_editor or key != "Ctrl+O"},
        "ui.roadmap": marks | {mark: say(what) for mark, what in _NOTES.items()},
        "ui.commands": {verb.usage(say): verb.description(say) for verb in Verb},
    }
    return [block for title, rows in sections.items() for block in (Block(), heading(say(title)), *key_table(rows))][1:]
