"""Python's constructs."""

import builtins
import importlib
import io
import sys
from collections.abc import Iterator
from functools import cache

from tree_sitter import Node

from escola_tui.runner.constructs.finder import SHARED_SYNTAX, ConstructFinder, Scope, kind, names, part
from escola_tui.runner.harness import turtle
from escola_tui.runner.syntax_tree import text

_BY_NODE = {
    "true": "boolean",
    "false": "boolean",
    "none": "none",
    "boolean_operator": "logic",
    "not_operator": "logic",
    "if_statement": "if",
    "elif_clause": "else",
    "else_clause": "else",
    "conditional_expression": "conditional-expression",
    "while_statement": "while",
    "for_statement": "for",
    "break_statement": "break",
    "continue_statement": "continue",
    "function_definition": "function",
    "return_statement": "return",
    "default_parameter": "default-parameter",
    "typed_default_parameter": "default-parameter",
    "try_statement": "try",
    "class_definition": "class",
    "pattern_list": "unpacking",
    "tuple_pattern": "unpacking",
    "list_pattern": "unpacking",
    "list_splat": "spread",
    "list_splat_pattern": "spread",
    "dictionary_splat": "spread",
    "dictionary_splat_pattern": "spread",
    "import_statement": "import",
    "import_from_statement": "import",
    "list": "list",
    "dictionary": "dict",
    "set": "set",
    "slice": "slice",
    "list_comprehension": "comprehension",
    "dictionary_comprehension": "comprehension",
    "set_comprehension": "comprehension",
    "generator_expression": "comprehension",
    "lambda": "lambda",
    "raise_statement": "raise",
    "with_statement": "with",
    "keyword_argument": "keyword-argument",
    "delete_statement": "del",
    "pass_statement": "pass",
    "global_statement": "global",
    "nonlocal_statement": "global",
    "yield": "yield",
    "decorator": "decorator",
    "assert_statement": "assert",
    "match_statement": "match",
    "augmented_assignment": "augmented-assignment",
    "named_expression": "variable",
}
_BY_OPERATOR = dict.fromkeys("+-*/", "arithmetic") | {"%": "modulo", "**": "power", "//": "floor-division"}
_PATTERNS = names("pattern_list tuple_pattern list_pattern list_splat_pattern dictionary_splat_pattern")
_TYPES = (str, list, dict, set, tuple, int, float, bytes, io.TextIOWrapper)
_LISTED_MODULES = names("math random json csv string datetime statistics collections re os.path")
_USUAL_MODULES = _LISTED_MODULES | names("sys os time")


class PythonFinder(ConstructFinder):
    """Finds the constructs of Python code."""

    LANGUAGE = "python"
    SYNTAX = names(SHARED_SYNTAX) | {*_BY_NODE.values(), "floor-division", "f-string", "tuple"}
    FUNCTIONS = frozenset(
        name for name, value in vars(builtins).items() if callable(value) and name.islower() and name[0] != "_"
    )
    MEMBERS = frozenset(name for each in _TYPES for name in dir(each) if name[0] != "_")
    FUNCTION_NODES = names("function_definition lambda class_definition")
    LITERAL_NODES = names("string list dictionary set tuple list_comprehension dictionary_comprehension")

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.starred: dict[str, str] = {}
        """Each name that `from … import *` brings in, and what it stands for."""

    @classmethod
    def module_members(cls) -> dict[str, frozenset[str]]:
        return _listed_modules()

    @classmethod
    def is_module(cls, name: str) -> bool:
        return name in sys.stdlib_module_names

    def learn(self, node: Node, scope: Scope) -> None:
        match node.type:
            case "function_definition" | "class_definition":
                name = text(part(node, "name"))
                if self._in_class(scope):
                    self.own_members.add(name)
                    name = f"self.{name}"
                self.define(name, scope, can_be_called=True)
                self.function_names[node.id] = name if node.type == "function_definition" else ""
            case "parameters" | "lambda_parameters":
                for parameter in node.named_children:
                    plain = parameter.named_children[0] if parameter.named_children else parameter
                    self._bind(plain, scope, can_be_called=True)
            case "assignment" | "for_statement" | "for_in_clause":
                target, value = part(node, "left"), part(node, "right")
                self._bind(target, scope, can_be_called=kind(value) == "lambda")
                if node.type == "assignment" and kind(value) in self.LITERAL_NODES:
                    self.literals.add(text(target))
            case "named_expression":
                self._bind(part(node, "name"), scope, can_be_called=False)
            case "as_pattern_target":
                self.define(text(node), scope, can_be_called=False)
            case "import_statement" | "import_from_statement":
                self.imported.update(_imports(node))
                self.starred.update(_star_imports(node))
            case "call":
                self.calls.append((scope, text(part(node, "function")), node))

    def uses(self, node: Node, scope: Scope) -> Iterator[str]:
        if name := _BY_NODE.get(node.type):
            yield name
        match node.type:
            case "assignment" if kind(part(node, "left")) != "subscript":
                yield "variable"
            case "binary_operator" | "unary_operator" | "augmented_assignment":
                if name := _BY_OPERATOR.get(text(part(node, "operator")).removesuffix("=")):
                    yield name
            case "comparison_operator":
                for operator in node.children_by_field_name("operators"):
                    yield "in" if operator.type.endswith("in") else "comparison"
            case "subscript" if kind(part(node, "subscript")) != "slice":
                yield "index"
            case "interpolation":  # Not the `f` itself: with no field, it is a plain string in disguise.
                yield "f-string"
            case "tuple" | "expression_list" if _is_tuple(node):
                yield "tuple"
            case "class_definition" if text(part(node, "superclasses")).strip("() ") not in ("", "object"):
                yield "inheritance"
            case "import_from_statement":
                yield from (member for _, member in _imports(node) if self.knows(member))
            case "identifier" if text(node) in self.FUNCTIONS and self._comes_from_outside(node, scope):
                yield f"{text(node)}()"
            case "identifier" if text(node) in self.starred and self._comes_from_outside(node, scope):
                yield self.starred[text(node)]
            case "attribute":
                yield from self._member(node, scope)

    def _bind(self, target: Node | None, scope: Scope, *, can_be_called: bool) -> None:
        targets = [target] if target is not None else []
        for each in targets:
            if each.type == "identifier":
                self.define(text(each), scope, can_be_called=can_be_called)
            elif each.type in _PATTERNS:
                targets.extend(each.named_children)

    def _in_class(self, scope: Scope) -> bool:
        return bool(scope) and self.function_names.get(scope[-1]) == ""

    def _comes_from_outside(self, node: Node, scope: Scope) -> bool:
        """Whether this is the use of a name that the code neither defines nor imports by name."""
        parent = node.parent
        if node in (part(parent, "attribute"), part(parent, "name")) or kind(parent) == "dotted_name":
            return False
        if kind(parent) == "argument_list" and parent is not None and kind(parent.parent) == "class_definition":
            return False
        called = node == part(parent, "function")
        return text(node) not in self.imported and not self.is_own(text(node), scope, called=called)

    def _member(self, node: Node, scope: Scope) -> Iterator[str]:
        holder, member = part(node, "object"), text(part(node, "attribute"))
        first, dot, rest = text(holder).partition(".")
        unbound = first in _USUAL_MODULES and not self.is_own(first, scope)
        module = self.imported.get(first, first if unbound else "") + dot + rest
        if module == "os.path" or self.is_module(module):
            if f"{module}.{member}" != "os.path":
                yield f"{module}.{member}"
            return
        # The built-in types have only methods, so `stock.count` with no call is the student's own.
        is_method = node == part(node.parent, "function") or text(holder) in ("str", "list", "dict")
        if is_method and self.is_built_in_member(holder, member):
            yield f".{member}"


def _imports(node: Node) -> Iterator[tuple[str, str]]:
    """Each name that an import brings in, and what it stands for."""
    source = text(part(node, "module_name"))
    for item in node.children_by_field_name("name"):
        name, alias = text(part(item, "name") or item), text(part(item, "alias"))
        if source:
            yield alias or name, f"{source}.{name}"
        else:
            yield (alias, name) if alias else (name.partition(".")[0],) * 2


def _star_imports(node: Node) -> dict[str, str]:
    if not any(child.type == "wildcard_import" for child in node.named_children):
        return {}
    module = text(part(node, "module_name"))
    return {name: f"{module}.{name}" for name in _listed_modules().get(module, ()) if not name.startswith("_")}


def _is_tuple(node: Node) -> bool:
    """`a, b = b, a` and `except (A, B)` are met long before tuples, and need none."""
    parent = node.parent
    if kind(parent) == "assignment":
        return kind(part(parent, "left")) not in _PATTERNS
    return kind(parent) not in ("except_clause", "as_pattern", "delete_statement")


@cache
def _listed_modules() -> dict[str, frozenset[str]]:
    # Not `sys`, `os` and `time`: their members differ from one system to another.
    listed = {module: frozenset(dir(importlib.import_module(module))) for module in _LISTED_MODULES}
    return listed | {"turtle": frozenset(turtle.__all__)}
