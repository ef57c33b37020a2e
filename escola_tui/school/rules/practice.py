"""Work on an exercise: the draft, hints, runs, checks and what they show about the student."""

import shlex

from escola_tui.school.core import tags
from escola_tui.school.core.effects import CheckDraft, RunDraft
from escola_tui.school.core.input_state import Request, Running, Waiting
from escola_tui.school.core.inputs import CheckEnded
from escola_tui.school.core.step_builder import Turn
from escola_tui.school.rules import guards, pages, queue, review
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.limits import FAILURES_TO_DEFER, MAX_TEXT_BYTES, too_large
from escola_tui.school.stored.message import Message, fenced

_DIFFERENCES = ("wrong_output", "extra_lines", "wrong_value", "wrong_file", "printed_not_returned")
_LEGENDS = ("runner.legend_space", "runner.legend_tab", "runner.legend_code")


def save_draft(turn: Turn, exercise: str, code: str) -> bool:
    if too_large(code):
        turn.tell("school.draft_too_large", limit=MAX_TEXT_BYTES // 1024)
        return False
    if exercise in turn.course.exercises and code != turn.setting.draft(turn.state, exercise):
        turn.record(f.DraftSaved(exercise=exercise, code=code, locale=turn.setting.locale_of(turn.state, exercise)))
    return True


def show_draft(turn: Turn, exercise: str, title_key: str = "school.draft_title") -> None:
    draft = turn.setting.draft(turn.state, exercise)
    text = fenced(draft, turn.course.file.language) if draft.strip() else turn.say("school.draft_empty")
    turn.show(Message(voice="code", title=turn.say(title_key), text=text))


def offer_other_draft(turn: Turn, exercise: str, code: str) -> None:
    if exercise in turn.course.exercises and not turn.state.work_on(exercise).solved:
        title = turn.say("school.other_draft", title=turn.setting.title(turn.course.lesson_of[exercise]))
        turn.speak("code", fenced(code, turn.course.file.language), title)


def check(turn: Turn, exercise: str, request: Request | None = None) -> None:
    job = CheckDraft(turn.setting.task(turn.state, exercise), turn.setting.draft(turn.state, exercise))
    _make_way(turn)
    turn.switch(Running("check", request), job)


def run(turn: Turn, exercise: str, arguments: str) -> None:
    lexer = shlex.shlex(arguments, posix=True)
    # A backslash belongs to a Windows path, and `#` is just a character.
    lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
    try:
        argv = tuple(lexer)
    except ValueError:
        turn.tell("school.run_open_quote")
        return
    job = RunDraft(turn.setting.task(turn.state, exercise), turn.setting.draft(turn.state, exercise), argv)
    _make_way(turn)
    turn.switch(Running("run"), job)


def _make_way(turn: Turn) -> None:
    """A run or a check that replaces another needs no word; a reply that it cuts short does."""
    if isinstance(turn.desk.mode, Waiting):
        turn.interrupt()


def run_for_tutor(turn: Turn, exercise: str, request: Request) -> None:
    """With the first case's arguments and input: a tool takes nothing from the model."""
    task = turn.setting.task(turn.state, exercise)
    job = RunDraft(task, turn.setting.draft(turn.state, exercise), task.cases[0].argv, task.cases[0].stdin)
    turn.switch(Running("run", request), job)


def checked(turn: Turn, result: CheckEnded, *, by_tutor: bool) -> None:
    exercise, under_review = result.exercise, turn.state.review
    mistake = None if result.mistake is None else turn.setting.task(turn.state, exercise).mistakes[result.mistake]
    card = result.card
    if mistake and not under_review:
        card = card.replace(advice=_advice_on_mistake(turn, result, mistake.message))
    turn.record(
        f.Checked(
            exercise=exercise,
            locale=turn.setting.locale_of(turn.state, exercise),
            code=result.code,
            passed=result.passed,
            card=card,
            fault=result.fault,
            mistake=result.mistake,
            by_tutor=by_tutor,
        )
    )
    work = turn.state.work_on(exercise)
    if under_review:
        if result.passed and under_review.exercise == exercise:
            review.succeed(turn, under_review)
    elif result.passed and not work.solved:
        turn.record(f.Passed(exercise=exercise, how="helped" if work.helped else "alone"))
    elif not (result.passed or work.settled or by_tutor):
        repeated = result.mistake is not None and work.mistakes.count(result.mistake) > 1
        gap = mistake.gap if mistake and repeated else None
        if gap and turn.state.lesson and not guards.refusal(turn.setting, turn.state, tags.Gap(gap)):
            queue.inject(turn, turn.state.lesson, "gap", (gap,), evidence=exercise)
        elif work.failed == FAILURES_TO_DEFER:
            hints_left = work.hints < len(turn.setting.hints(turn.state, exercise))
            turn.tell("school.try_a_hint" if hints_left else "school.may_defer")


def _advice_on_mistake(turn: Turn, result: CheckEnded, message: str) -> str:
    """The author's words replace the general remarks on a difference, but not the meaning of an error or a sign."""
    advice = result.card.advice
    if result.fault in _DIFFERENCES:
        return " ".join([message, *(legend for key in _LEGENDS if (legend := turn.say(key)) in advice)])
    return f"{advice}\n{message}".strip()


def hint(turn: Turn, exercise: str) -> None:
    given, total = turn.state.work_on(exercise).hints, len(turn.setting.hints(turn.state, exercise))
    if given < total:
        turn.record(f.HintGiven(exercise=exercise, number=given + 1))
        turn.record(f.Said(message=pages.hint(turn.setting, turn.state, exercise, given + 1)))
    elif total:
        turn.show(pages.hint(turn.setting, turn.state, exercise, total))
        turn.tell("school.last_hint")
    else:
        turn.tell("school.no_hints")


def defer(turn: Turn, exercise: str) -> None:
    work = turn.state.work_on(exercise)
    hints, checks = len(turn.setting.hints(turn.state, exercise)) - work.hints, FAILURES_TO_DEFER - work.failed
    lacking = [
        turn.say(key, count=n) for key, n in (("school.hints_left", hints), ("school.checks_left", checks)) if n > 0
    ]
    if lacking:
        turn.tell("school.cannot_defer", lacking=turn.say.join(lacking))
    else:
        turn.record(f.Deferred(exercise=exercise))
        turn.speak("guide", turn.say("school.deferred"))


def show_solution(turn: Turn) -> None:
    exercise = turn.state.last_passed
    if turn.state.review:
        turn.tell("school.unaided")
    elif exercise is None or exercise not in turn.course.exercises:
        turn.tell("school.no_solution_yet")
    elif not turn.state.work_on(exercise).solved:
        turn.tell("school.solution_again")
    else:
        task = turn.setting.task(turn.state, exercise)
        title = turn.say("school.solution_title", title=turn.setting.title(turn.course.lesson_of[exercise]))
        turn.show(Message(voice="code", title=title, text=fenced(task.solution, task.language)))
