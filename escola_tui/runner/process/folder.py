"""The temporary folder of one sandbox: the only place where the code may write."""

import contextlib
import os
import stat
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePath

from escola_tui.base import platform
from escola_tui.base.errors import DiskFault
from escola_tui.base.text import decode
from escola_tui.runner.limits import FILE_SIZE, FOLDER_DEPTH, FOLDER_ENTRIES, FOLDER_SIZE

Files = Mapping[str, str | bytes]
"""Contents by name. A name may hold `/`."""


class Folder:
    """Fills, reads and removes the folder. Escola is not confined, so it follows no link that the code has left."""

    def __init__(self) -> None:
        try:
            self.path = Path(tempfile.mkdtemp(prefix=f"escola-run-{os.getpid()}-")).resolve()
        except OSError as error:
            raise DiskFault(Path(error.filename or "TMPDIR"), error) from error

    def reset(self, files: Files, only: Iterable[str] | None = None) -> None:
        """Remove everything, or `only` these names, and write the files."""
        try:
            if only is None:
                self._delete([self.path / name for name in os.listdir(self.path)])  # noqa: PTH208 (a third of the time)
            else:
                for name in only:
                    self._delete([self._moved_aside(self._place(name))])
            for name, content in files.items():
                with self._place(name).open("xb") as file:
                    file.write(as_bytes(content))
        except OSError as error:
            raise DiskFault(self.path, error) from error

    def read(self, name: str) -> str | None:
        """The text of a file at the top of the folder, or None."""
        content = _content(self.path / name)
        return None if content is None else decode(content)

    def files(self) -> dict[str, bytes] | None:
        """Every file, or None if the folder holds more than it may."""
        paths = self._paths()
        if paths is None:
            return None
        contents = {path.relative_to(self.path).as_posix(): _content(path) for path in sorted(paths)}
        return {name: content for name, content in contents.items() if content is not None}

    def is_overfull(self) -> bool:
        return self._paths() is None

    def is_empty(self) -> bool:
        with contextlib.suppress(OSError), os.scandir(self.path) as listing:
            return next(listing, None) is None
        return True

    def remove(self) -> None:
        with contextlib.suppress(OSError):
            self._delete(list(self.path.iterdir()))
            self.path.rmdir()

    def _paths(self) -> list[Path] | None:
        """The paths of all files, or None if they are too many, too large or too deep."""
        paths: list[Path] = []
        entries = size = 0
        pending = [(self.path, 0)]
        while pending:
            folder, depth = pending.pop()
            with contextlib.suppress(OSError), os.scandir(folder) as listing:  # The code may be changing it now.
                for entry in listing:
                    entries += 1
                    if entry.is_dir(follow_symlinks=False):
                        pending.append((Path(entry), depth + 1))
                    else:
                        paths.append(Path(entry))
                        # Not the listing's size, which on Windows stays behind for as long as the file is open.
                        file_size = os.lstat(entry).st_size
                        if file_size > FILE_SIZE:
                            return None
                        size += file_size
                    if entries > FOLDER_ENTRIES or size > FOLDER_SIZE or depth > FOLDER_DEPTH:
                        return None
        return paths

    def _place(self, name: str) -> Path:
        """Where a file of this name goes, with its folders made. It is inside, whatever the name."""
        given = PurePath(name)
        parts = (given.name,) if given.anchor or ".." in given.parts else given.parts
        place = self.path
        for part in parts[:-1]:
            place /= part
            if not _is_folder(place):
                place.unlink(missing_ok=True)
                place.mkdir()
        return place / (parts[-1] if parts and parts[-1] not in ("", "..") else "_")

    def _moved_aside(self, path: Path) -> Path:
        """On Windows, a file that is deleted while Node has it open may keep its name from being used again."""
        if platform.OPEN_FILES_STAY:
            with contextlib.suppress(FileNotFoundError):
                return path.rename(self.path / os.urandom(8).hex())
        return path

    def _delete(self, pending: list[Path]) -> None:
        """Delete these and all within. Inner folders are moved to the top first, so no depth is too great."""
        while pending:
            path = pending.pop()
            if not _is_folder(path):
                _unlink(path)
                continue
            path.chmod(0o700)
            for child in list(path.iterdir()):
                if _is_folder(child):
                    child.chmod(0o700)
                    pending.append(child.rename(self.path / os.urandom(8).hex()))
                else:
                    _unlink(child)
            path.rmdir()


def as_bytes(content: str | bytes) -> bytes:
    return content if isinstance(content, bytes) else content.encode(errors="replace")


def remove_abandoned() -> None:
    """Remove the empty folders that idle sandboxes left when an earlier Escola was killed."""
    import psutil

    for path in Path(tempfile.gettempdir()).glob("escola-run-*-*"):
        owner = path.name.split("-")[2]
        with contextlib.suppress(OSError, OverflowError):
            if owner.isdecimal() and not psutil.pid_exists(int(owner)):
                path.rmdir()


def _is_folder(path: Path) -> bool:
    return not path.is_symlink() and path.is_dir()


def _unlink(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except PermissionError:
        if path.is_symlink():
            raise
        path.chmod(0o600)  # Windows deletes no file that is read-only.
        path.unlink()


def _content(path: Path) -> bytes | None:
    try:
        if not stat.S_ISREG(path.lstat().st_mode):
            return None
        with path.open("rb") as file:
            return file.read(FILE_SIZE)
    except OSError:
        return None
