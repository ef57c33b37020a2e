"""The class of `escola teacher --demo`: three weeks of a term, with an exam.

The class, its folder and all that the teacher does are real. The invented students' logs are written directly, as
taking them through the engine would keep the teacher waiting. Everything is under one folder of its own.
"""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from pathlib import Path

from escola_tui.authoring.demo.failed_checks import FailedChecks
from escola_tui.authoring.demo.invented import COMMENTED, OVERRIDDEN, STUDENTS, own_question
from escola_tui.authoring.demo.simulated_student import SimulatedStudent
from escola_tui.base.files import throwaway
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.gradebook import Clock, OnProgress
from escola_tui.classroom.roster.enrolment import Person
from escola_tui.classroom.shared.codes import mailbox_of
from escola_tui.classroom.shared.encrypted_file import Kind, wrap
from escola_tui.classroom.shared.folder import transport_for
from escola_tui.classroom.shared.layout import new_file_name
from escola_tui.classroom.shared.segment import segments_of
from escola_tui.classroom.teacher.classes import create_class
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.curriculum.files import Exercise

MEETINGS = (21, 17, 14, 10, 3, 0)
"""The class had a lesson this many days ago."""
EXAM_DAY = 7
_EXAM_MINUTES = 40


def simulate(root: Path, course: str, say: Translator, clock: Clock, on_progress: OnProgress) -> Classroom:
    """Make the class under `root`, take it through its term so far, and return it collected."""
    with throwaway(root):
        return _SimulatedTerm(root, course, say, clock).run(on_progress)


class _SimulatedTerm:
    """What the teacher did, day by day."""

    def __init__(self, root: Path, course: str, say: Translator, clock: Clock) -> None:
        self._say, self._now = say, clock()
        self._past: datetime | None = self._now - timedelta(days=MEETINGS[0] + 1)
        name = say("demo.name")
        self._room = create_class(root / "teacher", root / "folder", name, course, clock=lambda: self._past or clock())
        self._room.people.enrol([Person(student.name, f"{number:04}") for number, student in enumerate(STUDENTS, 1)])
        failures = FailedChecks(self._room.course, say)
        self._students = {
            one.name: SimulatedStudent(one, self._room.student_called(one.name), self._room.course, failures, say)
            for one in STUDENTS
            if one.ends != "absent"
        }

    def run(self, on_progress: OnProgress) -> Classroom:
        room, say = self._room, self._say
        room.coursework.set_pace(self._lesson(10))
        room.coursework.assign([f"{self._lesson(2)}..{self._lesson(3)}"], due=self._day(12))
        for number, days in enumerate(MEETINGS, 1):
            if days < EXAM_DAY < MEETINGS[number - 2]:
                self._exam()
                room.coursework.assign([self._lesson(5)], due=self._day(-4))
            start = self._go_to(days)
            if days == 0:
                self._comment()
            for student in self._students.values():
                student.arrive(start, room.sent_to(student.student.key))
                student.study(number / len(MEETINGS))
                if days == 0:
                    student.end_today(self._now)
            on_progress(number, len(MEETINGS))
        room.terms.override(say("demo.term_1"), self._students[OVERRIDDEN].student.key, 7, say("demo.override"))
        self._deliver(list(self._students.values()))
        self._past = None
        room.collect()
        return room

    def _exam(self) -> None:
        room, say, name = self._room, self._say, self._say("demo.exam")
        start, question = self._go_to(EXAM_DAY), own_question(room.course, say)
        own = room.own_exercises.save(question.exercise, question.inputs, visible=2, lesson=None)
        room.exams.create(name, [*self._warm_up(), own.id], _EXAM_MINUTES)
        lessons = f"{self._lesson(1)}..{self._lesson(4)}"
        room.terms.save(
            say("demo.term_1"),
            lessons,
            [name],
            exercises_weight=60,
            exams_weight=40,
            late=0.7,
            guided=0.5,
            placed="omit",
        )
        room.terms.save(say("demo.term_2"), f"{self._lesson(5)}..{self._lesson(10)}")
        room.exams.start(name)
        for student in self._students.values():
            if student.invented.answer:
                student.arrive(start, room.sent_to(student.student.key))
                student.sit_exam(own.id, question.answers[student.invented.answer])
        self._past = start + timedelta(minutes=_EXAM_MINUTES + 5)
        room.exams.close(name)

    def _warm_up(self) -> list[str]:
        """An exercise of the first lessons for the exam: one whose results are written out, so that none is run now."""
        course = self._room.course
        return [
            exercise.id
            for lesson in course.order[:4]
            for exercise in course.lessons[lesson].file.exercises
            if isinstance(exercise, Exercise) and exercise.role in ("required", "review")
            if not (exercise.has_variants or exercise.continues)
            if not any(case.as_solution or case.drawing for case in course.task(exercise.id, self._say.locale).cases)
        ][-1:]

    def _comment(self) -> None:
        student = self._students[COMMENTED]
        if passed := student.last_pass:
            exercise, code = passed
            line = len(code.rstrip().split("\n"))
            self._room.coursework.comment(student.student.key, exercise, line, self._say("demo.comment"), code)

    def _deliver(self, students: Sequence[SimulatedStudent]) -> None:
        transport = transport_for(self._room.folder)
        for student in students:
            mailbox = mailbox_of(student.student.code)
            for segment in segments_of(student.entries):
                transport.put(new_file_name(mailbox.address), wrap(Kind.WORK, mailbox, segment))

    def _go_to(self, days_ago: int) -> datetime:
        self._past = self._now - timedelta(days=days_ago, minutes=50)
        return self._past

    def _day(self, days_ago: int) -> date:
        return (self._now - timedelta(days=days_ago)).date()

    def _lesson(self, number: int) -> str:
        """The lesson with this number, or the last of a shorter course."""
        return self._room.course.order[:number][-1]
