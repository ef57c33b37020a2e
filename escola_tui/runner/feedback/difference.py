"""Two texts laid out for comparison: cut to the part that matters, with the first difference marked and visible."""

import unicodedata
from dataclasses import dataclass

from escola_tui.runner.output import lines_of, same_line

MAX_LINES = 10
MAX_WIDTH = 160
SPACE, TAB, CUT = "·", "→", "…"


@dataclass(frozen=True)
class Marked:
    """A text to show, and the span of it to highlight."""

    text: str
    mark: tuple[int, int] | None = None


def visible(text: str) -> str:
    """Characters that take no room, or that pass for a space, as their code. It also disarms escape sequences."""
    return "".join(TAB if c == "\t" else f"⟨U+{ord(c):04X}⟩" if is_invisible(c) else c for c in text)


def is_invisible(character: str) -> bool:
    return character not in " \n\t" and unicodedata.category(character) in ("Cc", "Cf", "Cs", "Zs", "Zl", "Zp")


def excerpt(text: str) -> str:
    """The start and the end of a long text."""
    lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n")
    if len(lines) > MAX_LINES:
        lines = [*lines[: MAX_LINES - 3], CUT, *lines[-2:]]
    return "\n".join(_clip(line) for line in lines)


def around(line: str, start: int, end: int) -> Marked:
    """One line with this part of it marked. Where the part is empty, the mark falls on a blank at that place."""
    first = 0 if end < MAX_WIDTH else max(0, start - MAX_WIDTH // 3)
    end = min(end, start + MAX_WIDTH // 2)
    before = (CUT if first else "") + visible(line[first:start])
    middle = visible(line[start:end]) or " "
    after = visible(line[end : first + MAX_WIDTH]) + (CUT if len(line) > max(end, first + MAX_WIDTH) else "")
    return Marked(before + middle + after, (len(before), len(before) + len(middle)))


def in_line(expected: str, actual: str) -> tuple[Marked, Marked]:
    shorter = min(len(expected), len(actual))
    start = next((at for at, (a, b) in enumerate(zip(expected, actual, strict=False)) if a != b), shorter)
    if start == len(expected) == len(actual):
        return Marked(_clip(expected)), Marked(_clip(actual))
    about_spaces = any(c.isspace() for c in expected[start : start + 1] + actual[start : start + 1]) and (
        "".join(expected.split()) == "".join(actual.split())
    )
    wanted, given = (
        around(line.replace(" ", SPACE) if about_spaces else line, start, _word_end(line, start))
        for line in (expected, actual)
    )
    return wanted, given


def first_different_line(expected: str, actual: str) -> int:
    wanted, given = lines_of(expected), lines_of(actual)
    pairs = enumerate(zip(wanted, given, strict=False))
    return next((index for index, pair in pairs if not same_line(*pair)), min(len(wanted), len(given)))


def in_output(expected: str, actual: str) -> tuple[Marked, Marked]:
    index = first_different_line(expected, actual)
    wanted, given = lines_of(expected), lines_of(actual)
    if index < min(len(wanted), len(given)):
        first, second = in_line(wanted[index], given[index])
        return _among(wanted, index, first), _among(given, index, second)
    return with_line_marked(wanted, index), with_line_marked(given, index)


def with_line_marked(lines: list[str], index: int) -> Marked:
    return _among(lines, index, around(lines[index], 0, len(lines[index])) if index < len(lines) else None)


def _among(lines: list[str], index: int, line: Marked | None) -> Marked:
    first = 0 if index < MAX_LINES - 1 else index - 3
    before = [_clip(it) for it in lines[first:index]]
    if first:
        before.insert(0, CUT)
    if line is None:
        return Marked("\n".join(before))
    after = [_clip(it) for it in lines[index + 1 : first + MAX_LINES]]
    if len(lines) > first + MAX_LINES:
        after.append(CUT)
    offset = sum(len(it) + 1 for it in before)
    mark = line.mark and (line.mark[0] + offset, line.mark[1] + offset)
    return Marked("\n".join([*before, line.text, *after]), mark)


def _word_end(line: str, start: int) -> int:
    end = start + 1
    while end < min(len(line), start + MAX_WIDTH) and line[start].isalnum() and line[end].isalnum():
        end += 1
    return min(end, len(line))


def _clip(line: str) -> str:
    return visible(line[:MAX_WIDTH]) + (CUT if len(line) > MAX_WIDTH else "")
