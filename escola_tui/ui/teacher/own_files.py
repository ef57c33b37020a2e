"""The teacher's own files: where they usually are, and opening one in its usual program."""

import os
import re
import stat
import subprocess
import sys
from collections.abc import Collection
from pathlib import Path

import platformdirs

from escola_tui.base.errors import BadInput
from escola_tui.base.file_names import portable
from escola_tui.base.text import fold
from escola_tui.usb.layout import PROGRESS_FILE, READ_ME

_MOST_RECENT = 8
_PATIENCE_SECONDS = 2


def documents() -> Path:
    folder = platformdirs.user_documents_path()
    return folder if folder.is_dir() else Path.home()


def file_name(text: str) -> str:
    """A name that every system takes, for a class, a term or a student: "1º B" gives "1B"."""
    words = re.findall(r"[^\W_]+", re.sub(r"[º°ª] ?(?=[A-Z]\b)|[º°ª]", "", text))
    return portable("-".join(words)[:60])


def usual_places(endings: Collection[str]) -> list[Path]:
    """The latest files with these endings in the usual folders, and then those folders."""
    usual = platformdirs.user_downloads_path(), documents(), platformdirs.user_desktop_path(), Path.home()
    folders = [folder for folder in dict.fromkeys((Path().absolute(), *usual)) if folder.is_dir()]
    files = [path for folder in folders for path in listing(folder, endings) if path.is_file()]
    return [*sorted(files, key=lambda file: -file.stat().st_mtime)[:_MOST_RECENT], *folders, *_drives()]


def listing(folder: Path, endings: Collection[str]) -> list[Path]:
    """A folder's files with these endings, and then its folders. One that cannot be read has none."""
    try:
        with os.scandir(folder) as found:
            entries = [(entry.is_dir(), Path(entry.path)) for entry in found if not _is_hidden(entry)]
    except (OSError, ValueError):
        return []
    entries.sort(key=lambda entry: (entry[0], fold(entry[1].name)))
    return [path for is_folder, path in entries if is_folder or path.suffix.lower() in endings]


def open_file(file: Path) -> None:
    """Open a file as a double click would. The program gets none of the terminal, and outlives Escola."""
    try:
        if sys.platform == "win32":
            os.startfile(file)
        else:
            command, nowhere = "open" if sys.platform == "darwin" else "xdg-open", subprocess.DEVNULL
            opener = subprocess.Popen(
                [command, file.absolute()], stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True
            )
            if opener.wait(_PATIENCE_SECONDS):
                raise BadInput("teacher.cannot_open", path=file)
    except subprocess.TimeoutExpired:
        pass  # Some openers last as long as the program that they started.
    except OSError as error:
        raise BadInput("teacher.cannot_open", path=file) from error


def _is_hidden(entry: os.DirEntry[str]) -> bool:
    """`~$` starts the lock that Excel keeps beside an open file, with the same ending.

    A stick's own texts would be the first thing offered as a roster.
    """
    if sys.platform == "win32" and entry.stat(follow_symlinks=False).st_file_attributes & stat.FILE_ATTRIBUTE_HIDDEN:
        return True
    return entry.name.startswith((".", "~$")) or entry.name in (PROGRESS_FILE, READ_ME)


def _drives() -> list[Path]:
    """USB sticks and network shares: Windows gives them letters, and the others mount them in a few folders."""
    if sys.platform == "win32":
        import psutil

        # A drive with no disk in it has no file system.
        return [Path(drive.mountpoint) for drive in psutil.disk_partitions(all=True) if drive.fstype]
    else:  # noqa: RET505 (mypy tells platforms apart only by branches)
        user = Path.home().name
        mounts = Path("/media", user), Path("/run/media", user), Path("/Volumes")
        return [path for folder in mounts for path in listing(folder, ())]


def course_folder(chosen: Path) -> Path:
    """The folder of a course, whether the teacher chose that or the `course.toml` in it."""
    return (chosen.parent if chosen.name == "course.toml" else chosen).absolute()
