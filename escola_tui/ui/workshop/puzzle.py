"""The puzzle: given lines, which the student orders and indents by keyboard."""

from textual import getters
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content

from escola_tui.base.paths import STYLES
from escola_tui.curriculum.task import Language
from escola_tui.school.core.commands import Command, Verb
from escola_tui.school.core.effects import Tell
from escola_tui.school.core.inputs import PuzzleTried
from escola_tui.school.stored.message import Message
from escola_tui.study.updates import Update
from escola_tui.ui.bubbles import bubble, card_blocks, heading
from escola_tui.ui.markdown import markdown
from escola_tui.ui.offers import help_offer, next_help, step_offer
from escola_tui.ui.screens.dialog import Dialog
from escola_tui.ui.store import Store
from escola_tui.ui.syntax import highlighted
from escola_tui.ui.text import Block, lay_out, literal
from escola_tui.ui.view import View
from escola_tui.ui.widgets.key_bar import KeyBar, key_hint
from escola_tui.ui.widgets.text_page import TextPage
from escola_tui.ui.workshop.arrangement import Arrangement, PuzzleLine


class PuzzleScreen(Dialog[None]):
    """Shows the task, the lines and the latest check. It closes by itself once the puzzle is no longer open."""

    CSS_PATH = STYLES / "workshop.tcss"
    AUTO_FOCUS = ""
    BINDINGS = [
        Binding("up", "move(-1)"),
        Binding("down", "move(1)"),
        Binding("left,shift+tab", "indent(-1)"),
        Binding("right,tab", "indent(1)"),
        Binding("enter,space", "take_or_drop"),
        Binding("backspace,delete", "put_back"),
        Binding("pageup", "scroll_text(-1)"),
        Binding("pagedown", "scroll_text(1)"),
        Binding("f1", "help"),
        Binding("f3", "stuck"),
        Binding("f6", "step"),
        Binding("f8,f5", "check"),
    ]
    lines = getters.query_one("#lines", TextPage)
    words = getters.query_one("#words", TextPage)

    def __init__(self, store: Store, arrangement: Arrangement, prompt: str) -> None:
        super().__init__(store.say("ui.puzzle"))
        self._store, self._say = store, store.say
        self._language: Language = store.now.code_language
        self._arrangement = arrangement
        self._prompt = markdown(prompt, store.say)
        self._result: list[Block] = []
        self._faulty: PuzzleLine | None = None
        self._tried: list[PuzzleLine] = []

    def body(self) -> ComposeResult:
        for page in (TextPage(self._prompt, id="words"), TextPage(id="lines")):
            page.can_focus = False
            yield page
        yield KeyBar()

    def on_mount(self) -> None:
        self._store.updates.subscribe(self, self._hear)
        self.watch(self._store, "view", self._follow)
        self.call_after_refresh(self._draw)

    def on_screen_resume(self) -> None:
        # A check may have ended the puzzle while the help lay over it.
        self._follow(self._store.now)

    def on_text_page_moved(self) -> None:
        self._share_height()
        more = f" {self._say('ui.more_with_page_keys')} " if self.words.overflows else ""
        self.words.border_subtitle = literal(more)

    def action_move(self, by: int) -> None:
        self._arrangement.move(by)
        self._draw()

    def action_indent(self, by: int) -> None:
        self._arrangement.indent(by)
        self._draw()

    def action_take_or_drop(self) -> None:
        self._arrangement.take_or_drop()
        self._draw()

    def action_put_back(self) -> None:
        self._arrangement.put_back()
        self._draw()

    def action_scroll_text(self, direction: int) -> None:
        self.words.stay_at(self.words.scroll_offset.y + direction * max(1, self.words.size.height - 1))

    def action_check(self) -> None:
        self._arrangement.holding = False
        self._tried, self._faulty = list(self._arrangement.program), None
        self._store.dispatch(PuzzleTried(self._arrangement.code))
        self._draw()

    def action_help(self) -> None:
        self._store.dispatch(Command(Verb.HELP))

    def action_stuck(self) -> None:
        self._result = []
        if next_help(self._store.now) == "defer":
            # The last help is a command to type, and nothing can be typed here.
            self.answer(None)
        self._store.dispatch(Command(Verb.STUCK))

    def action_step(self) -> None:
        if step_offer(self._store.now):
            self._store.dispatch(Command(Verb.TRACE))

    def _follow(self, view: View) -> None:
        if view.puzzle != self._arrangement.puzzle:
            self.answer(None)
        elif view.cue == "checking":
            self._show_result([Block(literal(self._say("ui.checking"), "$primary"))])

    def _hear(self, update: Update) -> None:
        match update:
            case Tell(Message(card=card)) if card:
                self._faulty = dict(enumerate(self._tried, 1)).get(card.line or 0)
                offers = Content("  ").join(filter(None, [step_offer(self._store.now), help_offer(self._store.now)]))
                self._show_result([*card_blocks(card, self.words.size.width - 1), Block(offers)])
                self._draw()
            case Tell(Message(voice="fault" | "wrong" | "hint" | "teacher") as message):
                self._show_result(bubble(message, self._say))
            case Tell(Message(voice="school") as message):
                self._show_result([*self._result, *bubble(message, self._say)])

    def _share_height(self) -> None:
        """The task and the result get all the rows that the lines don't need, and never under two fifths."""
        room = self.query_one(".box").size.height
        spare = room - len(self.lines.lines) - self.query_one(KeyBar).outer_size.height
        self.words.styles.max_height = max(room * 2 // 5, spare) if room else None

    def _show_result(self, blocks: list[Block]) -> None:
        self._result = blocks
        self.words.show([*self._prompt, Block(), *blocks], start_at=len(self._prompt) + 1)

    def _draw(self) -> None:
        say, arrangement = self._say, self._arrangement
        missing = arrangement.still_missing
        count = say("ui.lines_missing" if missing > 0 else "ui.lines_extra", count=abs(missing))
        program = [self._row(piece, at) for at, piece in enumerate(arrangement.program)]
        spare = [self._row(piece, at) for at, piece in enumerate(arrangement.spare, len(program))]
        blocks = [heading(f"{say('ui.puzzle_program')} · {count}" if missing else say("ui.puzzle_program")), *program]
        if spare:
            has_distractors = len(arrangement.puzzle.loose) > arrangement.puzzle.missing
            blocks += [heading(say("ui.spare_with_wrong" if has_distractors else "ui.spare"), "$accent"), *spare]
        was_at = self.lines.scroll_offset.y
        self.lines.show(blocks)
        self._keep_in_view(blocks, arrangement.cursor + (1 if arrangement.in_program else 2), was_at)
        self.query_one(KeyBar).show(key_hint(key, say(label)) for key, label in self._keys())

    def _keep_in_view(self, blocks: list[Block], row: int, was_at: int) -> None:
        """Scroll as little as shows a row with the one on each side of it."""
        width, height = self.lines.size.width - 1, self.lines.size.height
        top, bottom = len(lay_out(blocks[: row - 1], width)), len(lay_out(blocks[: row + 2], width))
        self.lines.stay_at(min(top, max(was_at, bottom - height)))

    def _row(self, piece: PuzzleLine, at: int) -> Block:
        arrangement = self._arrangement
        is_chosen = at == arrangement.cursor and not piece.is_kept
        if is_chosen:
            mark = literal("↕ " if arrangement.holding else "▸ ", "bold $accent")
        elif piece is self._faulty:
            mark = literal("✘ ", "bold $error")
        else:
            mark = literal("  " if piece.is_kept else "≡ ", "$accent")
        number = literal(f"{at + 1:>2} " if at < len(arrangement.program) else "   ", "$muted")
        code = highlighted(literal(arrangement.line_of(piece)).plain, self._language)
        paper = "on $selected" if is_chosen else "" if piece.is_kept else "on $code-background"
        return Block(code, number + mark, Content("     "), literal("    ↪", "$muted"), paper)

    def _keys(self) -> list[tuple[str, str]]:
        arrangement = self._arrangement
        if arrangement.holding:
            return [("↑↓", "ui.move_line"), ("←→", "ui.indent"), ("enter", "ui.drop"), ("delete", "ui.put_back")]
        keys = [("↑↓", "ui.choose"), ("enter", "ui.take")]
        if arrangement.in_program:
            keys += [("←→", "ui.indent"), ("delete", "ui.put_back")]
        elif self._store.now.may.hint:
            keys.append(("f3", "ui.help"))
        return [*keys, ("f8", "ui.check"), ("escape", "ui.close")]
