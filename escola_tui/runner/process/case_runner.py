"""Runs code on one case at a time, in one process for as long as that process stays clean."""

import os
import time
from collections.abc import Mapping
from dataclasses import dataclass
from threading import Event
from typing import Any, Self

from escola_tui.base import platform
from escola_tui.curriculum.task import Case, Language
from escola_tui.runner.limits import MEGABYTE, MEMORY, Limit, Limits
from escola_tui.runner.outcome import Ending, Exited, Finished, Halted, Missing, Outcome, Raised, Returned
from escola_tui.runner.process.sandbox import Folder, Sandbox, SandboxFault
from escola_tui.runner.process.terminal import Terminal
from escola_tui.runner.values import from_shape

TICK = 0.02
START_SECONDS = 30
# Room for the interpreter itself, and for its own gentler limits to act first.
MEMORY_MARGIN = 128 * MEGABYTE
CPU_MARGIN = 0.1


def program(argv: tuple[str, ...], stdin: str, files: Mapping[str, str]) -> Case:
    """A run of the whole file that expects nothing, which a course's own case may not be."""
    return Case.model_construct(argv=argv, stdin=stdin, files=dict(files), files_after={})


class CaseRunner:
    """Runs cases within the limits, until `stop` is set or `seconds` have passed. For one thread."""

    def __init__(self, language: Language, limits: Limits, stop: Event | None = None, seconds: float = 1e9) -> None:
        self._language: Language = language
        self._limits = limits
        self._stop = stop or Event()
        self._deadline = time.monotonic() + seconds
        self._folder = Folder()
        self._sandbox: Sandbox | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._discard()
        self._folder.remove()

    @property
    def stopped(self) -> bool:
        return self._stop.is_set() or time.monotonic() > self._deadline

    def run(self, code: str, case: Case, entry: str | None = None, terminal: Terminal | None = None) -> Outcome:
        terminal = terminal or Terminal(case.stdin)
        self._folder.reset(case.files)
        sandbox = self._ready()
        if sandbox is None:
            return Outcome(Halted("stopped"))
        mark = os.urandom(8).hex()
        # What the case expects stays here: the code can neither read it nor claim to have met it.
        sandbox.send(
            {
                "mark": mark,
                "code": code.removeprefix("\ufeff"),
                "entry": entry,
                "args": case.args,
                "expression": case.expression,
                "argv": list(case.argv),
                "live": terminal.is_live,
                "has_files": bool(case.files or case.files_after),
                "seconds": self._limits.cpu_seconds,
            }
        )
        try:
            ending, reusable = self._follow(sandbox, mark, case, terminal)
        except (ValueError, TypeError, LookupError, RecursionError):
            ending, reusable = Halted("crash"), False  # The code has broken the harness that it shares a process with.
        if not reusable or isinstance(ending, Halted):
            self._discard()
        return terminal.outcome(ending, {name: self._folder.read(name) for name in case.files_after})

    def _follow(self, sandbox: Sandbox, mark: str, case: Case, terminal: Terminal) -> tuple[Ending, bool]:
        watch = _Watch(sandbox.pid, self._limits, self._folder, time.monotonic())
        owed = False
        while not self.stopped:
            records = sandbox.receive(mark, 0 if owed else TICK)
            if records is None:
                return Halted("memory" if b"out of memory" in sandbox.noise.lower() else "crash"), False
            for record in records:
                match record:
                    case ["out" | "err" | "prompt" as stream, str(text)]:
                        if not terminal.write(stream, text, self._limits):
                            return Halted("output_flood"), False
                    case ["read", True]:
                        owed = True
                    case ["read", False]:
                        sandbox.send(terminal.read(0))
                    case ["call"] if not terminal.called:
                        # The file's own trial calls have had their turn: the case starts from its own input and files.
                        terminal.begin_call()
                        if names := {*case.files, *case.files_after}:
                            self._folder.reset(case.files, only=names)
                            sandbox.send(None)
                    case ["end", dict(end)]:
                        return _ending(end), end.get("reusable") is True
                    case _:
                        raise ValueError("not a record")
            if owed and (line := terminal.read(TICK)) != "":
                sandbox.send(line)
                owed = False
            terminal.flush()
            if limit := watch.exceeded(waiting=terminal.is_waiting()):
                return Halted(limit), False
        return Halted("stopped"), False

    def _ready(self) -> Sandbox | None:
        if self.stopped:
            return None
        if self._sandbox is None:
            self._sandbox = sandbox = Sandbox(self._language, self._folder)
            patience = time.monotonic() + START_SECONDS
            while not (records := sandbox.receive("", TICK)):
                if self.stopped:
                    self._discard()
                    return None
                if records is None or time.monotonic() > patience:
                    self._discard()
                    cause = sandbox.noise.decode(errors="replace").strip()[-300:]
                    raise SandboxFault("runner.cannot_start", program=self._language, cause=cause or "?")
        return self._sandbox

    def _discard(self) -> None:
        if self._sandbox is not None:
            self._sandbox.close()
            self._sandbox = None


@dataclass
class _Watch:
    """Keeps the limits from outside. Most cases are over before it first looks."""

    pid: int
    limits: Limits
    folder: Folder
    looked: float
    wall: float = 0
    cpu: float = 0
    cpu_seen: float | None = None

    def exceeded(self, *, waiting: bool) -> Limit | None:
        now = time.monotonic()
        if now - self.looked < TICK:
            return None
        cpu, memory = platform.process_usage(self.pid)
        if not waiting:
            self.wall += min(now - self.looked, 1)  # A longer gap is a suspended computer, not a slow program.
            self.cpu += 0 if self.cpu_seen is None else max(0, cpu - self.cpu_seen)
        self.looked, self.cpu_seen = now, cpu
        if memory > MEMORY + MEMORY_MARGIN:
            return "memory"
        if self.cpu > self.limits.cpu_seconds + CPU_MARGIN:
            return "timeout"
        if self.wall > self.limits.wall_seconds:
            return "too_slow"
        return "file_size" if self.folder.is_overfull() else None


def _ending(end: dict[str, Any]) -> Ending:
    line = end["line"] if isinstance(end.get("line"), int) else None
    match end:
        case {"limit": "timeout" | "memory" | "file_size" | "forbidden"}:
            return Halted(end["limit"], line)
        case {"error": {"kinds": [_, *_] as kinds, "message": str(message), "nearby": list(nearby)}}:
            return Raised(tuple(str(kind)[:80] for kind in kinds), message, line, tuple(map(str, nearby)))
        case {"exit": int(status)}:
            return Exited(status, line)
        case {"missing": list(defined)}:
            return Missing(tuple(map(str, defined)))
        case {"value": shape}:
            return Returned(from_shape(shape))
    return Finished()
