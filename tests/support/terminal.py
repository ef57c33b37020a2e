"""A program on a real pseudo-terminal of 120 by 40."""

import contextlib
import os
import re
import select
import signal
import struct
import subprocess
import time

import psutil

COLUMNS, ROWS = 120, 40
_ESCAPES = re.compile(rb"\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]P_^].*?(?:\x07|\x1b\\)|[()].|[=>78])", re.S)


class Terminal:
    def __init__(self, command, env=None):
        import fcntl
        import termios

        self.master, slave = os.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", ROWS, COLUMNS, 0, 0))
        self.written = b""
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env=os.environ | {"TERM": "xterm-256color", "COLUMNS": str(COLUMNS), "LINES": str(ROWS)} | (env or {}),
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        if self.master is not None:
            os.close(self.master)

    def type(self, keys):
        os.write(self.master, keys.encode())

    def wait_for(self, marker, timeout=60):
        """Read until the marker is drawn, and return the seconds since the start."""
        seen, deadline = b"", time.perf_counter() + timeout
        while (left := deadline - time.perf_counter()) > 0 and select.select([self.master], [], [], left)[0]:
            try:
                chunk = os.read(self.master, 65536)
            except OSError:  # Linux reports a closed terminal as EIO.
                break
            self.written += chunk
            seen = seen[-8192:] + chunk
            if marker.encode() in _ESCAPES.sub(b"", seen):
                return time.perf_counter() - self.started
        last = " ".join(_ESCAPES.sub(b"", seen).decode(errors="replace").split())[-600:]
        raise TimeoutError(f"{marker!r} never appeared. Last output: {last}")

    def wait_for_raw_mode(self, timeout=60):
        """Wait until the program has taken the keyboard, so that the terminal itself echoes nothing."""
        import termios

        deadline = time.perf_counter() + timeout
        while termios.tcgetattr(self.master)[3] & termios.ECHO:
            assert time.perf_counter() < deadline and self.process.poll() is None, "It never took the keyboard."
            time.sleep(0.005)

    def hang_up(self):
        """Close the terminal's window, and wait for the program to end."""
        os.close(self.master)
        self.master = None
        return self.process.wait(timeout=60)

    def megabytes(self):
        return psutil.Process(self.process.pid).memory_info().rss / 2**20
