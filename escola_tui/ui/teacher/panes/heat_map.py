"""Students by lessons. Each level has a mark of its own, so colour is never the only signal."""

from textual.binding import Binding
from textual.content import Content

from escola_tui.base.translator import Translator
from escola_tui.classroom.records.summary import Summary
from escola_tui.school.progress import Level
from escola_tui.ui.teacher.in_view import InView
from escola_tui.ui.teacher.names import name_cell
from escola_tui.ui.teacher.panes.details import name_part
from escola_tui.ui.teacher.panes.pane import Pane
from escola_tui.ui.teacher.panes.student_list import listing, nobody
from escola_tui.ui.teacher.store import Board, TeacherStore
from escola_tui.ui.teacher.table import Table
from escola_tui.ui.text import Block, literal

_MARKS: dict[Level, tuple[str, str]] = {
    "confirmed": ("★", "$success on $success 45%"),
    "alone": ("●", "$success on $success 22%"),
    "helped": ("◐", "$warning on $warning 22%"),
    "placed": ("◇", "$primary on $primary 20%"),
    "deferred": ("!", "bold $error on $error 25%"),
    "started": ("▸", "$foreground"),
    "none": ("·", "$muted"),
}


class HeatMap(Pane):
    """The tab with each student's level in each lesson."""

    RELATED = ("pace", "assign", "chart", "report")
    TOPIC = "map"
    DEFAULT_CLASSES = "-full-width"
    BINDINGS = [Binding("left", "column(-1)", priority=True), Binding("right", "column(1)", priority=True)]

    def __init__(self, store: TeacherStore, say: Translator) -> None:
        super().__init__(store, say)
        self._course, self._in_class = store.book.course, store.room is not None
        self._column = 0
        self.table = Table[Summary](lambda summary: summary.student.key, self._row, self._header)

    @property
    def lesson(self) -> str:
        return self._course.order[self._column]

    def on_mount(self) -> None:
        # The last two need no legend, and would take it to a second line.
        self.lead.show(sign + literal(f" {meaning}", "$muted") for sign, meaning in self.marks()[:-2])

    def marks(self) -> list[tuple[Content, str]]:
        return [(literal(*mark), self.say(f"teacher.level_{level}")) for level, mark in _MARKS.items()]

    def show(self, board: Board) -> None:
        if board.summaries:
            self._course = board.summaries[0].course
        self.action_column(0)
        self.table.show(board.listed, nobody(board, self.say, in_class=self._in_class))
        name_part(self.table, listing(board, self.say))

    def in_view(self) -> InView:
        return InView(self.table.current.student.key if self.table.current else None, self.lesson)

    def offers(self) -> dict[str, str]:
        opening = {"enter": "open_student"} if self.table.current else {}
        return {**opening, **({"a": "assign", "p": "pace"} if self._in_class else {}), "v": "chart", "/": "filter"}

    def action_column(self, by: int) -> None:
        self._column = max(0, min(self._column + by, len(self._course.order) - 1))
        self.table.refresh()
        self.post_message(Table.Moved())

    def describe(self, row: Summary) -> None:
        say, mastered = self.say, sum(one.has_mastered(self.lesson) for one in self.table.rows)
        level = literal(f"{row.student.name}: {say(f'study.level_{row.level(self.lesson)}')}")
        in_the_class = say("teacher.mastered_by", count=mastered, total=len(self.table.rows))
        title = f"{self._column + 1}. {self._course.lessons[self.lesson].title(say.locale)}"
        self.details.describe(title, [Block(level + literal(f" · {in_the_class}", "$muted"))])

    def _layout(self, width: int) -> tuple[int, int, range]:
        """The width of a name and of a cell, and the lessons that fit, which follow the cursor."""
        count = len(self._course.order)
        cell = 3 if width - 20 >= 3 * count else 2
        name = max(17, min(26, width - cell * count))
        room = max(1, (width - name) // cell)
        first = max(0, min(self._column - room // 2, count - room))
        return name, cell, range(first, min(count, first + room))

    def _header(self, width: int) -> list[Content]:
        name, cell, columns = self._layout(width)
        header = Content(" " * name)
        for column in columns:
            # Narrow cells have room for a number only now and then: the first, each fifth, and the cursor's.
            is_milestone = abs(column - self._column) > 1 and ((column + 1) % 5 == 0 or column == 0)
            text = str(column + 1) if cell == 3 or is_milestone or column == self._column else ""
            header += literal(text.ljust(2).rjust(cell), "reverse $primary" if column == self._column else "")
        return [header]

    def _row(self, summary: Summary, width: int) -> Content:
        name, cell, columns = self._layout(width)
        row = [name_cell(summary.student, name - 1), Content(" ")]
        for column in columns:
            mark, style = _MARKS[summary.level(self._course.order[column])]
            here = column == self._column and summary is self.table.current
            row.append(literal(f"{mark} ".rjust(cell), "bold $background on $foreground" if here else style))
        return Content("").join(row)
