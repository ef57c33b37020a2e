"""Work on an exercise: the draft, checks, and what they show about the student."""

from escola_tui.base.model import closest
from escola_tui.base.text import fold, unquoted
from escola_tui.school.core import tags
from escola_tui.school.core.effects import CancelDiagnosis, CheckDraft, DiagnoseAhead, ShowGoal, ShowPassedCode
from escola_tui.school.core.input_state import FailedCase, MissedQuestion, Request, Running
from escola_tui.school.core.inputs import CheckEnded
from escola_tui.school.core.step_builder import StepBuilder
from escola_tui.school.planning import ramp
from escola_tui.school.rules import extra_practice, guards, queue, review
from escola_tui.school.rules.coursework import homework, pastes
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.limits import FAILURES_TO_DEFER, MAX_TEXT_BYTES, too_large
from escola_tui.school.stored.message import Message, fenced

_DIFFERENCES = ("wrong_output", "extra_lines", "wrong_value", "wrong_file", "wrong_drawing", "printed_not_returned")
_LEGENDS = ("runner.legend_space", "runner.legend_tab", "runner.legend_code")


def save_draft(builder: StepBuilder, exercise: str, code: str) -> bool:
    """Save code as an exercise's draft, and say whether it was small enough to keep."""
    if too_large(code):
        builder.tell("school.draft_too_large", limit=MAX_TEXT_BYTES // 1024)
        return False
    if exercise in builder.course.exercises and code != builder.context.draft(builder.state, exercise):
        if isinstance(builder.input_state.to_step, MissedQuestion):
            builder.offer_to_step(None)
        pastes.remember_removed(builder, builder.context.draft(builder.state, exercise), code)
        builder.record(
            f.DraftSaved(exercise=exercise, code=code, locale=builder.context.locale_of(builder.state, exercise))
        )
    return True


def show_draft(builder: StepBuilder, exercise: str, title_key: str = "school.draft_title") -> None:
    draft = builder.context.draft(builder.state, exercise)
    text = fenced(draft, builder.course.file.language) if draft.strip() else builder.say("school.draft_empty")
    builder.show(Message(voice="code", title=builder.say(title_key), text=text))


def show_goal(builder: StepBuilder, exercise: str) -> None:
    """Show the drawing that an exercise asks for, if it asks for one."""
    task = builder.context.task(builder.state, exercise)
    if any(case.drawing for case in task.cases):
        builder.effects.append(ShowGoal(task))


def offer_other_draft(builder: StepBuilder, exercise: str, code: str) -> None:
    if exercise in builder.course.exercises and not builder.state.work_on(exercise).solved:
        title = builder.say("school.other_draft", title=builder.context.exercise_title(exercise))
        builder.speak("code", fenced(code, builder.course.file.language), title)


def check(builder: StepBuilder, exercise: str, request: Request | None = None) -> None:
    job = CheckDraft(builder.context.task(builder.state, exercise), builder.context.draft(builder.state, exercise))
    builder.effects.append(CancelDiagnosis())
    builder.start(Running("check", request), job)


def checked(builder: StepBuilder, result: CheckEnded, *, by_tutor: bool) -> None:
    """Record a check, and what follows from it: a pass, a detour or an offer of help."""
    exercise, under_review = result.exercise, builder.state.review
    mistake = None if result.mistake is None else builder.context.task(builder.state, exercise).mistakes[result.mistake]
    card = result.card
    if mistake and not under_review:
        card = card.replace(advice=_advice_on_mistake(builder, result, mistake.message))
    builder.record(
        f.Checked(
            exercise=exercise,
            locale=builder.context.locale_of(builder.state, exercise),
            code=result.code,
            passed=result.passed,
            card=card,
            fault=result.fault,
            mistake=result.mistake,
            by_tutor=by_tutor,
        )
    )
    builder.offer_to_step(FailedCase(exercise, result.failing_case) if result.failing_case else None)
    work = builder.state.work_on(exercise)
    if result.passed:
        homework.note_pass(builder, exercise)
    if under_review:
        if result.passed and under_review.exercise == exercise:
            review.succeed(builder, under_review)
    elif result.passed and not work.solved:
        builder.record(f.Passed(exercise=exercise, how="helped" if work.helped else "alone"))
        if work.took_puzzle and not builder.state.extra:
            builder.speak("guide", builder.say("ladder.guided"))
        if builder.state.extra:
            extra_practice.succeed(builder)
        else:
            extra_practice.ease_after_trouble(builder, exercise)
    elif not (result.passed or work.solved or by_tutor):
        _after_failure(builder, result)


def _after_failure(builder: StepBuilder, result: CheckEnded) -> None:
    """Take a detour if a known mistake shows a gap for the second time. Otherwise get help ready."""
    exercise, lesson = result.exercise, builder.state.lesson
    task, work = builder.context.task(builder.state, exercise), builder.state.work_on(exercise)
    if result.mistake is not None and work.mistakes.count(result.mistake) > 1 and not work.settled:
        gap = task.mistakes[result.mistake].gap
        if gap and lesson and not guards.refusal(builder.context, builder.state, tags.Gap(gap)):
            queue.inject(builder, lesson, "gap", (gap,), evidence=exercise)
            return
    if result.code.strip():
        builder.effects.append(DiagnoseAhead(task, result.code))
    if work.failed == FAILURES_TO_DEFER:
        hints_left = work.hints < len(builder.context.hints(builder.state, exercise))
        builder.tell("school.try_a_hint" if hints_left else "school.may_defer")
        if not builder.context.full_screen and ramp.offer(builder.course, builder.state) == "easier":
            builder.tell("ramp.may_take_easier")  # On the full screen, the cue line offers it.


def _advice_on_mistake(builder: StepBuilder, result: CheckEnded, message: str) -> str:
    """Put the author's words in place of the general remarks on a difference, keeping what an error or a sign means."""
    advice = result.card.advice
    if result.fault in _DIFFERENCES:
        return " ".join([message, *(legend for key in _LEGENDS if (legend := builder.say(key)) in advice)])
    return f"{advice}\n{message}".strip()


def show_solution(builder: StepBuilder) -> None:
    exercise = builder.state.last_passed
    if not builder.may.solution:
        builder.tell(builder.may.refusal)
    elif exercise is None or exercise not in builder.course.exercises:
        builder.tell("school.no_solution_yet")
    elif not builder.state.work_on(exercise).solved:
        builder.tell("school.solution_again")
    else:
        task = builder.context.task(builder.state, exercise)
        title = builder.say("school.solution_title", title=builder.context.exercise_title(exercise))
        builder.show(Message(voice="code", title=title, text=fenced(task.solution, task.language)))


def show_passed_code(builder: StepBuilder, name: str) -> None:
    """Show the student's own code for an exercise or a lesson, or for the exercise that they last passed.

    One that is not passed is shown too if the teacher has commented on it, but with no solution.
    """
    state, course = builder.state, builder.course
    commented = [comment.exercise for comment in state.comments]
    shown = [exercise for exercise in course.exercises if state.work_on(exercise).solved or exercise in commented]
    titles = {exercise: builder.context.exercise_title(exercise) for exercise in shown}
    wanted = [exercise for exercise in shown if exercise == name or fold(titles[exercise]) == unquoted(fold(name))]
    lesson = queue.lesson_named(course, state, name) if name and not wanted and name not in course.exercises else None
    if lesson:
        wanted = [exercise for exercise in shown if course.lesson_of[exercise] == lesson]
    elif not name:
        latest = state.comments[-1:]
        news = [each.exercise for each in latest if each.id not in state.comment_answers or not state.last_passed]
        wanted = [exercise for exercise in shown if exercise in (*news, state.last_passed)]
    if not builder.may.solution:
        builder.tell(builder.may.refusal)
    elif wanted:
        builder.effects += map(ShowPassedCode, wanted)
    elif not name or lesson or name in course.exercises:
        builder.tell("workshop.not_passed")
    else:
        meant = closest(name[:80], [*shown, *titles.values()])
        builder.tell("workshop.no_exercise_meant" if meant else "workshop.no_exercise", name=name[:80], meant=meant)
