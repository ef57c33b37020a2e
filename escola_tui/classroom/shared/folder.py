"""The shared folder. It may be away, and nothing here ever creates it: it may be the mount point of a USB stick."""

import contextlib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from escola_tui.base.errors import BadInput, DiskFault, EscolaError
from escola_tui.base.text import clean

SUFFIX = ".escola"
TEACHERS = "t-"
"""Starts the name of each letter, course and register, which the teacher may replace."""
MAX_NAMES = 20_000
"""Entries read from one directory."""
_ADDRESS = re.compile(r"[0-9a-f]{32}")
_CLUTTER = {"thumbs.db", "desktop.ini", "system volume information", "$recycle.bin", "lost+found", "icon\r"}

Stamp = tuple[int, int]
"""A file's size and time of change. They are only compared with themselves, so a wrong clock does no harm."""


class FolderAway(EscolaError):
    def __init__(self, folder: Path) -> None:
        super().__init__("classroom.folder_away", folder=folder)


@dataclass(frozen=True)
class Listing:
    files: dict[str, Stamp]
    folders: list[str]


def chosen_folder(typed: str | Path) -> Path:
    # os.path, because pathlib raises for `~nobody`.
    folder = os.path.abspath(os.path.expanduser(typed))  # noqa: PTH100, PTH111
    if re.search(r"[\0\ud800-\udfff]", folder):
        raise BadInput("classroom.folder_name", folder=clean(folder))
    return Path(folder)


def is_present(folder: Path) -> bool:
    return os.path.isdir(folder)  # noqa: PTH112 (pathlib raises when it may not look)


def is_inside(path: Path, folder: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def require(folder: Path) -> None:
    if not is_present(folder):
        raise FolderAway(folder)


def listing(directory: Path) -> Listing:
    """Plain files and directories only: a link could lead out of the folder, and a pipe would never end."""
    files, folders = {}, []
    try:
        with os.scandir(directory) as entries:
            for _, entry in zip(range(MAX_NAMES), entries, strict=False):
                if entry.name.startswith(".") or entry.name.lower() in _CLUTTER:
                    continue
                with contextlib.suppress(FileNotFoundError):
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.name)
                    elif entry.is_file(follow_symlinks=False):
                        found = entry.stat()
                        files[entry.name] = found.st_size, found.st_mtime_ns
    except (FileNotFoundError, NotADirectoryError):
        pass
    except OSError as error:
        raise DiskFault(directory, error) from error
    return Listing(files, sorted(folders))


def holds_a_class(folder: Path) -> bool:
    return any(map(_ADDRESS.fullmatch, listing(folder).folders))


def mailbox_files(folder: Path, address: str) -> Iterator[tuple[str, Stamp]]:
    """By their path in the folder. A sync tool may have made a "copy 2" of the whole box."""
    for directory in listing(folder).folders:
        if address in directory:
            for name, stamp in listing(folder / directory).files.items():
                yield f"{directory}/{name}", stamp


def put(folder: Path, address: str, data: bytes, name: str | None = None) -> tuple[str, Stamp]:
    """The file appears whole or not at all."""
    mailbox = folder / address
    path = mailbox / (name or os.urandom(10).hex() + SUFFIX)
    temporary = mailbox / f".{os.urandom(6).hex()}.tmp"
    try:
        _make_mailbox(mailbox)
        with temporary.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(OSError):
            temporary.chmod(0o644)
        temporary.replace(path)
        found = path.stat()
    except OSError as error:
        with contextlib.suppress(OSError):
            temporary.unlink()
        require(folder)
        raise DiskFault(folder, error) from error
    return f"{address}/{path.name}", (found.st_size, found.st_mtime_ns)


def remove(path: Path) -> bool:
    """Some shares let people add files and not delete them."""
    try:
        path.unlink(missing_ok=True)
    except OSError:
        return False
    return True


def _make_mailbox(mailbox: Path) -> None:
    if mailbox.is_symlink():
        mailbox.unlink()
    with contextlib.suppress(FileExistsError):
        mailbox.mkdir()
        # Teacher and student may be different users, and both write here: it is as open as the folder itself.
        with contextlib.suppress(OSError):
            mailbox.chmod(mailbox.parent.stat().st_mode & 0o7777)
