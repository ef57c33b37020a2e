"""The code with which a student passed each exercise. It is on the log, and not in the state."""

from dataclasses import dataclass

from escola_tui.base.errors import DiskFault
from escola_tui.curriculum.course import Course
from escola_tui.curriculum.task import Task
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.state import State
from escola_tui.storage.fact_log import FactLog, LogEntry, in_order, parse

# Only lines with one of these are parsed, which spares nearly all of a year's log.
_MARKS = (b'"passed":true', b'"variant_chosen"', b'"exercise_reset"')


@dataclass(frozen=True)
class Solved:
    """A passing program, with the variant of the exercise that it was written for."""

    task: Task
    code: str


def passed_code(course: Course, state: State, log: FactLog) -> dict[str, Solved]:
    """The latest passing code of each passed exercise, in the course's order."""
    seeds: dict[str, int] = {}
    latest: dict[str, tuple[str, str, int]] = {}
    for entry in in_order(_entries(log)):
        match entry.fact:
            case f.VariantChosen(exercise=exercise, seed=seed):
                seeds[exercise] = seed
            case f.ExerciseReset(exercise=exercise):
                seeds[exercise] = 0
            case f.Checked(passed=True) as check:
                latest[check.exercise] = check.code, check.locale, seeds.get(check.exercise, 0)
    found = {}
    for lesson in course.every_lesson:
        for name in (exercise.id for exercise in course.lessons[lesson].file.exercises):
            work = state.work_on(name)
            if work.solved and work.draft and name not in latest:  # The log has lost the check.
                latest[name] = work.draft, work.locale or course.file.locales[0], work.seed
            if work.passed and name in latest:
                code, locale, seed = latest[name]
                found[name] = Solved(course.task(name, locale, seed), code)
    return found


def _entries(log: FactLog) -> list[LogEntry]:
    try:
        with log.path.open("rb") as file:
            lines = [line for line in file if any(mark in line for mark in _MARKS)]
    except FileNotFoundError:
        return []
    except OSError as error:
        raise DiskFault(log.path, error) from error
    return [entry for line in lines if (entry := parse(line, log.path))]
