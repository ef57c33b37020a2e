"""Which JavaScript variables are in sight at a place in the code."""

from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from escola_tui.runner.syntax_tree import text

FUNCTIONS = {
    *("function_declaration", "function_expression", "generator_function_declaration", "generator_function"),
    *("arrow_function", "method_definition"),
}
_HOISTED = ("function_declaration", "generator_function_declaration")
_NAMES = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern", "this")


@dataclass(frozen=True)
class Scope:
    """The variables that one block declares, each with the offset from which it has a value."""

    declared: dict[str, int]
    outer: "Scope | None" = None
    used: frozenset[str] | None = None
    """On a function's own scope: the names that its code mentions."""

    def in_sight(self, offset: int) -> list[str]:
        """The running function's variables, and those that it borrows from around it, short of the file's own."""
        groups: list[list[str]] = []
        hidden: set[str] = set()
        borrowed: frozenset[str] | None = None
        scope: Scope | None = self
        while scope and (scope.outer or borrowed is None):
            if borrowed is None:
                names = [name for name, since in scope.declared.items() if since <= offset]
                borrowed = scope.used
            else:
                names = [name for name in scope.declared if name in borrowed]
            groups.append([name for name in names if name not in hidden])
            hidden.update(scope.declared)
            scope = scope.outer
        return [name for group in reversed(groups) for name in group]


def file_scope(program: Node) -> Scope:
    return Scope(_vars(program) | block_scope(program.named_children, None).declared)


def function_scope(function: Node, outer: Scope) -> Scope:
    used = frozenset(text(node) for node in _descendants(function) if node.type in _NAMES)
    parameters = function.child_by_field_name("parameters") or function.child_by_field_name("parameter")
    names = ["this"] if "this" in used and function.type != "arrow_function" else []
    return Scope(dict.fromkeys([*names, *bound_by(parameters)], 0) | _vars(function), outer, used)


def block_scope(statements: list[Node], outer: Scope | None) -> Scope:
    declared: dict[str, int] = {}
    for statement in statements:
        node = statement.child_by_field_name("declaration") or statement
        if node.type == "lexical_declaration":
            declared |= dict.fromkeys(bound_by(node), node.end_byte)
        elif node.type == "class_declaration":
            declared[text(node.child_by_field_name("name"))] = node.end_byte
        elif node.type in _HOISTED:
            declared[text(node.child_by_field_name("name"))] = 0
    return Scope(declared, outer)


def bound_by(node: Node | None) -> list[str]:
    """The names that a declaration, a list of parameters or a pattern binds."""
    if node is None:
        return []
    match node.type:
        case "identifier" | "shorthand_property_identifier_pattern":
            return [text(node)]
        case "variable_declarator":
            return bound_by(node.child_by_field_name("name"))
        case "assignment_pattern" | "object_assignment_pattern":
            return bound_by(node.child_by_field_name("left"))
        case "pair_pattern":
            return bound_by(node.child_by_field_name("value"))
        case "member_expression" | "subscript_expression":
            return []
    return [name for child in node.named_children for name in bound_by(child)]


def _vars(owner: Node) -> dict[str, int]:
    """What `var` declares anywhere in a function, which holds `undefined` from its start."""
    names = []
    for node in _descendants(owner, skipping=FUNCTIONS | {"class_static_block"}):
        if node.type == "variable_declaration":
            names += bound_by(node)
        elif node.type == "for_in_statement" and text(node.child_by_field_name("kind")) == "var":
            names += bound_by(node.child_by_field_name("left"))
    return dict.fromkeys(names, 0)


def _descendants(root: Node, skipping: set[str] | None = None) -> Iterator[Node]:
    waiting = root.named_children[::-1]
    while waiting:
        node = waiting.pop()
        yield node
        if not skipping or node.type not in skipping:
            waiting += node.named_children[::-1]
