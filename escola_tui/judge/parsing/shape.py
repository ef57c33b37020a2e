"""Code as statements, in a form that is the same for Python and JavaScript, and for the ways to write one thing."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from tree_sitter import Node

from escola_tui.curriculum.task import Language
from escola_tui.judge.parsing import syntax
from escola_tui.judge.parsing.languages.registry import SYNTAXES
from escola_tui.judge.parsing.outline import CONVERSIONS, is_import
from escola_tui.judge.parsing.syntax import BLOCKS, CALLS, MEMBERS, SUBSCRIPTS, children, field, text


class Atom(NamedTuple):
    """The smallest part of a statement that is compared."""

    kind: Literal["name", "field", "literal", "word"]
    text: str


Statement = tuple[Atom, ...]
HEADERS = (Atom("word", "function"), Atom("word", "class"))

_SAME = {
    **{"===": "==", "!==": "!=", "is": "==", "is not": "!=", "&&": "and", "||": "or", "!": "not", "of": "in"},
    **{"True": "true", "False": "false", "None": "null", "undefined": "null", "def": "function", "elif": "if"},
    **{"push": "append", "length": "len", "toUpperCase": "upper", "toLowerCase": "lower", "trim": "strip"},
    **{"startsWith": "startswith", "endsWith": "endswith", "throw": "raise", "catch": "except", "this": "self"},
    **{"constructor": "__init__", "log": "print", "lambda": "=>"},
}
_SILENT = frozenset(
    {*"()[]{},;:.`\"'", "${", "const", "let", "var", "new", "pass", "console", "Math", "math", "export"}
)
_NESTED = BLOCKS | {"else_clause", "elif_clause", "except_clause", "catch_clause", "finally_clause", "switch_body"}
_EMPTY = {"list": "[]", "array": "[]", "dictionary": "{}", "object": "{}"}
_COUNTING = re.compile(r"(?:let |var )?(\w+) ?= ?[^;]+; ?\1 ?<=? ?[^;]+; ?(?:\1\+\+|\+\+\1|\1 \+= 1)")


@lru_cache(maxsize=256)
def statements_of(code: str, language: Language) -> tuple[Statement, ...]:
    return tuple(filter(None, _statements(syntax.parse(code, language))))


def _statements(node: Node) -> Iterator[Statement]:
    if node.type in BLOCKS or node.type in ("switch_body", "ERROR"):
        for child in children(node):
            yield from _statements(child)
    elif not is_import(node) and not (node.type == "expression_statement" and children(node)[0].type == "string"):
        inner: list[Node] = []
        yield _plainest(tuple(_atoms(node, inner)))
        for child in inner:
            yield from _statements(child)


def _word(word: str) -> Atom:
    return Atom("word", _SAME.get(word, word))


def _atoms(node: Node, inner: list[Node]) -> Iterator[Atom]:
    """The node's own atoms. The blocks within it go to `inner`."""
    kind, source = node.type, text(node)
    if kind == "comment" or kind == "type" or source in _SILENT:
        return
    if kind in _EMPTY and not children(node):
        yield Atom("literal", _EMPTY[kind])
    elif kind in ("string", "template_string"):
        yield from _string(node, inner)
    elif kind in ("integer", "float", "number", "true", "false", "none", "null", "undefined"):
        yield Atom("literal", _SAME.get(source, source))
    elif kind in MEMBERS | SUBSCRIPTS:
        yield from _access(node, inner)
    elif kind in CALLS and syntax.callee(node) in CONVERSIONS | {"len"}:
        yield from _atoms(field(node, "arguments") or node, inner)
        if syntax.callee(node) == "len":
            yield _word("len")
    elif kind == "update_expression":
        yield from (*_atoms(children(node)[0], inner), _word("+=" if "++" in source else "-="), Atom("literal", "1"))
    elif not node.children or kind == "is not":
        is_known = source == "self" or any(source in each.built_in for each in SYNTAXES.values())
        is_call = node.parent is not None and node.parent.type in CALLS | MEMBERS
        yield Atom("name", source) if "identifier" in kind and not (is_known and is_call) else _word(source)
    else:
        yield from _compound(node, inner)


def _compound(node: Node, inner: list[Node]) -> Iterator[Atom]:
    body = field(node, "body", "consequence") if node.type.endswith("_statement") else None
    header = text(node).split("\n")[0]
    if node.type == "for_statement" and (counting := _COUNTING.search(header)) and body:
        start, end = children(field(node, "initializer"))[:1], field(node, "condition")
        first = [atom for each in start for atom in _atoms(field(each, "value", "right") or each, inner)]
        limit = list(_atoms(end, inner))[2:] if end else []
        if "<=" in counting[0]:
            limit += [_word("+"), Atom("literal", "1")]
        first = [] if first == [Atom("literal", "0")] else first
        yield from (_word("for"), Atom("name", counting[1]), _word("in"), _word("range"), *first, *limit)
        inner.append(body)
        return
    for child in node.children:
        if child.type in _NESTED or child == body or (node.type == "else_clause" and child.is_named):
            inner.append(child)
        elif not (child.type == "else" and any(field(each, "condition") for each in children(node))):
            yield from _atoms(child, inner)


def _string(node: Node, inner: list[Node]) -> Iterator[Atom]:
    parts = [each for each in children(node) if each.type not in ("string_start", "string_end")]
    if not parts:
        yield Atom("literal", '""')
    for at, part in enumerate(parts):
        if at > 0:
            yield _word("+")
        if part.type in ("interpolation", "template_substitution"):
            yield from _atoms(children(part)[0], inner) if children(part) else ()
        else:
            yield Atom("literal", f'"{text(part)}"')


def _access(node: Node, inner: list[Node]) -> Iterator[Atom]:
    owner, *keys = children(node)
    yield from _atoms(owner, inner)
    name = text(keys[-1]) if keys else ""
    if node.type in MEMBERS:
        is_method = name == "length" or (node.parent is not None and field(node.parent, "function") == node)
        yield _word(name) if is_method or name in ("argv", "stdin") else Atom("field", name)
    elif keys and keys[0].type == "string":
        yield Atom("field", name[1:-1])
    else:
        yield _word("at")
        for key in keys:
            yield from _atoms(key, inner)


def _plainest(atoms: Statement) -> Statement:
    """`x = x + 1` as `x += 1`, and a rounded-down division as one operator."""
    if len(atoms) > 4 and atoms[1].text == "=" and atoms[2] == atoms[0] and atoms[3].text in ("+", "-", "*"):
        atoms = (atoms[0], _word(f"{atoms[3].text}="), *atoms[4:])
    if _word("floor") in atoms and _word("/") in atoms:
        return tuple(_word("//") if atom == _word("/") else atom for atom in atoms if atom != _word("floor"))
    return atoms
