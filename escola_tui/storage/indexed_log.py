"""What would need a whole log, done with its index: merging, replaying after a merge, and listing what is needed."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import TypeVar

from pydantic import ValidationError

from escola_tui.base.frozen import frozen
from escola_tui.school.stored.facts import autosave_key
from escola_tui.school.stored.replay import apply
from escola_tui.school.stored.state import State
from escola_tui.storage.fact_log import FactLog, LogEntry, Order, in_order
from escola_tui.storage.log_index import Checkpoint, IndexedLine, LogIndex, StaleIndex, is_kept, with_index
from escola_tui.storage.records import locked

CHECKPOINT_EVERY = 100
"""Lines between two checkpoints, superseded autosaves aside."""
T = TypeVar("T")


@frozen
class Replayed:
    """The state of a whole log, and how much log that is."""

    state: State
    offset: int
    count: int
    last: Order
    autosaves: list[LogEntry]
    """Those that had to be applied again."""


def merge(log: FactLog, entries: Iterable[LogEntry]) -> int:
    """Add the entries that are new, and return how many. An open `ProgressStore` finds them at its next step."""
    ordered = in_order(entries)
    with locked(log.path.parent):
        new = _indexed(log, lambda index: [one for one in ordered if not index.has(_identity(one.writer, one.seq))])
        if new:
            log.append(new)
    return len(new)


def needed(log: FactLog, but: Collection[tuple[str, int]] = ()) -> tuple[list[LogEntry], int]:
    """Return a log's entries in order, less superseded autosaves and those in `but`, and the offset of its end."""
    known = {_identity(*identity) for identity in but}

    def read(index: LogIndex) -> tuple[list[LogEntry], int]:
        lines = [line for line in index.needed_after("") if line[0] not in known]
        return list(_entries(log, lines)), index.covered()[0]

    return _indexed(log, read)


def replayed(log: FactLog) -> Replayed:
    """Replay a log from the last checkpoint that no merge has put a line before, and make the next checkpoints."""
    return _indexed(log, lambda index: _replay(log, index))


def _replay(log: FactLog, index: LogIndex) -> Replayed:
    start = index.last_checkpoint() or Checkpoint(0, "", "{}")
    try:
        state = State.model_validate_json(start.state)
    except ValidationError:
        raise StaleIndex from None
    lines, autosaves = index.needed_after(start.place), []
    latest = start.number + len(lines) // CHECKPOINT_EVERY
    for done, entry in enumerate(_entries(log, lines), 1):
        state = apply(state, entry.fact)
        if autosave_key(entry.fact):
            autosaves.append(entry)
        number = start.number + done // CHECKPOINT_EVERY
        if done % CHECKPOINT_EVERY == 0 and is_kept(number, latest):
            index.save(Checkpoint(number, _place(entry), state.model_dump_json()))
    last = [entry.order for entry in _entries(log, index.last_needed())]
    offset, _, count = index.covered()
    return Replayed(state, offset, count, last[0] if last else (0, "", 0), autosaves)


def _indexed(log: FactLog, work: Callable[[LogIndex], T]) -> T:
    def caught_up(index: LogIndex) -> T:
        start, ending, _ = index.covered()
        if log.ending(start) != ending:
            index.clear()
            start = 0
        lines, end = [], start
        for entry, after in log.scan(start):
            if entry:
                key = autosave_key(entry.fact)
                saves = repr((entry.writer, key)) if key else None
                lines.append(IndexedLine(_identity(entry.writer, entry.seq), _place(entry), end, saves))
            end = after
        if end > start:
            index.add(lines, end, log.ending(end) or b"")
        return work(index)

    return with_index(log.path.parent, caught_up)


def _entries(log: FactLog, lines: list[tuple[str, str, int]]) -> Iterator[LogEntry]:
    for (identity, _, _), entry in zip(lines, log.read_at(offset for _, _, offset in lines), strict=True):
        if entry is None or _identity(entry.writer, entry.seq) != identity:
            raise StaleIndex
        yield entry


def _identity(writer: str, seq: int) -> str:
    return f"{writer} {seq}"


def _place(entry: LogEntry) -> str:
    """Spell an entry's order as a text that sorts the same: a number of any size comes after its length."""
    clock, seq = str(entry.clock), str(entry.seq)
    return f"{len(clock):04}{clock}{entry.writer.encode().hex()} {len(seq):04}{seq}"
