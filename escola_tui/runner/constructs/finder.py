"""One reading of a program's syntax tree: first the names that it defines, then the constructs that it uses."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import ClassVar

from tree_sitter import Node

from escola_tui.curriculum.task import Language
from escola_tui.runner.syntax_tree import line_of, parse_tree, text

# The functions around a node, outermost first, each by its node's id.
Scope = tuple[int, ...]

SHARED_SYNTAX = """variable arithmetic modulo power augmented-assignment comparison boolean logic if else
    conditional-expression while for break continue function return default-parameter index try class inheritance
    unpacking spread recursion import in"""


def names(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


def kind(node: Node | None) -> str:
    return node.type if node is not None else ""


def part(node: Node | None, field: str) -> Node | None:
    return node.child_by_field_name(field) if node is not None else None


class ConstructFinder(ABC):
    """Reads a program's syntax tree for its constructs. Each language has a subclass."""

    LANGUAGE: ClassVar[Language]
    SYNTAX: ClassVar[frozenset[str]]
    FUNCTIONS: ClassVar[frozenset[str]]
    MEMBERS: ClassVar[frozenset[str]]
    FUNCTION_NODES: ClassVar[frozenset[str]]
    LITERAL_NODES: ClassVar[frozenset[str]]

    def __init__(self, code: str) -> None:
        self.root = parse_tree(code, self.LANGUAGE)
        self.own: set[tuple[Scope, str]] = set()
        self.own_callable: set[tuple[Scope, str]] = set()
        self.own_members: set[str] = set()
        self.imported: dict[str, str] = {}
        # What was assigned a literal, such as `self.items`: its members are built-in whatever else the code defines.
        self.literals: set[str] = set()
        self.function_names: dict[int, str] = {}
        self.calls: list[tuple[Scope, str, Node]] = []

    @abstractmethod
    def learn(self, node: Node, scope: Scope) -> None:
        """Note what the node defines."""

    @abstractmethod
    def uses(self, node: Node, scope: Scope) -> Iterator[str]:
        """The constructs of the node itself, without those of its children."""

    @classmethod
    @abstractmethod
    def module_members(cls) -> dict[str, frozenset[str]]:
        """The modules whose members are listed."""

    @classmethod
    @abstractmethod
    def is_module(cls, name: str) -> bool: ...

    @classmethod
    def knows(cls, name: str) -> bool:
        if name.endswith("()"):
            return name[:-2] in cls.FUNCTIONS
        module, dot, member = name.rpartition(".")
        if not dot:
            return name in cls.SYNTAX
        if not module:
            return member in cls.MEMBERS
        if listed := cls.module_members().get(module):
            return member in listed
        return cls.is_module(module) and member.isidentifier()

    @classmethod
    def vocabulary(cls) -> list[str]:
        of_modules = (f"{module}.{name}" for module, members in cls.module_members().items() for name in members)
        return sorted([*cls.SYNTAX, *(f"{n}()" for n in cls.FUNCTIONS), *(f".{n}" for n in cls.MEMBERS), *of_modules])

    def constructs(self) -> dict[str, int]:
        nodes = list(self.walk())
        for node, scope in nodes:
            self.learn(node, scope)
        found: dict[str, int] = {}
        for node, scope in nodes:
            for name in self.uses(node, scope):
                found.setdefault(name, line_of(node))
        if line := self._recursion():
            found["recursion"] = line
        return found

    def walk(self) -> Iterator[tuple[Node, Scope]]:
        """In the order of the source, with a stack of its own: code may nest deeper than Python recurses."""
        stack: list[tuple[Node, Scope]] = [(self.root, ())]
        while stack:
            node, scope = stack.pop()
            yield node, scope
            inner = (*scope, node.id) if node.type in self.FUNCTION_NODES else scope
            stack.extend((child, inner) for child in reversed(node.named_children) if child.type != "type")

    def define(self, name: str, scope: Scope, *, can_be_called: bool) -> None:
        self.own.add((scope, name))
        if can_be_called:
            self.own_callable.add((scope, name))

    def is_own(self, name: str, scope: Scope, *, called: bool = False) -> bool:
        """In `max = max(marks)` the variable is the student's, and the call is still the built-in."""
        defined = self.own_callable if called else self.own
        return any((scope[:depth], name) in defined for depth in range(len(scope) + 1))

    def is_built_in_member(self, holder: Node | None, member: str) -> bool:
        if member not in self.MEMBERS or text(holder) in ("self", "this", "super", "super()"):
            return False
        return member not in self.own_members or kind(holder) in self.LITERAL_NODES or text(holder) in self.literals

    def _recursion(self) -> int | None:
        """The line of a call by which a function comes back to itself, directly or through others."""
        graph: dict[str, dict[str, int]] = defaultdict(dict)
        for scope, callee, node in self.calls:
            if caller := next(filter(None, map(self.function_names.get, reversed(scope))), None):
                graph[caller].setdefault(callee, line_of(node))
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as error:
            callee, caller = error.args[1][:2]
            return graph[caller][callee]
        return None
