"""A screen of numbered tabs, with a key bar that offers only what is useful on the row in view."""

from textual import events, getters
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup, Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import ContentSwitcher, ProgressBar, Static

from escola_tui.ui.base_app import BaseApp
from escola_tui.ui.teacher.in_view import NOTHING, ActionRequested, InView
from escola_tui.ui.teacher.panes.details import WIDEST
from escola_tui.ui.teacher.panes.pane import Pane
from escola_tui.ui.teacher.store import TeacherStore
from escola_tui.ui.text import literal
from escola_tui.ui.widgets.key_bar import KeyBar, key_hint
from escola_tui.ui.widgets.tab_bar import TabBar, TabLabel

ACTION_KEYS = {
    "n": "note",
    "k": "comment",
    "a": "assign",
    "p": "pace",
    "e": "excuse",
    "i": "ai",
    "l": "lower",
    "c": "recheck",
    "t": "classes",
}
"""These work on every tab, whether or not the key bar shows them. The menu lists them."""
_MOST_TABS = 6
_CLASS_IN_A_TRAIL = 24


def trail(class_name: str, name: str) -> Content:
    """The title of a screen that was opened from a class."""
    return literal(class_name, "$muted").truncate(_CLASS_IN_A_TRAIL, ellipsis=True) + " › " + literal(name, "bold")


class TabbedScreen(Screen[None]):
    """The base of the dashboard, of a student's screen and of an exam's."""

    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-wide"), (WIDEST, "-widest")]
    VERTICAL_BREAKPOINTS = [(0, "-short"), (31, "-tall")]
    BINDINGS = [
        *(Binding(str(number + 1), f"tab({number})") for number in range(_MOST_TABS)),
        *(Binding(key, f"want({action!r})") for key, action in ACTION_KEYS.items()),
        Binding("m,f10,ctrl+p", "want('menu')"),
        Binding("f1,question_mark", "want('help')"),
    ]
    TOPIC = ""
    """Names its entry in the help, where the tab in view has none."""
    app = getters.app(BaseApp)

    def __init__(self, store: TeacherStore, heading: Content, tabs: dict[str, Widget]) -> None:
        super().__init__()
        self.store, self.heading = store, heading
        self.titles, self.tabs = list(tabs), list(tabs.values())
        self.tab = self.tabs[0]
        self.alerts: dict[Widget, tuple[str, str]] = {}
        """By tab, a mark and a style with which it calls for the teacher from any other."""

    @property
    def topic(self) -> str:
        return self.tab.TOPIC if isinstance(self.tab, Pane) else self.TOPIC

    def marks(self) -> list[tuple[Content, str]]:
        """The marks that the help explains here."""
        return self.tab.marks() if isinstance(self.tab, Pane) else []

    def above(self) -> ComposeResult:
        """What stands between the title and the tabs."""
        yield from ()

    def in_view(self) -> InView:
        return self.tab.in_view() if isinstance(self.tab, Pane) else NOTHING

    def related(self) -> tuple[str, ...]:
        """The actions that head the menu."""
        return self.tab.RELATED if isinstance(self.tab, Pane) else ()

    def offers(self) -> dict[str, str]:
        """The actions that the key bar shows, by key."""
        return self.tab.offers() if isinstance(self.tab, Pane) else {}

    def own_keys(self) -> list[tuple[str, str]]:
        """The screen's other keys for the key bar, with their labels."""
        return []

    def title_keys(self) -> list[tuple[str, str]]:
        return [("f1", self.app.say("ui.help"))]

    def compose(self) -> ComposeResult:
        with HorizontalGroup(id="title"):
            yield Static(self.heading)
            yield from (KeyBar(key) for key in self.title_keys())
        yield from self.above()
        yield TabBar()
        for number, tab in enumerate(self.tabs):
            tab.id = f"tab-{number}"
        yield ContentSwitcher(*self.tabs, initial="tab-0")
        with Vertical(id="bottom"):
            with Vertical(id="busy"):
                yield Static()
                yield ProgressBar(show_eta=False)
            yield KeyBar(id="footer")

    def on_mount(self) -> None:
        self.action_tab(self.tabs.index(self.tab))
        self.watch(self.store, "progress", self._show_progress)

    def on_key(self, event: events.Key) -> None:
        key = event.character if event.is_printable else event.key
        if key != "enter" and not self.query("Field:focus") and (action := self.offers().get(key or "")):
            event.stop()
            event.prevent_default()
            self.action_want(action)

    def on_table_chosen(self) -> None:
        offers = self.offers()
        if action := offers.get("enter") or offers.get("+"):
            self.action_want(action)

    def on_table_moved(self) -> None:
        self.show_keys()

    def on_pane_loaded(self) -> None:
        self.show_keys()

    def action_tab(self, number: int) -> None:
        if number >= len(self.tabs):
            return
        self.tab = self.tabs[number]
        self.query_one(ContentSwitcher).current = self.tab.id
        self.show_tabs()
        self.show_keys()
        self.focus_tab()

    def action_want(self, action: str) -> None:
        self.post_message(ActionRequested(action, self.in_view(), related=self.related(), by_key=True))

    def focus_tab(self) -> None:
        self.set_focus(next((node for node in self.tab.walk_children(Widget, with_self=True) if node.can_focus), None))

    def show_tabs(self) -> None:
        labels = []
        for number, (title, tab) in enumerate(zip(self.titles, self.tabs, strict=True)):
            mark, style = self.alerts.get(tab, ("", "$muted"))
            text = f" {number + 1} {title} {mark}".rstrip()
            labels.append(
                TabLabel(text, "bold reverse $primary" if tab is self.tab else style, f"screen.tab({number})")
            )
        self.query_one(TabBar).show(labels)

    def show_keys(self) -> None:
        say = self.app.say
        hints = [key_hint(key, label) for key, label in self.own_keys()]
        hints += [
            key_hint(key, say(f"actions.key_{action}"), action=f"screen.want({action!r})")
            for key, action in self.offers().items()
        ]
        self.query_one("#footer", KeyBar).show([*hints, key_hint("m", say("ui.menu"))])

    def _show_progress(self, progress: tuple[str, int, int] | None) -> None:
        self.query_one("#busy").display = progress is not None
        if progress:
            label, done, total = progress
            self.query_one("#busy > Static", Static).update(literal(f"{label} {done}/{total}"))
            self.query_one(ProgressBar).update(progress=done, total=total)
