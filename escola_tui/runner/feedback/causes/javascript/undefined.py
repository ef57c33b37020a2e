"""Why a JavaScript expression is `undefined`. This explains errors and wrong results alike."""

import re

from tree_sitter import Node

from escola_tui.runner.feedback.causes.evidence import NamedCause
from escola_tui.runner.feedback.causes.javascript.evidence import (
    FUNCTIONS,
    JavaScriptEvidence,
    around,
    called,
    gives_nothing,
    name_of,
    parameters,
    parent,
    part,
    within,
)
from escola_tui.runner.feedback.causes.spelling import misspelling
from escola_tui.runner.syntax_tree import line_of, parts, text


def why_undefined(seen: JavaScriptEvidence, node: Node) -> NamedCause | None:
    rules = (_position, _property, _call, _variable)
    return next(filter(None, (rule(seen, it) for it in (node, seen.origin(node)) for rule in rules)), None)


def _position(seen: JavaScriptEvidence, node: Node) -> NamedCause | None:
    if node.type != "subscript_expression":
        return None
    whole, line = part(node, "object"), line_of(node)
    name, index, size = text(whole), text(part(node, "index")), seen.size(whole)
    if re.fullmatch(r"-\d+", index):
        return NamedCause("causes.js_negative_position", line, name=name, index=index)
    if index == f"{name}.length":
        return NamedCause("causes.js_length_as_position", line, name=name)
    for loop in around(node, "for_statement", "while_statement", "for_in_statement"):
        header = (text(part(loop, "initializer")) + text(part(loop, "condition"))).replace(" ", "")
        if re.search(rf"\b{re.escape(index)}<?={re.escape(name)}\.length(?!-)", header):
            return NamedCause("causes.js_loop_too_far", line_of(loop), name=name, other=index)
        if text(part(loop, "operator")) == "of" and (text(part(loop, "left")), text(part(loop, "right"))) == (
            index,
            name,
        ):
            return NamedCause("causes.item_as_position", line, name=index, other=name)
    position = text(seen.origin(part(node, "index")))
    if size is not None and position.isdecimal() and int(position) >= size and not seen.changes(index):
        key = "causes.past_the_end" if size else "causes.no_items"
        return NamedCause(key, line, name=name, index=position, size=size, last=size - 1)
    if name == "process.argv" and index.isdecimal() and seen.failure.case:
        return NamedCause("causes.js_argv", line) if int(index) >= len(seen.failure.case.argv) + 2 else None
    if seen.kind(whole) == "object" and index.isdecimal() and index not in seen.members(whole):
        return NamedCause("causes.js_object_by_position", line, name=name)
    return None


def _property(seen: JavaScriptEvidence, node: Node) -> NamedCause | None:
    is_quoted = part(node, "index").type == "string"
    if node.type != "member_expression" and not is_quoted:
        return None
    whole, line = part(node, "object"), line_of(node)
    name = text(part(node, "index"))[1:-1] if is_quoted else text(part(node, "property"))
    kind, members = seen.kind(whole), seen.members(whole)
    is_set = re.search(rf"\.{re.escape(name)} *=[^=]", seen.masked)
    if name in members or is_set or part(parent(node), "function") == node:
        return None
    if name == "length" and kind in ("number", "object", "Set", "Map"):
        key = {"number": "causes.js_number_length", "object": "causes.js_object_length"}.get(
            kind, "causes.other_method"
        )
        return NamedCause(
            key, line, name=text(whole) if kind in ("number", "object") else name, right="size", kind=kind
        )
    if name in ("size", "len", "count") and kind in ("array", "str"):
        return NamedCause("causes.other_method", line, name=name, right="length", kind=kind)
    stored = re.findall(r"this\.(\w+) *=[^=]", seen.masked)
    if cause := misspelling(name, [*(members or ["length", *stored]), *(["PI"] if text(whole) == "Math" else [])]):
        return NamedCause(cause.key, line, **cause.values)
    is_variable = seen.declarations(name) or re.search(rf"\b(let|const|var) {re.escape(name)} (in|of)\b", seen.masked)
    if kind == "object" and (is_variable or any(name in parameters(it) for it in around(node, *FUNCTIONS))):
        return NamedCause("causes.js_variable_as_property", line, name=name, other=text(whole))
    if members and not re.search(rf"{re.escape(text(whole))}\[.*\] *=[^=]", seen.masked):
        return NamedCause("causes.js_no_property", line, name=name, other=text(whole), right=", ".join(members))
    if kind == "array" and any(name in seen.members(it) for it in parts(seen.origin(whole))[:1]):
        return NamedCause("causes.js_property_of_items", line, name=name, other=text(whole))
    if "constructor" in seen.functions and re.search(rf"\b{re.escape(name)}\b", text(seen.functions["constructor"])):
        return NamedCause("causes.member_not_stored", line, name=name, right="this")
    return None


def _call(seen: JavaScriptEvidence, node: Node) -> NamedCause | None:
    name, line = called(node), line_of(node)
    if node.type != "call_expression" or parent(node).type == "expression_statement":
        return None
    if (function := seen.functions.get(name)) and gives_nothing(function):
        return return_missing(function)
    if name in ("forEach", "log"):
        return NamedCause(
            "causes.js_for_each_gives_nothing" if name == "forEach" else "causes.js_log_gives_nothing", line
        )
    return None


def return_missing(function: Node) -> NamedCause:
    """Why a function in braces gives nothing back."""
    for statement in within(function, "return_statement"):
        if text(statement) == "return" and statement.next_named_sibling:
            return NamedCause("causes.js_return_alone", line_of(statement))
        if any(called(it) == "forEach" for it in around(statement, "call_expression")):
            return NamedCause("causes.js_return_in_for_each", line_of(statement))
    if function.type == "arrow_function":
        return NamedCause("causes.js_arrow_without_return", line_of(function))
    return NamedCause("causes.no_return", line_of(function), name=name_of(function), right="undefined")


def _variable(seen: JavaScriptEvidence, node: Node) -> NamedCause | None:
    name = text(node)
    if node.type != "identifier":
        return None
    for function in around(node, *FUNCTIONS):
        names = parameters(function)
        creations = [
            it
            for it in seen.all("new_expression")
            if name_of(function) == "constructor" and text(part(it, "constructor")) == name_of(parent(parent(function)))
        ]
        for call in [*seen.calls(name_of(function)), *creations] if name in names else ():
            if len(parts(part(call, "arguments"))) <= names.index(name):
                callee = called(call) or text(part(call, "constructor"))
                return NamedCause(
                    "causes.too_few_arguments",
                    line_of(call),
                    name=callee,
                    other=f"{callee}({', '.join(names)})",
                    right=name,
                )
    for declaration in seen.declarations(name)[:1]:
        is_given = any(
            it.type == "assignment_expression" and name not in re.findall(r"\w+", text(part(it, "right")))
            for it in seen.changes(name)
        )
        if not text(part(declaration, "value")) and not is_given and part(declaration, "name") != node:
            return NamedCause("causes.js_declared_empty", line_of(declaration), name=name)
        if (
            line_of(declaration) > line_of(node)
            and text(parent(declaration)).startswith("var")
            and not any(around(node, *FUNCTIONS))
        ):
            return NamedCause("causes.created_later", name=name, line=line_of(declaration))
    return None
