"""How far a student has come, for the progress view and the teacher's grid."""

from datetime import date
from typing import Literal

from escola_tui.base.frozen import frozen
from escola_tui.curriculum.course import Course
from escola_tui.school.planning import requirements
from escola_tui.school.stored.state import State

Level = Literal["none", "started", "placed", "deferred", "helped", "alone", "confirmed"]


@frozen
class Standing:
    """How well one lesson is known, what it still needs, and when it is reviewed."""

    lesson: str
    level: Level
    requires: tuple[str, ...]
    missing: tuple[str, ...]
    review_on: date | None


def level(course: Course, state: State, lesson: str) -> Level:
    """Say how well a lesson is known. A done lesson is `alone` only if every required exercise was."""
    mastery = state.mastery.get(lesson)
    if mastery is None:
        return "started" if state.has_started(lesson) else "none"
    outcomes = {state.work_on(exercise.id).outcome for exercise in course.lessons[lesson].required}
    if mastery.how == "placed":
        return "placed"
    if "deferred" in outcomes:
        return "deferred"
    if mastery.confirmed:
        return "confirmed"
    return "helped" if outcomes & {"helped", "excused"} else "alone"


def standings(course: Course, state: State) -> list[Standing]:
    """List every lesson of the course, each after its prerequisites."""
    return [
        Standing(
            lesson,
            level(course, state, lesson),
            course.lessons[lesson].requires,
            requirements.missing(course, state, lesson),
            mastery.memory.due if (mastery := state.mastery.get(lesson)) and mastery.memory else None,
        )
        for lesson in course.order
    ]


def mastered(course: Course, state: State) -> tuple[int, int]:
    """Count the mastered lessons, and all but the offered ones. One with an exercise put off is not mastered."""
    known = [lesson for lesson in course.order if lesson in state.mastery and not is_put_off(course, state, lesson)]
    return len(known), len(set(course.order) - requirements.offered_lessons(course, state))


def is_put_off(course: Course, state: State, lesson: str) -> bool:
    """Whether the student went past a lesson by deferring one of its required exercises, and has yet to pass it."""
    return level(course, state, lesson) == "deferred"
