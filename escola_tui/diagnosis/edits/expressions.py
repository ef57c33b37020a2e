"""Changes to one expression: something added around it, taken from it, or put in its place."""

import itertools
from collections.abc import Collection, Iterator, Sequence

from tree_sitter import Node

from escola_tui.diagnosis.edits.edit import Edit, Expression, ReferenceParts, expressions_of, replace
from escola_tui.diagnosis.source.program import (
    BINARY,
    CALLS,
    MEMBERS,
    NUMBERS,
    SUBSCRIPTS,
    UPDATES,
    ParsedProgram,
    Role,
    field,
    operand,
    operator_of,
)
from escola_tui.runner.syntax_tree import line_of, parts, text

_TIGHT: tuple[Role, ...] = ("operand", "owner")


def expression_edits(program: ParsedProgram, offered: ReferenceParts, only: Collection[int] | None) -> Iterator[Edit]:
    own = expressions_of(program)
    for node, role in program.expressions:
        if only is not None and line_of(node) not in only:
            continue
        names = program.variables_at(line_of(node))
        usable = program.known.difference(program.variables).union(names)
        theirs = [each for each in offered.expressions if each.names <= usable]
        yield from _simpler(program, node, role, names)
        yield from _reordered(node)
        yield from _borrowed(program, node, role, theirs, 2.5)
        yield from _borrowed(program, node, role, [each for each in own if each.names <= usable], 3.5)
        if role == "condition":
            yield from _conditions(program, node, names, theirs)
        elif program.sort_of(node) != "truth":
            yield from _wrapped(program, node, role, names)


def _borrowed(
    program: ParsedProgram, node: Node, role: Role, others: Sequence[Expression], cost: float
) -> Iterator[Edit]:
    sort = program.sort_of(node)
    for other in others:
        is_test = other.sort == "truth" or other.role == "condition"
        if is_test != (role == "condition" or sort == "truth") and other.role != role:
            continue
        clashes = "unknown" not in (sort, other.sort) and sort != other.sort
        penalty = (0 if other.role == role else 1.5) + (1.5 if clashes and role != "condition" else 0)
        yield replace(node, other.as_operand if role in _TIGHT else other.text, cost + penalty)


def _simpler(program: ParsedProgram, node: Node, role: Role, names: Sequence[str]) -> Iterator[Edit]:
    """A part of the expression, a variable or a constant in its place; or a list in place of a tuple."""
    inner = parts(node) if node.type in BINARY | {"not_operator", "unary_operator", "unary_expression"} else []
    if node.type in CALLS:
        callee = node.children[0]
        inner = [*parts(field(node, "arguments"))[:2], *(callee.children[:1] if callee.type in MEMBERS else ())]
    elif node.type in SUBSCRIPTS | MEMBERS | {"list", "tuple", "array"} and parts(node):
        inner = parts(node)[:2] if node.type in SUBSCRIPTS else parts(node)[:1]
    yield from (replace(node, operand(each) if role in _TIGHT else text(each), 2.5) for each in inner)
    if node.type in ("tuple", "parenthesized_expression", "dictionary", "set") and not program.dialect.has_braces:
        yield replace(node, f"[{text(node)[1:-1].rstrip(', ')}]", 1.5 if node.type == "tuple" else 3)
    if node.type != "identifier":
        is_plain = node.type in NUMBERS or role in ("result", "position", "iterable")
        yield from (replace(node, name, 2.5 if is_plain else 3.5) for name in names)
    if role in ("value", "result"):
        yield from (replace(node, each, 3 if at < 3 else 4) for at, each in enumerate(program.dialect.constants))
    elif role == "position":
        yield from (replace(node, each, 4) for each in ("0", "-1"))
        if node.parent is not None and node.parent.type == "slice":
            yield replace(node, "", 3)


def _reordered(node: Node) -> Iterator[Edit]:
    """Two operands or arguments swapped, an argument dropped, or brackets around a sum."""
    if node.type in BINARY and len(sides := parts(node)) == 2:
        left, right = sides
        if operator_of(node) not in ("==", "!=", "===", "!==", "*", "<", ">", "<=", ">="):
            yield replace(node, f"{operand(right)} {operator_of(node)} {operand(left)}", 3)
        if right.type in BINARY and len(inner := parts(right)) == 2:
            grouped = f"({text(left)} {operator_of(node)} {text(inner[0])})"
            yield replace(node, f"{grouped} {operator_of(right)} {text(inner[1])}", 3)
    elif node.type in CALLS and (holder := field(node, "arguments")) and 1 < len(given := parts(holder)) <= 3:
        for count in (len(given), len(given) - 1):
            for order in itertools.permutations(map(text, given), count):
                yield replace(holder, f"({', '.join(order)})", 3.5)


def _wrapped(program: ParsedProgram, node: Node, role: Role, names: Sequence[str]) -> Iterator[Edit]:
    dialect, sort, tight = program.dialect, program.sort_of(node), operand(node)
    parent = node.parent
    is_added = parent is not None and (parent.type in UPDATES or operator_of(parent) == "+")
    if sort != "sequence" and role not in ("owner", "iterable"):
        cost = 2 if role == "position" else 3.5 if sort == "number" else 4.5
        for sign in "+-" if node.type not in NUMBERS else ():
            moved = f"{text(node)} {sign} 1"
            is_loose = role != "operand" or (parent is not None and program.sort_of(parent) == "truth")
            yield replace(node, moved if is_loose else f"({moved})", cost)
        yield replace(node, f"-{tight}", 5)
        for name in names if node.type == "identifier" else ():
            if program.sort_named(name) == "sequence":
                yield replace(node, f"{name}[{text(node)}]", 3.5)
    if role in ("value", "operand", "result", "argument"):
        yield replace(node, f"[{text(node)}]", 1.5 if is_added and sort != "sequence" else 4.5)
        is_read = "input(" in text(node) or "argv" in text(node)
        yield from (replace(node, each.format(text(node)), 2 if is_read else 5) for each in dialect.conversions)
    if sort == "number":
        return
    doubt = (0 if sort == "sequence" else 1) + (0 if role in ("result", "iterable", "value") else 1.5)
    for template, cost in dialect.sequence_wrappers.items():
        yield replace(node, template.format(tight), cost + doubt)
    for name in names:
        if program.sort_named(name) == "number":
            yield replace(node, dialect.first_items.format(tight, name), 2.5 + doubt)
            yield replace(node, f"{tight}[{name}]", 3.5 + doubt)
    if role == "iterable" and not dialect.has_braces:
        yield replace(node, f"range({text(node)})", 3)
        # The usual ways through a list: by position, backwards, or over a copy while it changes.
        for name in (each for each in names if program.sort_named(each) == "sequence"):
            for way in ("range(len({}))", "range(len({}) - 1, -1, -1)", "{}[:]", "{}[::-1]"):
                yield replace(node, way.format(name), 2.5)


def _conditions(
    program: ParsedProgram, node: Node, names: Sequence[str], theirs: Sequence[Expression]
) -> Iterator[Edit]:
    """The condition turned round, with one more part, or made anew from the variables at hand."""
    dialect = program.dialect
    yield replace(node, dialect.negation.format(operand(node)), 3)
    for other in (each.text for each in theirs if each.sort == "truth"):
        yield from (replace(node, f"{text(node)} {link} {other}", 3.5) for link in (dialect.both, dialect.either))
    sequences = [name for name in names if program.sort_named(name) == "sequence"]
    amounts = [dialect.length.format(name) for name in sequences]
    amounts += [name for name in names if program.sort_named(name) == "number"]
    is_loop = any(
        each is not None and each.type == "while_statement"
        for each in (node.parent, node.parent and node.parent.parent)
    )
    for one, other in itertools.permutations([*amounts[:6], "0"], 2):
        yield replace(node, f"{one} < {other}", 3 if is_loop else 5)
        yield replace(node, f"{text(node)} {dialect.both} {one} < {other}", 4.5 if is_loop else 5.5)
    for one, other in itertools.combinations(amounts[:6], 2):
        yield replace(node, f"{one} {dialect.equal} {other}", 5)
    for name in sequences:
        yield replace(node, f"{dialect.length.format(name)} {dialect.equal} 0", 4.5)
