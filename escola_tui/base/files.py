"""Whole-file reads and writes that fail with a sentence and never leave half a file."""

import contextlib
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO, TypeVar

from escola_tui.base import platform
from escola_tui.base.errors import IN_USE, BadInput, DiskFault

T = TypeVar("T")

# A second and a quarter in all.
_PAUSES = (0.002, 0.008, 0.02, 0.05, 0.1, 0.2, 0.37, 0.5)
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


def patiently(action: Callable[[], T]) -> T:
    """Do something to a file, trying again for a moment if Windows refuses.

    An antivirus, a sync program or another window opens files briefly, and meanwhile they can't be replaced.
    """
    for pause in _PAUSES if platform.OPEN_FILES_STAY else ():
        try:
            return action()
        except PermissionError:
            time.sleep(pause)
    return action()


def move(source: Path, target: Path) -> None:
    """Rename a file or a folder in one step, over any file that is there."""
    try:
        patiently(lambda: source.replace(target))
    except PermissionError as error:
        # For a target that is open, Windows says only that access is denied.
        if platform.OPEN_FILES_STAY and target.is_file() and os.access(target, os.W_OK):
            raise PermissionError(error.errno, error.strerror, str(target), IN_USE[0]) from error
        raise


def write_atomically(path: Path, data: bytes, *, private: bool = False) -> None:
    """Write a file so that, after a crash or a full disk, it holds either its old content or all of the new."""
    temporary = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary.touch(0o600 if private else 0o666)
        with temporary.open("wb") as file:
            file.write(data)
            flush_to_disk(file)
        move(temporary, path)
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
