"""One sync of a student's computer with its mailbox: receive what is new there, and send what is new here."""

import contextlib

from escola_tui.classroom.shared.encrypted_file import Kind, Unusable, read_encrypted, wrap
from escola_tui.classroom.shared.layout import new_file_name
from escola_tui.classroom.shared.segment import Identity, entries_in, identity, orders_in, segments_of, worth_sending
from escola_tui.classroom.shared.teacher_update import CodeRevoked, Supplement, TeacherUpdate, verify
from escola_tui.classroom.shared.transport import Transport, mailbox_files, require
from escola_tui.classroom.student.membership import Membership, SyncState
from escola_tui.storage import indexed_log
from escola_tui.storage.fact_log import FactLog, LogEntry, in_order

GATHER_AT = 100
"""A push every few seconds would leave thousands of files in a term, so this many small ones are made into one."""
_SMALL_BYTES = 64 * 1024


class SyncPass:
    """One sync. `membership` and `merged` hold what was gained so far, also when a later step fails."""

    def __init__(self, transport: Transport, membership: Membership, sync_state: SyncState, log: FactLog) -> None:
        self.membership = membership
        self.merged = 0
        self.found_newer = False
        """The mailbox holds a file of a later release. It is not marked as read, so an upgrade will read it."""
        self._transport, self._mailbox, self._log = transport, membership.mailbox, log
        require(transport)
        files = dict(mailbox_files(transport, self._mailbox.address))
        # A name that isn't valid text, as a stick from another system may have, could not be written in `SyncState`.
        self._paths = {name.encode(errors="backslashreplace").decode(): name for name in files}
        self._present = {name: files[path] for name, path in self._paths.items()}
        # When the log has been replaced, all that the mailbox holds is read again.
        known = sync_state if sync_state.ending == self._log.ending_digest(sync_state.offset) else SyncState()
        self._work = dict(known.work.items() & self._present.items())
        self._other = dict(known.other.items() & self._present.items())
        # When a file has gone or changed, as when another seat gathers them, any part of the log may be unsent.
        self._offset = known.offset if self._work == known.work else 0
        self._in_folder: set[Identity] = set()

    def receive(self) -> None:
        arrived: list[LogEntry] = []
        for name, stamp in sorted(self._present.items()):
            if name in self._work or name in self._other:
                continue
            try:
                arrived += self._read(name)
            except Unusable as unusable:
                self.found_newer |= unusable.flaw == "newer"
                # Any other flaw may be a copy in progress, and is tried again.
                if unusable.flaw in ("foreign", "too_large"):
                    self._other[name] = stamp
        if arrived:
            self.merged = indexed_log.merge(self._log, arrived)
            self._in_folder = set(map(identity, arrived))

    def send(self) -> SyncState:
        unsent, offset = self._unsent()
        # An empty segment tells the teacher that the student has joined.
        if unsent or not self._work:
            self._put(unsent)
            self._gather()
        return SyncState(offset=offset, ending=self._log.ending_digest(offset), work=self._work, other=self._other)

    def _unsent(self) -> tuple[list[LogEntry], int]:
        """Return the entries that the mailbox lacks, and the offset of the log's end."""
        if self._offset or not self._log.size():
            entries, offset = self._log.read(self._offset)
            return [entry for entry in worth_sending(entries) if identity(entry) not in self._in_folder], offset
        for name in self._work:
            with contextlib.suppress(Unusable):
                self._in_folder.update((writer, seq) for _, writer, seq in orders_in(self._segment(name)))
        return indexed_log.needed(self._log, but=self._in_folder)

    def _segment(self, name: str) -> bytes:
        return read_encrypted(self._transport, self._path(name)).open(self._mailbox.key)

    def _read(self, name: str) -> list[LogEntry]:
        encrypted = read_encrypted(self._transport, self._path(name))
        if encrypted.address != self._mailbox.address:
            raise Unusable("foreign")
        content = encrypted.open(self._mailbox.key)
        if encrypted.kind is Kind.WORK:
            entries = entries_in(content)
            self._work[name] = self._present[name]
            return entries
        match verify(content, self._mailbox.address, self.membership.teacher)[0]:
            case TeacherUpdate() as update:
                self.membership = self.membership.with_update(update)
            case Supplement() as supplement:
                self.membership = self.membership.with_supplement(supplement)
            case CodeRevoked(why=why):
                self.membership = self.membership.replace(ended=why)
        self._other[name] = self._present[name]
        return []

    def _put(self, entries: list[LogEntry]) -> None:
        for segment in list(segments_of(entries)) or [b""]:
            name = new_file_name(self._mailbox.address)
            self._work[name] = self._transport.put(name, wrap(Kind.WORK, self._mailbox, segment))

    def _gather(self) -> None:
        small = [name for name, (size, _) in self._work.items() if size < _SMALL_BYTES]
        if len(small) < GATHER_AT:
            return
        read: dict[str, list[LogEntry]] = {}
        for name in small:
            with contextlib.suppress(Unusable):
                read[name] = entries_in(self._segment(name))
        self._put(worth_sending(in_order(entry for entries in read.values() for entry in entries)))
        for name in read:
            stamp = self._work.pop(name)
            if not self._transport.remove(self._path(name)):
                self._other[name] = stamp

    def _path(self, name: str) -> str:
        return self._paths.get(name, name)
