"""Pairs of students with the same unusual code, side by side."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from escola_tui.classroom.reports.copying.pairs import SimilarPair
from escola_tui.curriculum.course import Course
from escola_tui.ui.screens.dialog import Dialog
from escola_tui.ui.teacher.names import name_cell
from escola_tui.ui.teacher.numbered_code import numbered_code
from escola_tui.ui.teacher.table import Table, cells
from escola_tui.ui.text import literal
from escola_tui.ui.widgets.key_bar import KeyBar
from escola_tui.ui.widgets.text_page import TextPage


class PairBrowser(Dialog[None]):
    """The pairs, likeliest first. Whoever had the code earlier is on the left, and the shared lines are marked."""

    VERTICAL_BREAKPOINTS = [(0, "-short"), (31, "-tall")]
    BINDINGS = [Binding("pageup", "scroll(-1)", priority=True), Binding("pagedown", "scroll(1)", priority=True)]

    def __init__(self, title: str, pairs: Sequence[SimilarPair], course: Course) -> None:
        super().__init__(title)
        self._pairs, self._course = pairs, course
        self._table = Table[SimilarPair](id, self._row)
        self._sides = TextPage(), TextPage()
        for side in self._sides:
            side.can_focus = False

    def body(self) -> ComposeResult:
        say = self.app.say
        yield self._table
        yield Static(id="why")
        yield Horizontal(*self._sides)
        yield Static(literal(say("copying.caveat"), "$warning"))
        yield KeyBar(("down", say("teacher.key_next")), ("pagedown", say("ui.scroll")), ("escape", say("ui.close")))

    def on_mount(self) -> None:
        self._table.show(self._pairs)

    def on_table_moved(self) -> None:
        say, pair = self.app.say, self._table.current
        if pair is None:
            return
        self.query_one(".box").border_subtitle = say(
            "teacher.listed", count=self._table.index + 1, total=len(self._pairs)
        )
        self.query_one("#why", Static).update(literal(pair.why(say)))
        for side, answer, lines in zip(self._sides, (pair.first, pair.second), pair.lines, strict=True):
            side.border_title = literal(f" {say('teacher.when', at=answer.at)} {answer.student.name} ")
            side.show(numbered_code(answer.code, self._course.file.language, lines))

    def action_scroll(self, direction: int) -> None:
        for side in self._sides:
            side.stay_at(side.scroll_offset.y + direction * max(1, side.size.height - 1))

    def _row(self, pair: SimilarPair, width: int) -> Content:
        third = (width - 4) // 3
        names = (name_cell(answer.student, third) for answer in (pair.first, pair.second))
        return cells(
            *((name, third) for name in names), (literal(pair.title(self._course, self.app.say), "$muted"), third)
        )
