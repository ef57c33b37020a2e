"""The parameters of a variant, and their values put in place of each `{{name}}`."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar, cast

from escola_tui.curriculum.task import RESULT_FIELDS, Case, Language

T = TypeVar("T")
Values = Mapping[str, Any]

PLACEHOLDER = re.compile(r"\{\{([^\W\d]\w*)\}\}")
_TRIES = 20


def values_of(
    parameters: Mapping[str, str | Sequence[Any]], owner: str, seed: int, language: Language, locale: str
) -> Values:
    """Choose a variant's values. Seed 0 takes the first of everything, and other seeds avoid that variant.

    Lists go together: a variant takes the same position in each, and consecutive seeds take consecutive positions.
    """
    values = _chosen(parameters, None if seed == 0 else f"{owner}/{seed}", seed, language, locale)
    if seed:
        authored = _chosen(parameters, None, 0, language, locale)
        for attempt in range(_TRIES):
            if values != authored:
                break
            values = _chosen(parameters, f"{owner}/{seed}/{attempt}", seed, language, locale)
    return values


def _chosen(
    parameters: Mapping[str, str | Sequence[Any]], key: str | None, seed: int, language: Language, locale: str
) -> Values:
    values: dict[str, Any] = {}
    for name, given in parameters.items():
        if isinstance(given, str):
            values[name] = _sampled(given, values, key and f"{key}/{name}", language, locale)
        elif seed and len(given) > 1:
            values[name] = given[1 + (seed - 1) % (len(given) - 1)]
        else:
            values[name] = given[0]
    return values


def _sampled(pattern: str, earlier: Values, key: str | None, language: Language, locale: str) -> Any:
    from escola_tui.curriculum.generation.choices import ChoiceSequence
    from escola_tui.curriculum.generation.patterns import BadPattern, OneOf, parse_value
    from escola_tui.curriculum.generation.sampler import NoValue, PatternSampler

    parsed = parse_value(pattern)
    if key and isinstance(parsed, OneOf):
        parsed = OneOf(parsed.options[1:])  # As in a list, the first option is the authored variant's own.
    for attempt in range(_TRIES):
        sampler = PatternSampler(ChoiceSequence(key and f"{key}/{attempt}"), language, locale)
        sampler.names.update(earlier)
        try:
            return sampler.sample(parsed)
        except NoValue:
            continue
    raise BadPattern("course.pattern_no_value")


def fill(value: T, values: Values) -> T:
    """Fill a text, or each text of a tuple. Double braces around anything but a parameter's name are left alone."""
    if isinstance(value, tuple):
        return cast("T", tuple(fill(item, values) for item in value))
    if not values or not isinstance(value, str):
        return value
    return cast("T", PLACEHOLDER.sub(lambda hole: _written(values[hole[1]]) if hole[1] in values else hole[0], value))


def fill_case(case: Case, values: Values, seed: int) -> Case:
    """Fill a case. In another variant than the authored one, results written without parameters are the solution's."""
    if not values:
        return case
    written = case.model_dump(exclude_unset=True)
    filled = {key: _fill_data(item, values, typed=key in ("args", "expected")) for key, item in written.items()}
    if seed and all(filled[key] == written[key] for key in RESULT_FIELDS.intersection(written)):
        files_after = dict.fromkeys(filled.get("files_after", ()), "")
        filled = {key: item for key, item in filled.items() if key not in RESULT_FIELDS}
        filled |= {"as_solution": True, "files_after": files_after}
    return Case.model_validate(filled)


def _fill_data(data: Any, values: Values, *, typed: bool) -> Any:
    """With `typed`, a text that is one placeholder and nothing else becomes the value itself, such as a number."""
    if isinstance(data, dict):
        return {fill(key, values): _fill_data(item, values, typed=typed) for key, item in data.items()}
    if isinstance(data, list):
        return [_fill_data(item, values, typed=typed) for item in data]
    if typed and isinstance(data, str) and (hole := PLACEHOLDER.fullmatch(data)) and hole[1] in values:
        return values[hole[1]]
    return fill(data, values)


def _written(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
