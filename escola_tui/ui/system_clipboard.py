"""The clipboard of Windows, whose older console neither pastes on Ctrl+V nor takes what a program copies.

Other systems' terminals do both, so there this does nothing.
"""

import contextlib
import sys

from escola_tui.base.text import clean


def read() -> str | None:
    """The clipboard's text, or None if it cannot be had."""
    if sys.platform == "win32":
        import pyperclip

        with contextlib.suppress(pyperclip.PyperclipException):  # Another program is holding it.
            return clean(pyperclip.paste() or "")
    return None


def write(text: str) -> None:
    if sys.platform == "win32":
        import pyperclip

        with contextlib.suppress(pyperclip.PyperclipException):
            pyperclip.copy(text.replace("\n", "\r\n"))
