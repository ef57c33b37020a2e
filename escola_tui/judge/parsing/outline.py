"""What a piece of code is made of: its functions, its sample values, the names it needs, and how much it does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from tree_sitter import Node

from escola_tui.curriculum.task import Language
from escola_tui.judge.parsing import syntax
from escola_tui.judge.parsing.languages.registry import SYNTAXES
from escola_tui.judge.parsing.syntax import CALLS, CLASSES, FUNCTIONS, MEMBERS, SUBSCRIPTS, children, field, text

_CONVERSIONS = frozenset({"int", "float", "str", "Number", "String", "parseInt", "parseFloat"})
READS_INPUT = re.compile(r"\b(?:input|prompt|readFileSync)\(|\bsys\.(?:argv|stdin)\b|\bprocess\.(?:argv|stdin)\b")
_NOT_OPERATIONS = _CONVERSIONS | syntax.PRINTERS | {"require"}
# In Python these are variables unless they are called. `int` is not here, since it is often handed to a call.
_OFTEN_VARIABLES = frozenset({"list", "max", "min", "sum", "input", "id", "type", "dict", "bytes", "dir"})
_SPLIT_TEXT = re.compile(r"""list\((["'])[^"']+\1\)|(["'])[^"']+\2\.split\([^()]*\)""")
_KINDS = {
    **dict.fromkeys(("integer", "float", "number"), "number"),
    **dict.fromkeys(("string", "template_string"), "text"),
    **dict.fromkeys(("list", "tuple", "array"), "list"),
    **dict.fromkeys(("dictionary", "object"), "record"),
    **dict.fromkeys(("true", "false"), "truth"),
}
_ASSIGNMENTS = ("assignment", "assignment_expression", "variable_declarator", "named_expression")
_COMPREHENSIONS = ("list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression")
_IMPORTS = ("import_statement", "import_from_statement")
_SCOPES = FUNCTIONS | CLASSES
_ACCESSES = MEMBERS | SUBSCRIPTS
_CONTROL = ("if_statement", "for_statement", "for_in_statement", "while_statement")
_NAMES = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")
_OPERATIONS = re.compile(r".*(?:operator|comprehension)|(?:binary|ternary|conditional|update|unary)_expression|aug.*")


@dataclass(frozen=True)
class Function:
    """A function or a method, however it was defined."""

    name: str
    parameters: tuple[str, ...]
    node: Node
    statement: Node
    """The top-level statement that holds it: itself, an assignment or a class."""


@dataclass(frozen=True)
class Sample:
    """A variable that starts as a literal or as something read: it may stand for an input of the exercise."""

    name: str
    kind: str
    value: Node


class Outline:
    """The top-level parts of some code. Each is found when it is first asked for."""

    def __init__(self, code: str, language: Language) -> None:
        self._language: Language = language
        self._root = syntax.parse(code, language)
        self.statements = tuple(children(self._root))

    @cached_property
    def functions(self) -> tuple[Function, ...]:
        return tuple(function for statement in self.statements for function in _functions(statement))

    @cached_property
    def samples(self) -> tuple[Sample, ...]:
        samples: dict[str, Sample] = {}
        for name, value in (pair for statement in self.statements for pair in assigned(statement)):
            inner = children(field(value, "arguments"))
            if syntax.callee(value) in _CONVERSIONS and inner and literal_kind(inner[0]):
                samples.setdefault(name, Sample(name, "any", inner[0]))
            elif READS_INPUT.search(text(value)) or _SPLIT_TEXT.fullmatch(text(value)):
                samples.setdefault(name, Sample(name, "any", value))
            elif kind := literal_kind(value):
                samples.setdefault(name, Sample(name, kind, value))
        return tuple(samples.values())

    @cached_property
    def free(self) -> tuple[str, ...]:
        """Names that are read before the code gives them a value, in order."""
        return tuple(name for name in _free(self._root) if not self._is_built_in(name))

    def _is_built_in(self, name: str) -> bool:
        if name not in SYNTAXES[self._language].built_in:
            return False
        return name not in _OFTEN_VARIABLES or any(syntax.callee(node) == name for node in syntax.walk(self._root))


@lru_cache(maxsize=256)
def outline(code: str, language: Language) -> Outline:
    return Outline(code, language)


def assigned(statement: Node) -> Iterator[tuple[str, Node]]:
    """The names that a plain assignment or declaration sets, each with its value."""
    for node in children(statement):
        if node.type not in _ASSIGNMENTS:
            continue
        target, value = field(node, "left", "name"), field(node, "right", "value")
        if target and value:
            if target.type == "identifier":
                yield text(target), value
            elif "pattern" in target.type and len(children(target)) == len(children(value)):
                yield from zip(map(text, children(target)), children(value), strict=True)


def literal_kind(node: Node) -> str:
    """The kind of a value that is written out; empty for any other node."""
    if node.type in ("unary_operator", "unary_expression"):
        node = children(node)[0]
    kind = _KINDS.get(node.type, "")
    return "" if not kind or any(part.type == "identifier" for part in syntax.walk(node)) else kind


def is_import(statement: Node) -> bool:
    return statement.type in _IMPORTS or bool(re.fullmatch(r"[^=]+= ?require\([^()]+\);?", text(statement)))


def _functions(statement: Node) -> Iterator[Function]:
    node = field(statement, "definition", "declaration") or statement
    if node.type in CLASSES:
        named = [(text(field(each, "name")), each) for each in _members(node)]
    else:
        named = [(text(field(node, "name")), node), *assigned(node)]
        named += [("", each) for each in children(node) if node.type == "expression_statement"]
        for owner, value in assigned(node):
            for member in children(value) if value.type == "object" else ():
                named.append((f"{owner}.{text(field(member, 'name', 'key'))}", field(member, "value") or member))
    for name, each in named:
        if each.type in FUNCTIONS:
            yield Function(name, tuple(_parameters(each)), each, statement)


def _members(node: Node) -> list[Node]:
    return [field(member, "definition") or member for member in children(field(node, "body"))]


def _parameters(function: Node) -> list[str]:
    if single := field(function, "parameter"):
        return [text(single)]
    return [re.split(r"[:=]", text(each))[0].strip() for each in children(field(function, "parameters"))]


def _free(scope: Node) -> list[str]:
    bound: dict[str, int] = {}
    reads: list[tuple[str, float]] = []

    def bind(target: Node | None, position: int) -> None:
        for node in syntax.walk(target, skip=_ACCESSES) if target else ():
            if node.type in _NAMES:
                bound[text(node)] = min(position, bound.get(text(node), position))
            elif node.type in _ACCESSES:
                visit(node)

    def visit(node: Node) -> None:
        kind, skipped = node.type, None
        if kind in _NAMES:
            reads.append((text(node), node.start_byte))
        elif kind in _IMPORTS:
            return bind(node, -1)
        elif kind in _SCOPES and node != scope:
            bind(field(node, "name"), -1)
            # The body runs later, when every name of this scope has its value.
            return reads.extend((name, float("inf")) for name in _free(node))
        elif kind in _ASSIGNMENTS:
            bind(skipped := field(node, "left", "name"), node.end_byte)
        elif kind in ("for_statement", "for_in_statement", "catch_clause", "as_pattern"):
            bind(skipped := field(node, "left", "parameter", "alias"), node.start_byte - 1)
        elif kind in _COMPREHENSIONS:
            for clause in children(node)[1:]:
                bind(field(clause, "left") if clause.type == "for_in_clause" else None, node.start_byte - 1)
        elif kind in ("attribute", "keyword_argument"):
            skipped = field(node, "attribute", "name")
        elif node == scope:
            bind(field(node, "parameters", "parameter"), -1)
            skipped = field(node, "name")
        for child in node.named_children:
            if child != skipped:
                visit(child)
        return None

    visit(scope)
    return list(dict.fromkeys(name for name, position in reads if name not in bound or position < bound[name]))


@lru_cache(maxsize=256)
def operations(code: str, language: Language) -> int:
    """How much the code computes. Reading, converting and printing are not counted."""
    count = 0
    for node in syntax.walk(syntax.parse(code, language)):
        kind = node.type
        if (kind in CALLS or kind in _ACCESSES) and READS_INPUT.search(text(node)):
            continue
        if kind in CALLS:
            count += syntax.callee(node) not in _NOT_OPERATIONS
        elif kind in MEMBERS:
            count += node.parent is not None and field(node.parent, "function") != node
        elif kind in SUBSCRIPTS or kind in _CONTROL:
            count += 1
        elif kind in ("interpolation", "template_substitution") or _OPERATIONS.fullmatch(kind):
            count += not literal_kind(node)
    return count
