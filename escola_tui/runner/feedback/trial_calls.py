"""Calls that a student left below their function to try it out, and that change what a case then sees."""

import re
from threading import Event

from escola_tui.curriculum.task import Language, Task
from escola_tui.runner.check import Check
from escola_tui.runner.expectation import fault_of
from escola_tui.runner.limits import CHECK
from escola_tui.runner.outcome import Halted
from escola_tui.runner.process.case_runner import CaseRunner
from escola_tui.runner.swaps import code_for
from escola_tui.runner.syntax_tree import parse_tree, text

_DEFINITION = re.compile(
    r"(?:@.*\n)*(?:async\s+)?(?:def|class|function)[\s*]+([\w$]+)"
    r"|(?:(?:const|let|var)\s+)?([\w$]+)\s*=\s*(?:async\s*)?(?:lambda\b|function\b|class\b|(?:\([^()]*\)|[\w$]+)\s*=>)"
)
_ASSIGNED = re.compile(r"(?:(?:const|let|var)\s+)?([\w$]+)\s*=(?!=)")
# A case doesn't run these, or they only name things.
_HARMLESS = re.compile(r"#|//|/\*|if\s+__name__|(?:import|from|export|module)\b")


def spoiling_lines(task: Task, code: str, result: Check, stop: Event | None = None) -> list[int]:
    """The lines of the student's trial calls, if the case that failed passes without them."""
    failure = result.failure
    if failure is None or failure.case.is_program or isinstance(failure.outcome.ending, Halted):
        return []
    trials = _trials(task.language, code, task.starter)
    if not trials:
        return []
    left_out = {line for trial in trials for line in trial}
    without = "\n".join("" if number in left_out else source for number, source in enumerate(code.split("\n"), 1))
    with CaseRunner(task.language, CHECK, stop) as case_runner:
        outcome = case_runner.run(code_for(task.language, without, failure.case), failure.case, task.entry)
    return [] if fault_of(task, failure.case, outcome) else [trial.start for trial in trials]


def _trials(language: Language, code: str, starter: str) -> list[range]:
    """The lines of each statement, outside every function, that uses the code's functions or what one of them gave."""
    root = parse_tree(code, language)
    if root.has_error:
        return []
    statements = [(node, text(node)) for node in root.named_children]
    own = {found[1] or found[2] for _, source in statements if (found := _DEFINITION.match(source))}
    trials = []
    for node, source in statements:
        if _DEFINITION.match(source) or _HARMLESS.match(source) or f"\n{source}" in f"\n{starter}":
            continue
        if own.intersection(re.findall(r"[\w$]+", source)):
            trials.append(range(node.start_point[0] + 1, node.end_point[0] + 2))
            if assigned := _ASSIGNED.match(source):
                own.add(assigned[1])
    return trials
