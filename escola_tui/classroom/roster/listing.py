"""Walks a roster's rows, telling people from the rest, and noting the class and table that each is in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from escola_tui.base.text import fold
from escola_tui.classroom.roster import status
from escola_tui.classroom.roster.choices import Choices
from escola_tui.classroom.roster.columns import Columns, from_header
from escola_tui.classroom.roster.person import RowReader
from escola_tui.classroom.roster.sections import class_heading, is_new_header, is_numbered_heading, is_same_header
from escola_tui.classroom.roster.sheet import RosterRow
from escola_tui.classroom.roster.table import RosterTable, means_none
from escola_tui.classroom.roster.words import EMAIL, ID, value_of


@dataclass(frozen=True)
class SkippedRow:
    """A row that adds no student, and why."""

    number: int
    text: str
    why: Literal["left", "staff", "repeat", "other"] = "other"
    words: str = ""
    """The status or role, as the file has it."""


@dataclass(frozen=True)
class Listed:
    """A row that names a person."""

    row: RosterRow
    reader: RowReader
    class_name: str
    why_gone: str
    staff_role: str
    in_later_table: bool


@dataclass
class _Headings:
    """What the headings passed so far say about the rows under them."""

    class_name: str = ""
    staff: str = ""
    gone: str = ""

    def take(self, row: RosterRow) -> bool:
        """Note the row if it is a heading, and say whether it is."""
        if name := class_heading(row):
            self.class_name, self.staff, self.gone = name, "", ""
        elif sum(map(bool, row.cells)) > 1:
            return False
        elif status.is_staff_heading(row.text):
            self.staff, self.gone = row.text, ""
        elif status.is_students_heading(row.text):
            self.staff, self.gone = "", ""
        elif status.is_gone_heading(row.text):
            self.staff, self.gone = "", row.text
        else:
            return False
        return True


def list_rows(table: RosterTable, choices: Choices) -> tuple[list[Listed], list[SkippedRow]]:
    """The rows that name a person, and all the others."""
    listed: list[Listed] = []
    others = list(table.titles)
    headings = _Headings()
    for row in table.titles:
        headings.staff = headings.gone = ""  # Among the titles, these head a table only from just above it.
        headings.take(row)
    # A report of several pages repeats its titles, with other values.
    labels = {fold(row.cells[0]) for row in table.titles if any(map(str.isalpha, row.cells[0]))}
    ignores_classes = "class" in choices.columns and all(map(means_none, choices.columns["class"]))
    for columns, rows in _tables(table):
        is_later = columns is not table.columns
        if is_later and columns.header:
            others.append(columns.header)
        if not columns.used["name"]:
            others += rows
            continue
        reader = RowReader(columns, rows)
        for row, class_name in zip(rows, _class_cells(columns, rows), strict=True):
            is_divider = not _has_id_or_email(row, columns) and (
                headings.take(row) or fold(row.cells[0]) in labels or is_numbered_heading(row, columns.header)
            )
            if is_divider or (columns.header and is_same_header(row, columns.header)) or reader.is_no_student(row):
                others.append(row)
                continue
            in_class = "" if ignores_classes else class_name if columns.used["class"] else headings.class_name
            gone, staff = reader.why_gone(row) or "", reader.staff_role(row) or ""
            if table.columns.reads_notes:
                listed.append(Listed(row, reader, in_class, gone or headings.gone, staff or headings.staff, is_later))
            else:
                listed.append(Listed(row, reader, in_class, "", "", is_later))
    return listed, [SkippedRow(row.number, row.text) for row in others]


def _tables(table: RosterTable) -> Iterator[tuple[Columns, Sequence[RosterRow]]]:
    """The first table, and each further one that has headers of its own."""
    first, body = table.columns.header, table.body
    if first is None:
        yield table.columns, body
        return
    starts: list[int] = []
    header = first
    for index, row in enumerate(body):
        if is_new_header(row, header):
            starts.append(index)
            header = row
    ends = [*starts, len(body)]
    yield table.columns, body[: ends[0]]
    for start, end in zip(starts, ends[1:], strict=True):
        rows = body[start + 1 : end]
        yield table.columns if is_same_header(body[start], first) else from_header(body[start], rows), rows


def _has_id_or_email(row: RosterRow, columns: Columns) -> bool:
    has_name = any(map(str.isalpha, row.cell(columns.first("name"))))
    number = row.cell(columns.first("id"))
    has_id = len(row.cells) > 2 and len(number) > 4 and ID.fullmatch(number)
    return bool(has_name and (has_id or EMAIL.fullmatch(row.cell(columns.first("email")))))


def _class_cells(columns: Columns, rows: Sequence[RosterRow]) -> list[str]:
    """Each row's class. A sheet with merged cells names each class once, in its first row."""
    names = [" ".join(filter(None, (value_of(row.cell(c)) for c in columns.used["class"]))) for row in rows]
    filled = [name for name in names if name]
    if filled and names[0] and len(set(filled)) == len(filled) and not columns.is_log:
        for index in range(1, len(names)):
            names[index] = names[index] or names[index - 1]
    return names
