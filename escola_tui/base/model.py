"""The base of every validated record, and its errors in plain words."""

from collections.abc import Iterable
from pathlib import Path
from typing import Self, get_args

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from escola_tui.base.errors import Problem
from escola_tui.base.frozen import frozen
from escola_tui.base.text import one_line

# The keys and list positions that lead to a value.
Location = tuple[str | int, ...]

_BRANCHES = ("[key]", "<shared>", "<by locale>", "<plain>", "<puzzle>", "<one>", "<several>", "<id>")
_PLAIN_WORDS = {
    "missing": "base.missing_key",
    "string_type": "course.not_text",
    "string_too_short": "course.empty",
    "too_short": "course.empty",
    "int_type": "course.not_whole",
    "int_parsing": "course.not_whole",
    "int_from_float": "course.not_whole",
    "float_type": "course.not_number",
    "float_parsing": "course.not_number",
    "list_type": "course.not_list",
    "tuple_type": "course.not_list",
    "dict_type": "course.not_table",
    "model_type": "course.not_table",
    "greater_than": "course.too_small",
    "greater_than_equal": "course.too_small",
    "less_than": "course.too_large",
    "less_than_equal": "course.too_large",
    "string_pattern_mismatch": "course.not_an_id",
    "invalid-json-value": "course.date",
}


class Model(BaseModel):
    """A frozen record that refuses unknown keys."""

    # Validators are built at first use: building them all at import would double the time to the first frame.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def replace(self, **changes: object) -> Self:
        """Return a copy with some fields changed. Their names are checked; their values are not validated again."""
        if unknown := changes.keys() - type(self).model_fields.keys():
            raise TypeError(f"{type(self).__name__} has no field {', '.join(sorted(unknown))}")
        return self.model_copy(update=changes)


@frozen
class Flaw:
    """One validation error: where it is in the data, and its cause as a catalogue key."""

    location: Location
    key: str
    values: dict[str, object]


def closest(word: str, known: Iterable[str]) -> str | None:
    """What a misspelt word probably meant. Case doesn't count as a difference."""
    import difflib

    by_form = {name.casefold(): name for name in known}
    return next((by_form[form] for form in difflib.get_close_matches(word.casefold(), by_form, n=1, cutoff=0.6)), None)


def place(location: Iterable[str | int]) -> str:
    """`exercises[2].cases[1]`. Items count from 1, as a person counts them."""
    steps = (f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in location)
    return one_line("".join(steps).lstrip("."))


def problems_of(error: ValidationError, model: type[BaseModel], file: Path) -> list[Problem]:
    return [Problem(file, place(flaw.location), flaw.key, flaw.values) for flaw in flaws_of(error, model)]


def flaws_of(error: ValidationError, model: type[BaseModel]) -> list[Flaw]:
    """Each fault once: a misspelt key is not also missing, and a list of one bad item is not also empty."""
    flaws = [_flaw(item, model) for item in error.errors() if item["type"] != "too_short" or not item["input"]]
    misspelt = {(*flaw.location[:-1], flaw.values["meant"]) for flaw in flaws if "meant" in flaw.values}
    return [flaw for flaw in flaws if flaw.key != "base.missing_key" or flaw.location not in misspelt]


def _flaw(item: ErrorDetails, model: type[BaseModel]) -> Flaw:
    kind, context, found = item["type"], item.get("ctx", {}), item["input"]
    # Pydantic puts the branch of a union into the location, where the file has no such key.
    branches = (*_BRANCHES, "list", "dict") if kind == "invalid-json-value" else _BRANCHES
    location = tuple(part for part in item["loc"] if part not in branches)
    if kind == "extra_forbidden":
        meant = closest(str(location[-1]), _keys_at(model, location[:-1]))
        if meant == location[-1]:
            return Flaw(location, "course.key_of_another_kind", {})
        if meant:
            return Flaw(location, "base.unknown_key_meant", {"meant": meant})
        return Flaw(location, "base.unknown_key", {})
    if kind == "literal_error":
        return Flaw(location, "base.not_one_of", {"found": found, "options": context["expected"].replace(" or ", ", ")})
    if "." in kind:  # Our own validators name a catalogue key as the error's type.
        return Flaw(location, kind, dict(context))
    shown = one_line(repr(found) if isinstance(found, str) else str(found))[:60]
    values = {"found": shown, "cause": item["msg"], "limit": next(iter(context.values()), "")}
    return Flaw(location, _PLAIN_WORDS.get(kind, "base.bad_value"), values)


def _keys_at(model: type[BaseModel], location: Location) -> list[str]:
    """The keys that may stand at a location, in any of the kinds of record that it may hold."""
    models = [model]
    for part in location:
        fields = [each.model_fields[part] for each in models if isinstance(part, str) and part in each.model_fields]
        models = [inner for field in fields for inner in _models_in(field.annotation)] or models
    return list(dict.fromkeys(key for each in models for key in each.model_fields))


def _models_in(annotation: object) -> list[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [annotation]
    annotation = getattr(annotation, "__value__", annotation)  # A named alias.
    return [model for argument in get_args(annotation) for model in _models_in(argument)]
