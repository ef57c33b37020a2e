"""The line to Escola, and the standard streams that the student's code sees in its place."""

import io
import marshal
from _json import encode_basestring_ascii
from os import _exit, read, write

from escola_tui.runner.harness import timer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

BUFFER = 8192
_FLOATS = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}
_inbox = bytearray()


def _json(data: object) -> str:
    if isinstance(data, str):
        return encode_basestring_ascii(data)
    if isinstance(data, list | tuple):
        return f"[{','.join(map(_json, data))}]"
    if isinstance(data, dict):
        return "{" + ",".join(f"{_json(str(key))}:{_json(item)}" for key, item in data.items()) + "}"
    if data is None or isinstance(data, bool):
        return "null" if data is None else str(data).lower()
    if isinstance(data, int):
        return int.__repr__(data)
    text = float.__repr__(data)
    return _FLOATS.get(text, text)


def receive() -> "Any":
    """The next message. A short one is taken in one read, so that an interruption cannot leave half of it unread."""
    while len(_inbox) < 10 or len(_inbox) < 10 + int(_inbox[:10]):
        _inbox.extend(read(0, 65536) or _exit(0))
    end = 10 + int(_inbox[:10])
    message = marshal.loads(_inbox[10:end])
    del _inbox[:end]
    return message


class Wire:
    """Sends one trial's records to Escola.

    The first `eager` writes go at once, so they are seen even if the process must be killed. The rest are gathered.
    """

    def __init__(self, mark: str, eager: int = 0) -> None:
        self.mark = mark
        self.eager = eager
        self.before_send: Callable[[], None] | None = None
        """Called before anything is sent or printed, for whoever holds back records of their own."""
        self.before_waiting: Callable[[], None] | None = None
        """Called before the code waits for someone to type."""
        self.is_muted = False
        self._printed = bytearray()
        self._unsent = bytearray()

    def send(self, *record: object) -> None:
        self.hold(*record)
        self.flush()

    def hold(self, *record: object) -> None:
        """Add a record that can wait for the next."""
        if self.before_send:
            self.before_send()
        self._close_printed()
        self._add(record)
        if len(self._unsent) > BUFFER:
            self.flush()

    def data(self, channel: str, payload: object) -> None:
        self.send("data", channel, payload)

    def output(self, kind: str, data: bytes) -> None:
        if self.is_muted:
            return
        if kind == "out":
            if self.before_send:
                self.before_send()
            self._printed += data
        else:
            self.hold(kind, bytes(data[: 1000 * BUFFER]).decode(errors="replace"))
        self.eager -= 1
        if self.eager >= 0 or len(self._printed) > BUFFER:
            self.flush()

    def flush(self) -> None:
        self._close_printed()
        while self._unsent:
            del self._unsent[: write(1, self._unsent)]

    def _close_printed(self) -> None:
        if self._printed:
            text = self._printed.decode(errors="replace")
            self._printed.clear()
            for start in range(0, len(text), 4 * BUFFER):
                self._add(["out", text[start : start + 4 * BUFFER]])
                if len(self._unsent) > 4 * BUFFER:
                    self.flush()

    def _add(self, record: object) -> None:
        self._unsent += f"\n{self.mark}{_json(record)}\n".encode()


class _Sink(io.RawIOBase):
    def __init__(self, wire: Wire, kind: str) -> None:
        self.wire, self.kind = wire, kind

    def writable(self) -> bool:
        return True

    def write(self, data: "Any") -> int:
        self.wire.output(self.kind, data)
        timer.catch_up()
        return len(data)


class _Keyboard(io.RawIOBase):
    """Gives one line at a time, as a terminal does: the case's own, or else what Escola answers."""

    def __init__(self, wire: Wire, given: str | None) -> None:
        self.wire = wire
        self.given = None if given is None else io.StringIO(given, newline=None)
        self.typed = b""
        self.has_ended = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "Any") -> int:
        if not self.typed and not self.wire.is_muted and not self.has_ended:
            if self.given is None:
                if self.wire.before_waiting:
                    self.wire.before_waiting()
                self.wire.send("read", True)
                line = receive() or ""
            else:
                self.wire.hold("took")
                line = self.given.readline()
            self.has_ended = not line
            self.typed = line.encode(errors="replace")
        part, self.typed = self.typed[: len(buffer)], self.typed[len(buffer) :]
        buffer[: len(part)] = part
        return len(part)


def screen(wire: Wire, kind: str) -> "io.TextIOWrapper":
    sink: Any = _Sink(wire, kind)
    sink.name = f"<std{kind}>"
    return io.TextIOWrapper(sink, "utf-8", "replace", newline="\n", write_through=True)


def keyboard(wire: Wire, given: str | None) -> "io.TextIOWrapper":
    return io.TextIOWrapper(io.BufferedReader(_Keyboard(wire, given), 1024), "utf-8")
