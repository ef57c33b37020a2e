"""What a running program has printed. It stays plain text until it holds an escape sequence."""

import re
from typing import TYPE_CHECKING

from escola_tui.ui.text import Block, literal

if TYPE_CHECKING:
    from escola_tui.ui.emulator import Emulator

MOST_LINES = 500
MOST_CHARACTERS = 30_000
_NEEDS_A_TERMINAL = re.compile(r"[\x1b\r\b]")


class ProgramOutput:
    """Keeps the end of a program's output, and draws it."""

    def __init__(self) -> None:
        self._text = ""
        """All that is kept or, once there is an emulator, what it has yet to read."""
        self._emulator: Emulator | None = None
        self._cut = False

    @property
    def is_cut(self) -> bool:
        """Whether the start of the output was dropped."""
        return self._emulator.is_cut if self._emulator else self._cut

    @property
    def draws_screens(self) -> bool:
        """Whether the program has cleared the screen or placed the cursor, as a game does."""
        return self._emulator is not None and self._emulator.draws_screens

    def write(self, text: str) -> None:
        """Take more output. It is cheap: a flood is cut here, before anything reads it."""
        whole = self._text + text
        self._text = "\n".join(whole[-MOST_CHARACTERS:].split("\n")[-MOST_LINES:])
        self._cut |= len(self._text) < len(whole)

    def blocks(self) -> list[Block]:
        if self._emulator is None and _NEEDS_A_TERMINAL.search(self._text):
            from escola_tui.ui.emulator import Emulator

            self._emulator = Emulator(MOST_LINES)
        if self._emulator is None:
            return [Block(literal(self._text.removesuffix("\n")))] if self._text else []
        self._emulator.is_cut |= self._cut
        self._emulator.feed(self._text)
        self._text, self._cut = "", False
        return [Block(line) for line in self._emulator.text_lines()]
