"""A terminal in memory, for programs that use colours or move the cursor. Only its cells ever reach the screen."""

import contextlib
import re
from collections import deque
from collections.abc import Mapping
from functools import lru_cache
from itertools import groupby

import pyte
from pyte.screens import Char
from textual.content import Content

from escola_tui.ui.text import literal

# Larger than any pane, which wraps and scrolls the lines itself, so that a change of size loses nothing.
COLUMNS, ROWS = 250, 50
# Each colour as the theme's own, which is legible on the theme's background, and as it is on a program's background.
_COLOURS = {
    "black": ("$muted", "#000000"),
    "red": ("$error", "#cd3131"),
    "green": ("$success", "#0dbc79"),
    "brown": ("$warning", "#e5e510"),
    "blue": ("$primary", "#2472c8"),
    "magenta": ("$secondary", "#bc3fbc"),
    "cyan": ("$code", "#11a8cd"),
    "white": ("$foreground", "#e5e5e5"),
}
_CONTROL_SEQUENCE = re.compile(r"(\x1b\[[0-?]*[ -/]*[@-~])")


class _Stream(pyte.Stream):
    """pyte's parser, which lacks the two sequences that most tutorials use to save and restore the cursor."""

    csi = pyte.Stream.csi | {"s": "save_cursor", "u": "restore_cursor"}


class Emulator(pyte.Screen):
    """pyte's screen, with the lines that scrolled off it. Clearing the screen forgets those too."""

    def __init__(self, most_lines: int) -> None:
        self._scrolled_off: deque[Content] = deque(maxlen=most_lines - ROWS)
        super().__init__(COLUMNS, ROWS)
        self.is_cut = False
        self.draws_screens = False
        self._stream = _Stream(self)

    def feed(self, text: str) -> None:
        for piece in _CONTROL_SEQUENCE.split(text.replace("\n", "\r\n")):
            # pyte raises on a sequence with the wrong parameters, which a real terminal would ignore.
            with contextlib.suppress(TypeError, ValueError, AssertionError, UnboundLocalError):
                self._stream.feed(piece)

    def text_lines(self) -> list[Content]:
        """List the lines down to the last that shows anything."""
        lines = [*self._scrolled_off, *(_line(self.buffer[row]) for row in range(self.lines))]
        while lines and not lines[-1].plain:
            lines.pop()
        return lines

    def save_cursor(self, *_: int) -> None:
        """pyte's own takes no parameter, and its parser gives `ESC [ s` one."""
        super().save_cursor()

    def restore_cursor(self, *_: int) -> None:
        super().restore_cursor()

    def index(self) -> None:
        if self.cursor.y == self.lines - 1:
            self.is_cut |= len(self._scrolled_off) == self._scrolled_off.maxlen
            self._scrolled_off.append(_line(self.buffer[0]))
        super().index()

    def reset(self) -> None:
        super().reset()
        self._start_screen()

    def cursor_position(self, line: int | None = None, column: int | None = None) -> None:
        super().cursor_position(line, column)
        self._start_screen()

    def erase_in_display(self, how: int = 0, *args: object, **kwargs: object) -> None:
        if how in (2, 3):
            self.buffer.clear()
            self._start_screen()
        elif how in (0, 1):
            super().erase_in_display(how)

    def _start_screen(self) -> None:
        self._scrolled_off.clear()
        self.is_cut, self.draws_screens = False, True


def _line(cells: Mapping[int, Char]) -> Content:
    """Draw one row, without the blank cells at its end."""
    shown = [column for column, cell in cells.items() if cell.data != " " or cell.bg != "default" or cell.reverse]
    row = [cells[column] for column in range(min(max(shown, default=-1) + 1, COLUMNS))]
    runs = groupby(row, lambda cell: cell[1:])
    return Content("").join(literal("".join(cell.data for cell in run), _style(look)) for look, run in runs)


@lru_cache(maxsize=1024)
def _style(look: tuple[str, str, bool, bool, bool, bool, bool, bool]) -> str:
    ink, paper, bold, italic, underline, strike, reverse, _ = look
    effects = {"bold": bold, "italic": italic, "underline": underline, "strike": strike, "reverse": reverse}
    words = [effect for effect, is_on in effects.items() if is_on]
    if paper == "default":
        return " ".join(words if ink == "default" else [*words, _colour(ink)[0]])
    return " ".join([*words, "auto" if ink == "default" else _colour(ink)[1], "on", _colour(paper)[1]])


def _colour(name: str) -> tuple[str, str]:
    """Translate pyte's name for a colour. A bright one is drawn as its plain one, but for bright black: grey."""
    if name == "brightblack":
        return "$muted", "#666666"
    if re.fullmatch(r"[0-9a-f]{6}", name):
        return f"#{name}", f"#{name}"
    return next((pair for plain, pair in _COLOURS.items() if name.endswith(plain)), _COLOURS["white"])
