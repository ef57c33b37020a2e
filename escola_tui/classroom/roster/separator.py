"""Which character divides the cells of a roster's text, if any does."""

import re
from pathlib import Path

from escola_tui.base.errors import BrokenFiles, EscolaError
from escola_tui.classroom.roster.headers import best_header, header_score
from escola_tui.classroom.roster.sheet import RosterRow, filled_lines, rows_of_lines, text_of
from escola_tui.classroom.roster.words import is_title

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
    lines = filled_lines(text, source)
    text = "\n".join(line for _, line in lines)
    splits: dict[str, list[RosterRow]] = {}
    scores: dict[str, tuple[int, int]] = {}
    failure: EscolaError | None = None
    for separator in stated[1] if stated and stated[1] in _SEPARATORS else _SEPARATORS:
        if separator not in text:
            continue
        try:
            splits[separator] = rows = rows_of_lines(lines, separator, source)
            if header := best_header(rows):
                scores[separator] = header_score(header), len(header.cells)
        except BrokenFiles as error:
            failure = error if failure is None or text.count(separator) > text.count("\n") else failure
    if scores and scores[best := max(scores, key=scores.__getitem__)][1] > 1:
        return splits[best]
    lines = [(number, line.rstrip(";,\t ")) for number, line in lines]
    if separator := _separator_of([line[:500] for _, line in lines]):
        if separator in splits:
            return splits[separator]
        if failure:
            raise failure
    return rows_of_lines(lines, _WHOLE_LINES, source)


def _separator_of(lines: list[str]) -> str | None:
    """The separator of lines with no header. None for a plain list, where a comma belongs to "Last, First"."""
    lines = [line for line in lines if line[0] not in "=+@"]
    # A year or a word such as "turma" makes a line a title, unless several lines have it beside a separator.
    titles = [line for line in lines if is_title(line)]
    if 2 * len(titles) <= len(lines) or sum(bool(re.search(r"[;\t|]|,\S", line)) for line in titles) < 2:
        lines = [line for line in lines if not is_title(line)]
    for separator in ";\t":
        if any(separator in line.strip() for line in lines):
            return separator
    for separator in ",|":
        beside_data = rf"(^[\s\"]*\d[\d./-]*|@[\w.-]+)[\s\"]*[{separator}]|[{separator}][\s\"]*(\d|[\w.+-]+@)"
        if any(re.search(beside_data, line) for line in lines):
            return separator
    return "," if 2 * sum(bool(re.search(r",\S", line)) for line in lines) > len(lines) else None
