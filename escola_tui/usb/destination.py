"""Writes a finished program into the stick's folder, in place of an earlier one, and touches no progress."""

import shutil
from collections.abc import Callable
from pathlib import Path

from escola_tui.base.errors import BadInput, DiskFault
from escola_tui.base.translator import LOCALES, Translator
from escola_tui.usb.launchers import write_for_notepad, write_launchers, write_read_me
from escola_tui.usb.layout import CONTENTS, DATA, PROGRAM, PROGRESS_FILE
from escola_tui.usb.progress import Place, can_write

MEGABYTE = 2**20
# FAT32 gives each file and folder whole clusters: of this size on a stick of 16 to 32 GB, and less on a smaller one.
_CLUSTER = 16 * 1024


def check_destination(folder: Path) -> None:
    """Refuse, before anything is downloaded, a folder that cannot be used."""
    if not folder.parent.is_dir():
        raise BadInput("usb.no_parent", path=folder.parent)
    if folder.is_file():
        raise BadInput("usb.not_a_folder", path=folder)
    if (folder / PROGRAM).exists() and not (folder / PROGRAM / CONTENTS).is_file():
        raise BadInput("usb.not_ours", path=folder / PROGRAM)
    if not can_write(folder):
        raise BadInput("usb.cannot_write", path=folder)


def install(program: Path, folder: Path, place: Place | None, on_progress: Callable[[int, int], None]) -> int:
    """Copy the program and write what goes beside it. Returns the program's size in bytes.

    The earlier program works until the new one is whole. `place` None keeps the folder's earlier choice.
    """
    current, new, old = (folder / f"{PROGRAM}{ending}" for ending in ("", ".new", ".old"))
    entries = sorted(program.rglob("*"))
    sizes = [entry.stat().st_size if entry.is_file() else 0 for entry in entries]
    try:
        for left_over in (new, old):
            if left_over.exists():
                shutil.rmtree(left_over)
        _check_space(folder, sum(size + _CLUSTER - size % _CLUSTER for size in sizes))
        new.mkdir()
        for done, entry in enumerate(entries, 1):
            # Only the bytes: FAT32 refuses permissions.
            if entry.is_dir():
                (new / entry.relative_to(program)).mkdir()
            else:
                shutil.copyfile(entry, new / entry.relative_to(program))
            on_progress(done, len(entries))
        _replace(current, new, old)
    except OSError as error:
        raise DiskFault(folder, error) from error
    finally:
        shutil.rmtree(new, ignore_errors=True)
    shutil.rmtree(old, ignore_errors=True)
    write_launchers(folder)
    write_read_me(folder)
    if place or not (folder / PROGRESS_FILE).exists():
        _write_choice(folder, place or "usb")
    return sum(sizes)


def _check_space(folder: Path, needed: int) -> None:
    if (free := shutil.disk_usage(folder).free) < needed:
        key = "usb.no_space_for_two" if (folder / PROGRAM).exists() else "usb.no_space"
        raise BadInput(key, path=folder, needed=needed // MEGABYTE + 1, free=free // MEGABYTE, program=PROGRAM)


def _replace(current: Path, new: Path, old: Path) -> None:
    if current.exists():
        try:
            current.rename(old)
        except PermissionError:
            raise BadInput("usb.in_use", path=current) from None
    try:
        new.rename(current)
    except OSError:
        if old.exists():
            old.rename(current)
        raise


def _write_choice(folder: Path, place: Place) -> None:
    helps = [Translator(locale)("usb.progress_help", data=DATA) for locale in LOCALES]
    comments = [f"# {line}".rstrip() for line in "\n".join(helps).splitlines()]
    write_for_notepad(folder / PROGRESS_FILE, "\n".join([place, "", *comments, ""]))
