"""Reads a roster as teachers save it. What could mean two things is refused, with its row, and never guessed."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from escola_tui.base.errors import BadInput, BrokenFiles, Problem
from escola_tui.base.files import read_bytes
from escola_tui.base.text import fold
from escola_tui.classroom.roster.columns import EMAIL, Columns, from_content, from_header, is_title, looks_like_header
from escola_tui.classroom.roster.enrolment import Person
from escola_tui.classroom.roster.separator import split
from escola_tui.classroom.roster.sheet import MAX_ROSTER_BYTES, RosterRow, is_workbook, sheets_of
from escola_tui.storage.profiles import MAX_NAME

_NAME_PART = re.compile(r"[^\W\d_](?:[^\W\d_]|[ .'’`´-])*")
_SUFFIX = re.compile(r"(jr|sr|ii|iii|iv)\.?", re.IGNORECASE)
_LIST_MARK = re.compile(r"(?:\d{1,3}\s*[-–.)º°]+\s*|\d{1,3}\s+|[-–•*]\s+)(?=[^\W\d_])")
_ID_THEN_NAME = re.compile(r"(?P<id>\d{4,})\s*[-–]?\s+(?P<name>\D+)")
_NAME_THEN_EMAIL = re.compile(rf"(?P<name>.+?)\s*(?:<|\(|[-–]\s|\s)(?P<email>{EMAIL.pattern}?)[>)]?[,;]?")
_ROUNDED = re.compile(r"\d([.,]\d+)?e\+\d+", re.IGNORECASE)
_NO_VALUE = re.compile(r"[-–—?.]*|#?n/?[ad]|null|none|nan|(nao|sem) .*")
# These are matched without case or accents.
_REMARK = re.compile(
    r"#|```|(sub)?total\b|.*: |(gerad|emitid|impress|exportad)[oa] |(generated|printed|exported)\b|(pagina|page) \d"
    r"|(points( possible)?|pontos( possiveis)?|date|data|media|average|class average|media da turma|fim|end)$"
    r"|\(?\d+ (alunos|students|rows|linhas|registros)|[-=_*]{3,}$"
)
_SECTION = re.compile(r"(turma|class|sala|grupo|group|section)\b")
_TEST_STUDENT = re.compile(r"student, test|test student|(alun[oa]|estudante),? (de )?test(e|ar)|test(e|ar),? alun[oa]")


@dataclass(frozen=True)
class Roster:
    """The students read from a file."""

    people: tuple[Person, ...]
    skipped: tuple[RosterRow, ...]
    """Titles, totals and repeats, for the preview to show."""


class WhichSheet(BadInput):
    """Several sheets of a workbook could be the class."""

    def __init__(self, source: Path, sheets: Sequence[str]) -> None:
        super().__init__("roster.which_sheet", path=source, sheets="; ".join(sheets))
        self.sheets = sheets


def read_roster(path: Path, sheet: str | None = None) -> Roster:
    return parse_roster(read_bytes(path, MAX_ROSTER_BYTES), path, sheet)


def parse_roster(data: bytes, source: Path, sheet: str | None = None) -> Roster:
    rows = _chosen_sheet(sheets_of(data, source), sheet, source) if is_workbook(data) else split(data, source)
    if not rows:
        raise BadInput("roster.nobody", path=source)
    if columns := from_header(rows, source):
        start = rows.index(columns.header or rows[0])
        titles, body = rows[:start], rows[start + 1 :]
        # Sorting a sheet can sort its header into the middle. A few lines of mere text above it are a letterhead.
        above = [row for row in titles if columns.fits(row) and not is_title(row.text)]
        if len(above) > (3 if columns.id is None and columns.email is None else 0):
            raise BrokenFiles(
                [Problem(source, "", "roster.above_header", {"row": rows[start].number}, above[0].number)]
            )
    else:
        titles, body = _without_titles(rows)
        if looks_like_header(body[0]):
            raise BrokenFiles(
                [Problem(source, "", "roster.no_name_column", {"row": body[0].text[:80]}, body[0].number)]
            )
        columns = from_content([row for row in body if not _is_remark(row)] or body, source)
    roster = _Reading(columns, source).of(body)
    if not roster.people:
        raise BadInput("roster.nobody", path=source)
    return Roster(roster.people, (*titles, *roster.skipped))


def _chosen_sheet(sheets: dict[str, list[RosterRow]], wanted: str | None, source: Path) -> list[RosterRow]:
    if wanted is not None:
        names = [name for name in sheets if fold(name) == fold(wanted.strip())]
    else:
        names = [name for name, rows in sheets.items() if from_header(rows, source)] or list(sheets)
    if len(names) != 1 and sheets:
        raise WhichSheet(source, names or list(sheets))
    return sheets[names[0]] if names else []


def _without_titles(rows: list[RosterRow]) -> tuple[list[RosterRow], list[RosterRow]]:
    """With no header, a title is a first row that is unlike most of the others."""
    titled = [is_title(row.text) for row in rows]
    width = Counter(len(row.cells) for row in rows[::-1]).most_common(1)[0][0]
    start = 0
    while start < len(rows) - 1 and titled[start] and len(rows[start].cells) < max(width, 2) and not all(titled):
        start += 1
    return rows[:start], rows[start:]


def _is_remark(row: RosterRow, name: str = "") -> bool:
    label = name or next(filter(None, row.cells))
    # `#3` is a number, and `#REF!` a formula that broke where a name was.
    is_data = EMAIL.search(row.text) or re.fullmatch(r"#(\d+|[A-Z/0]+[!?]|N/[AD])", label)
    return bool(_REMARK.match(fold(label)) or (label == row.text and _SECTION.match(fold(label)))) and not is_data


class _Reading:
    def __init__(self, columns: Columns, source: Path) -> None:
        self._columns, self._source = columns, source
        self._problems: list[Problem] = []
        self._ids_have_digits = False

    def of(self, rows: Sequence[RosterRow]) -> Roster:
        people: list[Person] = []
        skipped: list[RosterRow] = []
        ids: dict[str, Person] = {}
        emails: dict[str, Person] = {}
        listed = 2 * sum(bool(_LIST_MARK.match(row.cell(self._columns.name[0]))) for row in rows) > len(rows)
        numbers = [number for row in rows if (number := _value(row.cell(self._columns.id)))]
        self._ids_have_digits = 2 * sum(bool(re.search(r"\d", number)) for number in numbers) >= len(numbers)
        for row in rows:
            person = None if self._is_no_student(row) else self._person(row, listed)
            if person is None or self._repeats(person, ids.get(person.id.casefold()), emails.get(fold(person.email))):
                skipped.append(row)
                continue
            people.append(person)
            ids |= {person.id.casefold(): person} if person.id else {}
            emails |= {fold(person.email): person} if person.email else {}
        if self._problems:
            raise BrokenFiles(self._problems)
        return Roster(tuple(people), tuple(skipped))

    def _is_no_student(self, row: RosterRow) -> bool:
        columns = self._columns
        if columns.header and list(map(fold, row.cells)) == list(map(fold, columns.header.cells)):
            return True
        names = [row.cell(column) for column in columns.name]
        known = row.cell(columns.id) or row.cell(columns.email)
        if _TEST_STUDENT.fullmatch(fold(names[0])) and columns.header and "sis" in fold(columns.header.text):
            return not known  # Canvas adds one to every export.
        if not any(names) and not row.cell(columns.social):
            return not known or _is_remark(row) or (row.text == known and " " in known)
        is_whole = (len(names) > 1 and all(names)) or (len(row.cell(columns.id)) > 3 and " " not in known)
        label = next((name for name in names if any(map(str.isalpha, name))), "")
        return not is_whole and _is_remark(row, label)

    def _person(self, row: RosterRow, listed: bool) -> Person | None:
        columns, problems = self._columns, len(self._problems)
        number, email = (_value(row.cell(column)) for column in (columns.id, columns.email))
        parts = [row.cell(column) for column in columns.name]
        if len(parts) > 1 and fold(f" {parts[0]}").endswith(fold(f" {parts[-1]}")) and " " in parts[0]:
            parts = parts[:1]  # "Nome" held the whole name.
        name = _value(row.cell(columns.social)) or " ".join(filter(None, parts))
        if listed and (mark := _LIST_MARK.match(name)):
            name = name[mark.end() :]
        if columns.recognised == 1 and len(name) < 4 * MAX_NAME:
            if found := _NAME_THEN_EMAIL.fullmatch(name):
                name, email = found["name"].strip('"'), found["email"]
            if found := _ID_THEN_NAME.fullmatch(name):
                number, name = found["id"], found["name"]
        email = email.removeprefix("mailto:")
        if columns.header and len(row.cells) > len(columns.header.cells) and self._is_shifted(row):
            self._refuse(row, "roster.extra_cells", found=len(row.cells), expected=len(columns.header.cells))
        elif self._ids_have_digits and _NAME_PART.fullmatch(number) and len(row.cells) > (columns.id or 0) + 1:
            self._refuse(row, "roster.not_an_id", id=number[:60])
        elif flaw := flaw_of(Person(name, number, email)):
            self._refuse(row, flaw.key, **flaw.values)
        elif len(parts) == 1 and (name := _given_first(name) or "") == "":
            self._refuse(row, "roster.commas", name=parts[0])
        return Person(name, number, email, row.number) if len(self._problems) == problems else None

    def _is_shifted(self, row: RosterRow) -> bool:
        """A remark beside the table is harmless if the id and the email are still where they belong."""
        number, email = row.cell(self._columns.id), row.cell(self._columns.email)
        after_name = max(self._columns.id or 0, self._columns.email or 0) > self._columns.name[0]
        return not (after_name and (EMAIL.fullmatch(email) or (not email and re.search(r"\d", number))))

    def _repeats(self, person: Person, same_id: Person | None, same_email: Person | None) -> bool:
        # Brothers and sisters may share a parent's email, and their ids tell them apart.
        earlier = same_id or (None if same_email and same_email.id and person.id else same_email)
        if earlier and (
            fold(earlier.name) != fold(person.name) or len({fold(earlier.email), fold(person.email)} - {""}) > 1
        ):
            values = {"value": person.id if same_id else person.email, "other": earlier.name, "row": earlier.row}
            self._problems.append(Problem(self._source, "", "roster.repeated", dict(values), person.row))
        return earlier is not None

    def _refuse(self, row: RosterRow, key: str, /, **values: object) -> None:
        self._problems.append(Problem(self._source, "", key, values, row.number))


def flaw_of(person: Person) -> BadInput | None:
    """Why this cannot be a student, if it cannot."""
    flaws = {
        "roster.no_name": not person.name,
        "roster.too_long": max(map(len, (person.name, person.id, person.email))) > MAX_NAME,
        "roster.lost_letters": "\ufffd" in person.name,
        "roster.not_a_name": re.fullmatch(r"\d[\d\s.,/-]*|#[A-Z/0]+[!?]?", person.name) or EMAIL.fullmatch(person.name),
        "roster.rounded_id": _ROUNDED.fullmatch(person.id),
        "roster.not_an_email": person.email and not EMAIL.fullmatch(person.email),
    }
    values = {"name": person.name[:60], "id": person.id[:60], "email": person.email[:60], "limit": MAX_NAME}
    return next((BadInput(key, **values) for key, found in flaws.items() if found), None)


def _value(cell: str) -> str:
    return "" if _NO_VALUE.fullmatch(fold(cell)) else cell


def _given_first(name: str) -> str | None:
    """ "Last, First" turned round. None if its commas could mean several things."""
    parts = [part.strip() for part in name.split(",") if part.strip()]
    if len(parts) < 2 or not all(map(_NAME_PART.fullmatch, parts)):
        return name
    suffixes = [part for part in parts[1:] if _SUFFIX.fullmatch(part)]
    names = [part for part in parts if part not in suffixes]
    if len(names) < 2:
        return name
    return " ".join([names[1], names[0], *suffixes]) if len(names) == 2 else None
