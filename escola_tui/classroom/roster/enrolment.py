"""What importing a roster would change. A student is known by id, else by email, else by name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import Literal

from escola_tui.base.errors import BadInput, BrokenFiles, Problem
from escola_tui.classroom.records.register import Student, name_key

MAX_STUDENTS = 2_000


@dataclass(frozen=True)
class Person:
    """One row of a roster."""

    name: str
    id: str = ""
    email: str = ""
    row: int = 0
    roll: int | None = None
    """The number in the roll call. It changes when somebody enters the class, so it identifies nobody."""


@dataclass(frozen=True)
class Admission:
    """A row of a roster, with the student of the class that it was matched to, if any."""

    person: Person
    known: Student | None

    @property
    def change(self) -> Literal["new", "updated", "same"]:
        return "new" if self.known is None else "same" if self.student == self.known else "updated"

    @property
    def student(self) -> Student:
        """The student as they will stand in the register. What the roster leaves blank is kept."""
        person, known = self.person, self.known
        if known is None:
            return Student(name=person.name, id=person.id, email=person.email, roll=person.roll)
        # A spreadsheet drops leading zeros, and some systems write names in capitals or without accents.
        name = known.name if name_key(known.name) == name_key(person.name) else person.name
        number = known.id if _number(known.id) == _number(person.id) or not person.id else person.id
        email = known.email if known.email.casefold() == person.email.casefold() or not person.email else person.email
        roll = known.roll if person.roll is None else person.roll
        return known.replace(name=name, id=number, email=email, roll=roll)


def admissions(students: Sequence[Student], people: Sequence[Person], source: Path) -> list[Admission]:
    """Match each person to the class. Raises `BrokenFiles` with every row that could be more than one student."""
    by_id = {student.id.casefold(): student for student in students if student.id}
    by_email: dict[str, list[Student]] = {}
    for student in students:
        by_email.setdefault(student.email.casefold(), []).append(student)
    by_email.pop("", None)
    found: dict[int, Student] = {}
    taken: set[str] = set()
    problems: list[Problem] = []

    def refuse(person: Person, key: str, **values: object) -> None:
        problems.append(Problem(source, "", key, {"name": person.name, **values}, person.row or None))

    for index, person in enumerate(people):
        numbered, owners = by_id.get(person.id.casefold()), by_email.get(person.email.casefold(), [])
        # Brothers and sisters may share a parent's email, and their ids tell them apart.
        name = name_key(person.name)
        mailed = [s for s in owners if _agree(_number(s.id), _number(person.id)) or name_key(s.name) == name]
        known = numbered or next((student for student in mailed if names_alike(student.name, person.name)), None)
        if numbered and owners and numbered not in owners and (mailed or numbered.email):
            refuse(person, "roster.two_students", first=numbered.name, second=owners[0].name)
        elif known and known.key not in taken and (known in mailed or names_alike(known.name, person.name)):
            found[index] = known
            taken.add(known.key)
        elif owner := known or next(iter(mailed), None):
            refuse(person, "roster.belongs_to", value=person.id if numbered else person.email, other=owner.name)
    unclaimed: dict[str, list[Student]] = {}
    for student in students:
        if student.key not in taken:
            unclaimed.setdefault(name_key(student.name), []).append(student)
    for name, indexes in _by_name(people, found).items():
        for index, candidates in _pairs(people, indexes, unclaimed.get(name, [])):
            if len(candidates) > 1:
                refuse(people[index], "roster.which_namesake")
            found[index] = candidates[0]
    if problems:
        raise BrokenFiles(sorted(problems, key=lambda problem: problem.line or 0))
    if len(students) + len(people) - len(found) > MAX_STUDENTS:
        raise BadInput("roster.too_many", limit=MAX_STUDENTS)
    return [Admission(person, found.get(index)) for index, person in enumerate(people)]


def names_alike(first: str, second: str) -> bool:
    """Whether one name is the other, completed or respelt. Any other under the same id is a mistake."""
    first, second = name_key(first), name_key(second)
    shorter, longer = sorted((set(first.split()), set(second.split())), key=len)
    return shorter <= longer or SequenceMatcher(None, first, second).ratio() >= 0.85


def _by_name(people: Sequence[Person], found: dict[int, Student]) -> dict[str, list[int]]:
    groups: dict[str, list[int]] = {}
    for index, person in enumerate(people):
        if index not in found:
            groups.setdefault(name_key(person.name), []).append(index)
    return groups


def _pairs(people: Sequence[Person], indexes: list[int], free: list[Student]) -> Iterator[tuple[int, list[Student]]]:
    """The namesakes in the class that each row may be. More than one means that it matters, and can't be told."""
    rolls = {student.roll for student in free} - {None}
    # Rows that say the most choose first.
    for index in sorted(indexes, key=lambda i: (not (people[i].id or people[i].email), people[i].roll not in rolls)):
        person = people[index]
        fitting = [
            student
            for student in free
            if (_agree(_number(person.id), _number(student.id)) or _has_roll_for_id(student, person))
            and _agree(person.email.casefold(), student.email.casefold())
        ]
        if fitting:
            # Of namesakes whom nothing else tells apart, each keeps their place in the roll.
            fitting.sort(key=lambda student: student.roll != person.roll)
            adds_nothing = all(Admission(replace(person, roll=None), student).change == "same" for student in fitting)
            yield index, fitting[:1] if adds_nothing else fitting
            free.remove(fitting[0])


def _has_roll_for_id(student: Student, person: Person) -> bool:
    """Whether the student's id is a roll number, as earlier releases stored it, and the row brings a real id."""
    return person.roll is not None and student.id.isdigit() and len(student.id) <= 2 and len(person.id) > 3


def _agree(first: str, second: str) -> bool:
    return first == second or not first or not second


def _number(text: str) -> str:
    """An id without what a spreadsheet may add or drop: leading zeros and thousands separators."""
    if re.fullmatch(r"\d{1,3}([., ]\d{3})+", text):
        text = re.sub(r"\D", "", text)
    return text.casefold().lstrip("0") or text[:1]
