"""Causes of Python errors about values: conversions, positions, keys, files and recursion."""

import ast
import re

from escola_tui.runner.feedback.causes.evidence import NamedCause
from escola_tui.runner.feedback.causes.python.evidence import PYTHON, UNKNOWN, PythonEvidence, called, within
from escola_tui.runner.feedback.causes.spelling import misspelling
from escola_tui.runner.feedback.causes.turtle_errors import register_turtle_errors

VALUE_ERROR = "ValueError"


@PYTHON.of(VALUE_ERROR)
def text_is_no_number(seen: PythonEvidence) -> NamedCause | None:
    quoted = seen.said(r"(?:invalid literal for int\(\) with base 10|could not convert string to float): (.*)")
    if quoted is None:
        return None
    text, function = quoted[1:-1].removesuffix("\\n").strip(), "int" if seen.said("for int") else "float"
    if not text:
        return NamedCause("causes.py_empty_number", name=function)
    if re.fullmatch(r"-?\d+,\d+", text):
        return NamedCause("causes.typed_comma", name=text, right=text.replace(",", "."))
    if re.fullmatch(r"-?\d*\.\d+", text):
        return NamedCause("causes.py_int_of_decimal", name=text)
    if re.fullmatch(r"-?[\d.]+([ ,]+-?[\d.]+)+", text):
        return NamedCause("causes.py_several_numbers", name=text, other=function)
    if re.search(rf"input\(\s*{function}\(|{function}\(\s*[\"'][^\"']*[:?] *[\"']", seen.source):
        return NamedCause("causes.py_converts_question", name=function)
    if text.isidentifier() and text in seen.nearby + tuple(it.id for it in seen.all(ast.Name)):
        return NamedCause("causes.variable_in_quotes", seen.line, name=text)
    return NamedCause("causes.py_not_a_numeral", name=text, other=function)


@PYTHON.of(VALUE_ERROR)
def unpacking(seen: PythonEvidence) -> NamedCause | None:
    if not seen.said("values to unpack"):
        return None
    for loop in seen.on_line(ast.For):
        if (kind := seen.value(loop.iter).kind) in ("dict", "list"):
            return NamedCause(
                "causes.py_needs_items" if kind == "dict" else "causes.py_needs_enumerate", name=seen.text(loop.iter)
            )
    if any(called(it.value) == "input" for it in seen.on_line(ast.Assign)):
        return NamedCause("causes.py_unpack_input")
    return None


@PYTHON.of(VALUE_ERROR)
def item_is_absent(seen: PythonEvidence) -> NamedCause | None:
    for call in seen.failing(ast.Call) if seen.said("not in list|substring not found") else ():
        if isinstance(call.func, ast.Attribute) and call.args:
            item = seen.value(call.args[0]).data
            name = seen.text(call.args[0]) if item is UNKNOWN else repr(item)
            return NamedCause(
                "causes.py_item_absent", name=name, other=seen.text(call.func.value), right=call.func.attr
            )
    return None


register_turtle_errors(PYTHON)
PYTHON.on_message(VALUE_ERROR, r"closed file", "causes.py_file_closed")
PYTHON.on_message(VALUE_ERROR, r"math domain error|expected a (nonnegative|positive) input", "causes.py_math_domain")
PYTHON.on_message(VALUE_ERROR, r"Unknown format code '[fd]' for object of type 'str'", "causes.py_format_text")
PYTHON.on_message(
    VALUE_ERROR, r"(Invalid format spec|Format specifier missing|Cannot specify)", "causes.py_format_spec"
)
PYTHON.on_message(VALUE_ERROR, r"empty separator", "causes.py_empty_separator")
PYTHON.on_message("UnsupportedOperation", r"not writable", "causes.py_not_writable")
PYTHON.on_message("UnsupportedOperation", r"not readable", "causes.py_not_readable")
PYTHON.on_message("IndexError", r"Replacement index", "causes.py_format_count")


@PYTHON.of("IndexError")
def position_past_the_end(seen: PythonEvidence) -> NamedCause | None:
    for node in seen.failing(ast.Subscript) if "argv" not in seen.bare else ():
        name, size, index = seen.text(node.value), seen.value(node.value).size, seen.value(node.slice).data
        if size == 0:
            return NamedCause("causes.py_assign_past_end" if seen.said("assignment") else "causes.no_items", name=name)
        if size and isinstance(index, int) and not -size <= index < size:
            loop = seen.enclosing(node, ast.For)
            if loop and re.search(rf"{re.escape(name)}\.(pop|remove)\(|\bdel ", seen.text(loop)):
                return NamedCause("causes.changed_while_looping", loop.lineno, name=name)
            if loop and ast.unparse(loop.iter) == name and ast.unparse(loop.target) == ast.unparse(node.slice):
                return NamedCause("causes.item_as_position", name=seen.text(node.slice), other=name)
            return NamedCause("causes.past_the_end", name=name, index=index, size=size, last=size - 1)
    return None


@PYTHON.of("KeyError")
def key_is_absent(seen: PythonEvidence) -> NamedCause | None:
    for node in seen.failing(ast.Subscript):
        name, data, key = seen.text(node.value), seen.value(node.value).data, seen.value(node.slice).data
        if not isinstance(data, dict) or key is UNKNOWN:
            continue
        written = seen.text(node)
        if re.match(rf"{re.escape(written)} *([-+]=|=.*{re.escape(written)}|\.append)", seen.source):
            return NamedCause("causes.py_key_without_start", name=repr(key), other=name)
        if twin := next((repr(it) for it in data if str(it) == str(key)), None):
            return NamedCause("causes.py_key_of_other_type", name=repr(key), right=twin, other=name)
        if isinstance(key, str) and (cause := misspelling(key, [it for it in data if isinstance(it, str)])):
            return NamedCause("causes.key_misspelt", name=key, right=cause.values["right"], other=name)
        if isinstance(node.slice, ast.Constant) and key in seen.snapshot.variables:
            return NamedCause("causes.variable_in_quotes", seen.line, name=key)
        is_position = isinstance(key, int) and data and all(isinstance(it, str) for it in data)
        keys = ", ".join(map(repr, data)) or "{}"
        return NamedCause(
            "causes.py_key_not_position" if is_position else "causes.py_no_key", name=repr(key), other=name, right=keys
        )
    return None


@PYTHON.of("ZeroDivisionError")
def divisor_is_zero(seen: PythonEvidence) -> NamedCause | None:
    for node in seen.failing(ast.BinOp):
        if isinstance(node.right, ast.Call) and called(node.right) == "len" and node.right.args:
            return NamedCause("causes.py_divides_by_empty", name=seen.text(node.right.args[0]))
        if not isinstance(node.right, ast.Constant):
            return NamedCause("causes.py_divisor_zero", name=seen.text(node.right))
    return None


@PYTHON.of("FileNotFoundError")
def misspelt_file(seen: PythonEvidence) -> NamedCause | None:
    name, files = seen.said(r": '(.*)'") or "", seen.failure.case.files if seen.failure.case else {}
    cause = misspelling(name, files)
    right = cause.values["right"] if cause else next((it for it in files if it.startswith(f"{name}.")), None)
    return NamedCause("causes.file_misspelt", name=name, right=right) if right else None


@PYTHON.of("RecursionError")
def recursion_without_end(seen: PythonEvidence) -> NamedCause | None:
    for name, function in seen.functions.items():
        calls = [it for it in within(function, ast.Call) if called(it) == name]
        if not calls or not function.lineno <= seen.line <= (function.end_lineno or 0):
            continue
        if not any(isinstance(it, ast.If | ast.IfExp | ast.BoolOp | ast.For | ast.While) for it in ast.walk(function)):
            return NamedCause("causes.no_base_case", name=name)
        parameters = [it.arg for it in function.args.args]
        if parameters and any([ast.unparse(it) for it in call.args] == parameters for call in calls):
            return NamedCause("causes.same_arguments", name=name)
        return NamedCause("causes.base_case_missed", name=name)
    return None
