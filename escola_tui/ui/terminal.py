"""What the terminal sends, made safe: a paste is one piece of text, whatever it holds."""

import re
from collections.abc import Iterable

from textual import events
from textual.message import Message

from escola_tui.base.text import clean
from escola_tui.school.stored.limits import MAX_TEXT_BYTES
from escola_tui.ui.textual_compat.drivers import BRACKETED_PASTE_END, BRACKETED_PASTE_START, XTermParser

# Colour codes may make up most of a paste that is small enough once they are dropped.
_MOST_KEPT = 8 * MAX_TEXT_BYTES


def pasted(text: str) -> str:
    """Clean pasted text, and undo the doubling of its line breaks.

    Terminals turn each LF into CR, so CRLF arrives as two. Only text whose breaks all come in pairs is taken so.
    """
    if len(text) > _MOST_KEPT:
        return text
    if "\n" not in text and all(len(run) % 2 == 0 for run in re.findall(r"\r+", text)):
        text = text.replace("\r\r", "\r")
    return clean(text)


class PasteParser(XTermParser):
    """Reads a bracketed paste as one piece of text.

    Textual's own parser replays the escape sequences in a paste as keys, Enter included.
    """

    def __init__(self, debug: bool = False) -> None:
        super().__init__(debug)
        self._paste: str | None = None
        self._tail = ""

    def feed(self, data: str) -> Iterable[Message]:
        if not data:
            yield from super().feed(data)
        while data:
            marker = BRACKETED_PASTE_START if self._paste is None else BRACKETED_PASTE_END
            # A marker may be split between two reads.
            found = (self._tail + data).find(marker)
            end = len(data) if found < 0 else found + len(marker) - len(self._tail)
            piece, data = data[:end], data[end:]
            self._tail = (self._tail + piece)[1 - len(marker) :] if found < 0 else ""
            if self._paste is None:
                yield from super().feed(piece)
                self._paste = None if found < 0 else ""
                continue
            if len(self._paste) <= _MOST_KEPT:
                self._paste += piece
            if found >= 0:
                text, self._paste = self._paste.removesuffix(marker), None
                yield from (message for message in super().feed(marker) if not isinstance(message, events.Paste))
                yield events.Paste(pasted(text))
