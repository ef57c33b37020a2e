"""The class folder as a `Transport`. Nothing here ever creates it: it may be the mount point of a USB stick."""

import contextlib
import itertools
import os
import re
import time
from dataclasses import dataclass
from pathlib import Path

from escola_tui.base.errors import BadInput, DiskFault
from escola_tui.base.file_names import require_possible
from escola_tui.base.files import flush_to_disk, move
from escola_tui.base.paths import expanded, on_this_drive
from escola_tui.base.text import clean
from escola_tui.classroom.shared import bucket
from escola_tui.classroom.shared.transport import Listing, Stamp, Transport, require

MAX_NAMES = 20_000
"""Entries read from one directory."""
_CLUTTER = {"thumbs.db", "desktop.ini", "system volume information", "$recycle.bin", "lost+found", "icon\r"}
_COARSE_CLOCK_NS = 3_000_000_000


@dataclass(frozen=True)
class FolderTransport:
    """A folder on a network share, in a sync tool or on a USB stick."""

    path: Path

    @property
    def location(self) -> str:
        return str(self.path)

    def is_present(self) -> bool:
        return os.path.isdir(self.path)  # noqa: PTH112 (pathlib raises when it may not look)

    def listing(self, directory: str) -> Listing:
        """List plain files and directories only: a link could lead out of the folder, and a pipe would never end."""
        files, folders = {}, []
        try:
            with os.scandir(self.path / directory) as entries:
                for entry in itertools.islice(entries, MAX_NAMES):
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
            raise DiskFault(self.path / directory, error) from error
        return Listing(files, sorted(folders))

    def stamp(self, directory: str) -> str:
        """Return the directory's times, unless they are so recent that a new file might not change them."""
        try:
            found = os.stat(os.path.join(self.path, directory))  # noqa: PTH116, PTH118 (a Path costs more than the call)
        except OSError:
            return ""
        recent = abs(time.time_ns() - found.st_mtime_ns) < _COARSE_CLOCK_NS
        return "" if recent else f"{found.st_mtime_ns}:{found.st_ctime_ns}"

    def read(self, name: str, limit: int) -> bytes | None:
        path = self.path / name
        try:
            if not path.is_file():  # Opening a pipe would wait for ever.
                return None
            with path.open("rb") as file:
                return file.read(limit)
        except OSError:
            return None

    def put(self, name: str, data: bytes) -> Stamp:
        path = self.path / name
        temporary = path.with_name(f".{os.urandom(6).hex()}.tmp")
        try:
            _make_mailbox(path.parent)
            with temporary.open("xb") as file:
                file.write(data)
                flush_to_disk(file)
            with contextlib.suppress(OSError):
                temporary.chmod(0o644)
            move(temporary, path)
            found = path.stat()
        except OSError as error:
            with contextlib.suppress(OSError):
                temporary.unlink()
            require(self)
            raise DiskFault(self.path, error) from error
        return found.st_size, found.st_mtime_ns

    def remove(self, name: str) -> bool:
        try:
            (self.path / name).unlink(missing_ok=True)
        except OSError:
            return False
        return True


ClassFolder = Path | str
"""Where a class's files are: a folder of this computer, or an `s3://` address."""


def stored_folder(text: str) -> ClassFolder:
    return text if text.startswith(bucket.SCHEME) else Path(on_this_drive(text))


def transport_for(folder: ClassFolder) -> Transport:
    return FolderTransport(folder) if isinstance(folder, Path) else bucket.BucketTransport(folder)


def folder_beside(folder: ClassFolder, name: str) -> ClassFolder:
    return folder.parent / name if isinstance(folder, Path) else f"{folder.rpartition('/')[0]}/{name}"


def chosen_folder(typed: str | Path) -> ClassFolder:
    """Return the absolute path, or the `s3://` address, of a class folder that someone typed."""
    # An address that has been through a `Path` has lost one of its slashes.
    if address := re.fullmatch(r"(?is)s3:/+(.*)", typed.as_posix() if isinstance(typed, Path) else typed):
        return bucket.bucket_address(bucket.SCHEME + address[1])
    folder = os.path.abspath(expanded(typed))  # noqa: PTH100 (`resolve` would follow links)
    if re.search(r"[\0\ud800-\udfff]", folder):
        raise BadInput("classroom.folder_name", folder=clean(folder))
    require_possible(Path(typed))
    return Path(folder)


def is_inside(path: Path, folder: ClassFolder) -> bool:
    return isinstance(folder, Path) and Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def _make_mailbox(mailbox: Path) -> None:
    if mailbox.is_symlink():
        mailbox.unlink()
    with contextlib.suppress(FileExistsError):
        mailbox.mkdir()
        # Teacher and student may be different users, and both write here: it is as open as the folder itself.
        with contextlib.suppress(OSError):
            mailbox.chmod(mailbox.parent.stat().st_mode & 0o7777)
