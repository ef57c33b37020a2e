"""What is known about a failure, and the register of the functions that look in it for a cause."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from escola_tui.curriculum.task import Case, Language
from escola_tui.runner.outcome import Raised

# Kinds of failure that are not the name of an error.
WRONG_RESULT = "wrong result"
ENDLESS = "endless"

FILLER = "¤"
_QUOTED = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_TEXT_OR_COMMENT = {
    "python": re.compile(rf"\"\"\"[\s\S]*?\"\"\"|'''[\s\S]*?'''|{_QUOTED}|(?P<comment>#.*)"),
    "javascript": re.compile(rf"`[^`]*`|{_QUOTED}|(?P<comment>//.*|/\*[\s\S]*?\*/)"),
}


class NamedCause:
    """A sentence of the catalogue, with the student's own names and values for its blanks.

    The blanks `kind` and `other_kind` hold a type, which is put into words. `at` is the line to blame, if known.
    """

    def __init__(self, key: str, at: int | None = None, **values: object) -> None:
        self.key = key
        self.at = at
        self.values = values


@dataclass(frozen=True)
class Failure:
    """Some code, and how it went wrong."""

    language: Language
    code: str
    line: int = 0
    error: Raised | None = None
    expected: str | None = None
    """The output, or the written value, that the case wants. None outside an exercise."""
    actual: str = ""
    case: Case | None = None
    entry: str | None = None
    solution: str = ""


class CodeEvidence:
    """A failure, with the views of its text that both languages need."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure
        self.code = re.sub(r"\r\n?", "\n", failure.code)
        self.lines = self.code.split("\n")
        self.line = failure.line if 0 < failure.line <= len(self.lines) else 0
        self.message = failure.error.message if failure.error else ""
        self.nearby = failure.error.nearby if failure.error else ()
        self.expected = (failure.expected or "").strip()
        self.actual = failure.actual.strip()
        self.source = self.lines[self.line - 1].strip() if self.line else ""

    @cached_property
    def masked(self) -> str:
        """The code with its comments blanked and its texts filled in. Every character keeps its place."""
        return _TEXT_OR_COMMENT[self.failure.language].sub(_mask, self.code)

    @cached_property
    def masked_lines(self) -> list[str]:
        return self.masked.split("\n")

    @cached_property
    def bare(self) -> str:
        """The failing line, masked. Its places are those of `source`."""
        if not self.line:
            return ""
        return self.masked_lines[self.line - 1][self.indent(self.line) :].rstrip()

    def indent(self, line: int) -> int:
        return len(self.lines[line - 1]) - len(self.lines[line - 1].lstrip())

    def line_above(self, line: int) -> int:
        """The last line of code before this one, or 0."""
        return next((it for it in range(line - 1, 0, -1) if self.masked_lines[it - 1].strip()), 0)

    def line_at(self, offset: int) -> int:
        return self.code.count("\n", 0, offset) + 1

    def said(self, pattern: str) -> str | None:
        """The pattern's first group in the error's message, or its whole match."""
        found = re.search(pattern, self.message)
        return found[1 if found.re.groups else 0] if found else None

    def only_here(self, pattern: str) -> bool:
        """Whether the result shows this, and should not."""
        return bool(re.search(pattern, self.actual)) and not re.search(pattern, self.expected)

    def is_expected_text(self, word: str) -> bool:
        """Whether the reference solution has this word inside a text, and never as code."""
        reference = CodeEvidence(Failure(self.failure.language, self.failure.solution))
        pattern = rf"(?<![\w{{]){re.escape(word)}(?![\w}}])"
        return bool(re.search(pattern, reference.code + "\n" + self.expected)) and not re.search(
            pattern, reference.masked
        )


def _mask(found: re.Match[str]) -> str:
    if found["comment"]:
        return re.sub(r".", " ", found[0])
    return found[0][0] + re.sub(r".", FILLER, found[0][1:-1]) + found[0][-1]


E = TypeVar("E", bound=CodeEvidence)
Rule = Callable[[E], NamedCause | None]


class CauseRegister(Generic[E]):
    """The rules for each kind of failure, in the order in which they are tried."""

    def __init__(self) -> None:
        self._rules: list[tuple[tuple[str, ...], Rule[E]]] = []

    def of(self, *kinds: str) -> Callable[[Rule[E]], Rule[E]]:
        def register(rule: Rule[E]) -> Rule[E]:
            self._rules.append((kinds, rule))
            return rule

        return register

    def on_line(self, kind: str, pattern: str, key: str, **values: str) -> None:
        """Register a cause that the masked line alone proves. Named groups fill in the sentence."""

        @self.of(kind)
        def rule(seen: E) -> NamedCause | None:
            found = re.search(pattern, seen.bare)
            if not found:
                return None
            return NamedCause(
                key, None, **{name: seen.source[slice(*found.span(name))] for name in found.groupdict()}, **values
            )

    def on_message(self, kind: str, pattern: str, key: str, **values: str) -> None:
        """Register a cause that the error's message alone proves."""

        @self.of(kind)
        def rule(seen: E) -> NamedCause | None:
            found = re.search(pattern, seen.message)
            return NamedCause(key, None, **found.groupdict(), **values) if found else None

    def on_words(self, kind: str, pattern: str, key: str, words: Mapping[str, str]) -> None:
        """Register a cause for each of these words, where the masked line has it in place of the pattern's `WORD`."""
        choice = "|".join(re.escape(word) for word in sorted(words, key=len, reverse=True))

        @self.of(kind)
        def rule(seen: E) -> NamedCause | None:
            found = re.search(pattern.replace("WORD", f"(?P<word>{choice})"), seen.bare)
            return NamedCause(key, name=found["word"], right=words[found["word"].lower()]) if found else None

    def causes(self, kind: str, seen: E) -> Iterator[NamedCause]:
        for kinds, rule in self._rules:
            if kind in kinds and (cause := rule(seen)):
                yield cause
