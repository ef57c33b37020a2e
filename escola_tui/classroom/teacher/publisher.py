"""What the teacher keeps in the class folder. Whatever is missing or altered there is written again."""

import contextlib
import hashlib
import itertools
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from posixpath import basename, dirname

from escola_tui.base.errors import DiskFault
from escola_tui.classroom.records.register import Register, Retired, Sent, Student
from escola_tui.classroom.shared.codes import Mailbox, mailbox_of
from escola_tui.classroom.shared.encrypted_file import Kind, Unusable, read_encrypted, wrap
from escola_tui.classroom.shared.inspection import why_unreadable
from escola_tui.classroom.shared.layout import SUFFIX, TEACHERS, is_teachers, new_file_name
from escola_tui.classroom.shared.segment import entries_in, identity, segments_of, worth_sending
from escola_tui.classroom.shared.teacher_update import CodeRevoked, Edition, Supplement, TeacherUpdate, sign
from escola_tui.classroom.shared.transport import Transport, mailbox_files, require
from escola_tui.classroom.teacher.archive import Archive
from escola_tui.classroom.teacher.class_file import TeacherKey
from escola_tui.classroom.teacher.sending import not_superseded
from escola_tui.school.stored.directives import Directive, format_of
from escola_tui.storage.fact_log import LogEntry

_MAY_BE_NEWER = ("newer", "unfinished", "unreadable")


@dataclass
class Publisher:
    """Writes the updates, the course and the register's copy for one state of the register."""

    transport: Transport
    register: Register
    key: TeacherKey

    @cached_property
    def register_files(self) -> list[str]:
        """The names of this register's copies."""
        return [self._name(content, format_) for format_, content in self._register_copies.items()]

    def run(
        self,
        archive: Archive,
        packed_course: Callable[[Edition], bytes | None],
        unchanged: Collection[str] = (),
        lost_work: Collection[str] = (),
    ) -> None:
        """Write what is missing. `unchanged` mailboxes are passed over, and `lost_work` ones get their work back."""
        require(self.transport)
        library, failures = Mailbox.of(self.key.library), []
        if library.address not in unchanged:
            for edition in {self.register.terms.edition, self.register.edition}:
                if packed := packed_course(edition):
                    self._keep(library, Kind.COURSE, packed, self._format_of(edition))
        for student in self.register.students:
            if (mailbox := mailbox_of(student.code)).address not in unchanged:
                try:
                    files = self.transport.listing(mailbox.address).files
                    # A mailbox with no update is that of a new code, or of a new folder.
                    if mailbox.address in lost_work or not any(map(is_teachers, files)):
                        self._return_work(mailbox, archive.entries(student.key))
                    self._keep_updates(mailbox, student)
                except DiskFault as failure:  # One bad mailbox must not keep the others waiting.
                    failures.append(failure)
        for old in self.register.retired:
            if (mailbox := mailbox_of(old.code)).address not in unchanged:
                revoked = sign(CodeRevoked(why=old.why), mailbox.address, self.key.signing)
                self._keep(mailbox, Kind.UPDATE, revoked)
                if old.why == "removed" or not failures:
                    self._empty(old, archive, but=f"{mailbox.address}/{self._name(revoked)}")
        self.keep_register()
        if failures:
            raise failures[0]

    def keep_register(self) -> None:
        """Write the register's copy. Others may hold what another computer did, and only a merge removes them."""
        # The whole goes first, so that a computer that reads it never meets the part alone.
        for format_, content in reversed(self._register_copies.items()):
            self._keep(self.key.register_mailbox, Kind.REGISTER, content, format_, alone=False)

    def _format_of(self, edition: Edition) -> int:
        newer = self.register.newer_course
        return 2 if newer and newer.edition == edition else 1

    def _keep_updates(self, mailbox: Mailbox, student: Student) -> None:
        if supplement := self._supplement(student):
            self._keep(mailbox, Kind.UPDATE, sign(supplement, mailbox.address, self.key.signing), 2)
        update = sign(self._update(student), mailbox.address, self.key.signing)
        # With no course that it can load, a seat of the first release had better be told to update than to wait.
        self._keep(mailbox, Kind.UPDATE, update, header_format=2 if self.register.needs_format_2 else 1)

    def _supplement(self, student: Student) -> Supplement | None:
        newer = self.register.newer_course
        directives = tuple(one for one in self._directives(student) if format_of(one) > 1)
        revisions = [*(one.serial for one in directives), *([newer.revision] if newer else [])]
        return Supplement(revision=max(revisions), newer_course=newer, directives=directives) if revisions else None

    def _update(self, student: Student) -> TeacherUpdate:
        settings = self.register.terms
        directives = [directive for directive in self._directives(student) if format_of(directive) == 1]
        # Those that were withdrawn count too, or the revision would go back.
        serials = (one.directive.serial for one in self._sent[student.key] if format_of(one.directive) == 1)
        return TeacherUpdate(
            revision=max(settings.revision, student.revision, *serials),
            student=student.key,
            name=student.name,
            has_namesake=student.key in self._namesakes,
            class_name=self.register.name,
            edition=settings.edition,
            library=self.key.library.hex(),
            policy=settings.policy,
            directives=tuple(directives),
        )

    def _return_work(self, mailbox: Mailbox, collected: list[LogEntry]) -> None:
        """Put back the collected work that a mailbox lacks. Many labs wipe their seats every night."""
        missing = {identity(entry): entry for entry in worth_sending(collected)}
        if not missing:
            return
        for name in self.transport.listing(mailbox.address).files:
            with contextlib.suppress(Unusable):
                encrypted = read_encrypted(self.transport, f"{mailbox.address}/{name}")
                if encrypted.kind is Kind.WORK:
                    for entry in entries_in(encrypted.open(mailbox.key)):
                        missing.pop(identity(entry), None)
        for segment in segments_of(missing.values()):
            self.transport.put(new_file_name(mailbox.address), wrap(Kind.WORK, mailbox, segment))

    def _empty(self, old: Retired, archive: Archive, but: str) -> None:
        """Clear a retired mailbox. Under a replaced code, work that was never collected is left: it has no copy."""
        mailbox, due = mailbox_of(old.code), []
        for directory, files in itertools.groupby(
            mailbox_files(self.transport, mailbox.address), lambda f: dirname(f[0])
        ):
            read = {name for name, (_, verdict) in archive.files(directory).items() if verdict in ("", "copy")}
            for path, _ in files:
                is_due = path != but and (old.why == "removed" or basename(path) in read)
                if is_due and why_unreadable(self.transport, path, mailbox) != "newer":
                    due.append(path)
        if due and (owner := self.register.lost_codes().get(old.code)):
            self._return_work(mailbox_of(owner.code), archive.entries(owner.key))
        for path in due:
            self.transport.remove(path)

    def _keep(
        self,
        mailbox: Mailbox,
        kind: Kind,
        content: bytes,
        format_: int = 1,
        *,
        alone: bool = True,
        header_format: int = 1,
    ) -> None:
        """Write a file unless it is there already. With `alone`, remove the teacher's earlier files of that format."""
        name = self._name(content, format_)
        path = f"{mailbox.address}/{name}"
        try:
            if read_encrypted(self.transport, path).open(mailbox.key) == content:
                return
        except Unusable as unusable:
            if unusable.flaw == "newer":
                return
        self.transport.put(path, wrap(kind, mailbox, content, header_format))
        if not alone:
            return
        for other in self.transport.listing(mailbox.address).files:
            other_path = f"{mailbox.address}/{other}"
            is_stale = other != name and other.startswith(TEACHERS[format_])
            if is_stale and why_unreadable(self.transport, other_path, mailbox) not in _MAY_BE_NEWER:
                self.transport.remove(other_path)

    def _name(self, content: bytes, format_: int = 1) -> str:
        return TEACHERS[format_] + hashlib.blake2b(content, key=self.key.local, digest_size=10).hexdigest() + SUFFIX

    @cached_property
    def _register_copies(self) -> dict[int, bytes]:
        return {format_: copy.model_dump_json().encode() for format_, copy in self.register.copies().items()}

    def _directives(self, student: Student) -> list[Directive]:
        """Only those in force are sent, so that no seat can end on one that was replaced."""
        return [one.directive for one in not_superseded(self._sent[student.key])]

    @cached_property
    def _sent(self) -> dict[str, list[Sent]]:
        return self.register.sent_by_student()

    @cached_property
    def _namesakes(self) -> set[str]:
        return self.register.namesakes()
