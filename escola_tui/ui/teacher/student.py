"""One student: the timeline, the attempts, the conversation, the school's decisions and the comments."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from escola_tui.base.errors import EscolaError
from escola_tui.base.threads import in_daemon_thread
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.register import Student
from escola_tui.classroom.records.summary import Summary
from escola_tui.school.stored.facts import Checked
from escola_tui.storage.fact_log import LogEntry, in_order
from escola_tui.ui.teacher.browser import Browser, Item
from escola_tui.ui.teacher.in_view import NOTHING, InView
from escola_tui.ui.teacher.panes.student_list import particulars
from escola_tui.ui.teacher.store import Board, TeacherStore
from escola_tui.ui.teacher.student_history import StudentHistory
from escola_tui.ui.teacher.tabs import TabbedScreen, trail
from escola_tui.ui.text import literal

_TABS = ("timeline", "attempts", "conversation", "decisions", "comments")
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
    """One student's history, in tabs."""

    BINDINGS = [Binding("escape,q", "app.pop_screen")]
    TOPIC = "student"

    def __init__(self, store: TeacherStore, student: Student, class_name: str, say: Translator) -> None:
        self._student = student.key
        self._seen: object = None
        self._loaded = _Loaded()
        self._wants_all = False
        self._browsers = {name: Browser() for name in _TABS}
        shown = _TABS if store.room else _TABS[:-1]
        tabs: dict[str, Widget] = {say(f"teacher.tab_{name}"): self._browsers[name] for name in shown}
        super().__init__(store, trail(class_name, student.name), tabs)

    def above(self) -> ComposeResult:
        yield Static(id="particulars")

    def in_view(self) -> InView:
        assert isinstance(self.tab, Browser)
        return replace(self.tab.table.current.about if self.tab.table.current else NOTHING, student=self._student)

    def related(self) -> tuple[str, ...]:
        return "comment", "note", "redo", "excuse", "pages", "edit_student"

    def offers(self) -> dict[str, str]:
        if self.store.room is None:
            return {}
        summary, has_code = self.store.board.summary_of(self._student), self.in_view().code is not None
        offers = {"k": "comment"} if has_code else {}
        offers |= {"r": "reply"} if summary and summary.hands else {"n": "note"}
        if summary and (summary.hands or summary.help_lines):
            offers["l"] = "lower"
        return offers

    def own_keys(self) -> list[tuple[str, str]]:
        return [("escape", self.app.say("ui.go_back")), ("tab", self.app.say("teacher.key_details"))]

    def on_mount(self) -> None:
        self.watch(self.store, "board", self._follow)

    def on_screen_resume(self) -> None:
        if self.store.board.summary_of(self._student) is None:
            self._follow(self.store.board)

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
        lines = particulars(summary, self.app.say, in_private=True)
        self.query_one("#particulars", Static).update(Content("\n").join(lines))
        if (news := (summary.tally.events, summary.comments)) != self._seen:
            self._seen = news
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
            if not (loaded.is_whole or private or name == "comments"):
                items.append(earlier)
            if (browser := self._browsers[name]) in self.tabs:
                browser.table.show(items, say("teacher.private" if private else f"teacher.empty_{name}"))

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
        history = StudentHistory(
            summary.student.name, summary.course, loaded.entries, self.app.say, earlier, summary.comments
        )
        timeline, decisions = history.timeline()
        conversation = history.conversation() if self.store.room else []
        return [timeline, history.attempts(), conversation, decisions, history.comments()]
