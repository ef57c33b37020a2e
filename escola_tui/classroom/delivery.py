"""What the teacher keeps in the class folder. Whatever is missing or altered there is written again."""

import hashlib
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from escola_tui.classroom import folder as shared
from escola_tui.classroom.archive import Archive
from escola_tui.classroom.codes import Box, box_of
from escola_tui.classroom.letter import Farewell, Letter, sign
from escola_tui.classroom.parcel import Kind, Unusable, read_parcel, wrap
from escola_tui.classroom.register import Register, Student
from escola_tui.classroom.safe import TeacherKey
from escola_tui.classroom.segment import segments_of
from escola_tui.school.directives import Directive

TEACHERS = "t-"
"""Starts the name of each file that the teacher writes, and may therefore replace."""


@dataclass
class Delivery:
    folder: Path
    register: Register
    key: TeacherKey

    @cached_property
    def register_file(self) -> str:
        return self._name(self._register_copy)

    def run(self, archive: Archive, packed_course: Callable[[], bytes | None], unchanged: Collection[str]) -> None:
        """Boxes that are `unchanged` since the last delivery are passed over, unless the register has changed."""
        shared.require(self.folder)
        delivered = f"{self.folder}/{self.register_file}".encode(errors="replace").hex()
        if archive.note("delivered") != delivered:
            unchanged = ()
        library = Box.of(self.key.library)
        if self.register.terms.edition.digest and library.address not in unchanged and (packed := packed_course()):
            self._keep(library, Kind.COURSE, packed)
        for student in self.register.students:
            if (box := box_of(student.code)).address not in unchanged:
                if not shared.is_present(self.folder / box.address):
                    self._return_work(box, archive, student)
                self._keep(box, Kind.LETTER, sign(self._letter(student), box.address, self.key.signing))
        for old in self.register.retired:
            if (box := box_of(old.code)).address not in unchanged:
                self._keep(box, Kind.LETTER, sign(Farewell(why=old.why), box.address, self.key.signing))
        # Other copies may hold what another computer did, and only a merge removes them.
        self._keep(self.key.office, Kind.REGISTER, self._register_copy, alone=False)
        if archive.note("delivered") != delivered:
            archive.set_note("delivered", delivered)

    def _letter(self, student: Student) -> Letter:
        terms, directives = self.register.terms, self._directives[student.key]
        return Letter(
            revision=max(terms.revision, student.revision, *(directive.serial for directive in directives)),
            student=student.key,
            name=student.name,
            has_namesake=student.key in self._namesakes,
            class_name=self.register.name,
            edition=terms.edition,
            library=self.key.library.hex(),
            policy=terms.policy,
            directives=tuple(directives),
        )

    def _return_work(self, box: Box, archive: Archive, student: Student) -> None:
        """A new code, or a new folder, must bring back the work at any seat."""
        if entries := archive.entries(student.key):
            for segment in segments_of(entries):
                shared.put(self.folder, box.address, wrap(Kind.WORK, box, segment))

    def _keep(self, box: Box, kind: Kind, content: bytes, *, alone: bool = True) -> None:
        directory, name = self.folder / box.address, self._name(content)
        try:
            if read_parcel(directory / name).open(box.key) == content:
                return
        except Unusable:
            pass
        shared.put(self.folder, box.address, wrap(kind, box, content), name)
        for other in shared.listing(directory).files if alone else ():
            if other != name and other.startswith(TEACHERS):
                shared.remove(directory / other)

    def _name(self, content: bytes) -> str:
        return TEACHERS + hashlib.blake2b(content, key=self.key.local, digest_size=10).hexdigest() + shared.SUFFIX

    @cached_property
    def _register_copy(self) -> bytes:
        return self.register.model_dump_json().encode()

    @cached_property
    def _directives(self) -> dict[str, list[Directive]]:
        return self.register.directives_by_student()

    @cached_property
    def _namesakes(self) -> set[str]:
        return self.register.namesakes()
