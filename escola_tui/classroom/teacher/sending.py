"""Addresses directives, and says which of those that were sent a student's computer should still get."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import date, datetime
from typing import Literal

from escola_tui.base.errors import BadInput
from escola_tui.classroom.records.register import Register, Sent, Student
from escola_tui.classroom.teacher.archive import Archive
from escola_tui.school.stored import directives as d

Recipients = Collection[str] | None
"""Students' keys, or None for the whole class."""
MakeDirective = Callable[[str, int], d.Directive]
"""Given an id and a serial."""
Uptake = Literal["taken", "too_old", "not_heard"]
_LATEST_ENTRIES = 50


def new_id() -> str:
    return os.urandom(8).hex()


def student_with_key(register: Register, key: str) -> Student:
    for student in register.students:
        if student.key == key:
            return student
    raise BadInput("classroom.student_gone")


def addressed(register: Register, revision: int, now: datetime, make: MakeDirective, to: Recipients) -> Sent:
    keys = None if to is None else tuple(student_with_key(register, key).key for key in dict.fromkeys(to))
    if keys == ():
        raise BadInput("classroom.no_students")
    return Sent(directive=make(new_id(), revision), to=keys, at=now)


def not_superseded(sent: Sequence[Sent]) -> list[Sent]:
    """Return what was sent, by serial, less what a later directive replaced or withdrew.

    Settings replace each other whoever they are for, so give it one student's, or only assignments.
    """
    latest = {subject: one for one in sent if (subject := _subject(one.directive))}
    kept = [one for one in sent if (subject := _subject(one.directive)) is None or latest[subject] is one]
    assignments = tuple(one.directive.id for one in kept if isinstance(one.directive, d.SetAssignment))
    withdrawals = [one.directive for one in kept if isinstance(one.directive, d.WithdrawAssignment)]
    presence = latest.get("mark_left")

    def holds(directive: d.Directive) -> bool:
        match directive:
            case d.Assign() if d.is_stand_in(directive):
                return directive.id.startswith(assignments)
            case d.Assign():
                return not any(directive.lesson in one.lessons and one.serial > directive.serial for one in withdrawals)
            case d.Transfer():  # It would send away again a student who has come back.
                return presence is None or presence.directive.serial <= directive.serial
            case _:
                return True

    return [one for one in kept if holds(one.directive)]


def _subject(directive: d.Directive) -> str | None:
    if isinstance(directive, d.Setting):
        return d.subject_of(directive)
    return directive.kind if isinstance(directive, d.SetContact | d.Transfer) else None


def with_stand_ins(register: Register, today: date) -> Register:
    """Add an `Assign` for each lesson of the assignments that have begun, which is all that the first release knows.

    Each is made from its assignment alone, so that the teacher's two computers make the same.
    """
    about_assignments = [
        one for one in register.sent if isinstance(one.directive, d.SetAssignment | d.WithdrawAssignment)
    ]
    known = {one.directive.id for one in register.sent}
    due = (stand_in for one in not_superseded(about_assignments) for stand_in in _stand_ins(one, today))
    new = [stand_in for stand_in in due if stand_in.directive.id not in known]
    return register.sending(*new) if new else register


def _stand_ins(sent: Sent, today: date) -> Iterator[Sent]:
    if isinstance(assignment := sent.directive, d.SetAssignment) and (assignment.start or today) <= today:
        for number, lesson in enumerate(assignment.lessons):
            name = f"{assignment.id}{number:04}-{lesson}"  # The number keeps them in teaching order.
            assign = d.Assign(id=name, serial=assignment.serial, lesson=lesson, due=assignment.due)
            yield Sent(directive=assign, to=sent.to, at=sent.at)


def uptake(
    archive: Archive, student: str, obeyed: Collection[str], heard: datetime | None, sent: Sequence[Sent]
) -> Uptake:
    """Whether a student's computer took one of these directives of format 2.

    It seems too old if it sent work after the first of them, and none of that launch's work is of format 2.
    """
    if any(one.directive.id in obeyed for one in sent):
        return "taken"
    if not sent or heard is None or heard <= min(one.at for one in sent):
        return "not_heard"
    latest = archive.latest_entries(student, _LATEST_ENTRIES)
    is_updated = any(entry.format > 1 and entry.writer == latest[-1].writer for entry in latest)
    return "not_heard" if is_updated or not latest else "too_old"
