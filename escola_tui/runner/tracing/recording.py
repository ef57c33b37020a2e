"""A run in the sandbox that is recorded for the stepper."""

import opcode
import re
import time
from collections.abc import Callable, Sequence
from typing import Any

from escola_tui.curriculum.task import Case, Language
from escola_tui.runner.limits import Limits
from escola_tui.runner.live import LiveRun, LiveTerminal, OnData
from escola_tui.runner.process.case_runner import program
from escola_tui.runner.process.folder import Files
from escola_tui.runner.process.terminal import Terminal
from escola_tui.runner.swaps import code_for
from escola_tui.runner.tracing.sites import Site, python_sites
from escola_tui.runner.tracing.trace import Trace, TraceBuilder
from escola_tui.runner.values import call_as_shown

LIMITS = {
    "steps": 6000,
    "depth": 200,
    # How many objects may be looked at in all, which keeps a run with much data within its time.
    "work": 500_000,
    # At each step: the objects, the items of each, and the characters of a text.
    "objects": 120,
    "items": 50,
    "characters": 120,
}
# How long a program may go on once the recording is over, before it is taken for endless.
GRACE_SECONDS = 1.0
# What the instruction at which a Python frame stops says about why. Each version has only some of these.
_OPERATIONS = {
    "return": ("RETURN_VALUE", "RETURN_CONST"),
    "yield": ("YIELD_VALUE", "RESUME"),
    "loop": ("FOR_ITER", "END_FOR", "SEND", "END_SEND", "END_ASYNC_FOR"),
}


class TracedRun:
    """Like a `LiveRun`, but it gives a `Trace`. With `stdin` or a `case`, nobody types and nothing is shown live."""

    def __init__(
        self,
        language: Language,
        code: str,
        argv: Sequence[str],
        files: Files,
        on_output: Callable[[str], None],
        on_wants_input: Callable[[], None],
        on_data: OnData | None = None,
        *,
        stdin: str | None = None,
        case: Case | None = None,
        entry: str | None = None,
    ) -> None:
        self._language: Language = language
        code = code_for(language, code, case) if case else code
        self._code = re.sub(r"\r\n?", "\n", code.removeprefix("\ufeff"))
        self._live = live = LiveRun(language, self._code, argv, files, on_output, on_wants_input)
        self._terminal: _RecordingTerminal
        if case is None and stdin is None:
            self._terminal = _RecordingLiveTerminal(on_output, on_wants_input, on_data)
        else:
            live.case, live.entry = case or program(tuple(argv), stdin or "", files), entry
            self._terminal = _RecordingTerminal(live.case.stdin)
        live.terminal = self._terminal

    def run(self) -> Trace:
        live = self._live
        sites, options = _prepare(self._language, self._code)
        live.options = {"trace": {"limits": LIMITS, **options}}
        call = call_as_shown(live.case, live.entry, self._language)
        builder = TraceBuilder(Trace(self._language, self._code, sites, call=call))
        self._terminal.record(builder, live.stop)
        return builder.finish(live.run())

    def send(self, line: str) -> None:
        self._live.send(line)

    def close_input(self) -> None:
        self._live.close_input()

    def stop(self) -> None:
        self._live.stop()


def _prepare(language: Language, code: str) -> tuple[dict[int, Site], dict[str, object]]:
    """The code's sites, and what the harness needs to record it."""
    if language == "python":
        known = opcode.opmap
        operations = {known[name]: kind for kind, names in _OPERATIONS.items() for name in names if name in known}
        return python_sites(code), {"operations": operations}
    from escola_tui.runner.tracing.instrument import instrument

    made = instrument(code)
    options = {"pieces": made.pieces, "scopes": made.scopes, "functions": made.functions, "assigned": made.assigned}
    return dict(enumerate(made.sites)), dict(options)


class _RecordingTerminal(Terminal):
    """Hands the steps, the output and the input to a `TraceBuilder`, in the order in which they happened."""

    def record(self, builder: TraceBuilder, stop: Callable[[], None]) -> None:
        self._builder, self._stop_run = builder, stop
        self._busy_since = time.monotonic()

    def data(self, channel: str, payload: Any) -> None:
        if channel == "trace":
            self._builder.add_steps(payload)
            self._busy_since = time.monotonic()
            return
        if channel == "draw":
            self._builder.add_drawing(payload)
        super().data(channel, payload)

    def write(self, stream: str, text: str, limits: Limits) -> bool:
        self._builder.add_output(text[: limits.characters])
        return super().write(stream, text, limits)

    def read(self, seconds: float) -> str | None:
        if line := super().read(seconds):
            self._builder.add_output(line.removesuffix("\n") + "\n", typed=True)
        if self.is_live:
            self._busy_since = time.monotonic()
        return line

    def begin_call(self) -> None:
        super().begin_call()
        self._builder.begin_call()

    def flush(self) -> None:
        super().flush()
        if self._builder.trace.cut and time.monotonic() - self._busy_since > GRACE_SECONDS:
            self._stop_run()


class _RecordingLiveTerminal(_RecordingTerminal, LiveTerminal):
    """The same, with someone at the keyboard."""
