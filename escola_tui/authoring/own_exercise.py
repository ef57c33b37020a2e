"""A teacher's exercise from a statement, a solution and some inputs: its outputs are worked out, and it is proved."""

import ast
import json
import re
import shlex
from dataclasses import dataclass
from threading import Event
from typing import Any

from escola_tui.authoring.exercise_form import MAX_TEXT, ExerciseForm, empty_starter, form_of, functions_in
from escola_tui.authoring.summary import quoted
from escola_tui.base.errors import BadInput
from escola_tui.base.text import clean, one_line
from escola_tui.base.translator import Translator
from escola_tui.curriculum.files import Exercise
from escola_tui.curriculum.task import Case, Language, Task
from escola_tui.runner.check import Check, check
from escola_tui.runner.expectation import expected_value, fault_of
from escola_tui.runner.feedback.cards import check_card
from escola_tui.runner.generated import CaseFailure
from escola_tui.runner.limits import CHECK
from escola_tui.runner.oracle import answer
from escola_tui.runner.outcome import Outcome, Returned
from escola_tui.runner.process.case_runner import CaseRunner
from escola_tui.runner.process.runtimes import require
from escola_tui.runner.values import kind_of, written

__all__ = ["ExerciseForm", "ProvedExercise", "form_of", "prove"]

MAX_TITLE, MAX_INPUTS, MAX_CASE = 60, 40, 4_000
_REPEATS = 5
_MOST_VISIBLE = 3
_CLOCK = re.compile(r"\.(today|now|localtime)\(\s*\)|\btime\.time\(|\bnew Date\(\s*\)")
_READS_KEYBOARD = re.compile(r"\b(input|prompt)\(|\bstdin\b|\breadline\b|readFileSync\(\s*0")
_READS_ARGUMENTS = re.compile(r"\bargv\b")


@dataclass(frozen=True)
class ProvedExercise:
    """An exercise that can be saved. It gets its id then."""

    exercise: Exercise
    inputs: tuple[str, ...]
    visible: int
    rows: tuple[tuple[str, str], ...]
    """Each input with what the solution gave, for the teacher to read before saving."""


def prove(form: ExerciseForm, language: Language, say: Translator, stop: Event | None = None) -> ProvedExercise:
    """Run the solution on the inputs. Raises `BadInput` with the first thing that would make it a bad exercise."""
    require(language)
    title, statement = one_line(form.title), _text(form.statement, "statement", say)
    if not 0 < len(title) <= MAX_TITLE:
        raise BadInput("own.bad_title", limit=MAX_TITLE)
    solution = _text(form.solution, "solution", say)
    if found := _CLOCK.search(solution):
        raise BadInput("own.reads_the_clock", found=found[0])
    inputs = tuple(dict.fromkeys(text for typed in form.inputs if (text := clean(typed).strip("\n")).strip()))
    if len(inputs) > MAX_INPUTS:
        raise BadInput("own.too_many_inputs", limit=MAX_INPUTS)
    entry = _function_of(solution, form.entry.strip(), language, has_inputs=bool(inputs))
    starter = _text(form.starter, "starter", say) if form.starter.strip() else empty_starter(solution, entry, language)
    cases = tuple(
        _call_case(text, entry, language) if entry else _program_case(text, solution) for text in inputs or ("",)
    )
    task = Task(language=language, entry=entry, starter=starter, solution=solution, cases=cases)
    task = task.replace(cases=_answered(task, inputs or ("",), say, stop))
    rows = tuple(zip(inputs or ("",), (_output_of(task, case, say) for case in task.cases), strict=True))
    _require_telling(task, rows, stop)
    visible = max(1, min(_MOST_VISIBLE, len(cases) // 2)) if form.visible is None else form.visible
    if not 1 <= visible <= max(1, len(cases) - 1):
        raise BadInput("own.bad_visible", limit=max(1, len(cases) - 1))
    fields = {"title": {say.locale: title}, "prompt": {say.locale: statement}, "entry": entry, "starter": starter}
    exercise = Exercise.model_validate({"id": "own", "solution": solution, "cases": task.cases, **fields})
    return ProvedExercise(exercise, inputs, visible, rows)


def _text(typed: str, name: str, say: Translator) -> str:
    text = clean(typed).strip("\n").rstrip()
    if not 0 < len(text) <= MAX_TEXT:
        raise BadInput("own.text_too_long" if text else "own.text_empty", what=say(f"own.the_{name}"), limit=MAX_TEXT)
    return text


def _function_of(solution: str, entry: str, language: Language, *, has_inputs: bool) -> str | None:
    """Return the function that the inputs call, or None for a whole program."""
    names = list(functions_in(solution, language))
    if entry and entry not in names:
        raise BadInput("own.no_such_function", name=entry)
    reads = _READS_KEYBOARD.search(solution) or _READS_ARGUMENTS.search(solution)
    return entry or (names[-1] if names and has_inputs and not reads else None)


def _program_case(typed: str, solution: str) -> Case:
    if _READS_ARGUMENTS.search(solution) and not _READS_KEYBOARD.search(solution):
        try:
            return Case(argv=tuple(shlex.split(typed)), as_solution=True)
        except ValueError:
            raise BadInput("own.open_quote", input=quoted(typed)) from None
    lines = [typed] if "\n" in typed else [line.strip().replace("\\;", ";") for line in re.split(r"(?<!\\);", typed)]
    return Case(stdin="".join(f"{line}\n" for line in lines) if typed else "", as_solution=True)


def _call_case(typed: str, entry: str, language: Language) -> Case:
    whole_call = re.fullmatch(rf"{re.escape(entry)}\((.*)\)", typed.strip(), re.DOTALL)
    arguments = whole_call[1] if whole_call else typed.strip()
    if (values := _as_json(arguments, language)) is not None:
        return Case(args=values, as_solution=True)
    return Case(expression=f"{entry}({arguments})", as_solution=True)


def _as_json(arguments: str, language: Language) -> list[Any] | None:
    """Return the arguments as data, if JSON holds them as they are: a tuple, say, must stay code."""
    try:
        values = ast.literal_eval(f"[{arguments}]") if language == "python" else json.loads(f"[{arguments}]")
        stored = json.dumps(values, allow_nan=False, ensure_ascii=False).encode()
        if isinstance(values, list) and json.loads(stored) == values:
            return values
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        pass
    return None


def _answered(task: Task, inputs: tuple[str, ...], say: Translator, stop: Event | None) -> tuple[Case, ...]:
    """Return the cases with the solution's results, once sure that it gives the same ones each time."""
    with CaseRunner(task.language, CHECK, stop) as case_runner:
        outcomes = [case_runner.run(task.solution, case, task.entry) for case in task.cases]
        draws, prints = any("draw" in one.data for one in outcomes), any(one.unprompted.strip() for one in outcomes)
        returns = any(isinstance(one.ending, Returned) and kind_of(one.ending.value) != "nothing" for one in outcomes)
        # What the solution gives on any input is compared on all of them, since giving nothing is a result too.
        compared = {"expected": None} if returns else {}
        like = Case.model_validate(
            {**compared, "args": task.entry and [], "stdout": "" if prints or not returns else None}
        )
        task = task.replace(cases=tuple(case.replace(drawing=draws) for case in task.cases), authored_cases=(like,))
        cases = []
        results = answer(task, task.cases, stop)
        for typed, case, outcome, result in zip(inputs, task.cases, outcomes, results, strict=True):
            if result is None:
                raise _failure(task, typed, case, outcome, say)
            cases.append(_written_out(result))
            if len(cases[-1].model_dump_json()) > MAX_CASE:
                raise BadInput("own.output_too_long", input=quoted(typed), limit=MAX_CASE)
        if not (draws or prints or returns):
            raise BadInput("own.gives_nothing")
        task = task.replace(cases=tuple(cases), authored_cases=())
        for _ in range(_REPEATS):
            for typed, case in zip(inputs, cases, strict=True):
                if fault_of(task, case, case_runner.run(task.solution, case, task.entry)):
                    raise BadInput("own.not_deterministic", input=quoted(typed))
    return task.cases


def _written_out(answered: Case) -> Case:
    """Return a plain case with only what this one gives and expects."""
    fields = answered.model_dump(include=set(Case.model_fields), exclude_defaults=True)
    if answered.expects_value and answered.expected_code is None:
        fields["expected"] = answered.expected  # It may be None, which is also the default.
    return Case.model_validate(fields)


def _failure(task: Task, typed: str, case: Case, outcome: Outcome, say: Translator) -> BadInput:
    plain = case.replace(as_solution=False)
    if not (fault := fault_of(task, plain, outcome)):
        return BadInput("own.cannot_compare", input=quoted(typed))
    result = Check(1, (outcome,), (fault,), failure=CaseFailure(plain, outcome, fault))
    card = check_card(task.replace(cases=(plain,)), task.solution, result, say)
    return BadInput("own.solution_fails" if typed else "own.needs_inputs", input=quoted(typed), card=card.as_text())


def _output_of(task: Task, case: Case, say: Translator) -> str:
    value = written(expected_value(task, case), task.language) if case.expects_value else ""
    drawn = say("own.a_drawing") if case.drawing else ""
    return "\n".join(filter(None, [(case.stdout or "").rstrip("\n"), value, drawn]))


def _require_telling(task: Task, rows: tuple[tuple[str, str], ...], stop: Event | None) -> None:
    """Refuse cases that would pass the starter, or a program that ignores its input."""
    has_inputs, draws = bool(rows[0][0]), task.cases[0].drawing
    if has_inputs and len(rows) < 2:
        raise BadInput("own.one_input")
    if has_inputs and not draws and len({output for _, output in rows}) < 2:
        raise BadInput("own.outputs_alike", output=quoted(rows[0][1]))
    if check(task, task.starter, stop=stop).passed:
        raise BadInput("own.starter_passes")
