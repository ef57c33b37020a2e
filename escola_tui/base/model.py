"""The base of every validated record, and its errors in plain words."""

from collections.abc import Iterable
from pathlib import Path
from typing import get_args

from pydantic import BaseModel, ConfigDict, ValidationError

from escola_tui.base.errors import Problem


class Model(BaseModel):
    # Validators are built at first use: building them all at import would double the time to the first frame.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


def closest(word: str, known: Iterable[str]) -> str | None:
    """What a misspelt word probably meant."""
    import difflib

    return next(iter(difflib.get_close_matches(word, list(known), n=1, cutoff=0.6)), None)


def place(location: Iterable[str | int]) -> str:
    """`exercises[2].cases[1]`. Items count from 1, as a person counts them."""
    return "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")


def problems_of(error: ValidationError, model: type[BaseModel], file: Path) -> list[Problem]:
    problems = []
    for item in error.errors():
        location, kind = item["loc"], item["type"]
        values: dict[str, object] = {}
        if kind == "extra_forbidden":
            meant = closest(str(location[-1]), _keys_at(model, location[:-1]))
            key, values = ("base.unknown_key_meant", {"meant": meant}) if meant else ("base.unknown_key", {})
        elif kind == "missing":
            key = "base.missing_key"
        elif kind == "literal_error":
            key, values = "base.not_one_of", {"found": item["input"], "options": item["ctx"]["expected"]}
        elif "." in kind:  # Our own validators name a catalogue key as the error's type.
            key, values = kind, dict(item.get("ctx", {}))
        else:
            key, values = "base.bad_value", {"cause": item["msg"], "found": repr(item["input"])[:60]}
        problems.append(Problem(file, place(location), key, values))
    return problems


def _keys_at(model: type[BaseModel], location: tuple[str | int, ...]) -> list[str]:
    for part in location:
        if isinstance(part, str) and part in model.model_fields:
            model = _model_in(model.model_fields[part].annotation) or model
    return list(model.model_fields)


def _model_in(annotation: object) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)
