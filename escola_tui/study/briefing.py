"""What the tutor and the Judge are each told about the student's state."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from escola_tui.curriculum.course import Course
from escola_tui.curriculum.files import AnyQuestion, PuzzleQuestion, pick
from escola_tui.judge.verdict import Guarded, ReviewContext
from escola_tui.school.core import tags
from escola_tui.school.core.input_state import InputState, Request
from escola_tui.school.core.step_context import StepContext
from escola_tui.school.rules import guards, ladder, pages, programs, queue
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.limits import TOOLS_PER_TURN
from escola_tui.school.stored.replay import apply
from escola_tui.school.stored.state import State
from escola_tui.school.tutoring.learner import learner_model, recent_attempts
from escola_tui.tutor.prompt_input import ChatTurn, PromptInput

# A warm-up or an easier exercise is as small as an example, and counts for nothing. It is guarded only while open.
_GUARDED = ("required", "harder", "review")


def prompt_input_for(
    context: StepContext, state: State, request: Request, input_state: InputState | None = None
) -> PromptInput:
    """Gather all that the tutor's prompt may hold."""
    input_state = input_state or InputState()
    whole = _about_the_lesson(context, state, request)
    last_run = input_state.last_run.as_text() if input_state.last_run else ""
    if input_state.program is None and request.occasion != "unasked":
        return replace(whole, last_run=last_run)
    # An unasked remark must be no help with the open exercise, and talk of an own program is not about it.
    aside = replace(whole, exercise=None, draft="", last_check="", attempts=(), diagnosis="", hints_given=())
    aside = replace(aside, closing_tag=None, gap_lessons=(), tools_left=0)
    if input_state.program is None:
        return replace(aside, prompting=request.prompting, about=request.about, history=())
    return replace(aside, is_own_program=True, draft=programs.code_of(state, input_state), last_run=last_run)


def _about_the_lesson(context: StepContext, state: State, request: Request) -> PromptInput:
    course, stop, phase = context.course, state.stop, state.phase
    assert phase != "exam"  # No prompt is built in one.
    assert phase != "review", "the tutor is off in a review"
    exercise, question, closing = (
        context.open_exercise(state),
        pages.open_question(context, state),
        guards.earned(context, state),
    )
    needs = course.prerequisites(stop.lesson) if stop else ()
    lesson = state.lesson_in_view if stop or state.extra else None
    steps = len(course.lessons[lesson].steps(context.locale)) if lesson else 0
    diagnosis = ladder.diagnosis_of_draft(context, state, exercise) if exercise else None
    return PromptInput(
        course=course,
        locale=context.say.locale,
        persona=context.persona_named(state.persona) or "mentor",
        phase=phase,
        occasion=request.occasion,
        lesson=lesson,
        steps_shown=steps - guards.steps_left(context, stop) if stop else steps,
        known=tuple(lesson for lesson in state.mastery if lesson in course.lessons),
        paused_for=stop.injected_for if stop and stop.injected_for in course.lessons else None,
        open_question=_in_view(question, state.question.locale) if question and state.question else None,
        exercise=exercise and context.task(state, exercise).prompt,
        draft=context.draft(state, exercise) if exercise else "",
        last_check=state.last_check.as_text() if exercise and state.last_check else "",
        hints_given=context.hints(state, exercise)[: state.work_on(exercise).hints] if exercise else (),
        history=tuple(ChatTurn(remark.role, remark.text) for remark in state.context),
        closing_tag=str(closing) if closing else None,
        gap_lessons=tuple(need for need in needs if guards.refusal(context, state, tags.Gap(need)) is None),
        tools_left=TOOLS_PER_TURN - request.tools_used if exercise else 0,
        tool_result="\n\n".join(request.tool_results) or None,
        rewrite=request.rewrite,
        rewrite_detail=request.rewrite_detail,
        diagnosis=diagnosis.text if diagnosis else "",
        attempts=recent_attempts(state, exercise) if exercise else (),
        learner=learner_model(course, state),
    )


def guarded_now(context: StepContext, state: State) -> tuple[f.Guard, ...]:
    """List the exercises whose solutions the Judge must keep back, the open one first.

    They are the unsolved ones of the current and paused lessons; those that were deferred, since they come back; and,
    during the placement, those of the lesson that is likely to follow it.
    """
    course = context.course
    lessons = [entry.lesson for entry in queue.roadmap(course, state) if entry.status in ("current", "paused")]
    if state.phase == "placement":
        lessons = [course.order[0]]
    exercises = [
        *filter(None, [context.open_exercise(state)]),
        *(each.id for lesson in lessons for each in course.lessons[lesson].file.exercises if each.role in _GUARDED),
        *(name for name, work in state.work.items() if work.outcome == "deferred" and name in course.exercises),
    ]
    return tuple(
        f.Guard(exercise=exercise, locale=context.locale_of(state, exercise), draft=context.draft(state, exercise))
        for exercise in dict.fromkeys(exercises)
        if not state.work_on(exercise).solved
    )


def review_context(course: Course, state: State, guarded: Iterable[f.Guard], *, complete: bool) -> ReviewContext:
    """Gather what the Judge needs for a verdict."""
    return ReviewContext(
        language=course.file.language,
        exercises=tuple(
            Guarded(course.task(guard.exercise, guard.locale, state.work_on(guard.exercise).seed), guard.draft)
            for guard in guarded
            if guard.exercise in course.exercises
        ),
        history=state.shown,
        student_said=state.last_message,
        limits=course.file.limits,
        complete=complete,
    )


def verdicts_on(course: Course, facts: Iterable[f.Fact]) -> Iterator[tuple[f.Judged, ReviewContext]]:
    """Yield each verdict of a log with the context in which it was reached, so that it can be reached again."""
    state = State()
    for fact in facts:
        if isinstance(fact, f.Judged):
            yield fact, review_context(course, state, fact.guarded, complete=fact.complete)
        state = apply(state, fact)


def lessons_reached(course: Course, state: State) -> list[str]:
    return [lesson for lesson in state.lessons_reached if lesson in course.lessons]


def _in_view(question: AnyQuestion, locale: str) -> str:
    """A question's code. A puzzle's is its solution, so the tutor gets those lines in the order of the alphabet."""
    code = pick(question.code, locale)
    return "\n".join(sorted(map(str.strip, code.splitlines()))) if isinstance(question, PuzzleQuestion) else code
