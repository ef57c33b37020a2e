"""One student: the timeline, the attempts, the conversation and the school's decisions."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Static

from escola_tui.base.errors import EscolaError
from escola_tui.base.threads import in_daemon_thread
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.summary import Summary
from escola_tui.ui.teacher.browser import Browser, Item
from escola_tui.ui.teacher.store import Board, TeacherStore
from escola_tui.ui.teacher.student_history import StudentHistory
from escola_tui.ui.teacher.student_list import particulars
from escola_tui.ui.teacher.tabs import ActionRequested, TabbedScreen

_TABS = ("timeline", "attempts", "conversation", "decisions")


class StudentScreen(TabbedScreen):
    """One student's history, in four tabs."""

    BINDINGS = [Binding("escape,q", "app.pop_screen")]

    def __init__(self, store: TeacherStore, student: str, heading: str, say: Translator) -> None:
        self._student = student
        self._events = -1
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

    def _follow(self, board: Board) -> None:
        summary = board.summary_of(self._student)
        if summary is None:
            if self.app.screen is self:
                self.app.pop_screen()
            return
        self.query_one("#particulars", Static).update(particulars(summary, self.app.say))
        if summary.tally.events != self._events:
            self._events = summary.tally.events
            self.run_worker(self._load(summary), exclusive=True)

    async def _load(self, summary: Summary) -> None:
        say = self.app.say
        try:
            lists = await in_daemon_thread(lambda: self._read(summary))
        except EscolaError as error:
            self.notify(error.sentence(say), severity="error")
            return
        for name, items in zip(_TABS, lists, strict=True):
            private = name == "conversation" and self.store.room is None
            self._browsers[name].table.show(items, say("teacher.private" if private else f"teacher.empty_{name}"))

    def _read(self, summary: Summary) -> list[list[Item]]:
        history = StudentHistory(
            summary.student.name, summary.course, self.store.book.entries(self._student), self.app.say
        )
        timeline, decisions = history.timeline()
        return [timeline, history.attempts(), history.conversation() if self.store.room else [], decisions]
