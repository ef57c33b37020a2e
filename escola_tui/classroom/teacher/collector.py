"""The teacher's scan of the class folder, which opens only the directories and files that have changed."""

import hashlib
import os
import posixpath
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import cast

from pydantic import ValidationError

from escola_tui.base.errors import DiskFault
from escola_tui.classroom.records.calendar import Calendar
from escola_tui.classroom.records.gradebook import OnProgress, SkippedFile, Verdict
from escola_tui.classroom.records.register import Register
from escola_tui.classroom.shared.codes import Mailbox, mailbox_of
from escola_tui.classroom.shared.encrypted_file import EncryptedFile, Kind, Unusable, read_encrypted
from escola_tui.classroom.shared.inspection import why_unreadable
from escola_tui.classroom.shared.layout import is_teachers
from escola_tui.classroom.shared.segment import entries_in
from escola_tui.classroom.shared.teacher_update import Ending
from escola_tui.classroom.shared.transport import Listing, Stamp, Transport, mailbox_files
from escola_tui.classroom.teacher.archive import Archive, Overfull
from escola_tui.classroom.teacher.class_file import TeacherKey
from escola_tui.curriculum.course import Course
from escola_tui.storage.fact_log import LogEntry

SWEEP = 50
"""Directories listed in turn at each scan though they look unchanged, since FAT and some shares never stamp one."""
MAX_DEPTH = 3
MAX_DIRECTORIES = 10_000
_BATCH_BYTES = 4 * 1024 * 1024
_FINAL = ("", "copy", "foreign", "too_large", "old_code")
"""Verdicts that hold until the file changes. Any other file may be half-way here, and is tried again."""

_File = tuple[str, str, Stamp]


@dataclass
class Collector:
    """One scan, which stores the new work in the archive."""

    transport: Transport
    register: Register
    key: TeacherKey
    course: Course
    archive: Archive
    calendar: Calendar
    changed: set[str] = field(default_factory=set)
    events: int = 0
    unchanged: set[str] = field(default_factory=set)
    """The directories that were not opened."""
    lost_work: set[str] = field(default_factory=set)
    """The directories that have lost, or had altered, a file of collected work."""

    def __post_init__(self) -> None:
        self._mailboxes: dict[str, tuple[Mailbox, str]] = {}
        """By address, with the key of the student whose work it holds."""
        owners = {student.code: student for student in self.register.students} | self.register.lost_codes()
        for code, student in owners.items():
            mailbox = mailbox_of(code)
            self._mailboxes[mailbox.address] = mailbox, student.key
        self._retired: dict[str, tuple[Mailbox, Ending]] = {}
        for old in self.register.retired:
            mailbox = mailbox_of(old.code)
            self._retired[mailbox.address] = mailbox, old.why
        self._own = {self.key.register_mailbox.address, Mailbox.of(self.key.library).address}
        self._arrived: dict[str, list[tuple[_File, list[LogEntry]]]] = {}
        self._unstored = 0

    def run(self, on_progress: OnProgress | None, *, thorough: bool) -> None:
        known = self.archive.directories()
        turn = max((turn for _, _, turn in known.values()), default=0) + 1
        swept = set(sorted(known, key=lambda path: known[path][2])[:SWEEP])
        queue, stamps = [""], {}
        # A directory with subfolders is always opened, so the queue is whole before any work is read.
        for path in queue:
            stamps[path] = self.transport.stamp(path)
            stamp, has_folders, _ = known.get(path, ("", True, 0))
            if stamp and stamp == stamps[path] and not (has_folders or thorough or path in swept):
                self.unchanged.add(path)
            elif _depth(path) < MAX_DEPTH and (has_folders or stamp != stamps[path]):
                inner = self._listing(path).folders[: MAX_DIRECTORIES - len(queue)]
                queue += [posixpath.join(path, name) for name in inner]
        with self.archive.changing():
            for path in known.keys() - stamps.keys():
                self.archive.drop_directory(path)
        to_open = [path for path in queue if path not in self.unchanged]
        marks = []
        for done, path in enumerate(to_open, 1):
            listing = self._listing(path)
            settled = self._read_directory(path, listing)
            marks.append((path, stamps[path] if settled else "", bool(listing.folders) or not path, turn))
            if on_progress:
                on_progress(done, len(to_open))
        with self.archive.changing():
            for mark in marks:
                self.archive.set_directory(*mark)

    def _listing(self, path: str) -> Listing:
        try:
            return self.transport.listing(path)
        except DiskFault:
            if not path:
                raise
            # Its own name stands for a directory that cannot be opened, and is reported as an unreadable file.
            return Listing({os.curdir: (0, 0)}, [])

    def _read_directory(self, path: str, listing: Listing) -> bool:
        """Whether nothing in it needs another try."""
        known = self.archive.files(path)
        final = {name: stamp for name, (stamp, verdict) in known.items() if verdict in _FINAL}
        # Shorter names first, so that of two equal files it is the "copy 2" that is reported.
        unread = sorted((name for name, stamp in listing.files.items() if final.get(name) != str(stamp)), key=len)
        gone = known.keys() - listing.files.keys()
        if not unread and not gone:
            return True
        if any(known[name][1] == "" and not is_teachers(name) for name in {*gone, *unread} & known.keys()):
            self.lost_work.add(path)
        settled = True
        with self.archive.changing():
            for name in (*gone, *unread):
                self.archive.drop_file(path, name)
            for name in unread:
                file = path, name, listing.files[name]
                verdict, digest = self._read_file(file)
                self.archive.set_file(*file, verdict or "", digest)
                settled &= (verdict or "") in _FINAL
                if self._unstored > _BATCH_BYTES:
                    self._store()
            self._store()
        return settled

    def _read_file(self, file: _File) -> tuple[Verdict | None, str | None]:
        try:
            encrypted = read_encrypted(self.transport, posixpath.join(file[0], file[1]))
            digest = hashlib.sha256(encrypted.data).hexdigest()[:32]
            if self.archive.has_file(digest):
                return "copy", None
            verdict = self._take(encrypted, file)
        except Unusable as unusable:
            return unusable.flaw, None
        return verdict, None if verdict else digest

    def _take(self, encrypted: EncryptedFile, file: _File) -> Verdict | None:
        if encrypted.address in self._mailboxes:
            mailbox, student = self._mailboxes[encrypted.address]
            content = encrypted.open(mailbox.key)
            if encrypted.kind is Kind.WORK:
                entries = entries_in(content)
                self._arrived.setdefault(student, []).append((file, entries))
                self._unstored += len(content)
            return None
        if encrypted.address in self._retired and encrypted.kind is Kind.WORK:
            mailbox, why = self._retired[encrypted.address]
            path = posixpath.join(file[0], file[1])
            if why == "removed" and why_unreadable(self.transport, path, mailbox) == "newer":
                return "newer"
            erased = why == "removed" and self.transport.remove(path)
            return None if erased else "old_code"
        return None if encrypted.address in self._own or encrypted.address in self._retired else "stranger"

    def _store(self) -> None:
        for student, files in self._arrived.items():
            entries = [entry for _, some in files for entry in some]
            try:
                new = self.archive.add(student, entries, self.course, self.calendar)
            except Overfull:
                for file, _ in files:
                    self.archive.set_file(*file, "too_large", None)
                continue
            self.events += new
            if new or not entries:
                self.changed.add(student)
        self._arrived, self._unstored = {}, 0


def _depth(path: str) -> int:
    return len(path.split("/")) if path else 0


def skipped_files(archive: Archive) -> tuple[SkippedFile, ...]:
    return tuple(
        SkippedFile(posixpath.normpath(posixpath.join(directory, name)), cast(Verdict, verdict))
        for directory, name, verdict in archive.skipped_files()
    )


def registers_in(transport: Transport, key: TeacherKey, but: Collection[str]) -> dict[str, Register | None]:
    """The copies of the register that the folder holds, by path, other than the files named in `but`.

    None stands for one that the teacher's key opens and this release cannot read: a later release wrote it.
    """
    found: dict[str, Register | None] = {}
    for name, _ in mailbox_files(transport, key.register_mailbox.address):
        if posixpath.basename(name) not in but:
            try:
                content = read_encrypted(transport, name).open(key.register_mailbox.key)
                found[name] = Register.model_validate_json(content)
            except ValidationError:
                found[name] = None
            except Unusable:
                continue
    return found
