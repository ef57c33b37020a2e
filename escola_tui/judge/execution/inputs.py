"""What an exercise gives to its solution, seen as the arguments of a function, so that any code can be fed them."""

import itertools
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from escola_tui.curriculum.task import Case, Language, Task
from escola_tui.judge.parsing.languages.registry import SYNTAXES
from escola_tui.judge.parsing.outline import outline
from escola_tui.judge.parsing.syntax import text

# The function that code is wrapped in, or that stands for a function under another name.
WRAPPER = "judged__"


@dataclass(frozen=True)
class Inputs:
    """One way to see an exercise's input as a list of arguments."""

    names: tuple[str, ...]
    """As the reference solution calls them; empty where it does not name them."""
    kinds: tuple[str, ...]
    caller: str
    """Code that makes `WRAPPER` answer the exercise's cases."""


def inputs_of(task: Task, draft: str, language: Language) -> list[Inputs]:
    calls = [case.args for case in task.cases if case.args is not None]
    if task.entry and calls:
        return [_arguments(task, task.entry, max(calls, key=len), calls, language)]
    runs = [case for case in task.cases if case.is_program]
    if not runs:
        return _from_reference(task, language)
    if any(case.argv or case.stdin for case in runs):
        return _readings(runs, language)
    return _constants(task, draft, language)


def _arguments(
    task: Task, entry: str, longest: Sequence[JsonValue], calls: Sequence[Sequence[JsonValue]], language: Language
) -> Inputs:
    kinds = tuple(_kind([args[at] for args in calls if at < len(args)]) for at in range(len(longest)))
    named = [each.parameters for each in outline(task.solution, task.language).functions if each.name == entry]
    return Inputs(named[-1] if named else (), kinds, SYNTAXES[language].alias(entry, WRAPPER))


def _from_reference(task: Task, language: Language) -> list[Inputs]:
    """The inputs as the reference names them, for cases that are expressions and so don't show their arguments."""
    shape = outline(task.solution, task.language)
    tried = " ".join(case.expression or "" for case in task.cases)
    called = [
        each for each in shape.functions if each.name and re.search(rf"(?<![.\w]){re.escape(each.name)}\b", tried)
    ]
    return [
        Inputs(each.parameters, ("any",) * len(each.parameters), SYNTAXES[language].alias(each.name, WRAPPER))
        for each in called[:1]
    ]


def _kind(values: Sequence[JsonValue]) -> str:
    names = {bool: "truth", int: "number", float: "number", str: "text", list: "list", dict: "record"}
    kinds = {names.get(type(value), "") for value in values} - {""}
    return kinds.pop() if len(kinds) == 1 else "any"


def _readings(cases: Sequence[Case], language: Language) -> list[Inputs]:
    """The ways to read the input: value by value, or as a list, which may start with its size or end with a mark."""
    keys = [" ".join([*case.argv, *case.stdin.split()]) for case in cases]
    lines = [[*case.argv, *case.stdin.splitlines()] for case in cases]
    options: list[list[list[JsonValue]]] = []
    for rows in (lines, [key.split() for key in keys]):
        for typed in ([[_number(value) for value in row] for row in rows], [list[JsonValue](row) for row in rows]):
            options += [typed, [[row] for row in typed], [[row[1:]] for row in typed], [[row[:-1]] for row in typed]]
            options += [[[*row[:1], row[1:]] for row in typed]]
    options.append([[case.stdin.rstrip("\n") or " ".join(case.argv)] for case in cases])
    options.append([[[*SYNTAXES[language].argv_start, *row]] for row in lines])
    found: dict[str, Inputs] = {}
    for option in options:
        sizes = {len(args) for args in option}
        # A case may leave out an argument, to see the program complain.
        if 0 < max(sizes) <= (6 if len(sizes) == 1 else 2):
            table = json.dumps(json.dumps(dict(zip(keys, option, strict=True))))
            if table not in found:
                caller = f"{SYNTAXES[language].arguments_from(table)}\n{SYNTAXES[language].shown_result(WRAPPER)}"
                found[table] = Inputs((), tuple(map(_kind, itertools.zip_longest(*option))), caller)
    return list(found.values())


def _number(value: str) -> JsonValue:
    if re.fullmatch(r"-?[0-9]{1,15}", value):
        return int(value)
    return float(value) if re.fullmatch(r"-?[0-9]{1,15}\.[0-9]+", value) else value


def _constants(task: Task, draft: str, language: Language) -> list[Inputs]:
    """The values that the starter sets, which are the inputs of a program that reads nothing."""
    given = {each.name for each in outline(task.starter or draft, task.language).samples}
    samples = [each for each in outline(task.solution, task.language).samples if each.name in given]
    if not samples:
        return []
    values = f"[{', '.join(text(each.value) for each in samples)}]"
    caller = f"{SYNTAXES[language].alias('given__', values)}\n{SYNTAXES[language].shown_result(WRAPPER)}"
    return [Inputs(tuple(each.name for each in samples), tuple(each.kind for each in samples), caller)]
