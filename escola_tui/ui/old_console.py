"""Stand-ins for the marks that the fonts of Windows' older console lack, where they would show as empty boxes."""

import os
import sys

from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

# Each stand-in is in code page 437 or in the Windows Glyph List 4, and is as wide as its marks.
_MARKS = {
    "√": "✔✓",
    "×": "✘",
    "!": "⚑",
    "*": "★",
    "½": "◐◑◒◓",
    "◊": "◇",
    "♦": "◆",
    "►": "▸▶▷",
    "◄": "◂◀",
    "▼": "▾",
    "←": "↩",
    "→": "↪↳",
    "«": "↻",
    "‹": "⟨",
    "›": "⟩",
    ":": "⋮┊",
    "║": "‖┃",
    "═": "━",
    "─": "╴╶",
    "│": "╵╷",
    "┌": "╭┏",
    "┐": "╮┓",
    "└": "╰┗",
    "┘": "╯┛",
    "_": "▁▂",
    "▄": "▃▅",
    "█": "▆▇",
}
STAND_INS = str.maketrans({mark: stand_in for stand_in, marks in _MARKS.items() for mark in marks})


def is_old_console() -> bool:
    """Windows Terminal and the editors' terminals, which find any mark in some font, announce themselves."""
    return sys.platform == "win32" and not (os.environ.get("WT_SESSION") or os.environ.get("TERM_PROGRAM"))


class OldConsoleMarks(LineFilter):
    """Swaps the marks as a line is drawn. What is stored or copied keeps them."""

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(text.translate(STAND_INS), style, control) for text, style, control in segments]
