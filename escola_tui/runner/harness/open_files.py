"""Lets Escola replace a file that the code has left open, which Windows refuses to delete."""

# ruff: noqa: PTH116, PTH123
import os

COPY_PREFIX = ".detached-"
"""How the name of each copy starts. It is gone once it is closed."""
# Descriptors are given out from the lowest, and Windows' C library has no more than this.
_MOST_DESCRIPTORS = 8192
_LONGEST_GAP = 64
_NAMELESS = os.O_RDWR | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0) | getattr(os, "O_TEMPORARY", 0)


def detach(names: list[str]) -> None:
    """Point whatever has these files open at a copy. The code goes on as it would elsewhere, with a deleted file."""
    for descriptor, opened in _open_files():
        for name in names:
            if os.path.samestat(opened, os.stat(name)):
                _point_at_copy(descriptor, name)


def _open_files() -> "list[tuple[int, os.stat_result]]":
    found, latest = [], 2
    for descriptor in range(3, _MOST_DESCRIPTORS):
        try:
            found.append((descriptor, os.fstat(descriptor)))
            latest = descriptor
        except OSError:
            if descriptor - latest > _LONGEST_GAP:
                break
    return found


def _point_at_copy(descriptor: int, name: str) -> None:
    with open(name, "rb") as original, open(os.open(COPY_PREFIX + os.urandom(8).hex(), _NAMELESS), "wb") as copy:
        copy.write(original.read())
        copy.seek(os.lseek(descriptor, 0, os.SEEK_CUR))
        os.dup2(copy.fileno(), descriptor, inheritable=False)
