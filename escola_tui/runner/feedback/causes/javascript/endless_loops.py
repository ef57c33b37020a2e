"""Causes of a loop that never ends, in JavaScript."""

import re

from escola_tui.runner.feedback.causes.evidence import ENDLESS, NamedCause
from escola_tui.runner.feedback.causes.javascript.evidence import (
    CHANGES,
    FUNCTIONS,
    JAVASCRIPT,
    JavaScriptEvidence,
    around,
    changed,
    holds,
    part,
    within,
)
from escola_tui.runner.syntax_tree import line_of, text


@JAVASCRIPT.of(ENDLESS)
def loop_never_ends(seen: JavaScriptEvidence) -> NamedCause | None:
    for loop in seen.all("while_statement", "for_statement", "do_statement"):
        if within(loop, "break_statement", "return_statement", "throw_statement") or "process.exit" in text(loop):
            continue
        test, line = part(loop, "condition"), line_of(loop)
        condition = text(test)[1:-1] if test.type == "parenthesized_expression" else text(test)
        if condition == "true":
            return NamedCause("causes.no_break", line)
        names = [text(it) for it in within(test, "identifier")]
        steps = [
            it
            for it in seen.all(*CHANGES)
            if changed(it) in names
            and (holds(loop, it) or next(around(it, *FUNCTIONS), None) != next(around(loop, *FUNCTIONS), None))
        ]
        is_touched = any(re.search(rf"\b{re.escape(it)}(\.\w+ *[-+(=]|\[.*\] *\S?=)", text(loop)) for it in names)
        if not names or is_touched or within(test, "call_expression"):
            continue
        if not steps:
            return NamedCause("causes.never_changes", line, name=names[0], other=condition)
        step = re.fullmatch(r"(\w+) *(?:= *\1 *)?([-+])(?:\2|=? *[\d.]+)", text(steps[0])) if len(steps) == 1 else None
        sign = re.match(rf"{step[1]} *([<>]|!=)", condition) if step else None
        if step and sign:
            if (step[2], sign[1]) in (("+", ">"), ("-", "<")):
                return NamedCause("causes.wrong_direction", line_of(steps[0]), name=step[1], other=condition)
            if any(holds(loop, it) for it in around(steps[0], "if_statement")) or within(loop, "continue_statement"):
                return NamedCause("causes.step_skipped", line_of(steps[0]), name=step[1])
            if sign[1] == "!=":
                return NamedCause("causes.steps_over", line, name=step[1], other=condition)
    return None
