"""The three panes, side by side or folded into tabs, and where the focus goes between them."""

from typing import TYPE_CHECKING, Literal

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widget import AwaitMount, Widget

from escola_tui.school.core.effects import Present, Tell
from escola_tui.school.core.input_state import Request, Waiting
from escola_tui.school.stored.message import Message
from escola_tui.study.updates import Drawn, Update
from escola_tui.ui.store import Store
from escola_tui.ui.view import CodeSource, View
from escola_tui.ui.widgets.key_bar import key_hint
from escola_tui.ui.widgets.roadmap import Roadmap
from escola_tui.ui.widgets.tab_bar import TabBar, TabLabel
from escola_tui.ui.widgets.tutor_pane import TutorPane

if TYPE_CHECKING:
    from escola_tui.drawing.picture import Picture
    from escola_tui.ui.widgets.exercise_pane import ExercisePane

Tab = Literal["roadmap", "tutor", "exercise"]
FOLD_BELOW = 110
# With the chat on another tab, these are short enough to show under the editor.
_NOTES = ("hint", "school", "fault", "teacher")


def _is_long(message: Message) -> bool:
    """Whether a note, such as a worked example, needs the chat's room."""
    return message.text.count("\n") > 8


class Panes(Vertical):
    """Holds the roadmap, the tutor and the exercise, and moves the focus between them."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.roadmap = Roadmap(store)
        self.tutor = TutorPane(store)
        self.tutor.chat.is_brief = self._is_beside
        self.exercise: ExercisePane | None = None
        """Mounted when first needed: its editor is slow to load."""
        self.tab: Tab = "tutor"
        self._frame = Vertical(id="exercise", classes="pane")
        self._tabs = TabBar()
        self._prompt: str | None = None
        self._program: str | None = None
        self._editor_wanted = False
        self._stays_in_chat = False
        self._goal: tuple[CodeSource, Picture] | None = None
        """An exercise and the drawing that it asks for, until the student is in its pane to see it."""
        self._titled: tuple[str | None, bool] = (None, False)
        """What the exercise's tab was drawn for. Its number is known only once the study has opened."""
        self._news = False
        self._wrapping_up = False
        self._before_run: Widget | None = None
        self._has_output = False
        """Whether the latest run left output in the results, which one for the stepper doesn't."""

    @property
    def folded(self) -> bool:
        return self.has_class("-folded")

    @property
    def chat_is_hidden(self) -> bool:
        filled = self.tab == "exercise" and self.has_class("-filled")
        return filled or (self.folded and self.tab != "tutor")

    @property
    def shows_drawing(self) -> bool:
        return self.tab == "exercise" and self.exercise is not None and self.exercise.shows_drawing

    @property
    def open_exercise(self) -> "ExercisePane | None":
        return self.exercise if self.has_class("-exercise-open") else None

    def compose(self) -> ComposeResult:
        # Before the panes exist: a change of class afterwards styles every one of them again.
        state = self._store.now.state
        has_code = state.exam is not None or state.exercise is not None
        self.update_classes(
            {"-folded": self.app.size.width < FOLD_BELOW, "-on-tutor": True, "-exercise-open": has_code}, update=False
        )
        yield self._tabs
        with Horizontal():
            yield self.roadmap
            yield self.tutor
            yield self._frame

    def on_mount(self) -> None:
        self._store.updates.subscribe(self, self._hear)
        self.watch(self._store, "view", self._follow)

    def on_resize(self, event: events.Resize) -> None:
        if (event.size.width < FOLD_BELOW) != self.folded:
            self.toggle_class("-folded")
            if self.exercise:
                self.exercise.close_drawing()
            self.tutor.chat.reflow()
        self._draw_tabs()

    def on_descendant_focus(self) -> None:
        if focused := self.screen.focused:
            self._show(self._tab_of(focused))

    def go(self, tab: Tab) -> None:
        if tab == "exercise" and not self.open_exercise:
            return
        self._show(tab)
        if tab == "exercise" and self.exercise:
            if self.folded:
                self.exercise.close_drawing()
            self.screen.set_focus(self.exercise.editor)
        else:
            self.screen.set_focus(self.roadmap.lessons if tab == "roadmap" else self.tutor.line)

    def go_on(self) -> None:
        """Move the focus from the chat to the editor, through whatever else the exercise has to show, and back."""
        stops, focused = self.open_exercise.stops if self.open_exercise else [], self.screen.focused
        if focused in stops:
            following = stops[stops.index(focused) + 1 :]
        elif self.tab == "tutor":
            following = stops
        else:
            following = []
        if following:
            self._show("exercise")
            self.screen.set_focus(following[0])
        else:
            self.go("tutor")

    def load_editor(self, view: View) -> AwaitMount:
        """Mount the exercise's pane, if there is code to show and that wasn't done yet."""
        if view.draft and self.exercise is None:
            from escola_tui.ui.widgets.exercise_pane import ExercisePane

            self.exercise = ExercisePane(self._store, view.draft)
            self._frame.mount(self.exercise)
            self.call_after_refresh(self.tutor.chat.reflow)
        return AwaitMount(self._frame, [self.exercise] if self.exercise else [])

    def stay_in_chat(self) -> None:
        """Leave the focus where it is when the editor next opens, so that Enter still goes on."""
        self._stays_in_chat = True

    def toggle_filled(self) -> None:
        """Give the editor the whole screen, or give it back."""
        if exercise := self.open_exercise:
            exercise.fill_with_editor(self.tab != "exercise" or not exercise.has_class("-editor-fills"))
            self.go("exercise")

    def close_drawing(self) -> bool:
        """Go from a drawing back to the editor, and say whether one was on show."""
        if not (self.shows_drawing and self.exercise):
            return False
        self.exercise.close_drawing()
        self.go("exercise")
        return True

    def on_exercise_pane_rearranged(self) -> None:
        self.set_class(self.exercise is not None and self.exercise.fills_screen, "-filled")
        self._draw_tabs()

    def _show_goal_soon(self) -> None:
        if self._goal and self.tab == "exercise":
            # After the pane has taken in a new task, which closes any drawing.
            self.call_after_refresh(self._show_goal)

    def _show_goal(self) -> None:
        view, goal = self._store.now, self._goal
        if (
            goal
            and self.exercise
            and self.tab == "exercise"
            and view.draft
            and view.draft.source == goal[0]
            and view.input_state.is_free
        ):
            self._goal = None
            self.exercise.show_drawing(goal[1], is_goal=True)
            if self.folded:
                self.screen.set_focus(self.exercise.results.page)

    def _tab_of(self, widget: Widget) -> Tab:
        panes: dict[Tab, Widget] = {"roadmap": self.roadmap, "tutor": self.tutor, "exercise": self._frame}
        return next((tab for tab, pane in panes.items() if pane in widget.ancestors), self.tab)

    def _show(self, tab: Tab) -> None:
        if tab != self.tab and self.exercise:
            self.exercise.close_drawing()
            self.exercise.results.clear_note()
        self.tab, self._news = tab, self._news and tab != "tutor"
        self.update_classes({f"-on-{name}": name == tab for name in ("roadmap", "tutor", "exercise")})
        self.tutor.cue.mention_focus(tab == "tutor")
        self._show_goal_soon()
        self._draw_tabs()

    def _follow(self, view: View) -> None:
        if view.cue:
            self.load_editor(view)
            self.set_class(view.draft is not None, "-exercise-open")
        prompt = task.prompt if (task := view.task) else None
        if (prompt, view.program) != (self._prompt, self._program):
            closed = view.draft is None or (self._program is not None and view.program is None)
            self._prompt, self._program = prompt, view.program
            if closed and self.tab == "exercise":
                self.go("tutor")
            self.tutor.chat.reflow()
        if (titled := (view.editor_title if view.draft else None, view.cue is not None)) != self._titled:
            self._titled = titled
            self._draw_tabs()
        if self._editor_wanted and self.open_exercise:
            self._editor_wanted = False
            self.go("exercise")
        self._follow_run(view.tool)
        self._show_goal_soon()
        closing = view.cue == "ready" or view.input_state.mode == Waiting(Request("closing"))
        if closing and not self._wrapping_up and self.tab == "exercise":
            self.go("tutor")
        self._wrapping_up = closing or (self._wrapping_up and view.cue in ("waiting", "running", "checking"))

    def _follow_run(self, tool: str | None) -> None:
        running = tool in ("program", "stepper")
        self._has_output = tool == "program" if running else self._has_output
        if running and self._before_run is None and self.exercise and self.open_exercise:
            self._before_run = self.screen.focused or self.tutor.line
            # At once, or a line typed ahead of the program's question would land in the code.
            self._show("exercise")
            self.screen.set_focus(self.exercise.results.input)
        elif not running and self._before_run and self.exercise:
            before, self._before_run = self._before_run, None
            away = self._frame not in before.ancestors
            if self.shows_drawing and not (self.folded or away):
                self.go("exercise")
            elif self.shows_drawing or (self._has_output and self.folded and self.tab == "exercise" and away):
                # The output stays in view, and any letter goes back to the chat line that the run came from.
                self.screen.set_focus(self.exercise.results.page)
            elif self.screen.focused in (self.exercise.results.input, None):
                self._show(self._tab_of(before))
                self.screen.set_focus(before)

    def _hear(self, update: Update) -> None:
        match update:
            case Present("help_lines"):
                line = self.tutor.line
                line.history = [typed for typed in line.history if typed != self._store.private_line]
                self.go("tutor")
            case Present("exam" | "exam_over"):
                self._goal = None
                self.go("tutor")
            case Drawn(picture, is_goal=True) if draft := self._store.now.draft:
                self._goal = draft.source, picture
            case Present("editor"):
                # The view that follows may be what opens it.
                self._editor_wanted, self._stays_in_chat = not self._stays_in_chat, False
            case Tell(Message(voice="fault") as message) if self.tab == "exercise" and self.exercise:
                # The chat may be scrolled elsewhere, and this is why a key did nothing.
                self.exercise.results.add_note(message)
            case Tell(message) if self.chat_is_hidden and not message.card:
                if self.tab == "exercise" and self.exercise and message.voice in _NOTES and not _is_long(message):
                    self.exercise.results.add_note(message)
                elif message.voice in ("lesson", "hint"):
                    self.go("tutor")
                elif message.voice not in ("exercise", "output"):
                    self._news = True
                    self._draw_tabs()

    def _is_beside(self, message: Message) -> bool:
        """Whether the chat may draw a message briefly, since the exercise's pane shows it.

        The latest card is drawn whole unless the results show it: its check may have closed the exercise.
        """
        if self.folded or message.card is None:
            return not self.folded and message.text == self._prompt
        latest = next(each.card for each in reversed(self.tutor.chat.messages) if each.card)
        on_show = self.open_exercise is not None and self.open_exercise.results.has_shown(latest)
        return message.card is not latest or on_show or not (latest.rows or latest.advice)

    def _draw_tabs(self) -> None:
        if not self.folded:
            return
        say, view = self._store.say, self._store.now
        chat = say(view.chat_title)
        tutor = f"{chat} ({say('ui.new_message')})" if self._news else chat
        names = {"roadmap": say("sitting.question_list" if view.exam else "ui.roadmap"), "tutor": tutor}
        if view.draft:
            names["exercise"] = view.editor_title if view.cue else say("school.exercise")
        if self.shows_drawing:
            hint = Content()
        elif self.tab != "tutor":
            hint = key_hint("escape", chat)
        else:
            name = say("ui.program" if view.program else "sitting.question" if view.exam else "school.exercise")
            hint = key_hint("tab", name, action="screen.go('exercise')") if view.draft else Content()
        self._tabs.show([self._label(tab, name) for tab, name in names.items()], hint)

    def _label(self, tab: str, name: str) -> TabLabel:
        action = f"screen.go('{tab}')"
        if tab == self.tab:
            return TabLabel(f"▸ {name}", "bold on $selected", action)
        return TabLabel(f"  {name}", "bold $accent" if tab == "tutor" and self._news else "$muted", action)
