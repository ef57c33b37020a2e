"""Which character divides the cells of a roster's text, if any does."""

import re
from pathlib import Path

from escola_tui.base.errors import BrokenFiles, EscolaError
from escola_tui.classroom.roster.columns import from_header, is_title
from escola_tui.classroom.roster.sheet import RosterRow, rows_of_text, text_of

_SEPARATORS = ";\t,|"
_WHOLE_LINES = "\x1f"
_SEP_LINE = re.compile(r"\A\s*\"?sep=(.)\"?[;,\t ]*$", re.IGNORECASE | re.MULTILINE)


def split(data: bytes, source: Path) -> list[RosterRow]:
    """Split text into rows, by the separator that gives the best header, or else the one that its lines have.

    `csv.Sniffer` won't do: it splits a list of "Silva, Ana" in two, and gives up on a file with a title.
    """
    text = text_of(data, source)
    if stated := _SEP_LINE.match(text):
        # The line stays, empty, so that the rows keep their numbers.
        text = "\n" * stated[0].count("\n") + text[stated.end() :]
    splits: dict[str, list[RosterRow]] = {}
    scores: dict[str, tuple[int, int]] = {}
    failure: EscolaError | None = None
    for separator in stated[1] if stated and stated[1] in _SEPARATORS else _SEPARATORS:
        try:
            splits[separator] = rows = rows_of_text(text, separator, source)
            if (columns := from_header(rows, source)) and columns.header:
                scores[separator] = columns.recognised, len(columns.header.cells)
        except BrokenFiles as error:
            failure = error if failure is None or text.count(separator) > text.count("\n") else failure
    if scores and scores[best := max(scores, key=scores.__getitem__)][1] > 1:
        return splits[best]
    lines = [line.rstrip(";,\t ") for line in text.split("\n")]
    if separator := _separator_of([line[:500] for line in lines if line]):
        if separator in splits:
            return splits[separator]
        if failure:
            raise failure
    return rows_of_text("\n".join(lines), _WHOLE_LINES, source)


def _separator_of(lines: list[str]) -> str | None:
    """The separator of lines with no header. None for a plain list, where a comma belongs to "Last, First"."""
    lines = [line for line in lines if not is_title(line) and line[0] not in "=+@"]
    for separator in ";\t":
        if any(separator in line.strip() for line in lines):
            return separator
    for separator in ",|":
        beside_data = rf"(^[\s\"]*\d[\d./-]*|@[\w.-]+)[\s\"]*[{separator}]|[{separator}][\s\"]*(\d|[\w.+-]+@)"
        if any(re.search(beside_data, line) for line in lines):
            return separator
    return "," if 2 * sum(bool(re.search(r",\S", line)) for line in lines) > len(lines) else None
