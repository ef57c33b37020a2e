"""The console: one line of code at a time, with its value."""

from collections import deque
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from textual import getters
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, HorizontalGroup
from textual.timer import Timer
from textual.widgets import Static

from escola_tui.base.paths import STYLES
from escola_tui.curriculum.languages import LANGUAGES
from escola_tui.school.core.commands import Command, Verb
from escola_tui.school.core.effects import Tell
from escola_tui.school.core.inputs import Escaped, Typed
from escola_tui.school.stored.message import Message
from escola_tui.study.updates import Drawn, Printed
from escola_tui.ui.bubbles import bubble, card_blocks
from escola_tui.ui.program_output import ProgramOutput
from escola_tui.ui.screens.dialog import Dialog
from escola_tui.ui.store import ConsoleUpdate, LineTried, Store
from escola_tui.ui.syntax import highlighted
from escola_tui.ui.text import Block, beside, literal, with_code
from escola_tui.ui.view import View
from escola_tui.ui.widgets.chat_line import ChatLine, Completions
from escola_tui.ui.widgets.key_bar import KeyBar, key_hint
from escola_tui.ui.widgets.text_page import TextPage

if TYPE_CHECKING:
    from escola_tui.drawing.picture import Picture
    from escola_tui.ui.workshop.drawing import DrawingFrame

MOST_REMEMBERED = 50


@dataclass
class ConsoleEntry:
    """A line that was tried, what it printed, and what the school said of it."""

    code: str
    output: ProgramOutput = field(default_factory=ProgramOutput)
    messages: list[Message] = field(default_factory=list)


class ConsoleHistory:
    """The latest lines of the console. It outlasts the dialog, as the console's variables do."""

    def __init__(self) -> None:
        self.entries: deque[ConsoleEntry] = deque(maxlen=MOST_REMEMBERED)
        self.picture: Picture | None = None

    def take(self, update: ConsoleUpdate) -> None:
        match update:
            case LineTried(code):
                self.entries.append(ConsoleEntry(code))
            case Drawn(picture):
                self.picture = picture
            case Printed(text) if self.entries:
                self.entries[-1].output.write(text)
            case Tell(message) if self.entries:
                self.entries[-1].messages.append(message)


class ConsoleScreen(Dialog[None]):
    """Shows the history above a line to type in. While a line runs, what is typed is its input."""

    CSS_PATH = STYLES / "workshop.tcss"
    AUTO_FOCUS = "ChatLine"
    BINDINGS = [
        Binding("pageup", "turn_page(-1)"),
        Binding("pagedown", "turn_page(1)"),
        Binding("ctrl+s", "save_drawing"),
        Binding("ctrl+c", "stop"),
        Binding("ctrl+d", "end_input", priority=True),
    ]
    page = getters.query_one(TextPage)
    line = getters.query_one(ChatLine)

    def __init__(self, store: Store, history: ConsoleHistory) -> None:
        super().__init__(store.say("ui.console_title", language=LANGUAGES[store.now.code_language].title))
        self._store, self._history = store, history
        self._redraw: Timer | None = None
        self._drawing: DrawingFrame | None = None
        self._typed_ahead: list[str] = []

    @property
    def _is_busy(self) -> bool:
        return self._store.now.tool == "console"

    def body(self) -> ComposeResult:
        page = TextPage()
        page.can_focus = False
        yield Horizontal(page, id="history")
        with HorizontalGroup(classes="prompted"):
            yield Static("›")
            yield ChatLine(Completions())
        yield KeyBar()

    def on_mount(self) -> None:
        self.line.history = [entry.code for entry in self._history.entries]
        self._store.console.subscribe(self, self._hear)
        self.watch(self._store, "view", self._follow)

    def on_input_submitted(self, event: ChatLine.Submitted) -> None:
        self._typed_ahead.append(event.value)
        self._pass_on_lines()

    def on_chat_line_pasted(self) -> None:
        self.app.notify(self._store.say("ui.console_one_line"), severity="warning")

    def action_turn_page(self, direction: int) -> None:
        self.page.stay_at(self.page.scroll_offset.y + direction * max(1, self.page.size.height - 2))

    def action_save_drawing(self) -> None:
        if self._drawing:
            self._store.dispatch(Command(Verb.SVG, self._store.say("workshop.drawing")), from_console=True)

    def action_end_input(self) -> None:
        if self._is_busy:
            self._store.dispatch(Command(Verb.END))

    def action_stop(self) -> None:
        self._typed_ahead.clear()
        if self._is_busy:
            self._store.dispatch(Escaped())

    def action_close(self) -> None:
        if self._is_busy:
            self.action_stop()
        else:
            self.answer(None)

    def _pass_on_lines(self) -> None:
        """A line typed while another runs waits, until that one ends or asks for input."""
        while self._typed_ahead and (self._store.console_wants_input or not self._is_busy):
            line = self._typed_ahead.pop(0)
            if self._is_busy:
                self._store.dispatch(Typed(line))
            elif line.strip():
                self._store.dispatch(Command(Verb.TRY, line.strip()))

    def _hear(self, update: ConsoleUpdate) -> None:
        self._redraw = self._redraw or self.set_timer(0.05, self._draw)
        self._pass_on_lines()

    def _follow(self, view: View) -> None:
        say, is_busy = view.context.say, view.tool == "console"
        self.line.placeholder = say("ui.line_program" if is_busy else "ui.console_here")
        keys = {"enter": "ui.run", "up": "ui.earlier_line", "escape": "ui.close"}
        if is_busy:
            keys = {"escape": "ui.stop", "ctrl+d": "ui.end_input"}
        self.query_one(KeyBar).show(key_hint(key, say(label)) for key, label in keys.items())
        self._draw()
        self._pass_on_lines()

    def _draw(self) -> None:
        if self._redraw:
            self._redraw.stop()
        self._redraw, say, language = None, self._store.say, self._store.now.code_language
        blocks = [Block(with_code(say("ui.console_opening"), "$muted"))]
        for entry in self._history.entries:
            blocks += beside([Block(highlighted(literal(entry.code).plain, language))], literal("› ", "bold $accent"))
            blocks += entry.output.blocks()
            for message in entry.messages:
                blocks += card_blocks(message.card) if message.card else bubble(message, say)
        self.page.show(blocks, start_at=len(blocks))
        if self._history.picture:
            self._show_drawing(self._history.picture)

    def _show_drawing(self, picture: "Picture") -> None:
        if self._drawing is None:
            from escola_tui.ui.workshop.drawing import DrawingFrame

            self._drawing = DrawingFrame(self._store.say)
            self.query_one("#history").mount(self._drawing)
        if picture is not self._drawing.pane.picture:
            self._drawing.show(picture)
