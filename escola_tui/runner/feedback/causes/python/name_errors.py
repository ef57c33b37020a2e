"""Causes of Python errors about names: variables, scope, attributes and imports."""

import ast
import builtins
import re
import sys

from escola_tui.runner.feedback.causes.evidence import NamedCause
from escola_tui.runner.feedback.causes.python.evidence import PYTHON, PythonEvidence, called, stored_in, within
from escola_tui.runner.feedback.causes.python.type_errors import misspelt_constructor, none_from
from escola_tui.runner.feedback.causes.spelling import misspelling, table, words

NAME_ERROR = "NameError"
ATTRIBUTE_ERROR = "AttributeError"
_MODULES = words("math random sys json time datetime csv string os re turtle statistics collections itertools")
_HOMES = table(
    "sqrt|pi|floor|ceil|factorial|sin|cos|tan|log|gcd|trunc|hypot=math randint|choice|shuffle|randrange|uniform=random "
    "sleep=time argv=sys mean|median=statistics Counter|defaultdict=collections"
)
_FOREIGN = table(
    "null|nil|undefined|NULL=None console|printf|println|System|echo|puts|alert=print(…) this=self prompt|raw_input|"
    "scanf=input xrange=range parseInt|Integer|integer=int parseFloat|Number|double=float String=str typeof=type"
)
_FOREIGN_FUNCTIONS = table("length|lenght|size|strlen=len string=str")
_PORTUGUESE = table(
    "escreva|escreval|escrever|imprima|imprimir=print leia|ler=input verdadeiro|Verdadeiro=True falso|Falso=False"
)
_FOREIGN_METHODS = table(
    "push|add=append toUpperCase|uppercase|toUpper|toupper=upper"
    " toLowerCase|lowercase|toLower|tolower=lower trim=strip "
    "indexOf=index append=add"
)
_FUNCTIONS_NOT_METHODS = table(
    "length|lenght|len|size=len sum=sum max=max min=min toString|str=str round=round int=int"
)
_BUILT_IN = [name for name in dir(builtins) if not name.startswith("_")]
_COMMON = "print input int float str len range list dict sum max min round sorted type open enumerate True False None"
_TYPES = {"str": str, "list": list, "dict": dict, "tuple": tuple, "set": set}


def _missing(seen: PythonEvidence) -> str:
    return seen.said(r"'(\w+)'") or ""


def _use(seen: PythonEvidence) -> ast.AST | None:
    """The expression or statement that holds the missing name."""
    return next((seen.parents[it] for it in seen.on_line(ast.Name) if it.id == _missing(seen)), None)


def _is_called(seen: PythonEvidence) -> bool:
    return bool(re.search(rf"(?<![\w.]){_missing(seen)}\s*\(", seen.bare))


@PYTHON.of(NAME_ERROR, "UnboundLocalError")
def comparison_for_assignment(seen: PythonEvidence) -> NamedCause | None:
    name = _missing(seen)
    if re.match(rf"{name}\s*==", seen.bare):
        return NamedCause("causes.compares_not_stores", seen.line, name=name, right="==")
    if re.match(rf"{name}\s*<-", seen.bare):
        return NamedCause("causes.portugol", name="<-", right="=")
    if found := re.search(rf"^ *{name} *:(?!=) *\S", seen.masked, re.M):
        return NamedCause("causes.py_colon_for_equals", seen.line_at(found.start()), name=name)
    return None


@PYTHON.of(NAME_ERROR)
def not_imported(seen: PythonEvidence) -> NamedCause | None:
    name = _missing(seen)
    if name in _MODULES and f"{name}." in seen.bare:
        if alias := re.search(rf"import {name} as (\w+)", seen.masked):
            return NamedCause("causes.py_imported_as", name=name, right=alias[1])
        is_partial = f"from {name} import" in seen.masked
        return NamedCause("causes.py_imported_from" if is_partial else "errors.py_not_imported", name=name)
    module = _HOMES.get(name)
    if (
        module
        and name not in seen.functions
        and name not in stored_in(seen.tree)
        and (_is_called(seen) or name == "pi")
    ):
        is_imported = re.search(rf"^import .*\b{module}\b", seen.masked, re.M)
        return NamedCause("causes.py_module_prefix" if is_imported else "causes.py_in_module", name=name, other=module)
    if name.lower() in _MODULES and f"{name}." in seen.bare:
        return NamedCause("causes.capitals", name=name, right=name.lower())
    return None


@PYTHON.of(NAME_ERROR)
def member_without_self(seen: PythonEvidence) -> NamedCause | None:
    name, use = _missing(seen), _use(seen)
    owner = use and seen.enclosing(use, ast.ClassDef)
    if name == "self" and use:
        method = seen.enclosing(use, ast.FunctionDef)
        return (
            NamedCause("errors.py_no_self", name=method.name)
            if owner and method
            else NamedCause("causes.py_self_outside")
        )
    for it in seen.all(ast.ClassDef):
        members = {method.name for method in within(it, ast.FunctionDef)}
        if it is owner and name in members | {member.attr for member in within(it, ast.Attribute)}:
            return NamedCause("causes.member_without_owner", name=name, right="self")
        if name in members:
            return NamedCause("causes.method_without_object", name=name, other=it.name)
    return None


@PYTHON.of(NAME_ERROR, "UnboundLocalError")
def made_elsewhere(seen: PythonEvidence) -> NamedCause | None:
    name, use = _missing(seen), _use(seen)
    if use is None:
        return None
    scope = seen.enclosing(use, ast.FunctionDef)
    definitions: list[ast.FunctionDef | ast.ClassDef] = [*seen.all(ast.FunctionDef), *seen.all(ast.ClassDef)]
    for definition in definitions:
        if definition.name == name:
            if outer := seen.enclosing(definition, ast.FunctionDef):
                return NamedCause("causes.local_name", name=name, other=outer.name)
            return NamedCause("causes.py_defined_later", name=name, line=definition.lineno)
    stores = [it for it in seen.all(ast.Name) if it.id == name and isinstance(it.ctx, ast.Store)]
    if scope and any(seen.enclosing(it, ast.FunctionDef) is None for it in stores) and name in stored_in(scope):
        return NamedCause("causes.py_global_changed", name=name, other=scope.name)
    own = [it for it in stores if seen.enclosing(it, ast.FunctionDef) is scope and it.lineno != seen.line]
    own = [it for it in own if not isinstance(seen.parents[it], ast.AugAssign)]
    if own and own[0].lineno > seen.line:
        return NamedCause("causes.created_later", name=name, line=own[0].lineno)
    if own and any(isinstance(it, ast.If | ast.For | ast.While | ast.Try) for it in seen.around(own[0])):
        return NamedCause("causes.py_never_reached", name=name, line=own[0].lineno)
    for function in seen.all(ast.FunctionDef):
        if function is not scope and name in stored_in(function) | {it.arg for it in function.args.args}:
            return NamedCause("causes.local_name", name=name, other=function.name)
    return None


@PYTHON.of(NAME_ERROR)
def misspelt_name(seen: PythonEvidence) -> NamedCause | None:
    name = _missing(seen)
    own = [it for it in seen.nearby if it not in _BUILT_IN]
    if cause := misspelling(name, own):
        return cause
    if name in _FOREIGN or (name in _FOREIGN_FUNCTIONS and _is_called(seen)):
        return NamedCause("causes.foreign", name=name, right=(_FOREIGN | _FOREIGN_FUNCTIONS)[name])
    if name in _PORTUGUESE:
        return NamedCause("causes.portugol", name=name, right=_PORTUGUESE[name])
    if seen.bare == name and re.fullmatch(r"end|end(if|for|while)|fim\w*", name):
        return NamedCause("causes.py_end_word", name=name)
    if seen.bare == name:
        return misspelling(name, ["break", "continue", "pass", "return"])
    if _is_called(seen):
        return misspelling(name, [*_COMMON.split(), "return"], built_in=True) or misspelling(
            name, _BUILT_IN, shortest=5
        )
    errors = [it for it in _BUILT_IN if it.endswith("Error")]
    return misspelling(name, ["True", "False", "None", *errors], built_in=True)


@PYTHON.of(NAME_ERROR, "UnboundLocalError")
def no_starting_value(seen: PythonEvidence) -> NamedCause | None:
    name = _missing(seen)
    if re.match(rf"{name}\s*(?:[-+*/]=|=.*\b{name}\b|\.append\(|\[.*\] *=)", seen.bare):
        return NamedCause("causes.no_starting_value", name=name)
    return None


@PYTHON.of(NAME_ERROR)
def method_as_function(seen: PythonEvidence) -> NamedCause | None:
    name, use = _missing(seen), _use(seen)
    if isinstance(use, ast.Call) and called(use) == name and use.args:
        kind = seen.value(use.args[0]).kind
        if kind in _TYPES and hasattr(_TYPES[kind], name):
            return NamedCause("causes.method_as_function", name=name, other=seen.text(use.args[0]))
    return None


@PYTHON.of(NAME_ERROR)
def text_without_quotes(seen: PythonEvidence) -> NamedCause | None:
    name, use = _missing(seen), _use(seen)
    if _is_called(seen):
        return NamedCause("causes.no_such_function", name=name)
    if isinstance(use, ast.Subscript) and isinstance(data := seen.value(use.value).data, dict) and name in data:
        return NamedCause("causes.needs_quotes", name=name)
    is_value = not isinstance(use, ast.Attribute | ast.FormattedValue | ast.For)
    if is_value and (seen.is_expected_text(name) or isinstance(seen.parents.get(use or seen.tree), ast.keyword)):
        return NamedCause("causes.needs_quotes", name=name)
    if isinstance(use, ast.Dict) and any(key and ast.unparse(key) == name for key in use.keys):
        return NamedCause("causes.needs_quotes", name=name)
    if seen.failure.solution or not is_value:
        return NamedCause("causes.never_created", name=name)
    return None


def _failed_attribute(seen: PythonEvidence) -> ast.Attribute | None:
    name = seen.said(r"attribute '(\w+)'")
    return next((it for it in seen.all(ast.Attribute) if it.attr == name and it.end_lineno == seen.line), None)


@PYTHON.of(ATTRIBUTE_ERROR)
def attribute_of_nothing(seen: PythonEvidence) -> NamedCause | None:
    node = _failed_attribute(seen)
    if node and seen.said("^'NoneType'"):
        return none_from(seen, node.value)
    if node and seen.said("^'(builtin_function_or_method|function|method)'"):
        return NamedCause("causes.not_called", name=seen.text(seen.origin(node.value)))
    return None


@PYTHON.of(ATTRIBUTE_ERROR)
def attribute_of_own_class(seen: PythonEvidence) -> NamedCause | None:
    node = _failed_attribute(seen)
    owner = next((it for it in seen.all(ast.ClassDef) if it.name == seen.said(r"'(\w+)'")), None)
    if node is None or owner is None:
        return None
    if seen.said("^type object"):
        return NamedCause("causes.py_class_not_instance", name=owner.name)
    if cause := misspelling(node.attr, seen.nearby):
        return cause
    if node.attr in stored_in(owner) or any(it.arg == node.attr for it in within(owner, ast.arg)):
        is_stored = any(it.attr == node.attr and isinstance(it.ctx, ast.Store) for it in within(owner, ast.Attribute))
        if not is_stored:
            return NamedCause("causes.member_not_stored", name=node.attr, right="self")
    if any(it.startswith("_") and it.endswith(f"_{node.attr.lstrip('_')}") for it in seen.nearby):
        return NamedCause("causes.py_private", name=node.attr)
    methods = {it.name for it in within(owner, ast.FunctionDef)}
    if owner.bases and "__init__" in methods and ".__init__" not in seen.text(owner):
        return NamedCause("causes.py_no_super", name=owner.name, other=node.attr)
    return misspelt_constructor(seen) or NamedCause("causes.no_such_member", name=node.attr, other=owner.name)


@PYTHON.of(ATTRIBUTE_ERROR)
def attribute_of_built_in(seen: PythonEvidence) -> NamedCause | None:
    node, kind = _failed_attribute(seen), seen.said(r"^'(\w+)' object") or ""
    if node is None:
        return None
    name, owner = node.attr, seen.text(node.value)
    if kind == "dict" and isinstance(data := seen.value(node.value).data, dict) and name in data:
        return NamedCause("causes.py_key_with_dot", name=name, other=owner)
    if kind and name in _FUNCTIONS_NOT_METHODS:
        return NamedCause("causes.py_function_not_method", name=name, right=_FUNCTIONS_NOT_METHODS[name], other=owner)
    if _FOREIGN_METHODS.get(name) in seen.nearby:
        return NamedCause("causes.other_method", name=name, right=_FOREIGN_METHODS[name], kind=kind)
    if name in ("includes", "contains", "has_key"):
        return NamedCause("causes.foreign", name=name, right="in")
    if kind == "list" and name == "join":
        return NamedCause("causes.py_join_backwards", name=owner)
    homes = [it for it, type_ in _TYPES.items() if hasattr(type_, name)]
    if kind == "dict" and name in ("append", "add", "push"):
        return NamedCause("causes.py_dict_append", name=owner, other=name)
    if kind and homes:
        return NamedCause("causes.method_of_other_type", name=name, other=owner, kind=kind, other_kind=homes[0])
    if cause := misspelling(name, seen.nearby):
        return cause
    if kind and isinstance(node.value, ast.Constant) and name in seen.snapshot.variables:
        return NamedCause("causes.dot_for_comma", name=name)
    if module := seen.said(r"module '(\w+)' has no"):
        return NamedCause("causes.not_in_module", name=name, other=module)
    return NamedCause("causes.no_such_method", name=name, other=owner, kind=kind) if kind else None


_WINDOWS = r"'_?(?P<name>[Tt]kinter|pygame|customtkinter|PySimpleGUI|pgzrun|kivy)\b"
PYTHON.on_message("ModuleNotFoundError", _WINDOWS, "causes.py_window")


@PYTHON.of("ModuleNotFoundError")
def misspelt_module(seen: PythonEvidence) -> NamedCause | None:
    if found := re.match(r"import (\w+)\.(\w+)", seen.bare):
        if found[2] == "py":
            return NamedCause("causes.py_import_file", name=found[1])
        if found[1] in sys.stdlib_module_names:
            return NamedCause("causes.py_import_order", name=found[2], other=found[1])
    name = _missing(seen)
    return (
        NamedCause("causes.py_in_module", name=name, other=_HOMES[name])
        if name in _HOMES
        else misspelling(name, _MODULES)
    )


@PYTHON.of("ImportError")
def misspelt_import(seen: PythonEvidence) -> NamedCause | None:
    module = seen.said(r"from '(\w+)'")
    return misspelling(_missing(seen), [name for name, home in _HOMES.items() if home == module])
