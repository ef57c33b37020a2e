"""One exam: who is where in it while it runs, everyone's marks once it is over, and its questions."""

import statistics
from collections import Counter
from dataclasses import replace
from functools import partial

from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Static

from escola_tui.base.errors import EscolaError
from escola_tui.base.text import one_line
from escola_tui.base.threads import in_daemon_thread
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.marks import Attendance, ExamResult
from escola_tui.classroom.records.plan import AskedExercise, Exam
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.classroom.teacher.exams import wording
from escola_tui.classroom.teacher.exams.book import ExamState
from escola_tui.classroom.teacher.exams.papers import asked_exercises, task_of
from escola_tui.classroom.teacher.typed_values import number_text
from escola_tui.ui.markdown import markdown
from escola_tui.ui.teacher.browser import Browser, Item
from escola_tui.ui.teacher.in_view import InView
from escola_tui.ui.teacher.names import name_cell
from escola_tui.ui.teacher.numbered_code import numbered_code
from escola_tui.ui.teacher.panes.details import section
from escola_tui.ui.teacher.panes.exams import EXAM_KEYS, size_of, state_label
from escola_tui.ui.teacher.panes.grades import BY_HAND
from escola_tui.ui.teacher.panes.pane import Pane
from escola_tui.ui.teacher.panes.student_list import STATUS_MARKS
from escola_tui.ui.teacher.store import Board, TeacherStore
from escola_tui.ui.teacher.table import Table, cells
from escola_tui.ui.teacher.tabs import TabbedScreen, trail
from escola_tui.ui.text import Block, literal

# While an exam is open the rows come in this order, so that whoever cannot begin is on top.
_MARKS: dict[Attendance, tuple[str, str]] = {
    "too_old": ("!", "bold $error"),
    "not_heard": ("?", "$warning"),
    "taken": ("○", "$warning"),
    "writing": ("●", "$success"),
    "time_up": ("■", "$secondary"),
    "handed_in": ("✔", "$primary"),
    "absent": ("✘", "$muted"),
    "not_called": ("·", "$muted"),
}
_HAND = STATUS_MARKS["hand"]
_NOTICED = literal("⚑", "$warning")
_MARK_WIDTH = 4


def _name_width(width: int) -> int:
    return 26 if width > 95 else 18


class ExamRoll(Pane):
    """The tab with a row for each student. Answers are marked only once the exam is closed."""

    TOPIC = "exam"

    def __init__(self, store: TeacherStore, room: Classroom, exam: str, say: Translator) -> None:
        super().__init__(store, say)
        self._room, self._exam = room, exam
        self.state: ExamState = "draft"
        self._needs_leave = False
        self._questions = 0
        self.table = Table[ExamResult](lambda result: result.student.key, self._row, self._header)

    def show(self, board: Board) -> None:
        exam = self._room.plan.all_exams()[self._exam]
        self.state = self._room.exams.state(exam)
        # The minutes left change with no news from anyone.
        self.load(board if self.state == "open" else self.store.stamp, lambda: self._look(exam, self.state))

    def in_view(self) -> InView:
        return InView(self.table.current.student.key if self.table.current else None)

    def offers(self) -> dict[str, str]:
        result, offers = self.table.current, {}
        if result and result.presence.entered:
            offers["enter"] = "answers"
        if result and self._hand_of(result) is not None:
            offers["l"] = "lower"
        if result and self.state == "open":
            offers["x"] = "extra_time"
            if result.presence.attendance == "not_called":
                offers["g"] = "start_exam"
        if result and self.state == "closed":
            offers |= {"v": "allow_code"} if self._needs_leave else {"o": "override"}
        return offers

    def failed(self, error: EscolaError) -> None:
        self.table.show([], error.sentence(self.say))

    def marks(self) -> list[tuple[Content, str]]:
        signs = {name: literal(*_MARKS[name]) for name in ("too_old", "not_heard", "taken")}
        named = {**signs, "noticed": _NOTICED, "by_hand": literal(BY_HAND, "$warning")}
        return [(sign, self.say(f"dashboard.mark_{name}")) for name, sign in named.items()]

    def describe(self, row: ExamResult) -> None:
        say, hand = self.say, self._hand_of(row)
        brief = [] if hand is None else [Block(literal(f"{_HAND[0]} “{one_line(hand)}”", _HAND[1]))]
        brief.append(Block(literal(wording.remarks(row, say))))
        in_full = list(brief)
        for number, answer in enumerate(row.answers, 1):
            title, score = f"{number}. {answer.title}", wording.score(answer, say)
            brief.append(Block(literal(title) + literal(f" · {score}", "$muted")))
            in_full += section(title, [Block(literal(score))])
        self.details.describe(row.student.name, brief, lambda: in_full)

    def _hand_of(self, result: ExamResult) -> str | None:
        """What a student who has a hand up is asking: the teacher is on this screen for as long as the exam runs."""
        summary = self.store.board.summary_of(result.student.key)
        return summary.hand if summary and self.state == "open" else None

    async def _look(self, exam: Exam, state: ExamState) -> None:
        say, exams, results = self.say, self._room.exams, []
        self._needs_leave = state == "closed" and not await self.store.may_run_code()
        if state == "closed" and not self._needs_leave:
            results = await self.store.counting("exam.marking", lambda tell: exams.results(exam.name, tell))
        elif state != "draft":
            results = [ExamResult(one, exam.scale) for one in await in_daemon_thread(lambda: exams.presence(exam.name))]
        if state == "open":
            results.sort(key=lambda one: (self._hand_of(one) is None, list(_MARKS).index(one.presence.attendance)))
        self._questions = max((len(result.answers) for result in results), default=0)
        self.table.show(results, say("teacher.exam_not_begun"))
        counts = Counter(result.presence.attendance for result in results)
        parts = [
            literal(f"{mark} {say(f'teacher.attendance_{name}')}: {counts[name]}", style)
            for name, (mark, style) in _MARKS.items()
            if counts[name]
        ]
        if grades := [result.grade for result in results if result.grade is not None]:
            parts.append(literal(say("teacher.mean", mean=number_text(statistics.fmean(grades), say)), "bold"))
        self.lead.show(parts)

    def _header(self, width: int) -> list[Content]:
        say = self.say
        marks = [say("exam.column_question", number=number + 1) for number in range(self._questions)]
        name, status = (literal(say(f"teacher.column_{column}")) for column in ("name", "status"))
        return [self._fitted(width, name, literal(say("exam.column_grade").rjust(5)), marks, status)]

    def _row(self, result: ExamResult, width: int) -> Content:
        say, presence = self.say, result.presence
        mark, style = _MARKS[presence.attendance]
        grade = literal(wording.grade(result, say).rjust(5), "bold")
        return self._fitted(
            width,
            name_cell(result.student, _name_width(width)),
            grade + literal(BY_HAND if result.override else "", "$warning"),
            [number_text(answer.earned, say) for answer in result.answers],
            literal("" if self._hand_of(result) is None else f"{_HAND[0]} {say('classroom.status_hand')} ", _HAND[1])
            + (_NOTICED + " " if presence.irregularities else Content(""))
            + literal(f"{mark} {wording.standing(presence, say)}", style),
        )

    def _fitted(self, width: int, name: Content, grade: Content, marks: list[str], status: Content) -> Content:
        names, grades = _name_width(width), 6 if self.state == "closed" and not self._needs_leave else 0
        shown = min(self._questions, max(0, (width - names - 24) // (_MARK_WIDTH + 2)))
        columns = [(literal(mark.rjust(_MARK_WIDTH)), _MARK_WIDTH) for mark in [*marks, *[""] * shown][:shown]]
        rest = width - names - 2 - (grades and grades + 2) - shown * (_MARK_WIDTH + 2)
        return cells((name, names), (grade, grades), *columns, (status, rest))


class ExamScreen(TabbedScreen):
    """An exam's students and its questions. It closes by itself when the exam is removed."""

    BINDINGS = [Binding("escape,q", "app.pop_screen")]
    TOPIC = "exam"

    def __init__(self, store: TeacherStore, room: Classroom, exam: Exam, class_name: str, say: Translator) -> None:
        self._room, self.exam_id = room, exam.id
        self._roll, self._questions = ExamRoll(store, room, exam.id, say), Browser()
        self._shown: Exam | None = None
        tabs = {say("teacher.tab_roll"): self._roll, say("teacher.tab_questions"): self._questions}
        super().__init__(store, trail(class_name, exam.name), tabs)
        if room.exams.state(exam) == "draft":
            self.tab = self._questions

    def above(self) -> ComposeResult:
        yield Static(id="particulars")

    def in_view(self) -> InView:
        return replace(super().in_view(), exam=self.exam_id)

    def related(self) -> tuple[str, ...]:
        return {
            "draft": ("start_exam", "edit_exam", "remove_exam"),
            "open": ("extra_time", "close_exam", "start_exam"),
            "closed": ("override", "make_up", "copying", "edit_exam", "mark_again"),
        }[self._roll.state]

    def offers(self) -> dict[str, str]:
        return super().offers() | EXAM_KEYS[self._roll.state]

    def own_keys(self) -> list[tuple[str, str]]:
        return [("escape", self.app.say("ui.go_back"))]

    def on_mount(self) -> None:
        self.watch(self.store, "board", self._follow)

    def on_screen_resume(self) -> None:
        self._follow(self.store.board)

    def _follow(self, board: Board) -> None:
        say, room, exam = self.app.say, self._room, self._room.plan.all_exams().get(self.exam_id)
        if exam is None:
            if self.app.screen is self:
                self.app.pop_screen()
            return
        self._roll.show(board)
        size = literal(f" · {size_of(exam, say)}", "$muted")
        self.query_one("#particulars", Static).update(state_label(self._roll.state, say) + size)
        self.show_keys()
        if exam != self._shown:
            self._shown = exam
            try:
                lines = wording.questions(room.course, room.plan, exam, say)
                questions = zip(lines, asked_exercises(room.course, room.plan, exam), strict=True)
                items = [Item(line, literal(line), partial(self._question, asked)) for line, asked in questions]
                self._questions.table.show(items)
            except EscolaError as error:  # One of its exercises is no longer in the course.
                self._questions.table.show([], error.sentence(say))

    def _question(self, asked: AskedExercise) -> list[Block]:
        say, course = self.app.say, self._room.course
        task = task_of(asked, course, course.locale_for(say.locale), seed=0)
        starter = [Block(), *numbered_code(task.starter, task.language)] if task.starter.strip() else []
        return [*markdown(task.prompt, say), *starter]
