"""Causes of the errors that JavaScript raises while it runs."""

import re

from tree_sitter import Node

from escola_tui.runner.feedback.causes.evidence import NamedCause
from escola_tui.runner.feedback.causes.javascript.evidence import (
    ARRAY_METHODS,
    FUNCTIONS,
    JAVASCRIPT,
    SHARED_METHODS,
    STRING_METHODS,
    JavaScriptEvidence,
    around,
    called,
    holds,
    name_of,
    parameters,
    parent,
    part,
    within,
)
from escola_tui.runner.feedback.causes.javascript.undefined import why_undefined
from escola_tui.runner.feedback.causes.spelling import misspelling, table, words
from escola_tui.runner.feedback.causes.turtle_errors import register_turtle_errors
from escola_tui.runner.syntax_tree import line_of, parts, text

REFERENCE_ERROR = "ReferenceError"
TYPE_ERROR = "TypeError"
_FOREIGN = table(
    "True=true False=false None|nil=null print|println|printf|System|echo=console.log self=this pass={} elif=else~if"
)
_FOREIGN_FUNCTIONS = table("len|length=.length int|float=Number str=String type=typeof range=for~(…;~…;~…) sum=reduce")
_PORTUGUESE = table("escreva|escreval|escrever|imprima=console.log verdadeiro=true falso=false se=if enquanto=while")
_FOREIGN_METHODS = table(
    "append|add=push upper|uppercase|toUpper=toUpperCase lower|lowercase|toLower=toLowerCase strip=trim contains|has="
    "includes index=indexOf remove|insert=splice size|len|count=length"
)
_MATH = ["sqrt", "round", "floor", "ceil", "abs", "max", "min", "pow", "random", "trunc", "PI"]
_GLOBALS = words(
    "console Math Number String Boolean Array Object JSON parseInt parseFloat process require isNaN Date Error Set "
    "Map undefined true false null"
)
_METHODS = {
    "str": [*STRING_METHODS, *SHARED_METHODS],
    "array": [*ARRAY_METHODS, *SHARED_METHODS],
    "number": ["toFixed", "toString"],
    "Set": ["add", "has", "delete"],
    "Map": ["set", "get", "has", "delete"],
}


def _missing(seen: JavaScriptEvidence) -> str:
    return seen.said(r"^(\w+) is not defined") or ""


@JAVASCRIPT.of(REFERENCE_ERROR)
def declared_elsewhere(seen: JavaScriptEvidence) -> NamedCause | None:
    name = _missing(seen)
    uses = [it for it in seen.on_line("identifier") if text(it) == name]
    if not uses:
        return None
    headers = [it for it in seen.all("for_in_statement") if text(part(it, "left")) == name]
    for declaration in (*seen.declarations(name), *(part(it, "left") for it in headers)):
        function = next(around(declaration, *FUNCTIONS), None)
        if function and not holds(function, uses[0]):
            return NamedCause("causes.local_name", name=name, other=name_of(function) or "=>")
        return NamedCause("causes.js_block_scope", name=name, line=line_of(declaration))
    owner = next(around(uses[0], "class_body", "object"), None)
    if owner and re.search(rf"this\.{name}\b|^\s*{name} *(:|\(.*\) *\{{)|[{{,] *{name}:", text(owner), re.M):
        return NamedCause("causes.member_without_owner", name=name, right="this")
    for function in seen.all(*FUNCTIONS):
        if name in parameters(function):
            return NamedCause("causes.local_name", name=name, other=name_of(function) or "=>")
        if name == name_of(function) and function.type == "method_definition":
            return NamedCause(
                "causes.method_without_object", name=name, other=name_of(parent(parent(function))) or "{…}"
            )
    return None


@JAVASCRIPT.of(REFERENCE_ERROR)
def unknown_name(seen: JavaScriptEvidence) -> NamedCause | None:
    name = _missing(seen)
    if not name or name in ("prompt", "alert", "confirm", "document", "window", "input"):
        return None
    is_called = re.search(rf"(?<![\w.]){name} *\(", seen.bare)
    own = [
        text(part(it, "name")) for it in seen.all("variable_declarator", "class_declaration", "function_declaration")
    ]
    own += [it for function in seen.all(*FUNCTIONS) for it in parameters(function)]
    own += [text(part(it, "left")) for it in seen.all("for_in_statement", "assignment_expression")]
    if cause := misspelling(name, own):
        return cause
    if name in _FOREIGN or (is_called and name in _FOREIGN_FUNCTIONS):
        return NamedCause("causes.foreign", name=name, right=(_FOREIGN | _FOREIGN_FUNCTIONS)[name])
    if name in _PORTUGUESE:
        return NamedCause("causes.portugol", name=name, right=_PORTUGUESE[name])
    if name in _MATH and (is_called or name == "PI"):
        return NamedCause("causes.js_needs_prefix", name=name, other="Math")
    if name in ("log", "consolelog"):
        return NamedCause("causes.js_needs_prefix", name="log", other="console")
    if name in ("fs", "readline", "path", "os"):
        return NamedCause("causes.js_not_required", name=name)
    if is_called and name in (*STRING_METHODS, *ARRAY_METHODS):
        return NamedCause(
            "causes.method_as_function", name=name, other="".join(re.findall(rf"{name}\((\w*)", seen.bare)[:1])
        )
    is_global = is_called or f"{name}." in seen.bare or name == "math"
    words = [*_GLOBALS, "return"] if is_global else ["true", "false", "null", "undefined", "break", "continue", "NaN"]
    return misspelling(name, words, built_in=True) or _never_declared(seen, name, bool(is_called))


def _never_declared(seen: JavaScriptEvidence, name: str, is_called: bool) -> NamedCause | None:
    if is_called:
        return NamedCause("causes.no_such_function", name=name)
    if re.match(rf"{name} *(?:[-+*/]=|\+\+|=.*\b{name}\b|\.push\()", seen.bare):
        return NamedCause("causes.no_starting_value", name=name)
    for node in seen.on_line("subscript_expression"):
        if text(part(node, "index")) == name and name in seen.members(part(node, "object")):
            return NamedCause("causes.needs_quotes", name=name)
    for node in seen.all("variable_declarator"):
        if name in seen.members(part(node, "value")):
            return NamedCause("causes.js_needs_prefix", name=name, other=text(part(node, "name")))
    if f"{name}." not in seen.bare and seen.is_expected_text(name):
        return NamedCause("causes.needs_quotes", name=name)
    return NamedCause("causes.never_created", name=name) if seen.failure.solution else None


@JAVASCRIPT.of(TYPE_ERROR)
def constant_changed(seen: JavaScriptEvidence) -> NamedCause | None:
    if not seen.said("Assignment to constant"):
        return None
    if re.search(r"\b(if|while) *\( *\w+ *=[^=]", seen.bare):
        return NamedCause("causes.js_assignment_in_condition", seen.line)
    for name in re.findall(r"(\w+) *(?:[-+*/]?=[^=]|\+\+|--)", seen.bare):
        if found := re.search(rf"\bconst +{name}\b", seen.masked):
            return NamedCause("causes.js_constant_changed", name=name, line=seen.line_at(found.start()))
    return None


@JAVASCRIPT.of(TYPE_ERROR, REFERENCE_ERROR)
def line_joined_to_the_one_above(seen: JavaScriptEvidence) -> NamedCause | None:
    for line in (seen.line, seen.line + 1):
        above = seen.line_above(line) if 0 < line <= len(seen.lines) else 0
        if (
            above
            and re.match(r"\s*[\[(]", seen.masked_lines[line - 1])
            and re.search(r"[\w)\]\"']\s*$", seen.masked_lines[above - 1])
        ):
            return NamedCause("causes.js_semicolon_needed", above)
    return None


@JAVASCRIPT.of(TYPE_ERROR)
def nothing_before_the_dot(seen: JavaScriptEvidence) -> NamedCause | None:
    wanted = seen.said(r"properties of (?:undefined|null) \(\w+ '(.*)'\)")
    for node in seen.on_line("member_expression", "subscript_expression") if wanted else ():
        if node.type == "member_expression" and text(part(node, "property")) != wanted:
            continue
        whole = part(node, "object")
        if whole.type == "this":
            return NamedCause("causes.js_this_lost")
        if cause := why_undefined(seen, whole):
            return cause
        origin = seen.origin(whole)
        if called(origin) in ("find", "match", "get"):
            return NamedCause("causes.js_nothing_found", name=called(origin))
        if text(part(whole, "object")) == "this":
            return this_misused(seen) or NamedCause("causes.js_member_never_set", name=text(part(whole, "property")))
        if origin.type == "subscript_expression":
            is_key = seen.kind(part(origin, "object")) == "object"
            return NamedCause("causes.js_no_such_key" if is_key else "causes.js_no_such_position", name=text(origin))
        if origin.type == "null":
            return NamedCause("causes.js_is_null", name=text(whole))
    return None


def this_misused(seen: JavaScriptEvidence) -> NamedCause | None:
    for node in seen.all("this"):
        functions = list(around(node, *FUNCTIONS))
        if len(functions) == 1 and functions[0].type == "arrow_function" and parent(functions[0]).type == "pair":
            return NamedCause("causes.js_this_in_arrow", line_of(node))
        if functions and functions[0].type == "function_expression" and parent(functions[0]).type == "arguments":
            return NamedCause("causes.js_this_lost")
    for name, function in seen.functions.items():
        if name != "constructor" and function.type == "method_definition":
            if name in ("init", "__init__", name_of(parent(parent(function)))) and not seen.calls(name):
                return NamedCause("causes.foreign", line_of(function), name=name, right="constructor")
            if cause := misspelling(name, ["constructor"]):
                return cause
    return None


@JAVASCRIPT.of(TYPE_ERROR)
def not_a_function(seen: JavaScriptEvidence) -> NamedCause | None:
    callee = seen.said(r"^(.+) is not a function")
    for call in seen.on_line("call_expression") if callee else ():
        function, name = part(call, "function"), called(call)
        if name != (callee or "").rpartition(".")[2]:
            continue
        if function.type == "member_expression":
            return _not_a_method(seen, call)
        kind, arguments = seen.kind(function), parts(part(call, "arguments"))
        if name in seen.functions and (seen.changes(name) or seen.declarations(name)):
            is_early = not seen.changes(name) and line_of(seen.declarations(name)[0]) > seen.line
            return NamedCause(
                "causes.created_later" if is_early else "causes.function_overwritten",
                name=name,
                line=line_of(seen.functions[name]),
            )
        if kind == "number" and arguments:
            return NamedCause("causes.implied_times", name=name, other=f"({text(arguments[0])})")
        if kind and arguments:
            return NamedCause("causes.round_for_square", name=name, kind=kind)
        return NamedCause("causes.not_a_method", name=name) if kind else None
    for call in seen.on_line("call_expression") if callee else ():
        given = parts(part(call, "arguments"))
        if called(call) in ARRAY_METHODS and given and given[0].type not in FUNCTIONS:
            return NamedCause("causes.js_needs_function", name=called(call), other=text(given[0]))
        if part(call, "function").type in ("number", "parenthesized_expression") and given:
            return NamedCause("causes.implied_times", name=text(part(call, "function")), other=f"({text(given[0])})")
    return None


def _not_a_method(seen: JavaScriptEvidence, call: Node) -> NamedCause | None:
    whole, name = part(call, "function", "object"), called(call)
    kind, owner = seen.kind(whole), text(whole)
    if name == "length":
        return NamedCause("errors.js_length")
    if owner == "console":
        return misspelling(name, ["log", "error", "table"], shortest=3) or NamedCause(
            "causes.foreign", name=name, right="console.log"
        )
    if owner == "Math":
        return misspelling(name, _MATH, shortest=3) or NamedCause("causes.not_in_module", name=name, other=owner)
    if name in seen.members(whole) or re.search(
        rf"this\.{re.escape(name)} *=[^=]|\bget {re.escape(name)}\(", seen.masked
    ):
        return NamedCause("causes.not_a_method", name=name)
    if name in seen.functions and re.search(rf"\bclass {re.escape(owner)}\b", seen.masked):
        return NamedCause("errors.js_new", name=owner)
    if (
        (right := _FOREIGN_METHODS.get(name))
        and (kind in ("str", "array") or not kind)
        and name not in seen.functions
        and (kind or seen.origin(whole).type != "new_expression")
    ):
        return NamedCause("causes.foreign", name=name, right=right)
    if kind == "Set" and name in ("push", "includes"):
        return NamedCause("causes.other_method", name=name, right="add" if name == "push" else "has", kind=kind)
    if name in _MATH:
        return NamedCause("causes.js_needs_prefix", name=name, other="Math")
    if kind == "object" and name in ("keys", "values", "entries", "items", "forEach", "map"):
        return NamedCause("causes.js_object_loop", name=owner)
    homes = [it for it, methods in _METHODS.items() if name in methods]
    if kind and homes and kind not in homes:
        return NamedCause("causes.method_of_other_type", name=name, other=owner, kind=kind, other_kind=homes[0])
    methods = _METHODS.get(kind) or [*seen.functions, *(it for group in _METHODS.values() for it in group)]
    if not homes and (cause := misspelling(name, [*methods, "length", "keys", "parse", "stringify", "readFileSync"])):
        return cause
    if called(seen.origin(whole)) == "push":
        return NamedCause("causes.js_push_gives_length", line_of(seen.origin(whole)))
    return NamedCause("causes.no_such_method", name=name, other=owner, kind=kind) if kind else None


@JAVASCRIPT.of(TYPE_ERROR)
def not_iterable(seen: JavaScriptEvidence) -> NamedCause | None:
    for loop in seen.on_line("for_in_statement")[-1:] if seen.said("not iterable") else ():
        whole = part(loop, "right")
        if seen.kind(whole) == "number" or text(whole).endswith(".length"):
            return NamedCause("causes.js_loop_over_number", name=text(whole))
        return (
            NamedCause("causes.js_object_loop", name=text(whole))
            if seen.kind(whole) == "object"
            else why_undefined(seen, whole)
        )
    return None


@JAVASCRIPT.of("RangeError")
def recursion_without_end(seen: JavaScriptEvidence) -> NamedCause | None:
    for name, function in seen.functions.items() if seen.said("Maximum call stack") else ():
        calls = [it for it in seen.calls(name) if holds(function, it)]
        if not calls:
            continue
        if not within(function, "if_statement", "ternary_expression", "switch_statement"):
            return NamedCause("causes.no_base_case", name=name)
        names = parameters(function)
        if names and any([text(it).rstrip("+-") for it in parts(part(call, "arguments"))] == names for call in calls):
            return NamedCause("causes.same_arguments", name=name)
        return NamedCause("causes.base_case_missed", name=name)
    return None


register_turtle_errors(JAVASCRIPT)
