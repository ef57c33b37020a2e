"""Check again: a pass is recorded on the student's computer, so the teacher may want to see it hold on their own.

Whatever is found, the pass stays one. The teacher is told, and decides.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from threading import Event
from typing import TYPE_CHECKING, Literal, NamedTuple

from escola_tui.base.translator import Translator
from escola_tui.classroom.records.gradebook import Gradebook, OnProgress
from escola_tui.classroom.records.register import Student
from escola_tui.classroom.records.summary import Summary
from escola_tui.classroom.reports.attempts import checks_in
from escola_tui.classroom.reports.statistics import mistake_name
from escola_tui.curriculum.course import Course
from escola_tui.curriculum.task import Task
from escola_tui.school.stored.card import Card
from escola_tui.storage.fact_log import LogEntry

if TYPE_CHECKING:
    from escola_tui.runner.check import Check

_BEST_FIRST = ("holds", "fails_fresh", "fails", "no_code")
_FRESH_SEED = 1_000_003
"""Added to a variant's seed, it gives inputs that the student's own checks never had, the same ones each time."""


@dataclass(frozen=True)
class Recheck:
    """Whether one recorded pass holds on the teacher's computer."""

    student: Student
    exercise: str
    code: str = ""
    task: Task | None = None
    result: "Check | None" = None
    """None when the record has no passing code."""

    @property
    def verdict(self) -> Literal["holds", "fails_fresh", "fails", "no_code"]:
        if self.result is None:
            return "no_code"
        if self.result.passed:
            return "holds"
        return "fails_fresh" if self.result.failed_on_generated else "fails"

    def sentence(self, course: Course, say: Translator, *, with_id: bool = False) -> str:
        """`with_id` is for the command line, where the id is what one types."""
        name = course.exercise_title(self.exercise, say.locale)
        if with_id:
            name = f"{name} [{self.exercise}]" if course.exercises[self.exercise].title else self.exercise
        fault = self.result.fault if self.result else ""
        cause = mistake_name(course, self.exercise, fault or "failed", say)
        return say(f"classroom.recheck_{self.verdict}", exercise=name, cause=cause)

    def card(self, say: Translator) -> Card | None:
        """The failing case, as a student would be shown it."""
        from escola_tui.runner.feedback.cards import check_card

        if self.task and self.result and not self.result.passed:
            return check_card(self.task, self.code, self.result, say)
        return None


class _HandedIn(NamedTuple):
    """Code that was recorded as passing, and the variant that it was written for."""

    exercise: str
    locale: str
    seed: int
    code: str


def must_ask(course: Course) -> bool:
    """Whether the kernel cannot confine the students' code here. If so, ask with `classroom.recheck_unconfined`."""
    from escola_tui.runner.process.runtimes import require
    from escola_tui.runner.process.sandbox import confinement

    require(course.file.language)
    return confinement() != "kernel"


def check_again(
    book: Gradebook,
    students: Collection[str] | None = None,
    exercises: Collection[str] | None = None,
    on_progress: OnProgress | None = None,
    stop: Event | None = None,
    among: Sequence[Summary] | None = None,
) -> list[Recheck]:
    """Check each recorded pass of those students (by key) and exercises; after `stop`, return those so far.

    The students are taken from `among`, by default those who are in the class now.
    """
    from escola_tui.runner.check import check

    course = book.course

    @cache
    def run(one: _HandedIn) -> tuple[Task, "Check"]:
        task = course.task(one.exercise, one.locale, one.seed)
        return task, check(task, one.code, stop=stop, seed=one.seed + _FRESH_SEED)

    passes = [
        (summary.student, [name for name in summary.passed if exercises is None or name in exercises])
        for summary in (book.summaries() if among is None else among)
        if students is None or summary.student.key in students
    ]
    total = sum(len(passed) for _, passed in passes)
    rechecks: list[Recheck] = []
    for student, passed in passes:
        handed_in = _handed_in(book.entries(student.key)) if passed else []
        for exercise in passed:
            best = Recheck(student, exercise)
            for one in (one for one in handed_in if one.exercise == exercise):
                tried = Recheck(student, exercise, one.code, *run(one))
                best = min(best, tried, key=lambda recheck: _BEST_FIRST.index(recheck.verdict))
                if best.verdict == "holds":
                    break
            if stop and stop.is_set():
                return rechecks
            rechecks.append(best)
            if on_progress:
                on_progress(len(rechecks), total)
    return rechecks


def _handed_in(entries: Sequence[LogEntry]) -> list[_HandedIn]:
    """Return the checks recorded as passing, latest first."""
    found = []
    upgraded = {entry.writer for entry in entries if entry.format > 1}
    for logged in checks_in(entries):
        if (fact := logged.check).passed:
            seed = logged.seed
            # A seat of the first release knows no variants, and set the exercise as its author wrote it.
            seeds = [0, seed] if seed and logged.entry.writer not in upgraded else [seed]
            found += [_HandedIn(fact.exercise, fact.locale, one, fact.code) for one in seeds]
    return found[::-1]
