"""The class's exams."""

from textual.content import Content

from escola_tui.base.translator import Translator
from escola_tui.classroom.records.plan import Exam
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.classroom.teacher.exams import wording
from escola_tui.classroom.teacher.exams.book import ExamState
from escola_tui.classroom.teacher.typed_values import number_text
from escola_tui.ui.teacher.in_view import InView
from escola_tui.ui.teacher.panes.details import section
from escola_tui.ui.teacher.panes.pane import Pane
from escola_tui.ui.teacher.store import Board, TeacherStore
from escola_tui.ui.teacher.table import Table, cells
from escola_tui.ui.text import Block, literal, with_code

STATE_MARKS: dict[ExamState, tuple[str, str]] = {
    "open": ("●", "bold $success"),
    "draft": ("○", "$foreground"),
    "closed": ("■", "$muted"),
}
EXAM_KEYS: dict[ExamState, dict[str, str]] = {
    "draft": {"g": "start_exam", "r": "edit_exam"},
    "open": {"f": "close_exam"},
    "closed": {"g": "make_up"},
}
_Row = tuple[Exam, ExamState]


def state_label(state: ExamState, say: Translator) -> Content:
    mark, style = STATE_MARKS[state]
    return literal(f"{mark} {say(f'exam.state_{state}')}", style)


def size_of(exam: Exam, say: Translator) -> str:
    return say("exam.size", count=len(exam.exercises), minutes=exam.minutes, scale=number_text(exam.scale, say))


class ExamList(Pane):
    """The tab with a row for each exam: the open ones, those still to give, and then those that are over."""

    RELATED = ("new_exam", "start_exam", "close_exam", "make_up", "own_exercise")
    TOPIC = "exams"

    def __init__(self, store: TeacherStore, room: Classroom, say: Translator) -> None:
        super().__init__(store, say)
        self.lead.display = False
        self._room = room
        self.table = Table[_Row](lambda row: row[0].id, self._row, self._header)

    def show(self, board: Board) -> None:
        rows = [(exam, self._room.exams.state(exam)) for exam in self._room.exams.all()]
        self.table.show(sorted(rows, key=lambda row: list(STATE_MARKS).index(row[1])), self.say("teacher.no_exams"))

    def in_view(self) -> InView:
        return InView(exam=self.table.current[0].id if self.table.current else None)

    def offers(self) -> dict[str, str]:
        if not self.table.current:
            return {"+": "new_exam"}
        return {"enter": "open_exam", "+": "new_exam", **EXAM_KEYS[self.table.current[1]]}

    def describe(self, row: _Row) -> None:
        say, room, (exam, state) = self.say, self._room, row
        questions = [Block(literal(line)) for line in wording.questions(room.course, room.plan, exam, say)]
        next_step = Block(with_code(say(f"dashboard.exam_{state}"), "$warning" if state == "open" else "$muted"))
        in_full = [Block(state_label(state, say)), Block(literal(size_of(exam, say))), Block(), next_step]
        in_full += section(say("teacher.tab_questions"), questions)
        self.details.describe(exam.name, [next_step, *questions], lambda: in_full)

    def _header(self, width: int) -> list[Content]:
        names = ("exam", "status", "size", "term")
        return [self._fitted(width, *(literal(self.say(f"teacher.column_{n}")) for n in names))]

    def _row(self, row: _Row, width: int) -> Content:
        say, (exam, state) = self.say, row
        terms = say.join([term.name for term in self._room.plan.all_terms().values() if exam.id in term.exams])
        return self._fitted(
            width,
            literal(exam.name),
            state_label(state, say),
            literal(size_of(exam, say) if width > 95 else f"{len(exam.exercises)} · {exam.minutes} min", "$muted"),
            literal(
                terms or say("teacher.in_no_term"), "" if terms else "$warning" if self._room.terms.all() else "$muted"
            ),
        )

    def _fitted(self, width: int, *texts: Content) -> Content:
        size = 36 if width > 95 else 12
        return cells(*zip(texts, (width - 14 - size - 20 - 6, 14, size, 20), strict=True))
