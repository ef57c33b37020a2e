"""Names of files that Windows takes too. What is written on any system may be carried there."""

import re
from pathlib import PurePath, PureWindowsPath

from escola_tui.base.errors import BadInput
from escola_tui.base.text import clean

# Each is a device, in any folder and whatever follows a dot.
_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[0-9¹²³])(?= *(\.|$))", re.IGNORECASE)

_FORBIDDEN = re.compile(r'[<>:"|?*\x00-\x1f]')


def is_reserved(name: str) -> bool:
    return _DEVICE.match(name) is not None


def portable(name: str) -> str:
    """The name, unless Windows reserves it: `aux.py` gives `aux_.py`."""
    device = _DEVICE.match(name)
    return f"{device[0]}_{name[device.end() :]}" if device else name


def require_possible(path: PurePath) -> None:
    """On Windows, refuse a path that can't be made. With a colon, it would name a hidden part of another file."""
    if not isinstance(path, PureWindowsPath):
        return
    for name in path.parts[1:] if path.anchor else path.parts:
        if _FORBIDDEN.search(name):
            raise BadInput("base.name_has_sign", name=clean(name))
        if is_reserved(name):
            raise BadInput("base.name_is_reserved", name=clean(name))
