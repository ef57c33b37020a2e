"""All that differs between Linux, macOS and Windows."""

import contextlib
import functools
import locale
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from escola_tui.base.translator import Locale

HAS_SIGNALS = sys.platform != "win32"
"""Whether any child can be sent an interruption, as Ctrl+C would. On Windows only one that waits for it can."""
TELLS_SLEEP = sys.platform == "linux"
"""Whether `process_usage` can tell a process that sleeps from one that waits for a processor."""
OPEN_FILES_STAY = sys.platform == "win32"
"""Whether a file or a folder that any program has open may refuse to be removed or renamed."""


def system_locale() -> Locale:
    name = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG", "LANGUAGE"))), "")
    if not name and sys.platform == "win32":
        name = locale.getlocale()[0] or ""
    return "pt-BR" if name.lower().startswith(("pt", "portuguese")) else "en"


def roomy_pipe() -> tuple[int, int]:
    """The two ends of a pipe that holds 64 kB. Windows' usual one holds 4 kB."""
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        reading, writing = _winapi.CreatePipe(None, 65536)
        return msvcrt.open_osfhandle(reading, os.O_RDONLY), msvcrt.open_osfhandle(writing, os.O_WRONLY)
    else:  # noqa: RET505 (mypy tells platforms apart only by branches)
        return os.pipe()


def read_pipe(descriptor: int, seconds: float) -> bytes | None:
    """What a pipe holds within `seconds`: None if nothing yet, and empty at its end."""
    if sys.platform == "win32":
        import _winapi
        import msvcrt
        import time

        patience = time.monotonic() + seconds
        try:
            while not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(descriptor))[-2]:
                if time.monotonic() >= patience:
                    return None
                time.sleep(0.001)
        except OSError:
            return b""
    else:
        import select

        waiting = select.poll()
        waiting.register(descriptor, select.POLLIN)
        if not waiting.poll(seconds * 1000):
            return None
    return os.read(descriptor, 65536)


class ProcessUsage(NamedTuple):
    """The processor time that a process has used, and the bytes of memory that it holds."""

    cpu_seconds: float = 0
    memory: int = 0
    may_be_asleep: bool = True
    """False if it is known to be running, or waiting for a processor."""
    is_runnable: bool = False
    """True if it is known to be. A process that is stopped, or waits for a disk, is neither."""


def process_usage(pid: int) -> ProcessUsage:
    """What a process uses; zeros if it is gone."""
    if sys.platform == "linux":
        try:
            with open(f"/proc/{pid}/stat", "rb") as file:  # noqa: PTH123
                fields = file.read().rpartition(b")")[2].split()
            ticks = int(fields[11]) + int(fields[12])
        except (OSError, IndexError):
            return ProcessUsage()
        memory = int(fields[21]) * os.sysconf("SC_PAGE_SIZE")
        seconds, state = ticks / os.sysconf("SC_CLK_TCK"), fields[0]
        return ProcessUsage(seconds, memory, may_be_asleep=state == b"S", is_runnable=state == b"R")
    else:  # noqa: RET505 (mypy tells platforms apart only by branches)
        import psutil

        try:
            process = psutil.Process(pid)
            return ProcessUsage(sum(process.cpu_times()[:2]), process.memory_info().rss)
        except psutil.Error:
            return ProcessUsage()


class ProcessGuard:
    """Ties a child, and all that it starts, to this process: they end on `release`, or when this process dies."""

    def __init__(self) -> None:
        self._pid = 0
        self.options: dict[str, Any] = {}
        """For the child's `Popen`."""
        self.environment: dict[str, str] = {}
        """For the child's environment. On Windows it names the event that `interrupt` sets."""
        if sys.platform == "win32":
            import subprocess

            self._job: Any = None
            self._event = _windows_event()
            self.environment = {"INTERRUPT_EVENT": str(self._event)}
            self.options = {
                # With no console, Ctrl+C doesn't reach it, and no conhost.exe has to start in a job of one process.
                "creationflags": subprocess.DETACHED_PROCESS,
                "startupinfo": subprocess.STARTUPINFO(lpAttributeList={"handle_list": [self._event]}),
            }
        else:
            self._watcher: Any = None
            self._watched, self._held = os.pipe()
            self.options = {"start_new_session": True, "pass_fds": (self._watched,)}

    def hold(self, pid: int, *, memory: int | None, file_size: int) -> None:
        """Also sets those limits that the system has."""
        self._pid = pid
        if sys.platform == "win32":
            self._job = _windows_job(pid, memory)
        elif sys.platform == "linux":
            import fcntl
            import resource

            limits = {resource.RLIMIT_FSIZE: file_size, resource.RLIMIT_CORE: 0, resource.RLIMIT_DATA: memory}
            with contextlib.suppress(ProcessLookupError):
                # When the pipe's last writer is gone, the kernel sends the group this signal in place of SIGIO.
                fcntl.fcntl(self._watched, fcntl.F_SETOWN, -pid)
                fcntl.fcntl(self._watched, fcntl.F_SETSIG, 9)
                fcntl.fcntl(self._watched, fcntl.F_SETFL, os.O_ASYNC)
                for kind, most in limits.items():
                    if most is not None:
                        with contextlib.suppress(PermissionError):  # A lower limit is in force already.
                            resource.prlimit(pid, kind, (most, most))
        else:
            import subprocess

            command = ["/bin/sh", "-c", f"read line; kill -9 -{pid} 2>/dev/null"]
            self._watcher = subprocess.Popen(command, stdin=self._watched, start_new_session=True)

    def interrupt(self) -> None:
        """Send the group what Ctrl+C would. On Windows, set the event that stands for it."""
        if sys.platform == "win32":
            import ctypes

            ctypes.windll.kernel32.SetEvent(ctypes.c_void_p(self._event))
        else:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._pid, 2)

    def pause(self, is_paused: bool) -> None:
        """Stop the group where it is, or let it go on. Each pause needs its own end."""
        if sys.platform == "win32":
            import psutil

            with contextlib.suppress(psutil.Error, OSError):
                process = psutil.Process(self._pid)
                if is_paused:
                    process.suspend()
                else:
                    process.resume()
        else:
            import signal

            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._pid, signal.SIGSTOP if is_paused else signal.SIGCONT)

    def release(self) -> None:
        if sys.platform == "win32":
            import _winapi

            if self._job:
                _winapi.CloseHandle(self._job)
            _winapi.CloseHandle(self._event)
            self._event = 0
        else:
            if self._pid:
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._pid, 9)
            os.close(self._watched)
            os.close(self._held)
            if self._watcher:
                self._watcher.wait()


if sys.platform == "win32":

    def _windows_event() -> int:
        """An event that a child can inherit, and that one wait resets."""
        import ctypes

        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateEventW.restype = ctypes.c_void_p
        event: int = kernel.CreateEventW(None, False, False, None)
        os.set_handle_inheritable(event, True)
        return event

    def _windows_job(pid: int, memory: int | None) -> int:
        """A job object that allows one process, and kills it when its last handle closes."""
        import _winapi
        import ctypes
        import struct

        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job: int = kernel.CreateJobObjectW(None, None)
        flags = 0x2000 | 0x8 | (0x100 if memory else 0)  # Kill on close, active processes, memory per process.
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION: the basic limits, six I/O counters, then the memory limits.
        limits = struct.pack("qqINNINII6Q4N", 0, 0, flags, 0, 0, 1, 0, 0, 0, *[0] * 6, memory or 0, 0, 0, 0)
        kernel.SetInformationJobObject(ctypes.c_void_p(job), 9, limits, len(limits))
        with contextlib.suppress(OSError):
            process = _winapi.OpenProcess(0x0101, False, pid)  # To set quotas and to terminate.
            kernel.AssignProcessToJobObject(ctypes.c_void_p(job), ctypes.c_void_p(process))
            _winapi.CloseHandle(process)
        return job

    @functools.cache  # The handler must stay alive, and can't be removed while it runs.
    def _delay_closing() -> object:
        """Turn the closing of the console into SIGBREAK. Windows waits for the handler, for up to 5 s."""
        import ctypes
        import signal
        import time

        def on_event(kind: int) -> bool:
            if kind in (signal.CTRL_C_EVENT, signal.CTRL_BREAK_EVENT):
                return False
            signal.raise_signal(signal.SIGBREAK)
            time.sleep(60)
            return True

        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_ulong)(on_event)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
        return handler


@contextlib.contextmanager
def on_termination(leave: Callable[[], object], seconds: float = 30) -> Iterator[None]:
    """Call `leave` when the terminal closes or the system asks us to end, and end in any case `seconds` later."""
    import signal
    import threading

    def handle(number: int, frame: object) -> None:
        if sys.platform != "win32" and number == signal.SIGHUP:
            # The terminal is gone, and each write to it would be an error.
            nowhere = os.open(os.devnull, os.O_RDWR)
            for descriptor in range(3):
                os.dup2(nowhere, descriptor)
        last_resort = threading.Timer(seconds, os._exit, [128 + number])
        last_resort.daemon = True
        last_resort.start()
        leave()

    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    usual = {number: signal.signal(number, handle) for number in numbers}
    if sys.platform == "win32":
        _delay_closing()
    try:
        yield
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)


def editor_command() -> list[str]:
    """The user's text editor, else one that a beginner can find the way out of. ValueError for an open quote."""
    import shlex
    import shutil

    chosen = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    if sys.platform == "win32":
        words = [word.strip('"') for word in shlex.split(chosen or "notepad", posix=False)]
    else:
        words = [chosen] if shutil.which(chosen) else shlex.split(chosen or "nano")
    return [shutil.which(words[0]) or words[0], *words[1:]]
