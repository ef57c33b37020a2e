"""What one student has done of the course, and what they owe: by its lessons, the assignments and the redos."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property

from escola_tui.classroom.records.assignments import (
    Assigned,
    AssignmentStanding,
    current_assignments,
)
from escola_tui.classroom.records.register import Sent, Student
from escola_tui.classroom.records.tally import Tally
from escola_tui.curriculum.course import Course
from escola_tui.school.progress import Level
from escola_tui.school.stored.directives import (
    Directive,
    Excuse,
    Redo,
    format_of,
)
from escola_tui.school.stored.state import Outcome


@dataclass(frozen=True)
class StudentCoursework:
    """One student's tally, read against the course, the directives and the time."""

    student: Student
    course: Course
    tally: Tally
    joined: bool
    sent: Sequence[Sent]
    """All that was sent to this student, by serial."""
    now: datetime

    @cached_property
    def directives(self) -> list[Directive]:
        return [sent.directive for sent in self.sent]

    @cached_property
    def waiting(self) -> list[Directive]:
        """The directives that were sent and are not yet known to have arrived."""
        obeyed = set(self.tally.obeyed)
        # A seat of the first release never receives the newer kinds, so those would be waiting for ever.
        return [one for one in self.directives if one.id not in obeyed and format_of(one) == 1]

    def level(self, lesson: str) -> Level:
        found = self.tally.levels.get(lesson, "none")
        if found == "deferred" and not any(self.course.lesson_of[name] == lesson for name in self.deferred):
            return "helped"  # An excuse is on its way.
        return found

    def has_mastered(self, lesson: str) -> bool:
        return self.level(lesson) not in ("none", "started", "deferred")

    @cached_property
    def outcomes(self) -> dict[str, Outcome]:
        """The outcome of each exercise that isn't open. An excuse counts from when it is sent."""
        found = self.tally.outcomes
        excused = (directive.exercise for directive in self.waiting if isinstance(directive, Excuse))
        return found | {name: "excused" for name in excused if found.get(name) not in ("alone", "helped")}

    @property
    def passed(self) -> list[str]:
        return self._with_outcome("alone", "helped")

    @property
    def deferred(self) -> list[str]:
        return self._with_outcome("deferred")

    @property
    def excused(self) -> list[str]:
        return self._with_outcome("excused")

    @property
    def guided(self) -> list[str]:
        """The part of `passed` that took a puzzle."""
        return [name for name in self.passed if name in self.tally.guided]

    @property
    def put_off(self) -> list[str]:
        """The lessons that the student went past by deferring an exercise."""
        return [lesson for lesson in self.course.every_lesson if self.level(lesson) == "deferred"]

    @cached_property
    def optional(self) -> set[str]:
        """The exercises that the course gained behind the student. They count only once passed or assigned."""
        offered = (self.course.lessons[name] for name in self.tally.offered if name in self.course.lessons)
        unpassed = {
            exercise.id for lesson in offered for exercise in lesson.required if not self.has_passed(exercise.id)
        }
        return unpassed.union(self.tally.added).difference(*((*one.named, *one.singles) for one in self.assigned))

    @property
    def mastered(self) -> int:
        """How many of the lessons of `course.order`."""
        return sum(map(self.has_mastered, self.course.order))

    @property
    def lessons(self) -> list[str]:
        """Those of `course.order` that the student is expected to take."""
        return [lesson for lesson in self.course.order if lesson not in self.tally.offered]

    def has_passed(self, exercise: str) -> bool:
        """Whether an exercise was passed, or a harder one stands for it."""
        return self.outcomes.get(exercise) in ("alone", "helped") or exercise in self.tally.credited

    @cached_property
    def assigned(self) -> list[Assigned]:
        return current_assignments(self.sent)

    @cached_property
    def assignments(self) -> list[AssignmentStanding]:
        """Those in force, the ones that have yet to start included."""
        return [self._standing(assignment) for assignment in self.assigned]

    @property
    def overdue(self) -> list[AssignmentStanding]:
        return [assignment for assignment in self.assignments if assignment.overdue]

    @property
    def overdue_lessons(self) -> list[str]:
        lessons = (lesson for late in self.overdue for lesson in late.assignment.lessons)
        return [name for name in dict.fromkeys(lessons) if name in self.course.lessons and not self._is_taught(name)]

    @cached_property
    def passed_on(self) -> dict[str, date]:
        """The day of each first pass. An exercise for which a harder one stands has that one's."""
        days = self.tally.passed_on
        for exercise in filter(self.course.lesson_of.__contains__, self.tally.credited):
            harder = self.course.lessons[self.course.lesson_of[exercise]].with_role("harder")
            if passes := [days[one.id] for one in harder if one.id in days and self.outcomes.get(one.id) == "alone"]:
                days[exercise] = min(passes)
        return days

    def owed(self, lesson: str) -> list[str]:
        """The required exercises of a lesson that count for this student."""
        return [exercise.id for exercise in self.course.lessons[lesson].required if exercise.id not in self.optional]

    def redos(self, until: date | None = None) -> dict[str, Redo]:
        """By exercise, the last redo that was asked up to a day. A later excuse lifts it."""
        found: dict[str, Redo] = {}
        for sent in self.sent:
            if isinstance(directive := sent.directive, Redo) and sent.at.astimezone().date() <= (until or date.max):
                found[directive.exercise] = directive
            elif isinstance(directive, Excuse):
                found.pop(directive.exercise, None)
        return found

    @property
    def to_redo(self) -> list[str]:
        return [exercise for exercise, redo in self.redos().items() if redo.id not in self.tally.redone]

    def _standing(self, assignment: Assigned) -> AssignmentStanding:
        lessons = [lesson for lesson in assignment.lessons if lesson in self.course.lessons]
        singles = [exercise for exercise in assignment.singles if exercise in self.course.exercises]
        exercises = tuple(dict.fromkeys((*(name for lesson in lessons for name in self.owed(lesson)), *singles)))
        missing = tuple(name for name in exercises if not self._is_met(name))
        done = not missing and all(map(self._is_taught, lessons))
        overdue = not done and assignment.due is not None and assignment.due < self.now.astimezone().date()
        late = any(assignment.is_late_on(self.passed_on[name]) for name in exercises if name in self.passed_on)
        return AssignmentStanding(assignment, exercises, missing, done, overdue, late)

    def _is_met(self, exercise: str) -> bool:
        return self.has_passed(exercise) or self.outcomes.get(exercise) == "excused"

    def _is_taught(self, lesson: str) -> bool:
        """Whether an assigned lesson is done. It is taught even if it was placed."""
        owed = self.owed(lesson)
        return all(map(self._is_met, owed)) if owed else self.has_mastered(lesson) and self.level(lesson) != "placed"

    def _with_outcome(self, *wanted: Outcome) -> list[str]:
        return [name for name, outcome in self.outcomes.items() if outcome in wanted and name in self.course.exercises]
