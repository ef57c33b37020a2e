"""The interpreters that are kept warm, so that a check doesn't wait for one to start."""

import atexit
import contextlib
import os
import tempfile
import threading
from typing import Any

from escola_tui.base import platform
from escola_tui.base.errors import EscolaError
from escola_tui.curriculum.task import Language
from escola_tui.runner.limits import MEGABYTE
from escola_tui.runner.process import landlock
from escola_tui.runner.process.folder import remove_abandoned
from escola_tui.runner.process.runtimes import RUNTIMES
from escola_tui.runner.process.sandbox import Sandbox

MOST_IDLE = 2
"""For each language: one for the student's check, and one for what runs in the background."""
_MOST_IDLE_MEMORY = 96 * MEGABYTE
# On some systems an interpreter holds that much as it starts, and a new one would save nothing.
_LEAST_SAVING = 32 * MEGABYTE
# The variables that decide which interpreter starts, what it may read, and the time that it tells.
_DECIDING = ("PATH", "ESCOLA_HOME", "HOME", "LD_LIBRARY_PATH", "TZ")


class SandboxPool:
    """Lends each sandbox to one caller at a time. Safe from any thread."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        """Start with no sandbox. After a fork, those that there are belong to the parent."""
        self._lock = threading.Lock()
        self._idle: list[Sandbox] = []
        self._conditions: dict[Sandbox, tuple[Any, ...]] = {}
        """What held when each sandbox started, idle or lent."""
        self._kept_warm: set[Language] = set()

    def take(self, language: Language) -> Sandbox:
        conditions = _conditions(language)
        while sandbox := self._take_idle(language):
            if self._conditions.get(sandbox) == conditions and sandbox.is_alive():
                return sandbox
            self._close(sandbox)
        return self._start(language)

    def give_back(self, sandbox: Sandbox) -> None:
        """Keep a sandbox that is between two trials, if it is as good as new and there is room."""
        most = max(_MOST_IDLE_MEMORY, sandbox.memory_when_ready + _LEAST_SAVING)
        if sandbox.is_private or platform.process_usage(sandbox.pid).memory > most:
            self.discard(sandbox)
            return
        try:
            sandbox.folder.reset({})
        except EscolaError:
            self.discard(sandbox)
        else:
            self._keep(sandbox)

    def discard(self, sandbox: Sandbox) -> None:
        self._close(sandbox)
        if sandbox.is_ready and sandbox.language in self._kept_warm:
            self.keep_warm(sandbox.language)

    def keep_warm(self, language: Language) -> None:
        """Have one interpreter waiting, from now on. If none can start, the run that needs it will say why."""
        with self._lock:
            self._kept_warm.add(language)
            if any(sandbox.language == language for sandbox in self._idle):
                return
        with contextlib.suppress(EscolaError):
            self._keep(self._start(language))

    def close(self) -> None:
        """End every interpreter and remove its folder, even one that is lent."""
        with self._lock:
            idle, self._idle = self._idle, []
            lent = self._conditions.keys() - idle
            self._kept_warm.clear()
        for sandbox in idle:
            self._close(sandbox)
        for sandbox in lent:
            sandbox.kill()
            sandbox.folder.remove()

    def _start(self, language: Language) -> Sandbox:
        conditions, sandbox = _conditions(language), Sandbox(language)
        with self._lock:
            self._conditions[sandbox] = conditions
        return sandbox

    def _take_idle(self, language: Language) -> Sandbox | None:
        with self._lock:
            for sandbox in reversed(self._idle):
                if sandbox.language == language:
                    self._idle.remove(sandbox)
                    return sandbox
        return None

    def _keep(self, sandbox: Sandbox) -> None:
        with self._lock:
            if sum(other.language == sandbox.language for other in self._idle) < MOST_IDLE:
                self._idle.append(sandbox)
                return
        self._close(sandbox)

    def _close(self, sandbox: Sandbox) -> None:
        sandbox.close()
        with self._lock:
            self._conditions.pop(sandbox, None)


def _conditions(language: Language) -> tuple[Any, ...]:
    variables = (os.environ.get(name) for name in _DECIDING)
    return (*variables, tempfile.gettempdir(), landlock.available(), RUNTIMES[language].may_fork)


POOL = SandboxPool()
atexit.register(POOL.close)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=POOL.forget)


def warm_up(language: Language) -> None:
    """Start an interpreter in the background, and keep one waiting from now on. Returns at once and never fails."""

    def start() -> None:
        POOL.keep_warm(language)
        remove_abandoned()

    threading.Thread(target=start, name="warm up").start()
