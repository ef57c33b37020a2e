"""The log: an append-only JSON Lines file of facts, from which everything else can be rebuilt."""

import contextlib
import hashlib
import io
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, Literal

from pydantic import AwareDatetime, Field, ValidationError

from escola_tui.base.errors import DiskFault, NewerData
from escola_tui.base.files import flush_to_disk
from escola_tui.base.model import Model
from escola_tui.school.stored.facts import Fact
from escola_tui.school.stored.replay import replay
from escola_tui.school.stored.state import State

FORMAT = 2
_BLOCK = 64 * 1024

Order = tuple[int, str, int]


class LogEntry(Model):
    """One line of the log: a fact, with who wrote it and where it sorts."""

    format: Literal[1, 2] = 1
    """Its fact's, by `format_of`: the oldest format whose readers know all of it."""
    writer: str
    """Random for each launch, since the computers of a lab are clones."""
    seq: int = Field(ge=0)
    clock: int = Field(ge=0)
    """Greater than that of every fact that the writer had seen."""
    at: AwareDatetime
    """For display only: clocks are often wrong."""
    fact: Fact

    @property
    def order(self) -> Order:
        return self.clock, self.writer, self.seq

    def line(self) -> bytes:
        return self.model_dump_json().encode() + b"\n"


def parse(line: bytes, source: Path) -> LogEntry | None:
    """Read a line. A torn or foreign one gives None, and one of a later format raises `NewerData`."""
    line = line.removeprefix(b"\xef\xbb\xbf").strip(b"\0")
    try:
        return LogEntry.model_validate_json(line)
    except ValidationError:
        with contextlib.suppress(ValueError, TypeError, KeyError, RecursionError):
            if (found := json.loads(line)["format"]) > FORMAT:
                raise NewerData(source, found) from None
        return None


def in_order(entries: Iterable[LogEntry]) -> list[LogEntry]:
    """Return each entry once, in the one order on which every computer agrees."""
    return sorted({(entry.writer, entry.seq): entry for entry in entries}.values(), key=lambda entry: entry.order)


def state_of(entries: Iterable[LogEntry]) -> State:
    return replay(entry.fact for entry in in_order(entries))


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


class FactLog:
    """`tape.jsonl`, the log of one student in one course."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "tape.jsonl"

    def read(self, offset: int = 0) -> tuple[list[LogEntry], int]:
        """The entries from a byte offset on, in the file's order, and the offset at which to go on."""
        lines = list(self.scan(offset))
        return [entry for entry, _ in lines if entry], lines[-1][1] if lines else offset

    def scan(self, offset: int) -> Iterator[tuple[LogEntry | None, int]]:
        """Yield each line from a byte offset on, as its entry (None if it is damaged) and the offset after it."""
        with self._open() as file:
            file.seek(offset)
            for line in file:
                # Without its line end, a bad line may still be on its way from another window.
                if (entry := parse(line, self.path)) or line.endswith(b"\n"):
                    offset += len(line)
                    yield entry, offset

    def read_at(self, offsets: Iterable[int]) -> Iterator[LogEntry | None]:
        """Yield the entry that starts at each byte offset, or None where none does."""
        with self._open() as file:
            for offset in offsets:
                file.seek(offset)
                yield parse(file.readline(), self.path)

    def size(self) -> int:
        with self._open() as file:
            return file.seek(0, os.SEEK_END)

    def read_back(self, end: int) -> Iterator[tuple[LogEntry, int]]:
        """The entries before a byte offset, latest first, each with its own offset."""
        with self._open() as file:
            position, head = min(end, file.seek(0, os.SEEK_END)), b""
            while position:
                size = min(position, max(_BLOCK, len(head)))
                position = file.seek(position - size)
                block = file.read(size) + head
                lines = block.split(b"\n")
                head = lines.pop(0) if position else b""
                offset = position + len(block) + 1
                for line in reversed(lines):
                    offset -= len(line) + 1
                    if line and (entry := parse(line, self.path)):
                        yield entry, offset

    def ending(self, offset: int) -> bytes | None:
        """The bytes just before an offset, by which a reader knows that this is still the log it was reading."""
        with self._open() as file:
            start = file.seek(max(0, offset - 512))
            data = file.read(offset - start)
        return data if len(data) == offset - start else None

    def ending_digest(self, offset: int) -> str:
        """The `ending` in a form to store. It is empty if the log is now shorter than the offset."""
        ending = self.ending(offset)
        return "" if ending is None else digest(ending)

    def append(self, entries: Iterable[LogEntry]) -> int:
        """Write entries through to the disk, and return the new length. The caller holds the folder's lock."""
        data = b"".join(entry.line() for entry in entries)
        try:
            with self.path.open("a+b", buffering=0) as file:
                size = file.seek(0, os.SEEK_END)
                file.seek(max(0, size - 1))
                if file.read(1) not in (b"", b"\n"):  # A torn line must not be continued.
                    data = b"\n" + data
                try:
                    written = 0
                    while written < len(data):
                        written += file.write(data[written:])
                    flush_to_disk(file)
                except OSError:
                    with contextlib.suppress(OSError):
                        file.truncate(size)
                    raise
        except OSError as error:
            raise DiskFault(self.path, error) from error
        return size + len(data)

    @contextlib.contextmanager
    def _open(self) -> Iterator[BinaryIO]:
        """A log that was never written reads as an empty one."""
        try:
            with self.path.open("rb") if self.path.exists() else io.BytesIO() as file:
                yield file
        except OSError as error:
            raise DiskFault(self.path, error) from error
