"""How the Judge reads and writes a programming language."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import lru_cache

from tree_sitter import Node

from escola_tui.curriculum.task import Language
from escola_tui.runner.syntax_tree import parse_tree

CLOSER = {"(": ")", "[": "]", "{": "}"}
STRING = r"""\"\"\"[\s\S]*?\"\"\"|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
DEFINITION = re.compile(r"\s*(?:(?:async )?(?:def|function|class)\b|(?:const|let|var) \w+ ?= ?(?:function|\(.*=>))")


class Syntax(ABC):
    """All that differs between languages, for the Judge."""

    fence_tags: tuple[str, ...]
    marks: re.Pattern[str]
    """Signs that some code is in this language."""
    strings_and_comments: re.Pattern[str]
    header: re.Pattern[str]
    """A line that starts a block, without its colon or brace."""
    nested_target: re.Pattern[str]
    """What stands before the `=` of an assignment that is deep enough to be in a loop."""
    keywords: frozenset[str]
    built_in: frozenset[str]
    safe_modules: frozenset[str]
    unsafe_names: frozenset[str]
    module_loader: str | None
    """The function that loads a module, if its calls can be vetted."""
    imports_many_at_once: bool
    takes_any_arguments: bool
    """Whether a call may have more or fewer arguments than the function has parameters."""
    argv_start: tuple[str, ...]
    """What comes before a program's own arguments."""
    nothing: str
    declaration: str
    """What goes before a variable's first assignment."""
    if_header: str
    conditional_loop: re.Pattern[str]
    """Code in which this is not found has no loop with a condition."""
    counted_condition: str
    """A loop's condition, made to call the function of `turn_counter`."""

    def masked(self, code: str) -> str:
        """The code at the same length, with comments blanked and strings' insides replaced, for patterns to read."""
        return self.strings_and_comments.sub(
            lambda m: re.sub(r".", " ", m[0]) if m["comment"] else f'"{"0" * (len(m[0]) - 2)}"', code
        )

    def brackets(self, code: str) -> tuple[list[str], set[int]]:
        """The brackets left open, and where the ones stand that close nothing."""
        still_open, strays = [], set()
        for match in re.finditer(r"[()\[\]{}]", self.masked(code)):
            if match[0] in CLOSER:
                still_open.append(match[0])
            elif still_open:
                still_open.pop()
            else:
                strays.add(match.start())
        return still_open, strays

    def opened(self, fragment: str) -> str:
        """The fragment, with the colon or brace that its last line lacks if that is a header."""
        last = self.masked(fragment).rsplit("\n", 1)[-1]
        return fragment + self.opener(last) if self.header.fullmatch(last) else fragment

    @abstractmethod
    def is_valid(self, code: str) -> bool:
        """Whether the code parses."""

    @abstractmethod
    def opener(self, header: str) -> str:
        """What opens this header's block; empty if the line is a whole statement."""

    @abstractmethod
    def finished(self, code: str) -> str:
        """The code with what is open closed, and without the closing brackets of code that was not shown."""

    @abstractmethod
    def placements(self, code: str, fragment: str, is_last: bool) -> Iterator[tuple[int, str]]:
        """The code with the fragment after it at each possible depth, and how unlikely each is."""

    @abstractmethod
    def mended(self, code: str) -> Iterator[str]:
        """The code with each of the language's usual slips put right."""

    @abstractmethod
    def function(self, name: str, parameters: Sequence[str], body: str) -> str:
        """The definition of a function whose body was a whole program."""

    @abstractmethod
    def method(self, owner: str, name: str, definition: Node) -> str:
        """An expression for a class's method as a plain function."""

    @abstractmethod
    def alias(self, name: str, target: str) -> str:
        """A statement that gives the target another name."""

    @abstractmethod
    def implied_imports(self, code: str) -> str:
        """The lines of imports that the code leaves to be understood."""

    @abstractmethod
    def arguments_from(self, table: str) -> str:
        """Code that sets `given__` to what a JSON table holds for the program's input."""

    @abstractmethod
    def shown_result(self, function: str) -> str:
        """Code that calls the function with `given__`, and prints its result if it has one."""

    @abstractmethod
    def turn_counter(self, turns: int) -> str:
        """The definition of `turn__`, which fails once it has been called that many times."""


@lru_cache(maxsize=256)
def parse(code: str, language: Language) -> Node:
    """The root of the code's tree. It is kept, because only nodes of one tree can be equal."""
    return parse_tree(code, language)


def uses_undeclared(module: str, code: str) -> bool:
    """Whether the code uses a module that it does not import."""
    is_used = f"{module}." in code and re.search(rf"(?<![\w.]){module}\.\w", code)
    return bool(is_used) and not re.search(rf"(?:import|const|let|var) .*\b{module}\b[^.]", code)
