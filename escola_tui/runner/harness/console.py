"""The Python console: one line after another, all with the same variables."""

import sys

from escola_tui.runner.harness import reach
from escola_tui.runner.harness.built_ins import built_ins_for
from escola_tui.runner.harness.trial import Trial, with_value
from escola_tui.runner.harness.wire import keyboard, receive

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_LONGEST_VALUE = 10_000


class ConsoleTrial(Trial):
    """A trial that never ends: each request adds a line to it."""

    def __init__(self, request: "dict[str, Any]") -> None:
        super().__init__(request | {"code": ""})
        self.level = reach.ANYTHING
        self.lines = 0
        self.prepare()

    def enter(self, request: "dict[str, Any]") -> None:
        self.request, self.forced_end, self.interruptions = request, None, 0
        self.wire.mark, self.wire.eager, self.wire.is_muted = request["mark"], request["eager"], False
        # A name of its own, so that an error in an earlier line's function is not blamed on that line of this one.
        self.lines += 1
        self.file = f"<console-{self.lines}>"
        self.built_ins["input"] = built_ins_for(self.wire, self.give_up)["input"]
        sys.stdin = keyboard(self.wire, None)
        self.finder.forget_changed()
        end = self.attempt(self.execute)
        self.report(end, "nothing" if end.get("limit") == "memory" else "request")

    def execute(self) -> "dict[str, Any]":
        value = None
        for part in with_value(self.request["code"], self.file):
            value = eval(part, self.names)
        if value is None:
            return {}
        self.built_ins["_"] = value
        text = repr(value)
        return {"shown": text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"}


def serve_console(first: "dict[str, Any]") -> None:
    trial = ConsoleTrial(first)
    trial.enter(first)
    while True:
        # An answer to a line that was interrupted while it read may still be on its way.
        if isinstance(message := receive(), list):
            trial.enter(message[0])
