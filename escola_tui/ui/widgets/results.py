"""Under the editor: the latest check, or the running program's output and input."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup, VerticalGroup
from textual.content import Content
from textual.message import Message
from textual.timer import Timer
from textual.widgets import Static

from escola_tui.curriculum.files import pick
from escola_tui.school.core.commands import Command, Verb, parse
from escola_tui.school.core.effects import Tell
from escola_tui.school.core.input_state import Running
from escola_tui.school.core.inputs import Typed
from escola_tui.school.stored import message as chat
from escola_tui.school.stored.card import Card
from escola_tui.study.updates import Printed, Update
from escola_tui.ui.bubbles import bubble, card_blocks
from escola_tui.ui.offers import can_start, compare_offer, help_offer, put_off_offer, step_offer
from escola_tui.ui.program_output import ProgramOutput
from escola_tui.ui.store import InputSent, Store
from escola_tui.ui.text import Block, literal, set_title
from escola_tui.ui.view import CodeSource, View
from escola_tui.ui.widgets.banners import pass_strip
from escola_tui.ui.widgets.field import Field
from escola_tui.ui.widgets.key_bar import KeyBar, key_hint
from escola_tui.ui.widgets.text_page import TextPage

MOST_PASTED = 10_000


def more_hint(page: TextPage, store: Store, key: str) -> Content:
    """Say, for a border's title, that a page goes on out of view, and which key reaches it."""
    if page.has_focus:
        return literal(f" {store.say('ui.arrows_scroll')} " if page.overflows else "", "$accent")
    return literal(f" {store.say(key, shortcut=store.pane_key)} " if page.overflows else "", "$accent")


def _pass_note(view: View, passed: str) -> list[Block]:
    """Name the exercise that was passed, since the pane already shows the next one."""
    context, say = view.context, view.context.say
    exercise = context.course.exercises.get(passed)
    title = pick(exercise.title, context.locale) if exercise and exercise.title else ""
    news = say("milestones.passed", title=title) if title else say("milestones.passed_untitled")
    return [pass_strip(news), Block(literal(say("ui.next_exercise")))]


class ProgramInput(Field):
    """The line in which the student types for the running program."""

    BINDINGS = [Binding("ctrl+d", "end_input")]

    def take_paste(self, text: str) -> None:
        *lines, rest = text.split("\n") if len(text) <= MOST_PASTED else [text]
        for line in lines:
            line = self.value + line
            if isinstance(parse(line), Command):
                # Pasted text is never a command: it waits in the field, with what follows it dropped and said so.
                self.put(line)
                self.post_message(Results.PasteStopped())
                return
            self.clear()
            self.post_message(InputSent(Typed(line)))
        super().take_paste(rest)

    async def action_submit(self) -> None:
        self.post_message(InputSent(Typed(self.value)))
        self.clear()

    def action_end_input(self) -> None:
        if self.value:
            self.post_message(InputSent(Typed(self.value)))
            self.clear()
        self.post_message(InputSent(Command(Verb.END)))


class Results(VerticalGroup):
    """Shows a run's output and input line, and the card of the latest run or check."""

    class Shown(Message):
        """A new card is on show."""

        def __init__(self, card: Card) -> None:
            super().__init__()
            self.card = card

    class Resized(Message):
        """The results take more or less room."""

    class ScreenTaken(Message):
        """`takes_screen` has changed."""

    class PasteStopped(Message):
        """A paste was cut at a line that looks like a command."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.page = TextPage()
        self.input = ProgramInput(placeholder=store.say("ui.line_program"))
        self.offers = KeyBar()
        self._source: CodeSource | None = None
        self._job: int | None = None
        self._doing = ""
        """The catalogue's key for the job under way."""
        self._just_passed = False
        self._beside_drawing = False
        self._title = ""
        self._drawn_at = 0
        self._output = ProgramOutput()
        self.takes_screen = False
        """A program that draws whole screens is running, and needs all the room."""
        self._card: Card | None = None
        self._latest: Card | None = None
        self._note: list[Block] = []
        self._redraw: Timer | None = None

    def compose(self) -> ComposeResult:
        say = self._store.say
        yield self.page
        yield self.offers
        with VerticalGroup(id="console"):
            with HorizontalGroup(classes="prompted"):
                yield Static("›")
                yield self.input
            yield KeyBar(("escape", say("ui.stop")), ("ctrl+d", say("ui.end_input")))

    def on_mount(self) -> None:
        self._store.updates.subscribe(self, self._hear)
        self.watch(self._store, "view", self._follow)

    def has_shown(self, card: Card) -> bool:
        """Whether the card is of this exercise."""
        return card == self._latest

    def add_note(self, message: chat.Message) -> None:
        """Show a short message here, for when the chat is on another tab."""
        self._note += bubble(message, self._store.say)
        self._draw()

    def offer_to_close_drawing(self, is_shown: bool) -> None:
        self._beside_drawing = is_shown
        self._offer(self._store.now)

    def clear_note(self) -> None:
        if self._note:
            self._note = []
            self._draw()

    def on_resize(self) -> None:
        self.post_message(self.Resized())
        if self.size.width != self._drawn_at:
            self._draw()

    def on_text_page_moved(self) -> None:
        set_title(self, literal(f" {self._title} ") + more_hint(self.page, self._store, "ui.more_with_key"))

    def on_descendant_focus(self) -> None:
        self._offer(self._store.now)

    def on_descendant_blur(self) -> None:
        self._offer(self._store.now)

    def on_results_paste_stopped(self) -> None:
        self.notify(self._store.say("ui.paste_stopped"), severity="warning")

    def _follow(self, view: View) -> None:
        source, mode = view.draft.source if view.draft else None, view.input_state.mode
        if source != self._source:
            self._start_afresh(view)
            self._source = source
        job = view.input_state.ticket if isinstance(mode, Running) and mode.tool != "console" else None
        if job != self._job:
            self._job = job
            if self._doing == "ui.recording":
                # The stepper shows that output.
                self._output = ProgramOutput()
            self._doing = ""
            # A check is soon over, and the editor would only grow and shrink again.
            is_checking = job is not None and isinstance(mode, Running) and mode.what == "check"
            self.styles.min_height = self.outer_size.height if is_checking else 0
            if job is not None and isinstance(mode, Running):
                self._start_job(mode)
            self.set_class(view.tool in ("program", "stepper"), "-running")
            self._draw()
        self._offer(view)

    def _start_afresh(self, view: View) -> None:
        """Drop what was of other code, and show this exercise's latest check."""
        say, left = view.context.say, self._source
        was_exercise = left is not None and left.kind == "exercise"
        passed = left and was_exercise and self._card and self._card.ok and view.state.work_on(left.name).passed
        self._output, self._just_passed = ProgramOutput(), bool(passed and view.exercise)
        self._card = self._latest = view.state.last_check if view.exercise and not passed else None
        self._note = _pass_note(view, left.name) if left and self._just_passed else []
        self._title = say("ui.card_check" if self._card else "ui.result")
        self._draw()

    def _start_job(self, mode: Running) -> None:
        """A diagnosis and a recording for the stepper are about the card on show, which stays."""
        self._note, self._just_passed = [], False
        self.input.clear()
        if mode.what == "diagnosis":
            self._doing = "ui.diagnosing"
        elif mode.tool == "stepper":
            self._doing, self._output = "ui.recording", ProgramOutput()
        else:
            self._doing = "ui.checking" if mode.what == "check" else "ui.running"
            self._output, self._card = ProgramOutput(), None
            self._title = self._store.say("ui.card_check" if mode.what == "check" else "ui.card_run")

    def _offer(self, view: View) -> None:
        offers = [offer for offer in self._offers_for(view) if offer]
        if self._beside_drawing and self._job is None:
            offers.insert(0, key_hint("escape", view.context.say("ui.close_drawing")))
        self.offers.display = bool(offers)
        self.offers.show(offers)

    def _offers_for(self, view: View) -> list[Content | None]:
        say, card = view.context.say, self._card
        if view.cue == "diagnosing":
            return [literal(say("ui.diagnosing"), "$primary"), key_hint("escape", say("ui.stop"))]
        if self._job is not None:
            return []
        # Over a drawing, Esc means something else.
        esc_leaves = not self._beside_drawing
        if self._just_passed:
            return [compare_offer(view, in_editor=True)] if esc_leaves else []
        if view.exam:
            return [key_hint("f2", say("sitting.question_list"))] if card and card.ok else []
        if view.puzzle:
            reopen = key_hint("Esc, Enter", say("ui.open_puzzle"), action="screen.obey('puzzle')")
            return [reopen, put_off_offer(view, in_editor=True)]
        offers: list[Content | None] = []
        if card and not card.ok:
            any_step = key_hint("f6", say("ui.step_through")) if can_start(view) else None
            offers += [step_offer(view) or any_step, help_offer(view)]
        if card and view.program and (self.page.has_focus or esc_leaves):
            keys = "enter" if self.page.has_focus else "Esc, Esc"
            offers.append(key_hint(keys, say("ui.back_to_lesson"), action="screen.obey('back')"))
        return offers

    def _hear(self, update: Update) -> None:
        match update:
            case Printed(text):
                self._output.write(text)
                self._redraw = self._redraw or self.set_timer(0.05, self._draw)
            case Tell(chat.Message(voice="output", text=text, title="")):
                self._output.write(text)
            case Tell(chat.Message(card=Card() as card)):
                self._card = self._latest = card
                self._draw()
                self.post_message(self.Shown(card))

    def _draw(self) -> None:
        if self._redraw:
            self._redraw.stop()
        self._redraw, self._drawn_at, say = None, self.size.width, self._store.say
        blocks = self._output.blocks()
        if self._output.is_cut:
            blocks.insert(0, Block(literal(say("ui.output_cut"), "$muted")))
        if (takes_screen := self._output.draws_screens and self._doing == "ui.running") != self.takes_screen:
            self.takes_screen = takes_screen
            self.post_message(self.ScreenTaken())
        card_at = len(blocks)
        if self._card and self._doing != "ui.recording":
            blocks += card_blocks(self._card, self.size.width - 1)
        if not (blocks or self._note):
            idle = "ui.no_result_program" if self._store.now.program else "ui.no_result"
            blocks = [Block(literal(say(self._doing or idle), "$muted"))]
        self.page.show([*blocks, *self._note], start_at=len(blocks) if self._note else card_at)
