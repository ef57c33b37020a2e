"""Who is in a class and who has left it, their codes, and what it takes to open their work at a shared seat."""

from collections.abc import Sequence
from pathlib import Path

from escola_tui.base.errors import BadInput
from escola_tui.classroom.records.plan import Departure
from escola_tui.classroom.records.register import Register, Student, by_roll
from escola_tui.classroom.roster.enrolment import Admission, Person, admissions
from escola_tui.classroom.teacher import roster_edits
from escola_tui.classroom.teacher.class_store import ClassStore
from escola_tui.classroom.teacher.sending import MakeDirective, addressed, student_with_key
from escola_tui.school.stored.directives import MarkLeft, ResetPin, SetSeatRule, Transfer


class People:
    """`Classroom.people`. Students are given by key."""

    def __init__(self, store: ClassStore) -> None:
        self._store = store

    def preview(self, people: Sequence[Person], source: Path = Path()) -> list[Admission]:
        return admissions(by_roll(self._store.register.students), people, source)

    def enrol(self, people: Sequence[Person], source: Path = Path()) -> list[Admission]:
        """Enrol all these people or nobody. The new students, with their codes, are then in the register."""
        done: list[Admission] = []

        def edit(register: Register, revision: int) -> Register:
            done.extend(admissions(register.students, people, source))
            return roster_edits.enrolled(register, revision, done, self._store.key)

        self._store.change(edit)
        return done

    def correct(self, student: str, person: Person) -> None:
        """Change a student's name, id, email and, if one is given, number on the roll. Their code and work stay."""
        self._store.change(lambda register, revision: roster_edits.corrected(register, revision, student, person))

    def replace_code(self, student: str) -> Student:
        """Give a student a new code. The work moves to it, and the old one opens nothing more."""
        # What lies under the old code must be read first, and can't be while the folder is away.
        if problem := self._store.collect(None, thorough=True).problem:
            raise problem
        self._store.change(lambda register, revision: roster_edits.with_new_code(register, revision, student))
        return student_with_key(self._store.register, student)

    def delete(self, student: str) -> None:
        """Delete a student from the register, this computer and the folder. Their own computers keep their work."""
        gone = student_with_key(self._store.register, student)
        self._store.change(lambda register, _: register.retiring(gone, "removed"))
        with self._store.archive() as archive:
            archive.forget(student)

    def left(self) -> list[tuple[Student, Departure]]:
        """Those who have left, in the order of the roll."""
        departures = self._store.register.plan.left()
        return [(one, departures[one.key]) for one in by_roll(self._store.register.students) if one.key in departures]

    def mark_left(self, student: str, transfer: Transfer | None = None) -> None:
        """Take a student off the lists, and keep their work and their code. `transfer` says where they went."""
        now = self._store.clock()

        def edit(register: Register, revision: int) -> Register:
            if student in register.plan.left() and not transfer:
                raise BadInput("people.already_left", name=student_with_key(register, student).name)
            makers: list[MakeDirective] = [lambda name, serial: MarkLeft(id=name, serial=serial)]
            if transfer:
                makers.append(lambda name, serial: transfer.replace(id=name, serial=serial))
            departure = Departure(id=student, on=now.astimezone().date(), to=transfer.class_name if transfer else "")
            sent = (addressed(register, revision, now, make, [student]) for make in makers)
            return register.sending(*sent).with_records(revision, departure)

        self._store.change(edit)

    def bring_back(self, student: str) -> None:
        """Put a student who left back on the lists. They get what the class was sent meanwhile."""

        def back(name: str, serial: int) -> MarkLeft:
            return MarkLeft(id=name, serial=serial, left=False)

        def edit(register: Register, revision: int) -> Register:
            if (departure := register.plan.left().get(student)) is None:
                raise BadInput("people.has_not_left", name=student_with_key(register, student).name)
            register = register.sending(addressed(register, revision, self._store.clock(), back, [student]))
            return register.with_records(revision, departure.replace(removed=True))

        self._store.change(edit)

    @property
    def seat_rule(self) -> bool:
        """Whether opening a student's work takes their PIN or their code."""
        rules = (sent.directive for sent in reversed(self._store.register.sent))
        return next((rule.required for rule in rules if isinstance(rule, SetSeatRule)), False)

    def require_at_seats(self, required: bool) -> None:
        if required != self.seat_rule:
            self._store.send(lambda name, serial: SetSeatRule(id=name, serial=serial, required=required), None)

    def reset_pin(self, student: str) -> None:
        """Have each of a student's computers forget their PIN."""
        self._store.send(lambda name, serial: ResetPin(id=name, serial=serial), [student])
