"""The ladder of help: hints, where the fault is, a worked example, a puzzle, and putting the exercise off."""

from dataclasses import replace
from typing import Literal

from escola_tui.school.core.effects import Diagnose, Present
from escola_tui.school.core.examples import examples_of
from escola_tui.school.core.input_state import Running
from escola_tui.school.core.inputs import DiagnosisEnded
from escola_tui.school.core.step_builder import StepBuilder
from escola_tui.school.core.step_context import StepContext
from escola_tui.school.rules import pages, puzzles
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.limits import FAILURES_TO_DEFER, TRIES_FOR_A_PUZZLE
from escola_tui.school.stored.state import (
    DEFER_RUNG,
    EXAMPLE_RUNG,
    PUZZLE_RUNG,
    WHERE_RUNG,
    Diagnosis,
    State,
    fingerprint,
)

Help = Literal["hint", "why", "example", "try", "puzzle", "defer"]


def next_help(context: StepContext, state: State, exercise: str) -> Help:
    """What F3 gives now. `try` is no rung: the puzzle waits for real attempts."""
    work, has_code = state.work_on(exercise), has_own_code(context, state, exercise)
    if work.hints < len(context.hints(state, exercise)):
        return "hint"
    if has_code and WHERE_RUNG not in work.rungs and work.puzzle is None:
        return "why"
    if EXAMPLE_RUNG not in work.rungs:
        return "example"
    if puzzles.open_puzzle(context, state):
        return "defer"
    return "try" if tries_left(context, state, exercise) else "puzzle"


def tries_left(context: StepContext, state: State, exercise: str) -> int:
    """How many more different programs must fail a check before the puzzle opens."""
    no_attempts = {fingerprint(context.task(state, exercise).starter), fingerprint("")}
    return max(0, TRIES_FOR_A_PUZZLE - len(set(state.work_on(exercise).tries) - no_attempts))


def diagnosis_of_draft(context: StepContext, state: State, exercise: str) -> Diagnosis | None:
    """The diagnosis of the code that is in the editor, if that very code has had one."""
    known = state.diagnosis
    return known if known and (known.exercise, known.code) == (exercise, context.draft(state, exercise)) else None


def climb(builder: StepBuilder, exercise: str) -> None:
    """Give the next rung."""
    match next_help(builder.context, builder.state, exercise):
        case "hint":
            hint(builder, exercise)
        case "why":
            why(builder, exercise)
        case "example":
            example(builder, exercise)
        case "try" | "puzzle":
            puzzle(builder, exercise)
        case "defer":
            _reach(builder, exercise, DEFER_RUNG)
            builder.tell("ladder.last_rung_class" if builder.context.in_class else "ladder.last_rung")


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


def why(builder: StepBuilder, exercise: str) -> None:
    """Ask where the student's own code must change."""
    if has_own_code(builder.context, builder.state, exercise) or builder.state.work_on(exercise).failed:
        _diagnose(builder, exercise, "why")
    else:
        builder.tell("ladder.write_first")


def example(builder: StepBuilder, exercise: str) -> None:
    """Show the lesson's worked example or, in a course without them, its last step that has code."""
    lesson = builder.course.lessons[builder.course.lesson_of[exercise]]
    locale = builder.context.locale
    _reach(builder, exercise, EXAMPLE_RUNG)
    if worked := lesson.worked_example(locale):
        builder.speak("hint", worked, builder.say("ladder.example_title"))
        return
    steps = [pages.step(builder.context, lesson.id, number + 1) for number in range(len(lesson.steps(locale)))]
    if with_code := [step for step in steps if examples_of(step, builder.course.file.language)]:
        builder.speak("hint", with_code[-1].text, builder.say("ladder.lesson_example_title"))
    else:
        builder.tell("ladder.no_example")


def say_it_another_way(builder: StepBuilder, lesson: str) -> None:
    """Explain the step in view differently, and offer to run its example."""
    if text := pages.another_way(builder.context, builder.state, lesson):
        builder.speak("hint", text, builder.say("ladder.another_way"))
    page = pages.in_view(builder.context, builder.state)
    if page and examples_of(page, builder.course.file.language):
        builder.input_state = replace(builder.input_state, examples=examples_of(page, builder.course.file.language))
        builder.tell("tutoring.watch_example")
    else:
        builder.tell("tutoring.which_word")


def puzzle(builder: StepBuilder, exercise: str) -> None:
    """Show the exercise's puzzle, making it first if the student has really tried."""
    if puzzles.open_puzzle(builder.context, builder.state):
        builder.effects.append(Present("puzzle"))
    elif left := tries_left(builder.context, builder.state, exercise):
        builder.tell("ladder.try_first", count=left)
    else:
        _diagnose(builder, exercise, "puzzle")


def diagnosis_ended(builder: StepBuilder, result: DiagnosisEnded) -> None:
    """Give the place and kind, or the puzzle, that the student asked for."""
    if result.diagnosis is None:
        builder.tell("ladder.already_passes")
        return
    keep_diagnosis(builder, result.diagnosis)
    if result.puzzle:
        _reach(builder, result.exercise, PUZZLE_RUNG)
        builder.record(f.PuzzleSet(exercise=result.exercise, puzzle=result.puzzle))
        builder.effects.append(Present("puzzle"))
        return
    _reach(builder, result.exercise, WHERE_RUNG)
    builder.speak("hint", result.diagnosis.text, builder.say("ladder.why_title"))
    if result.failure:
        builder.offer_to_step(result.failure)
    if result.diagnosis.kind == "rewrite":
        builder.tell("ladder.offer_example")
    elif result.failure and not builder.context.full_screen:
        builder.tell("ladder.offer_step")


def keep_diagnosis(builder: StepBuilder, diagnosis: Diagnosis) -> None:
    """Put a diagnosis on the log, for the teacher and the tutor. It is no help until the student sees it."""
    if diagnosis != builder.state.diagnosis and not builder.state.work_on(diagnosis.exercise).solved:
        builder.record(f.Diagnosed(diagnosis=diagnosis))


def defer(builder: StepBuilder, exercise: str) -> None:
    """Put an exercise off, once its hints and a few checks have been tried, or the whole ladder has."""
    work = builder.state.work_on(exercise)
    left = {
        "school.hints_left": len(builder.context.hints(builder.state, exercise)) - work.hints,
        "school.checks_left": FAILURES_TO_DEFER - work.failed,
    }
    lacking = [builder.say(key, count=count) for key, count in left.items() if count > 0]
    if lacking and DEFER_RUNG not in work.rungs:
        builder.tell("school.cannot_defer", lacking=builder.say.join(lacking))
        return
    builder.record(f.Deferred(exercise=exercise))
    builder.speak("guide", builder.say("school.deferred"))
    if DEFER_RUNG in work.rungs and builder.context.in_class and builder.state.hand is None:
        title = builder.context.titles((builder.course.lesson_of[exercise],))
        builder.record(f.HandRaised(text=builder.say("ladder.hand", title=title)))
        builder.tell("school.hand_raised")


def _diagnose(builder: StepBuilder, exercise: str, wanted: Literal["why", "puzzle"]) -> None:
    task, code = builder.context.task(builder.state, exercise), builder.context.draft(builder.state, exercise)
    builder.start(Running("diagnosis"), Diagnose(task, code, wanted, builder.new_seed(exercise)))


def _reach(builder: StepBuilder, exercise: str, rung: int) -> None:
    if rung not in builder.state.work_on(exercise).rungs:
        builder.record(f.RungReached(exercise=exercise, rung=rung))


def has_own_code(context: StepContext, state: State, exercise: str) -> bool:
    draft = context.draft(state, exercise)
    return bool(draft.strip()) and fingerprint(draft) != fingerprint(context.task(state, exercise).starter)
