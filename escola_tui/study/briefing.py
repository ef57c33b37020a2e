"""What the tutor and the Judge are each told about the student's state."""

from collections.abc import Iterable, Iterator

from escola_tui.curriculum.course import Course
from escola_tui.curriculum.files import pick
from escola_tui.judge.verdict import Guarded, Situation
from escola_tui.school.core import tags
from escola_tui.school.core.input_state import Request
from escola_tui.school.core.step_context import Setting
from escola_tui.school.rules import guards, pages, queue
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.limits import TOOLS_PER_TURN
from escola_tui.school.stored.replay import apply
from escola_tui.school.stored.state import State
from escola_tui.tutor.prompt_input import Order, Turn


def order_for(setting: Setting, state: State, request: Request) -> Order:
    course, stop, phase = setting.course, state.stop, state.phase
    assert phase != "review", "the tutor is off in a review"
    exercise, question, closing = (
        setting.open_exercise(state),
        pages.open_question(setting, state),
        guards.earned(setting, state),
    )
    needs = course.prerequisites(stop.lesson) if stop else ()
    steps = len(course.lessons[stop.lesson].steps(setting.locale)) if stop else 0
    return Order(
        course=course,
        locale=setting.say.locale,
        persona=setting.persona_named(state.persona) or "mentor",
        phase=phase,
        occasion=request.occasion,
        lesson=stop.lesson if stop else None,
        steps_shown=steps - guards.steps_left(setting, stop) if stop else 0,
        known=tuple(lesson for lesson in state.mastery if lesson in course.lessons),
        paused_for=stop.injected_for if stop and stop.injected_for in course.lessons else None,
        open_question=pick(question.code, state.question.locale) if question and state.question else None,
        exercise=exercise and setting.task(state, exercise).prompt,
        draft=setting.draft(state, exercise) if exercise else "",
        last_check=state.last_check.as_text() if exercise and state.last_check else "",
        hints_given=setting.hints(state, exercise)[: state.work_on(exercise).hints] if exercise else (),
        history=tuple(Turn(remark.role, remark.text) for remark in state.context),
        closing_tag=str(closing) if closing else None,
        gap_lessons=tuple(need for need in needs if guards.refusal(setting, state, tags.Gap(need)) is None),
        tools_left=TOOLS_PER_TURN - request.tools_used if exercise else 0,
        tool_result="\n\n".join(request.tool_results) or None,
        rewrite=request.rewrite,
        rewrite_detail=request.rewrite_detail,
    )


def guarded_now(setting: Setting, state: State) -> tuple[f.Guard, ...]:
    """Every unsolved exercise of the current and paused lessons, the open one first. Also those that were deferred,
    since they come back; and, during the placement, those of the lesson that is likely to follow it."""
    course = setting.course
    lessons = [entry.lesson for entry in queue.roadmap(course, state) if entry.status in ("current", "paused")]
    if state.phase == "placement":
        lessons = [course.order[0]]
    exercises = [
        *filter(None, [setting.open_exercise(state)]),
        *(exercise.id for lesson in lessons for exercise in course.lessons[lesson].file.exercises),
        *(name for name, work in state.work.items() if work.outcome == "deferred" and name in course.exercises),
    ]
    return tuple(
        f.Guard(exercise=exercise, locale=setting.locale_of(state, exercise), draft=setting.draft(state, exercise))
        for exercise in dict.fromkeys(exercises)
        if not state.work_on(exercise).solved
    )


def situation(course: Course, state: State, guarded: Iterable[f.Guard], *, complete: bool) -> Situation:
    language = course.file.language
    return Situation(
        language=language,
        exercises=tuple(
            Guarded(course.exercises[guard.exercise].task(language, guard.locale), guard.draft)
            for guard in guarded
            if guard.exercise in course.exercises
        ),
        history=state.shown,
        student_said=next((remark.text for remark in reversed(state.context) if remark.role == "student"), ""),
        limits=course.file.limits,
        complete=complete,
    )


def verdicts_on(course: Course, facts: Iterable[f.Fact]) -> Iterator[tuple[f.Judged, Situation]]:
    """Each verdict of a tape with the situation in which it was reached, so that it can be reached again."""
    state = State()
    for fact in facts:
        if isinstance(fact, f.Judged):
            yield fact, situation(course, state, fact.guarded, complete=fact.complete)
        state = apply(state, fact)


def lessons_reached(course: Course, state: State) -> list[str]:
    started = (stop.lesson for stop in state.queue if stop.started)
    return [lesson for lesson in dict.fromkeys([*state.mastery, *started]) if lesson in course.lessons]
