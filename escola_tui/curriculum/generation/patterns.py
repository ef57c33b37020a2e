"""The notation in which a course says what a value may be, such as `list(0..9, 1..5)`, read into a tree.

A pattern describes data. It has no arithmetic, conditions or loops, and is never given to an interpreter.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias, TypeVar

from escola_tui.base.errors import BadInput

T = TypeVar("T")

_NUMBER = re.compile(r"-?\d{1,15}(?:\.(\d{1,6}))?", re.ASCII)
_NAME = re.compile(r"[^\W\d]\w*")
_CONSTANTS = {"true": True, "false": False, "null": None}
_ESCAPES = {"n": "\n", "t": "\t"}
_MAX_DEPTH = 30


class BadPattern(BadInput):
    """A pattern that cannot be read, or from which no value can be made."""


@dataclass(frozen=True)
class Constant:
    """One fixed value."""

    value: bool | int | float | str | None
    places: int = 0
    """How many decimal places a number was written with."""


@dataclass(frozen=True)
class NumberRange:
    """`low..high`, both included."""

    low: "Pattern"
    high: "Pattern"


@dataclass(frozen=True)
class OneOf:
    """`a | b`."""

    options: tuple["Pattern", ...]


@dataclass(frozen=True)
class ListOf:
    """`[a, b, *more]`."""

    items: tuple["Pattern", ...]


@dataclass(frozen=True)
class Spread:
    """`*items`, which stands for each item of a list."""

    items: "Pattern"


@dataclass(frozen=True)
class TableOf:
    """`{key: value}`."""

    pairs: tuple[tuple["Pattern", "Pattern"], ...]


@dataclass(frozen=True)
class TextWithHoles:
    """`'a {{hole}}'`, or code between backticks, whose holes are written as code."""

    parts: tuple["str | Pattern", ...]
    is_code: bool


@dataclass(frozen=True)
class Named:
    """A name that `let` gave, or one of the built-in makers with its arguments."""

    name: str
    arguments: tuple["Pattern", ...] = ()


Pattern: TypeAlias = Constant | NumberRange | OneOf | ListOf | Spread | TableOf | TextWithHoles | Named
Binding: TypeAlias = tuple[str | int | float, Pattern]


@lru_cache(maxsize=1024)
def parse_value(text: str) -> Pattern:
    reader = _PatternReader(text)
    pattern = reader.pattern()
    reader.expect("")
    return pattern


@lru_cache(maxsize=1024)
def parse_sequence(text: str) -> Pattern:
    """Read `a, b, *more`."""
    reader = _PatternReader(text)
    return ListOf(reader.separated(reader.item, ""))


@lru_cache(maxsize=1024)
def parse_bindings(text: str) -> tuple[Binding, ...]:
    """Read `name = pattern, 24 = pattern`."""
    reader = _PatternReader(text)
    return reader.separated(reader.binding, "")


@lru_cache(maxsize=1024)
def parse_code(text: str) -> Pattern:
    """Read code with `{{holes}}`."""
    return TextWithHoles(_PatternReader(text).parts_until(""), is_code=True)


class _PatternReader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0
        self._depth = 0

    def pattern(self) -> Pattern:
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise BadPattern("course.pattern_too_large")
        options = [self._range()]
        while self._take("|"):
            options.append(self._range())
        self._depth -= 1
        return options[0] if len(options) == 1 else OneOf(tuple(options))

    def item(self) -> Pattern:
        return Spread(self.pattern()) if self._take("*") else self.pattern()

    def binding(self) -> Binding:
        target: str | int | float
        if number := self._match(_NUMBER):
            target = float(number[0]) if number[1] else int(number[0])
        elif name := self._match(_NAME):
            target = name[0]
        else:
            raise self._unexpected()
        self.expect("=")
        return target, self.pattern()

    def separated(self, read: Callable[[], T], end: str) -> tuple[T, ...]:
        found = []
        while not self._take(end):
            found.append(read())
            if not self._take(","):
                self.expect(end)
                break
        return tuple(found)

    def parts_until(self, quote: str) -> tuple["str | Pattern", ...]:
        """Read text and holes up to the closing quote. With no quote, read to the end and keep each backslash."""
        parts: list[str | Pattern] = []
        while (character := self._text[self._at : self._at + 1]) != quote:
            if not character:
                raise BadPattern("course.pattern_unfinished")
            if self._text.startswith("{{", self._at):
                self._at += 2
                parts.append(self.pattern())
                self.expect("}}")
            elif character == "\\" and quote:
                escaped = self._text[self._at + 1 : self._at + 2]
                parts.append(_ESCAPES.get(escaped, escaped))
                self._at += 2
            else:
                parts.append(character)
                self._at += 1
        self._at += len(quote)
        return tuple(parts)

    def expect(self, sign: str) -> None:
        if not self._take(sign):
            raise self._unexpected()

    def _range(self) -> Pattern:
        low = self._single()
        return NumberRange(low, self._single()) if self._take("..") else low

    def _single(self) -> Pattern:
        if number := self._match(_NUMBER):
            return Constant(float(number[0]), len(number[1])) if number[1] else Constant(int(number[0]))
        if name := self._match(_NAME):
            if name[0] in _CONSTANTS:
                return Constant(_CONSTANTS[name[0]])
            return Named(name[0], self.separated(self.pattern, ")") if self._take("(") else ())
        for quote in "'\"`":
            if self._take(quote):
                return TextWithHoles(self.parts_until(quote), is_code=quote == "`")
        if self._take("["):
            return ListOf(self.separated(self.item, "]"))
        if self._take("{"):
            return TableOf(self.separated(self._pair, "}"))
        self.expect("(")
        inner = self.pattern()
        self.expect(")")
        return inner

    def _pair(self) -> tuple[Pattern, Pattern]:
        name = self._match(_NAME)
        key = Constant(name[0]) if name else self.pattern()
        self.expect(":")
        return key, self.pattern()

    def _skip_spaces(self) -> None:
        while self._text[self._at : self._at + 1].isspace():
            self._at += 1

    def _take(self, sign: str) -> bool:
        """Move past a sign if it comes next. The empty sign stands for the end of the text."""
        self._skip_spaces()
        found = self._text.startswith(sign, self._at) if sign else self._at >= len(self._text)
        if found:
            self._at += len(sign)
        return found

    def _match(self, token: re.Pattern[str]) -> re.Match[str] | None:
        self._skip_spaces()
        if found := token.match(self._text, self._at):
            self._at = found.end()
        return found

    def _unexpected(self) -> BadPattern:
        rest = " ".join(self._text[self._at :].split())[:30]
        return BadPattern("course.pattern_unexpected", found=rest) if rest else BadPattern("course.pattern_unfinished")
