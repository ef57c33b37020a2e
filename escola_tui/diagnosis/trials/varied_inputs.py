"""More calls like an exercise's own, so that a repair which only fits the authored cases is found out.

Nobody has said which inputs are allowed, so a new one keeps all that the authored ones have in common.
"""

import ast
import itertools
import json
import random
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from escola_tui.curriculum.task import Case, Language, Task

_TRIES = 300


def call_of(case: Case, task: Task) -> tuple[str, list[Any]] | None:
    """The function and the arguments of a case that is one call with its values written out."""
    if case.args is not None:
        return task.entry or "", list(case.args)
    call = re.fullmatch(r"\s*(\w+)\((.*)\)\s*", case.expression or "")
    if not call:
        return None
    read = ast.literal_eval if task.language == "python" else json.loads
    try:
        arguments = read(f"[{call[2]}]")
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return None
    return (call[1], arguments) if isinstance(arguments, list) else None


def written_call(function: str, arguments: Sequence[Any], language: Language) -> str:
    write: Callable[[Any], str] = repr if language == "python" else json.dumps
    return f"{function}({', '.join(map(write, arguments))})"


def varied_cases(task: Task, count: int) -> list[Case]:
    """Cases whose expected value is left for the reference solution to give."""
    groups: dict[tuple[str, int], list[list[Any]]] = defaultdict(list)
    for case in task.cases:
        if (call := call_of(case, task)) and case.expects_value and not (case.files or case.files_after or case.stdin):
            groups[call[0], len(call[1])].append(call[1])
    chance = random.Random(0)
    seen = {written_call(name, row, task.language) for (name, _), rows in groups.items() for row in rows}
    found: list[Case] = []
    for (name, _), rows in itertools.islice(itertools.cycle(groups.items()), _TRIES):
        row = [_like(column, chance) for column in zip(*rows, strict=True)]
        expression = written_call(name, row, task.language)
        if expression not in seen and _relations(row) >= set.intersection(*map(_relations, rows)):
            seen.add(expression)
            found.append(Case(expression=expression, expected=None))
            if len(found) == count:
                break
    return found


def _like(values: Sequence[Any], chance: random.Random) -> Any:
    """A value of the same type as these, within their range."""
    model = chance.choice(values)
    if all(type(each) is int for each in values):
        return chance.randint(min(values), max(values))
    if not all(isinstance(each, list | tuple) for each in values):
        return model
    items = [item for each in values for item in each]
    if len({type(item) for item in items}) != 1:
        return model  # A record, in which each place has its own meaning.
    shared = set.intersection(*map(_traits, values))
    for _ in range(20):
        size = chance.randint(min(map(len, values)), max(map(len, values)))
        made = [_like(items, chance) if type(items[0]) is int else chance.choice(items) for _ in range(size)]
        if shared & {"rising", "falling"} and isinstance(items[0], int | float | str):
            made.sort(reverse="rising" not in shared)
        if _traits(made) >= shared:
            return type(model)(made)
    return model


def _traits(items: Sequence[Any]) -> set[str]:
    """What a list could be promised to be: in order, without repeats, or made of rows of one length."""
    traits = set()
    try:
        if list(items) == sorted(items):
            traits.add("rising")
        if list(items) == sorted(items, reverse=True):
            traits.add("falling")
    except TypeError:
        pass
    rows = [list(item.values()) if isinstance(item, dict) else item for item in items]
    if len(set(map(repr, items))) == len(items):
        traits.add("distinct")
    if all(isinstance(row, list | tuple) for row in rows):
        if len(set(map(len, rows))) <= 1:
            traits.add("even rows")
        for at in range(6):
            column = [repr(row[at]) for row in rows if at < len(row)]
            if len(set(column)) == len(column):
                traits.add(f"distinct in {at}")
    return traits


def _relations(row: Sequence[Any]) -> set[tuple[int, str, int]]:
    """What holds between the arguments of one call."""
    found = set()
    for (i, one), (j, other) in itertools.permutations(enumerate(row), 2):
        size, bound = (len(each) if isinstance(each, list | tuple | str) else each for each in (one, other))
        if isinstance(size, int | float) and isinstance(bound, int | float) and not isinstance(one, str):
            if size <= bound:
                found.add((i, "at most", j))
            if size < bound:
                found.add((i, "below", j))
        if isinstance(other, list | tuple | dict) and any(one == item for item in other):
            found.add((i, "in", j))
    return found
