"""A program as a syntax tree: its variables, its expressions, and a guess at what each holds."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Literal

from tree_sitter import Node

from escola_tui.curriculum.task import Language
from escola_tui.diagnosis.source.dialects import DIALECTS
from escola_tui.diagnosis.source.listing import listing_of
from escola_tui.runner.syntax_tree import line_of, parse_tree, parts, text

Role = Literal["condition", "iterable", "position", "result", "value", "argument", "operand", "owner"]
Sort = Literal["number", "sequence", "truth", "unknown"]

FUNCTIONS = frozenset(
    {"function_definition", "lambda", "function_declaration", "function_expression", "arrow_function"}
    | {"method_definition"}
)
CALLS = frozenset({"call", "call_expression"})
MEMBERS = frozenset({"attribute", "member_expression"})
SUBSCRIPTS = frozenset({"subscript", "subscript_expression"})
BINARY = frozenset({"comparison_operator", "binary_operator", "boolean_operator", "binary_expression"})
UPDATES = frozenset({"augmented_assignment", "augmented_assignment_expression"})
ASSIGNMENTS = UPDATES | {"assignment", "assignment_expression", "variable_declarator"}
NUMBERS = frozenset({"integer", "float", "number"})
TEXTS = frozenset({"string", "template_string"})
SEQUENCES = frozenset({"list", "tuple", "array", "list_comprehension"})
LOOPS_OVER = frozenset({"for_statement", "for_in_statement", "for_in_clause"})
_ATOMS = CALLS | MEMBERS | SUBSCRIPTS | TEXTS | SEQUENCES | {"identifier", "parenthesized_expression"}
_EXPRESSIONS = (_ATOMS | BINARY | NUMBERS).union(
    {"true", "false", "none", "null", "undefined", "not_operator", "unary_operator", "unary_expression", "dictionary"},
    {"object", "set", "conditional_expression", "ternary_expression", "await_expression", "new_expression", "lambda"},
    {"arrow_function"},
)
_GIVE_TRUTH = frozenset(
    {"&&", "||", "!", "<", "<=", ">", ">=", "==", "!=", "===", "!==", "in", "not in", "is", "is not"}
)
_GIVES_NUMBER = re.compile(r"(?:len|int|float|sum|abs|round|Number|.*\.(?:count|index|indexOf|length))")
_GIVES_SEQUENCE = re.compile(r"(?:list|tuple|set|sorted|range|str|input|.*\.(?:copy|split|slice|map|filter))")


def field(node: Node | None, *names: str) -> Node | None:
    """The first of these fields that the node has. The two grammars name the same thing differently."""
    return next(filter(None, map(node.child_by_field_name, names)), None) if node is not None else None


def walk(node: Node) -> Iterator[Node]:
    """A node and all within it, in reading order."""
    stack = [node]
    while stack:
        yield (current := stack.pop())
        stack.extend(reversed(current.children))


def operand(node: Node) -> str:
    """The node's text, in parentheses unless it binds tightly."""
    return text(node) if node.type in _ATOMS | NUMBERS else f"({text(node)})"


def operator_of(node: Node) -> str:
    return text(field(node, "operator", "operators"))


def is_variable(node: Node) -> bool:
    """Whether the node is a name that stands for a value, unlike a member's or a keyword argument's."""
    parent = node.parent
    if node.type != "identifier" or parent is None:
        return False
    return field(parent, "attribute") != node and not (parent.type == "keyword_argument" and parent.children[0] == node)


def role_of(node: Node) -> Role | None:
    """What an expression is there for; None for any other node, and for what is assigned to or called."""
    parent = node.parent
    if node.type not in _EXPRESSIONS or parent is None or (node.type == "identifier" and not is_variable(node)):
        return None
    kind = parent.type
    if field(parent, "condition") == node or kind == "if_clause":
        is_required = node.type == "parenthesized_expression" and parent.type.endswith("_statement")
        return None if is_required else "condition"
    if kind == "parenthesized_expression":
        return "condition" if field(parent.parent, "condition") == parent else "operand"
    if kind in LOOPS_OVER:
        return "iterable" if field(parent, "right") == node else None
    if kind in ASSIGNMENTS:
        return "value" if field(parent, "right", "value") == node else None
    if kind in CALLS or kind == "expression_statement" or re.search("param|pattern|definition|declaration|name", kind):
        return None
    if kind in MEMBERS | SUBSCRIPTS:
        return "owner" if parent.children[0] == node else "position"
    if kind in ("argument_list", "arguments"):
        is_position = re.fullmatch(r"range|.*\.(?:slice|splice|pop)", text(field(parent.parent, "function")))
        return "position" if is_position else "argument"
    roles: dict[str, Role] = {"slice": "position", "return_statement": "result"}
    return roles.get(kind, "operand")


class ParsedProgram:
    """One version of the code. `given` says what the exercise's function receives, in order."""

    def __init__(self, code: str, language: Language, given: tuple[Sort, ...] = (), entry: str | None = None) -> None:
        self.code = code
        self.data = code.encode()
        self.language: Language = language
        self.dialect = DIALECTS[language]
        self.listing = listing_of(code, language)
        self.root = parse_tree(code, language)
        self.nodes = list(walk(self.root))
        self._given, self._entry = given, entry

    @cached_property
    def line_starts(self) -> list[int]:
        """The byte at which each line starts."""
        return [0, *(match.end() for match in re.finditer(b"\n", self.data))]

    @cached_property
    def is_all_functions(self) -> bool:
        """Whether the work is done inside functions, so that a new statement belongs in one."""
        return self._entry is not None and bool(self.functions)

    @cached_property
    def expressions(self) -> list[tuple[Node, Role]]:
        return [(node, role) for node in self.nodes if (role := role_of(node))]

    @cached_property
    def uses(self) -> list[Node]:
        """Every place where a variable or a function is named."""
        return [node for node in self.nodes if is_variable(node)]

    @cached_property
    def functions(self) -> dict[str, list[str]]:
        """The parameters of each function that has a name."""
        return {
            text(name): [text(each) for each in _parameters(node)]
            for node in self.nodes
            if node.type in FUNCTIONS and (name := field(node, "name") or field(node.parent, "name"))
        }

    @cached_property
    def variables(self) -> dict[str, int]:
        """Each variable, with the line that first gives it a value."""
        found: dict[str, int] = {}
        for node in self.nodes:
            targets = _parameters(node) if node.type in FUNCTIONS else []
            if node.type in (ASSIGNMENTS - UPDATES) | LOOPS_OVER | {"as_pattern", "catch_clause"}:
                target = field(node, "left", "name", "alias", "parameter")
                if target is not None and target.type not in MEMBERS | SUBSCRIPTS:
                    targets = [each for each in walk(target) if each.type == "identifier"]
            for each in targets:
                found.setdefault(text(each), line_of(each))
        return {name: line for name, line in found.items() if name not in self.functions}

    @cached_property
    def known(self) -> frozenset[str]:
        """The names that mean something here."""
        holders = [node for node in self.nodes if node.type.startswith("import_")]
        holders += filter(None, (field(node, "name", "left") for node in self.nodes if "class_de" in node.type))
        holders += [node for node in self.nodes if node.type == "object_pattern"]
        named = re.findall(r"\w+", " ".join(map(text, holders)))
        return self.dialect.built_in.union(self.variables, self.functions, named)

    @cached_property
    def unknown_names(self) -> list[str]:
        """The names that are used and mean nothing. `list` or `max` is a forgotten variable, unless it is called."""
        called = {text(field(node, "function")) for node in self.nodes if node.type in CALLS}
        stray = {"list", "max", "min", "sum"}.difference(self.variables, self.functions, called)
        return [name for name in dict.fromkeys(map(text, self.uses)) if name not in self.known or name in stray]

    def variables_at(self, line: int) -> list[str]:
        return [name for name, first in self.variables.items() if first <= line]

    @cached_property
    def _sorts(self) -> dict[str, Sort]:
        sorts = dict(zip(self.functions.get(self._entry or "", ()), self._given, strict=False))
        for node in self.nodes:
            target, value = field(node, "left", "name"), field(node, "right", "value")
            if target is None or value is None or target.type != "identifier":
                continue
            if node.type in ASSIGNMENTS - UPDATES and (sort := _sort_of(value, sorts)) != "unknown":
                sorts.setdefault(text(target), sort)
            elif node.type in LOOPS_OVER and text(value).startswith("range"):
                sorts.setdefault(text(target), "number")
        return sorts

    def sort_of(self, node: Node) -> Sort:
        return _sort_of(node, self._sorts)

    def sort_named(self, name: str) -> Sort:
        return self._sorts.get(name, "unknown")

    def renamed(self, names: Mapping[str, str]) -> str:
        """The code with its variables under other names."""
        data = self.data
        for node in reversed(self.nodes):
            old = text(node) if "identifier" in node.type else ""
            if names.get(old, old) == old:
                continue
            if node.type.startswith("shorthand_property"):
                data = data[: node.end_byte] + f": {names[old]}".encode() + data[node.end_byte :]
            elif is_variable(node):
                data = data[: node.start_byte] + names[old].encode() + data[node.end_byte :]
        return data.decode()


def _parameters(function: Node) -> list[Node]:
    single = field(function, "parameter")
    written = [single] if single else parts(field(function, "parameters"))
    names = (next((node for node in walk(each) if node.type == "identifier"), None) for each in written)
    return [name for name in names if name is not None]


def _sort_of(node: Node, sorts: Mapping[str, Sort]) -> Sort:
    kind = node.type
    if kind == "identifier":
        return sorts.get(text(node), "unknown")
    called = text(field(node, "function") if kind in CALLS else node) if kind in CALLS | MEMBERS else ""
    if kind in NUMBERS or _GIVES_NUMBER.fullmatch(called):
        return "number"
    is_slice = kind in SUBSCRIPTS and any(each.type == "slice" for each in node.children)
    if kind in SEQUENCES | TEXTS or is_slice or _GIVES_SEQUENCE.fullmatch(called):
        return "sequence"
    if kind in ("true", "false", "not_operator", "boolean_operator") or operator_of(node) in _GIVE_TRUTH:
        return "truth"
    if kind in BINARY | {"parenthesized_expression", "unary_operator", "unary_expression"}:
        return next((sort for each in parts(node) if (sort := _sort_of(each, sorts)) != "unknown"), "unknown")
    return "unknown"
