"""Escape sequences in a program's output: the few that a screen may obey, and the rest, which are dropped."""

import re

from escola_tui.base.text import clean

CLEAR = "\x1b[2J\x1b[H"
# Colours, cursor movement, erasing, and saving and restoring the cursor; back to the line's start, and backspace.
_ALLOWED = re.compile(r"(\x1b\[(?:[0-9]{0,4}(?:;[0-9]{0,4}){0,15})[mABCDEFGHfJKsu]|\r|\x08)")
_SAME_AS = {"\r\n": "\n", "\x1bc": CLEAR, "\x1b7": "\x1b[s", "\x1b8": "\x1b[u"}
# The start of an escape sequence or of a CRLF, whose rest may come with the next write.
_UNFINISHED = re.compile(r"(?:\x1b(?:\[[0-?]{0,80}|\][^\x07\x1b\n]{0,200}\x1b?|[()])?|\r)\Z")


def for_screen(text: str) -> str:
    """The text with no control character but line ends, tabs and the allowed sequences."""
    for sequence, same in _SAME_AS.items():
        text = text.replace(sequence, same)
    pieces = _ALLOWED.split(text)
    pieces[::2] = map(clean, pieces[::2])
    return "".join(pieces)


def split_unfinished(text: str) -> tuple[str, str]:
    """The text that can be drawn now, and its end if that may be half of a sequence."""
    unfinished = _UNFINISHED.search(text, max(0, len(text) - 256))
    cut = unfinished.start() if unfinished else len(text)
    return text[:cut], text[cut:]
