"""Reads one student from one row of a roster."""

import re
from collections.abc import Sequence

from escola_tui.base.errors import BadInput
from escola_tui.base.text import fold
from escola_tui.classroom.roster import status
from escola_tui.classroom.roster.columns import Columns
from escola_tui.classroom.roster.enrolment import Person
from escola_tui.classroom.roster.sheet import RosterRow
from escola_tui.classroom.roster.words import EMAIL, ID, NAME, ROLL, is_remark, value_of
from escola_tui.storage.profiles import MAX_NAME

_SUFFIX = re.compile(r"(jr|sr|ii|iii|iv)\.?", re.IGNORECASE)
_LIST_MARK = re.compile(r"(?:([0-9]{1,3})(?:\s*[-–.)º°]+\s*|\s+)|[-–•*]\s+)(?=[^\W\d_])")
_ID = r"(?P<id>(?=\S*\d{4})[\dA-Za-z./-]+)"
_ID_THEN_NAME = re.compile(rf"{_ID}\s*[-–]?\s+(?P<name>\D+)")
_NAME_THEN_ID = re.compile(rf"(?P<name>\D+?)\s*(?:[(\[](?:[^\W\d]+[:.]? )?|\s[-–]\s){_ID}[)\]]?")
_NAME_THEN_EMAIL = re.compile(rf"(?P<name>.+?)\s*(?:<|\(|[-–]\s|\s)(?P<email>{EMAIL.pattern}?)[>)]?[,;]?")
_NAME_THEN_NOTE = re.compile(r".+?(?:\(|\s[-–]\s)(?P<note>[^()]+)\)?")
_GUEST = re.compile(r"( \((guest|convidad[oa]|extern(al|o)|unverified|não verificado|perfil)\))+$", re.IGNORECASE)
_WITH_ZERO_DECIMALS = re.compile(r"(\d+)[.,]00?")
_ROUNDED = re.compile(r"\d([.,]\d+)?e\+\d+", re.IGNORECASE)
# Signs that stand in no name, and are what accented letters become when read in another encoding.
_GARBLED = re.compile(r"[^\W\d_][‡‚ƒˆ¡¢£¤µ¶€‹›§]|[‡‚ƒˆ¢£µ¶€][^\W\d_]|[a-z][Æ“][a-z]|\bJOÇO\b")
_GROUP_HEADING = re.compile(r"(turma|class|sala|grupo|group|section)\b")
_TEST_STUDENT = re.compile(r"student, test|test student|(alun[oa]|estudante),? (de )?test(e|ar)|test(e|ar),? alun[oa]")


class RowReader:
    """Reads the rows of one table, knowing its columns and what most of its rows are like."""

    def __init__(self, columns: Columns, rows: Sequence[RosterRow]) -> None:
        self.columns = columns
        self._name, self._id, self._email = columns.used["name"], columns.first("id"), columns.first("email")
        self._is_list = 2 * sum(bool(_LIST_MARK.match(row.cell(self._name[0]))) for row in rows) > len(rows)
        ids = [number for row in rows if (number := value_of(row.cell(self._id)))]
        self._ids_have_digits = 2 * sum(bool(re.search(r"\d", number)) for number in ids) >= len(ids)
        self._some_are_present = any(status.is_present(row.cell(c)) for c in columns.used["status"] for row in rows)

    def is_no_student(self, row: RosterRow) -> bool:
        """Whether the row is a total, a remark, an empty place in the list or a platform's test account."""
        columns = self.columns
        names = [row.cell(column) for column in self._name]
        known = row.cell(self._id) or row.cell(self._email)
        if _TEST_STUDENT.fullmatch(fold(names[0])) and columns.header and "sis" in fold(columns.header.text):
            return not known  # Canvas adds one to every export.
        if not any(names) and not row.cell(columns.social):
            return not known or _is_remark(row) or (row.text == known and " " in known)
        is_whole = (len(names) > 1 and all(names)) or (len(row.cell(self._id)) > 3 and " " not in known)
        if is_whole:
            return False
        roll = value_of(row.cell(columns.first("roll")))
        if len(row.cells) <= 2 and NAME.fullmatch(roll.rstrip(":")) and len(roll) > 3 and not known:
            return True  # A label and its value, such as "Ativos;31", stand where a roll number and a name would.
        return _is_remark(row, next((name for name in names if any(map(str.isalpha, name))), ""))

    def why_gone(self, row: RosterRow) -> str | None:
        """The words by which the row says that its student has left, if it does."""
        columns = self.columns
        for column in columns.used["status"]:
            cell, header = row.cell(column), columns.header_of(column)
            if status.has_left(cell, header, others_are_present=self._some_are_present):
                return cell if status.is_known(cell) or not header else f"{header}: {cell}"
        if not columns.reads_notes:
            return None
        notes = [found["note"] for c in self._name if (found := _NAME_THEN_NOTE.fullmatch(row.cell(c)))]
        if not columns.is_log and not columns.used["status"]:
            notes += [
                cell for column, cell in enumerate(row.cells) if column not in self._name and columns.is_notes(column)
            ]
        return next(filter(status.says_only_left, notes), None)

    def staff_role(self, row: RosterRow) -> str | None:
        """The row's role, or its unit in Google Workspace such as "/Professores", if that is not a student's."""
        units = [row.cell(column) for column in self.columns.used["class"] if row.cell(column).startswith("/")]
        return next(filter(status.is_staff, [row.cell(self.columns.role), *units]), None)

    def name_in(self, row: RosterRow) -> str:
        parts = [row.cell(column) for column in self._name]
        if len(parts) > 1 and fold(f" {parts[0]}").endswith(fold(f" {parts[-1]}")) and " " in parts[0]:
            parts = parts[:1]  # "Nome" held the whole name.
        return _GUEST.sub("", value_of(row.cell(self.columns.social)) or " ".join(filter(None, parts)))

    def person(self, row: RosterRow) -> Person:
        """Raises `BadInput` with what is wrong in the row."""
        name, number = self.name_in(row), value_of(row.cell(self._id))
        if whole := _WITH_ZERO_DECIMALS.fullmatch(number):
            number = whole[1]
        email = value_of(row.cell(self._email)).removeprefix("mailto:")
        roll = ROLL.fullmatch(row.cell(self.columns.first("roll")))
        if self._is_list and (mark := _LIST_MARK.match(name)):
            name, roll = name[mark.end() :], roll or mark
        if len(name) < 4 * MAX_NAME:
            if self._email is None and (found := _NAME_THEN_EMAIL.fullmatch(name)):
                name, email = found["name"].strip('"'), found["email"]
            found = _ID_THEN_NAME.fullmatch(name) or _NAME_THEN_ID.fullmatch(name)
            if found and ID.fullmatch(found["id"]) and number in ("", found["id"]):
                number, name = found["id"], found["name"]
        if flaw := self.misalignment(row) or why_not_a_student(Person(name, number, email)):
            raise flaw
        if _GARBLED.search(name):
            raise BadInput("roster.garbled", name=name)
        if len(self._name) == 1:
            name = _given_first(name)
        return Person(name, number, email, row.number, int(roll[1]) if roll and roll[1] else None)

    def misalignment(self, row: RosterRow) -> BadInput | None:
        """Why the row's cells are not under their headers, if they are not."""
        header, number = self.columns.header, value_of(row.cell(self._id))
        if header and len(row.cells) > len(header.cells) and self._is_shifted(row):
            return BadInput("roster.extra_cells", found=len(row.cells), expected=len(header.cells))
        if self._ids_have_digits and NAME.fullmatch(number) and len(row.cells) > (self._id or 0) + 1:
            return BadInput("roster.not_an_id", id=number[:60])
        return None

    def _is_shifted(self, row: RosterRow) -> bool:
        """Whether extra cells moved the others. A remark beside the table leaves the id and the email in place."""
        number, email = row.cell(self._id), row.cell(self._email)
        if any(status.is_known(row.cell(c)) for c in self.columns.used["status"] if c > self._name[0]):
            return False
        after_name = max(self._id or 0, self._email or 0) > self._name[0]
        return not (after_name and (EMAIL.fullmatch(email) or (not email and re.search(r"\d", number))))


def why_not_a_student(person: Person) -> BadInput | None:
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


def _is_remark(row: RosterRow, name: str = "") -> bool:
    label = name or next(filter(None, row.cells))
    is_heading = label == row.text and bool(_GROUP_HEADING.match(fold(label)))
    return (is_remark(label) or is_heading) and not EMAIL.search(row.text)


def _given_first(name: str) -> str:
    """Turn "Last, First" round. Raises `BadInput` if the commas could mean several things."""
    parts = [part.strip() for part in name.split(",") if part.strip()]
    if len(parts) < 2 or not all(map(NAME.fullmatch, parts)):
        return name
    suffixes = [part for part in parts[1:] if _SUFFIX.fullmatch(part)]
    names = [part for part in parts if part not in suffixes]
    if len(names) > 2:
        raise BadInput("roster.commas", name=name)
    return " ".join([names[1], names[0], *suffixes]) if len(names) == 2 else name
