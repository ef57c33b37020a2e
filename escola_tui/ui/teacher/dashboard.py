"""The whole class, in four tabs that share one filter and one order."""

from collections import Counter

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Static

from escola_tui.base.translator import Translator
from escola_tui.ui.teacher.chart import Chart
from escola_tui.ui.teacher.exercises import Exercises
from escola_tui.ui.teacher.heat_map import HeatMap
from escola_tui.ui.teacher.store import ORDERS, Board, TeacherStore
from escola_tui.ui.teacher.student import StudentScreen
from escola_tui.ui.teacher.student_list import STATUS_MARKS, StudentList
from escola_tui.ui.teacher.tabs import ActionRequested, TabbedScreen
from escola_tui.ui.text import literal, with_code
from escola_tui.ui.widgets.field import Field
from escola_tui.ui.widgets.key_bar import KeyBar


class Dashboard(TabbedScreen):
    """The first screen: the class's tabs, counts and warnings."""

    BINDINGS = [
        Binding("slash", "filter"),
        Binding("s", "sort"),
        Binding("escape", "unfilter"),
        Binding("down", "leave_filter"),
        Binding("q", "app.quit"),
    ]

    def __init__(self, store: TeacherStore, heading: str, say: Translator) -> None:
        course, in_class = store.book.course, store.room is not None
        self.student_list, self.heat_map = StudentList(say, in_class=in_class), HeatMap(course, say, in_class=in_class)
        self.exercises, self.chart = Exercises(course, say), Chart(say)
        tabs = {"roll": self.student_list, "map": self.heat_map, "exercises": self.exercises, "chart": self.chart}
        keys = [("enter", say("teacher.key_open")), ("/", say("teacher.key_filter")), ("s", say("teacher.key_sort"))]
        keys.append(("q", say("ui.quit")))
        super().__init__(store, heading, {say(f"teacher.tab_{name}"): tab for name, tab in tabs.items()}, keys)

    def above(self) -> ComposeResult:
        yield KeyBar(id="counts")
        yield Static(id="warning")
        yield Field(placeholder=self.app.say("teacher.filter_here"), id="filter")

    def wanted(self, action: str) -> ActionRequested:
        match self.tab:
            case StudentList(table=table) if table.current:
                return ActionRequested(action, table.current.student.key)
            case HeatMap(table=table, lesson=lesson) if table.current:
                return ActionRequested(action, table.current.student.key, lesson)
            case Exercises(table=exercises) if exercises.current:
                return ActionRequested(action, None, exercises.current.lesson, exercises.current.exercise)
            case _:
                return ActionRequested(action, None)

    def on_mount(self) -> None:
        self.watch(self.store, "board", self._follow)

    def on_table_chosen(self) -> None:
        wanted = self.wanted("mistakes")
        if wanted.student:
            self.app.push_screen(StudentScreen(self.store, wanted.student, self.heading, self.app.say))
        else:
            self.post_message(wanted)

    def on_input_changed(self, event: Field.Changed) -> None:
        self.store.update(wanted=event.value)

    def on_input_submitted(self) -> None:
        self.action_leave_filter()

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
        say, counts = self.app.say, Counter(summary.status for summary in board.summaries)
        parts = [
            literal(f"{mark} {say(f'classroom.status_{status}')}: {counts[status]}", style)
            for status, (mark, style) in STATUS_MARKS.items()
            if counts[status]
        ]
        shown = say("teacher.listed", count=len(board.listed), total=len(board.summaries))
        by_roll = board.order == "name" and board.has_rolls
        order = literal(
            f"{shown} · {say('teacher.order_roll' if by_roll else f'teacher.order_{board.order}')}", "$muted"
        )
        self.query_one("#counts", KeyBar).show([*parts, order])

        warnings = []
        if board.collected and board.collected.problem:
            warnings.append(board.collected.problem.sentence(say))
        if board.collected and board.collected.skipped_files:
            warnings.append(say("teacher.oddities", count=len(board.collected.skipped_files)))
        warning = self.query_one("#warning", Static)
        warning.display = bool(warnings)
        warning.update(with_code("\n".join(f"! {sentence}" for sentence in warnings)))
        # Only the tab in view is worked out; another is when it is turned to.
        assert isinstance(self.tab, StudentList | HeatMap | Exercises | Chart)
        self.tab.show(board)
