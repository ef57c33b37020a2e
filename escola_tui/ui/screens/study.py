"""The study screen: it turns keys into the school's commands, and leaves the showing to its panes."""

from typing import TYPE_CHECKING

from textual import events, getters
from textual.app import ComposeResult
from textual.binding import Binding

from escola_tui.base.paths import STYLES
from escola_tui.school.core.commands import Command, Verb
from escola_tui.school.core.inputs import Escaped, ExampleChosen
from escola_tui.ui.base_app import BaseApp
from escola_tui.ui.dialog_router import DialogRouter
from escola_tui.ui.offers import next_help, step_offer
from escola_tui.ui.store import InputSent, Store
from escola_tui.ui.textual_compat.compositor import PatchedScreen
from escola_tui.ui.view import View
from escola_tui.ui.widgets.chat_line import ChatLine
from escola_tui.ui.widgets.key_bar import KeyBar, key_hint
from escola_tui.ui.widgets.panes import Panes, Tab
from escola_tui.ui.widgets.roadmap import Roadmap
from escola_tui.ui.widgets.top_bar import TopBar
from escola_tui.ui.workshop.router import WorkshopRouter

if TYPE_CHECKING:
    from escola_tui.ui.menu import StudyMenu

_ASKING = ("placement", "question", "puzzle")


class StudyScreen(PatchedScreen[None]):
    """The screen of one student in one course."""

    CSS_PATH = STYLES / "study.tcss"
    PAINTS_AT_FIRST_LAYOUT = False
    AUTO_FOCUS = "ChatLine"
    BINDINGS = [
        Binding("f1", "obey('help')"),
        Binding("f2", "roadmap"),
        Binding("f3", "obey('stuck')"),
        Binding("f4", "paste_or_talk"),
        Binding("f5", "run"),
        Binding("f6", "step"),
        Binding("f7", "example"),
        Binding("f8", "obey('check')"),
        Binding("f9", "fill"),
        Binding("f10,ctrl+p", "menu"),
        Binding("f12", "obey('never')"),
        Binding("ctrl+r", "obey('retry')"),
        Binding("ctrl+t,tab", "next_pane"),
        Binding("ctrl+o", "own_editor"),
        Binding("ctrl+s", "save"),
        Binding("ctrl+c", "copy_or_stop"),
        Binding("escape", "escape"),
        Binding("enter", "enter"),
        Binding("pageup", "turn_page(-1)"),
        Binding("pagedown", "turn_page(1)"),
    ]
    app = getters.app(BaseApp)

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self.panes = Panes(store)
        self.workshop = WorkshopRouter(store)
        self.router = DialogRouter(store, self.panes.tutor.line, self.workshop)
        self._footer = KeyBar(id="footer")

    @property
    def menu(self) -> "StudyMenu":
        from escola_tui.ui.menu import StudyMenu

        return StudyMenu(self.store, self)

    def compose(self) -> ComposeResult:
        yield self.store
        yield self.router
        yield self.workshop
        yield TopBar(self.store)
        yield self.panes
        yield self._footer

    def on_mount(self) -> None:
        self.watch(self.store, "view", self._label_keys)
        self.app.after_first_frame(self._begin)

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        # The first time, every widget has only just been styled.
        event.refresh_styles &= self.store.is_open

    def on_input_sent(self, message: InputSent) -> None:
        # A run or a check shows beside the chat, which may stay on the step that the student is working from.
        beside = self.panes.tab == "exercise" and not self.panes.chat_is_hidden
        if not (
            beside and isinstance(message.event, Command) and message.event.verb in (Verb.RUN, Verb.CHECK, Verb.TRACE)
        ):
            self.panes.tutor.chat.expect_answer()
        if self.panes.exercise:
            self.panes.exercise.results.clear_note()
        self.store.dispatch(message.event)

    async def on_workshop_router_example_wanted(self, message: WorkshopRouter.ExampleWanted) -> None:
        self.on_input_sent(InputSent(ExampleChosen(message.code)))
        if message.then and self.store.now.program:
            self.panes.stay_in_chat()
            # A quick program would end before the pane that shows its output had begun to listen.
            await self.panes.load_editor(self.store.now)
            self.action_obey(message.then)

    def on_chat_line_pasted(self, message: ChatLine.Pasted) -> None:
        self.router.open_paste(message.text)

    def on_roadmap_entered(self, message: Roadmap.Entered) -> None:
        self.panes.go("tutor")
        self.router.enter_lesson(message.entry)

    def on_paste(self, event: events.Paste) -> None:
        """Send a paste that no pane has a use for to the chat line."""
        self.panes.go("tutor")
        self.panes.tutor.line.take_paste(event.text)

    def on_key(self, event: events.Key) -> None:
        if event.is_printable and event.character:
            event.stop()
            if not self.panes.close_drawing():
                self.panes.go("tutor")
                self.panes.tutor.line.insert_text_at_cursor(event.character)

    def action_obey(self, verb: str, argument: str = "") -> None:
        self.on_input_sent(InputSent(Command(Verb(verb), argument)))

    def action_type(self, line: str) -> None:
        self.panes.tutor.submit(line)

    def action_enter(self) -> None:
        """Go back to the chat line, or go on. Only a page of text, which has no use for Enter, lets it get here."""
        if self.store.now.cue == "playing" and self.panes.tab == "exercise":
            self.action_obey(Verb.BACK)
            return
        if self.panes.close_drawing():
            return
        in_chat = self.panes.tab == "tutor"
        self.panes.go("tutor")
        if in_chat and not self.panes.tutor.line.value:
            self.action_type("")

    def action_run(self) -> None:
        """Run the code in the editor or, with none open, the example in view."""
        if exercise := self.panes.open_exercise:
            self.action_obey(Verb.RUN, exercise.arguments.value)
        else:
            self._try_example(Verb.RUN)

    def action_step(self) -> None:
        """Step through what just went wrong, else the code in the editor, else the example in view."""
        if step_offer(self.store.now):
            self.action_obey(Verb.TRACE)
        elif exercise := self.panes.open_exercise:
            self.action_obey(Verb.TRACE, exercise.arguments.value)
        else:
            self._try_example(Verb.TRACE)

    def action_example(self) -> None:
        self.workshop.open_example(self.panes.tutor.chat.examples)

    def action_any_example(self) -> None:
        self.workshop.open_example(self.panes.tutor.chat.every_example)

    def action_paste_or_talk(self) -> None:
        self.action_obey(Verb.TALK if self.store.now.offers_talk else Verb.MULTILINE)

    def action_fill(self) -> None:
        self.panes.toggle_filled()

    def action_go(self, tab: Tab) -> None:
        self.panes.go(tab)

    def action_roadmap(self) -> None:
        self.panes.go("tutor" if self.panes.tab == "roadmap" else "roadmap")

    def action_next_pane(self) -> None:
        self.panes.go_on()

    def action_turn_page(self, direction: int) -> None:
        self.panes.tutor.chat.turn_page(direction)

    def action_escape(self) -> None:
        """Stop what is under way, or else go back one place: from a drawing to the editor, the chat, the lesson."""
        if not self.store.now.input_state.is_free:
            self.store.dispatch(Escaped())
        elif not self.panes.close_drawing():
            self.clear_selection()
            if self.panes.tab == "tutor" and self.store.now.program:
                self.action_obey(Verb.BACK)
            self.panes.go("tutor")

    def action_save(self) -> None:
        if self.panes.shows_drawing:
            self.action_obey(Verb.SVG)
        elif self.store.flush():
            self.app.notify(self.store.say("ui.saved"), timeout=2)

    def action_copy_or_stop(self) -> None:
        if text := self.get_selected_text():
            self.menu.copy(text)
        elif self.store.now.input_state.is_free:
            self.menu.copy_from_chat()
        else:
            self.store.dispatch(Escaped())

    def action_menu(self) -> None:
        self.menu.open()

    def action_own_editor(self) -> None:
        from escola_tui.ui.editing.own_editor import edit_outside

        if not self.store.is_served and self.store.now.may.history and (exercise := self.panes.open_exercise):
            self.store.flush()
            exercise.editor.rewrite(edit_outside(self.app, exercise.editor.text, self.store.now.code_language))
        else:
            self.action_obey(Verb.CODE)

    def _try_example(self, then: Verb) -> None:
        if self.store.now.cue in _ASKING:
            # The student means the question's code, and would get an earlier step's.
            self.app.notify(self.store.say("ui.answer_first"))
        else:
            self.workshop.open_example(self.panes.tutor.chat.examples, then)

    def _begin(self) -> None:
        self.panes.tutor.load_history()
        self.store.open()

    def _label_keys(self, view: View) -> None:
        runs = view.draft is not None or (bool(view.input_state.examples) and view.cue not in _ASKING)
        rung = next_help(view)
        keys = {
            "f1": ("ui.help", True),
            "f2": ("sitting.question_list" if view.exam else "ui.roadmap", True),
            "f3": (f"ui.rung_{rung or 'hint'}", view.may.hint and not view.program),
            "f4": ("ui.talk_short", True),
            "f5": ("ui.run", runs),
            "f6": ("ui.step", view.may.step and (runs or view.input_state.to_step is not None)),
            "f8": ("ui.check", view.task is not None),
            "f10": ("ui.menu", True),
            "ctrl+q": ("ui.quit", True),
        }
        if view.exam:
            del keys["f3"], keys["f6"]
        if self.panes.folded:
            del keys["ctrl+q"]
        if self.panes.folded or not view.offers_talk:
            del keys["f4"]
        self._footer.show(key_hint(key, self.store.say(label), enabled=on) for key, (label, on) in keys.items())

    def on_resize(self) -> None:
        self.call_after_refresh(lambda: self._label_keys(self.store.now))
