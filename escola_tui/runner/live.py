"""Run: the student's program with its output as it comes, and a keyboard."""

import queue
import re
import time
from collections.abc import Callable, Sequence
from threading import Event
from typing import Any

from escola_tui.curriculum.task import Language
from escola_tui.runner.escapes import for_screen, split_unfinished
from escola_tui.runner.limits import LIVE
from escola_tui.runner.outcome import Execution, Halted, Outcome
from escola_tui.runner.process.case_runner import CaseRunner, program
from escola_tui.runner.process.folder import Files, Folder, as_bytes
from escola_tui.runner.process.terminal import Terminal

REDRAW_SECONDS = 0.04
STILL_ASKING_SECONDS = 0.5

OnData = Callable[[str, Any], None]
"""Takes a channel's name and one payload."""


class LiveRun:
    """One run of a program that someone watches and types to.

    `run` blocks and calls back from its own thread. The other methods are safe from any thread at any time.
    `files` are in its folder at the start: those kept from earlier runs, and the programs that it may import.
    """

    def __init__(
        self,
        language: Language,
        code: str,
        argv: Sequence[str],
        files: Files,
        on_output: Callable[[str], None],
        on_wants_input: Callable[[], None],
        on_data: OnData | None = None,
    ) -> None:
        self.language: Language = language
        self.code = code
        self.case = program(tuple(argv), "", files)
        self.entry: str | None = None
        self.options: dict[str, Any] | None = None
        self.limits = LIVE
        self.live_terminal = LiveTerminal(on_output, on_wants_input, on_data)
        self.terminal: Terminal = self.live_terminal
        self.outcome: Outcome | None = None
        self.stopping = Event()

    def run(self) -> Execution:
        with CaseRunner(self.language, self.limits, self.stopping) as case_runner:
            self.outcome = case_runner.run(self.code, self.case, self.entry, self.terminal, self.options)
            return execution_of(self.outcome, case_runner.folder, self.case.files)

    def send(self, line: str) -> None:
        for part in re.split(r"\r\n?|\n", line.removesuffix("\n")):
            self._typed().put(part + "\n")

    def close_input(self) -> None:
        self._typed().put(None)

    def stop(self) -> None:
        self.stopping.set()

    def _typed(self) -> "queue.SimpleQueue[str | None]":
        return (self.terminal if isinstance(self.terminal, LiveTerminal) else self.live_terminal).typed


def execution_of(outcome: Outcome, folder: Folder | None, given: Files) -> Execution:
    """The run's result. If it wrote more than it may, the files are those that it was given."""
    ending = outcome.ending
    was_too_much = isinstance(ending, Halted) and ending.limit == "file_size"
    files = folder.files() if folder and not was_too_much else None
    if files is None:
        files = {name: as_bytes(content) for name, content in given.items()}
        if folder and not isinstance(ending, Halted):
            ending = Halted("file_size")
    return Execution(outcome.stdout, ending, outcome.data, files)


class LiveTerminal(Terminal):
    """Shows the output a few times a second, and gives the lines that someone types."""

    is_live = True

    def __init__(
        self, on_output: Callable[[str], None], on_wants_input: Callable[[], None], on_data: OnData | None = None
    ) -> None:
        super().__init__()
        self.typed: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._on_output, self._on_wants_input, self._on_data = on_output, on_wants_input, on_data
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
        if line:
            self.allow_more_output()
        return line

    def data(self, channel: str, payload: Any) -> None:
        super().data(channel, payload)
        if self._on_data:
            self._on_data(channel, payload)

    def show(self, text: str) -> None:
        self._undrawn.append(text)

    def flush(self) -> None:
        if self._undrawn and time.monotonic() - self._drawn_at >= REDRAW_SECONDS:
            self.draw()

    def draw(self) -> None:
        finished, rest = split_unfinished("".join(self._undrawn))
        self._undrawn = [rest] if rest else []
        if ready := for_screen(finished):
            self._drawn_at = time.monotonic()
            self._on_output(ready)

    def close(self) -> None:
        self.draw()
