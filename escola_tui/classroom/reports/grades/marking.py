"""Works out a term's grade for each student, and keeps every part of the sum."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal, Protocol

from escola_tui.base.errors import BadInput
from escola_tui.classroom.records.gradebook import OnProgress
from escola_tui.classroom.records.marks import ExamResult, rounded
from escola_tui.classroom.records.plan import ClassPlan, GradeOverride, Term
from escola_tui.classroom.records.register import Student
from escola_tui.classroom.records.summary import Summary
from escola_tui.curriculum.course import Course

Mark = Literal["passed", "credited", "placed", "missing", "redo", "after_end", "excused"]


class GradedClass(Protocol):
    """What grading needs of a class."""

    @property
    def plan(self) -> ClassPlan: ...

    def summaries(self, *, with_left: bool = False) -> list[Summary]: ...

    def exam_results(self, exam: str, on_progress: OnProgress | None = None, /) -> list[ExamResult]: ...


@dataclass(frozen=True)
class GradedExercise:
    """What one exercise earned."""

    exercise: str
    mark: Mark
    credit: float | None
    """From 0 to 1. None leaves it out of the sum."""
    late: bool = False
    guided: bool = False
    on: date | None = None


@dataclass(frozen=True)
class GradedExam:
    """What one exam earned."""

    name: str
    scale: float
    grade: float | None
    """None for a student who has not sat it."""
    counts: bool
    """It doesn't until the student has been called to it. From then on, being absent is a zero."""

    @property
    def share(self) -> float:
        return (self.grade or 0) / self.scale


@dataclass(frozen=True)
class GradePart:
    """The exercises or the exams, as they enter the sum."""

    kind: Literal["exercises", "exams"]
    earned: float
    possible: int
    weight: float
    """From 0 to 1. The weights of a grade's parts add up to 1."""

    @property
    def share(self) -> float:
        return self.earned / self.possible


@dataclass(frozen=True)
class TermGrade:
    """One student's grade in a term."""

    summary: Summary
    term: Term
    exercises: tuple[GradedExercise, ...]
    exams: tuple[GradedExam, ...]
    override: GradeOverride | None = None
    has_left: bool = False

    @property
    def student(self) -> Student:
        return self.summary.student

    @property
    def parts(self) -> list[GradePart]:
        """A part with nothing that counts gives its weight to the other."""
        credits = [one.credit for one in self.exercises if one.credit is not None]
        shares = [one.share for one in self.exams if one.counts]
        exercises, exams = self.term.exercises_weight * bool(credits), self.term.exams_weight * bool(shares)
        if not exercises + exams:
            exercises, exams = bool(credits) and not self.exams, 0
        parts = [
            GradePart("exercises", sum(credits), len(credits), exercises / (exercises + exams or 1)),
            GradePart("exams", sum(shares), len(shares), exams / (exercises + exams or 1)),
        ]
        return [part for part in parts if part.possible]

    @property
    def has_work(self) -> bool:
        tally = self.summary.tally
        sat_an_exam = any(exam.grade is not None for exam in self.exams)
        return bool(tally.levels or tally.attempts or tally.passes or sat_an_exam)

    def computed(self, scale: float | None = None) -> float | None:
        """What the rules give, or None for a student with no work, or with nothing that counts."""
        if not self.has_work or not any(part.weight for part in self.parts):
            return None
        return rounded(sum(part.share * part.weight for part in self.parts) * (scale or self.term.scale))

    def grade(self, scale: float | None = None) -> float | None:
        """The teacher's override, or else what the rules give. By default it is on the term's own scale."""
        return rounded(self.override.on_scale(scale or self.term.scale)) if self.override else self.computed(scale)


def term_grades(
    room: GradedClass, term: Term, on_progress: OnProgress | None = None, *, with_left: bool = False
) -> list[TermGrade]:
    """Return the grades in the order of the roll. An exam that is not marked yet is marked now, by running code."""
    plan = room.plan
    exams = [exam for name in term.exams if (exam := plan.all_exams().get(name))]
    results = [{one.student.key: one for one in room.exam_results(exam.id, on_progress)} for exam in exams]
    overrides, left = plan.overrides_of(term), plan.left()
    grades = []
    for summary in room.summaries(with_left=with_left):
        key = summary.student.key
        sat = tuple(_exam(exam.name, exam.scale, marked, key) for exam, marked in zip(exams, results, strict=True))
        exercises = graded_exercises(summary, term)
        grades.append(TermGrade(summary, term, exercises, sat, overrides.get(key), has_left=key in left))
    return grades


def lessons_of(term: Term, course: Course) -> Sequence[str]:
    for lesson in (term.first, term.last):
        if lesson not in course.order:
            raise BadInput("grades.lesson_gone", term=term.name, lesson=lesson)
    first, last = sorted(map(course.order.index, (term.first, term.last)))
    return course.order[first : last + 1]


def graded_exercises(summary: Summary, term: Term) -> tuple[GradedExercise, ...]:
    """Mark what a student owes in the term's lessons, and whatever else of those lessons they were assigned."""
    course, today = summary.course, summary.now.astimezone().date()
    begun = [one for one in summary.assigned if one.start is None or one.start <= today]
    singles = [exercise for assignment in begun for exercise in assignment.singles]
    counted = (
        exercise
        for lesson in lessons_of(term, course)
        for exercise in (*summary.owed(lesson), *(name for name in singles if course.lesson_of.get(name) == lesson))
    )
    return tuple(_exercise(summary, term, exercise) for exercise in dict.fromkeys(counted))


def _exercise(summary: Summary, term: Term, exercise: str) -> GradedExercise:
    lesson, outcome = summary.course.lesson_of[exercise], summary.outcomes.get(exercise)
    assignments = [one for one in summary.assigned if lesson in one.lessons or exercise in one.singles]
    if outcome == "excused":
        return GradedExercise(exercise, "excused", None)
    if not summary.has_passed(exercise):
        # An assigned lesson is taught even if it was placed, so it is owed.
        if summary.level(lesson) == "placed" and not assignments:
            return GradedExercise(exercise, "placed", {"zero": 0, "full": 1, "omit": None}[term.placed])
        return GradedExercise(exercise, "missing", 0)
    on, guided = summary.passed_on.get(exercise), exercise in summary.tally.guided
    late = bool(on and assignments and assignments[-1].is_late_on(on))
    if redo := summary.redos(term.ends).get(exercise):
        if not (again := summary.tally.redone.get(redo.id)):
            return GradedExercise(exercise, "redo", 0, late, guided, on)
        on, guided, late = again.on, again.guided, late or (redo.due is not None and again.on > redo.due)
    if on and term.ends and on > term.ends:
        return GradedExercise(exercise, "after_end", 0, late, guided, on)
    credit = (term.late if late else 1) * (term.guided if guided else 1)
    return GradedExercise(
        exercise, "credited" if exercise in summary.tally.credited else "passed", credit, late, guided, on
    )


def _exam(name: str, scale: float, results: Mapping[str, ExamResult], student: str) -> GradedExam:
    if not (result := results.get(student)):
        return GradedExam(name, scale, None, counts=False)
    counts = result.grade is not None or result.presence.attendance != "not_called"
    return GradedExam(name, result.scale, result.grade, counts)
