"""The course's own material as messages of the chat."""

import json
import shlex
from functools import partial
from typing import assert_never

from escola_tui.curriculum.files import AnyQuestion, Exercise, PuzzleExercise, PuzzleQuestion, Question, pick
from escola_tui.school.core.step_context import StepContext
from escola_tui.school.planning import ramp
from escola_tui.school.stored.message import Message, fenced
from escola_tui.school.stored.state import State


def step(context: StepContext, lesson: str, number: int) -> Message:
    steps = context.course.lessons[lesson].steps(context.locale)
    title = steps[number - 1].title or context.title(lesson)
    return Message(voice="step", title=f"{number}/{len(steps)} · {title}", text=steps[number - 1].body)


def open_question(context: StepContext, state: State) -> AnyQuestion | None:
    """The question that awaits an answer. None if the course has lost it, or a merged log asked it elsewhere."""
    asked = state.question
    if asked is None or asked.lesson not in context.course.lessons:
        return None
    if state.phase != "placement" and (state.phase, state.lesson) != ("explaining", asked.lesson):
        return None
    if all(question.id != asked.question for question in context.course.lessons[asked.lesson].file.questions):
        return None
    return context.course.question(asked.lesson, asked.question, asked.seed)


def question(context: StepContext, state: State) -> Message:
    """The open question."""
    asked = open_question(context, state)
    assert asked and state.question
    match asked:
        case Question():
            text = _what_does_it_print(context, asked, state.question.locale)
        case PuzzleQuestion():
            text = _put_in_order(context, asked, state.question.locale)
        case _:
            assert_never(asked)
    if state.phase == "placement":
        title = context.say("school.placement_question", number=len(state.placement) + 1)
    else:
        title = context.say("school.question_title")
    return Message(voice="question", title=title, text=text)


def _what_does_it_print(context: StepContext, asked: Question, locale: str) -> str:
    parts = [context.say("school.question"), fenced(pick(asked.code, locale), context.course.file.language)]
    parts += _what_it_is_given(context, asked, locale)
    if "\n" in pick(asked.answer, locale).strip():
        parts.append(context.say("school.question_lines"))
    return "\n\n".join(parts)


def _put_in_order(context: StepContext, asked: PuzzleQuestion, locale: str) -> str:
    parts = [pick(asked.prompt, locale)] if asked.prompt else []
    parts += [context.say("ladder.order_to_print"), fenced(pick(asked.answer, locale), "output")]
    return "\n\n".join(parts + _what_it_is_given(context, asked, locale))


def _what_it_is_given(context: StepContext, asked: AnyQuestion, locale: str) -> list[str]:
    say, parts = context.say, []
    if argv := pick(asked.argv, locale):
        parts.append(say("school.question_argv", argv=shlex.join(argv)))
    if stdin := pick(asked.stdin, locale):
        parts.append(say("school.question_stdin", lines=say.join([f"`{line}`" for line in stdin.splitlines()])))
    return parts


def exercise(context: StepContext, state: State, exercise_id: str) -> Message:
    """An exercise's prompt."""
    match context.course.exercises[exercise_id]:
        case Exercise() | PuzzleExercise():
            text = context.task(state, exercise_id).prompt
        case other:
            assert_never(other)
    return Message(voice="exercise", title=exercise_title(context, state), text=text)


def exercise_title(context: StepContext, state: State) -> str:
    """What the open exercise is to the student, and its own title if it has one."""
    kind = _kind_of_exercise(context, state)
    exercise = context.course.exercises.get(state.exercise or "")
    return f"{kind} · {pick(exercise.title, context.locale)}" if exercise and exercise.title else kind


def _kind_of_exercise(context: StepContext, state: State) -> str:
    exercise = context.course.exercises.get(state.exercise or "")
    if state.review:
        return context.say("school.review_exercise")
    if exercise and exercise.role in ("warm-up", "easier", "harder"):
        return context.say(f"ramp.{exercise.role.replace('-', '_')}")
    if state.extra:
        return context.say("ladder.extra_exercise")
    asked = ramp.required_of(context.course, state.stop) if state.stop else []
    if len(asked) < 2 or exercise is None or exercise.id not in asked:
        return context.say("school.exercise")
    key = "ramp.stage_of" if context.course.is_stage(exercise.id) else "school.exercise_of"
    return context.say(key, number=asked.index(exercise.id) + 1, total=len(asked))


def hint(context: StepContext, state: State, exercise_id: str, number: int) -> Message:
    hints = context.hints(state, exercise_id)
    title = context.say("school.hint_title", number=number, total=len(hints))
    return Message(voice="hint", title=title, text=hints[number - 1])


def analogy(context: StepContext, lesson: str) -> str:
    text = context.course.lessons[lesson].file.analogy
    return pick(text, context.locale) if text else ""


def another_way(context: StepContext, state: State, lesson: str) -> str:
    """The step in view in other words, if its author wrote them; else the lesson's analogy."""
    number = state.stop.steps_shown if state.stop else 0
    return context.retelling(lesson, number) or analogy(context, lesson)


def in_other_words(context: StepContext, state: State, exercise_id: str) -> str:
    """What an exercise asks, told by its first case, which a failed check would show anyway."""
    task, say = context.task(state, exercise_id), context.say
    case = task.cases[0]
    parts = [say("tutoring.function" if task.entry else "tutoring.program", name=task.entry)]
    if case.argv:
        parts.append(say("school.question_argv", argv=shlex.join(case.argv)))
    if case.stdin:
        parts.append(say("tutoring.if_typed", lines=say.join([f"`{line}`" for line in case.stdin.splitlines()])))
    if case.args is not None and case.expected is not None:
        write = repr if task.language == "python" else partial(json.dumps, ensure_ascii=False)
        call = f"{task.entry}({', '.join(map(write, case.args))})"
        parts.append(say("tutoring.must_return", call=call, value=write(case.expected)))
    elif case.is_program and case.stdout:
        parts.append(f"{say('tutoring.must_print')}\n\n{fenced(case.stdout, 'output')}")
    return " ".join(parts) + "\n\n" + say("tutoring.small_start")


def in_view(context: StepContext, state: State) -> Message | None:
    """What the student is looking at: the open question, the open exercise or the latest step."""
    if open_question(context, state):
        return question(context, state)
    if exercise_id := context.open_exercise(state):
        return exercise(context, state, exercise_id)
    if state.phase == "explaining" and (stop := state.stop):
        number = min(stop.steps_shown, len(context.course.lessons[stop.lesson].steps(context.locale)))
        return step(context, stop.lesson, number) if number else None
    return None
