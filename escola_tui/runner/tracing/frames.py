"""The call stack at one step, with each call's variables."""

from collections import Counter
from dataclasses import dataclass

from escola_tui.base.text import clean
from escola_tui.base.translator import Translator
from escola_tui.runner.tracing.trace import FILE_CALL, Contents, Trace, Traced
from escola_tui.runner.tracing.values import Home, Piece, ValueWriter

# Of a deep stack, the file and this many of the latest calls are shown.
MAX_CALLS = 7


@dataclass
class VariableRow:
    """A value, with all the names that one call has for it."""

    names: list[str]
    value: list[Piece]
    changed: bool
    was: str = ""
    """The simple value that it had before."""
    note: str = ""
    """That several names share it, in words."""


@dataclass
class CallFrame:
    """A call in progress, or the file itself."""

    title: str
    line: int
    """Where it runs or waits, or 0 for a file that has run to its end."""
    is_running: bool
    rows: list[VariableRow]
    hidden_before: int = 0
    """How many calls are left out between this one and the one before it in the list."""


def frames_at(trace: Trace, index: int, say: Translator, since: int | None = None) -> list[CallFrame]:
    """The running call first. What differs from the step `since`, by default the one before, is marked as changed."""
    since = index - 1 if since is None else since
    step = trace.steps[index]
    lines = dict(zip(step.stack, (*step.waiting_at, step.line), strict=False))
    if step.waiting_at and trace.is_in_case(index):
        lines[step.stack[0]] = 0
    calls = list(reversed(step.stack))
    hidden = max(0, len(calls) - MAX_CALLS - 1)
    if hidden:
        calls = [*calls[:MAX_CALLS], calls[-1]]
    titles = _titles(trace, step.stack, say)
    variables = {call: trace.variables_at(call, index) for call in calls}
    writer = ValueWriter(trace, index, since, say)
    # An object with a name of its own is written beside that name, and not inside whatever holds it.
    for call, values in variables.items():
        writer.reserve(titles[call], values)
    frames = []
    for call in calls:
        before = trace.variables_at(call, since)
        rows = [
            _row(names, value, before, titles[call], writer, say) for names, value in _grouped(variables[call], writer)
        ]
        frames.append(CallFrame(titles[call], lines[call], call == calls[0], rows))
    if hidden:
        frames[-1].hidden_before = hidden
    return frames


def _titles(trace: Trace, stack: tuple[int, ...], say: Translator) -> dict[int, str]:
    """Calls of one function are told apart by a number, from the outermost."""
    totals = Counter(trace.names[call] for call in stack)
    plain = {name: _title(name, say) for name in totals}
    titles, met = {}, Counter[str]()
    for call in stack:
        name = trace.names[call]
        met[name] += 1
        titles[call] = f"{plain[name]} #{met[name]}" if totals[name] > 1 else plain[name]
    return titles


def _title(name: str, say: Translator) -> str:
    if name == FILE_CALL:
        return say("stepper.file")
    if name == "<lambda>":
        return "lambda"
    if name == "=>":
        return say("stepper.unnamed")
    return say("stepper.comprehension") if name.startswith("<") else clean(name)


def _row(
    names: list[str], value: Traced, before: dict[str, Traced], title: str, writer: ValueWriter, say: Translator
) -> VariableRow:
    changed = any(before.get(name) != value for name in names) or writer.has_changed_inside(value)
    row = VariableRow([clean(name) for name in names], [], changed)
    home = writer.homes.get(value)
    if home and home.call != title:
        sentence = say(f"stepper.same_{_noun(writer.contents(value))}", name=home.path, call=home.call)
        row.value = [Piece(clean(sentence), "same")]
        return row
    row.value = writer.write(value, Home(title, names[0], names[0]))
    old = before.get(names[0])
    if len(names) > 1:
        row.note = say(f"stepper.one_{_noun(writer.contents(value))}", count=len(names))
    elif isinstance(old, str) and old != value:
        row.was = writer.text(old)
    return row


def _grouped(values: dict[str, Traced], writer: ValueWriter) -> list[tuple[list[str], Traced]]:
    """Names of one object together, and functions, classes and modules after the data."""
    groups: dict[Traced, tuple[list[str], Traced]] = {}
    for name, value in values.items():
        groups.setdefault(value if value in writer.homes else name, ([], value))[0].append(name)
    return sorted(groups.values(), key=lambda group: str(group[1]).startswith(("<function", "<class", "<module")))


def _noun(contents: Contents | None) -> str:
    if contents and contents.type == "Array":
        return "array"
    return contents.shape if contents and contents.shape in ("list", "dict", "set") else "object"
