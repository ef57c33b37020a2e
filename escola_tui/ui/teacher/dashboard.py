"""The whole class, in tabs that share one filter."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widget import Widget
from textual.widgets import Static

from escola_tui.base.translator import Translator
from escola_tui.ui.teacher.in_view import InView
from escola_tui.ui.teacher.panes.assignments import AssignmentList
from escola_tui.ui.teacher.panes.exams import STATE_MARKS, ExamList
from escola_tui.ui.teacher.panes.exercises import Exercises
from escola_tui.ui.teacher.panes.grades import GradeList
from escola_tui.ui.teacher.panes.heat_map import HeatMap
from escola_tui.ui.teacher.panes.pane import Pane
from escola_tui.ui.teacher.panes.student_list import STATUS_MARKS, StudentList
from escola_tui.ui.teacher.store import ORDERS, Board, TeacherStore
from escola_tui.ui.teacher.tabs import TabbedScreen
from escola_tui.ui.text import literal, with_code
from escola_tui.ui.widgets.field import Field


class Dashboard(TabbedScreen):
    """A class's own screen: its tabs and its warnings."""

    BINDINGS = [
        Binding("slash", "filter"),
        Binding("s", "sort"),
        Binding("escape", "unfilter"),
        Binding("down", "leave_filter"),
        Binding("q", "app.quit"),
    ]

    def __init__(self, store: TeacherStore, class_name: str, say: Translator) -> None:
        self.student_list, self.heat_map = StudentList(store, say), HeatMap(store, say)
        tabs: dict[str, Widget] = {"roll": self.student_list, "map": self.heat_map, "exercises": Exercises(store, say)}
        if room := store.room:
            tabs["assignments"] = AssignmentList(store, room, say)
            tabs["exams"] = ExamList(store, room, say)
            tabs["grades"] = GradeList(store, room, say)
        heading = literal(class_name, "bold") + literal(f" · {store.book.course.title(say.locale)}", "$muted")
        super().__init__(store, heading, {say(f"teacher.tab_{name}"): tab for name, tab in tabs.items()})

    def above(self) -> ComposeResult:
        yield Static(id="warning")
        yield Field(placeholder=self.app.say("teacher.filter_here"), id="filter")

    def title_keys(self) -> list[tuple[str, str]]:
        say = self.app.say
        return [("t", say("actions.key_classes")), *super().title_keys(), ("q", say("ui.quit"))]

    def reveal(self, made: InView) -> None:
        """Turn to an assignment, an exam or a term that was just made, or to the pace."""
        for number, tab in enumerate(self.tabs):
            if isinstance(tab, GradeList) and made.term:
                tab.term_id = made.term
                self.action_tab(number)
            elif isinstance(tab, ExamList) and made.exam:
                self.action_tab(number)
                tab.table.point_at(made.exam)
            elif isinstance(tab, AssignmentList) and made.assignment is not None:
                self.action_tab(number)
                tab.table.point_at(made.assignment)

    def on_mount(self) -> None:
        self.watch(self.store, "board", self._follow)

    def on_input_changed(self, event: Field.Changed) -> None:
        self.store.update(wanted=event.value)

    def on_input_submitted(self) -> None:
        self.action_leave_filter()

    def action_want(self, action: str) -> None:
        if action == "filter":
            self.action_filter()
        elif action == "sort":
            self.action_sort()
        elif action in ("hardest", "all_exercises") and isinstance(self.tab, Exercises):
            self.tab.shows_all = action == "all_exercises"
            self.tab.table.rewind()
            self.tab.show(self.store.board)
        else:
            super().action_want(action)

    def action_filter(self) -> None:
        field = self.query_one(Field)
        field.display = True
        self.set_focus(field)

    def action_leave_filter(self) -> None:
        field = self.query_one(Field)
        field.display = bool(field.value)
        self.focus_tab()

    def action_unfilter(self) -> None:
        self.query_one(Field).clear()
        self.action_leave_filter()

    def action_sort(self) -> None:
        self.student_list.table.rewind()
        self.heat_map.table.rewind()
        self.store.update(order=ORDERS[(ORDERS.index(self.store.board.order) + 1) % len(ORDERS)])

    def action_tab(self, number: int) -> None:
        super().action_tab(number)
        self._follow(self.store.board)

    def _follow(self, board: Board) -> None:
        say, warnings = self.app.say, []
        if board.collected and board.collected.problem:
            warnings.append(board.collected.problem.sentence(say))
        if board.collected and board.collected.skipped_files:
            warnings.append(say("teacher.oddities", count=len(board.collected.skipped_files)))
        warning = self.query_one("#warning", Static)
        warning.display = bool(warnings)
        warning.update(with_code("\n".join(f"! {sentence}" for sentence in warnings)))
        self.alerts = self._alerts(board)
        self.show_tabs()
        # Only the tab in view is worked out; another is when it is turned to.
        assert isinstance(self.tab, Pane)
        self.tab.show(board)

    def _alerts(self, board: Board) -> dict[Widget, tuple[str, str]]:
        """A raised hand is seen from any tab, and so is an open exam, which absent students would enter at home."""
        alerts: dict[Widget, tuple[str, str]] = {}
        if hands := sum(summary.status == "hand" for summary in board.summaries):
            mark, style = STATUS_MARKS["hand"]
            alerts[self.student_list] = f"{mark}{hands}", style
        room = self.store.room
        if room and any(room.exams.state(exam) == "open" for exam in room.exams.all()):
            alerts |= {tab: STATE_MARKS["open"] for tab in self.tabs if isinstance(tab, ExamList)}
        return alerts
