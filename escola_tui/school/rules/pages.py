"""The course's own material as messages of the chat."""

import shlex

from escola_tui.curriculum.files import Question, pick
from escola_tui.school.core.step_context import Setting
from escola_tui.school.rules import guards
from escola_tui.school.stored.message import Message, fenced
from escola_tui.school.stored.state import State


def step(setting: Setting, lesson: str, number: int) -> Message:
    steps = setting.course.lessons[lesson].steps(setting.locale)
    title = steps[number - 1].title or setting.title(lesson)
    return Message(voice="step", title=f"{number}/{len(steps)} · {title}", text=steps[number - 1].body)


def open_question(setting: Setting, state: State) -> Question | None:
    """None also when the course no longer has it, or when a merged tape asked it somewhere else."""
    asked = state.question
    if asked is None or asked.lesson not in setting.course.lessons:
        return None
    if state.phase != "placement" and (state.phase, state.lesson) != ("explaining", asked.lesson):
        return None
    return next((q for q in setting.course.lessons[asked.lesson].file.questions if q.id == asked.question), None)


def question(setting: Setting, state: State) -> Message:
    asked = open_question(setting, state)
    assert asked and state.question
    say, locale = setting.say, state.question.locale
    parts = [say("school.question"), fenced(pick(asked.code, locale), setting.course.file.language)]
    if argv := pick(asked.argv, locale):
        parts.append(say("school.question_argv", argv=shlex.join(argv)))
    if stdin := pick(asked.stdin, locale):
        parts.append(say("school.question_stdin", lines=say.join([f"`{line}`" for line in stdin.splitlines()])))
    if "\n" in pick(asked.answer, locale).strip():
        parts.append(say("school.question_lines"))
    placing = state.phase == "placement"
    title = (
        say("school.placement_question", number=len(state.placement) + 1) if placing else say("school.question_title")
    )
    return Message(voice="question", title=title, text="\n\n".join(parts))


def exercise(setting: Setting, state: State, exercise_id: str) -> Message:
    return Message(voice="exercise", title=exercise_title(setting, state), text=setting.task(state, exercise_id).prompt)


def exercise_title(setting: Setting, state: State) -> str:
    if state.review:
        return setting.say("school.review_exercise")
    asked = guards.exercises_of(setting.course, state.stop) if state.stop else []
    if len(asked) < 2 or state.exercise not in asked:
        return setting.say("school.exercise")
    return setting.say("school.exercise_of", number=asked.index(state.exercise or "") + 1, total=len(asked))


def hint(setting: Setting, state: State, exercise_id: str, number: int) -> Message:
    hints = setting.hints(state, exercise_id)
    title = setting.say("school.hint_title", number=number, total=len(hints))
    return Message(voice="hint", title=title, text=hints[number - 1])


def analogy(setting: Setting, lesson: str) -> str:
    text = setting.course.lessons[lesson].file.analogy
    return pick(text, setting.locale) if text else ""


def in_view(setting: Setting, state: State) -> Message | None:
    """What the student is looking at: the open question, the open exercise or the latest step."""
    if open_question(setting, state):
        return question(setting, state)
    if exercise_id := setting.open_exercise(state):
        return exercise(setting, state, exercise_id)
    if state.phase == "explaining" and (stop := state.stop):
        number = min(stop.steps_shown, len(setting.course.lessons[stop.lesson].steps(setting.locale)))
        return step(setting, stop.lesson, number) if number else None
    return None
