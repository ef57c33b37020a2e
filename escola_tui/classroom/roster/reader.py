"""Reads a roster as teachers save it. What could mean two things is asked or refused, and never guessed."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from escola_tui.base.errors import BadInput, Problem
from escola_tui.base.files import read_bytes
from escola_tui.base.text import fold
from escola_tui.classroom.records.register import name_key
from escola_tui.classroom.roster import status
from escola_tui.classroom.roster.choices import BadRows, Choices, Layout, WhichClass, WhichSheet
from escola_tui.classroom.roster.enrolment import Person, names_alike
from escola_tui.classroom.roster.headers import best_header
from escola_tui.classroom.roster.listing import Listed, SkippedRow, list_rows
from escola_tui.classroom.roster.separator import split
from escola_tui.classroom.roster.sheet import MAX_ROSTER_BYTES, RosterRow, is_workbook, sheets_of
from escola_tui.classroom.roster.table import find_table
from escola_tui.classroom.roster.words import class_key, classes_called

_NO_CLASS = "?"


@dataclass(frozen=True)
class Roster:
    """The students read from a file, with all that the preview says about the reading."""

    people: tuple[Person, ...]
    skipped: tuple[SkippedRow, ...]
    layout: Layout
    sheet: str | None
    sheets: tuple[str, ...]
    classes: Mapping[str, int]
    """Every class in the file, with its number of rows."""
    chosen_classes: tuple[str, ...]
    groups: tuple[str, ...]
    """The values of a column, such as Moodle's groups, that was not taken for the class."""
    doubtful: tuple[tuple[str, str], ...]
    """The name and status of each student who is imported with a status that is not understood."""
    is_cut: bool


def read_roster(path: Path, choices: Choices | None = None, class_name: str = "") -> Roster:
    return parse_roster(read_bytes(path, MAX_ROSTER_BYTES), path, choices, class_name)


def parse_roster(data: bytes, source: Path, choices: Choices | None = None, class_name: str = "") -> Roster:
    """Read the students. Of several classes, the one called `class_name` is the default."""
    choices, sheet, sheets = choices or Choices(), None, {}
    if is_workbook(data):
        sheets = sheets_of(data, source)
        sheet = _chosen_sheet(sheets, choices, source) if sheets else None
        rows = sheets.get(sheet or "", [])
    else:
        rows = split(data, source)
    if not rows:
        raise BadInput("roster.nobody", path=source)
    table = find_table(rows, choices, source)
    listed, skipped = list_rows(table, choices)
    by_class = _by_class(listed)
    if len(by_class) > 1:
        _require_aligned(listed, table.layout, source)
    chosen = _chosen_classes(by_class, choices, class_name, source)
    listed = sorted((one for name in chosen for one in by_class[name]), key=lambda one: one.row.number)
    gathered = _Gathering(source)
    for one in listed:
        gathered.add(one)
    if gathered.problems:
        raise BadRows(gathered.problems, table.layout)
    if not gathered.people and listed:
        values: dict[str, object] = {"words": gathered.skipped[0].words}
        raise BadRows([Problem(source, "", "roster.all_gone", values)], table.layout)
    if not gathered.people:
        raise BadInput("roster.nobody", path=source)
    people = gathered.people
    if len(chosen) > 1:  # Each class counts from 1.
        people = [replace(person, roll=None) for person in people]
    group = None if table.columns.used["class"] else table.columns.group
    return Roster(
        people=tuple(people),
        skipped=tuple(sorted((*skipped, *gathered.skipped), key=lambda one: one.number)),
        layout=table.layout,
        sheet=sheet,
        sheets=tuple(sheets),
        classes={name: len(members) for name, members in by_class.items()},
        chosen_classes=tuple(chosen),
        groups=tuple(dict.fromkeys(one.row.cell(group) for one in listed if one.row.cell(group))),
        doubtful=tuple(gathered.doubtful),
        is_cut=any(row.is_cut for row in rows),
    )


def _chosen_sheet(sheets: dict[str, list[RosterRow]], choices: Choices, source: Path) -> str:
    if choices.sheet is not None:
        names = [name for name in sheets if fold(name) == fold(choices.sheet.strip())]
    else:
        names = [name for name, rows in sheets.items() if best_header(rows)] or list(sheets)
        if len(choices.classes) == 1 and len(called := classes_called(choices.classes[0], names)) == 1:
            names = called
    if len(names) != 1:
        raise WhichSheet(source, names or list(sheets))
    return names[0]


def _by_class(listed: Sequence[Listed]) -> dict[str, list[Listed]]:
    """Group the rows by class, under its first spelling. Where only one class is named, every row is in it."""
    spellings: dict[str, str] = {}
    for one in listed:
        if one.class_name and not one.staff_role:
            spellings.setdefault(class_key(one.class_name), one.class_name)
    # A class that only those who left are in is no choice to offer.
    peopled = {class_key(one.class_name) for one in listed if not (one.why_gone or one.staff_role)}
    spellings = {key: name for key, name in spellings.items() if key in peopled}
    if len(spellings) <= 1:
        return {next(iter(spellings.values()), _NO_CLASS): list(listed)}
    groups: dict[str, list[Listed]] = {}
    for one in listed:
        name = spellings.get(class_key(one.class_name))
        if name or not (one.why_gone or one.staff_role):
            groups.setdefault(name or _NO_CLASS, []).append(one)
    return groups


def _require_aligned(listed: Sequence[Listed], layout: Layout, source: Path) -> None:
    """Refuse rows whose cells moved, in whatever class: what stands in their class's column is not their class."""
    flaws = ((one.row.number, one.reader.misalignment(one.row)) for one in listed if not one.why_gone)
    if problems := [Problem(source, "", flaw.key, flaw.values, number) for number, flaw in flaws if flaw]:
        raise BadRows(problems, layout)


def _chosen_classes(by_class: dict[str, list[Listed]], choices: Choices, class_name: str, source: Path) -> list[str]:
    names = list(by_class)
    if choices.all_classes or names == [_NO_CLASS] or (len(names) == 1 and not choices.classes):
        return names
    found = [[name] if name in names else classes_called(name, names) for name in choices.classes or [class_name]]
    if any(len(matches) != 1 for matches in found):
        raise WhichClass(source, {name: len(members) for name, members in by_class.items()})
    return list(dict.fromkeys(matches[0] for matches in found))


class _Gathering:
    """Collects the students of the chosen rows, each once."""

    def __init__(self, source: Path) -> None:
        self._source = source
        self.people: list[Person] = []
        self.skipped: list[SkippedRow] = []
        self.doubtful: list[tuple[str, str]] = []
        self.problems: list[Problem] = []
        self._by_id: dict[str, int] = {}
        self._by_email: dict[str, int] = {}
        self._by_name: dict[str, int] = {}
        self._staff: Counter[str] = Counter()

    def add(self, one: Listed) -> None:
        row, name = one.row, one.reader.name_in(one.row)
        if one.why_gone:
            self.skipped.append(SkippedRow(row.number, name, "left", one.why_gone))
            return
        if one.staff_role or (one.in_later_table and name in self._staff):
            self.skipped.append(
                SkippedRow(row.number, name, "repeat" if self._staff[name] else "staff", one.staff_role)
            )
            self._staff[name] += 1
            return
        try:
            person = one.reader.person(row)
        except BadInput as flaw:
            self.problems.append(Problem(self._source, "", flaw.key, flaw.values, row.number))
            return
        index = self._earlier(person, one)
        if index is None:
            index = len(self.people)
            self.people.append(person)
            statuses = (row.cell(column) for column in one.reader.columns.used["status"])
            self.doubtful += [(person.name, words) for words in statuses if status.is_doubtful(words)][:1]
        else:
            self._merge(index, person, one)
        self._by_name[name_key(person.name)] = index
        if person.id:
            self._by_id[person.id.casefold()] = index
        if person.email:
            self._by_email[fold(person.email)] = index

    def _earlier(self, person: Person, one: Listed) -> int | None:
        """The place of the same student in an earlier row."""
        if person.id.casefold() in self._by_id:
            return self._by_id[person.id.casefold()]
        index = self._by_email.get(fold(person.email))
        # Brothers and sisters may share a parent's email, and their ids tell them apart.
        if index is not None and not (person.id and self.people[index].id):
            return index
        if index is not None and one.reader.columns.is_log and _same_given_name(self.people[index], person):
            return index
        # In a plain list a name that comes twice is two students.
        index = self._by_name.get(name_key(person.name))
        if index is not None and (one.in_later_table or one.reader.columns.is_log):
            earlier = self.people[index]
            if not (person.id and earlier.id) and not (person.email and earlier.email):
                return index
        return None

    def _merge(self, index: int, person: Person, one: Listed) -> None:
        earlier = self.people[index]
        if one.reader.columns.is_log and names_alike(earlier.name, person.name):
            # Whoever answers a form again is correcting it.
            name = max(earlier.name, person.name, key=len)
            self.people[index] = replace(
                earlier, name=name, id=person.id or earlier.id, email=person.email or earlier.email
            )
        elif fold(earlier.name) != fold(person.name) or len({fold(earlier.email), fold(person.email)} - {""}) > 1:
            shared = person.id if person.id.casefold() in self._by_id else person.email
            values = {"value": shared, "other": earlier.name, "row": earlier.row}
            self.problems.append(Problem(self._source, "", "roster.repeated", dict(values), person.row))
        self.skipped.append(SkippedRow(person.row, person.name, "repeat"))


def _same_given_name(first: Person, second: Person) -> bool:
    return name_key(first.name).split()[:1] == name_key(second.name).split()[:1]
