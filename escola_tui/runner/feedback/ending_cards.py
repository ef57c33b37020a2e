"""The cards of code that gave no result to compare, or that broke a rule of the exercise."""

import re

from escola_tui.base.model import closest
from escola_tui.base.text import fold
from escola_tui.base.translator import Translator
from escola_tui.curriculum.task import Case, Language, Task
from escola_tui.runner.check import ConstructViolation
from escola_tui.runner.feedback.difference import excerpt, visible
from escola_tui.runner.feedback.errors import explain
from escola_tui.runner.feedback.rows import code_lines, line_in, source_rows
from escola_tui.runner.limits import MEGABYTE, MEMORY, Limits
from escola_tui.runner.outcome import Halted, Raised
from escola_tui.school.stored.card import Card, Row

_HALTS = {
    "timeout": ("runner.timeout", "runner.timeout_advice"),
    "too_slow": ("runner.too_slow", "runner.too_slow_advice"),
    "output_flood": ("runner.output_flood", "runner.output_flood_advice"),
    "memory": ("runner.memory", "runner.memory_advice"),
    "file_size": ("runner.file_size", "runner.file_size_advice"),
    "forbidden": ("runner.forbidden", "runner.forbidden_advice"),
    "crash": ("runner.crash", "runner.crash_advice"),
    "stopped": ("runner.stopped", None),
}


def error_card(
    error: Raised, language: Language, code: str, say: Translator, task: Task | None = None, case: Case | None = None
) -> Card:
    line = line_in(code, error.line)
    source = code_lines(code)[line - 1] if line else ""
    explanation = explain(error, error.origin.text if error.origin else source, language, say, code, task, case)
    rows = (
        *source_rows(code, line, say, explanation.culprit),
        Row(label=say("runner.row_error"), text=excerpt(error.summary)),
    )
    headline = say("runner.error_at", line=line) if line else say("runner.error")
    if origin := error.origin:
        place = {"line": origin.line, "file": visible(origin.file)}
        inside = Row(label=say("runner.row_line_of", **place), text=excerpt(origin.text.strip()))
        rows = (*source_rows(code, line, say), inside, rows[-1])
        headline = say("runner.error_in_file", **place)
    if error.name == "RecursionError" or error.message.startswith("Maximum call stack"):
        headline = say("runner.recursion")
    return Card(ok=False, headline=headline, rows=rows, advice=explanation.advice, line=line)


def halt_card(halt: Halted, limits: Limits, code: str, say: Translator) -> Card:
    headline, advice = _HALTS[halt.limit]
    line = line_in(code, halt.line)
    sizes = {"cpu": f"{limits.cpu_seconds:g}", "wall": f"{limits.wall_seconds:g}", "megabytes": MEMORY // MEGABYTE}
    told = say(advice, **sizes) if advice else ""
    return Card(ok=False, headline=say(headline), rows=source_rows(code, line, say), advice=told, line=line)


def missing_function_card(entry: str, defined: tuple[str, ...], code: str, say: Translator) -> Card:
    headline = say("runner.missing", name=entry)
    found = _name_like(entry, defined) or (defined[0] if len(defined) == 1 else None)
    if found is None:
        return Card(ok=False, headline=headline, advice=say("runner.missing_advice", name=entry))
    named = re.compile(rf"(?<![\w.]){re.escape(found)}\b")
    line = next((number for number, text in enumerate(code_lines(code), 1) if named.search(text)), None)
    advice = say("runner.misnamed", found=visible(found[:80]), name=entry)
    return Card(ok=False, headline=headline, rows=source_rows(code, line, say, found), advice=advice, line=line)


def _name_like(entry: str, defined: tuple[str, ...]) -> str | None:
    """Which of the student's functions was meant to be the exercise's."""
    others = [name for name in defined if name != entry]
    for name in others:
        if fold(name).replace("_", "") == fold(entry).replace("_", ""):
            return name
    if len(entry) <= 3:  # A short name is one letter away from too many others.
        return None
    alike = [name for name in others if abs(len(name) - len(entry)) <= 2 and fold(name[:1]) == fold(entry[:1])]
    return closest(entry, [name for name in alike if len(set(name) ^ set(entry)) <= 2])


def violation_card(violation: ConstructViolation, code: str, say: Translator) -> Card:
    from escola_tui.runner.constructs.usage import construct_name

    key = "runner.must_use" if violation.line is None else "runner.must_not_use"
    advice, line = say(key, construct=construct_name(violation.construct, say)), line_in(code, violation.line)
    return Card(ok=False, headline=say("runner.breach"), rows=source_rows(code, line, say), advice=advice, line=line)
