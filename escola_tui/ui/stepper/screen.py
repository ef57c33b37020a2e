"""The stepper: forwards and backwards through a recorded run."""

from typing import TYPE_CHECKING

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Static

from escola_tui.base.paths import STYLES
from escola_tui.base.text import one_line
from escola_tui.base.translator import Translator
from escola_tui.runner.tracing.narration import advice, limit_notice, narrate
from escola_tui.runner.tracing.trace import Trace
from escola_tui.ui.stepper.listing import StepperCode
from escola_tui.ui.stepper.panes import CHANGED, output_blocks, variable_blocks
from escola_tui.ui.stepper.step_pane import StepPane
from escola_tui.ui.text import Block, lay_out, literal, with_code
from escola_tui.ui.widgets.key_bar import key_hint
from escola_tui.ui.widgets.text_page import TextPage

if TYPE_CHECKING:
    from escola_tui.ui.widgets.drawing_pane import DrawingPane

MIN_PANE_WIDTH = 36
# PgUp and PgDn leap further in a run of more steps than this.
LONG_RUN = 500
# Of the output, what can be scrolled through while its pane has the focus. Otherwise only what fits is laid out.
OUTPUT_LINES = 300


class StepPosition(Widget):
    """The line at the top: which step this is, in figures and along a bar."""

    ALLOW_SELECT = False

    def __init__(self, trace: Trace, say: Translator) -> None:
        super().__init__()
        self._total, self._say = len(trace.steps), say
        self._index = 0

    def go_to(self, index: int) -> None:
        self._index = index
        self.refresh()

    def render(self) -> Content:
        say, total = self._say, self._total
        widest = len(say("stepper.position", number=total, count=total))
        position = say("stepper.position", number=self._index + 1, count=total).rjust(widest)
        title = literal(say("stepper.title"), "bold $primary")
        length = max(2, self.size.width - title.cell_length - widest - 4)
        done = round((length - 1) * self._index / (total - 1)) if total > 1 else length - 1
        bar = Content.assemble(("━" * done + "●", "$primary"), ("─" * (length - 1 - done), "$muted"))
        return Content.assemble(title, "  ", bar, "  ", (position, "bold"))


class StepperScreen(Screen[None]):
    """It opens where `start_line` runs for the `start_visit`th time, or else at a case's call or the first step."""

    CSS_PATH = STYLES / "stepper.tcss"
    AUTO_FOCUS = "#variables"
    # The panes would take most of these keys for scrolling. The letters of both languages work in either.
    BINDINGS = [
        Binding("f6,enter,right,space", "move(1)", priority=True),
        Binding("left,backspace,shift+f6", "move(-1)", priority=True),
        Binding("pagedown", "leap(1)", priority=True),
        Binding("pageup", "leap(-1)", priority=True),
        Binding("home", "tenth(0)", priority=True),
        Binding("end", "tenth(10)", priority=True),
        *(Binding(str(tenth), f"tenth({tenth})") for tenth in range(10)),
        Binding("o,O,p,P", "over"),
        Binding("u,U,s,S", "out"),
        Binding("l,L", "again"),
        Binding("f1,question_mark", "help"),
        Binding("escape", "close"),
    ]

    def __init__(self, trace: Trace, say: Translator, start_line: int | None = None, start_visit: int = 1) -> None:
        super().__init__()
        self.trace, self._say = trace, say
        start = None if start_line is None else trace.visit(start_line, start_visit)
        self.index = (trace.call_step or 0) if start is None else start
        self._since = self.index - 1
        self._output_shown: tuple[int, int, int] | None = None
        self._leap = 100 if len(trace.steps) > LONG_RUN else 10
        self._position = StepPosition(trace, say)
        self._listing = StepperCode(trace)
        self._variables = StepPane(id="variables")
        self._output = StepPane(id="output", follows_end=True)
        self._narration = TextPage(id="narration")
        self._narration.can_focus = False
        # A KeyBar would have the whole screen laid out again whenever a hint changes.
        self._keys = Static(id="footer")
        self._keys.auto_links = False
        self._drawing: DrawingPane | None = None
        self._records_drawn = -1
        if trace.drawn:
            from escola_tui.ui.widgets import drawing_pane

            self._drawing = drawing_pane.DrawingPane(say)
        self._left = Vertical(self._listing, self._output, id="left")

    def compose(self) -> ComposeResult:
        say = self._say
        self._listing.border_title = literal(f" {say('stepper.code')} ")
        self._variables.border_title = literal(
            f" {say('stepper.variables')} · {CHANGED} {say('stepper.legend_changed')} "
        )
        self._output.border_title = literal(f" {say('stepper.output')} ")
        self._share_width(self.app.size.width)
        yield self._position
        if self.trace.call:
            yield Static(literal(say("stepper.case", call=one_line(self.trace.call.replace("\n", "; ")))), id="case")
        if notice := limit_notice(self.trace, say):
            yield Static(literal(f"! {notice}"), id="notice")
        yield self._narration
        right = Vertical(self._variables, self._drawing, id="right") if self._drawing else self._variables
        yield Horizontal(self._left, right, id="panes")
        yield self._keys

    def on_mount(self) -> None:
        self._shown_at = self.app.size
        self._show(self.index)

    def on_resize(self, event: events.Resize) -> None:
        if event.size != self._shown_at:
            self._shown_at = event.size
            self._share_width(event.size.width)
            self._show(self.index, self._since)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget is self._output:
            self._output_shown = None
            self._show_output()

    def action_move(self, count: int) -> None:
        self._show(self.index + count)

    def action_leap(self, direction: int) -> None:
        self._skip_to(self.index + direction * self._leap)

    def action_tenth(self, tenth: int) -> None:
        self._show((len(self.trace.steps) - 1) * tenth // 10)

    def action_over(self) -> None:
        self._skip_to(self.trace.over(self.index))

    def action_out(self) -> None:
        self._skip_to(self.trace.out(self.index))

    def action_again(self) -> None:
        if (index := self.trace.again(self.index)) is None:
            self.notify(self._say("stepper.not_again"))
        else:
            self._skip_to(index)

    def action_help(self) -> None:
        from escola_tui.ui.stepper.help import StepperHelp

        self.app.push_screen(StepperHelp(self._say, self._leap))

    def action_close(self) -> None:
        if self.is_current:
            self.dismiss()

    def _share_width(self, width: int) -> None:
        """The code gets what its longest line needs, as long as the variables keep a fair part."""
        most = max(width // 2, min(width - MIN_PANE_WIDTH, width * 3 // 5))
        self._left.styles.width = left = min(most, max(width * 2 // 5, self._listing.natural_width + 2))
        # Told their widths now, less their margins, the panes have their text in the very first frame.
        self._output.fit(left - 1)
        self._variables.fit(width - left - 2)
        self._narration.fit(width - 1)

    def _skip_to(self, index: int) -> None:
        """All that changed on the way there is marked."""
        self._show(index, since=self.index if self.index < min(index, len(self.trace.steps) - 1) else None)

    def _show(self, index: int, since: int | None = None) -> None:
        trace, say = self.trace, self._say
        self.index = index = max(0, min(index, len(trace.steps) - 1))
        self._since = since = index - 1 if since is None else since
        self._position.go_to(index)
        self._listing.go_to(index)
        self._variables.show(variable_blocks(trace, index, since, say))
        self._show_output()
        self._show_drawing()
        sentences = self._sentences()
        self._narration.show(sentences)
        # A fixed height keeps the panes still, and spares each step a new layout.
        self._narration.set_class(len(lay_out(sentences, self.app.size.width - 2)) > 2, "-long")
        keys = Content("  ").join(self._hints())
        if not (isinstance(self._keys.content, Content) and keys.is_same(self._keys.content)):
            self._keys.update(keys, layout=keys.cell_length > self.app.size.width - 2)

    def _show_output(self) -> None:
        count = OUTPUT_LINES if self.focused is self._output else self.app.size.height
        steps = self.trace.steps
        wanted = steps[self.index].printed, steps[max(0, self._since)].printed, count
        if wanted != self._output_shown:
            self._output_shown = wanted
            self._output.show(output_blocks(self.trace, self.index, self._since, count, self._say))

    def _show_drawing(self) -> None:
        records = self.trace.drawn_by(self.index)
        if self._drawing and len(records) != self._records_drawn:
            from escola_tui.drawing.picture import picture_of

            self._records_drawn = len(records)
            self._drawing.show(picture_of(records))

    def _sentences(self) -> list[Block]:
        kind = self.trace.steps[self.index].kind
        failed = kind == "error" or (kind == "end" and not self.trace.execution.ok)
        mark = ("✘ ", "bold $error") if failed else ("■ ", "$success") if kind == "end" else ("▶ ", "$accent")
        blocks = [Block(with_code(narrate(self.trace, self.index, self._say)), Content.styled(*mark), Content("  "))]
        if kind == "end" and (told := advice(self.trace, self._say)):
            blocks.append(Block(with_code(told), Content("  "), Content("  ")))
        return blocks

    def _hints(self) -> list[Content]:
        """Stepping over and out are offered only where they would do more than Enter."""
        trace, index, say = self.trace, self.index, self._say
        is_last = index == len(trace.steps) - 1
        hints = [
            key_hint("enter", say("stepper.key_next"), enabled=not is_last),
            key_hint("←", say("stepper.key_back"), enabled=index > 0, action="screen.move(-1)"),
        ]
        if not is_last and trace.over(index) > index + 1:
            hints.append(key_hint(say("stepper.letter_over").upper(), say("stepper.key_over")))
        elif len(trace.steps[index].stack) > 1 and trace.steps[index].kind in ("call", "resume", "line"):
            hints.append(key_hint(say("stepper.letter_out").upper(), say("stepper.key_out")))
        hints.append(key_hint("home", say("stepper.key_start")) if is_last else key_hint("end", say("stepper.key_end")))
        return [*hints, key_hint("f1", say("stepper.key_help")), key_hint("escape", say("stepper.key_close"))]
