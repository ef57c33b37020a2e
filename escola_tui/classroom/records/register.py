"""The teacher's record of a class: who is in it, what was asked of them, and its policy."""

import os
from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import Literal, Self

from pydantic import AwareDatetime, Field

from escola_tui.base.model import Model
from escola_tui.base.text import fold
from escola_tui.classroom.shared.policy import Policy
from escola_tui.classroom.shared.teacher_update import Edition, Ending
from escola_tui.school.stored.directives import Directive

FORMAT = 1
_APOSTROPHES = str.maketrans("’‘´`ʼ", "'" * 5)


class Student(Model):
    """One student of the roster."""

    key: str = Field(default_factory=lambda: os.urandom(8).hex())
    """Escola's own name for the student, which never changes."""
    name: str
    id: str = ""
    """As the roster has it."""
    email: str = ""
    code: str = ""
    revision: int = 0


class Retired(Model):
    """A code that no longer works. Its mailbox gets a `CodeRevoked`."""

    code: str
    student: str
    why: Ending


class Sent(Model):
    """A directive, with whom it is for and when it was sent."""

    directive: Directive
    to: tuple[str, ...] | None
    """Students' keys. None is everyone, those who enter the class later included."""
    at: AwareDatetime


class ClassSettings(Model):
    """What is the same for the whole class."""

    revision: int = 0
    edition: Edition
    source: str = ""
    """The folder from which the teacher's own course was published."""
    policy: Policy = Field(default_factory=Policy)


class Register(Model):
    """A class's students, settings and directives."""

    format: Literal[1] = 1
    name: str
    created: AwareDatetime
    terms: ClassSettings
    students: tuple[Student, ...] = ()
    retired: tuple[Retired, ...] = ()
    sent: tuple[Sent, ...] = ()
    revision: int = 0

    def next_revision(self, now: datetime) -> int:
        """Return the number of the next change.

        It follows the clock when it can, so that a class restored from an old backup still has the last word.
        """
        return max(self.revision + 1, int(now.timestamp() * 1000))

    def directives_by_student(self) -> dict[str, list[Directive]]:
        found: dict[str, list[Directive]] = {student.key: [] for student in self.students}
        for sent in self.sent:
            for key in found if sent.to is None else found.keys() & sent.to:
                found[key].append(sent.directive)
        return found

    def namesakes(self) -> set[str]:
        """The keys of those who share their name with a classmate."""
        names = {student.key: fold(student.name) for student in self.students}
        count = Counter(names.values())
        return {key for key, name in names.items() if count[name] > 1}

    def changed(self, **changes: object) -> Self:
        return self.replace(**changes)

    def merged(self, other: "Register") -> Self:
        """Combine this with what the same teacher did on another computer. The order of the two doesn't matter."""
        retired = {old.code: old for old in sorted((*self.retired, *other.retired), key=lambda old: old.why)[::-1]}
        removed = {old.student for old in retired.values() if old.why == "removed"}
        versions = sorted((*self.students, *other.students), key=lambda s: (s.code not in retired, s.revision, s.code))
        students = {student.key: student for student in versions if student.key not in removed}
        sent = {sent.directive.id: sent for sent in (*self.sent, *other.sent)}
        return self.changed(
            terms=max(self.terms, other.terms, key=lambda settings: (settings.revision, settings.model_dump_json())),
            students=by_name(students.values()),
            retired=tuple(retired[code] for code in sorted(retired)),
            sent=_without(sorted(sent.values(), key=lambda s: (s.directive.serial, s.directive.id)), removed),
            revision=max(self.revision, other.revision),
        )

    def retiring(self, student: Student, why: Ending) -> Self:
        """Return the register without the student, and with their code out of use."""
        retired = (*self.retired, Retired(code=student.code, student=student.key, why=why))
        return self.changed(
            students=tuple(other for other in self.students if other.key != student.key),
            retired=tuple(sorted(retired, key=lambda old: old.code)),
            sent=_without(self.sent, {student.key}) if why == "removed" else self.sent,
        )


def name_key(name: str) -> str:
    """Return a key that is the same for a name in any case, with or without accents, and with any apostrophe."""
    return fold(name.translate(_APOSTROPHES))


def by_name(students: Iterable[Student]) -> tuple[Student, ...]:
    return tuple(sorted(students, key=lambda student: (fold(student.name), student.id, student.key)))


def _without(sent: Iterable[Sent], keys: set[str]) -> tuple[Sent, ...]:
    narrowed = (
        one if one.to is None else one.replace(to=tuple(key for key in one.to if key not in keys)) for one in sent
    )
    return tuple(one for one in narrowed if one.to != ())
