"""A term's grades, each with its sum."""

import statistics

from textual.binding import Binding
from textual.content import Content

from escola_tui.base.errors import EscolaError
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.plan import Term
from escola_tui.classroom.reports.grades.explanation import figure, mark_name, sum_of
from escola_tui.classroom.reports.grades.marking import TermGrade, term_grades
from escola_tui.classroom.reports.printable.student_page import current_term
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.ui.teacher.in_view import InView
from escola_tui.ui.teacher.names import name_cell
from escola_tui.ui.teacher.panes.details import marked, section
from escola_tui.ui.teacher.panes.pane import Pane
from escola_tui.ui.teacher.store import Board, TeacherStore
from escola_tui.ui.teacher.table import Table, bar, cells
from escola_tui.ui.teacher.wording import some_names
from escola_tui.ui.text import Block, literal, with_code

BY_HAND = "*"
_PART = 11


def _name_width(width: int) -> int:
    return 30 if width > 95 else 22


def uncounted_exams(room: Classroom, say: Translator) -> str:
    """A sentence that names the exams that were given and count in no term, or nothing."""
    names = [exam.name for exam in room.terms.exams_in_none() if room.exams.state(exam) == "closed"]
    return say("dashboard.uncounted_exams", count=len(names), names=some_names(names, say)) if names else ""


class GradeList(Pane):
    """The tab with a row for each student, in the order of the roll. The side arrows change the term."""

    RELATED = ("export_grades", "override", "edit_term", "new_term", "pages")
    TOPIC = "grades"
    BINDINGS = [Binding("left", "term(-1)", priority=True), Binding("right", "term(1)", priority=True)]

    def __init__(self, store: TeacherStore, room: Classroom, say: Translator) -> None:
        super().__init__(store, say)
        self._room = room
        self.term_id: str | None = None
        self._grades: list[TermGrade] = []
        self._empty = ""
        self._needs_leave = False
        self.table = Table[TermGrade](lambda grade: grade.student.key, self._row, self._header)

    @property
    def term(self) -> Term | None:
        return self._room.plan.all_terms().get(self.term_id or "")

    def show(self, board: Board) -> None:
        if term := self.term or current_term(self._room.terms.all(), board.summaries):
            self.term_id = term.id
            if self._grades and self._grades[0].term.id != term.id:
                self._grades, self._empty = [], ""
            self.load((term.id, self.store.stamp), lambda: self._work_out(term))
        else:
            self._grades, self._empty = [], self.say("teacher.no_terms")
        self._draw()

    def in_view(self) -> InView:
        return InView(self.table.current.student.key if self.table.current else None, term=self.term_id)

    def offers(self) -> dict[str, str]:
        if self.term is None:
            return {"+": "new_term"}
        if not self.table.rows:
            return {**({"v": "allow_code"} if self._needs_leave else {}), "r": "edit_term", "+": "new_term"}
        return {"enter": "grade_sum", "o": "override", "x": "export_grades", "r": "edit_term", "+": "new_term"}

    def failed(self, error: EscolaError) -> None:
        self._grades, self._empty = [], error.sentence(self.say)
        self._draw()

    def action_term(self, by: int) -> None:
        if self.term_id in (terms := [term.id for term in self._room.terms.all()]):
            self.term_id = terms[(terms.index(self.term_id) + by) % len(terms)]
            self.show(self.store.board)

    def marks(self) -> list[tuple[Content, str]]:
        return [(literal(BY_HAND, "$warning"), self.say("dashboard.mark_by_hand"))]

    def describe(self, row: TermGrade) -> None:
        say = self.say
        the_sum = [Block(literal(line)) for line in sum_of(row, say)]

        def in_full() -> list[Block]:
            lost = []
            for one in row.exercises:
                if row.has_work and one.credit is not None and one.credit < 1:
                    title = literal(row.summary.course.exercise_title(one.exercise, say.locale))
                    lost += marked(literal("○", "$warning"), title + literal(f" · {mark_name(one, say)}", "$muted"))
            return [*the_sum, *section(say("dashboard.short_of_full"), lost)]

        self.details.describe(row.student.name, the_sum, in_full)

    async def _work_out(self, term: Term) -> None:
        self._needs_leave = bool(term.exams) and not await self.store.may_run_code()
        grades = []
        if not self._needs_leave:
            grades = await self.store.counting("grades.marking", lambda tell: term_grades(self._room, term, tell))
        if term.id == self.term_id:
            self._grades = grades
            self._empty = self.say("teacher.needs_leave" if self._needs_leave else "classroom.no_students")
            self._draw()

    def _draw(self) -> None:
        say, board, terms = self.say, self.store.board, self._room.terms.all()
        shown = [grade for grade in self._grades if grade.summary.matches(board.wanted)]
        self.table.show(shown, say("teacher.nobody_matches") if self._grades else self._empty)
        lead = []
        if term := self.term:
            place = [one.id for one in terms].index(term.id) + 1
            lead = [literal(term.name, "bold")]
            if len(terms) > 1:
                lead = [literal("← ", "bold $accent") + lead[0] + literal(" →", "bold $accent")]
                lead.append(literal(say("teacher.listed", count=place, total=len(terms)), "$muted"))
            lead.append(literal(say("teacher.out_of", scale=figure(term.scale, say)), "$muted"))
            if figures := [value for grade in self._grades if (value := grade.grade()) is not None]:
                lead.append(literal(say("teacher.mean", mean=figure(statistics.fmean(figures), say)), "$muted"))
            if any(grade.override for grade in shown):
                lead.append(literal(f"{BY_HAND} {say('teacher.set_by_hand')}", "$warning"))
        lines = [literal(" · ", "$muted").join(lead)] if lead else []
        if term and (left_out := uncounted_exams(self._room, say)):
            lines.append(with_code(f"! {left_out}", "$warning"))
        self.lead.show(lines)

    def _header(self, width: int) -> list[Content]:
        say = self.say
        parts = [say("grades.column_exercises"), *(exam.name for exam in self.table.rows[0].exams)]
        grade = literal(say("exam.column_grade").rjust(5))
        return [self._fitted(width, literal(say("teacher.column_name")), grade, parts)]

    def _row(self, grade: TermGrade, width: int) -> Content:
        say, scale, value = self.say, grade.term.scale, grade.grade()
        exercises = next((part.share * scale for part in grade.parts if part.kind == "exercises"), None)
        parts = [figure(exercises if grade.has_work else None, say)]
        parts += [figure(None if exam.grade is None else exam.share * scale, say) for exam in grade.exams]
        mark = literal(figure(value, say).rjust(5), "bold") + literal(BY_HAND if grade.override else " ", "$warning")
        name = name_cell(grade.student, _name_width(width), with_roll=self.store.board.has_rolls)
        share = Content("") if value is None else bar(value / scale, 10, "$primary")
        return self._fitted(width, name, mark + " " + share, parts)

    def _fitted(self, width: int, name: Content, grade: Content, parts: list[str]) -> Content:
        names = _name_width(width)
        each = max(4, min(_PART * 2, (width - names - 19) // len(parts) - 2))
        return cells((name, names), (grade, 17), *((literal(part), each) for part in parts))
