"""Causes of a wrong result in how Python code loops, returns and keeps its variables."""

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


def _loops(seen: PythonEvidence) -> list[ast.For | ast.While]:
    return [*seen.all(ast.For), *seen.all(ast.While)]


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
