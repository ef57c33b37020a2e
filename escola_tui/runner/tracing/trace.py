"""A recorded run: its steps, and the value of everything at any of them.

The harness sends JSON lists of steps on the channel "trace", in order with the output. A step is
`[kind, site, value, variables, objects]`, and then `stack, names` if the call stack has changed:

- a value is the text of a simple one, or the number of an object;
- `variables` is `{call: {name: value or null}}`, and `objects` is `{number: [type, shape, size, items] or null}`.
  Both hold only what has changed. The items of a dictionary or an instance are keys and values in turns.

`["cut", reason]` says that the recording ends before the program does.
"""

import json
import re
import sys
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, Literal, NamedTuple, TypeVar, get_args

from escola_tui.base.text import clean
from escola_tui.curriculum.task import Language
from escola_tui.runner.outcome import Execution, Halted, Raised
from escola_tui.runner.tracing.sites import Site

T = TypeVar("T")
Traced = str | int
"""The text of a simple value, or the number of an object."""
StepKind = Literal["line", "call", "resume", "return", "yield", "await", "error", "end"]
_KINDS = get_args(StepKind)
_TRACED_OR_NONE = (str, int, type(None))
FILE_CALL = "<module>"
_CLEAR_SCREEN = re.compile(r"\x1b\[[23]J|\x1bc")


class Contents(NamedTuple):
    """What a list, a dictionary or another object holds at one step. `items` may be only the first of `size`."""

    type: str
    shape: str
    size: int
    items: list[Traced]


class TraceStep(NamedTuple):
    """A moment of the run. At a step of kind "line", that line has not run yet."""

    kind: StepKind
    site: int
    line: int
    value: Traced | None
    """What is returned, yielded or raised."""
    stack: tuple[int, ...]
    """The calls in progress, from the file's own to the one that is running."""
    waiting_at: tuple[int, ...]
    """The line of each but the last."""
    printed: int
    """The length of the output so far."""


@dataclass
class Trace:
    """A run that can be gone through in any order. It has at least one step, and the last is of kind "end"."""

    language: Language
    code: str
    sites: Mapping[int, Site]
    execution: Execution = field(default_factory=lambda: Execution(""))
    steps: list[TraceStep] = field(default_factory=list)
    output: str = ""
    """As on a terminal: with prompts, errors and what was typed."""
    typed: list[tuple[int, int]] = field(default_factory=list)
    """Where the typed lines stand in `output`."""
    cleared: list[int] = field(default_factory=list)
    """Where in `output` the program cleared the screen."""
    drawn: list[tuple[int, Any]] = field(default_factory=list)
    """The turtle's records, each with the first step that shows it."""
    cut: str = ""
    """The limit, "steps" or "depth", at which the recording ended before the program did."""
    call: str = ""
    """What a case runs after the file, if anything."""
    call_step: int | None = None
    """Its first step, if the run got that far."""
    names: dict[int, str] = field(default_factory=dict)
    """Of each call's function."""
    following: dict[int, int] = field(default_factory=dict)
    """For a step, the next one of the same call."""
    variables: dict[int, dict[str, list[tuple[int, Traced | None]]]] = field(default_factory=dict)
    objects: dict[int, list[tuple[int, Any]]] = field(default_factory=dict)
    """Like `variables`, each change with its step, so that no step is slower to reach than another."""

    @property
    def has_started(self) -> bool:
        """False for code with a syntax error, or with nothing to record: its only step is the end."""
        return bool(self.names)

    @property
    def is_endless(self) -> bool:
        """Whether the program outlasted the recording and never ended by itself."""
        return self.cut == "steps" and isinstance(self.execution.ending, Halted)

    def is_in_case(self, index: int) -> bool:
        """Whether the file has run to its end by this step, and a case's call has begun."""
        return self.call_step is not None and index >= self.call_step

    def variables_at(self, call: int, index: int) -> dict[str, Traced]:
        values = ((name, _latest(changes, index)) for name, changes in self.variables.get(call, {}).items())
        return {name: value for name, value in values if value is not None}

    def contents_at(self, number: int, index: int) -> Contents | None:
        """None for an object that is not yet there, or is beyond what was recorded."""
        found = _latest(self.objects.get(number, []), index)
        return Contents(*found) if found else None

    def drawn_by(self, index: int) -> list[Any]:
        """The turtle's records up to a step. The end has them all, unless the recording was cut."""
        if index == len(self.steps) - 1 and not self.cut:
            index = sys.maxsize
        return [record for _, record in self.drawn[: bisect_right(self.drawn, index, key=itemgetter(0))]]

    def visit(self, line: int, count: int = 1) -> int | None:
        """The step at which a line is about to run for the nth time, or for the last if it runs fewer.

        In a case's call, the times that the file itself ran the line before don't count.
        """
        visits = [index for index, step in enumerate(self.steps) if step.line == line and self._starts_line(index)]
        visits = [index for index in visits if self.is_in_case(index)] or visits
        return visits[min(max(count, 1), len(visits)) - 1] if visits else None

    def over(self, index: int) -> int:
        """The next step of the same call, past any calls that this one makes."""
        if self.steps[index].kind in ("return", "yield", "await"):
            return index + 1
        return self.following.get(index, len(self.steps) - 1)

    def out(self, index: int) -> int:
        """The step at which the running call ends or pauses. From there, the next."""
        at = index
        while self.steps[at].kind not in ("return", "yield", "await") and at in self.following:
            at = self.following[at]
        return at if at > index else min(index + 1, len(self.steps) - 1)

    def again(self, index: int) -> int | None:
        """The next time that the run is at this same place."""
        here = self.steps[index][:2]
        return next((at for at in range(index + 1, len(self.steps)) if self.steps[at][:2] == here), None)

    def _starts_line(self, index: int) -> bool:
        step = self.steps[index]
        if step.kind == "call":
            # A function that is one expression has no other step before its result.
            return self.steps[self.following.get(index, index)].kind != "line"
        # A JavaScript `for` has several sites on its line, and only the one that starts a round counts.
        site = self.sites.get(step.site)
        return step.kind == "line" and not (site and site.action in ("loop", "advance"))


def _latest(changes: list[tuple[int, T]], index: int) -> T | None:
    count = bisect_right(changes, index, key=itemgetter(0))
    return changes[count - 1][1] if count else None


def _require_step(kind: object, site: object, value: object, variables: object, objects: object) -> None:
    """Refuse a step that could not be shown. The student's code can reach the sender, so it may be anything."""
    is_step = kind in _KINDS and isinstance(site, int) and isinstance(value, _TRACED_OR_NONE)
    if not (is_step and isinstance(variables, dict) and isinstance(objects, dict)):
        raise ValueError("not a step")
    for changed in variables.values():
        if not (isinstance(changed, dict) and all(isinstance(now, _TRACED_OR_NONE) for now in changed.values())):
            raise ValueError("not variables")
    for contents in objects.values():
        match contents:
            case None:
                pass
            case [str(), "list" | "tuple" | "set", int(), list(items)] if _are_traced(items):
                pass
            case [str(), "dict" | "map" | "fields", int(), list(items)] if _are_traced(items) and len(items) % 2 == 0:
                pass
            case _:
                raise ValueError("not an object")


def _are_traced(items: list[object]) -> bool:
    return set(map(type, items)) <= {str, int}


class TraceBuilder:
    """Puts a trace together from what the sandbox sends, as it comes."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self._output: list[str] = []
        self._printed = 0
        self._stack: tuple[int, ...] = ()
        self._waiting_at: tuple[int, ...] = ()
        self._last_step: dict[int, int] = {}

    def add_output(self, text: str, *, typed: bool = False) -> None:
        if self.trace.cut:
            return
        start = self._printed
        for number, part in enumerate(_CLEAR_SCREEN.split(text)):
            if number:
                self.trace.cleared.append(self._printed)
            self._output.append(clean(part))
            self._printed += len(self._output[-1])
        if typed:
            self.trace.typed.append((start, self._printed))

    def add_drawing(self, record: Any) -> None:
        self.trace.drawn.append((len(self.trace.steps), record))

    def begin_call(self) -> None:
        if not self.trace.cut:
            self.trace.call_step = len(self.trace.steps)

    def add_steps(self, batch: str) -> None:
        trace, steps, last_step = self.trace, self.trace.steps, self._last_step
        has_sites = trace.language != "python"
        for record in json.loads(batch):
            if record[0] == "cut":
                if not steps or record[1] not in ("steps", "depth"):
                    raise ValueError("not a cut")
                trace.cut = record[1]
                return
            kind, site, value, variables, objects, *stack = record
            _require_step(kind, site, value, variables, objects)
            index = len(steps)
            if stack:
                self._change_stack(*stack)
            for call, changed in variables.items():
                known = trace.variables.setdefault(int(call), {})
                for name, now in changed.items():
                    known.setdefault(name, []).append((index, now))
            for number, contents in objects.items():
                trace.objects.setdefault(int(number), []).append((index, contents))
            top = self._stack[-1]
            if top in last_step:
                trace.following[last_step[top]] = index
            last_step[top] = index
            line = trace.sites[site].line if has_sites else site
            steps.append(TraceStep(kind, site, line, value, self._stack, self._waiting_at, self._printed))

    def finish(self, execution: Execution) -> Trace:
        """Make the last step the end, at the place and with the variables of whatever ended the run."""
        trace, steps, ending = self.trace, self.trace.steps, execution.ending
        trace.execution, trace.output = execution, "".join(self._output)
        line = getattr(ending, "line", None) or 0
        if trace.cut:
            steps[-1] = steps[-1]._replace(kind="end")
        elif not steps:
            steps.append(TraceStep("end", 0, line, None, (), (), self._printed))
        elif steps[-1].kind != "end":
            steps.append(steps[-1]._replace(kind="end", value=None, printed=self._printed))
        else:
            # An error that nothing catches is met again in each caller. Only where it began is worth a step.
            while isinstance(ending, Raised) and len(steps) > 1 and steps[-2].kind == "error":
                line = steps[-2].line
                steps.pop()
            steps[-1] = steps[-1]._replace(kind="end", line=line, value=None, printed=self._printed)
        last = len(steps) - 1
        trace.following = {index: min(after, last) for index, after in trace.following.items() if index < last}
        if trace.call_step is not None:
            trace.call_step = min(trace.call_step, last)
        return trace

    def _change_stack(self, stack: list[int], names: dict[str, str]) -> None:
        steps, last_step = self.trace.steps, self._last_step
        if not (isinstance(names, dict) and all(isinstance(name, str) for name in names.values())):
            raise ValueError("not the names of calls")
        self.trace.names.update((int(call), name) for call, name in names.items())
        if not (stack and self.trace.names.keys() >= set(stack)):
            raise ValueError("not a stack")
        self._stack = tuple(stack)
        self._waiting_at = tuple(steps[last_step[call]].line if call in last_step else 0 for call in stack[:-1])
