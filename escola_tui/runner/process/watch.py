"""Keeps a trial's limits from outside its process."""

import time
from typing import TYPE_CHECKING

from escola_tui.base import platform
from escola_tui.runner.limits import MEGABYTE, MEMORY, Limit, Limits
from escola_tui.runner.process import sharing
from escola_tui.runner.process.sandbox import Sandbox
from escola_tui.runner.process.terminal import Terminal

if TYPE_CHECKING:
    from filelock import BaseFileLock

TICK = 0.02
# Room for the interpreter itself, and for its own gentler limits to act first.
MEMORY_MARGIN = 128 * MEGABYTE
CPU_MARGIN = 0.1
# What a second of sleep earns a program that someone watches: it may compute for four fifths of its time for ever.
_CPU_FOR_SLEEP = 4
# Code that has grown by this much in the second half of its time, and by a fifth of all it holds, is filling memory.
_STEADY_GROWTH = 16 * MEGABYTE
_NEARLY_FULL = 0.85 * MEMORY
# A look at the folder may hold the code up, so the next waits for this many times as long as the last one took.
_REST_AFTER_FOLDER = 4
# On a server, a run beyond either needs a slot. An ordinary check or game never gets there, and so never waits.
_HEAVY_CPU, _HEAVY_MEMORY = 0.25, 96 * MEGABYTE


class LimitWatch:
    """Looks at the process every few hundredths of a second. Most cases are over before it first does."""

    def __init__(self, sandbox: Sandbox, limits: Limits, terminal: Terminal) -> None:
        self.pid = sandbox.pid
        """The process that runs the code, which may be a fork of the sandbox's own."""
        self._sandbox, self._limits, self._terminal = sandbox, limits, terminal
        self._looked = time.monotonic()
        self._wall = self._cpu = self._cpu_earned = self._folder_due = 0.0
        self._cpu_seen: float | None = None
        self._peak = self._peak_at_half_time = 0
        self._slot: BaseFileLock | None = None
        self._is_paused = False

    def follow(self, pid: int) -> None:
        self.pid, self._cpu_seen = pid, None

    def note_output(self) -> None:
        """A program that someone watches may go on for as long as it has something to show."""
        if self._terminal.is_live:
            self._wall = 0
            self._forgive_cpu()

    def note_typing(self) -> None:
        self._wall = self._cpu = 0

    def was_filling_memory(self) -> bool:
        """Whether code that ran out of time was on its way to the memory limit, which a faster computer reaches."""
        growth = self._peak - self._peak_at_half_time
        return self._peak > _NEARLY_FULL or growth >= max(_STEADY_GROWTH, self._peak / 5)

    def exceeded(self) -> Limit | None:
        now = time.monotonic()
        if now - self._looked < TICK:
            return None
        usage = platform.process_usage(self.pid)
        elapsed = min(now - self._looked, 1)  # A longer gap is a suspended computer, not a slow program.
        used = 0 if self._cpu_seen is None else max(0, usage.cpu_seconds - self._cpu_seen)
        # One whose output has piled up may be asleep only because the pipe is full.
        is_asleep = usage.may_be_asleep and used <= elapsed / 2 and not self._sandbox.is_ahead
        if not (self._terminal.is_waiting() or self._is_paused):
            # On a server a run gives way to every screen, and the wait for a processor is not its fault.
            gave_way = sharing.run_slots() is not None and usage.is_runnable
            self._wall += min(used, elapsed) if gave_way else elapsed
            self._cpu += used
        if self._terminal.is_live and is_asleep:
            self._cpu_earned += _CPU_FOR_SLEEP * elapsed
            # Elsewhere an endless loop on a busy computer looks asleep too, so the code must first show something.
            if platform.TELLS_SLEEP:
                self._forgive_cpu()
            self._terminal.allow_for_sleep(elapsed)
        self._looked, self._cpu_seen = now, usage.cpu_seconds
        self._peak = max(self._peak, usage.memory)
        if self._cpu <= self._limits.cpu_seconds / 2:
            self._peak_at_half_time = self._peak
        if usage.memory > MEMORY + MEMORY_MARGIN:
            return "memory"
        if self._cpu > self._limits.cpu_seconds + CPU_MARGIN:
            return "timeout"
        if self._wall > self._limits.wall_seconds:
            return "too_slow"
        if slots := sharing.run_slots():
            is_heavy = self._cpu > _HEAVY_CPU or usage.memory > _HEAVY_MEMORY
            self._take_turns(slots, is_heavy and not (is_asleep or self._terminal.is_waiting()))
        return "file_size" if self._is_overfull() else None

    def leave_slot(self) -> None:
        """Give up the slot, or the wait for one."""
        if self._slot:
            self._slot.release()
        if self._is_paused:
            self._sandbox.pause(False)
        self._slot, self._is_paused = None, False

    def _forgive_cpu(self) -> None:
        self._cpu, self._cpu_earned = max(0, self._cpu - self._cpu_earned), 0

    def _is_overfull(self) -> bool:
        started = time.monotonic()
        if started < self._folder_due:
            return False
        is_overfull = self._sandbox.is_overfull()
        ended = time.monotonic()
        self._folder_due = ended + _REST_AFTER_FOLDER * (ended - started)
        return is_overfull

    def _take_turns(self, slots: sharing.RunSlots, needs_slot: bool) -> None:
        """Pause a heavy run for as long as others hold every slot. The wait counts toward none of its limits."""
        if not needs_slot:
            self.leave_slot()
        elif self._slot is None:
            self._slot = slots.take()
            if self._is_paused != (self._slot is None):
                self._is_paused = self._slot is None
                self._sandbox.pause(self._is_paused)
