"""An index of a log's lines, with the state at a few of them, so that a merge need not read the log again.

It is a cache in SQLite: all of it is made anew from the log whenever it is missing, damaged or out of step.
"""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from escola_tui.storage.records import LOCK_SECONDS

if TYPE_CHECKING:
    import sqlite3

NAME = "index-2.sqlite"
"""Its states are those of one release's replay, so the number goes up with the log's format."""
_SCHEMA = """
CREATE TABLE IF NOT EXISTS covered (offset INTEGER, ending BLOB, lines INTEGER);
CREATE TABLE IF NOT EXISTS lines (
    identity TEXT PRIMARY KEY, place TEXT, offset INTEGER, saves TEXT, needed INTEGER) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS in_order ON lines (place, offset) WHERE needed;
CREATE INDEX IF NOT EXISTS autosaves ON lines (saves) WHERE needed AND saves IS NOT NULL;
CREATE TABLE IF NOT EXISTS checkpoints (number INTEGER PRIMARY KEY, place TEXT, state TEXT);
"""
T = TypeVar("T")


class StaleIndex(Exception):
    """The index says something that the log doesn't bear out."""


class IndexedLine(NamedTuple):
    """Where a line is in the file, and where it sorts."""

    identity: str
    place: str
    """Sorts as the line does."""
    offset: int
    saves: str | None
    """For an autosave: its writer and what it saves. Only the last line of each is needed."""


class Checkpoint(NamedTuple):
    """The state, as JSON, after every line that sorts up to `place`."""

    number: int
    place: str
    state: str


class LogIndex:
    """One connection to the index, inside a transaction."""

    def __init__(self, connection: "sqlite3.Connection") -> None:
        self._sql = connection

    def covered(self) -> tuple[int, bytes, int]:
        """Return the offset up to which the log is indexed, the bytes just before it, and the number of lines."""
        offset, ending, lines = self._sql.execute("SELECT * FROM covered").fetchone() or (0, b"", 0)
        return offset, ending, lines

    def clear(self) -> None:
        for table in ("covered", "lines", "checkpoints"):
            self._sql.execute(f"DELETE FROM {table}")

    def add(self, lines: Iterable[IndexedLine], offset: int, ending: bytes) -> None:
        """Index the lines up to `offset`, and drop the checkpoints that any of them sorts before."""
        new = sorted((line for line in lines if not self.has(line.identity)), key=lambda line: line.place)
        last_saves = {line.saves: line.identity for line in new if line.saves}
        rows = ((*line, line.saves is None or last_saves[line.saves] == line.identity) for line in new)
        added = self._sql.executemany("INSERT OR IGNORE INTO lines VALUES (?, ?, ?, ?, ?)", rows).rowcount
        count = self.covered()[2] + added
        for saves in last_saves:
            query = "SELECT identity FROM lines WHERE needed AND saves = ? ORDER BY place DESC"
            superseded = self._sql.execute(query, (saves,)).fetchall()[1:]
            self._sql.executemany("UPDATE lines SET needed = 0 WHERE identity = ?", superseded)
        if new:
            self._sql.execute("DELETE FROM checkpoints WHERE place >= ?", (new[0].place,))
        self._sql.execute("DELETE FROM covered")
        self._sql.execute("INSERT INTO covered VALUES (?, ?, ?)", (offset, ending, count))

    def has(self, identity: str) -> bool:
        return self._sql.execute("SELECT 1 FROM lines WHERE identity = ?", (identity,)).fetchone() is not None

    def needed_after(self, place: str) -> list[tuple[str, str, int]]:
        """Return the identity, place and offset of the lines after a place, in order, less superseded autosaves."""
        query = "SELECT identity, place, offset FROM lines WHERE needed AND place > ? ORDER BY place"
        return self._sql.execute(query, (place,)).fetchall()

    def last_needed(self) -> list[tuple[str, str, int]]:
        """Return the line that sorts last, if there is any, as `needed_after` would."""
        query = "SELECT identity, place, offset FROM lines WHERE needed ORDER BY place DESC LIMIT 1"
        return self._sql.execute(query).fetchall()

    def last_checkpoint(self) -> Checkpoint | None:
        row = self._sql.execute("SELECT * FROM checkpoints ORDER BY number DESC LIMIT 1").fetchone()
        return Checkpoint(*row) if row else None

    def save(self, checkpoint: Checkpoint) -> None:
        """Keep a checkpoint, and thin out the earlier ones."""
        self._sql.execute("REPLACE INTO checkpoints VALUES (?, ?, ?)", checkpoint)
        numbers = self._sql.execute("SELECT number FROM checkpoints").fetchall()
        dropped = [row for row in numbers if not is_kept(row[0], checkpoint.number)]
        self._sql.executemany("DELETE FROM checkpoints WHERE number = ?", dropped)


def is_kept(number: int, latest: int) -> bool:
    """Whether a checkpoint stays. Their gaps double with age, so they are few, and one is near any recent line."""
    gap = 1 << max(0, (latest - number).bit_length() - 2)
    return number % gap == 0


def with_index(folder: Path, work: Callable[[LogIndex], T]) -> T:
    """Do some work with a folder's index. If that fails, as on a full disk, do it with a new one in memory."""
    import sqlite3

    try:
        with _opened(folder / NAME) as index:
            return work(index)
    except (sqlite3.Error, StaleIndex) as error:
        if not isinstance(error, sqlite3.OperationalError):
            with contextlib.suppress(OSError):
                (folder / NAME).unlink()
    with _opened(":memory:") as index:
        return work(index)


@contextlib.contextmanager
def _opened(path: Path | str) -> Iterator[LogIndex]:
    import sqlite3

    with contextlib.closing(sqlite3.connect(path, timeout=LOCK_SECONDS, isolation_level=None)) as connection:
        connection.executescript(f"BEGIN IMMEDIATE; {_SCHEMA}")
        yield LogIndex(connection)
        connection.execute("COMMIT")
