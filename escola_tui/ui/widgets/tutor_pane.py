"""The chat, the cue and the line to type in."""

from textual.app import ComposeResult
from textual.containers import HorizontalGroup, Vertical
from textual.widgets import OptionList, Static

from escola_tui.school.core.commands import Command, Verb
from escola_tui.school.core.inputs import Typed
from escola_tui.ui.store import InputSent, Store
from escola_tui.ui.text import literal, set_title
from escola_tui.ui.view import View
from escola_tui.ui.widgets.chat_line import ChatLine, Completions, completions_of
from escola_tui.ui.widgets.chat_log import ChatLog
from escola_tui.ui.widgets.cue_bar import CueBar

_ON_ENTER = {
    "experience": Verb.NEXT,
    "reading": Verb.NEXT,
    "ready": Verb.NEXT,
    "practice": Verb.CODE,
    "review": Verb.CODE,
    "exam": Verb.CODE,
    "at_pace": Verb.NEXT,
    "playing": Verb.BACK,
    "puzzle": Verb.PUZZLE,
    "finished": Verb.PROGRESS,
}


class TutorPane(Vertical):
    """The pane of the conversation."""

    def __init__(self, store: Store) -> None:
        super().__init__(classes="pane")
        self._store = store
        self.chat = ChatLog(store)
        self.cue = CueBar(store)
        self.completions = Completions()
        self.line = ChatLine(self.completions)

    def compose(self) -> ComposeResult:
        yield self.chat
        yield self.completions
        yield self.cue
        with HorizontalGroup(classes="prompted"):
            yield Static("›")
            yield self.line

    def on_mount(self) -> None:
        self.watch(self._store, "view", self._follow)

    def load_history(self) -> None:
        self.chat.load_history()
        said = [message.text for message in self.chat.messages if message.voice == "student"]
        self.line.history[:0] = [text for text in said if "\n" not in text]

    def submit(self, line: str) -> None:
        if line.strip():
            self.post_message(InputSent(Typed(line)))
            return
        cue = self._store.now.cue
        if cue == "running":
            self.post_message(InputSent(Typed(line)))
        elif self.chat.more_below:
            # Going on would bury what hasn't been read.
            self.chat.turn_page(1)
        elif verb := _ON_ENTER.get(cue or ""):
            self.post_message(InputSent(Command(verb)))

    def on_input_submitted(self, event: ChatLine.Submitted) -> None:
        self.submit(event.value)

    def on_input_changed(self) -> None:
        wanted = self.line.value.startswith("/") and not self.line.is_recalled
        self.completions.offer(completions_of(self.line.value, self._store.now) if wanted else [])

    def on_option_list_option_selected(self) -> None:
        self.line.action_complete()

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        event.stop()

    def on_text_page_moved(self) -> None:
        self.cue.mention_chat(self.chat.more_below, self.chat.latest)
        set_title(self.cue, literal(self._store.say("ui.more_below") if self.chat.more_below else ""))

    def _follow(self, view: View) -> None:
        set_title(self, literal(view.context.say(view.chat_title)))
        keys = {
            "experience": "ui.line_answer",
            "placement": "ui.line_answer",
            "question": "ui.line_answer",
            "running": "ui.line_program",
        }
        asking = "ui.line_ask" if view.model else "ui.line_notes"
        if view.program and view.model:
            asking = "ui.line_ask_program"
        if not view.may.ask:
            asking = "ui.line_command"
        self.line.placeholder = view.context.say(keys.get(view.cue or "", asking))
