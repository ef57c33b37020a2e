"""Values of either language, held as plain data: read from a harness or from JSON, compared, and written as code."""

import json
import math
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from escola_tui.curriculum.task import Case, Language


@dataclass(frozen=True)
class Items:
    """A sequence or a set."""

    kind: str
    """`list`, `tuple` or `set`."""
    items: tuple["Value", ...]


@dataclass(frozen=True)
class Pairs:
    """A mapping, or an object with its attributes."""

    kind: str
    """`dict`, `map`, `json` (a dict whose keys could only be written as text), or `class` and its name."""
    pairs: tuple[tuple["Value", "Value"], ...]


@dataclass(frozen=True)
class Other:
    """A value that is known only by its type and its text."""

    kind: str
    """The type's name. An `opaque` value, such as a function, and a `huge` one equal nothing."""
    text: str


Value: TypeAlias = bool | int | float | str | Items | Pairs | Other | None
UNDEFINED = Other("undefined", "undefined")


def from_shape(shape: Any) -> Value:
    """Raises ValueError or TypeError on anything that a harness would not write."""
    match shape:
        case None | bool():
            return shape
        case str():
            return unicodedata.normalize("NFC", shape)
        case ["int", str(digits)]:
            return int(digits, 16)
        case ["float", str(digits)]:
            return float(digits)
        case ["list" | "tuple" | "set" as kind, list(items)]:
            return Items(kind, tuple(map(from_shape, items)))
        case ["dict" | "map" as kind, list(pairs)]:
            return Pairs(kind, tuple((from_shape(key), from_shape(item)) for key, item in pairs))
        case ["instance", str(name), list(pairs)]:
            return Pairs(f"class {name}", tuple((from_shape(key), from_shape(item)) for key, item in pairs))
        case ["other", str(kind), str(text)]:
            return Other(kind, text)
        case ["opaque", str(text)]:
            return Other("opaque", text)
        case ["huge"]:
            return Other("huge", "…")
    raise ValueError("not a value")


def from_json(data: Any) -> Value:
    if isinstance(data, list):
        return Items("list", tuple(map(from_json, data)))
    if isinstance(data, dict):
        return Pairs("json", tuple((from_json(key), from_json(item)) for key, item in data.items()))
    plain: Value = unicodedata.normalize("NFC", data) if isinstance(data, str) else data
    return plain


def same(expected: Value, actual: Value) -> bool:
    match expected, actual:
        case (bool(), _) | (_, bool()):
            return expected is actual
        case (int() | float() as a, int() | float() as b):
            return close(a, b)
        case Items("set", wanted), Items("set", given):
            return _same_pairs([(item, None) for item in wanted], [(item, None) for item in given])
        case Items(kind, wanted), Items(other, given):
            return kind == other and len(wanted) == len(given) and all(map(same, wanted, given))
        case Pairs("json", pairs), Pairs("dict", others):
            return _same_pairs(list(pairs), [(_json_key(key), item) for key, item in others])
        case Pairs(kind, pairs), Pairs(other, others):
            return kind == other and _same_pairs(list(pairs), list(others))
        case Other("opaque" | "huge"), _:
            return False
    return expected == actual


def close(a: float, b: float) -> bool:
    """Equal but for float rounding, which never turns one small whole number into another."""
    if a == b or (isinstance(a, int) and isinstance(b, int)):
        return a == b
    try:
        if math.isnan(a) or math.isnan(b):
            return math.isnan(a) and math.isnan(b)
        return math.isclose(a, b, rel_tol=1e-9 if abs(a) < 1e5 else 1e-14, abs_tol=1e-12 if abs(a) < 1e5 else 1e-6)
    except OverflowError:
        return False


def _json_key(key: Value) -> Value:
    return json.dumps(key) if key is None or (isinstance(key, int | float) and abs(key) < 1e300) else key


def _same_pairs(wanted: list[tuple[Value, Value]], given: list[tuple[Value, Value]]) -> bool:
    if len(wanted) != len(given):
        return False
    by_key = {key: (key, item) for key, item in given}
    for key, item in wanted:
        # Equal keys hash alike, unless rounding is all that parts them.
        twin = key if key in by_key else next((other for other in by_key if same(key, other)), key)
        found = by_key.pop(twin, None)
        if found is None or not same(key, found[0]) or not same(item, found[1]):
            return False
    return True


def kind_of(value: Value) -> str:
    """The type, as far as a comparison tells types apart."""
    match value:
        case None:
            return "nothing"
        case bool():
            return "boolean"
        case int() | float():
            return "number"
        case str():
            return "text"
    return {"json": "dict", "undefined": "nothing"}.get(value.kind, value.kind)


@dataclass(frozen=True)
class _Notation:
    """Where the languages differ in how a value is written."""

    constant: Callable[[bool | float | None], str]
    empty_set: str
    full_set: str
    full_dict: str
    has_bare_keys: bool


_NOTATIONS: dict[Language, _Notation] = {
    "python": _Notation(repr, "set()", "{%s}", "{%s}", has_bare_keys=False),
    "javascript": _Notation(json.dumps, "new Set([])", "new Set([%s])", "{ %s }", has_bare_keys=True),
}


def written(value: Value, language: Language) -> str:
    """The value as a student would write it."""
    notation = _NOTATIONS[language]
    match value:
        case None | bool() | float():
            return notation.constant(value)
        case int():
            return str(value) if value.bit_length() < 10_000 else "…"
        case str():
            return json.dumps(value, ensure_ascii=False)
        case Items("set", items):
            inside = ", ".join(sorted(written(item, language) for item in items))
            return notation.full_set % inside if items else notation.empty_set
        case Items("tuple", (only,)):
            return f"({written(only, language)},)"
        case Items(kind, items):
            inside = ", ".join(written(item, language) for item in items)
            return f"[{inside}]" if kind == "list" else f"({inside})"
        case Pairs("map", pairs):
            return f"new Map({written(Items('list', tuple(Items('list', pair) for pair in pairs)), language)})"
        case Pairs("dict" | "json", pairs):
            inside = ", ".join(f"{_written_key(key, language)}: {written(item, language)}" for key, item in pairs)
            return notation.full_dict % inside if pairs else "{}"
        case Pairs(kind, pairs):
            inside = ", ".join(f"{key}={written(item, language)}" for key, item in pairs)
            return f"{kind.removeprefix('class ')}({inside})"
    return value.text


def call_as_shown(case: Case, entry: str | None, language: Language) -> str:
    """What a case runs after the file, as a student would write it. Empty for a whole program."""
    if case.args is None:
        return (case.expression or "").strip()
    return f"{entry}({', '.join(written(from_json(argument), language) for argument in case.args)})"


def _written_key(key: Value, language: Language) -> str:
    if _NOTATIONS[language].has_bare_keys and isinstance(key, str) and key.isidentifier():
        return key
    return written(key, language)
