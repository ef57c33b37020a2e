"""The rows of a card: what the code was given, what it printed, and the line that is to blame."""

import json
import re

from escola_tui.base.translator import Translator
from escola_tui.curriculum.task import Case, Task
from escola_tui.runner.feedback import difference
from escola_tui.runner.feedback.difference import Marked, excerpt, visible
from escola_tui.runner.outcome import Halted, Outcome, Raised
from escola_tui.runner.values import call_as_shown
from escola_tui.school.stored.card import Row

# Of what a halted program printed. More would push the advice off a small screen.
_ENDLESS_LINES = 3


def given_rows(task: Task, case: Case, say: Translator) -> tuple[Row, ...]:
    argv = (it if re.fullmatch(r"[^\s\"']+", it) else json.dumps(it, ensure_ascii=False) for it in case.argv)
    parts = {
        say("runner.row_call"): call_as_shown(case, task.entry, task.language),
        say("runner.row_arguments"): " ".join(argv),
        say("runner.row_input"): case.stdin if case.stdin.strip() else case.stdin and say("runner.blank_line"),
        **{
            say("runner.row_file", name=visible(name)): text or say("runner.nothing")
            for name, text in case.files.items()
        },
    }
    return tuple(Row(label=label, text=excerpt(text)) for label, text in parts.items() if text)


def printed_rows(case: Case, outcome: Outcome, say: Translator) -> tuple[Row, ...]:
    """What the code printed besides what was compared."""
    compared = case.stdout is not None and not isinstance(outcome.ending, Raised | Halted)
    text = outcome.stderr if compared else outcome.stdout + outcome.stderr
    lines = text.rstrip("\n").split("\n", _ENDLESS_LINES)
    if isinstance(outcome.ending, Halted) and len(lines) > _ENDLESS_LINES:
        text = "\n".join([*lines[:_ENDLESS_LINES], difference.CUT])
    label = say("runner.row_stderr" if compared else "runner.row_printed")
    return (Row(label=label, text=excerpt(text)),) if text.strip() else ()


def compared_rows(expected: Marked, actual: Marked, say: Translator) -> tuple[Row, ...]:
    return tuple(
        Row(label=say(label), text=side.text or say("runner.nothing"), mark=side.mark)
        for label, side in (("runner.row_expected", expected), ("runner.row_actual", actual))
    )


def source_rows(code: str, line: int | None, say: Translator, culprit: str = "") -> tuple[Row, ...]:
    if line is None:
        return ()
    text = code_lines(code)[line - 1].strip(" \t")
    pattern = rf"(?<!\w){re.escape(culprit)}(?!\w)" if culprit.isidentifier() else re.escape(culprit)
    found = re.search(pattern, text) if culprit else None
    shown = difference.around(text, *found.span()) if found else Marked(excerpt(text))
    return (Row(label=say("runner.row_line", line=line), text=shown.text, mark=shown.mark),)


def code_lines(code: str) -> list[str]:
    return re.split(r"\r\n?|\n", code.rstrip())


def line_in(code: str, line: int | None) -> int | None:
    """An error at the end of the file belongs to its last line of code."""
    return min(line, len(code_lines(code))) if line and line > 0 else None
