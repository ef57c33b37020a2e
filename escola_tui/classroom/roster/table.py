"""Finds the table in a roster's rows: its titles, headers and columns, with the teacher's choices applied."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from escola_tui.base.errors import BadInput, Problem
from escola_tui.base.text import fold, one_line
from escola_tui.classroom.roster.choices import (
    BadRows,
    Choices,
    Detail,
    FileColumn,
    Layout,
    WhichColumns,
    column_letter,
)
from escola_tui.classroom.roster.columns import Columns, from_content, from_header, is_unknown_header
from escola_tui.classroom.roster.headers import HEADER_WITHIN, best_header, header_score, meanings_of
from escola_tui.classroom.roster.sections import is_new_header
from escola_tui.classroom.roster.sheet import MAX_COLUMNS, RosterRow
from escola_tui.classroom.roster.status import is_staff_heading
from escola_tui.classroom.roster.words import is_title

_NONE = ("none", "nenhuma", "nenhum", "-", "")


@dataclass(frozen=True)
class RosterTable:
    """A roster's rows, divided at the headers."""

    titles: Sequence[RosterRow]
    body: Sequence[RosterRow]
    columns: Columns
    layout: Layout


def find_table(rows: Sequence[RosterRow], choices: Choices, source: Path) -> RosterTable:
    """Raises `WhichColumns` where neither the file nor the choices say which columns to read."""
    header = _header(rows, choices, source)
    if any(row.is_cut for row in rows) and not (header and header_score(header)):
        raise BadInput("roster.too_many_columns", path=source, limit=MAX_COLUMNS)
    if header:
        start = rows.index(header)
        titles, body = rows[:start], rows[start + 1 :]
        end = next((index for index, row in enumerate(body) if is_new_header(row, header)), len(body))
        first_table = body[:end] or body
        columns = from_header(header, first_table)
    else:
        titles, body = _without_titles(rows)
        first_table = body
        columns = from_content(body)
    shown = _file_columns(header, first_table)
    _apply(choices, columns, shown)
    used = dict(columns.used)
    if columns.social is not None and columns.social not in used["name"]:
        used["name"] = (*used["name"], columns.social)
    first_rows = tuple((row.number, row.text[:70]) for row in rows[:HEADER_WITHIN])
    table = RosterTable(titles, body, columns, Layout(shown, used, header.number if header else 0, first_rows))
    _require_columns(table, source)
    if header and choices.header_row is None:
        _require_students_below(table, header, source)
    return table


def _header(rows: Sequence[RosterRow], choices: Choices, source: Path) -> RosterRow | None:
    if choices.header_row == 0:
        return None
    if choices.header_row is not None:
        if header := next((row for row in rows if row.number == choices.header_row), None):
            return header
        raise BadInput("roster.no_such_row", path=source, row=choices.header_row)
    # A letter or a number that was typed names a position, and could be any row's cell.
    typed = {_plain(name) for name in choices.columns.get("name", ()) if isinstance(name, str) and len(name) > 2}
    early = rows[:HEADER_WITHIN]
    if naming := [row for row in early if typed and typed <= set(map(_plain, row.cells))]:
        return max(naming, key=header_score)
    known = best_header(rows)
    if known and header_score(known) > 1:
        return known
    width = _usual_width(rows)
    wide = [row for row in early if len(row.cells) >= max(width, 2)]
    if unknown := next((row for row in wide if len(meanings_of(row)) > 1), None):
        return unknown
    if known and (len(known.cells) >= width or not is_title(known.text)):
        # "Aluno" in several rows is their role.
        column = next(c for c, cell in enumerate(known.cells) if header_score(RosterRow(0, (cell,))))
        if len(known.cells) == 1 or 2 * sum(row.cell(column) == known.cell(column) for row in rows) <= len(rows) + 1:
            return known
    first = wide[0] if wide else _without_titles(rows)[1][0]
    return first if is_unknown_header(first, rows[rows.index(first) + 1 :]) else None


def _usual_width(rows: Sequence[RosterRow]) -> int:
    return Counter(len(row.cells) for row in reversed(rows)).most_common(1)[0][0]


def _without_titles(rows: Sequence[RosterRow]) -> tuple[Sequence[RosterRow], Sequence[RosterRow]]:
    """Split off the titles of a file with no header: first rows that are unlike most of the others."""
    titled = [is_title(row.text) for row in rows]
    width = _usual_width(rows)
    start = 0
    while start < len(rows) - 1 and titled[start] and len(rows[start].cells) < max(width, 2) and not all(titled):
        start += 1
    return rows[:start], rows[start:]


def _file_columns(header: RosterRow | None, body: Sequence[RosterRow]) -> tuple[FileColumn, ...]:
    sample = body[:HEADER_WITHIN]
    headers = header or RosterRow(0, ())
    found = []
    for position in range(max(len(row.cells) for row in (headers, *sample))):
        examples = tuple(dict.fromkeys(row.cell(position) for row in sample if row.cell(position)))[:2]
        if examples or headers.cell(position):
            found.append(FileColumn(position, headers.cell(position), examples))
    return tuple(found)


def _apply(choices: Choices, columns: Columns, shown: Sequence[FileColumn]) -> None:
    chosen = {
        detail: tuple(position_of(name, shown) for name in names if not means_none(name))
        for detail, names in choices.columns.items()
    }
    taken = {position for positions in chosen.values() for position in positions}
    for detail, positions in columns.used.items():
        columns.used[detail] = chosen.get(detail, tuple(position for position in positions if position not in taken))
    columns.twins = {detail: twins for detail, twins in columns.twins.items() if detail not in chosen}
    if "status" in chosen and not chosen["status"]:
        columns.reads_notes, columns.role = False, None
    # A social name still replaces the civil one, in whatever place it was chosen.
    if len(columns.used["name"]) > 1:
        columns.used["name"] = tuple(position for position in columns.used["name"] if position != columns.social)


def means_none(name: int | str) -> bool:
    return isinstance(name, str) and _plain(name) in _NONE


def position_of(name: int | str, shown: Sequence[FileColumn]) -> int:
    """The column with this header, or else with this letter or number."""
    if isinstance(name, int):
        return name
    typed = _plain(name)
    found = [column for column in shown if _plain(column.header) == typed] or [
        column for column in shown if typed in (column_letter(column.position).lower(), str(column.position + 1))
    ]
    if len(found) != 1:
        key = "roster.column_twice" if found else "roster.no_such_column"
        raise BadInput(key, name=name, columns=", ".join(column.label for column in (found or shown)[:30]))
    return found[0].position


def _plain(text: str) -> str:
    return fold(one_line(text))


def _require_columns(table: RosterTable, source: Path) -> None:
    columns = table.columns
    row = columns.header or table.body[0]

    def question(detail: Detail, key: str, **values: object) -> WhichColumns:
        return WhichColumns(Problem(source, "", key, values, row.number), table.layout, detail)

    if not columns.used["name"]:
        raise question("name", "roster.no_name_column" if columns.header else "roster.no_header", row=row.text[:80])
    for detail, (first, second, *_) in columns.twins.items():
        if not columns.header:
            raise question(detail, "roster.no_header", row=row.text[:80])
        raise question(detail, "roster.two_columns", first=row.cell(first), second=row.cell(second))


def _require_students_below(table: RosterTable, header: RosterRow, source: Path) -> None:
    """Refuse a sheet whose headers were sorted into the middle. A few lines of text above them are a letterhead."""
    columns = table.columns
    if any(is_staff_heading(row.text) for row in table.titles):
        return
    # A report's summary is pairs of a label and a value, narrower than its table.
    titles = [row for row in table.titles if len(row.cells) > 2 or len(row.cells) >= len(header.cells)]
    above = [row for row in titles if columns.fits(row) and not is_title(row.text)]
    has_only_names = not (columns.used["id"] or columns.used["email"] or columns.used["roll"])
    if len(above) > (3 if has_only_names else 0):
        problem = Problem(source, "", "roster.above_header", {"row": header.number}, above[0].number)
        raise BadRows([problem], table.layout)
