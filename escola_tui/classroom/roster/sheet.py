"""A roster's file as rows of text: the lines of a text file, or the sheets of an xlsx."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from escola_tui.base.errors import BadInput, BrokenFiles, EscolaError, Problem
from escola_tui.base.text import decode, one_line

MAX_ROSTER_BYTES = 5 * 1024 * 1024
MAX_UNZIPPED_BYTES = 50 * 1024 * 1024
MAX_ROWS, MAX_COLUMNS = 10_000, 500
MAX_LINE = 100_000
_MAX_CELL = 1_000
_FILLED_LINE = re.compile(r'^(?!(?:[;,\t| ]|"")*+$).+', re.MULTILINE)
_OTHER_FORMATS = (b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf", b"\x89PNG", b"\xff\xd8\xff", b"\x1f\x8b")
_MARKUP = re.compile(r"\s*(<[!?]|<html|<table|\[\s*[{\"]|\{\s*\")", re.IGNORECASE)
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\u00ad"))
# How Excel and other programs keep a number as text in a CSV.
_KEPT_AS_TEXT = re.compile(r"=\"(\d[\d./-]*)\"|'(\d[\d./-]*)|'([=+@-].*)")


@dataclass(frozen=True)
class RosterRow:
    """One row of a file, with the number that a spreadsheet shows for it."""

    number: int
    cells: tuple[str, ...]
    """Without the empty ones at the end."""
    is_cut: bool = False
    """Whether it went on past `MAX_COLUMNS`."""

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def text(self) -> str:
        return ", ".join(filter(None, self.cells))


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def text_of(data: bytes, source: Path) -> str:
    if data.startswith(_OTHER_FORMATS):
        raise BadInput("roster.other_format", path=source)
    text = decode(data).rstrip("\0\x1a\n")
    if "\0" in text or _MARKUP.match(text):
        raise BadInput("roster.other_format", path=source)
    return text


def filled_lines(text: str, source: Path) -> list[tuple[int, str]]:
    """The lines that hold more than separators, with their numbers. Excel may save a million that don't."""
    lines: list[tuple[int, str]] = []
    number, position = 1, 0
    for line in _FILLED_LINE.finditer(text):
        number += text.count("\n", position, line.start())
        position = line.start()
        if len(line[0]) > MAX_LINE:
            raise BrokenFiles([Problem(source, "", "roster.line_too_long", {"limit": MAX_LINE}, number)])
        if len(lines) == 5 * MAX_ROWS:  # A cell may take several lines.
            raise BadInput("roster.too_many_rows", path=source, limit=MAX_ROWS)
        lines.append((number, line[0]))
    return lines


def rows_of_lines(lines: Sequence[tuple[int, str]], separator: str, source: Path) -> list[RosterRow]:
    """Split numbered lines into rows of cells."""
    reader = csv.reader((f"{line}\n" for _, line in lines), delimiter=separator, skipinitialspace=True)
    rows = []
    breaks_in_cells = 0
    while reader.line_num < len(lines):
        first_line = lines[reader.line_num][0]
        number = first_line - breaks_in_cells
        open_quote = BrokenFiles([Problem(source, "", "roster.open_quote", line=number)])
        try:
            cells = next(reader)
        except csv.Error:
            raise open_quote from None
        # A quote that never closes takes the rows after it into one cell.
        if any(_holds_rows(cell, separator, len(cells)) for cell in cells):
            raise open_quote
        breaks_in_cells += lines[reader.line_num - 1][0] - first_line
        if (row := _row(number, cells)).cells:
            rows.append(row)
        if len(rows) > MAX_ROWS:
            raise BadInput("roster.too_many_rows", path=source, limit=MAX_ROWS)
    return rows


def sheets_of(data: bytes, source: Path) -> dict[str, list[RosterRow]]:
    """The visible sheets that have something in them, by name."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNZIPPED_BYTES:
                raise BadInput("base.file_too_large", path=source, limit=MAX_UNZIPPED_BYTES // 1024)
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            visible = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
            sheets = {one_line(sheet.title): list(_rows_of_sheet(sheet, source)) for sheet in visible}
    except EscolaError:
        raise
    except Exception:  # openpyxl passes on whatever its zip and XML readers raise.
        raise BadInput("roster.other_format", path=source) from None
    return {name: rows for name, rows in sheets.items() if rows}


def _rows_of_sheet(sheet: Any, source: Path) -> Iterator[RosterRow]:
    # The size that a sheet states is often wrong.
    sheet.reset_dimensions()
    count = 0
    for number, cells in enumerate(sheet.iter_rows(max_row=10 * MAX_ROWS), 1):
        if (row := _row(number, [_shown(cell) for cell in cells[: 2 * MAX_COLUMNS]])).cells:
            if (count := count + 1) > MAX_ROWS:
                raise BadInput("roster.too_many_rows", path=source, limit=MAX_ROWS)
            yield row


def _shown(cell: Any) -> str:
    """As the spreadsheet shows it: 123 in the format `00000` is 00123."""
    value = cell.value
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    if type(value) is int and re.fullmatch("0+", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    return "" if value is None else str(value)


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    return "\n" in cell.strip() and (width == 1 or all(separator in line for line in cell.strip().split("\n")[1:]))


def _cell_text(cell: str) -> str:
    """Tidy one cell. Rows pasted from a file in another encoding read "JoÃ£o", which ftfy puts right."""
    if cell.isascii():
        return one_line(cell[:_MAX_CELL])
    import ftfy

    return one_line(ftfy.fix_encoding(cell[:_MAX_CELL]).translate(_INVISIBLE))


def _row(number: int, cells: list[str]) -> RosterRow:
    texts = [_cell_text(cell) for cell in cells[:MAX_COLUMNS]]
    texts = [kept[kept.lastindex or 0] if (kept := _KEPT_AS_TEXT.fullmatch(text)) else text for text in texts]
    while texts and not texts[-1]:
        texts.pop()
    return RosterRow(number, tuple(texts), any(map(str.strip, cells[MAX_COLUMNS:])))
