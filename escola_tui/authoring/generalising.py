"""Proofs that a pass means something: generated inputs suit the solution, and a table of the visible cases fails."""

from collections.abc import Iterator

from escola_tui.authoring.run_cache import RunCache
from escola_tui.authoring.subject import Subject
from escola_tui.authoring.summary import summary_of
from escola_tui.base.errors import BadInput, Problem
from escola_tui.base.translator import Translator
from escola_tui.curriculum.files import PuzzleExercise
from escola_tui.curriculum.generation.inputs import inputs_of
from escola_tui.curriculum.task import RESULT_FIELDS, Case, Task
from escola_tui.runner.check import generated_cases
from escola_tui.runner.constructs.usage import constructs_in
from escola_tui.runner.feedback.cards import check_card
from escola_tui.runner.oracle import answer
from escola_tui.runner.swaps import absent

# Problems in a built-in course, and warnings in any other.
TABLE_PASSES = ("authoring.no_inputs", "authoring.inputs_too_alike")
_PRINTING = {"print()", "console.log"}


def inputs_declared(subject: Subject) -> Iterator[Problem]:
    for exercise, task in zip(subject.lesson.file.exercises, subject.tasks, strict=True):
        if not task.generators and not isinstance(exercise, PuzzleExercise) and not _is_fixed(task):
            yield subject.source.problem(("exercises", task.id), "authoring.no_inputs")


def inputs_hold(subject: Subject, task: Task, seeds: range, runs: RunCache, say: Translator) -> Iterator[Problem]:
    """Report the first seed that goes wrong."""
    at = ("exercises", task.id, "inputs")
    try:
        if runs.check(task.replace(generators=()), task.solution).passed:
            for seed in seeds:
                if fault := _fault_with_seed(task, seed, seed == seeds[0], runs, say):
                    yield subject.source.problem(at, fault[0], **fault[1])
                    return
    except BadInput as error:
        if error.key.startswith("course."):  # A broken case is reported with the cases.
            yield subject.source.problem(at, error.key, **error.values)


def _fault_with_seed(
    task: Task, seed: int, is_first: bool, runs: RunCache, say: Translator
) -> tuple[str, dict[str, object]] | None:
    inputs = [each.case for each in inputs_of(task, seed)]
    for given, case in zip(inputs, answer(task, inputs, runs.stop), strict=True):
        if case is None:
            return "authoring.solution_fails_input", {"input": _described(given)}
        in_starter = [swap for swap in absent(task.language, task.starter, given) if isinstance(swap.target, str)]
        if missing := absent(task.language, task.solution, given) + in_starter:
            return "authoring.nothing_to_swap", {"name": missing[0].target}
    # The first run made the expected results. This one shows whether the solution gives the same ones twice.
    if is_first and not (result := runs.check(task, task.solution, seed)).passed:
        return "authoring.solution_varies", {"card": summary_of(check_card(task, task.solution, result, say))}
    if table_can_pass(generated_cases(task, seed, stop=runs.stop)):
        return "authoring.inputs_too_alike", {}
    return None


def table_can_pass(generated: tuple[Case, ...]) -> bool:
    """Whether some table of the visible cases passes these too.

    No generated input is a visible one, so a table gives them all one answer: its default, or the text that it always
    prints. Two different results are therefore too many for every table. Pictures are not among a case's results, and
    different inputs are taken to draw different ones.
    """
    return len({case.model_dump_json(include=None if case.drawing else RESULT_FIELDS) for case in generated}) < 2


def _is_fixed(task: Task) -> bool:
    """Whether the exercise is to print a given text or draw a given picture, so that a table is the right answer."""
    if any(not case.is_program or case.stdin or case.argv or case.files for case in task.cases):
        return False
    return all(case.drawing for case in task.cases) or constructs_in(task.solution, task.language).keys() <= _PRINTING


def _described(case: Case) -> str:
    given = {"args", "expression", "argv", "stdin", "files", "swaps"}
    return case.model_dump_json(include=given, exclude_defaults=True)[:300]
