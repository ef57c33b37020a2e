"""Names of files that Windows takes too. What is written on any system may be carried there."""

import re

# Each is a device, in any folder and whatever follows a dot.
_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[0-9¹²³])(?= *(\.|$))", re.IGNORECASE)


def is_reserved(name: str) -> bool:
    return _DEVICE.match(name) is not None


def portable(name: str) -> str:
    """The name, unless Windows reserves it: `aux.py` gives `aux_.py`."""
    device = _DEVICE.match(name)
    return f"{device[0]}_{name[device.end() :]}" if device else name
