"""Whole-file reads and writes that fail with a sentence and never leave half a file."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from escola_tui.base.errors import BadInput, DiskFault

_throwaway_folders: list[str] = []


@contextlib.contextmanager
def throwaway(folder: Path) -> Iterator[None]:
    """Declare that nothing written in a folder meanwhile need outlive a crash, so that no write waits for the disk."""
    _throwaway_folders.append(prefix := f"{folder}{os.sep}")
    try:
        yield
    finally:
        _throwaway_folders.remove(prefix)


def is_throwaway(path: Path | str) -> bool:
    return str(path).startswith(tuple(_throwaway_folders))


def flush_to_disk(file: BinaryIO) -> None:
    """Return once what was written to a file would outlive a power cut."""
    file.flush()
    if not is_throwaway(file.name):
        os.fsync(file.fileno())


def write_atomically(path: Path, data: bytes, *, private: bool = False) -> None:
    """Write a file so that, after a crash or a full disk, it holds either its old content or all of the new."""
    temporary = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary.touch(0o600 if private else 0o666)
        with temporary.open("wb") as file:
            file.write(data)
            flush_to_disk(file)
        temporary.replace(path)
    except OSError as error:
        with contextlib.suppress(OSError):
            temporary.unlink()
        raise DiskFault(path, error) from error


def read_bytes(path: Path, limit: int) -> bytes:
    """Read a file that a user named, refusing at once one of more than `limit` bytes."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise BadInput("base.no_file", path=path) from None
    except OSError as error:
        raise DiskFault(path, error) from error
    if len(data) > limit:
        raise BadInput("base.file_too_large", path=path, limit=limit // 1024)
    return data
