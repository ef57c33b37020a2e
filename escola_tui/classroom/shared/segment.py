"""A piece of a student's log, as it travels: the same lines as on the log."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from escola_tui.base.errors import NewerData
from escola_tui.base.text import clean
from escola_tui.classroom.shared.encrypted_file import Unusable
from escola_tui.school.stored.facts import autosave_key
from escola_tui.storage.fact_log import LogEntry, Order, parse

SEGMENT_BYTES = 2 * 1024 * 1024
# How JSON and UTF-8 can spell what `clean` drops. Few lines have any, and the others are spared a second validation.
_SUSPECT = re.compile(rb"\\[ubfr]|\x7f|\xc2[\x80-\x9f]|\xe2\x80[\xaa-\xae]|\xe2\x81[\xa6-\xa9]|\xef\xbb\xbf")
# The start of a line, as `LogEntry.line` writes it.
_ENVELOPE = re.compile(rb'^\{"format":\d+,"writer":"(\w*)","seq":(\d{1,18}),"clock":(\d{1,18}),', re.MULTILINE)
_NO_TIME = datetime(2000, 1, 1, tzinfo=UTC)

Identity = tuple[str, int]


def identity(entry: LogEntry) -> Identity:
    return entry.writer, entry.seq


def worth_sending(entries: Sequence[LogEntry]) -> list[LogEntry]:
    """Leave out the autosaves that their own writer has since replaced: no merge can make those the last word."""
    keys = [(entry.writer, autosave_key(entry.fact)) for entry in entries]
    latest: dict[object, int] = {}
    for entry, key in zip(entries, keys, strict=True):
        latest[key] = max(entry.seq, latest.get(key, 0))
    return [entry for entry, key in zip(entries, keys, strict=True) if key[1] is None or entry.seq == latest[key]]


def segments_of(entries: Iterable[LogEntry]) -> Iterator[bytes]:
    """Pack entries into segments, each of one format: a release takes nothing from a segment with a newer line."""
    filling: dict[int, bytearray] = {}
    for entry in entries:
        line, segment = entry.line(), filling.setdefault(entry.format, bytearray())
        if segment and len(segment) + len(line) > SEGMENT_BYTES:
            yield bytes(segment)
            segment.clear()
        segment += line
    yield from map(bytes, filling.values())


def entries_in(segment: bytes) -> list[LogEntry]:
    """Return every entry of a segment, safe to show whoever wrote it, or raise `Unusable`.

    A segment is authenticated, so a record that cannot be read is no disk damage: a later release wrote it.
    """
    entries = []
    for line in filter(None, segment.split(b"\n")):
        try:
            entry = safe_entry(line, Path())
        except NewerData:
            raise Unusable("newer") from None
        if entry is None:
            raise Unusable("newer" if line.startswith(b"{") else "damaged")
        entries.append(entry)
    return entries


def orders_in(segment: bytes) -> list[Order]:
    """Return where each line of a segment sorts, without reading its facts."""
    found = [(int(clock), writer.decode(), int(seq)) for writer, seq, clock in _ENVELOPE.findall(segment)]
    if len(found) == segment.count(b"\n"):
        return found
    return [entry.order for entry in entries_in(segment)]


def safe_entry(line: bytes, source: Path) -> LogEntry | None:
    entry = parse(line, source)
    return entry and made_safe(entry, line)


def made_safe(entry: LogEntry, line: bytes | None = None) -> LogEntry:
    """Return an entry without what could upset a terminal. `line` is its text, where that is at hand."""
    if _SUSPECT.search(line or entry.line()):
        entry = LogEntry.model_validate(_cleaned(entry.model_dump()))
    # Some systems cannot turn a time beyond these years into local time.
    return entry if 1971 <= entry.at.year <= 2999 else entry.replace(at=_NO_TIME)


def _cleaned(value: Any) -> Any:
    match value:
        case str():
            return clean(value)
        case dict():
            return {clean(key): _cleaned(item) for key, item in value.items()}
        case list() | tuple():
            return [_cleaned(item) for item in value]
        case _:
            return value
