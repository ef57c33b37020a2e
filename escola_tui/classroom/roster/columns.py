"""Which column of a roster holds what: by its header or, with none, by what is in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from escola_tui.classroom.roster import status
from escola_tui.classroom.roster.choices import DETAILS, Detail
from escola_tui.classroom.roster.headers import SOMEBODY_ELSE, header_key, meanings_of, ranked_columns
from escola_tui.classroom.roster.sheet import RosterRow
from escola_tui.classroom.roster.words import (
    CLASS_NAME,
    DATE,
    EMAIL,
    ID,
    NAME,
    ROLL,
    is_remark,
    is_title,
    mostly,
    value_of,
)

_SAMPLE = 200
_FULL_NAME = re.compile(rf"[^\W\d_]+,? {NAME.pattern}")


@dataclass
class Columns:
    """The position of each column that is read, and the row of headers if there is one."""

    header: RosterRow | None = None
    used: dict[Detail, tuple[int, ...]] = field(default_factory=lambda: dict.fromkeys(DETAILS, ()))
    """Several for the name or the class are joined in this order."""
    social: int | None = None
    """The name by which a student asked to be called. Where it is filled in, it is the name."""
    role: int | None = None
    """It tells students from staff."""
    group: int | None = None
    """Groups that may or may not be classes."""
    is_log: bool = False
    """Whether a row is a form's answer or an entry to a meeting, so that one student may have several."""
    reads_notes: bool = True
    """Whether "transferido" counts outside a column of statuses."""
    twins: dict[Detail, list[int]] = field(default_factory=dict)
    """Columns with equal claims and different values."""

    def first(self, detail: Detail) -> int | None:
        return next(iter(self.used[detail]), None)

    def header_of(self, column: int) -> str:
        return self.header.cell(column) if self.header else ""

    def is_notes(self, column: int) -> bool:
        """Whether the column is for free remarks or a day's attendance, or has no header."""
        return bool(
            re.fullmatch(
                "(obs|observac|anotac|coment|note|remark|comment).*|[0-9]*", header_key(self.header_of(column))
            )
        )

    def fits(self, row: RosterRow) -> bool:
        """Whether it has all that a student's row has."""
        patterns: dict[Detail, re.Pattern[str]] = {"id": ID, "email": EMAIL, "roll": ROLL}
        if not all(pattern.fullmatch(row.cell(c)) for detail, pattern in patterns.items() for c in self.used[detail]):
            return False
        names = [row.cell(column) for column in self.used["name"]]
        return bool(names) and all(names) and not is_title(names[0])


def from_header(header: RosterRow, below: Sequence[RosterRow]) -> Columns:
    """Find the columns by their headers, and by their values where a header is unknown or says too little."""
    values = _values(below, len(header.cells))
    columns = Columns(header, is_log="time" in meanings_of(header))

    def best(meaning: str, *, filled: bool = True) -> list[int]:
        ranked = ranked_columns(header, meaning)
        with_values = [kept for equals in ranked if (kept := [column for column in equals if values[column]])]
        return next(iter(with_values if filled and with_values else ranked), [])

    whole, name, given, family = best("whole"), best("name"), best("given"), best("family")
    # In Brazil an "apelido" is a nickname, and in Portugal a family name. Only "Nome próprio" tells which.
    if family and not given and header_key(header.cells[family[0]]).startswith("apelido"):
        family = []
    if given and family:
        parts = [given, best("middle"), family]
    elif whole and (values[whole[0]] or not name):
        parts = [whole]
    elif name:
        parts = [name, best("middle"), family]
    else:
        parts = [given or best("social")]

    # Canvas's own "ID" is no stand-in for an empty "SIS User ID".
    ids, rolls = best("id", filled=False), best("roll")
    if columns.is_log and ids and header_key(header.cells[ids[0]]) == "id":
        ids = []  # Microsoft Forms numbers its answers.
    if ids and mostly(EMAIL, values[ids[0]]):
        ids = []  # Teams calls a login an id. It would clash with the school's own.
    if rolls and values[rolls[0]] and not mostly(ROLL, values[rolls[0]]):
        # A "Número" too long for a roll call is the student's own.
        ids, rolls = ids or (rolls if mostly(ID, values[rolls[0]]) else []), []
    columns.used = {
        "name": tuple(part[0] for part in parts if part),
        "id": tuple(ids[:1]),
        "email": tuple(best("email")[:1]),
        "roll": tuple(rolls[:1]),
        "status": tuple(column for equals in ranked_columns(header, "status") for column in equals),
        "class": (*best("year")[:1], *best("class")[:1]) if best("class") else (),
    }
    columns.social, columns.role, columns.group = (next(iter(best(m)), None) for m in ("social", "role", "group"))
    claims: list[tuple[Detail, list[int]]] = [("id", ids), *(("name", part) for part in parts)]
    for detail, equals in claims:
        if len(equals) > 1 and any(row.cell(equals[0]) != row.cell(equals[1]) for row in below):
            columns.twins[detail] = equals
    _add_by_values(columns, header, values)
    return columns


def from_content(rows: Sequence[RosterRow]) -> Columns:
    """Find the columns by what they hold. The names are found only if one column alone can be them."""
    found: dict[Detail, list[int]] = {detail: [] for detail in DETAILS}
    for column, cells in enumerate(_values(rows, max(len(row.cells) for row in rows))):
        if detail := _detail_in(cells):
            found[detail].append(column)
    columns = Columns(used={detail: tuple(positions[:1]) for detail, positions in found.items()})
    if len(found["name"]) > 1:
        columns.used["name"] = ()
    if len(found["id"]) > 1:
        columns.used["id"], columns.twins["id"] = (), found["id"]
    return columns


def is_unknown_header(row: RosterRow, below: Sequence[RosterRow]) -> bool:
    """Whether a row that names no column of names is a row of headers all the same."""
    meanings = meanings_of(row)
    if meanings & {"id", "email", "family", "roll", "time"}:
        return True
    if any(pattern.fullmatch(cell) for cell in row.cells for pattern in (ID, EMAIL)):
        return False
    # Words stand above numbers, dates or emails.
    return any(
        NAME.fullmatch(value_of(cell)) and any(mostly(pattern, cells) for pattern in (ID, EMAIL, DATE))
        for cell, cells in zip(row.cells, _values(below, len(row.cells)), strict=True)
    )


def _add_by_values(columns: Columns, header: RosterRow, values: list[list[str]]) -> None:
    taken = {columns.social, columns.role, *(column for used in columns.used.values() for column in used)}
    free = [
        column
        for column, cell in enumerate(header.cells)
        if values[column] and column not in taken and not SOMEBODY_ELSE.search(header_key(cell))
    ]
    emails = [column for column in free if mostly(EMAIL, values[column]) and _all_differ(values[column], columns)]
    if len(emails) == 1 and not any(values[column] for column in columns.used["email"]):
        columns.used["email"] = (emails[0],)
    if not columns.used["status"]:
        columns.used["status"] = tuple(column for column in free if all(map(status.is_known, values[column])))
    names = [column for column in free if mostly(_FULL_NAME, values[column]) and _all_differ(values[column], columns)]
    called_names = [column for column in names if re.search("nome|name", header_key(header.cells[column]))]
    names = called_names or names
    # With an id or an email understood, the one column of full names is the students'. Less than that is a guess.
    is_understood = called_names or columns.used["id"] or ranked_columns(header, "email")
    if len(names) == 1 and is_understood and not columns.used["name"] and not ranked_columns(header, "family"):
        columns.used["name"] = (names[0],)


def _all_differ(cells: Sequence[str], columns: Columns) -> bool:
    """Whether each student has their own value. A log repeats some."""
    return 2 * len(set(cells)) > len(cells) if columns.is_log else len(set(cells)) == len(cells)


def _detail_in(cells: Sequence[str]) -> Detail | None:
    if not cells or mostly(DATE, cells):
        return None
    if mostly(EMAIL, cells):
        return "email"
    if mostly(CLASS_NAME, cells):
        return "class"
    if all(map(status.is_known, cells)):
        return "status"
    if not mostly(ID, cells):
        return "name"
    if len(set(cells)) == 1 < len(cells):
        return None
    numbers = [cell.rstrip(".") for cell in cells if cell[0].isdigit()]
    counts_rows = all(len(number) < 4 and number.lstrip("0") == str(n) for n, number in enumerate(numbers, 1))
    return "roll" if numbers and (counts_rows or all(len(number) <= 2 for number in numbers)) else "id"


def _values(rows: Sequence[RosterRow], width: int) -> list[list[str]]:
    """What each column holds in the first rows, without blanks, totals and headings."""
    sample = [row for row in rows[:_SAMPLE] if not is_remark(next(filter(None, row.cells)))] or rows[:_SAMPLE]
    sample = [row for row in sample if len(row.cells) > 1 or width == 1] or sample
    return [[cell for row in sample if (cell := value_of(row.cell(column)))] for column in range(width)]
