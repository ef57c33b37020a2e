"""A Python failure's syntax tree, and what is known of the value of each of its expressions."""

import ast
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from escola_tui.runner.feedback.causes.evidence import CauseRegister, CodeEvidence

N = TypeVar("N", bound=ast.AST)
NUMBERS = ("int", "float")
SEQUENCES = ("str", "list", "tuple")
UNKNOWN: Any = object()

_RESULTS = {
    **dict.fromkeys(["input", "str", "upper", "lower", "strip", "title", "replace", "join", "format", "read"], "str"),
    **dict.fromkeys(["int", "len", "randint", "count"], "int"),
    **dict.fromkeys(["list", "sorted", "split", "readlines"], "list"),
    **dict.fromkeys(["float", "sqrt"], "float"),
    "range": "range",
}
_DISPLAYS = {ast.JoinedStr: "str", ast.List: "list", ast.ListComp: "list", ast.Dict: "dict", ast.Tuple: "tuple"}


class VariableSnapshot(BaseModel):
    """A variable at the moment of the error, as the harness saw it."""

    kind: str
    literal: str = ""
    size: int | None = None
    members: dict[str, "VariableSnapshot"] = {}


class ErrorSnapshot(BaseModel):
    """`Raised.details`. The student's code could have forged it, so it is validated."""

    span: tuple[int, int, int, int] | None = None
    variables: dict[str, VariableSnapshot] = {}


@dataclass(frozen=True)
class KnownValue:
    """What is known of an expression's value. `kind` is the name of its type, or ""."""

    kind: str = ""
    data: Any = UNKNOWN
    size: int | None = None
    members: dict[str, VariableSnapshot] = field(default_factory=dict)


def known(data: Any) -> KnownValue:
    return KnownValue(type(data).__name__, data, len(data) if hasattr(data, "__len__") else None)


def _restored(snapshot: VariableSnapshot) -> KnownValue:
    with suppress(ValueError, SyntaxError, TypeError):
        return known(ast.literal_eval(snapshot.literal))
    return KnownValue(snapshot.kind, UNKNOWN, snapshot.size, snapshot.members)


def parse(code: str) -> ast.Module | int:
    """The tree, or the line of the syntax error."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except SyntaxError as error:
        return error.lineno or 0
    except ValueError:
        return 0


def called(node: ast.AST | None) -> str:
    """The name of the function or method, if this is a call."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return ""


def within(node: ast.AST, kind: type[N]) -> list[N]:
    """The nodes of a kind under this one, in the order of their lines."""
    return sorted((it for it in ast.walk(node) if isinstance(it, kind)), key=lambda it: getattr(it, "lineno", 0))


def names_in(node: ast.AST) -> set[str]:
    return {it.id for it in within(node, ast.Name)}


def stored_in(node: ast.AST) -> set[str]:
    return {it.id for it in within(node, ast.Name) if isinstance(it.ctx, ast.Store)}


class PythonEvidence(CodeEvidence):
    """A failure of Python code."""

    @cached_property
    def tree(self) -> ast.Module:
        tree = parse(self.code)
        return ast.Module([], []) if isinstance(tree, int) else tree

    @cached_property
    def snapshot(self) -> ErrorSnapshot:
        try:
            return ErrorSnapshot.model_validate(self.failure.error.details if self.failure.error else {})
        except ValidationError:
            return ErrorSnapshot()

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        return {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}

    @cached_property
    def functions(self) -> dict[str, ast.FunctionDef]:
        return {it.name: it for it in self.all(ast.FunctionDef)}

    def all(self, kind: type[N]) -> list[N]:
        return within(self.tree, kind)

    def failing(self, kind: type[N]) -> list[N]:
        """The expression that failed, if it is of this kind. Where its place is unknown, all those on the line."""
        here = [it for it in self.all(ast.expr) if it.lineno <= self.line <= (it.end_lineno or 0)]
        exact = [
            it for it in here if (it.lineno, it.end_lineno, it.col_offset, it.end_col_offset) == self.snapshot.span
        ]
        return [it for it in exact or here if isinstance(it, kind)]

    def on_line(self, kind: type[N]) -> list[N]:
        return [it for it in self.all(kind) if getattr(it, "lineno", 0) == self.line]

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self.parents:
            node = self.parents[node]
            yield node

    def enclosing(self, node: ast.AST, kind: type[N]) -> N | None:
        return next((it for it in self.around(node) if isinstance(it, kind)), None)

    def text(self, node: ast.AST) -> str:
        return ast.get_source_segment(self.code, node) or ast.unparse(node)

    def assignments(self, name: str) -> list[ast.Assign]:
        return [it for it in self.all(ast.Assign) if any(ast.unparse(target) == name for target in it.targets)]

    def origin(self, node: ast.expr) -> ast.expr:
        """The expression that last gave this variable its value, as far as the order of lines tells."""
        scope = self.enclosing(node, ast.FunctionDef)
        given = [it for it in self.assignments(ast.unparse(node)) if self.enclosing(it, ast.FunctionDef) is scope]
        earlier = [it for it in given if (it.end_lineno or 0) < node.lineno]
        return earlier[-1].value if earlier else node

    def value(self, node: ast.expr) -> KnownValue:
        """The value at the moment of the error, or else what the code alone tells."""
        with suppress(ValueError, TypeError):
            return known(ast.literal_eval(node))
        match node:
            case ast.Name(id=name) if name in self.snapshot.variables:
                return _restored(self.snapshot.variables[name])
            case ast.Name() if (origin := self.origin(node)) is not node:
                return KnownValue(self.value(origin).kind)
            case ast.Attribute(value=owner, attr=name) if name in (members := self.value(owner).members):
                return _restored(members[name])
            case ast.Subscript(value=owner, slice=index):
                whole = self.value(owner)
                with suppress(LookupError, TypeError):
                    return known(whole.data[self.value(index).data])
                return KnownValue("str" if whole.kind == "str" else "")
            case ast.Call(func=ast.Name(id="len"), args=[item]) if (size := self.value(item).size) is not None:
                return known(size)
            case ast.Call():
                return KnownValue(_RESULTS.get(called(node), ""))
            case ast.BinOp():
                return self._calculated(node)
        return KnownValue(_DISPLAYS.get(type(node), ""))

    def _calculated(self, node: ast.BinOp) -> KnownValue:
        left, right = self.value(node.left), self.value(node.right)
        if type(left.data) is int and type(right.data) is int and isinstance(node.op, ast.Add | ast.Sub):
            return known(left.data + right.data if isinstance(node.op, ast.Add) else left.data - right.data)
        if isinstance(node.op, ast.Div):
            return KnownValue("float")
        kinds = {left.kind, right.kind}
        if kinds == {"str", "int"} and isinstance(node.op, ast.Mult):
            return KnownValue("str")
        return KnownValue("float" if kinds == set(NUMBERS) else left.kind if len(kinds) == 1 else "")

    def is_typed_in(self, node: ast.expr) -> bool:
        """Whether this is what `input()` gave, unconverted."""
        origin = self.origin(node)
        while isinstance(origin, ast.Call) and called(origin) == "strip" and isinstance(origin.func, ast.Attribute):
            origin = origin.func.value
        return called(origin) == "input"

    def is_mended_by(self, text: str) -> bool:
        """Whether the code parses past the failing line, with this in its place."""
        lines = list(self.lines)
        lines[self.line - 1] = lines[self.line - 1][: self.indent(self.line)] + text
        result = parse("\n".join(lines))
        return not isinstance(result, int) or result > self.line + 1


PYTHON = CauseRegister[PythonEvidence]()
