"""Puzzles: which one is open, and the program that an order of its lines makes."""

import re
from random import Random

from escola_tui.curriculum.files import PuzzleExercise, PuzzleQuestion
from escola_tui.curriculum.task import Task
from escola_tui.school.core.step_context import StepContext
from escola_tui.school.rules import pages
from escola_tui.school.stored.puzzle import Puzzle
from escola_tui.school.stored.state import State

_PLACE = re.compile(r"([>\s]*)(\d{1,4})")


def open_puzzle(context: StepContext, state: State) -> Puzzle | None:
    """The puzzle that the student can work on now: a question, an exercise, or one made from their own code."""
    if task := question_task(context, state):
        return _authored(task)
    exercise = context.open_exercise(state)
    if exercise is None or state.work_on(exercise).solved:
        return None
    if isinstance(context.course.exercises[exercise], PuzzleExercise):
        return _authored(context.task(state, exercise))
    return state.work_on(exercise).puzzle


def question_task(context: StepContext, state: State) -> Task | None:
    """What the open question's lines are checked against, if it is a puzzle."""
    question = pages.open_question(context, state)
    if state.question and isinstance(question, PuzzleQuestion):
        return question.task(context.course.file.language, state.question.locale)
    return None


def _authored(task: Task) -> Puzzle:
    """Shuffle a solution's lines among its distractors, the same way at every seat, and never into the right order."""
    lines = [line.rstrip() for line in task.solution.splitlines() if line.strip()]
    right = [line.strip() for line in lines]
    loose = [*right, *(line.strip() for line in task.distractors)]
    Random(f"{task.id} {task.seed}").shuffle(loose)
    if [line for line in loose if line in right] == right:
        loose.reverse()
    indents = [line.removesuffix(line.lstrip()) for line in lines if line[0].isspace()]
    return Puzzle(loose=tuple(loose), missing=len(right), indent=min(indents, key=len, default="    "))


def arranged(puzzle: Puzzle, order: str) -> str | None:
    """Put lines together by their numbers, as in `1 4 >5 2`. None if that is not an order of this puzzle's lines.

    The kept lines are numbered first, and come with their indentation. Each `>` indents a loose line once.
    """
    order = order.replace(",", " ").rstrip()
    places = _PLACE.findall(order)
    numbers = [int(number) for _, number in places]
    lines = dict(enumerate((*puzzle.kept, *puzzle.loose), 1))
    if _PLACE.sub("", order) or not numbers or len(set(numbers)) < len(numbers) or not lines.keys() >= set(numbers):
        return None
    code = ""
    for (marks, _), number in zip(places, numbers, strict=True):
        indent = puzzle.indent * marks.count(">") if number > len(puzzle.kept) else ""
        code += f"{indent}{lines[number]}\n"
    return code
