"""Measures how much of some code is new to the student. What they already wrote doesn't count against the tutor."""

import re
import textwrap
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property, lru_cache

from escola_tui.curriculum.task import Language, Task
from escola_tui.judge.parsing import syntax

Line = tuple[str, ...]

_TOKEN = re.compile(r"""\w+|[-+*/%<>=!&|?]+|(?<=["'`])[,.:!]""")
_NOT_WORK = re.compile(r"\s*(?:(?:async )?(?:def|class) .*:|(?:async )?function\b[^{]*\{?|.*=> ?\{|(?:import|from) .*)")
_IMPORT = re.compile(r"\s*(?:import|from) ")
_SETTING = re.compile(r"(?:(?:const|let|var) )?\w+ ?= ?[-\d\"'\[{][^()]*")
_SHOWS = re.compile(r"\s*(?:print|console\.log)\(")
_FILLERS = frozenset({"const", "let", "var", "else", "pass"})

_FIX_SHARE = 0.4
"""A fix is one line, and at most this share of the student's work."""


def tokens(line: str) -> Line:
    return tuple(token for token in _TOKEN.findall(line) if token not in _FILLERS)


def unspaced(code: str) -> str:
    return "".join(code.split())


@lru_cache(maxsize=512)
def lines_of(code: str, language: Language) -> tuple[tuple[str, Line], ...]:
    """Each line that says something, with its tokens. Blind to spacing, comments and the style of quotes."""
    bare = syntax.uncommented(re.sub(r'(?s)(?<=:\n)\s*""".*?"""', "", code), language)
    return tuple((line, found) for line in bare.split("\n") if (found := tokens(line)))


def _in_common(one: Line, other: Line) -> int:
    return sum(block.size for block in SequenceMatcher(None, one, other, autojunk=False).get_matching_blocks())


def likeness(one: Line, other: Line) -> float:
    return 2 * _in_common(one, other) / (len(one) + len(other)) if set(one) & set(other) else 0.0


@dataclass(frozen=True)
class StudentWork:
    """What the student has written for an exercise, to which shown code is compared."""

    task: Task
    own: str
    """The draft and any code in the student's message. The starter is in the draft, and is nobody's work."""

    def is_fix(self, code: str) -> bool:
        """Whether the code is the student's work with at most a small correction, which a tutor may give."""
        work = [(found, self._new_tokens(found)) for line, found in self._body(code) if not self._is_given(line, found)]
        # A module that the student had not thought of is a change of its own.
        imports = [found for line, found in lines_of(code, self.task.language) if _IMPORT.match(line)]
        work += [(found, len(found)) for found in imports if found not in self._lines]
        new = [count for _, count in work if count]
        if new and self._starter and self._lines <= self._starter:
            return False  # The student has written nothing yet.
        size = sum(len(found) for found, _ in work)
        return not self.fix_is_the_exercise and len(new) <= 1 and sum(new) <= _FIX_SHARE * size

    def is_mostly_new(self, code: str) -> bool:
        """Whether the student's work lacks most of the code's tokens, or of its lines."""
        lines = [(line, found) for line, found in self._body(code) if not self._is_setting(line, found)]
        # In a function, a line that prints is a probe.
        work = [each for each in lines if not (self.task.entry and _SHOWS.match(each[0]))]
        body = [(found, self._new_tokens(found)) for _, found in work or lines]
        changed = sum(bool(count) for _, count in body)
        return 2 * sum(new for _, new in body) > sum(len(f) for f, _ in body) or 2 * changed > max(len(body), 4)

    def adds_to(self, code: str) -> bool:
        return any(self._new_tokens(found) for _, found in lines_of(code, self.task.language))

    def is_quote(self, code: str) -> bool:
        """Whether the code is the student's own lines, in their order and with their nesting."""
        language = self.task.language
        if self.fix_is_the_exercise:
            # Here a colon or a bracket may be all that there is to do.
            quoted, whole = (unspaced(syntax.uncommented(each, language)) for each in (code, self.own))
            if quoted not in whole:
                return False
        lines, own = self._nested(code), self._own_nested
        if len(lines) == 1:
            return f" {' '.join(lines[0][1])} " in self._all_tokens
        for start in range(len(own) - len(lines) + 1) if lines else ():
            pairs = list(zip(lines, own[start:], strict=False))
            if all(a[1] == b[1] for a, b in pairs) and len({a[0] - b[0] for a, b in pairs}) == 1:
                return True
        return False

    @cached_property
    def fix_is_the_exercise(self) -> bool:
        """The starter is most of the solution, and the student has not yet touched what is wrong or missing in it."""
        if not self._starter or StudentWork(self.task, self.task.starter).is_mostly_new(self.task.solution):
            return False
        solution = {found for _, found in lines_of(self.task.solution, self.task.language)}
        return self._lines <= self._starter or bool(self._lines & (self._starter - solution))

    def _body(self, code: str) -> list[tuple[str, Line]]:
        return [(line, found) for line, found in lines_of(code, self.task.language) if not _NOT_WORK.fullmatch(line)]

    def _is_given(self, line: str, found: Line) -> bool:
        return (found in self._lines and found in self._starter) or self._is_setting(line, found)

    def _is_setting(self, line: str, found: Line) -> bool:
        return found in self._lines and bool(_SETTING.fullmatch(line))

    def _new_tokens(self, line: Line) -> int:
        """How many of the line's tokens the nearest line of the student's lacks."""
        if line in self._lines or (len(line) > 2 and f" {' '.join(line)} " in self._all_tokens):
            return 0
        if line not in self._new_token_counts:
            near = (own for own in self._lines if 2 * len(set(own) & set(line)) >= len(set(line)))
            known = max((_in_common(line, own) for own in near), default=0)
            self._new_token_counts[line] = max(1, len(line) - known) if 2 * known >= len(line) else len(line)
        return self._new_token_counts[line]

    def _nested(self, code: str) -> list[tuple[int, Line]]:
        lines = lines_of(textwrap.dedent(code), self.task.language)
        return [(len(line) - len(line.lstrip()), found) for line, found in lines]

    @cached_property
    def _own_nested(self) -> list[tuple[int, Line]]:
        return self._nested(self.own)

    @cached_property
    def _new_token_counts(self) -> dict[Line, int]:
        return {}

    @cached_property
    def _lines(self) -> frozenset[Line]:
        return frozenset(found for _, found in lines_of(self.own, self.task.language))

    @cached_property
    def _starter(self) -> frozenset[Line]:
        return frozenset(found for _, found in lines_of(self.task.starter, self.task.language))

    @cached_property
    def _all_tokens(self) -> str:
        return f" {' '.join(token for _, found in lines_of(self.own, self.task.language) for token in found)} "
