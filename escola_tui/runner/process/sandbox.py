"""One confined interpreter with a folder of its own, and the pipes to it."""

import contextlib
import json
import os
import queue
import shutil
import stat
import subprocess
import tempfile
import threading
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

from escola_tui.base import platform
from escola_tui.base.errors import DiskFault, EscolaError
from escola_tui.base.text import decode
from escola_tui.curriculum.task import Language
from escola_tui.runner.limits import FILE_SIZE, FOLDER_ENTRIES, FOLDER_SIZE, MEGABYTE
from escola_tui.runner.process import landlock, launch
from escola_tui.runner.process.runtimes import RUNTIMES

MAX_RECORD = 16 * MEGABYTE


class SandboxFault(EscolaError):
    """The interpreter could not be started. It is no fault of the student's code."""


def confinement(language: Language) -> Literal["kernel", "interpreter"]:
    return "kernel" if landlock.available() else "interpreter"


class Folder:
    """The only place where the code may write."""

    def __init__(self) -> None:
        try:
            self.path = Path(tempfile.mkdtemp(prefix="escola-")).resolve()
        except OSError as error:
            raise DiskFault(Path(error.filename or "TMPDIR"), error) from error

    def reset(self, files: Mapping[str, str], only: Iterable[str] | None = None) -> None:
        try:
            for path in list(self.path.iterdir()) if only is None else [self.path / name for name in only]:
                if path.is_dir() and not path.is_symlink():
                    shutil.rmtree(path, ignore_errors=True)
                else:
                    path.unlink(missing_ok=True)
            for name, text in files.items():
                with (self.path / Path(name).name).open("xb") as file:
                    file.write(text.encode(errors="replace"))
        except OSError as error:
            raise DiskFault(self.path, error) from error

    def read(self, name: str) -> str | None:
        """The text of a file, or None. Escola is not confined, so it follows no link that the code may have left."""
        path = self.path / name
        try:
            if not stat.S_ISREG(path.lstat().st_mode):
                return None
            with path.open("rb") as file:
                return decode(file.read(FILE_SIZE))
        except OSError:
            return None

    def is_overfull(self) -> bool:
        entries = size = 0
        for parent, folders, files in os.walk(self.path):
            entries += len(folders) + len(files)
            if entries > FOLDER_ENTRIES:
                return True
            with contextlib.suppress(OSError):
                size += sum(Path(parent, name).lstat().st_size for name in files)
        return size > FOLDER_SIZE

    def remove(self) -> None:
        with contextlib.suppress(RecursionError):
            shutil.rmtree(self.path, ignore_errors=True)


class Sandbox:
    """A running, confined interpreter: takes requests and gives back records."""

    def __init__(self, language: Language, folder: Folder) -> None:
        self._runtime = runtime = RUNTIMES[language]
        command = runtime.command(folder.path)
        self._unread = bytearray()
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self.noise = b""
        """The last of what the interpreter itself wrote, such as why it gave up."""
        self._process_guard = platform.ProcessGuard()

        def start() -> subprocess.Popen[bytes]:
            return subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                cwd=folder.path,
                env=environment,
                **self._process_guard.options,
            )

        environment = launch.environment(folder.path)
        try:
            confined = landlock.available()
            self._process = landlock.start_confined(launch.rules(runtime, folder.path), start) if confined else start()
        except OSError as error:
            self._process_guard.release()
            raise SandboxFault("runner.cannot_start", program=command[0], cause=error) from error
        self.pid = self._process.pid
        self._process_guard.hold(self.pid, memory=runtime.memory_limit, file_size=FILE_SIZE)
        self._outbox.put(runtime.greeting())
        threading.Thread(target=self._write, name="sandbox input", daemon=True).start()

    def send(self, message: object) -> None:
        data = self._runtime.encode(message)
        self._outbox.put(b"%010d%b" % (len(data), data))

    def receive(self, mark: str, seconds: float) -> list[list[Any]] | None:
        """The records with this mark that come within `seconds`, or None when no more ever will."""
        assert self._process.stdout is not None
        chunk = platform.read_pipe(self._process.stdout.fileno(), seconds)
        if chunk is None:
            return []
        self._unread += chunk
        if not chunk or len(self._unread) > MAX_RECORD:
            return None
        if b"\n" not in chunk:
            return []
        *lines, self._unread = self._unread.split(b"\n")
        records, prefix = [], f"{mark}[".encode()
        for line in filter(None, lines):
            try:
                if not line.startswith(prefix):
                    raise ValueError
                records.append(json.loads(line[len(mark) :].decode(errors="replace")))
            except (ValueError, RecursionError):
                self.noise = (self.noise + line + b"\n")[-8000:]
        return records

    def close(self) -> None:
        self._process_guard.release()
        self._process.kill()
        self._outbox.put(None)
        self._process.wait()
        assert self._process.stdout is not None
        self._process.stdout.close()

    def _write(self) -> None:
        """Feed the interpreter. From a thread, since a full pipe would wait for code that may never read it."""
        assert self._process.stdin is not None
        with contextlib.suppress(OSError), self._process.stdin as pipe:
            while (data := self._outbox.get()) is not None:
                while data:
                    data = data[pipe.write(data) :]
