"""A trace as text: the steps in order, each with what it changed and printed."""

import re

from escola_tui.base.text import clean
from escola_tui.base.translator import Translator
from escola_tui.runner.tracing.frames import frames_at
from escola_tui.runner.tracing.narration import advice, limit_notice, narrate
from escola_tui.runner.tracing.trace import Trace

# Of a long run, so many steps from its start and from its end are printed.
FIRST_STEPS = 300
LAST_STEPS = 20
MAX_OUTPUT_LINES = 10
MAX_WIDTH = 200


def steps_text(trace: Trace, say: Translator) -> str:
    total = len(trace.steps)
    source = [clean(line).strip() for line in re.split(r"\r\n?|\n", trace.code)]
    lines = [say("stepper.plain_title", count=total)]
    if trace.call:
        lines.append(say("stepper.case", call=clean(trace.call)))
    first = range(total if total <= FIRST_STEPS + 2 * LAST_STEPS else FIRST_STEPS)
    for index in first:
        lines += _step(trace, index, index - 1, source, say)
    if len(first) < total:
        lines.append(say("stepper.plain_skipped", first=FIRST_STEPS + 1, last=total - LAST_STEPS))
        for index in range(total - LAST_STEPS, total):
            since = first[-1] if index == total - LAST_STEPS else index - 1
            lines += _step(trace, index, since, source, say)
    return "\n".join(filter(None, [*lines, limit_notice(trace, say), advice(trace, say)]))


def _step(trace: Trace, index: int, since: int, source: list[str], say: Translator) -> list[str]:
    """What the step before did, and then this step's own line. A call comes before the values that it is given."""
    step = trace.steps[index]
    if step.kind == "line" and 0 < step.line <= len(source):
        heading = say("stepper.plain_line", number=index + 1, line=step.line, code=source[step.line - 1][:MAX_WIDTH])
    else:
        heading = say("stepper.plain_step", number=index + 1, what=narrate(trace, index, say))
    output, changes = _output(trace, index, since, say), _changes(trace, index, since, say)
    site = trace.sites.get(step.site)
    brings_values = step.kind == "line" and site is not None and site.action in ("item", "catch")
    if step.kind == "call" or brings_values or since < 0:
        return [*output, heading, *changes]
    return [*output, *changes, heading]


def _changes(trace: Trace, index: int, since: int, say: Translator) -> list[str]:
    lines = []
    for frame in frames_at(trace, index, say, since):
        for row in frame.rows:
            if row.changed:
                text = f"  {', '.join(row.names)} = {''.join(piece.text for piece in row.value)}"
                notes = [row.note, "" if frame.is_running else say("stepper.plain_in", call=frame.title)]
                lines.append(f"{text} ({'; '.join(filter(None, notes))})" if any(notes) else text)
    return lines


def _output(trace: Trace, index: int, since: int, say: Translator) -> list[str]:
    printed = trace.output[trace.steps[since].printed if since >= 0 else 0 : trace.steps[index].printed].splitlines()
    lines = [f"  {say('stepper.plain_output', text=line[:MAX_WIDTH])}" for line in printed[:MAX_OUTPUT_LINES]]
    if len(printed) > MAX_OUTPUT_LINES:
        lines.append(f"  {say('stepper.plain_more_output', count=len(printed) - MAX_OUTPUT_LINES)}")
    return lines
