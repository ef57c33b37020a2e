"""One confined interpreter with a folder of its own, and the pipes to it."""

import contextlib
import json
import os
import queue
import subprocess
import threading
from collections import deque
from typing import Any, Literal

from escola_tui.base import platform
from escola_tui.base.errors import EscolaError
from escola_tui.curriculum.task import Language
from escola_tui.runner.limits import FILE_SIZE, MEGABYTE
from escola_tui.runner.process import landlock, launch, sharing
from escola_tui.runner.process.folder import Folder
from escola_tui.runner.process.runtimes import RUNTIMES

MAX_RECORD = 16 * MEGABYTE
# What an empty pipe takes without waiting, on every system.
_PIPE_BYTES = 4096
_PILED_UP_BYTES = 32 * 1024


class SandboxFault(EscolaError):
    """The interpreter could not be started. It is no fault of the student's code."""


def confinement() -> Literal["kernel", "interpreter"]:
    return "kernel" if landlock.available() else "interpreter"


class Sandbox:
    """A running, confined interpreter: takes requests and gives back records."""

    def __init__(self, language: Language) -> None:
        self.language: Language = language
        self._runtime = runtime = RUNTIMES[language]
        runtime.program()  # If it is missing, say so before there is a folder to remove.
        self.folder = Folder()
        self.is_ready = False
        """Whether the harness has started."""
        self.memory_when_ready = 0
        self.is_private = False
        """Whether it has run code that may have left something behind, so that no other caller may have it."""
        self.received = 0
        """How many bytes it has sent."""
        self.is_ahead = False
        """Whether it sends faster than its records are read."""
        self.noise = b""
        """The last of what the interpreter itself wrote, such as why it gave up."""
        self._unread = bytearray()
        self._lines: deque[bytearray] = deque()
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._ending = threading.Lock()
        self._has_ended = False
        self._process_guard = platform.ProcessGuard()
        command = runtime.command(self.folder.path)
        reading, writing = platform.roomy_pipe()
        self._output = open(reading, "rb", buffering=0)  # noqa: PTH123, SIM115
        try:
            self._process = self._start(command, writing)
        except OSError as error:
            self._output.close()
            self._process_guard.release()
            self.folder.remove()
            raise SandboxFault("runner.cannot_start", program=command[0], cause=error) from error
        finally:
            os.close(writing)
        self.pid = self._process.pid
        self._process_guard.hold(self.pid, memory=runtime.memory_limit, file_size=FILE_SIZE)
        sharing.lower_priority(self.pid)
        self._outbox.put(runtime.greeting())
        threading.Thread(target=self._write, name="sandbox input", daemon=True).start()

    def send(self, message: object, *, is_awaited: bool = False) -> None:
        """`is_awaited`: the harness has read all before and waits for this, so it may skip the writing thread."""
        data = self._runtime.encode(message)
        data = b"%010d%b" % (len(data), data)
        if is_awaited and not self.is_private and len(data) <= _PIPE_BYTES:
            assert self._process.stdin is not None
            with contextlib.suppress(OSError, ValueError):
                self._process.stdin.write(data)
        else:
            self._outbox.put(data)

    def receive(self, mark: str, seconds: float) -> list[Any] | None:
        """The next record with this mark. Empty if none comes within `seconds`, and None when no more ever will."""
        if not self._lines and not self._read(seconds):
            return None
        prefix = f"{mark}[".encode()
        while self._lines:
            line = self._lines.popleft()
            if line.startswith(prefix):
                with contextlib.suppress(ValueError, RecursionError):
                    record: list[Any] = json.loads(line[len(mark) :].decode(errors="replace"))
                    return record
            self.noise = (self.noise + line + b"\n")[-8000:]
        return []

    def is_alive(self) -> bool:
        return self._process.poll() is None and self.folder.path.is_dir()

    def interrupt(self) -> bool:
        """Ask the harness to end the trial, and say whether there is a way to ask."""
        if self._runtime.can_be_interrupted:
            self._process_guard.interrupt()
        return self._runtime.can_be_interrupted

    def is_overfull(self) -> bool:
        """Whether the folder holds more than it may. Safe while the code runs."""
        if not platform.OPEN_FILES_STAY:
            return self.folder.is_overfull()
        if self.folder.is_empty():
            return False
        self.pause(True)  # The code could not remove or rename what is being looked at.
        try:
            return self.folder.is_overfull()
        finally:
            self.pause(False)

    def pause(self, is_paused: bool) -> None:
        self._process_guard.pause(is_paused)

    def kill(self) -> None:
        """End the process, and leave its folder to be read. Safe from any thread."""
        with self._ending:
            if not self._has_ended:
                self._has_ended = True
                self._process_guard.release()
                self._process.kill()
                self._outbox.put(None)
                self._process.wait()

    def close(self) -> None:
        self.kill()
        self._output.close()
        self.folder.remove()

    def _start(self, command: list[str], output: int) -> "subprocess.Popen[bytes]":
        def start() -> subprocess.Popen[bytes]:
            return subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=subprocess.STDOUT,
                cwd=self.folder.path,
                env=launch.environment(self.folder.path) | self._process_guard.environment,
                **self._process_guard.options,
            )

        if landlock.available():
            return landlock.start_confined(launch.rules(self._runtime, self.folder.path), start)
        return start()

    def _read(self, seconds: float) -> bool:
        """Take in what has come, and say whether more can."""
        chunk = platform.read_pipe(self._output.fileno(), seconds)
        self.is_ahead = chunk is not None and len(chunk) >= _PILED_UP_BYTES
        if chunk is None:
            return True
        self.received += len(chunk)
        self._unread += chunk
        if b"\n" in chunk:
            *lines, self._unread = self._unread.split(b"\n")
            self._lines.extend(filter(None, lines))
        return bool(chunk) and len(self._unread) <= MAX_RECORD

    def _write(self) -> None:
        """Feed the interpreter. From a thread, since a full pipe would wait for code that may never read it."""
        assert self._process.stdin is not None
        with contextlib.suppress(OSError), self._process.stdin as pipe:
            while (data := self._outbox.get()) is not None:
                while data:
                    data = data[pipe.write(data) :]
