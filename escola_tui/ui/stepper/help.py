"""F1 in the stepper: its keys and its marks."""

from textual.binding import Binding

from escola_tui.base.translator import Translator
from escola_tui.runner.tracing.values import SAME
from escola_tui.ui.bubbles import heading
from escola_tui.ui.screens.page import Page
from escola_tui.ui.stepper.listing import LINE_MARKS
from escola_tui.ui.stepper.panes import CHANGED
from escola_tui.ui.text import Block, literal
from escola_tui.ui.widgets.banners import key_table


class StepperHelp(Page):
    """The page of the stepper's keys and marks."""

    BINDINGS = [Binding("f1", "close")]

    def __init__(self, say: Translator, leap: int) -> None:
        keys = {
            "Enter, F6, →": say("stepper.help_next"),
            "←": say("stepper.help_back"),
            "Home, End": say("stepper.help_ends"),
            "PgUp, PgDn": say("stepper.help_leap", count=leap),
            "0 … 9": say("stepper.help_tenths"),
            say("stepper.letter_over").upper(): say("stepper.help_over"),
            say("stepper.letter_out").upper(): say("stepper.help_out"),
            "L": say("stepper.help_again"),
            "Tab, ↑ ↓": say("stepper.help_scroll"),
            "Esc": say("stepper.help_close"),
        }
        marks = {mark: say(f"stepper.mark_{name}") for name, (mark, _) in LINE_MARKS.items()}
        marks |= {CHANGED: say("stepper.mark_changed"), f"{SAME}x": say("stepper.mark_same")}
        blocks = [Block(literal(say("stepper.help_opening")))]
        for title, rows in (("ui.keys", keys), ("stepper.help_marks", marks)):
            blocks += [Block(), heading(say(title)), *key_table(rows)]
        super().__init__(say("stepper.title"), blocks)
