"""Changes to one word or sign: an operator, a number, a name, a bracket."""

import re
from collections.abc import Collection, Iterator
from difflib import SequenceMatcher, get_close_matches
from functools import lru_cache, partial

from tree_sitter import Node

from escola_tui.diagnosis.edits.edit import Edit, ReferenceParts, replace, rewrite
from escola_tui.diagnosis.source.program import (
    ASSIGNMENTS,
    BINARY,
    CALLS,
    MEMBERS,
    NUMBERS,
    SUBSCRIPTS,
    TEXTS,
    ParsedProgram,
    field,
    is_variable,
)
from escola_tui.runner.syntax_tree import line_of, parts, text

_WITH_OPERATOR = BINARY | ASSIGNMENTS | {"update_expression"}
_WITH_BRACKETS = CALLS | SUBSCRIPTS | MEMBERS
_ORDERINGS = frozenset({"<", "<=", ">", ">="})


def token_edits(program: ParsedProgram, offered: ReferenceParts, only: Collection[int] | None) -> Iterator[Edit]:
    yield from _unknown_names(program, offered)
    for node in program.nodes:
        if only is not None and line_of(node) not in only:
            continue
        if node.type in _WITH_OPERATOR:
            yield from _operators(program, node)
        elif node.type in NUMBERS and node.is_named:
            yield from _numbers(node, offered)
        elif node.type in TEXTS:
            yield from (replace(node, other, 3 - 2 * _likeness(text(node), other)) for other in sorted(offered.texts))
        elif node.type in _WITH_BRACKETS:
            yield from _brackets(node)
        elif not node.child_count and text(node).isidentifier():
            yield from _words(program, node, offered)


@lru_cache(maxsize=256)
def _misspelt(word: str, meant: frozenset[str]) -> list[str]:
    return get_close_matches(word, sorted(meant), 2, 0.7)


@lru_cache(maxsize=1024)
def _likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one, other).quick_ratio()


def _operators(program: ParsedProgram, node: Node) -> Iterator[Edit]:
    for sign in (child for child in node.children if not child.is_named):
        for group in program.dialect.operators:
            if sign.type in group:
                for other in group:
                    is_common = {sign.type, other} <= _ORDERINGS or len(group) == 2 or {sign.type, other} == {"+", "-"}
                    yield replace(sign, other, 1.5 if is_common else 3)
        if sign.type == "=" and node.parent is not None and node.parent.type == "parenthesized_expression":
            yield replace(sign, program.dialect.equal, 1)
        elif sign.type == program.dialect.equal and node.parent and node.parent.type == "expression_statement":
            yield replace(sign, "=", 1)


def _numbers(node: Node, offered: ReferenceParts) -> Iterator[Edit]:
    if re.fullmatch(r"[0-9]{1,15}", text(node)):
        yield from (replace(node, str(int(text(node)) + step), 2) for step in (1, -1))
    yield from (replace(node, other, 2.5) for other in sorted(offered.numbers | {"0", "1"}))


def _brackets(node: Node) -> Iterator[Edit]:
    """Square brackets for round ones, the other way about, and a call's forgotten ones."""
    owner = text(node.children[0])
    inside = text(node)[len(owner) :].strip()[1:-1]
    if node.type in SUBSCRIPTS:
        yield replace(node, f"{owner}({inside})", 0.5 if node.children[0].type in MEMBERS else 5)
    elif node.type in CALLS and len(parts(field(node, "arguments"))) == 1 and node.children[0].type == "identifier":
        yield replace(node, f"{owner}[{inside}]", 4)
    elif node.type in CALLS and not inside:
        yield replace(node, owner, 4)
    elif node.type in MEMBERS and field(node.parent, "function") != node:
        yield replace(node, f"{text(node)}()", 1.5)


def _words(program: ParsedProgram, node: Node, offered: ReferenceParts) -> Iterator[Edit]:
    word = text(node)
    for group in program.dialect.siblings:
        if word in group and word not in program.variables:
            yield from (replace(node, other, 2.5) for other in group)
    if word in program.dialect.borrowed and word not in program.known and node.is_named:
        yield replace(node, program.dialect.borrowed[word], 0.5)
    if field(node.parent, "attribute", "property") == node:
        yield from (replace(node, other, 3.5 - 2 * _likeness(word, other)) for other in sorted(offered.members))
        usual = frozenset({"length"}).union(*program.dialect.siblings)
        yield from (replace(node, other, 2) for other in _misspelt(word, usual))
    elif not is_variable(node):
        return
    elif field(node.parent, "function") == node:
        yield from (replace(node, other, 3.5) for other in sorted(offered.functions | set(program.functions)))
    elif word not in program.functions and node.parent is not None and "param" not in node.parent.type:
        for other in program.variables_at(line_of(node)):
            sorts = {program.sort_named(word), program.sort_named(other)} - {"unknown"}
            yield replace(node, other, 2.5 if len(sorts) < 2 else 4)


def _unknown_names(program: ParsedProgram, offered: ReferenceParts) -> Iterator[Edit]:
    """A name that means nothing is changed wherever it stands, and a misnamed function gets the exercise's name."""
    for name in program.unknown_names:
        yield from _renamings(program, name, dict.fromkeys([*_misspelt(name, program.known), *program.variables]))
    wanted = [name for each in offered.references[:1] for name in each.functions if name not in program.functions]
    for name in program.functions:
        yield from _renamings(program, name, wanted)


def _renamings(program: ParsedProgram, name: str, others: Collection[str]) -> Iterator[Edit]:
    lines = sorted({line_of(node) for node in program.uses if text(node) == name})
    for other in others if lines else ():
        renamed = partial(program.renamed, {name: other})
        yield rewrite(program, renamed, lines[0], 1 - _likeness(name, other), len(lines))
