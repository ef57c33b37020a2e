"""Lines of standard input, read without holding up the event loop."""

import asyncio
import codecs
import io
import sys
from collections import deque
from collections.abc import Callable

from escola_tui.base.threads import in_daemon_thread
from escola_tui.school.stored.limits import MAX_TEXT_BYTES

# On a Windows console, Ctrl+C ends the read that is waiting, with no bytes, just as the end of input does.
_INTERRUPT_ENDS_READ = sys.platform == "win32"
_SIGNAL_SECONDS = 0.2


class Keyboard:
    """Standard input, as lines."""

    def __init__(self) -> None:
        self._lines: deque[str] = deque()
        self._partial = ""
        self._ended = sys.stdin is None
        self.is_terminal = sys.stdin is not None and sys.stdin.isatty()
        self._after_cr = False
        self._decoder = codecs.getincrementaldecoder("utf-8-sig")(errors="replace")
        self._reading: asyncio.Future[bytes] | None = None
        self._interrupted = False

    def note_interrupt(self) -> None:
        """Be told of a Ctrl+C that the program outlives."""
        self._interrupted = True

    async def line(self) -> str | None:
        """Return the next line, or None at the end of input. Cancelling this loses nothing."""
        while not (self._lines or self._ended):
            if self._reading is None:
                self._interrupted = False
                self._reading = in_daemon_thread(_read)
            data = await asyncio.shield(self._reading)
            is_cut_short = not data and await self._was_interrupted()
            self._reading = None
            if not is_cut_short:
                self._take(data)
        return self._lines.popleft() if self._lines else None

    def lines_until(self, is_last: Callable[[str], bool]) -> list[str]:
        """Take the lines that have already arrived, up to the first that `is_last`, which stays."""
        taken = []
        while self._lines and not is_last(self._lines[0]):
            taken.append(self._lines.popleft())
        return taken

    async def _was_interrupted(self) -> bool:
        if not (_INTERRUPT_ENDS_READ and self.is_terminal):
            return False
        if not self._interrupted:
            await asyncio.sleep(_SIGNAL_SECONDS)  # The signal comes by another thread, and may be the later of the two.
        return self._interrupted

    def _take(self, data: bytes) -> None:
        text = self._decoder.decode(data, final=not data)
        text, self._after_cr = text.removeprefix("\n" if self._after_cr else ""), text.endswith("\r")
        *whole, rest = (self._partial + text.replace("\r\n", "\n").replace("\r", "\n")).split("\n")
        self._lines += whole
        # The school refuses a line of this length anyway, so there is no need to hold the rest of it.
        self._partial = rest[: 2 * MAX_TEXT_BYTES]
        if not data:
            self._ended = True
            self._lines += filter(None, [self._partial])


def _read() -> bytes:
    """Read what is there, unbuffered: Python aborts at exit if a thread still waits inside a buffered reader."""
    assert isinstance(sys.stdin.buffer, io.BufferedReader)
    try:
        return sys.stdin.buffer.raw.read(65536) or b""
    except OSError:  # The terminal was closed.
        return b""
