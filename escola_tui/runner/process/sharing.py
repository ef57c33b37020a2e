"""How runs take turns on a computer that serves many students, each from a process of their own."""

import contextlib
import os
import sys
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from filelock import BaseFileLock

# Well below the students' screens, so that typing never waits for a run.
_NICENESS = 10
_SESSION_RETRY_SECONDS = 0.1


@dataclass(frozen=True)
class RunSlots:
    """Permits to compute at length, as lock files that all the processes share. A lock ends with its process."""

    folder: Path
    count: int

    def take(self) -> "BaseFileLock | None":
        from filelock import FileLock, Timeout

        for number in range(self.count):
            lock = FileLock(self.folder / f"run-{number}", blocking=False, thread_local=False)
            try:
                lock.acquire()
            except Timeout:
                continue
            return lock
        return None


_slots: RunSlots | None = None


def share_computer(slots: RunSlots | None) -> None:
    """From now on, this process's runs yield to others, and the heavy ones need one of these slots."""
    global _slots
    _slots = slots


def run_slots() -> RunSlots | None:
    return _slots


def lower_priority(pid: int) -> None:
    """Put a run behind the screens."""
    if _slots and sys.platform == "linux":
        with contextlib.suppress(ProcessLookupError):
            os.setpriority(os.PRIO_PROCESS, pid, max(_NICENESS, os.getpriority(os.PRIO_PROCESS, 0)))
            if os.getsid(pid) == pid:
                threading.Thread(target=_lower_session, args=(pid,), name="lower priority", daemon=True).start()


def _lower_session(pid: int) -> None:
    """Most kernels share the processor between sessions first, and a process's niceness counts only inside its own.

    The whole computer may change one session in a tenth of a second, so this waits for its turn.
    """
    with contextlib.suppress(OSError), Path(f"/proc/{pid}/autogroup").open("r+b", buffering=0) as session:
        while True:
            try:
                os.write(session.fileno(), b"%d" % _NICENESS)
            except BlockingIOError:
                time.sleep(_SESSION_RETRY_SECONDS)
            else:
                return
