"""Where a run of the student's code first parts from a run of its repair."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from escola_tui.curriculum.task import Case, Task
from escola_tui.diagnosis.changes import LineChange
from escola_tui.diagnosis.source.alignment import pairs_between
from escola_tui.runner.outcome import Raised
from escola_tui.runner.tracing.recording import TracedRun
from escola_tui.runner.tracing.trace import Trace, Traced

_MOST_STEPS = 1500
_OF_NAMES = {"NameError", "ReferenceError"}
_BRACKETS = {"list": ("[", "]"), "Array": ("[", "]"), "tuple": ("(", ")"), "set": ("{", "}")}


class Moment(NamedTuple):
    """A line that is about to run, or with line 0 the end of a call or of the program."""

    line: int
    values: Mapping[str, str]
    output: str


@dataclass(frozen=True)
class Divergence:
    """The change that first matters on a case, and the two runs."""

    change: LineChange
    own: Sequence[Moment]
    repaired: Sequence[Moment]
    """With the student's line numbers, and a negative one for a new line."""
    at: int | None
    """The moment of the student's run at which to look."""
    parts_at_once: bool
    """Whether the two runs go on to different lines from that moment."""
    is_endless: bool
    error_line: int | None
    """Where the student's run raises an error that its values may explain, if it does."""

    @property
    def visit(self) -> int:
        if self.at is None:
            return 1
        return sum(moment.line == self.own[self.at].line for moment in self.own[: self.at + 1])


def divergence_of(task: Task, code: str, repaired: str, case: Case, changes: Sequence[LineChange]) -> Divergence:
    numbers = {
        pair.new.number: pair.old.number
        for pair in pairs_between(code, repaired, task.language)
        if pair.old and pair.new
    }
    numbers |= {change.new.number: change.old.number for change in changes if change.old and change.new}
    trace = _trace(task, code, case)
    own = _moments(trace)
    theirs = [each._replace(line=numbers.get(each.line, -each.line)) for each in _moments(_trace(task, repaired, case))]
    known = set(numbers.values()) | {0}
    # Lines that only one of the programs has show themselves by what they do.
    shared_own = [at for at, moment in enumerate(own) if moment.line in known]
    shared_theirs = [at for at, moment in enumerate(theirs) if moment.line in known]
    both = list(zip(shared_own, shared_theirs, strict=False))
    after_all = (both[-1][0] + 1, both[-1][1] + 1) if both else (len(own), len(theirs))
    mine, other = next(((i, j) for i, j in both if _differ(own[i], theirs[j])), after_all)
    change, at = _culprit(changes, own, theirs, mine, other)
    parts = (
        at is not None and at + 1 == mine < len(own) and other < len(theirs) and own[mine].line != theirs[other].line
    )
    ending = trace.execution.ending
    error_line = ending.line if isinstance(ending, Raised) and not _OF_NAMES & set(ending.kinds) else None
    return Divergence(change, own, theirs, at, parts, trace.is_endless, error_line)


def _culprit(
    changes: Sequence[LineChange], own: Sequence[Moment], theirs: Sequence[Moment], mine: int, other: int
) -> tuple[LineChange, int | None]:
    """The changed line that ran last before the runs parted, or else the one that was about to."""
    by_own = {change.old.number: change for change in changes if change.old}
    by_theirs = {-change.new.number: change for change in changes if change.new and not change.old}
    last = next((at for at in range(min(mine, len(own) - 1), -1, -1) if own[at].line), None)
    for back in (1, 0, *range(2, max(mine, other) + 1)):
        if 0 <= mine - back < len(own) and own[mine - back].line in by_own:
            return by_own[own[mine - back].line], mine - back
        if 0 <= other - back < len(theirs):
            line = theirs[other - back].line
            if change := by_theirs.get(line) or (by_own.get(line) if back == 0 else None):
                return change, last
    return changes[0], last


def _differ(one: Moment, other: Moment) -> bool:
    if (one.line, one.output) != (other.line, other.output):
        return True
    return any(other.values.get(name, value) != value for name, value in one.values.items())


def _trace(task: Task, code: str, case: Case) -> Trace:
    return TracedRun(task.language, code, (), {}, lambda _: None, lambda: None, case=case, entry=task.entry).run()


def _moments(trace: Trace) -> list[Moment]:
    moments = []
    first = trace.call_step or 0
    for index in range(first, min(len(trace.steps), first + _MOST_STEPS)):
        step = trace.steps[index]
        site = trace.sites.get(step.site)
        starts_line = step.kind == "line" and not (site and site.action in ("loop", "advance"))
        if starts_line or step.kind in ("return", "end"):
            variables = trace.variables_at(step.stack[-1], index) if step.stack else {}
            values = {name: _written(trace, value, index) for name, value in variables.items()}
            if step.value is not None:
                values["return"] = _written(trace, step.value, index)
            moments.append(Moment(step.line if starts_line else 0, values, trace.output[: step.printed]))
    return moments


def _written(trace: Trace, value: Traced, index: int, depth: int = 0) -> str:
    """The value as code. What cannot be written so starts with `<`."""
    if isinstance(value, str):
        return value
    contents = trace.contents_at(value, index)
    if contents is None or depth > 2:
        return "…"
    items = [_written(trace, item, index, depth + 1) for item in contents.items]
    if contents.type in _BRACKETS and (items or contents.type != "set"):
        opener, closer = _BRACKETS[contents.type]
        comma = "," if contents.type == "tuple" and len(items) == 1 else ""
        return f"{opener}{', '.join(items)}{comma}{closer}"
    if contents.type in ("dict", "Object"):
        return "{" + ", ".join(f"{key}: {item}" for key, item in zip(items[::2], items[1::2], strict=False)) + "}"
    return f"<{contents.type} {' '.join(items)}>"
