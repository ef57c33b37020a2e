"""One TinyDB file, written whole and atomically. TinyDB's own storage writes in place, and a crash tears the file."""

import contextlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tinydb import TinyDB
from tinydb.storages import Storage

from escola_tui.base.errors import DiskFault, EscolaError, NewerData
from escola_tui.base.files import move, patiently, write_atomically

LOCK_SECONDS = 15

Tables = dict[str, dict[str, Any]]


class Damaged(Exception):
    """The file is there, and is not a TinyDB database."""


class AtomicStorage(Storage):
    """A TinyDB storage that replaces its file in one step."""

    def __init__(self, path: Path, private: bool = False) -> None:
        self.path = path
        self.private = private

    def read(self) -> Tables | None:
        try:
            # An empty file fails here too. TinyDB would read it as an empty database, and hide the loss.
            tables = json.loads(patiently(self.path.read_bytes))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise DiskFault(self.path, error) from error
        except (ValueError, RecursionError) as error:
            raise Damaged from error
        if not (isinstance(tables, dict) and all(map(_is_table, tables.values()))):
            raise Damaged
        return tables

    def write(self, data: Tables) -> None:
        write_atomically(self.path, json.dumps(data, ensure_ascii=False).encode() + b"\n", private=self.private)


def _is_table(table: object) -> bool:
    return isinstance(table, dict) and all(key.isdecimal() and isinstance(row, dict) for key, row in table.items())


def database(path: Path, *, private: bool = False) -> TinyDB:
    """Open one for each read or write, under `locked` when writing: an instance caches its next id and its queries."""
    return TinyDB(path, private=private, storage=AtomicStorage)


def read_record(path: Path, table: str, known_format: int) -> dict[str, Any]:
    """Read the one row of a table. Raises `Damaged` if there is none, and `NewerData` if its format is later."""
    rows = database(path).table(table).all()
    if not rows:
        raise Damaged
    require_known_format(path, rows[0], known_format)
    return rows[0]


def write_record(path: Path, table: str, row: dict[str, Any], *, private: bool = False) -> None:
    """Replace a file with one table of one row."""
    database(path, private=private).storage.write({table: {"1": row}})


def require_known_format(path: Path, row: dict[str, Any], known_format: int) -> None:
    if isinstance(found := row.get("format"), int) and found > known_format:
        raise NewerData(path, found)


def set_aside(path: Path) -> None:
    """Keep a damaged file for whoever wants to look at it."""
    with contextlib.suppress(OSError):
        move(path, path.with_name(f"{path.name}.damaged-{os.urandom(3).hex()}"))


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold a folder for one writer at a time, across threads and processes. It is not re-entrant."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder / ".lock", timeout=LOCK_SECONDS)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(poll_interval=0.005)
    except Timeout:
        raise EscolaError("storage.locked", path=folder) from None
    except OSError as error:
        raise DiskFault(folder, error) from error
    try:
        yield
    finally:
        lock.release()
