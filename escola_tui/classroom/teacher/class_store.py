"""Where a class is kept on the teacher's computer, and how that stays in step with the class folder."""

import contextlib
import functools
import os
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import datetime, timedelta
from pathlib import Path

from escola_tui.base.errors import BadInput, EscolaError
from escola_tui.base.files import read_bytes, write_atomically
from escola_tui.classroom.records.calendar import Calendar
from escola_tui.classroom.records.gradebook import Clock, Collected, OnProgress
from escola_tui.classroom.records.merging import merged
from escola_tui.classroom.records.register import Register
from escola_tui.classroom.records.tally import Tally
from escola_tui.classroom.shared import edition as editions
from escola_tui.classroom.shared.codes import Mailbox, mailbox_of
from escola_tui.classroom.shared.folder import (
    ClassFolder,
    chosen_folder,
    stored_folder,
    transport_for,
)
from escola_tui.classroom.shared.layout import holds_another_class
from escola_tui.classroom.shared.teacher_update import Edition
from escola_tui.classroom.shared.transport import Transport, require
from escola_tui.classroom.teacher import archive as archives
from escola_tui.classroom.teacher.class_file import NAME, ClassFile, ClassHeader, TeacherKey, write_class_file
from escola_tui.classroom.teacher.collector import Collector, registers_in, skipped_files
from escola_tui.classroom.teacher.publisher import Publisher
from escola_tui.classroom.teacher.sending import MakeDirective, Recipients, addressed, student_with_key, with_stand_ins
from escola_tui.curriculum.course import Course
from escola_tui.curriculum.files import Exercise
from escola_tui.curriculum.loader import find_course, load_course
from escola_tui.storage.fact_log import LogEntry
from escola_tui.storage.records import locked

_PACKED = {1: "course.json", 2: "course-2.json"}
"""The teacher's own course as last published in each format."""
_DELIVERED = "delivered"
"""Says which register last reached every mailbox of which folder."""
_MOMENTS = timedelta(minutes=1)


class ClassStore:
    """The teacher's copy of a class.

    Several may be open on one class, in threads or processes: each reads the register again before changing it.
    """

    def __init__(self, path: Path, key: TeacherKey, clock: Clock) -> None:
        self.path, self.key, self.clock = path, key, clock
        self.problem: EscolaError | None = None
        """Why the latest change has not reached the folder. A later collection delivers it."""
        self._course: tuple[Edition, Course] | None = None
        self._with_own: tuple[Course, list[tuple[str, Exercise]], Course] | None = None
        self._tallies: dict[bytes, Tally] = {}
        self._last_collection: datetime | None = None
        self._collecting, self._changing = threading.Lock(), threading.Lock()
        self._file = ClassFile.read(path / NAME)
        self.register = self._file.register(key)

    @property
    def header(self) -> ClassHeader:
        return self._file.header

    @property
    def folder(self) -> ClassFolder:
        return stored_folder(self.header.folder)

    @property
    def transport(self) -> Transport:
        return transport_for(self.folder)

    @property
    def course(self) -> Course:
        """The class's course, with the teacher's own exercises in their lessons."""
        published = self._published_course()
        added = [(own.lesson, own.exercise) for own in self.register.plan.own_exercises().values() if own.lesson]
        known = self._with_own
        if known is None or known[0] is not published or known[1] != added:
            known = self._with_own = published, added, published.with_exercises(added)
        return known[2]

    def _published_course(self) -> Course:
        edition = self.register.edition
        if self._course is None or self._course[0] != edition:
            if not editions.is_installed(edition, self.path):
                if packed := self.packed_course(edition):
                    editions.install(edition, packed, self.path)
                elif self._course:
                    return self._course[1]
                else:
                    raise BadInput("classroom.course_missing", folder=self.folder)
            self._course = edition, load_course(find_course(editions.location(edition, self.path)))
        return self._course[1]

    def packed_course(self, edition: Edition) -> bytes | None:
        """Return an edition of the teacher's own course, from this computer or else from the folder."""
        if edition.digest is None:
            return None
        for name in _PACKED.values():
            with contextlib.suppress(OSError):
                if editions.digest_of(packed := (self.path / name).read_bytes()) == edition.digest:
                    return packed
        if fetched := editions.fetch(edition, self.transport, Mailbox.of(self.key.library)):
            keep_course(self.path, fetched)
        return fetched

    def archive(self) -> contextlib.AbstractContextManager[archives.Archive]:
        return archives.opened(self.path / archives.NAME, self.key.local)

    def tallies(self) -> dict[str, Tally]:
        try:
            with self.archive() as archive:
                archive.fit(self.course, calendar := self._calendar())
                return {key: tally.as_of(calendar) for key, tally in archive.tallies(self._tallies).items()}
        except archives.ArchiveDamaged:
            return {}

    def change(self, edit: Callable[[Register, int], Register]) -> None:
        """Change the register and deliver it. `edit` gets it as it is now, and the number of this revision."""
        with self._locked():
            with contextlib.suppress(EscolaError):
                self._adopt()
            revision = self.register.next_revision(self.clock())
            if (edited := edit(self.register, revision)) != self.register:
                self._write(self.header, edited.replace(revision=revision))
            self._deliver()

    def send(self, make: MakeDirective, to: Recipients) -> None:
        self.change(lambda register, revision: register.sending(addressed(register, revision, self.clock(), make, to)))

    def take_in(self, student: str, entries: Sequence[LogEntry]) -> int:
        """Add work from elsewhere to a student's, put it in their mailbox, and return how many entries were new."""
        with self._collecting, self._locked():
            mailbox = mailbox_of(student_with_key(self.register, student).code)
            with self.archive() as archive, archive.changing():
                new = archive.add(student, entries, self.course, self._calendar()) if entries else 0
            self._deliver(lost_work={mailbox.address})
        return new

    def change_header(self, header: Callable[[ClassHeader], ClassHeader]) -> None:
        with self._locked():
            self._write(header(self.header), self.register)

    def collect(self, on_progress: OnProgress | None, *, thorough: bool) -> Collected:
        with self._collecting:
            try:
                return self._collect(on_progress, thorough)
            except archives.ArchiveDamaged:
                return self._collect(on_progress, thorough)

    def _collect(self, on_progress: OnProgress | None, thorough: bool) -> Collected:
        before = self.register
        try:
            with self._locked():
                require(self.transport)
                self._adopt()
                if (begun := with_stand_ins(self.register, self.clock().astimezone().date())) is not self.register:
                    self._write(self.header, begun)
            with self.archive() as archive:
                collector = Collector(self.transport, self.register, self.key, self.course, archive, self._calendar())
                archive.fit(collector.course, collector.calendar)
                collector.run(on_progress, thorough=thorough)
                skipped = skipped_files(archive)
            self._last_collection = self.clock()
            with self._locked():
                self._deliver(collector.unchanged, collector.lost_work)
        except archives.ArchiveDamaged:
            raise
        except EscolaError as error:
            self.problem = error
            return Collected(problem=error)
        if self.register != before:
            collector.changed.update(student.key for student in (*before.students, *self.register.students))
        return Collected(frozenset(collector.changed), collector.events, skipped, self.problem)

    @contextlib.contextmanager
    def _locked(self) -> Iterator[None]:
        with self._changing, locked(self.path):
            if (class_file := ClassFile.read(self.path / NAME)) != self._file:
                self._file, self.register = class_file, class_file.register(self.key)
            yield

    def _write(self, header: ClassHeader, register: Register) -> None:
        write_class_file(self.path / NAME, header, self.key, register)
        self._file, self.register = ClassFile.read(self.path / NAME), register

    def _adopt(self) -> None:
        """Take in what this teacher did on another computer, or after the backup that this one came from."""
        # The whole copies come first: in the part alone, a twin looks like a student whose only code was retired.
        others = sorted(filter(None, self._other_registers().values()), key=lambda copy: -copy.format)
        whole = functools.reduce(merged, others, self.register)
        if whole == self.register:
            return
        kept, twins = {student.key for student in whole.students}, whole.twins
        with self.archive() as archive:
            for gone in {student.key for student in self.register.students} - kept:
                if twins.get(gone) in kept and (work := archive.entries(gone)):
                    with archive.changing(), contextlib.suppress(archives.Overfull):
                        archive.add(twins[gone], work, self.course, self._calendar())
                archive.forget(gone)
        self._write(self.header, whole)

    def _other_registers(self) -> dict[str, Register | None]:
        return registers_in(
            self.transport, self.key, but=Publisher(self.transport, self.register, self.key).register_files
        )

    def _deliver(self, unchanged: Collection[str] = (), lost_work: Collection[str] = ()) -> None:
        publisher, mark = Publisher(self.transport, self.register, self.key), self.path / _DELIVERED
        latest = os.fsencode(Path(self.folder, publisher.register_files[-1]))
        try:
            others = self._other_registers()
            if None in others.values():
                # Updates made from a part of the register would undo the rest. The newer computer merges this copy.
                publisher.keep_register()
                self._remove_merged(others)
                raise EscolaError("classroom.register_newer")
            is_news = not mark.is_file() or read_bytes(mark, 64 * 1024) != latest
            with self.archive() as archive:
                publisher.run(archive, self.packed_course, () if is_news else unchanged, lost_work)
            if is_news:
                write_atomically(mark, latest)
            self._remove_merged(others)
            self.problem = None
        except EscolaError as error:
            self.problem = error

    def _remove_merged(self, copies: dict[str, Register | None]) -> None:
        for name, copy in copies.items():
            if copy and merged(self.register, copy) == self.register:
                self.transport.remove(name)

    def _calendar(self) -> Calendar:
        now, last = self.clock(), self._last_collection
        return Calendar(now, self.register.created, watching=last is not None and now - last < _MOMENTS)


def folder_for_class(typed: ClassFolder, key: TeacherKey) -> ClassFolder:
    """Return the folder to which a class may move: one that exists, and holds no other class."""
    folder = chosen_folder(typed)
    transport = transport_for(folder)
    if not transport.is_present():
        raise BadInput("classroom.no_folder", folder=folder)
    if holds_another_class(transport, key.register_mailbox.address):
        raise BadInput("classroom.folder_taken", folder=folder)
    return folder


def keep_course(path: Path, packed: bytes) -> None:
    write_atomically(path / _PACKED[1 if editions.course_format(packed) == 1 else 2], packed, private=True)
