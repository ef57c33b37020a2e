"""Whole-file reads and writes that fail with a sentence and never leave half a file."""

import contextlib
import os
from pathlib import Path

from escola_tui.base.errors import BadInput, DiskFault


def write_atomically(path: Path, data: bytes, *, private: bool = False) -> None:
    """Write a file so that, after a crash or a full disk, it holds either its old content or all of the new."""
    temporary = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary.touch(0o600 if private else 0o666)
        with temporary.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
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
