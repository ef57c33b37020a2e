"""Runs code on cases, in a warm interpreter that it borrows for as long as it is open."""

import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from threading import Event
from typing import Any, Self

from escola_tui.base import platform
from escola_tui.base.errors import DiskFault
from escola_tui.curriculum.task import Case, Language
from escola_tui.runner.limits import Limit, Limits
from escola_tui.runner.outcome import Halted, Outcome
from escola_tui.runner.process.exchange import TrialExchange
from escola_tui.runner.process.folder import Files, Folder
from escola_tui.runner.process.pool import POOL
from escola_tui.runner.process.sandbox import Sandbox, SandboxFault
from escola_tui.runner.process.terminal import Terminal
from escola_tui.runner.process.watch import TICK

START_SECONDS = 30
_LARGEST_BATCH = 64
_EAGER_WRITES = 40
_ALWAYS_EAGER = 2**30


def program(argv: tuple[str, ...], stdin: str, files: Files) -> Case:
    """A run of the whole file that expects nothing, which a course's own case may not be."""
    return Case.model_construct(argv=argv, stdin=stdin, files=dict(files), files_after={})  # type: ignore[arg-type]


class CaseRunner:
    """Runs cases within the limits, until `stop` is set or `seconds` have passed. Each thread needs its own.

    Nothing that one trial does changes the next.
    """

    def __init__(self, language: Language, limits: Limits, stop: Event | None = None, seconds: float = 1e9) -> None:
        self._language: Language = language
        self.limits = limits
        """May be replaced between trials."""
        self._stop = stop or Event()
        self._deadline = time.monotonic() + seconds
        self._sandbox: Sandbox | None = None
        self._is_usable = False
        """Whether the harness is alive and waits for a request."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._release()

    @property
    def stopped(self) -> bool:
        return self._stop.is_set() or time.monotonic() > self._deadline

    @property
    def folder(self) -> Folder | None:
        """The folder as the latest trial left it."""
        return self._sandbox.folder if self._sandbox else None

    def run(
        self,
        code: str,
        case: Case,
        entry: str | None = None,
        terminal: Terminal | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> Outcome:
        """Run one trial. `options` go to the harness as they are."""
        if terminal is None and options is None:
            return self.run_many([(code, case)], entry)[0]
        terminal = terminal or _terminal_for(case)
        sandbox = self._ready_for(case)
        if sandbox is None:
            return Outcome(Halted("stopped"))
        mark = os.urandom(8).hex()
        self._send(sandbox, [request_for(mark, code, case, entry, terminal, self.limits, options)])
        return self._follow(sandbox, mark, case, terminal)[0]

    def run_many(self, trials: Iterable[tuple[str, Case]], entry: str | None = None) -> list[Outcome]:
        """Run each code on its case, in order, sending many at a time."""
        waiting = list(trials)
        outcomes: list[Outcome] = []
        size, patience = _LARGEST_BATCH, 1
        while len(outcomes) < len(waiting):
            sandbox = self._ready_for(waiting[len(outcomes)][1])
            if sandbox is None:
                return outcomes + [Outcome(Halted("stopped")) for _ in waiting[len(outcomes) :]]
            batch = _sharing_a_folder(waiting[len(outcomes) : len(outcomes) + size])
            done = self._run_batch(sandbox, batch, entry, patience)
            outcomes += done
            # What follows a trial that ends its batch was sent in vain, so send little while they keep doing so.
            size = min(2 * len(done) or 1, _LARGEST_BATCH)
            patience = 1 if done else 2 * patience
        return outcomes

    def _run_batch(
        self, sandbox: Sandbox, batch: Sequence[tuple[str, Case]], entry: str | None, patience: int
    ) -> list[Outcome]:
        """The outcomes of as many trials as the harness gets through."""
        mark = os.urandom(8).hex()
        terminals = [_terminal_for(case) for _, case in batch]
        requests = [
            request_for(mark, code, case, entry, terminal, self.limits)
            for (code, case), terminal in zip(batch, terminals, strict=True)
        ]
        requests[0]["patience"] = patience
        self._send(sandbox, requests)
        outcomes = []
        for (_, case), terminal in zip(batch, terminals, strict=True):
            outcome, exchange = self._follow(sandbox, mark, case, terminal)
            if exchange.wants_retry and patience * self.limits.cpu_seconds < self.limits.wall_seconds:
                break
            outcomes.append(outcome)
            if exchange.next != "batch":
                break
        return outcomes

    def _send(self, sandbox: Sandbox, requests: list[dict[str, Any]]) -> None:
        self._is_usable = False
        sandbox.send(requests, is_awaited=True)

    def _follow(self, sandbox: Sandbox, mark: str, case: Case, terminal: Terminal) -> tuple[Outcome, TrialExchange]:
        self._is_usable = False
        exchange = TrialExchange(sandbox, mark, case, terminal, self.limits)
        # A live program's time is kept from outside alone, and only the harness can tell the line.
        interrupts: tuple[Limit, ...] = ("timeout",) if terminal.is_live else ()
        ending = exchange.follow(lambda: self.stopped, interrupts)
        if exchange.next == "nothing" or (terminal.is_live and isinstance(ending, Halted)):
            sandbox.kill()
        else:
            self._is_usable = True
        return terminal.outcome(ending, {name: sandbox.folder.read(name) for name in case.files_after}), exchange

    def _ready_for(self, case: Case) -> Sandbox | None:
        """A sandbox whose folder holds only the case's files. If something there can't be removed, another one."""
        try:
            return self._ready_with(case.files)
        except DiskFault:
            self._is_usable = False
            return self._ready_with(case.files)

    def _ready_with(self, files: Files) -> Sandbox | None:
        if self.stopped:
            return None
        if not self._is_usable:
            self._release()
            self._sandbox = POOL.take(self._language)
            self._is_usable = wait_until_ready(self._sandbox, lambda: self.stopped)
        if not (self._sandbox and self._is_usable):
            return None
        self._sandbox.folder.reset(files)
        return self._sandbox

    def _release(self) -> None:
        sandbox, self._sandbox = self._sandbox, None
        if sandbox and self._is_usable:
            POOL.give_back(sandbox)
        elif sandbox:
            POOL.discard(sandbox)
        self._is_usable = False


def request_for(
    mark: str,
    code: str,
    case: Case,
    entry: str | None,
    terminal: Terminal,
    limits: Limits,
    options: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """What the harness is told. What the case expects stays here: the code can neither read it nor claim to meet it."""
    eager = _EAGER_WRITES if limits.is_detailed else 0
    return {
        "mark": mark,
        "code": code.removeprefix("\ufeff"),
        "entry": entry,
        "args": case.args,
        "expression": case.expression,
        "argv": list(case.argv),
        "stdin": None if terminal.is_live else terminal.stdin,
        "random_seed": case.random_seed,
        "has_files": bool(case.files or case.files_after),
        "seconds": None if terminal.is_live else limits.cpu_seconds,
        "eager": _ALWAYS_EAGER if terminal.is_live else eager,
        "details": limits.is_detailed,
        "options": dict(options) if options else None,
        "console": False,
    }


def wait_until_ready(sandbox: Sandbox, is_stopped: Callable[[], bool]) -> bool:
    """Wait for the harness to start, and say whether it did before the caller lost interest."""
    patience = time.monotonic() + START_SECONDS
    while not sandbox.is_ready:
        if is_stopped():
            return False
        record = sandbox.receive("", TICK)
        if record is None or (not record and time.monotonic() > patience):
            cause = sandbox.noise.decode(errors="replace").strip()[-300:]
            raise SandboxFault("runner.cannot_start", program=sandbox.language, cause=cause or "?")
        if record == ["ready"]:
            sandbox.is_ready, sandbox.memory_when_ready = True, platform.process_usage(sandbox.pid).memory
    return True


def _terminal_for(case: Case) -> Terminal:
    """A terminal by which colours fail no case, unless the case expects some."""
    return Terminal(case.stdin, drops_escapes=case.stdout is not None and "\x1b" not in case.stdout)


def _sharing_a_folder(trials: Sequence[tuple[str, Case]]) -> Sequence[tuple[str, Case]]:
    """The first trials, as far as they can run without the folder being filled or read between them."""
    for index, (_, case) in enumerate(trials):
        if case.files or case.files_after:
            return trials[: max(index, 1)]
    return trials
