"""Recorded values as the language writes them, with what has changed and what is shared picked out."""

import re
from collections import Counter
from typing import Literal, NamedTuple

from escola_tui.base.text import clean
from escola_tui.base.translator import Translator
from escola_tui.runner.tracing.trace import Contents, Trace, Traced

MAX_CHARACTERS = 240
MAX_DEPTH = 6
SAME = "→"
_BRACKETS = {"list": "[]", "tuple": "()", "set": "{}", "dict": "{}", "map": "{}", "fields": "{}"}
_PLAIN_TYPES = ("list", "tuple", "set", "dict", "Array", "Object")
_DEFINITION = re.compile(r"<(function|class|module) (.+)>")


Role = Literal["plain", "changed", "same", "faint"]


class Piece(NamedTuple):
    """A stretch of a value's text."""

    text: str
    role: Role = "plain"


class Home(NamedTuple):
    """Where an object is written out: in which call, under which variable, and by what path, such as `grid[0]`."""

    call: str
    variable: str
    path: str

    def inside(self, suffix: str) -> "Home":
        return Home(self.call, self.variable, self.path + suffix)


class ValueWriter:
    """Writes the values of one step. An object is written once, and anywhere else is pointed to by its name."""

    def __init__(self, trace: Trace, index: int, since: int, say: Translator) -> None:
        self._trace, self._index, self._since, self._say = trace, index, since, say
        self._is_python = trace.language == "python"
        self.homes: dict[Traced, Home] = {}
        self._uses_of_name = Counter[str]()
        self._pieces: list[Piece] = []
        self._room = 0

    def reserve(self, call: str, variables: dict[str, Traced]) -> None:
        """Make each variable the home of its object, unless that has one."""
        self._uses_of_name.update(variables.keys())
        for name, value in variables.items():
            if _is_mutable(self.contents(value)):
                self.homes.setdefault(value, Home(call, name, name))

    def write(self, value: Traced, home: Home, room: int = MAX_CHARACTERS) -> list[Piece]:
        self._pieces, self._room = [], room
        self._value(value, home, 0, is_new=False)
        return self._pieces

    def text(self, value: Traced, room: int = 60) -> str:
        """A value that no variable holds."""
        return "".join(piece.text for piece in self.write(value, Home("", "", "…"), room))

    def contents(self, value: Traced) -> Contents | None:
        return None if isinstance(value, str) else self._trace.contents_at(value, self._index)

    def has_changed_inside(self, value: Traced) -> bool:
        waiting, seen = [value], set()
        while waiting:
            number = waiting.pop()
            if isinstance(number, str) or number in seen:
                continue
            seen.add(number)
            now, before = (self._trace.contents_at(number, at) for at in (self._index, self._since))
            if now and before:
                if now != before:
                    return True
                waiting += now.items
        return False

    def _add(self, text: str, role: Role) -> None:
        self._pieces.append(Piece(clean(text), role))
        self._room -= len(text)

    def _value(self, value: Traced, home: Home, depth: int, *, is_new: bool) -> None:
        role: Role = "changed" if is_new else "plain"
        if isinstance(value, str):
            if named := _DEFINITION.fullmatch(value):
                self._add(self._say(f"stepper.value_{named[1]}", name=named[2]), "faint")
            else:
                self._add(value, role)
            return
        contents = self._trace.contents_at(value, self._index)
        if depth and (there := self.homes.get(value)):
            is_ambiguous = there.call != home.call and self._uses_of_name[there.variable] > 1
            self._add(f"{SAME}{there.path} ({there.call})" if is_ambiguous else SAME + there.path, "same")
        elif contents is None or depth > MAX_DEPTH:
            self._add("…", "faint")
        else:
            if _is_mutable(contents):
                self.homes.setdefault(value, home)
            opening, closing = self._brackets(contents)
            self._add(opening, role)
            self._items(contents, self._trace.contents_at(value, self._since), home, depth, is_new=is_new)
            self._add(closing, role)

    def _items(self, now: Contents, before: Contents | None, home: Home, depth: int, *, is_new: bool) -> None:
        role: Role = "changed" if is_new else "plain"
        old = dict(_entries(before or now))
        written = 0
        for key, item in _entries(now):
            if self._room <= 0:
                break
            self._add(", " if written else "", role)
            differs = is_new or old.get(key) != item
            if now.shape == "fields":
                self._add(f"{key}{'=' if self._is_python else ': '}", role if key in old else "changed")
                inner = f".{key}"
            elif now.shape in ("dict", "map"):
                self._value(key, home.inside("[…]"), depth + 1, is_new=is_new or key not in old)
                self._add(": " if now.shape == "dict" else " => ", role)
                shown = key if isinstance(key, str) else "…"
                inner = f"[{shown}]" if now.shape == "dict" else f".get({shown})"
            else:
                inner = f"[{'…' if now.shape == 'set' else key}]"
            self._value(item, home.inside(inner), depth + 1, is_new=differs)
            written += 1
        if written < now.size:
            self._add(f"{', ' if written else ''}… +{now.size - written}", "faint")
        elif now.type == "tuple" and now.size == 1:
            self._add(",", role)

    def _brackets(self, contents: Contents) -> tuple[str, str]:
        opening, closing = tuple(_BRACKETS[contents.shape])
        name = contents.type
        if name.startswith("class "):
            return f"{self._say('stepper.value_class', name=name.removeprefix('class '))} {{", "}"
        if name in _PLAIN_TYPES:
            return ("set(", ")") if name == "set" and not contents.size else (opening, closing)
        if contents.shape == "tuple" or (self._is_python and contents.shape == "fields"):
            return f"{name}(", ")"
        return (f"{name}({opening}", f"{closing})") if self._is_python else (f"{name} {opening}", closing)


def _entries(contents: Contents) -> list[tuple[Traced, Traced]]:
    """Each item with what identifies it from one step to the next."""
    items = contents.items
    if contents.shape in ("dict", "map", "fields"):
        return list(zip(items[::2], items[1::2], strict=True))
    return list(zip(items, items, strict=True)) if contents.shape == "set" else list(enumerate(items))


def _is_mutable(contents: Contents | None) -> bool:
    """Whether it can be changed in place, which is when sharing it matters."""
    return contents is not None and contents.shape != "tuple" and contents.type != "frozenset"


def value_text(trace: Trace, index: int, value: Traced, say: Translator, room: int = 60) -> str:
    """One value on its own, by default short enough for a sentence."""
    return ValueWriter(trace, index, index, say).text(value, room)
