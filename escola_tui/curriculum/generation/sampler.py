"""Makes a value that fits a pattern."""

import json
import math
from collections.abc import Callable
from typing import Any, TypeVar, assert_never

from escola_tui.base.model import closest
from escola_tui.curriculum.generation import patterns as p
from escola_tui.curriculum.generation.choices import ChoiceSequence
from escola_tui.curriculum.generation.patterns import BadPattern, Pattern
from escola_tui.curriculum.generation.words import KINDS, words_of
from escola_tui.curriculum.task import Language

T = TypeVar("T")

_MAX_STEPS = 20_000
_MAX_CHARACTERS = 200_000
_TRIES_FOR_A_NEW_ITEM = 12
_USUAL_SIZE = p.NumberRange(p.Constant(0), p.Constant(6))
# How each maker is called. An argument that ends in `?` may be left out.
MAKERS = {
    "list": "item, size?",
    "distinct": "item, size?",
    "dict": "key, value, size?",
    "text": "characters, size?",
    "each": "list, item",
    "step": "range, step",
    "pick": "list",
    "at": "list, key",
    "len": "list",
    "sorted": "list",
    "join": "list, separator?",
    "pad": "number, width",
    "upper": "text",
    "lower": "text",
    "title": "text",
    "json": "value",
    **dict.fromkeys(KINDS, ""),
}


class NoValue(Exception):
    """These choices lead to no value, as when an item is picked from an empty list. Others may."""


class CodeText(str):
    """Text that is already code, and so is written without quotes."""

    __slots__ = ()


def as_text(value: object) -> str:
    """A value as it would be typed. The items of a list are parted by spaces."""
    if isinstance(value, list):
        return " ".join(map(as_text, value))
    return str(value) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def as_code(value: object, language: Language) -> str:
    """A value as a literal of the language."""
    if isinstance(value, CodeText):
        return str(value)
    if isinstance(value, list):
        return f"[{', '.join(as_code(item, language) for item in value)}]"
    if isinstance(value, dict):
        pairs = (f"{as_code(key, language)}: {as_code(item, language)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if language == "python" and (value is None or isinstance(value, bool)):
        return repr(value)
    return json.dumps(value, ensure_ascii=False)


class PatternSampler:
    """Makes the values of one case or one variant, within a fixed amount of work."""

    def __init__(self, choices: ChoiceSequence, language: Language, locale: str) -> None:
        self.names: dict[str, Any] = {}
        self._choices = choices
        self._language: Language = language
        self._locale = locale
        self._steps = self._characters = 0

    def sample(self, pattern: Pattern) -> Any:
        value = self._value(pattern)
        self._spend(value)
        return value

    def _spend(self, value: object) -> None:
        """Count a value's whole size, since a name can repeat a large one at little cost."""
        self._steps += 1
        if isinstance(value, str):
            self._characters += len(value)
        if self._steps > _MAX_STEPS or self._characters > _MAX_CHARACTERS:
            raise BadPattern("course.pattern_too_large")
        if isinstance(value, list | dict):
            for item in value.items() if isinstance(value, dict) else value:
                self._spend(list(item) if isinstance(item, tuple) else item)

    def _value(self, pattern: Pattern) -> Any:
        match pattern:
            case p.Constant(value):
                return value
            case p.NumberRange():
                return self._number(pattern, p.Constant(None))
            case p.OneOf(options):
                return self.sample(options[self._choices.below(len(options))])
            case p.ListOf(items):
                return [value for item in items for value in self._spread(item)]
            case p.Spread(items):
                return self._typed(items, list, "*")
            case p.TableOf(pairs):
                return {as_text(self.sample(key)): self.sample(value) for key, value in pairs}
            case p.TextWithHoles(parts, is_code):
                text = "".join(part if isinstance(part, str) else self._hole(part, is_code) for part in parts)
                return CodeText(text) if is_code else text
            case p.Named(name, arguments):
                return self.names[name] if name in self.names and not arguments else self._make(name, arguments)
            case _:
                assert_never(pattern)

    def _spread(self, item: Pattern) -> list[Any]:
        value = self.sample(item)
        return list(value) if isinstance(item, p.Spread) else [value]

    def _hole(self, pattern: Pattern, is_code: bool) -> str:
        value = self.sample(pattern)
        return as_code(value, self._language) if is_code else as_text(value)

    def _number(self, span: p.NumberRange, step: Pattern) -> int | float:
        """A number of the range, with as many decimal places as its ends or its step were written with."""
        scale = 10 ** max(end.places if isinstance(end, p.Constant) else 0 for end in (span.low, span.high, step))
        low = math.ceil(round(self._typed(span.low, (int, float), "..") * scale, 6))
        high = math.floor(round(self._typed(span.high, (int, float), "..") * scale, 6))
        if low > high:
            raise NoValue
        if step == p.Constant(None):
            units = self._choices.between(low, high)
        elif (stride := round(self._typed(step, (int, float), "step") * scale)) > 0:
            units = low + stride * self._choices.between(0, (high - low) // stride)
        else:
            raise _misused("step")
        whole, rest = divmod(units, scale)
        number: int | float = units / scale if rest else whole
        return number

    def _make(self, name: str, arguments: tuple[Pattern, ...]) -> Any:
        if name not in MAKERS:
            meant = closest(name, [*MAKERS, *self.names])
            raise BadPattern(
                "course.pattern_unknown_meant" if meant else "course.pattern_unknown", name=name, meant=meant
            )
        match name, arguments:
            case _, () if name in KINDS:
                return self._one_of(words_of(name, self._locale))
            case "list", (item, *size) if len(size) < 2:
                return self._several(lambda: self.sample(item), size)
            case "distinct", (item, *size) if len(size) < 2:
                return self._distinct(item, size, lambda value: value)
            case "dict", (key, value, *size) if len(size) < 2:
                return dict(self._distinct(key, size, lambda found: (as_text(found), self.sample(value))))
            case "text", (characters, *size) if len(size) < 2:
                alphabet = list(self._typed(characters, str, name))
                return "".join(self._several(lambda: self._one_of(alphabet), size))
            case "each", (items, item):
                return [self._with_it(value, item) for value in self._typed(items, (list, dict), name)]
            case "step", (p.NumberRange() as span, step):
                return self._number(span, step)
            case "pick", (items,):
                return self._one_of(list(self._typed(items, (list, dict, str), name)))
        try:
            return _derived(name, [self.sample(argument) for argument in arguments])
        except LookupError:
            raise NoValue from None
        except TypeError:
            raise _misused(name) from None

    def _one_of(self, options: list[T]) -> T:
        if not options:
            raise NoValue
        return options[self._choices.below(len(options))]

    def _several(self, make: Callable[[], T], size: list[Pattern]) -> list[T]:
        made = self._choices.made
        before = len(made)
        count = self._typed(size[0] if size else _USUAL_SIZE, int, "list")
        size_position = len(made) - 1
        items = []
        for _ in range(count):
            start = len(made)
            items.append(make())
            self._spend(None)
            if size_position >= before:
                self._choices.items.append((size_position, start, len(made)))
        return items

    def _distinct(self, key: Pattern, size: list[Pattern], item_of: Callable[[Any], T]) -> list[T]:
        seen = []

        def make() -> T:
            for _ in range(_TRIES_FOR_A_NEW_ITEM):
                if (value := self.sample(key)) not in seen:
                    seen.append(value)
                    return item_of(value)
            raise NoValue

        return self._several(make, size)

    def _with_it(self, value: object, pattern: Pattern) -> Any:
        outer = self.names
        self.names = outer | {"it": value}
        made = self.sample(pattern)
        self.names = outer
        return made

    def _typed(self, pattern: Pattern, kind: type | tuple[type, ...], maker: str) -> Any:
        value = self.sample(pattern)
        if not isinstance(value, kind):
            raise _misused(maker)
        return value


def _derived(name: str, values: list[Any]) -> Any:
    """Apply a maker that chooses nothing."""
    match name, values:
        case "at", [items, key]:
            return items[key]
        case "len", [items]:
            return len(items)
        case "sorted", [list(items)]:
            return sorted(items)
        case "join", [list(items), *rest] if len(rest) < 2:
            separator = as_text(rest[0]) if rest else " "
            if len(separator) * len(items) > _MAX_CHARACTERS:
                raise BadPattern("course.pattern_too_large")
            text = separator.join(map(as_text, items))
            return CodeText(text) if all(isinstance(item, CodeText) for item in items) and items else text
        case "pad", [int(number), int(width)] if width < 100:
            return str(number).zfill(width)
        case "upper", [str(text)]:
            return text.upper()
        case "lower", [str(text)]:
            return text.lower()
        case "title", [str(text)]:
            return text.title()
        case "json", [value]:
            return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    raise _misused(name)


def _misused(maker: str) -> BadPattern:
    usage = {"..": "low..high", "*": "*list"}.get(maker) or f"{maker}({MAKERS[maker]})"
    return BadPattern("course.pattern_misused", usage=usage.removesuffix("()"))
