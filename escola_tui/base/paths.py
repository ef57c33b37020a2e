"""Where things are: the data that ships with Escola, and the user's own folder."""

import os
import re
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries styles and courses inside the package; a checkout has them beside it.
_SHIPPED = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent

STYLES = _SHIPPED / "styles"
CURRICULA = _SHIPPED / "curricula"


def home() -> Path:
    """The folder for all data and settings."""
    if chosen := os.environ.get("ESCOLA_HOME"):
        return expanded(chosen).absolute()
    import platformdirs

    return platformdirs.user_data_path("escola", appauthor=False)


def expanded(typed: str | Path) -> Path:
    """A path with `~` as the user's home. `Path.expanduser` would raise for a name such as `~draft`."""
    return Path(typed if "\0" in str(typed) else os.path.expanduser(typed))  # noqa: PTH111


def on_this_drive(stored: str) -> str:
    """A stored path, or if nothing is there, the same one on the data folder's drive if something is.

    A USB stick that holds both gets another letter on each Windows computer.
    """
    drive, rest = os.path.splitdrive(stored)
    if not re.fullmatch(r"[A-Za-z]:", drive) or os.path.exists(stored):  # noqa: PTH110
        return stored
    moved = home().drive + rest
    return moved if os.path.exists(moved) else stored  # noqa: PTH110
