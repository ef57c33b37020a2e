"""The line to Escola, and the standard streams that the student's code sees in its place."""

import io
import marshal
from _json import encode_basestring_ascii
from os import _exit, read, write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

EAGER_WRITES = 40
BUFFER = 8192


def _json(data: object) -> str:
    if isinstance(data, str):
        return encode_basestring_ascii(data)
    if isinstance(data, list):
        return f"[{','.join(map(_json, data))}]"
    if isinstance(data, dict):
        return "{" + ",".join(f'"{key}":{_json(item)}' for key, item in data.items()) + "}"
    return "null" if data is None else str(data).lower()


def _exactly(count: int) -> bytes:
    data = b""
    while len(data) < count:
        data += read(0, count - len(data)) or _exit(0)
    return data


def receive() -> "Any":
    return marshal.loads(_exactly(int(_exactly(10))))


class Wire:
    """Sends one trial's records to Escola."""

    def __init__(self, mark: str, live: bool) -> None:
        self.mark = mark
        self.live = live
        self.writes = 0
        self.held = bytearray()

    def send(self, *record: object) -> None:
        self.flush()
        self._write(list(record))

    def output(self, kind: str, data: bytes) -> None:
        # The first writes go at once, so they are seen even if the process must be killed.
        self.writes += 1
        if kind != "out":
            self.send(kind, data.decode(errors="replace"))
            return
        self.held += data
        if self.live or self.writes < EAGER_WRITES or len(self.held) > BUFFER:
            self.flush()

    def flush(self) -> None:
        held, self.held = self.held, bytearray()
        for_escola = held.decode(errors="replace")
        for start in range(0, len(for_escola), 4 * BUFFER):
            self._write(["out", for_escola[start : start + 4 * BUFFER]])

    def _write(self, record: list[object]) -> None:
        data = f"\n{self.mark}{_json(record)}\n".encode()
        while data:
            data = data[write(1, data) :]


class _Sink(io.RawIOBase):
    def __init__(self, wire: Wire, kind: str) -> None:
        self.wire, self.kind = wire, kind

    def writable(self) -> bool:
        return True

    def write(self, data: "Any") -> int:
        self.wire.output(self.kind, data)
        return len(data)


class _Keyboard(io.RawIOBase):
    """Gives one line at a time, as a terminal does, and asks Escola for each."""

    def __init__(self, wire: Wire) -> None:
        self.wire = wire
        self.typed = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "Any") -> int:
        if not self.typed:
            self.wire.send("read", True)
            self.typed = (receive() or "").encode(errors="replace")
        given, self.typed = self.typed[: len(buffer)], self.typed[len(buffer) :]
        buffer[: len(given)] = given
        return len(given)


def screen(wire: Wire, kind: str) -> "io.TextIOWrapper":
    sink: Any = _Sink(wire, kind)
    sink.name = f"<std{kind}>"
    return io.TextIOWrapper(sink, "utf-8", "replace", newline="\n", write_through=True)


def keyboard(wire: Wire) -> "io.TextIOWrapper":
    return io.TextIOWrapper(io.BufferedReader(_Keyboard(wire)), "utf-8")
