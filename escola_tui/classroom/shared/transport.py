"""How the files of a class travel: a store of bytes under relative names, with encryption kept above it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from escola_tui.base.errors import EscolaError

Stamp = tuple[int, int]
"""A file's size and time of change. They are only compared with themselves, so a wrong clock does no harm."""


@dataclass(frozen=True)
class Listing:
    """The files and subdirectories of one directory, by their own names."""

    files: dict[str, Stamp]
    folders: list[str]


class Transport(Protocol):
    """The place where a class's files are shared. Names are relative to it, with `/`, and "" is its top."""

    @property
    def location(self) -> str:
        """Where it is, as a message shows it."""

    def is_present(self) -> bool:
        """Whether it can be reached now."""

    def listing(self, directory: str) -> Listing:
        """List a directory. One that doesn't exist is empty, and one that cannot be read raises `DiskFault`."""

    def stamp(self, directory: str) -> str:
        """Return a text that changes when a directory's files do, or "" when there is none to trust."""

    def read(self, name: str, limit: int) -> bytes | None:
        """Return a file's first `limit` bytes, or None if it cannot be read."""

    def put(self, name: str, data: bytes) -> Stamp:
        """Write a file, which appears whole or not at all. Raises `FolderAway` or `DiskFault`."""

    def remove(self, name: str) -> bool:
        """Delete a file, and return whether it is gone: some shares let people add files and not delete them."""


class FolderAway(EscolaError):
    """The class folder cannot be reached now."""

    def __init__(self, location: str) -> None:
        super().__init__("classroom.folder_away", folder=location)


def require(transport: Transport) -> None:
    if not transport.is_present():
        raise FolderAway(transport.location)


def mailbox_files(transport: Transport, address: str) -> Iterator[tuple[str, Stamp]]:
    """Yield a mailbox's files, with those of any "copy 2" of it that a sync tool made."""
    for directory in transport.listing("").folders:
        if address in directory:
            for name, stamp in transport.listing(directory).files.items():
                yield f"{directory}/{name}", stamp
