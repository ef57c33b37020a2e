"""Causes of Python's TypeError: operators, calls and values used as what they are not."""

import ast
import builtins
import re

from escola_tui.runner.feedback.causes.evidence import NamedCause
from escola_tui.runner.feedback.causes.python.evidence import (
    NUMBERS,
    PYTHON,
    SEQUENCES,
    PythonEvidence,
    called,
    stored_in,
    within,
)
from escola_tui.runner.feedback.causes.spelling import misspelling

TYPE_ERROR = "TypeError"
IN_PLACE = ("sort", "append", "reverse", "extend", "insert", "remove", "shuffle", "clear", "update", "add")
_FUNCTIONS = ("builtin_function_or_method", "function", "method")
_OPERATION = r"unsupported operand|not supported between|can only concatenate|can't multiply|not all arguments"


def none_from(seen: PythonEvidence, node: ast.expr) -> NamedCause | None:
    """Why this expression is None."""
    origin = seen.origin(node)
    name = called(origin)
    if function := seen.functions.get(name):
        returns = any(it.value for it in within(function, ast.Return))
        return NamedCause("causes.return_not_reached" if returns else "causes.no_return", name=name, right="None")
    if name == "print":
        return NamedCause("causes.py_print_gives_none", origin.lineno)
    if name in IN_PLACE:
        return NamedCause("causes.py_in_place", origin.lineno, name=name)
    if name == "get" and isinstance(origin, ast.Call) and len(origin.args) == 1:
        return NamedCause("causes.py_get_gave_none", name=seen.text(origin))
    return None


def decimal_comma(seen: PythonEvidence) -> NamedCause | None:
    for node in seen.all(ast.Assign):
        if isinstance(node.value, ast.Tuple) and isinstance(node.targets[0], ast.Name):
            text = seen.text(node.value)
            found = re.search(r"(?<![\w.])\d+,\d+", text)
            if found and len(node.value.elts) <= 3 and not text.startswith("(") and ", " not in text:
                return NamedCause("causes.decimal_comma", node.lineno, name=found[0], right=found[0].replace(",", "."))
    return None


def misspelt_constructor(seen: PythonEvidence) -> NamedCause | None:
    for name, function in seen.functions.items():
        if name != "__init__" and re.fullmatch(r"_*(init|int|innit|inti|ini|constructor)_*", name, re.I):
            return NamedCause("causes.py_init_misspelt", function.lineno, name=name)
    return None


def _operands(seen: PythonEvidence) -> list[tuple[ast.expr, ast.expr]]:
    pairs = [(it.left, it.right) for it in seen.failing(ast.BinOp)]
    pairs += [(it.left, it.comparators[0]) for it in seen.failing(ast.Compare)]
    return [(it.target, it.value) for it in seen.on_line(ast.AugAssign)] + pairs


@PYTHON.of(TYPE_ERROR)
def value_is_none(seen: PythonEvidence) -> NamedCause | None:
    if not seen.said("NoneType"):
        return None
    names = [it for it in seen.on_line(ast.Name) if isinstance(it.ctx, ast.Load) and seen.value(it).kind == "NoneType"]
    calls = [it for it in seen.on_line(ast.Call) if not isinstance(seen.parents[it], ast.Expr)]
    suspects: list[ast.expr] = [*names, *calls]
    operands = (it.left for it in seen.on_line(ast.BinOp))
    if any(isinstance(it, ast.Call) and ast.unparse(it.func) == "print" for it in operands):
        return NamedCause("causes.outside_print")
    return next(filter(None, (none_from(seen, it) for it in suspects)), None)


@PYTHON.of(TYPE_ERROR)
def built_in_overwritten(seen: PythonEvidence) -> NamedCause | None:
    for call in seen.failing(ast.Call) if seen.said("is not callable") else ():
        if (
            isinstance(call.func, ast.Name)
            and (hasattr(builtins, name := call.func.id) or name in seen.functions)
            and (name in stored_in(seen.tree) or any(it.arg == name for it in seen.all(ast.arg)))
        ):
            return NamedCause("causes.function_overwritten", name=name)
    return None


@PYTHON.of(TYPE_ERROR)
def value_called(seen: PythonEvidence) -> NamedCause | None:
    kind = seen.said(r"'(\w+)' object is not callable")
    for call in seen.failing(ast.Call) if kind else ():
        name = seen.text(call.func)
        if kind == "module":
            return NamedCause("causes.py_module_called", name=name)
        if isinstance(call.func, ast.Attribute) and (not call.args or call.func.attr in seen.functions):
            is_both = call.func.attr in seen.functions
            return NamedCause("causes.function_overwritten" if is_both else "causes.not_a_method", name=call.func.attr)
        if kind in NUMBERS and call.args:
            return NamedCause("causes.implied_times", name=name, other=f"({seen.text(call.args[0])})")
        if isinstance(call.func, ast.Constant | ast.JoinedStr):
            return NamedCause("causes.nothing_between", name=name, other="(")
        if call.args and kind in (*SEQUENCES, "dict"):
            return NamedCause("causes.round_for_square", name=name, kind=kind)
        return NamedCause("causes.not_a_method", name=name)
    return None


@PYTHON.of(TYPE_ERROR)
def function_not_called(seen: PythonEvidence) -> NamedCause | None:
    if not seen.said(rf"""['"]({"|".join(_FUNCTIONS)}|type)['"]"""):
        return None
    for node in seen.failing(ast.Subscript):
        if (origin := seen.origin(node.value)) is node.value and not isinstance(node.slice, ast.Slice):
            return NamedCause("causes.square_for_round", name=seen.text(origin))
    for it in seen.on_line(ast.expr):
        parent = seen.parents[it]
        if isinstance(it, ast.Name | ast.Attribute) and not (isinstance(parent, ast.Call) and parent.func is it):
            if seen.value(it).kind in _FUNCTIONS:
                return NamedCause("causes.not_called", name=seen.text(seen.origin(it)))
            if isinstance(it, ast.Attribute) and not seen.value(it).kind and not isinstance(parent, ast.Attribute):
                return NamedCause("causes.not_called", name=seen.text(it))
            if isinstance(it, ast.Name) and not seen.value(it).kind and hasattr(builtins, it.id):
                return NamedCause("causes.py_built_in_as_variable", name=it.id)
    return None


@PYTHON.of(TYPE_ERROR)
def tuple_by_accident(seen: PythonEvidence) -> NamedCause | None:
    is_tuple = seen.said("tuple") or any(seen.value(it).kind == "tuple" for it in seen.on_line(ast.Name))
    return decimal_comma(seen) if is_tuple else None


@PYTHON.of(TYPE_ERROR)
def operands_of_wrong_types(seen: PythonEvidence) -> NamedCause | None:
    if seen.said(r"for \^"):
        return NamedCause("causes.caret")
    if sign := seen.said(r"for ([&|]):"):
        return NamedCause("causes.operator", name=sign, right="and" if sign == "&" else "or")
    if seen.said(r"bad operand type for unary \+"):
        return NamedCause("causes.py_comma_and_plus")
    for pair in _operands(seen) if seen.said(_OPERATION) else ():
        kinds = [seen.value(it).kind for it in pair]
        if "list" in kinds and kinds[0] != kinds[1]:
            whole = pair[kinds.index("list")]
            key = "causes.py_list_plus_item" if seen.said("concatenate list") else "causes.whole_list"
            return NamedCause(key, name=seen.text(whole))
        if "str" not in kinds or not (kinds[0] == kinds[1] or seen.said("int|float|not all")):
            continue
        text, other = pair if kinds[0] == "str" else pair[::-1]
        if typed := next((it for it in pair if seen.is_typed_in(it)), None):
            return NamedCause("causes.py_input_is_text", name=seen.text(typed))
        data = seen.value(text).data
        is_numeral = isinstance(data, str) and re.fullmatch(r"\s*-?[\d.,]+\s*", data)
        if not is_numeral and seen.said(r"concatenate str|for \+"):
            return NamedCause("causes.py_text_plus_number", name=seen.text(other))
        return NamedCause("causes.py_text_as_number", name=seen.text(text))
    return None


@PYTHON.of(TYPE_ERROR)
def not_a_whole_number(seen: PythonEvidence) -> NamedCause | None:
    kind = seen.said(r"'(\w+)' object cannot be interpreted as an integer")
    for argument in (it for call in seen.failing(ast.Call) for it in call.args) if kind else ():
        if seen.value(argument).kind == kind:
            name = seen.text(argument)
            if seen.is_typed_in(argument):
                return NamedCause("causes.py_input_is_text", name=name)
            if kind == "float":
                return NamedCause("causes.py_float_for_int", name=name)
            if "range" in seen.bare:
                return NamedCause("causes.py_range_of_items", name=name, kind=kind)
            return NamedCause("causes.py_position_not_value", name=name)
    return None


@PYTHON.of(TYPE_ERROR)
def wrong_index(seen: PythonEvidence) -> NamedCause | None:
    for node in seen.failing(ast.Subscript) if seen.said("indices must be") else ():
        name, owner = seen.text(node.slice), seen.text(node.value)
        if isinstance(node.slice, ast.Tuple):
            return NamedCause("causes.py_comma_in_index", name=owner)
        if seen.is_typed_in(node.slice):
            return NamedCause("causes.py_input_is_text", name=name)
        if any(ast.unparse(it.target) == name and not called(it.iter) for it in seen.all(ast.For)):
            return NamedCause("causes.item_as_position", name=name, other=owner)
        if seen.said("float|slice indices"):
            return NamedCause("causes.py_float_for_int", name=name)
        return NamedCause(
            "causes.py_text_as_position", name=name, other=owner, kind=seen.said(r"^(list|str|tuple)") or "list"
        )
    return None


@PYTHON.of(TYPE_ERROR)
def number_as_collection(seen: PythonEvidence) -> NamedCause | None:
    kind = seen.said(r"'(int|float)'(?: object is not iterable| object is not subscriptable| has no len| is not)")
    if kind and seen.said("cannot unpack"):
        return NamedCause("causes.py_unpack_one")
    if kind and seen.said("iterable"):
        for loop in seen.on_line(ast.For):
            return NamedCause("causes.py_loop_over_number", name=seen.text(loop.iter))
        for addition in seen.on_line(ast.AugAssign):
            if seen.value(addition.target).kind == "list":
                return NamedCause("causes.py_list_plus_item", name=seen.text(addition.target))
        for call in seen.failing(ast.Call):
            return NamedCause("causes.py_needs_collection", name=called(call))
    parts = [it.value for it in seen.failing(ast.Subscript)] + [it.args[0] for it in seen.failing(ast.Call) if it.args]
    return NamedCause("causes.py_number_has_no_items", name=seen.text(parts[0]), kind=kind) if kind and parts else None


@PYTHON.of(TYPE_ERROR)
def arguments_of_own_function(seen: PythonEvidence) -> NamedCause | None:
    is_class_without_init = seen.said(r"\(\) takes no arguments") and seen.all(ast.ClassDef)
    if is_class_without_init and (cause := misspelt_constructor(seen)):
        return cause
    name = seen.said(r"(\w+)\(\) (?:missing|takes|got)") or ""
    function, calls = seen.functions.get(name), seen.failing(ast.Call)
    if not function or not calls:
        return None
    call, parameters = calls[0], [it.arg for it in function.args.args]
    if wrong := seen.said(r"unexpected keyword argument '(\w+)'"):
        return misspelling(wrong, parameters) or NamedCause("causes.no_such_parameter", name=wrong, other=name)
    if isinstance(owner := seen.parents[function], ast.ClassDef):
        if parameters[:1] != ["self"]:
            return NamedCause("errors.py_no_self", name=name)
        if isinstance(call.func, ast.Attribute) and seen.value(call.func.value).kind == "type":
            return NamedCause("causes.py_class_not_instance", name=owner.name)
        parameters = parameters[1:]
    signature = f"{called(call)}({', '.join(parameters)})"
    if missing := seen.said(r"missing \d+ required.*: (.*)"):
        return NamedCause(
            "causes.too_few_arguments", name=called(call), other=signature, right=re.findall(r"'(\w+)'", missing)[0]
        )
    if seen.said("takes"):
        return NamedCause("causes.too_many_arguments", name=called(call), other=signature, given=len(call.args))
    return None


PYTHON.on_message(TYPE_ERROR, r"'(?P<kind>str|tuple)' object does(n't| not) support item", "causes.immutable")
PYTHON.on_message(TYPE_ERROR, r"sequence item \d+: expected str instance, (?P<kind>\w+)", "causes.py_join_needs_text")
PYTHON.on_message(TYPE_ERROR, r"write\(\) argument must be str, not (?P<kind>\w+)", "causes.py_write_needs_text")
PYTHON.on_message(TYPE_ERROR, r"(?P<name>int|float)\(\) argument must.*not 'list'", "causes.py_convert_list")
PYTHON.on_message(
    TYPE_ERROR, r"(?P<name>\w+)\(\) takes exactly one argument \((?P<given>\d+)", "causes.py_one_argument"
)
PYTHON.on_message(TYPE_ERROR, r"'(?P<kind>set|dict_\w+|map|filter)' object is not subscr", "causes.py_no_positions")
PYTHON.on_message(TYPE_ERROR, r"unhashable type: '(?P<kind>\w+)'", "causes.py_unhashable")
PYTHON.on_message(TYPE_ERROR, r"__str__ returned non-string", "causes.py_str_must_return")
PYTHON.on_message(TYPE_ERROR, r"exceptions must derive", "causes.py_raise_text")
PYTHON.on_message(TYPE_ERROR, r"'in <string>' requires string", "causes.py_number_in_text")


@PYTHON.of(TYPE_ERROR)
def text_given_to_calculation(seen: PythonEvidence) -> NamedCause | None:
    for call in seen.failing(ast.Call) if seen.said(r"\bstr\b") else ():
        if called(call) == "sum" and call.args:
            return NamedCause("causes.py_list_of_texts", name=seen.text(call.args[0]))
        if call.args and seen.said("real number|__round__|abs"):
            key = "causes.py_input_is_text" if seen.is_typed_in(call.args[0]) else "causes.py_text_as_number"
            return NamedCause(key, name=seen.text(call.args[0]))
    return None


@PYTHON.of(TYPE_ERROR)
def argument_of_library_missing(seen: PythonEvidence) -> NamedCause | None:
    missing = seen.said(r"missing \d+ required positional arguments?: '(\w+)'")
    for call in seen.failing(ast.Call) if missing else ():
        if isinstance(call.func, ast.Attribute) and seen.value(call.func.value).kind == "type":
            return NamedCause("causes.py_class_not_instance", name=seen.text(seen.origin(call.func.value)))
        return NamedCause("causes.py_argument_missing", name=called(call), right=missing)
    return None
