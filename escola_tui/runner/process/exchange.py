"""One trial as Escola follows it: reads the harness's records, answers them, and says how it ended."""

import os
import re
import time
from collections.abc import Callable
from typing import Any, Literal

from escola_tui.base.errors import DiskFault
from escola_tui.curriculum.task import Case
from escola_tui.runner.limits import DATA_SIZE, Limit, Limits
from escola_tui.runner.outcome import Ending, Exited, Finished, Halted, Missing, Origin, Raised, Returned
from escola_tui.runner.process.sandbox import Sandbox
from escola_tui.runner.process.terminal import Terminal
from escola_tui.runner.process.watch import TICK, LimitWatch
from escola_tui.runner.values import from_shape

# How long an interrupted harness has to end the trial, before it is killed.
_GRACE_SECONDS = 1.0
_OUT_OF_MEMORY = re.compile(
    rb"out of memory|MemoryError|bad_alloc|Allocation failed|invalid size error|invalid (array|table) (length|size)",
    re.IGNORECASE,
)


class TrialExchange:
    """Follows one request to its end. Afterwards `next` is what the harness can do, as its package describes."""

    def __init__(self, sandbox: Sandbox, mark: str, case: Case, terminal: Terminal, limits: Limits) -> None:
        self.next: Literal["batch", "request", "nothing"] = "nothing"
        self.wants_retry = False
        """Whether the harness gave up by the clock, on a computer too busy to have given the code its time."""
        self._sandbox, self._mark, self._case, self._terminal, self._limits = sandbox, mark, case, terminal, limits
        self._watch = LimitWatch(sandbox, limits, terminal)
        self._received_before = sandbox.received
        self._end: dict[str, Any] | None = None
        self._is_forked = self._is_over = self._owes_line = self._was_asked_to_detach = False

    def follow(self, is_stopped: Callable[[], bool], interrupts: tuple[Limit, ...] = ()) -> Ending:
        """At the limits in `interrupts` the harness is asked to end the trial. At any other it must be killed."""
        ending = self._follow(is_stopped, interrupts)
        if isinstance(ending, Halted) and ending.limit == "timeout" and self._watch.was_filling_memory():
            return Halted("memory", ending.line)
        return ending

    def _follow(self, is_stopped: Callable[[], bool], interrupts: tuple[Limit, ...]) -> Ending:
        try:
            try:
                limit = self._until_over(is_stopped)
            finally:
                self._watch.leave_slot()
            if limit is None:
                return self._ending()
            if limit in interrupts and self._sandbox.interrupt() and self._ends_in_time():
                ending = self._ending()
                return Halted(limit, ending.line if isinstance(ending, Halted) and limit != "stopped" else None)
            return Halted(limit)
        except (ValueError, TypeError, LookupError, RecursionError):
            self.next = "nothing"
            return Halted("crash")  # The code has broken the harness that it shares a process with.

    def _until_over(self, is_stopped: Callable[[], bool]) -> Limit | None:
        while not is_stopped():
            record = self._sandbox.receive(self._mark, 0 if self._owes_line else TICK)
            if record is None:
                return self._cause_of_death()
            if record and (limit := self._take(record)):
                return limit
            if self._is_over:
                return None
            if self._owes_line and (line := self._terminal.read(TICK)) != "":
                self._answer(line)
            self._terminal.flush()
            if limit := self._watch.exceeded():
                return limit
        return "stopped"

    def _ends_in_time(self) -> bool:
        """Wait for the end of an interrupted trial, and drop what it still prints."""
        if self._owes_line:
            self._sandbox.send(None)
        patience = time.monotonic() + _GRACE_SECONDS
        while not self._is_over and time.monotonic() < patience:
            record = self._sandbox.receive(self._mark, TICK)
            if record is None:
                break
            if record[:1] == ["read"]:
                self._sandbox.send(None)
            elif record[:1] in (["end"], ["gone"], ["data"]):
                self._take(record)
        return self._is_over

    def _take(self, record: list[Any]) -> Limit | None:
        terminal, sandbox = self._terminal, self._sandbox
        match record:
            case ["out" | "err" | "prompt" as stream, str(text)]:
                self._watch.note_output()
                if not terminal.write(stream, text, self._limits):
                    return "output_flood"
            case ["end", dict(end)]:
                self._end, self._is_over = end, not self._is_forked
            case ["took"]:
                terminal.read(0)
            case ["read", True]:
                self._owes_line = True
            case ["read", False]:
                self._answer(terminal.read(0))
            case ["call"] if not terminal.called:
                # The file's own trial calls have had their turn: the case starts from its own input and files.
                terminal.begin_call()
                if self._case.files or self._case.files_after:
                    self._restore_files()
            case ["detached"] if self._was_asked_to_detach:
                self._restore_files()
            case ["data", str(channel), payload]:
                if sandbox.received - self._received_before > DATA_SIZE:
                    return "output_flood"
                self._watch.note_output()
                terminal.data(channel, payload)
            case ["unchecked"]:
                sandbox.is_private = True
            case ["process", int(pid)] if not self._is_forked:
                self._is_forked = True
                self._watch.follow(pid)
            case ["gone"]:
                self._is_over = True
            case _:
                raise ValueError("not a record")
        return None

    def _restore_files(self) -> None:
        """Put the case's files back. Where one that the code has left open stays, the harness detaches it first."""
        folder, names = self._sandbox.folder, {*self._case.files, *self._case.files_after}
        try:
            folder.reset(self._case.files, only=names)
        except DiskFault:
            if self._was_asked_to_detach:
                raise
            self._was_asked_to_detach = True
            self._sandbox.send([name for name in names if os.path.lexists(folder.path / name)])
        else:
            self._sandbox.send(None)

    def _answer(self, line: str | None) -> None:
        self._owes_line = False
        self._sandbox.send(line)
        if line:
            self._watch.note_typing()

    def _cause_of_death(self) -> Limit:
        return "memory" if _OUT_OF_MEMORY.search(self._sandbox.noise) else "crash"

    def _ending(self) -> Ending:
        end = self._end
        if end is None:
            return Halted(self._cause_of_death())
        ending = _ending(end)
        self.wants_retry = end.get("retry") is True
        if end.get("next") in ("batch", "request"):
            self.next = end["next"]
        return ending


def _ending(end: dict[str, Any]) -> Ending:
    line = end["line"] if isinstance(end.get("line"), int) else None
    match end:
        case {"value": shape}:
            return Returned(from_shape(shape))
        case {"limit": "timeout" | "memory" | "file_size" | "forbidden"}:
            return Halted(end["limit"], line)
        case {"error": {"kinds": [_, *_] as kinds, "message": str(message), "nearby": list(nearby)} as error}:
            details = error["details"] if isinstance(error.get("details"), dict) else {}
            names = tuple(str(kind)[:80] for kind in kinds)
            return Raised(names, message, line, tuple(map(str, nearby)), details, _origin(error.get("origin")))
        case {"exit": int(status)}:
            return Exited(status, line)
        case {"missing": list(defined)}:
            return Missing(tuple(map(str, defined)))
        case {"shown": str(text)}:
            return Finished(text)
    return Finished()


def _origin(told: object) -> Origin | None:
    match told:
        case [str(file), int(line), str(text)]:
            return Origin(file, line, text)
    return None
