"""One student: the timeline, the attempts, the conversation and the school's decisions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Static

from escola_tui.base.errors import EscolaError
from escola_tui.base.threads import in_daemon_thread
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.summary import Summary
from escola_tui.school.stored.facts import Checked
from escola_tui.storage.fact_log import LogEntry, in_order
from escola_tui.ui.teacher.browser import Browser, Item
from escola_tui.ui.teacher.store import Board, TeacherStore
from escola_tui.ui.teacher.student_history import StudentHistory
from escola_tui.ui.teacher.student_list import particulars
from escola_tui.ui.teacher.tabs import ActionRequested, TabbedScreen
from escola_tui.ui.text import literal

_TABS = ("timeline", "attempts", "conversation", "decisions")
LATEST = 600
"""The entries that are read at first, so that a year's work opens as quickly as a day's."""
_EARLIER = "earlier"


@dataclass(frozen=True)
class _Loaded:
    """The part of a log that has been read, and how long the whole was then."""

    entries: Sequence[LogEntry] = ()
    events: int = 0
    is_whole: bool = False


class StudentScreen(TabbedScreen):
    """One student's history, in four tabs."""

    BINDINGS = [Binding("escape,q", "app.pop_screen")]

    def __init__(self, store: TeacherStore, student: str, heading: str, say: Translator) -> None:
        self._student = student
        self._events = -1
        self._loaded = _Loaded()
        self._wants_all = False
        self._browsers = {name: Browser() for name in _TABS}
        keys = [("escape", say("ui.go_back")), ("tab", say("teacher.key_details"))]
        super().__init__(
            store, heading, {say(f"teacher.tab_{name}"): tab for name, tab in self._browsers.items()}, keys
        )

    def above(self) -> ComposeResult:
        yield Static(id="particulars")

    def wanted(self, action: str) -> ActionRequested:
        return ActionRequested(action, self._student)

    def on_mount(self) -> None:
        self.watch(self.store, "board", self._follow)

    def on_table_chosen(self) -> None:
        assert isinstance(self.tab, Browser)
        item, summary = self.tab.table.current, self.store.board.summary_of(self._student)
        if item and item.key == _EARLIER and summary:
            self._wants_all = True
            self.tab.table.focus()
            self.run_worker(self._load(summary), exclusive=True)

    def _follow(self, board: Board) -> None:
        summary = board.summary_of(self._student)
        if summary is None:
            if self.app.screen is self:
                self.app.pop_screen()
            return
        self.query_one("#particulars", Static).update(particulars(summary, self.app.say, in_private=True))
        if summary.tally.events != self._events:
            self._events = summary.tally.events
            self.run_worker(self._load(summary), exclusive=True)

    async def _load(self, summary: Summary) -> None:
        say = self.app.say
        try:
            loaded = await in_daemon_thread(lambda: self._caught_up(self._loaded, summary.tally.events))
            lists = await in_daemon_thread(lambda: self._lists(loaded, summary))
        except EscolaError as error:
            self.notify(error.sentence(say), severity="error")
            return
        self._loaded = loaded
        earlier = Item(_EARLIER, literal(say("teacher.earlier"), "$muted"), list)
        for name, items in zip(_TABS, lists, strict=True):
            private = name == "conversation" and self.store.room is None
            if not (loaded.is_whole or private):
                items.append(earlier)
            self._browsers[name].table.show(items, say("teacher.private" if private else f"teacher.empty_{name}"))

    def _caught_up(self, loaded: _Loaded, events: int) -> _Loaded:
        """Read what the log has gained. It is read anew only when something has come in before its end."""
        book, gained = self.store.book, events - loaded.events
        if loaded.entries and 0 < gained <= LATEST and (loaded.is_whole or not self._wants_all):
            entries = in_order([*loaded.entries, *book.latest_entries(self._student, gained)])
            if len(entries) == len(loaded.entries) + gained:
                return _Loaded(entries, events, loaded.is_whole)
        if self._wants_all or events <= LATEST:
            return _Loaded(book.entries(self._student), events, is_whole=True)
        return _Loaded(book.latest_entries(self._student, LATEST), events)

    def _lists(self, loaded: _Loaded, summary: Summary) -> list[list[Item]]:
        facts = (entry.fact for entry in loaded.entries)
        shown = Counter(fact.exercise for fact in facts if isinstance(fact, Checked) and not fact.by_tutor)
        earlier = {} if loaded.is_whole else Counter(summary.tally.attempts) - shown
        history = StudentHistory(summary.student.name, summary.course, loaded.entries, self.app.say, earlier)
        timeline, decisions = history.timeline()
        return [timeline, history.attempts(), history.conversation() if self.store.room else [], decisions]
