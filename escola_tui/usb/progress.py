"""Where a stick keeps its students' progress: on itself, on the computer, or in a folder that its file names."""

import os
import sys
from pathlib import Path
from typing import Literal

from escola_tui.base.errors import BadInput
from escola_tui.base.files import read_bytes
from escola_tui.base.text import decode, fold
from escola_tui.usb.layout import DATA, PROGRESS_FILE

Place = Literal["usb", "pc"]
_WORDS: dict[str, Place] = {
    **dict.fromkeys(("usb", "pendrive", "pen drive", "stick"), "usb"),
    **dict.fromkeys(("pc", "computador", "computer"), "pc"),
}
_MAX_FILE_BYTES = 64 * 1024
_DRIVE_REMOTE = 4


def chosen_place(folder: Path) -> Place | Path:
    """Read the folder's choice: the one line of its file that is no comment. With none, it is the stick."""
    file = folder / PROGRESS_FILE
    text = decode(read_bytes(file, _MAX_FILE_BYTES)) if file.exists() else ""
    lines = [line.strip() for line in text.splitlines()]
    choices = [line.strip('"') for line in lines if line and not line.startswith("#")] or ["usb"]
    if len(choices) > 1:
        raise BadInput("usb.many_places", file=file, found=", ".join(choices))
    if word := _WORDS.get(fold(choices[0])):
        return word
    expanded = os.path.expandvars(choices[0])
    # Windows leaves an unknown variable as it is, and every student would then share that one folder.
    if not Path(expanded).is_absolute() or expanded.count("%") > 1 or "\0" in expanded:
        raise BadInput("usb.bad_place", file=file, found=choices[0])
    return Path(expanded)


def data_folder(folder: Path) -> Path | None:
    """The data folder that was chosen, or None for the computer's usual one.

    A whole lab opens a folder on a network share, and would share its profiles and the teacher's keys.
    """
    place = chosen_place(folder)
    if isinstance(place, Path):
        return place
    return folder / DATA if place == "usb" and not is_on_network(folder) else None


def is_on_network(folder: Path) -> bool:
    if sys.platform == "win32":
        import ctypes

        return folder.drive.startswith("\\\\") or ctypes.windll.kernel32.GetDriveTypeW(folder.anchor) == _DRIVE_REMOTE
    return False


def can_write(data: Path) -> bool:
    """Try it. `tempfile` would go on trying for ever in a Windows folder that denies writing."""
    probe = data / f".{os.urandom(4).hex()}.tmp"
    try:
        data.mkdir(parents=True, exist_ok=True)
        probe.touch()
        probe.unlink()
    except OSError:
        return False
    return True
