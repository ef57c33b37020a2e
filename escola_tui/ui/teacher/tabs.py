"""A screen of numbered tabs, with the keys that act on students."""

from textual import getters
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import ContentSwitcher, ProgressBar, Static

from escola_tui.ui.base_app import BaseApp
from escola_tui.ui.teacher.store import TeacherStore
from escola_tui.ui.text import literal
from escola_tui.ui.widgets.key_bar import KeyBar
from escola_tui.ui.widgets.tab_bar import TabBar, TabLabel

ACTION_KEYS = {"n": "note", "a": "assign", "e": "excuse", "i": "ai", "l": "lower", "c": "recheck"}


class ActionRequested(Message):
    """The teacher asked for an action, or for the menu of them all, with this in view."""

    def __init__(self, action: str, student: str | None, lesson: str | None = None, exercise: str | None = None):
        super().__init__()
        self.action, self.student, self.lesson, self.exercise = action, student, lesson, exercise


class TabbedScreen(Screen[None]):
    """The base of the dashboard and of a student's screen."""

    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-wide")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (31, "-tall")]
    BINDINGS = [
        *(Binding(str(number + 1), f"tab({number})") for number in range(4)),
        *(Binding(key, f"want({action!r})") for key, action in ACTION_KEYS.items()),
        Binding("m,f10,ctrl+p", "want('menu')"),
        Binding("f1,question_mark", "want('help')"),
    ]
    app = getters.app(BaseApp)

    def __init__(self, store: TeacherStore, heading: str, tabs: dict[str, Widget], keys: list[tuple[str, str]]) -> None:
        super().__init__()
        self.store, self.heading = store, heading
        self._titles, self.tabs, self._keys = list(tabs), list(tabs.values()), keys
        self.tab = self.tabs[0]

    def above(self) -> ComposeResult:
        """What stands between the title and the tabs."""
        yield from ()

    def wanted(self, action: str) -> ActionRequested:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        say = self.app.say
        yield Static(literal(self.heading, "bold"), id="title")
        yield from self.above()
        yield TabBar()
        for number, tab in enumerate(self.tabs):
            tab.id = f"tab-{number}"
        yield ContentSwitcher(*self.tabs, initial="tab-0")
        actions = [(key, say(f"teacher.key_{action}")) for key, action in ACTION_KEYS.items() if self.store.room]
        with Vertical(id="bottom"):
            with Vertical(id="busy"):
                yield Static()
                yield ProgressBar(show_eta=False)
            yield KeyBar(*self._keys, *actions, ("m", say("ui.menu")), ("f1", say("ui.help")), id="footer")

    def on_mount(self) -> None:
        self.action_tab(0)
        self.watch(self.store, "progress", self._show_progress)

    def action_tab(self, number: int) -> None:
        if number >= len(self.tabs):
            return
        self.tab = self.tabs[number]
        self.query_one(ContentSwitcher).current = self.tab.id
        self.query_one(TabBar).show(
            TabLabel(f" {n + 1} {title}", "bold reverse $primary" if n == number else "$muted", f"screen.tab({n})")
            for n, title in enumerate(self._titles)
        )
        self.focus_tab()

    def focus_tab(self) -> None:
        self.set_focus(next((node for node in self.tab.walk_children(Widget, with_self=True) if node.can_focus), None))

    def action_want(self, action: str) -> None:
        self.post_message(self.wanted(action))

    def _show_progress(self, progress: tuple[str, int, int] | None) -> None:
        self.query_one("#busy").display = progress is not None
        if progress:
            label, done, total = progress
            self.query_one("#busy > Static", Static).update(literal(f"{label} {done}/{total}"))
            self.query_one(ProgressBar).update(progress=done, total=total)
