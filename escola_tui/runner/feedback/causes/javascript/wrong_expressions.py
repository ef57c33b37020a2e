"""Causes of a wrong result, or of an endless loop, within one expression or statement of JavaScript."""

import re

from tree_sitter import Node

from escola_tui.runner.feedback.causes.evidence import ENDLESS, WRONG_RESULT, NamedCause
from escola_tui.runner.feedback.causes.javascript.evidence import (
    ARRAY_METHODS,
    CHANGES,
    FUNCTIONS,
    JAVASCRIPT,
    STRING_METHODS,
    JavaScriptEvidence,
    called,
    gives_nothing,
    holds,
    parent,
    part,
    within,
)
from escola_tui.runner.feedback.causes.javascript.run_errors import this_misused
from escola_tui.runner.feedback.causes.javascript.undefined import return_missing, why_undefined
from escola_tui.runner.syntax_tree import line_of, parts, text

_GIVE_NEW_VALUE = [
    *STRING_METHODS,
    *["map", "filter", "slice", "concat", "toFixed", "join", "Number", "parseInt", "parseFloat", "round", "floor"],
]
_EQUALITY = ("==", "===", "!=", "!==")
_COMPARISONS = (*_EQUALITY, "<", ">", "<=", ">=")


def _operations(seen: JavaScriptEvidence, *signs: str) -> list[tuple[Node, Node]]:
    nodes = seen.all("binary_expression", "augmented_assignment_expression")
    return [(part(it, "left"), part(it, "right")) for it in nodes if text(part(it, "operator")) in signs]


def _in_code(pattern: str, key: str, **values: str) -> None:
    """Register a slip that is never meant, so that finding it in code that fails is proof enough."""

    @JAVASCRIPT.of(WRONG_RESULT, ENDLESS)
    def rule(seen: JavaScriptEvidence) -> NamedCause | None:
        found = re.search(pattern, seen.masked, re.M)
        return NamedCause(key, seen.line_at(found.end()), **found.groupdict(), **values) if found else None


_in_code(r"\b(?:if|while) *\( *[\w.\[\]]+ *=! ", "causes.operator", name="=!", right="!==")
_in_code(r"\b(?:if|while) *\( *[\w.\[\]]+ *=(?![=>])", "causes.js_assignment_in_condition")
_in_code(r"\b(?:if|while) *\( *\w+ *=>", "causes.operator", name="=>", right=">=")
_in_code(r"\w *=\+ *\w", "causes.sign_reversed", name="=+", right="+=")
_in_code(r"\w *=- +\w", "causes.sign_reversed", name="=-", right="-=")
_in_code(r"^ *(?P<name>[\w.\[\]]+) *===? *[^;?&|\n]+;", "causes.compares_not_stores", right="==")
_in_code(r"[\w)] *\^ *[\w(]", "causes.caret")
_in_code(r"[=!]==? *NaN\b", "causes.js_compared_with_nan")
_in_code(r"\bconsole\.log *=[^=]", "causes.js_log_assigned")
_in_code(r"\b(?P<name>\w+) *= *(?P=name)(\+\+|--)", "causes.js_assigned_increment")
_in_code(r"= *\w+\.push\(", "causes.js_push_gives_length")
_in_code(r"\breturn +\w+\.push\(", "causes.js_push_gives_length")
_in_code(r"(?P<name>console\.log|\.push|\.includes)\[", "causes.square_for_round")
_in_code(r"\bMath\.(?P<name>max|min)\((?P<other>\w+)\)", "causes.js_needs_spread")
_in_code(r"\btypeof \w+ *===? *(?P<name>number|string|Number|String)\b", "causes.needs_quotes")


@JAVASCRIPT.of(WRONG_RESULT, ENDLESS)
def semicolon_ends_block(seen: JavaScriptEvidence) -> NamedCause | None:
    for node in seen.all("if_statement", "for_statement", "for_in_statement", "while_statement"):
        is_empty = "empty_statement" in (part(node, "body").type, part(node, "consequence").type)
        if is_empty and node.next_named_sibling:
            return NamedCause("causes.js_empty_body", line_of(node), name=text(node.children[0]))
        body, after = node.named_children[-1], node.next_named_sibling
        if (
            body.type == "expression_statement"
            and after
            and line_of(body) > line_of(node)
            and after.start_point[1] == body.start_point[1] > node.start_point[1]
        ):
            return NamedCause("causes.js_no_braces", line_of(after), name=text(node.children[0]))
    return None


@JAVASCRIPT.of(WRONG_RESULT)
def template_in_plain_quotes(seen: JavaScriptEvidence) -> NamedCause | None:
    for node in seen.all("string", "template_string"):
        pattern = r"\$\{[^{}]+\}" if node.type == "string" else r"(?<!\$)\{[^\W\d][^{}]*\}|\$\(\w+\)|\$[^\W\d]\w*"
        hole = re.search(pattern, text(node))
        if hole and seen.only_here(re.escape(hole[0])):
            return NamedCause(
                "causes.js_no_backticks" if node.type == "string" else "causes.js_wrong_hole",
                line_of(node),
                name=hole[0],
            )
    return None


@JAVASCRIPT.of(WRONG_RESULT)
def parentheses_missing(seen: JavaScriptEvidence) -> NamedCause | None:
    is_shown = seen.only_here(r"\[Function|function \w*\(|=>|NaN")
    for node in seen.all("identifier", "member_expression"):
        name, outer = text(part(node, "property")) or text(node), parent(node)
        is_built_in = node.type == "member_expression" and name in (*STRING_METHODS, *ARRAY_METHODS, "random", "log")
        is_printed = outer.type == "arguments" and called(parent(outer)) == "log"
        is_value = (
            is_printed
            or outer.type in ("return_statement", "binary_expression", "template_substitution")
            or part(outer, "value") == node
        )
        is_idle = outer.type == "expression_statement" or (
            parent(outer).type == "if_statement" and outer.type == "parenthesized_expression"
        )
        if (
            (is_built_in or name in seen.functions)
            and (is_idle or (is_shown and is_value))
            and f"get {name}(" not in seen.masked
        ):
            return NamedCause("causes.not_called", line_of(node), name=text(node))
    return None


@JAVASCRIPT.of(WRONG_RESULT)
def positions_for_items(seen: JavaScriptEvidence) -> NamedCause | None:
    for loop in seen.all("for_in_statement"):
        name, whole = text(part(loop, "left")), part(loop, "right")
        if (
            text(part(loop, "operator")) == "in"
            and seen.kind(whole) in ("array", "str")
            and f"{text(whole)}[{name}]" not in text(loop)
        ):
            return NamedCause("causes.js_for_in", line_of(loop), name=name, other=text(whole))
    return None


@JAVASCRIPT.of(WRONG_RESULT)
def undefined_shown(seen: JavaScriptEvidence) -> NamedCause | None:
    if not seen.only_here(r"\b(undefined|NaN)\b"):
        return None
    entry = seen.functions.get(seen.failure.entry or "")
    if entry and gives_nothing(entry):
        return return_missing(entry)
    for call in seen.all("call_expression"):
        name = called(call)
        if (
            parent(call).type == "expression_statement"
            and name in seen.functions
            and holds(seen.functions[name], call)
            and not gives_nothing(seen.functions[name])
        ):
            return NamedCause("causes.recursive_result_dropped", line_of(call), name=name)
    nodes = seen.all("subscript_expression", "member_expression", "call_expression", "identifier")
    read = [it for it in nodes if parent(it).type != "assignment_expression" or part(parent(it), "left") != it]
    return this_misused(seen) or next(filter(None, (why_undefined(seen, it) for it in read)), None)


@JAVASCRIPT.of(WRONG_RESULT)
def callback_gives_nothing(seen: JavaScriptEvidence) -> NamedCause | None:
    for function in seen.all(*FUNCTIONS):
        user = parent(parent(function))
        if (
            called(user) in ("map", "filter", "reduce", "find", "some", "every", "sort")
            and gives_nothing(function)
            and (parent(user).type != "expression_statement" or called(user) == "sort")
        ):
            return NamedCause("causes.js_arrow_without_return", line_of(function))
        if called(user) == "forEach" and not gives_nothing(function) and within(function, "return_statement"):
            return NamedCause("causes.js_return_in_for_each", line_of(within(function, "return_statement")[0]))
    return None


@JAVASCRIPT.of(WRONG_RESULT)
def not_a_number_shown(seen: JavaScriptEvidence) -> NamedCause | None:
    if not seen.only_here(r"\bNaN\b"):
        return None
    for node in seen.all(*CHANGES):
        target = part(node, "left") if text(part(node, "left")) else part(node, "argument")
        if target.type == "subscript_expression" and text(seen.origin(part(target, "object"))) == "{}":
            return NamedCause("causes.js_key_without_start", line_of(node), name=text(target))
    for left, right in _operations(seen, "-", "*", "/"):
        if left.type == "binary_expression" and within(left, "string"):
            return NamedCause("causes.js_sum_needs_parentheses", line_of(left))
        for node in (left, right):
            if seen.origin(node).type == "string" and not re.fullmatch(r".[\d. ]+.", text(seen.origin(node))):
                return NamedCause("causes.js_text_in_calculation", line_of(node), name=text(node))
            if seen.kind(node) == "array":
                return NamedCause("causes.whole_list", name=text(node))
    case = seen.failure.case
    given = " ".join([case.stdin, *case.argv, str(case.args or "")]) if case else ""
    if found := re.search(r"\d+,\d+", given + " " + " ".join(text(it) for it in seen.all("string"))):
        return NamedCause("causes.typed_comma", name=found[0], right=found[0].replace(",", "."))
    return None


@JAVASCRIPT.of(WRONG_RESULT)
def wrong_argument_position(seen: JavaScriptEvidence) -> NamedCause | None:
    found = re.search(r"process\.argv\[[01]\]", seen.masked)
    return NamedCause("causes.js_argv", seen.line_at(found.start())) if found else None


@JAVASCRIPT.of(WRONG_RESULT)
def object_shown(seen: JavaScriptEvidence) -> NamedCause | None:
    if seen.only_here(r"Promise \{|\[object Promise"):
        return NamedCause("causes.js_promise_shown")
    return NamedCause("causes.js_object_shown") if seen.only_here(r"\[object Object\]") else None


@JAVASCRIPT.of(WRONG_RESULT)
def text_used_as_number(seen: JavaScriptEvidence) -> NamedCause | None:
    def is_numeral(node: Node) -> bool:
        origin = seen.origin(node)
        is_read = seen.is_typed_in(node) and re.search(r"Number|parse(Int|Float)", seen.failure.solution)
        return bool(is_read or re.fullmatch(r"[\"'][\d.]+[\"']", text(origin)) or called(origin) == "toFixed")

    for left, right in _operations(seen, "+", "+=", "===", "!==") + _operations(seen, "<", ">"):
        is_order = text(part(parent(left), "operator")) in ("<", ">")
        for node, other in ((left, right), (right, left)):
            if is_numeral(node) and (is_numeral(other) or (seen.kind(other) == "number" and not is_order)):
                return NamedCause("causes.js_text_as_number", line_of(node), name=text(node))
    for left, right in _operations(seen, "+"):
        first = part(left, "right")
        if (
            text(part(left, "operator")) == "+"
            and within(left, "string")
            and {seen.kind(first), seen.kind(right)} == {"number"}
            and seen.only_here(re.escape(text(seen.origin(first)) + text(seen.origin(right))))
        ):
            return NamedCause("causes.js_sum_needs_parentheses", line_of(left))
    return None


@JAVASCRIPT.of(WRONG_RESULT)
def function_never_called(seen: JavaScriptEvidence) -> NamedCause | None:
    for name, function in seen.functions.items() if seen.failure.case and seen.failure.case.is_program else ():
        is_short = not seen.actual or ("console.log" in text(function) and len(seen.actual) < len(seen.expected))
        if (
            is_short
            and function.type != "method_definition"
            and sum(text(it) == name for it in seen.all("identifier")) == 1
        ):
            return NamedCause("causes.never_called", line_of(function), name=name)
    return None


@JAVASCRIPT.of(WRONG_RESULT, ENDLESS)
def result_discarded(seen: JavaScriptEvidence) -> NamedCause | None:
    steps = [part(it, "increment") for it in seen.all("for_statement")]
    for node in [parts(it)[0] for it in seen.all("expression_statement") if parts(it)] + steps:
        is_sum = node.type == "binary_expression" and text(part(node, "operator")) in ("+", "-", "*", "/")
        is_pure = (
            called(node) in _GIVE_NEW_VALUE and called(node) not in seen.functions and "console.log" not in text(node)
        )
        if is_sum and called(part(node, "left")) == "log":
            return NamedCause("causes.outside_print")
        if is_sum or (is_pure and not within(node, *CHANGES) and ".push(" not in text(node)):
            return NamedCause("causes.result_discarded", line_of(node), name=text(node))
        function = seen.functions.get(called(node))
        if function and not gives_nothing(function) and not re.search(r"console\.|this\.|\.push|\] *=", text(function)):
            return NamedCause("causes.return_discarded", line_of(node), name=called(node))
        target = part(node, "left")
        if target.type == "subscript_expression" and seen.kind(part(target, "object")) == "str":
            return NamedCause("causes.immutable", line_of(node), kind="str")
    return None


@JAVASCRIPT.of(WRONG_RESULT, ENDLESS)
def condition_misread(seen: JavaScriptEvidence) -> NamedCause | None:
    for left, right in _operations(seen, "||", "&&"):
        sign, inner = text(part(parent(left), "operator")), text(part(left, "operator"))
        name, line = text(part(left, "left")), line_of(left)
        is_same = name == text(part(right, "left")) and inner == text(part(right, "operator"))
        if sign == "||" and inner in _EQUALITY and right.type in ("string", "number"):
            return NamedCause("causes.or_with_bare_value", line, name=text(right), other=name, right="||")
        if is_same and sign == "||" and inner in ("!=", "!=="):
            return NamedCause("causes.always_different", line, name=name, other="||", right="&&")
        if is_same and sign == "&&" and inner in ("==", "===") and part(right, "right").type in ("string", "number"):
            return NamedCause("causes.never_both", line, name=name, other="&&", right="||")
    for left, right in _operations(seen, *_COMPARISONS):
        sign = text(part(parent(left), "operator"))
        if text(part(left, "operator")) in _COMPARISONS and sign not in _EQUALITY:
            return NamedCause("causes.js_chained_comparison", line_of(left), name=text(parent(left)))
        if sign in _EQUALITY and seen.kind(left) == seen.kind(right) and seen.kind(left) in ("array", "object"):
            return NamedCause("causes.js_compares_identity", line_of(left))
    for left, right in _operations(seen, "in"):
        if seen.kind(right) == "array":
            return NamedCause("causes.js_in_array", line_of(left), name=text(right))
    return None


@JAVASCRIPT.of(WRONG_RESULT)
def misspelt_length(seen: JavaScriptEvidence) -> NamedCause | None:
    """A wrong property in a condition shows no `undefined`: the condition is just false."""
    for node in seen.all("member_expression"):
        if text(part(parent(node), "operator")) in _COMPARISONS and (cause := why_undefined(seen, node)):
            return cause
    return None


@JAVASCRIPT.of(WRONG_RESULT)
def sorted_as_text(seen: JavaScriptEvidence) -> NamedCause | None:
    for call in seen.calls("sort"):
        if (
            not parts(part(call, "arguments"))
            and re.search(r"\.sort\([^)]", seen.failure.solution)
            and re.search(r"\d\d", seen.expected + seen.actual)
        ):
            return NamedCause("causes.js_sorts_as_text", line_of(call))
    return None
