"""Causes of a loop that never ends, in Python."""

import ast
import re

from escola_tui.runner.feedback.causes.evidence import ENDLESS, NamedCause
from escola_tui.runner.feedback.causes.python.evidence import (
    PYTHON,
    PythonEvidence,
    called,
    names_in,
    stored_in,
    within,
)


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
