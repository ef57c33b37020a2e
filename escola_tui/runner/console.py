"""The console: one line of code at a time, with the variables of the lines before."""

import os
import threading
from collections.abc import Callable
from dataclasses import replace

from escola_tui.base.errors import DiskFault
from escola_tui.curriculum.task import Language
from escola_tui.runner.limits import Limit
from escola_tui.runner.live import LiveRun, OnData, execution_of
from escola_tui.runner.outcome import Execution, Halted, Outcome
from escola_tui.runner.process.case_runner import request_for, wait_until_ready
from escola_tui.runner.process.exchange import TrialExchange
from escola_tui.runner.process.folder import Files, as_bytes
from escola_tui.runner.process.pool import POOL
from escola_tui.runner.process.runtimes import RUNTIMES
from escola_tui.runner.process.sandbox import Sandbox

# At these limits the line is interrupted, and the variables stay. At the others the interpreter is killed.
_INTERRUPTS: tuple[Limit, ...] = ("timeout", "too_slow", "output_flood", "stopped")


class LanguageConsole:
    """Keeps one interpreter, started by the first line. Lines run one after another, from any thread."""

    def __init__(self, language: Language) -> None:
        self.language: Language = language
        self._sandbox: Sandbox | None = None
        self._given: dict[str, bytes] = {}
        self._running: LiveRun | None = None
        self._turn = threading.Lock()

    def line(
        self,
        code: str,
        files: Files,
        on_output: Callable[[str], None],
        on_wants_input: Callable[[], None],
        on_data: OnData | None = None,
    ) -> LiveRun:
        """A run of this code, not yet started. It may hold several lines, as a `def` does."""
        return ConsoleLine(self._enter, self.language, code, files, on_output, on_wants_input, on_data)

    def close(self) -> None:
        """Stop the line that is running, and forget the variables. A later line starts afresh."""
        if running := self._running:
            running.stop()
        with self._turn:
            self._discard()

    def _enter(self, line: LiveRun) -> Execution:
        with self._turn:
            self._running = line
            try:
                return self._run(line)
            except BaseException:
                self._discard()
                raise
            finally:
                self._running = None

    def _run(self, line: LiveRun) -> Execution:
        was_lost = self._sandbox is not None and not self._sandbox.is_alive()
        if was_lost:
            self._discard()
        is_new = self._sandbox is None
        if self._sandbox is None:
            self._sandbox = POOL.take(self.language)
            self._sandbox.is_private = True
        sandbox = self._sandbox
        if line.stopping.is_set() or not wait_until_ready(sandbox, line.stopping.is_set):
            return execution_of(Outcome(Halted("stopped")), None, line.case.files)
        try:
            self._update_files(sandbox, line.case.files)
        except DiskFault:
            if is_new:
                raise
            self._discard()  # Windows replaces no file that an earlier line has left open.
            return replace(self._run(line), restarted=True)
        mark = os.urandom(8).hex()
        request = request_for(mark, line.code, line.case, None, line.terminal, line.limits)
        # Where Escola cannot interrupt the harness, that must keep the time itself.
        seconds = None if RUNTIMES[self.language].can_be_interrupted else line.limits.cpu_seconds
        sandbox.send([request | {"console": True, "seconds": seconds}])
        exchange = TrialExchange(sandbox, mark, line.case, line.terminal, line.limits)
        ending = exchange.follow(line.stopping.is_set, _INTERRUPTS)
        if exchange.next == "nothing":
            sandbox.kill()
        execution = execution_of(line.terminal.outcome(ending, {}), sandbox.folder, line.case.files)
        if exchange.next == "nothing":
            self._discard()
        elif execution.error == "file_size":
            try:
                sandbox.folder.reset(line.case.files)
            except DiskFault:
                self._discard()
        return replace(execution, restarted=was_lost or self._sandbox is None)

    def _update_files(self, sandbox: Sandbox, files: Files) -> None:
        """Write only what has changed outside, since the code may still have the rest open."""
        given = {name: as_bytes(content) for name, content in files.items()}
        present = sandbox.folder.files() or {}
        changed = {name: it for name, it in given.items() if it not in (self._given.get(name), present.get(name))}
        sandbox.folder.reset(changed, only=changed.keys() | (self._given.keys() - given.keys()))
        self._given = given

    def _discard(self) -> None:
        sandbox, self._sandbox, self._given = self._sandbox, None, {}
        if sandbox:
            POOL.discard(sandbox)


class ConsoleLine(LiveRun):
    """One line of a console, which is watched, typed to and stopped as any live run is."""

    def __init__(
        self,
        enter: Callable[[LiveRun], Execution],
        language: Language,
        code: str,
        files: Files,
        on_output: Callable[[str], None],
        on_wants_input: Callable[[], None],
        on_data: OnData | None,
    ) -> None:
        super().__init__(language, code, (), files, on_output, on_wants_input, on_data)
        self._enter = enter

    def run(self) -> Execution:
        return self._enter(self)
