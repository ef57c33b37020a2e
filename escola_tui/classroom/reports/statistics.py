"""The class as a whole: how each exercise went, the code behind each count, and progress over time."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from escola_tui.base.text import one_line
from escola_tui.base.translator import Translator, has
from escola_tui.classroom.records.gradebook import Gradebook
from escola_tui.classroom.records.register import Student
from escola_tui.classroom.records.summary import Summary
from escola_tui.classroom.records.tally import mistake_of
from escola_tui.curriculum.course import Course
from escola_tui.school.stored.facts import Checked, Diagnosed
from escola_tui.school.stored.state import Diagnosis
from escola_tui.storage.fact_log import LogEntry


@dataclass(frozen=True)
class MistakeCount:
    """How often one mistake was made in an exercise."""

    key: str
    """For `mistake_name` and `exercise_attempts`."""
    checks: int
    students: int


@dataclass(frozen=True)
class ExerciseStatistics:
    """How one exercise went for a class."""

    exercise: str
    lesson: str
    tried: int
    """Students who checked it at least once."""
    passed: int
    helped: int
    """Of those who passed."""
    guided: int
    """Of those who were helped: they passed with a puzzle."""
    deferred: int
    excused: int
    attempts: int
    mistakes: tuple[MistakeCount, ...]
    """The one that the most students made first."""

    @property
    def pass_rate(self) -> float | None:
        return self.passed / self.tried if self.tried else None

    @property
    def attempts_each(self) -> float | None:
        return self.attempts / self.tried if self.tried else None


@dataclass(frozen=True)
class Attempt:
    """One check by one student."""

    student: Student
    at: datetime
    check: Checked
    """With the code, and the card that the student saw."""
    diagnosis: Diagnosis | None


class RecordedDiagnoses:
    """The diagnoses in a log, each found by the failed check that it explains."""

    def __init__(self, entries: Iterable[LogEntry]) -> None:
        found = (entry.fact.diagnosis for entry in entries if isinstance(entry.fact, Diagnosed))
        self._by_code = {(diagnosis.exercise, diagnosis.code): diagnosis for diagnosis in found}

    def of(self, check: Checked) -> Diagnosis | None:
        return None if check.passed else self._by_code.get((check.exercise, check.code))


def exercises_in_order(course: Course) -> list[str]:
    return [exercise.id for lesson in course.every_lesson for exercise in course.lessons[lesson].file.exercises]


def exercise_statistics(course: Course, summaries: Sequence[Summary]) -> list[ExerciseStatistics]:
    """Return the statistics of every exercise, in the course's order. It reads no log."""
    return [_statistics(course, exercise, summaries) for exercise in exercises_in_order(course)]


def exercise_attempts(
    book: Gradebook, exercise: str, mistake: str | None = None, student: str | None = None
) -> list[Attempt]:
    """The real checks behind a count, by student and then in order. It reads the logs of those who made them."""
    found = []
    for summary in book.summaries():
        tally = summary.tally
        counted = exercise in tally.attempts if mistake is None else mistake in tally.mistakes.get(exercise, {})
        if counted and student in (None, summary.student.key):
            entries = book.entries(summary.student.key)
            diagnoses = RecordedDiagnoses(entries)
            found += [
                Attempt(summary.student, entry.at, check, diagnoses.of(check))
                for entry in entries
                if isinstance(check := entry.fact, Checked) and check.exercise == exercise and not check.by_tutor
                if mistake is None or (not check.passed and mistake_of(check) == mistake)
            ]
    return found


def mistake_name(course: Course, exercise: str, key: str, say: Translator) -> str:
    """The course's own message for a known mistake, else a phrase for the fault. Code stands between backticks."""
    kind, _, detail = key.partition(":")
    known = course.task(exercise, say.locale).mistakes if exercise in course.exercises else ()
    if kind == "known" and detail in map(str, range(len(known))):
        return one_line(known[int(detail)].message)
    if has(f"classroom.fault_{kind}"):
        return say(f"classroom.fault_{kind}", name=one_line(detail))
    return one_line(key)


def progress_over_time(summaries: Sequence[Summary]) -> list[tuple[date, float]]:
    """Each day from the first mastered lesson until today, with the lessons that a student had mastered on average."""
    days = Counter(
        day
        for summary in summaries
        for lesson, day in summary.tally.mastered_on.items()
        if lesson in summary.course.order
    )
    if not days:
        return []
    first, last = min(days), max(*days, summaries[0].now.astimezone().date())
    total, points = 0, []
    for day in (first + timedelta(days=offset) for offset in range((last - first).days + 1)):
        total += days[day]
        points.append((day, total / len(summaries)))
    return points


def _statistics(course: Course, exercise: str, summaries: Sequence[Summary]) -> ExerciseStatistics:
    outcomes: Counter[str] = Counter()
    checks: Counter[str] = Counter()
    students: Counter[str] = Counter()
    tried = attempts = 0
    for summary in summaries:
        outcome, own = summary.outcomes.get(exercise, "open"), summary.tally.attempts.get(exercise, 0)
        outcomes[outcome] += 1
        tried += own > 0 or outcome in ("alone", "helped")
        attempts += own
        for key, count in summary.tally.mistakes.get(exercise, {}).items():
            checks[key] += count
            students[key] += 1
    commonest = sorted(checks, key=lambda key: (-students[key], -checks[key], key))
    return ExerciseStatistics(
        exercise,
        course.lesson_of[exercise],
        tried,
        passed=outcomes["alone"] + outcomes["helped"],
        helped=outcomes["helped"],
        guided=sum(exercise in summary.tally.guided for summary in summaries),
        deferred=outcomes["deferred"],
        excused=outcomes["excused"],
        attempts=attempts,
        mistakes=tuple(MistakeCount(key, checks[key], students[key]) for key in commonest),
    )
