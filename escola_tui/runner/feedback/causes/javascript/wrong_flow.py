"""Causes of a wrong result in how JavaScript code loops, returns and keeps its variables."""

import re

from tree_sitter import Node

from escola_tui.runner.feedback.causes.evidence import ENDLESS, WRONG_RESULT, NamedCause
from escola_tui.runner.feedback.causes.javascript.evidence import (
    JAVASCRIPT,
    LOOPS,
    JavaScriptEvidence,
    holds,
    parent,
    part,
    within,
)
from escola_tui.runner.syntax_tree import line_of, parts, text


def _statements(node: Node) -> list[Node]:
    return parts(node) if node.type in ("statement_block", "else_clause") else [node]


@JAVASCRIPT.of(WRONG_RESULT)
def case_falls_through(seen: JavaScriptEvidence) -> NamedCause | None:
    for node in seen.all("switch_case"):
        ends = within(node, "break_statement", "return_statement", "throw_statement", "continue_statement")
        if text(part(node, "body")) and node.next_named_sibling and not ends:
            return NamedCause("causes.js_falls_through", line_of(node))
    return None


@JAVASCRIPT.of(WRONG_RESULT)
def loop_left_at_once(seen: JavaScriptEvidence) -> NamedCause | None:
    for loop in seen.all(*LOOPS):
        for last in _statements(part(loop, "body"))[-1:]:
            if last.type == "return_statement" and not within(loop, "continue_statement"):
                return NamedCause("causes.return_in_loop", line_of(last))
            branches = [part(last, "consequence"), *parts(part(last, "alternative"))]
            if len(branches) == 2 and all(
                any(it.type == "return_statement" for it in _statements(one)) for one in branches
            ):
                return NamedCause("causes.return_in_both_branches", line_of(branches[1]))
    for block in seen.all("statement_block"):
        kinds = [it.type for it in parts(block) if it.type != "function_declaration"]
        if "return_statement" in kinds[:-1]:
            return NamedCause("causes.after_return", line_of(parts(block)[-1]))
    return None


@JAVASCRIPT.of(WRONG_RESULT, ENDLESS)
def variable_restarted(seen: JavaScriptEvidence) -> NamedCause | None:
    for inner in seen.all("variable_declarator"):
        name, block = text(part(inner, "name")), parent(parent(inner))
        outer = [it for it in seen.declarations(name) if it != inner and holds(parent(parent(it)), inner)]
        if outer and block.type == "statement_block" and not text(parent(inner)).startswith("var"):
            return NamedCause("causes.js_declared_again", line_of(inner), name=name, other=line_of(outer[0]))
    for loop in seen.all(*LOOPS):
        for statement in _statements(part(loop, "body")):
            found = re.fullmatch(r"(?:var )?(\w+) = (.*?);?", text(statement))
            if not found or not re.search(rf"\b{found[1]}\b", seen.code.encode()[loop.end_byte :].decode()):
                continue
            name = found[1]
            if found[2] in ("0", '""', "[]") and re.search(rf"\b{name}( *\+=|\+\+| = {name} \+|\.push)", text(loop)):
                return NamedCause("causes.restarted_in_loop", line_of(statement), name=name)
            starts_empty = any(text(part(it, "value")) in ("0", '""') for it in seen.declarations(name))
            if (
                starts_empty
                and len(re.findall(rf"\b{name}\b", text(loop))) == 1
                and re.search(r"\+=|reduce|\b(\w+) = \1 \+", seen.failure.solution)
            ):
                return NamedCause("causes.overwritten_in_loop", line_of(statement), name=name)
    return None


@JAVASCRIPT.of(WRONG_RESULT)
def wrong_starting_value(seen: JavaScriptEvidence) -> NamedCause | None:
    for node in seen.all("variable_declarator"):
        name, value = text(part(node, "name")), part(node, "value")
        word = re.escape(name)
        if (
            text(value) == "0"
            and re.search(rf"\b{word} *(\*=|= *{word} *\*)", seen.masked)
            and seen.only_here(r"\b0\b")
        ):
            return NamedCause("causes.product_from_zero", line_of(node), name=name)
        if (
            value.type == "identifier"
            and seen.kind(value) in ("array", "object")
            and re.search(
                rf"\b({word}|{re.escape(text(value))})(\.(push|sort|pop|reverse|splice)\(|(\[.*\]|\.\w+) *=[^=])",
                seen.masked,
            )
        ):
            return NamedCause("causes.shared_list", line_of(node), name=name, other=text(value))
    return None


@JAVASCRIPT.of(WRONG_RESULT)
def written_as_elsewhere(seen: JavaScriptEvidence) -> NamedCause | None:
    for line, source in enumerate(seen.lines, 1):
        if re.search(r"[\w)] *// *(\d+|\w+;);?$", source) and re.search(r"Math\.(floor|trunc)", seen.failure.solution):
            return NamedCause("causes.js_floor_division", line)
    for found in re.finditer(r"(?<![\w.])\d+,\d+", seen.masked):
        if (right := found[0].replace(",", ".")).rstrip("0") in seen.failure.solution:
            return NamedCause("causes.decimal_comma", seen.line_at(found.start()), name=found[0], right=right)
    for node in seen.all("string"):
        content = text(node)[1:-1]
        first = re.fullmatch(r"(\w+)( *[-+*/] *\w+)*", content)
        if first and seen.declarations(first[1]) and seen.only_here(rf"(?i)(?<!\w){re.escape(content)}(?!\w)"):
            return NamedCause("causes.variable_in_quotes", line_of(node), name=content)
    return None
