"""Causes of a wrong result, or of an endless loop, in Python code that raises no error."""

import ast
import re

from escola_tui.runner.feedback.causes.evidence import ENDLESS, WRONG_RESULT, NamedCause
from escola_tui.runner.feedback.causes.python_evidence import (
    PYTHON,
    PythonEvidence,
    called,
    names_in,
    stored_in,
    within,
)
from escola_tui.runner.feedback.causes.python_types import decimal_comma, none_from
from escola_tui.runner.feedback.causes.spelling import words

_GIVE_NEW_VALUE = [
    "upper",
    "lower",
    "strip",
    "title",
    "capitalize",
    "replace",
    "split",
    "sorted",
    "int",
    "float",
    "str",
    "round",
    "abs",
    "lstrip",
    "rstrip",
]
_METHODS = [*_GIVE_NEW_VALUE[:7], *words("sort reverse pop isdigit isalpha isupper islower close keys values items")]


def _loops(seen: PythonEvidence) -> list[ast.For | ast.While]:
    return [*seen.all(ast.For), *seen.all(ast.While)]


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


@PYTHON.of(WRONG_RESULT)
def loop_left_at_once(seen: PythonEvidence) -> NamedCause | None:
    for loop in _loops(seen):
        last = loop.body[-1]
        if isinstance(last, ast.Return) and not within(loop, ast.Continue):
            return NamedCause("causes.return_in_loop", last.lineno)
        if (
            isinstance(last, ast.If)
            and last.orelse
            and isinstance(last.body[-1], ast.Return)
            and isinstance(last.orelse[-1], ast.Return)
        ):
            return NamedCause("causes.return_in_both_branches", last.orelse[-1].lineno)
    return None


@PYTHON.of(WRONG_RESULT)
def code_after_return(seen: PythonEvidence) -> NamedCause | None:
    for function in seen.functions.values():
        if any(isinstance(it, ast.Return) for it in function.body[:-1]):
            return NamedCause("causes.after_return", function.body[-1].lineno)
    return None


@PYTHON.of(WRONG_RESULT, ENDLESS)
def total_restarted(seen: PythonEvidence) -> NamedCause | None:
    for loop in _loops(seen):
        for statement in loop.body:
            if not isinstance(statement, ast.Assign) or not isinstance(statement.targets[0], ast.Name):
                continue
            name, value = statement.targets[0].id, ast.unparse(statement.value)
            outside = [it for it in seen.all(ast.Name) if it.id == name and loop not in seen.around(it)]
            is_used_after = any(it.lineno > loop.lineno for it in outside)
            grows = re.search(rf"\b{name}(?: [-+*]= | = {name} [-+*]|\.append)", ast.unparse(loop))
            if value in ("0", "1", "''", "[]") and grows and (is_used_after or isinstance(loop, ast.While)):
                return NamedCause("causes.restarted_in_loop", statement.lineno, name=name)
            starts = [it for it in seen.assignments(name) if ast.unparse(it.value) in ("0", "''", "[]")]
            is_collected = re.search(r"\+=|\b(\w+) = \1 \+|sum\(|append", seen.failure.solution)
            if (
                starts
                and is_used_after
                and is_collected
                and not grows
                and name not in names_in(loop) - stored_in(loop)
                and len([it for it in within(loop, ast.Name) if it.id == name]) == 1
            ):
                return NamedCause("causes.overwritten_in_loop", statement.lineno, name=name)
    return None


@PYTHON.of(WRONG_RESULT)
def product_from_zero(seen: PythonEvidence) -> NamedCause | None:
    for found in re.finditer(r"(\w+) *(?:\*=|= *\1 *\*)", seen.masked) if seen.only_here(r"\b0\b") else ():
        starts = seen.assignments(found[1])
        if starts and ast.unparse(starts[0].value) == "0":
            return NamedCause("causes.product_from_zero", starts[0].lineno, name=found[1])
    return None


@PYTHON.of(WRONG_RESULT)
def list_changed_or_shared(seen: PythonEvidence) -> NamedCause | None:
    for loop in seen.all(ast.For):
        if isinstance(loop.iter, ast.Name) and re.search(rf"\b{loop.iter.id}\.(remove|pop)\(", seen.text(loop)):
            return NamedCause("causes.changed_while_looping", loop.lineno, name=loop.iter.id)
        last = loop.body[-1]
        if isinstance(last, ast.Assign | ast.AugAssign) and stored_in(last) == {ast.unparse(loop.target)}:
            return NamedCause("causes.loop_variable_changed", last.lineno, name=seen.text(loop.target))
    for node in seen.all(ast.Assign):
        match node:
            case ast.Assign([ast.Name(id=name)], ast.Name(id=other) as source) if seen.value(source).kind == "list":
                if re.search(rf"\b({name}|{other})(\.(append|sort|pop|remove|reverse)\(|\[.*\] *=[^=])", seen.masked):
                    return NamedCause("causes.shared_list", node.lineno, name=name, other=other)
    return None


@PYTHON.of(WRONG_RESULT)
def variable_in_quotes(seen: PythonEvidence) -> NamedCause | None:
    variables = stored_in(seen.tree) | {it.arg for it in seen.all(ast.arg)}
    for node in seen.all(ast.Constant):
        if isinstance(text := node.value, str) and not isinstance(seen.parents[node], ast.JoinedStr | ast.Dict):
            is_code = re.fullmatch(r"\w+( *[-+*/] *\w+)*", text) and re.split(r"\W", text)[0] in variables
            if is_code and seen.only_here(rf"(?i)(?<!\w){re.escape(text)}(?!\w)"):
                return NamedCause("causes.variable_in_quotes", node.lineno, name=text)
    return None


@PYTHON.of(WRONG_RESULT)
def local_hides_outer(seen: PythonEvidence) -> NamedCause | None:
    outer = {name for it in seen.tree.body if isinstance(it, ast.Assign) for name in stored_in(it)}
    for function in seen.functions.values():
        read = {it.id for it in within(function, ast.Name) if isinstance(it.ctx, ast.Load)}
        for name in sorted(stored_in(function) - read) if not within(function, ast.Global) else ():
            if isinstance(seen.parents[function], ast.ClassDef) and f"self.{name}" in seen.masked:
                return NamedCause("causes.member_not_stored", function.lineno, name=name, right="self")
            if name in outer:
                return NamedCause("causes.py_global_changed", function.lineno, name=name, other=function.name)
    return None


@PYTHON.of(WRONG_RESULT)
def wrong_division(seen: PythonEvidence) -> NamedCause | None:
    for node in seen.all(ast.BinOp):
        if (
            isinstance(node.op, ast.Div)
            and seen.only_here(r"\d\.0\b")
            and re.sub(r"\.0\b", "", seen.actual) == seen.expected
        ):
            return NamedCause("causes.py_division_gives_float", node.lineno)
        if isinstance(node.op, ast.FloorDiv) and re.search(r"\d\.\d", seen.expected) and "/" in seen.failure.solution:
            return NamedCause("causes.py_floor_division", node.lineno)
    return None


@PYTHON.of(WRONG_RESULT)
def range_stops_short(seen: PythonEvidence) -> NamedCause | None:
    wanted, given = seen.expected.splitlines(), seen.actual.splitlines()
    reference = re.findall(r"range\((?:[^(),]+,)?([^(),]+)[,)]", seen.failure.solution.replace(" ", ""))
    for call in seen.all(ast.Call):
        if called(call) == "range" and call.args:
            stop = seen.text(call.args[min(1, len(call.args) - 1)]).replace(" ", "")
            is_one_less = (str(int(stop) + 1) if stop.isdecimal() else f"{stop}+1") in reference
            if is_one_less and (len(call.args) > 1 or len(wanted) >= len(given)):
                return NamedCause(
                    "causes.py_range_end" if len(call.args) > 1 else "causes.py_range_start",
                    call.lineno,
                    name=seen.text(call),
                    other=stop,
                )
    return None


@PYTHON.of(ENDLESS)
def loop_never_ends(seen: PythonEvidence) -> NamedCause | None:
    for loop in seen.all(ast.While):
        if any(
            isinstance(it, ast.Break | ast.Return | ast.Raise) or called(it) in ("exit", "quit")
            for it in ast.walk(loop)
        ):
            continue
        if isinstance(loop.test, ast.Constant):
            return NamedCause("causes.no_break", loop.lineno)
        names = names_in(loop.test) - {"len"}
        changed = stored_in(loop) | {name for it in seen.all(ast.Global) for name in it.names}
        is_touched = any(re.search(rf"\b{it}(\.\w+\(|\[.*\] *\S?=)", seen.text(loop)) for it in names)
        if (
            names
            and not names & changed
            and not is_touched
            and not any(called(it) not in ("", "len") for it in ast.walk(loop.test))
        ):
            first = next(it.id for it in within(loop.test, ast.Name) if it.id in names)
            return NamedCause("causes.never_changes", loop.lineno, name=first, other=seen.text(loop.test))
        if cause := _step_of(seen, loop):
            return cause
    return None


def _step_of(seen: PythonEvidence, loop: ast.While) -> NamedCause | None:
    """What is wrong with the one statement that moves a loop's counter."""
    if not isinstance(loop.test, ast.Compare) or not isinstance(loop.test.left, ast.Name):
        return None
    name, sign = loop.test.left.id, loop.test.ops[0]
    steps = [
        it for it in within(loop, ast.stmt) if isinstance(it, ast.Assign | ast.AugAssign) and name in stored_in(it)
    ]
    found = (
        re.fullmatch(rf"{name} (?:([-+])=|= {name} ([-+])) ([\d.]+)", ast.unparse(steps[0]))
        if len(steps) == 1
        else None
    )
    if not found:
        return None
    if isinstance(sign, ast.Gt | ast.GtE if "+" in (found[1], found[2]) else ast.Lt | ast.LtE):
        return NamedCause("causes.wrong_direction", steps[0].lineno, name=name, other=seen.text(loop.test))
    if steps[0] not in loop.body or any(it.lineno < steps[0].lineno for it in within(loop, ast.Continue)):
        return NamedCause("causes.step_skipped", steps[0].lineno, name=name)
    return (
        NamedCause("causes.steps_over", loop.lineno, name=name, other=seen.text(loop.test))
        if isinstance(sign, ast.NotEq)
        else None
    )
