"""Run: the student's program with its output as it comes, and a keyboard."""

import queue
import re
import time
from collections.abc import Callable, Mapping, Sequence
from threading import Event

from escola_tui.base.text import clean
from escola_tui.curriculum.task import Language
from escola_tui.runner.limits import LIVE
from escola_tui.runner.outcome import Execution
from escola_tui.runner.process.case_runner import CaseRunner, program
from escola_tui.runner.process.terminal import Terminal

REDRAW_SECONDS = 0.04
STILL_ASKING_SECONDS = 0.5
# The start of an escape sequence or of a CRLF, whose rest may come with the next write.
_UNFINISHED = re.compile(r"(?:\x1b(?:\[[0-?]{0,30}|\][^\x07\x1b\n]{0,200})?|\r)\Z")


class LiveRun:
    """One run of a program that someone watches and types to.

    `run` blocks and calls back from its own thread. The other methods are safe from any thread at any time.
    """

    def __init__(
        self,
        language: Language,
        code: str,
        argv: Sequence[str],
        files: Mapping[str, str],
        on_output: Callable[[str], None],
        on_wants_input: Callable[[], None],
    ) -> None:
        self._language: Language = language
        self._code = code
        self._case = program(tuple(argv), "", files)
        self._terminal = _LiveTerminal(on_output, on_wants_input)
        self._stop = Event()

    def run(self) -> Execution:
        with CaseRunner(self._language, LIVE, self._stop) as case_runner:
            outcome = case_runner.run(self._code, self._case, terminal=self._terminal)
        self._terminal.draw()
        return Execution(outcome.stdout, outcome.ending)

    def send(self, line: str) -> None:
        for part in re.split(r"\r\n?|\n", line.removesuffix("\n")):
            self._terminal.typed.put(part + "\n")

    def close_input(self) -> None:
        self._terminal.typed.put(None)

    def stop(self) -> None:
        self._stop.set()


class _LiveTerminal(Terminal):
    is_live = True

    def __init__(self, on_output: Callable[[str], None], on_wants_input: Callable[[], None]) -> None:
        super().__init__()
        self.typed: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._on_output, self._on_wants_input = on_output, on_wants_input
        self._undrawn: list[str] = []
        self._drawn_at = 0.0
        self._closed = False
        self._asked_at: float | None = None

    def is_waiting(self) -> bool:
        # Node asks again and again, so that its timers go on. If it has stopped asking, it is busy with something else.
        return self._asked_at is not None and time.monotonic() - self._asked_at < STILL_ASKING_SECONDS

    def read(self, seconds: float) -> str | None:
        if self._closed:
            return None
        self.draw()
        if self.typed.empty() and self._asked_at is None:
            self._on_wants_input()
        self._asked_at = time.monotonic()
        try:
            line = self.typed.get(timeout=seconds)
        except queue.Empty:
            return ""
        self._asked_at, self._closed = None, line is None
        return line

    def show(self, text: str) -> None:
        self._undrawn.append(text)

    def flush(self) -> None:
        if time.monotonic() - self._drawn_at >= REDRAW_SECONDS:
            self.draw()

    def draw(self) -> None:
        text = "".join(self._undrawn)
        unfinished = _UNFINISHED.search(text, max(0, len(text) - 256))
        cut = unfinished.start() if unfinished else len(text)
        self._undrawn = [text[cut:]]
        if ready := clean(text[:cut]):
            self._drawn_at = time.monotonic()
            self._on_output(ready)
