"""Causes of a wrong result, or of an endless loop, within one expression or statement of Python."""

import ast
import re

from escola_tui.runner.feedback.causes.evidence import ENDLESS, WRONG_RESULT, NamedCause
from escola_tui.runner.feedback.causes.python.evidence import (
    PYTHON,
    PythonEvidence,
    called,
    names_in,
    stored_in,
    within,
)
from escola_tui.runner.feedback.causes.python.type_errors import decimal_comma, none_from
from escola_tui.runner.feedback.causes.spelling import words

_OF_TEXT = words("upper lower strip title capitalize replace split")
_GIVE_NEW_VALUE = [*_OF_TEXT, *words("lstrip rstrip sorted int float str round abs")]
_METHODS = [*_OF_TEXT, *words("sort reverse pop isdigit isalpha isupper islower close keys values items")]


def _is_reference(seen: PythonEvidence, node: ast.expr) -> bool:
    """Whether this names a function or a method without calling it or handing it to another."""
    parent = seen.parents[node]
    if isinstance(parent, ast.keyword | ast.Attribute):
        return False
    if isinstance(parent, ast.Call) and (parent.func is node or called(parent) not in ("print", "str")):
        return False
    if isinstance(node, ast.Attribute):
        function = seen.functions.get(node.attr)
        is_method = node.attr in _METHODS or (function and not function.decorator_list)
        return bool(is_method) and not seen.assignments(f"self.{node.attr}")
    if not isinstance(node, ast.Name) or node.id in stored_in(seen.tree) | {it.arg for it in seen.all(ast.arg)}:
        return False
    return node.id in seen.functions or node.id in ("input", "print")


@PYTHON.of(WRONG_RESULT, ENDLESS)
def parentheses_missing(seen: PythonEvidence) -> NamedCause | None:
    is_shown = seen.only_here(r"<(built-in|function|bound method)")
    for node in seen.all(ast.expr):
        is_idle = isinstance(seen.parents[node], ast.Expr | ast.If | ast.While | ast.Compare | ast.UnaryOp)
        if (is_shown or is_idle) and _is_reference(seen, node):
            return NamedCause("causes.not_called", node.lineno, name=seen.text(node))
    return None


@PYTHON.of(WRONG_RESULT)
def object_shown(seen: PythonEvidence) -> NamedCause | None:
    if seen.only_here(r"<(__main__|main)\.\w+ object"):
        return NamedCause("causes.py_object_shown")
    if seen.only_here(
        r"<(map|filter|zip|generator|enumerate|\w*reversed?\w*) object|^range\(|dict_(keys|values|items)\("
    ):
        return NamedCause("causes.py_lazy_shown")
    return None


@PYTHON.of(WRONG_RESULT)
def braces_without_f(seen: PythonEvidence) -> NamedCause | None:
    for node in seen.all(ast.Constant):
        hole = re.search(r"\{[^\W\d][^{}]*\}", node.value) if isinstance(node.value, str) else None
        if hole and seen.only_here(re.escape(hole[0])) and not isinstance(seen.parents[node], ast.JoinedStr):
            return NamedCause("causes.py_no_f", node.lineno, name=hole[0])
    return None


@PYTHON.of(WRONG_RESULT)
def none_shown(seen: PythonEvidence) -> NamedCause | None:
    if not seen.only_here(r"\bNone\b"):
        return None
    for call in seen.all(ast.Call):
        function = seen.functions.get(called(call))
        if isinstance(seen.parents[call], ast.Expr):
            if function and seen.enclosing(call, ast.FunctionDef) is function and within(function, ast.Return):
                return NamedCause("causes.recursive_result_dropped", call.lineno, name=function.name)
        elif not (function and isinstance(function.body[-1], ast.Return)):
            cause = none_from(seen, call)
            if cause and cause.key != "causes.return_not_reached":
                return cause
    return None


@PYTHON.of(WRONG_RESULT)
def function_never_called(seen: PythonEvidence) -> NamedCause | None:
    if not seen.failure.case or not seen.failure.case.is_program:
        return None
    for node in seen.tree.body:
        if isinstance(node, ast.FunctionDef):
            uses = [it for it in seen.all(ast.Name) if it.id == node.name and node not in seen.around(it)]
            if not uses and (not seen.actual or ("print" in names_in(node) and len(seen.actual) < len(seen.expected))):
                return NamedCause("causes.never_called", node.lineno, name=node.name)
    return None


@PYTHON.of(WRONG_RESULT, ENDLESS)
def result_discarded(seen: PythonEvidence) -> NamedCause | None:
    if seen.actual == "None":
        return None  # It is the `return` that is missing, and the card says so.
    for statement in seen.all(ast.Expr):
        node, line = statement.value, statement.lineno
        match node:
            case ast.Compare(left=ast.Name() | ast.Subscript() as left, ops=[ast.Eq()]):
                return NamedCause("causes.compares_not_stores", line, name=seen.text(left), right="==")
            case ast.BinOp():
                return NamedCause("causes.result_discarded", line, name=seen.text(node))
            case ast.Call() if function := seen.functions.get(called(node)):
                if (
                    any(it.value for it in within(function, ast.Return))
                    and "print" not in names_in(function)
                    and not any(isinstance(it, ast.Attribute | ast.Subscript | ast.Global) for it in ast.walk(function))
                ):
                    return NamedCause("causes.return_discarded", line, name=function.name)
            case ast.Call() if called(node) in _GIVE_NEW_VALUE and not seen.enclosing(node, ast.Try):
                return NamedCause("causes.result_discarded", line, name=seen.text(node))
    return None


@PYTHON.of(WRONG_RESULT, ENDLESS)
def input_never_converted(seen: PythonEvidence) -> NamedCause | None:
    for test in seen.all(ast.Compare):
        pair = (test.left, test.comparators[0])
        typed = [it for it in pair if seen.is_typed_in(it)]
        is_order = isinstance(test.ops[0], ast.Lt | ast.Gt | ast.LtE | ast.GtE) and _reference_converts(seen)
        if typed and (is_order or any(seen.value(it).kind in ("int", "float") for it in pair)):
            return NamedCause("causes.py_input_is_text", test.lineno, name=seen.text(typed[0]))
    for node in seen.all(ast.BinOp) if _reference_converts(seen) else ():
        typed = [it for it in (node.left, node.right) if seen.is_typed_in(it)]
        is_repeated = isinstance(node.op, ast.Mult) and not any(
            isinstance(it, ast.Constant) and isinstance(it.value, str) for it in (node.left, node.right)
        )
        if len(typed) == 2 or (typed and is_repeated):
            return NamedCause("causes.py_input_is_text", node.lineno, name=seen.text(typed[0]))
    return None


def _reference_converts(seen: PythonEvidence) -> bool:
    return bool(re.search(r"\b(int|float)\(", seen.failure.solution))


@PYTHON.of(WRONG_RESULT)
def number_in_quotes(seen: PythonEvidence) -> NamedCause | None:
    for node in seen.all(ast.BinOp):
        left, right = seen.origin(node.left), seen.origin(node.right)
        if isinstance(left, ast.Constant) and isinstance(right, ast.Constant) and isinstance(left.value, str):
            joined = left.value + (right.value if isinstance(right.value, str) else left.value)
            if joined.isdigit() and seen.only_here(joined):
                return NamedCause("causes.py_text_as_number", node.lineno, name=seen.text(node.left))
    return None


@PYTHON.of(WRONG_RESULT, ENDLESS)
def condition_always_true(seen: PythonEvidence) -> NamedCause | None:
    for node in seen.all(ast.BoolOp):
        match node:
            case ast.BoolOp(ast.Or(), [ast.Compare(left=left), *_, ast.Constant(value=value) as last]) if value:
                return NamedCause(
                    "causes.or_with_bare_value", node.lineno, name=seen.text(last), other=seen.text(left), right="or"
                )
            case ast.BoolOp(ast.Or(), [ast.Compare(a, [ast.NotEq()]), ast.Compare(b, [ast.NotEq()]), *_]):
                if ast.unparse(a) == ast.unparse(b):
                    return NamedCause(
                        "causes.always_different", node.lineno, name=seen.text(a), other="or", right="and"
                    )
            case ast.BoolOp(
                ast.And(), [ast.Compare(a, [ast.Eq()], [ast.Constant()]), ast.Compare(b, [ast.Eq()], [ast.Constant()])]
            ):
                if ast.unparse(a) == ast.unparse(b):
                    return NamedCause("causes.never_both", node.lineno, name=seen.text(a), other="and", right="or")
    return None


@PYTHON.of(WRONG_RESULT, ENDLESS)
def wrong_sign(seen: PythonEvidence) -> NamedCause | None:
    if found := re.search(r"\w *(=[-+]) +\w|\w (=\+)\w", seen.masked):
        sign = found[1] or found[2]
        return NamedCause("causes.sign_reversed", seen.line_at(found.start()), name=sign, right=sign[::-1])
    if found := re.search(r"^ *(\+\+|--)(\w+)", seen.masked, re.M):
        return NamedCause("causes.py_increment", seen.line_at(found.end()), name=found[2], sign=found[1])
    for node in seen.all(ast.BinOp):
        if isinstance(node.op, ast.BitXor):
            return NamedCause("causes.caret", node.lineno)
    return None


@PYTHON.of(WRONG_RESULT)
def comma_in_number(seen: PythonEvidence) -> NamedCause | None:
    if seen.only_here(r"\(-?[\d.]+, \d") and (cause := decimal_comma(seen)):
        return cause
    found = re.search(r"[-+*/] *(\d+,\d+)|(?<![\w.])(\d+,\d+) *[*/]", seen.masked)
    if found and (right := (name := found[1] or found[2]).replace(",", ".")).rstrip("0") in seen.failure.solution:
        return NamedCause("causes.decimal_comma", seen.line_at(found.start()), name=name, right=right)
    return None
