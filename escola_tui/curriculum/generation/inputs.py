"""The inputs that a task's patterns make. What they should give is for the runner to ask of the solution."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from escola_tui.curriculum.generation import patterns
from escola_tui.curriculum.generation.choices import ChoiceSequence
from escola_tui.curriculum.generation.patterns import BadPattern
from escola_tui.curriculum.generation.sampler import NoValue, PatternSampler, as_code, as_text
from escola_tui.curriculum.task import Case, GeneratedCase, InputPatterns, Task, ValueSwap

COUNT = 20
_TRIES = 4 * COUNT


@dataclass(frozen=True)
class GeneratedInput:
    """A case that awaits the solution's results, and how it was made."""

    case: GeneratedCase
    patterns: InputPatterns
    choices: ChoiceSequence


def inputs_of(task: Task, seed: int) -> list[GeneratedInput]:
    """Up to `COUNT` different inputs that no authored case has, taken in turn from each set of patterns."""
    seen = {identity(case) for case in task.cases}
    found: list[GeneratedInput] = []
    for attempt in range(_TRIES if task.generators else 0):
        generator = task.generators[attempt % len(task.generators)]
        made = _make(task, generator, ChoiceSequence(f"{task.id}/{seed}/{attempt}"))
        if made and (key := identity(made.case)) not in seen:
            seen.add(key)
            found.append(made)
            if len(found) == COUNT:
                break
    return found


def simpler_inputs(task: Task, given: GeneratedInput) -> Iterator[GeneratedInput]:
    """Inputs a step simpler than this one. They come from the same patterns, and so stay inside the same range."""
    for replay in given.choices.simpler():
        made = _make(task, given.patterns, ChoiceSequence(replay=replay))
        if made and made.choices.is_simpler_than(given.choices):
            yield made


def identity(case: Case) -> str:
    """All that a case gives to the code, as a key."""
    swaps = [(swap.target, swap.code) for swap in case.swaps] if isinstance(case, GeneratedCase) else []
    seed = [] if case.random_seed is None else [case.random_seed]
    return json.dumps([case.args, case.expression, case.argv, case.stdin, case.files, swaps, *seed])


def _make(task: Task, given: InputPatterns, choices: ChoiceSequence) -> GeneratedInput | None:
    sampler = PatternSampler(choices, task.language, task.locale)
    fields: dict[str, Any] = {}
    try:
        for name, pattern in patterns.parse_bindings(given.let):
            sampler.names[str(name)] = sampler.sample(pattern)
        fields["swaps"] = [
            ValueSwap(target=target, code=as_code(sampler.sample(pattern), task.language))
            for target, pattern in patterns.parse_bindings(given.swap)
        ]
        if given.files:
            fields["files"] = _files(sampler.sample(patterns.parse_value(given.files)))
        fields["argv"] = [as_text(value) for value in sampler.sample(patterns.parse_sequence(given.argv))]
        fields["stdin"] = _as_lines(sampler.sample(patterns.parse_sequence(given.stdin)))
        if given.random_seed:
            fields["random_seed"] = sampler.sample(patterns.parse_value(given.random_seed))
        if given.args is not None:
            fields["args"] = json.loads(json.dumps(sampler.sample(patterns.parse_sequence(given.args))))
        if given.expression is not None:
            fields["expression"] = str(sampler.sample(patterns.parse_code(given.expression)))
        return GeneratedInput(GeneratedCase(as_solution=True, **fields), given, choices)
    except NoValue:
        return None
    except ValidationError as error:
        fault = error.errors()[0]
        if not fault["type"].startswith("course."):
            raise BadPattern("course.parameter_breaks_case", cause=f"{fault['loc'][0]}: {fault['msg']}") from None
        raise BadPattern(fault["type"], **fault.get("ctx", {})) from None


def _files(table: object) -> dict[str, str]:
    """A file holds a text, or the items of a list as lines. With `null` there is no such file."""
    if not isinstance(table, dict):
        raise BadPattern("course.pattern_misused", usage="{'name.txt': content}")
    return {
        name: _as_lines(content) if isinstance(content, list) else as_text(content)
        for name, content in table.items()
        if content is not None
    }


def _as_lines(values: Sequence[object]) -> str:
    return "".join(f"{as_text(value)}\n" for value in values)
