"""One change to a program, and the pieces of the reference that changes may use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tree_sitter import Node

from escola_tui.diagnosis.source.listing import CodeLine
from escola_tui.diagnosis.source.program import (
    MEMBERS,
    NUMBERS,
    TEXTS,
    ParsedProgram,
    Role,
    Sort,
    field,
    is_variable,
    operand,
    walk,
)
from escola_tui.runner.syntax_tree import line_of, text

_LONGEST_PIECE = 90


class Edit(NamedTuple):
    """Bytes of a program to replace. Its cost says how unlikely it is: 1 for a common slip, 6 for a wild guess."""

    cost: float
    line: int
    start: int
    end: int
    new: str | Callable[[], str]
    """Most edits are never tried, so a text that is slow to make is made only then."""
    size: int = 1
    """How many lines it changes."""

    def applied_to(self, program: ParsedProgram) -> str:
        new = self.new if isinstance(self.new, str) else self.new()
        return (program.data[: self.start] + new.encode() + program.data[self.end :]).decode()


def replace(node: Node, new: str, cost: float) -> Edit:
    return Edit(cost, line_of(node), node.start_byte, node.end_byte, new)


def rewrite(program: ParsedProgram, code: Callable[[], str], line: int, cost: float, size: int = 1) -> Edit:
    return Edit(cost, line, 0, len(program.data), code, size)


class Expression(NamedTuple):
    """An expression that could stand somewhere else."""

    text: str
    as_operand: str
    role: Role
    sort: Sort
    names: frozenset[str]


def expressions_of(program: ParsedProgram) -> list[Expression]:
    """Each one once for each role, but for lone names, which are tried anyway."""
    found = {
        (text(node), role): Expression(text(node), operand(node), role, program.sort_of(node), _names_in(node))
        for node, role in program.expressions
        if node.type != "identifier" and node.end_byte - node.start_byte <= _LONGEST_PIECE and "\n" not in text(node)
    }
    return list(found.values())


def _names_in(node: Node) -> frozenset[str]:
    bound = {
        text(field(each, "left", "parameter", "parameters")).strip("()") for each in walk(node) if each.type in _BINDERS
    }
    return frozenset(text(each) for each in walk(node) if is_variable(each)) - bound


_BINDERS = ("for_in_clause", "lambda", "arrow_function")


class EdgeCase(NamedTuple):
    """An argument that a case leaves empty or zero, and what the function then returns."""

    position: int
    is_number: bool
    answer: str


@dataclass(frozen=True)
class ReferenceParts:
    """What the reference has to offer, under the student's names."""

    references: tuple[ParsedProgram, ...]
    expressions: tuple[Expression, ...]
    lines: tuple[CodeLine, ...]
    numbers: frozenset[str]
    texts: frozenset[str]
    members: frozenset[str]
    functions: frozenset[str]
    edges: tuple[EdgeCase, ...]


def reference_parts(references: Sequence[ParsedProgram], edges: Sequence[EdgeCase]) -> ReferenceParts:
    nodes = [node for each in references[:1] for node in each.nodes]
    lines = {line.tokens: line for each in references for line in each.listing.lines if not line.only_closes}
    return ReferenceParts(
        references=tuple(references),
        expressions=tuple(dict.fromkeys(piece for each in references for piece in expressions_of(each))),
        lines=tuple(lines.values()),
        numbers=frozenset(text(node) for node in nodes if node.type in NUMBERS and node.is_named),
        texts=frozenset(text(node) for node in nodes if node.type in TEXTS),
        members=frozenset(text(field(node, "attribute", "property")) for node in nodes if node.type in MEMBERS),
        functions=frozenset(text(name) for node in nodes if (name := field(node, "function")) and is_variable(name)),
        edges=tuple(edges),
    )
