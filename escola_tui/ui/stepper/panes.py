"""What the stepper's panes hold at one step. Every colour there goes with a mark or a word."""

from bisect import bisect_left, bisect_right

from textual.content import Content

from escola_tui.base.translator import Translator
from escola_tui.runner.tracing.frames import CallFrame, VariableRow, frames_at
from escola_tui.runner.tracing.trace import Trace
from escola_tui.runner.tracing.values import SAME, value_text
from escola_tui.ui.text import Block, literal

CHANGED = "●"
# How much of the output is read for each line that is wanted.
CHARACTERS_PER_LINE = 120
MAX_NAME_WIDTH = 12
_ROLES = {"plain": "", "changed": "bold underline $accent", "same": "italic $secondary", "faint": "$muted"}


def variable_blocks(trace: Trace, index: int, since: int, say: Translator) -> list[Block]:
    """The call stack, with the running call on top."""
    step, frames = trace.steps[index], frames_at(trace, index, say, since)
    blocks: list[Block] = []
    for frame in frames:
        if frame.hidden_before:
            blocks.append(Block(literal(f"  ⋮ {say('stepper.hidden_calls', count=frame.hidden_before)}", "$muted")))
        blocks.append(_heading(frame, len(frames) > 1 and step.kind != "end", say))
        width = max((len(", ".join(row.names)) for row in frame.rows), default=0)
        blocks += [block for row in frame.rows for block in _row(row, min(width, MAX_NAME_WIDTH), say)]
        if frame.is_running and step.kind in ("return", "yield") and step.value is not None:
            margin = literal(f"◀ {say('stepper.returns')} ", "bold $success")
            value = literal(value_text(trace, index, step.value, say, room=240), "bold")
            blocks.append(Block(value, margin, Content("    ").truncate(margin.cell_length, pad=True)))
        elif not frame.rows:
            blocks.append(Block(literal(f"  {say('stepper.no_variables')}", "italic $muted")))
    pieces = (piece for frame in frames for row in frame.rows for piece in row.value)
    if any(piece.role == "same" and piece.text.startswith(SAME) for piece in pieces):
        legend = literal(f"{SAME}x", _ROLES["same"]) + literal(f" {say('stepper.legend_same')}", "$muted")
        blocks += [Block(), Block(legend)]
    return blocks


def _heading(frame: CallFrame, tells_state: bool, say: Translator) -> Block:
    title = literal(f" {frame.title}", "bold $primary" if frame.is_running else "bold")
    if tells_state and frame.is_running:
        title += literal(f" · {say('stepper.running')}", "$primary")
    elif frame.line and not frame.is_running:
        title += literal(f" · {say('stepper.waiting', line=frame.line)}", "$muted")
    return Block(title, fill="on $panel" if frame.is_running else "on $surface")


def _row(row: VariableRow, width: int, say: Translator) -> list[Block]:
    names = ", ".join(row.names)
    mark = Content.styled(f"{CHANGED} ", "$accent") if row.changed else Content("  ")
    name = literal(names.ljust(width), "bold $accent" if row.changed else "$code") + Content.styled(" = ", "$muted")
    value = Content.assemble(*((piece.text, _ROLES[piece.role]) for piece in row.value))
    if row.was:
        was = row.was if len(row.was) <= 24 else row.was[:23] + "…"
        value += literal(f"  {say('stepper.was', value=was)}", "italic $muted")
    if len(names) > width:
        blocks = [Block(name + value, mark, Content("  "))]
    else:
        blocks = [Block(value, mark + name, Content(" " * (mark + name).cell_length))]
    if row.note:
        blocks.append(Block(literal(row.note, _ROLES["same"]), Content.styled("  └ ", "$secondary"), Content("    ")))
    return blocks


def output_blocks(trace: Trace, index: int, since: int, count: int, say: Translator) -> list[Block]:
    """The last `count` lines of the output since the screen was last cleared. Those after step `since` are marked."""
    end = trace.steps[index].printed
    if not end:
        return [Block(literal(f"  {say('stepper.no_output')}", "italic $muted"))]
    new = trace.steps[since].printed if since >= 0 else 0
    clearings = bisect_right(trace.cleared, end - 1)
    top = trace.cleared[clearings - 1] if clearings else 0
    lines = trace.output[max(top, end - count * CHARACTERS_PER_LINE) : end].removesuffix("\n").split("\n")[-count:]
    start = end - len("\n".join(lines)) - (1 if trace.output[end - 1] == "\n" else 0)
    blocks = [Block(Content.styled("  ⋮", "$muted"))] if start > top else []
    for line in lines:
        text, line_end = Content(line), start + len(line)
        # A typed line ends where a line of the output does.
        typed = bisect_left(trace.typed, line_end + 1, key=lambda span: span[1])
        if typed < len(trace.typed) and trace.typed[typed][0] < line_end:
            text = text.stylize("italic underline $code", max(0, trace.typed[typed][0] - start))
        is_new = new < min(line_end + 1, end)
        blocks.append(Block(text, Content.styled(f"{CHANGED} ", "$accent") if is_new else Content("  "), Content("  ")))
        start = line_end + 1
    return blocks
