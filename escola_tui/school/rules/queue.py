"""The teaching queue: which lesson comes next, and the three causes of putting another before it."""

import re
from dataclasses import dataclass
from typing import Literal

from escola_tui.base.frozen import frozen
from escola_tui.base.text import fold, unquoted
from escola_tui.curriculum.course import Course
from escola_tui.school.core.step_builder import StepBuilder
from escola_tui.school.planning import requirements
from escola_tui.school.rules import variants
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.state import Cause, State, Stop

Status = Literal["done", "placed", "current", "paused", "planned", "offered"]


@dataclass(frozen=True)
class RoadmapEntry:
    """A lesson on the roadmap, with its status and why it is there."""

    lesson: str
    status: Status
    injected_for: str | None = None
    cause: Cause | None = None


@frozen
class TooEarly:
    """A lesson that a reply began to teach before its prerequisites."""

    lesson: str
    trigger: str
    missing: tuple[str, ...]
    """Its missing prerequisites, other than the current lesson."""


def stops(course: Course, state: State) -> list[Stop]:
    """The queue, without the lessons that left the course. Those keep their place in the state, in case they return."""
    return [stop for stop in state.queue if stop.lesson in course.lessons]


def head(course: Course, state: State) -> str | None:
    """The lesson to study next."""
    if queued := stops(course, state):
        return queued[0].lesson
    behind = requirements.not_owed(course, state)
    return next((lesson for lesson in course.file.roadmap if lesson not in behind), None)


def inject(builder: StepBuilder, target: str, cause: Cause, lessons: tuple[str, ...], evidence: str = "") -> None:
    """Put `lessons` before `target`, and say so as a teacher would."""
    exercise = _something_new(builder, lessons[0]) if cause == "gap" else None
    builder.record(f.Injected(lessons=lessons, target=target, cause=cause, exercise=exercise, evidence=evidence))
    key, named = f"school.inject_{cause}", lessons
    if len(lessons) > 4:
        key, named = f"{key}_many", lessons[:3]
    elif not lessons:
        key = f"{key}_next"
    first = builder.context.titles(named)
    sentence = builder.say(key, first=first, more=len(lessons) - 3, target=builder.context.titles((target,)))
    builder.speak("guide", sentence, in_context=cause == "early")


def _something_new(builder: StepBuilder, lesson: str) -> str | None:
    """A detour's exercise: one that the student hasn't solved or, failing that, a solved one from its starter."""
    if any(stop.lesson == lesson for stop in builder.state.queue):
        return None
    preference = ("open", "helped", "alone", "deferred")
    exercises = [
        each.id
        for each in builder.course.lessons[lesson].file.exercises
        if each.role not in ("warm-up", "harder") and builder.state.work_on(each.id).outcome in preference
    ]
    chosen = min(
        exercises, key=lambda exercise: preference.index(builder.state.work_on(exercise).outcome), default=None
    )
    if chosen and builder.state.work_on(chosen).settled:
        variants.start_again(builder, chosen)
    return chosen


def too_early(course: Course, state: State, code: str, own_code: str) -> TooEarly | None:
    """The furthest lesson that `code` starts to teach while one of its prerequisites is missing."""
    found = [
        TooEarly(lesson.id, trigger, tuple(need for need in needs if need != state.lesson))
        for lesson in course.lessons.values()
        for trigger in lesson.file.triggers
        if has_trigger(code, trigger) and not has_trigger(own_code, trigger)
        if lesson.id not in state.mastery and (needs := requirements.missing(course, state, lesson.id))
    ]
    return max(found, key=lambda early: len(early.missing), default=None)


def has_trigger(code: str, trigger: str) -> bool:
    """Whether code holds a trigger as a whole word, so that `except` is not found in `exception_count`."""
    before = r"\b" if re.match(r"\w", trigger[0]) else ""
    after = r"\b" if re.match(r"\w", trigger[-1]) else ""
    return trigger in code and re.search(before + re.escape(trigger) + after, code) is not None


def roadmap(course: Course, state: State) -> list[RoadmapEntry]:
    """List what was mastered, then the queue, then the rest of the plan, then the lessons that are only offered."""
    queue = stops(course, state)
    awaited = {stop.injected_for for stop in queue if stop.started}
    ahead: dict[str, RoadmapEntry] = {}
    for stop in queue:
        paused = stop.started or stop.lesson in awaited
        status: Status = "current" if stop.lesson == state.lesson else "paused" if paused else "planned"
        ahead[stop.lesson] = RoadmapEntry(stop.lesson, status, stop.injected_for, stop.cause)
    behind = [
        RoadmapEntry(lesson, mastery.how, mastery.injected_for)
        for lesson, mastery in state.mastery.items()
        if lesson in course.lessons and lesson not in ahead
    ]
    offered = requirements.offered_lessons(course, state)
    for lesson in sorted(course.file.roadmap, key=offered.__contains__):
        if lesson not in state.mastery:
            ahead.setdefault(lesson, RoadmapEntry(lesson, "offered" if lesson in offered else "planned"))
    return [*behind, *ahead.values()]


def lesson_named(course: Course, state: State, name: str) -> str | None:
    """Find a lesson by id, by title in any locale, by its place on the roadmap, or by a unique part of a name."""
    if name in course.lessons:
        return name
    wanted = unquoted(fold(name))
    names = {
        lesson.id: [fold(n) for n in (lesson.id, *lesson.file.title.values())] for lesson in course.lessons.values()
    }
    numbers = {str(number): entry.lesson for number, entry in enumerate(roadmap(course, state), 1)}
    whole = [lesson for lesson, known in names.items() if wanted in known]
    partly = [lesson for lesson, known in names.items() if len(wanted) > 2 and any(wanted in n for n in known)]
    return next(iter(whole), None) or numbers.get(wanted) or (partly[0] if len(partly) == 1 else None)
