"""The class's pace: the last lesson that a student may start."""

from escola_tui.school.core.step_context import StepContext
from escola_tui.school.planning import requirements
from escola_tui.school.stored.directives import SetPace
from escola_tui.school.stored.state import State


def ceiling(context: StepContext, state: State) -> str | None:
    """The last lesson that may be started, if there is a pace."""
    setting = state.class_settings.get("set_pace") if context.in_class else None
    return setting.lesson if isinstance(setting, SetPace) and setting.lesson in context.course.lessons else None


def is_beyond(context: StepContext, state: State, lesson: str) -> bool:
    """Whether a lesson comes after the ceiling. One that is off the roadmap goes by its prerequisites."""
    last, course = ceiling(context, state), context.course
    if last is None:
        return False
    within = course.every_lesson[: course.every_lesson.index(last) + 1]
    if lesson in course.order or lesson in within:
        return lesson not in within
    return any(is_beyond(context, state, need) for need in course.lessons[lesson].requires)


def holds_back(context: StepContext, state: State, lesson: str) -> bool:
    """Whether the student may not start a lesson. One that they had begun may be finished, or revisited."""
    has_begun = any(stop.started or stop.detour for stop in state.queue if stop.lesson == lesson)
    return is_beyond(context, state, lesson) and not (has_begun or state.has_finished(lesson))


def goal(context: StepContext, state: State, head: str) -> str | None:
    """`head` or, if the way to it begins beyond the ceiling, the next lesson that may be studied, if any."""
    course = context.course

    def may_go_for(lesson: str) -> bool:
        return not holds_back(context, state, (*requirements.missing(course, state, lesson), lesson)[0])

    if ceiling(context, state) is None or may_go_for(head):
        return head
    behind = requirements.not_owed(course, state)
    queued = (stop.lesson for stop in state.queue if stop.lesson in course.lessons)
    planned = (lesson for lesson in course.order if lesson not in behind)
    allowed = (lesson for lesson in (*queued, *planned) if not holds_back(context, state, lesson))
    return next(filter(may_go_for, allowed), None)
