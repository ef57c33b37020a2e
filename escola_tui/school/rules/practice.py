"""Work on an exercise: the draft, hints, runs, checks and what they show about the student."""

import shlex

from escola_tui.school.core import tags
from escola_tui.school.core.effects import CheckDraft, RunCode
from escola_tui.school.core.input_state import Request, Running, Waiting
from escola_tui.school.core.inputs import CheckEnded
from escola_tui.school.core.step_builder import StepBuilder
from escola_tui.school.rules import guards, pages, queue, review
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.limits import FAILURES_TO_DEFER, MAX_TEXT_BYTES, too_large
from escola_tui.school.stored.message import Message, fenced

_DIFFERENCES = ("wrong_output", "extra_lines", "wrong_value", "wrong_file", "printed_not_returned")
_LEGENDS = ("runner.legend_space", "runner.legend_tab", "runner.legend_code")


def save_draft(builder: StepBuilder, exercise: str, code: str) -> bool:
    """Save code as an exercise's draft, and say whether it was small enough to keep."""
    if too_large(code):
        builder.tell("school.draft_too_large", limit=MAX_TEXT_BYTES // 1024)
        return False
    if exercise in builder.course.exercises and code != builder.context.draft(builder.state, exercise):
        builder.record(
            f.DraftSaved(exercise=exercise, code=code, locale=builder.context.locale_of(builder.state, exercise))
        )
    return True


def show_draft(builder: StepBuilder, exercise: str, title_key: str = "school.draft_title") -> None:
    draft = builder.context.draft(builder.state, exercise)
    text = fenced(draft, builder.course.file.language) if draft.strip() else builder.say("school.draft_empty")
    builder.show(Message(voice="code", title=builder.say(title_key), text=text))


def offer_other_draft(builder: StepBuilder, exercise: str, code: str) -> None:
    if exercise in builder.course.exercises and not builder.state.work_on(exercise).solved:
        title = builder.say("school.other_draft", title=builder.context.title(builder.course.lesson_of[exercise]))
        builder.speak("code", fenced(code, builder.course.file.language), title)


def check(builder: StepBuilder, exercise: str, request: Request | None = None) -> None:
    job = CheckDraft(builder.context.task(builder.state, exercise), builder.context.draft(builder.state, exercise))
    _make_way(builder)
    builder.switch(Running("check", request), job)


def run(builder: StepBuilder, exercise: str, arguments: str) -> None:
    """Run the draft, with arguments as they were typed."""
    lexer = shlex.shlex(arguments, posix=True)
    # A backslash belongs to a Windows path, and `#` is just a character.
    lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
    try:
        argv = tuple(lexer)
    except ValueError:
        builder.tell("school.run_open_quote")
        return
    task = builder.context.task(builder.state, exercise)
    # An exercise about files finds its first case's files in the folder, as a check would.
    job = RunCode(task.language, builder.context.draft(builder.state, exercise), argv, files=task.cases[0].files)
    _make_way(builder)
    builder.switch(Running("run"), job)


def _make_way(builder: StepBuilder) -> None:
    """Say that a reply is being cut short. A run or a check that replaces another needs no word."""
    if isinstance(builder.input_state.mode, Waiting):
        builder.interrupt()


def run_for_tutor(builder: StepBuilder, exercise: str, request: Request) -> None:
    """Run the draft with the first case's arguments and input: a tool takes nothing from the model."""
    task = builder.context.task(builder.state, exercise)
    case = task.cases[0]
    job = RunCode(task.language, builder.context.draft(builder.state, exercise), case.argv, case.stdin, case.files)
    builder.switch(Running("run", request), job)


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
    work = builder.state.work_on(exercise)
    if under_review:
        if result.passed and under_review.exercise == exercise:
            review.succeed(builder, under_review)
    elif result.passed and not work.solved:
        builder.record(f.Passed(exercise=exercise, how="helped" if work.helped else "alone"))
    elif not (result.passed or work.settled or by_tutor):
        repeated = result.mistake is not None and work.mistakes.count(result.mistake) > 1
        gap = mistake.gap if mistake and repeated else None
        if gap and builder.state.lesson and not guards.refusal(builder.context, builder.state, tags.Gap(gap)):
            queue.inject(builder, builder.state.lesson, "gap", (gap,), evidence=exercise)
        elif work.failed == FAILURES_TO_DEFER:
            hints_left = work.hints < len(builder.context.hints(builder.state, exercise))
            builder.tell("school.try_a_hint" if hints_left else "school.may_defer")


def _advice_on_mistake(builder: StepBuilder, result: CheckEnded, message: str) -> str:
    """Put the author's words in place of the general remarks on a difference, keeping what an error or a sign means."""
    advice = result.card.advice
    if result.fault in _DIFFERENCES:
        return " ".join([message, *(legend for key in _LEGENDS if (legend := builder.say(key)) in advice)])
    return f"{advice}\n{message}".strip()


def hint(builder: StepBuilder, exercise: str) -> None:
    """Give the next authored hint, or repeat the last."""
    given, total = builder.state.work_on(exercise).hints, len(builder.context.hints(builder.state, exercise))
    if given < total:
        builder.record(f.HintGiven(exercise=exercise, number=given + 1))
        builder.record(f.Said(message=pages.hint(builder.context, builder.state, exercise, given + 1)))
    elif total:
        builder.show(pages.hint(builder.context, builder.state, exercise, total))
        builder.tell("school.last_hint")
    else:
        builder.tell("school.no_hints")


def defer(builder: StepBuilder, exercise: str) -> None:
    """Put an exercise off, once its hints and a few checks have been tried."""
    work = builder.state.work_on(exercise)
    hints, checks = len(builder.context.hints(builder.state, exercise)) - work.hints, FAILURES_TO_DEFER - work.failed
    lacking = [
        builder.say(key, count=n) for key, n in (("school.hints_left", hints), ("school.checks_left", checks)) if n > 0
    ]
    if lacking:
        builder.tell("school.cannot_defer", lacking=builder.say.join(lacking))
    else:
        builder.record(f.Deferred(exercise=exercise))
        builder.speak("guide", builder.say("school.deferred"))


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
        title = builder.say("school.solution_title", title=builder.context.title(builder.course.lesson_of[exercise]))
        builder.show(Message(voice="code", title=title, text=fenced(task.solution, task.language)))
