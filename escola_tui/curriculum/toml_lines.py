"""The line of each key and list item in a TOML text, which the parser doesn't keep."""

import re
from collections import Counter

from escola_tui.base.model import Location

_TOKEN = re.compile(
    r"""\#.*|'''[\s\S]*?'{3,5}|\"\"\"(?:\\[\s\S]|[^\\])*?"{3,5}|'[^'\n]*'|"(?:\\.|[^"\\])*"|[\w+:-]+|\S|\n"""
)


def lines_of(text: str) -> dict[Location, int]:
    """Find the line of each location in a text that is valid TOML."""
    return _Scan(text).lines


class _Scan:
    def __init__(self, text: str) -> None:
        self.lines: dict[Location, int] = {}
        self._tokens: list[tuple[str, int]] = []
        line = 1
        for token in _TOKEN.findall(text + "\n"):
            if not token.startswith("#"):
                self._tokens.append((token, line))
            line += token.count("\n")
        self._tokens.reverse()
        self._tables: Counter[Location] = Counter()
        table: Location = ()
        while self._skip("\n"):
            if self._next == "[":
                table = self._header()
            else:
                self._pair(table)

    @property
    def _next(self) -> str:
        return self._tokens[-1][0] if self._tokens else ""

    def _skip(self, *tokens: str) -> bool:
        while self._next in tokens:
            self._tokens.pop()
        return bool(self._tokens)

    def _key(self, location: Location, end: str) -> Location:
        while self._skip(".") and self._next != end:
            # `[[exercises.mistakes]]` belongs to the latest of the `[[exercises]]`.
            if location in self._tables:
                location = (*location, self._tables[location] - 1)
            name, line = self._tokens.pop()
            location = (*location, name.strip("\"'"))
            self.lines.setdefault(location, line)
        return location

    def _header(self) -> Location:
        line = self._tokens.pop()[1]
        is_item = self._next == "["
        self._skip("[")
        location = self._key((), "]")
        self._skip("]")
        if is_item:
            self._tables[location] += 1
            location = (*location, self._tables[location] - 1)
            self.lines[location] = line
        return location

    def _pair(self, table: Location) -> None:
        location = self._key(table, "=")
        self._skip("=")
        self._value(location)

    def _value(self, location: Location) -> None:
        first, line = self._tokens.pop()
        self.lines.setdefault(location, line)
        if first not in ("[", "{"):
            while self._next not in (",", "]", "}", "\n", ""):  # A float or a date is several tokens.
                self._tokens.pop()
            return
        index = 0
        while self._skip(",", "\n") and self._next not in ("]", "}"):
            if first == "[":
                self._value((*location, index))
            else:
                self._pair(location)
            index += 1
        self._tokens.pop()
