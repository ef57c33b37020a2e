"""One visit of a student's computer to its box: take what is new there, and leave what is new here."""

import contextlib
from pathlib import Path

from escola_tui.classroom.shared import folder as shared
from escola_tui.classroom.shared.encrypted_file import Kind, Unusable, read_parcel, wrap
from escola_tui.classroom.shared.segment import Identity, entries_in, identity, segments_of, worth_sending
from escola_tui.classroom.shared.teacher_update import Farewell, Letter, verify
from escola_tui.classroom.student.membership import Receipts, Tie
from escola_tui.storage.document import digest
from escola_tui.storage.fact_log import Entry, Tape, in_order

GATHER_AT = 100
"""A push every few seconds would leave thousands of files in a term, so this many small ones are made into one."""
_SMALL_BYTES = 64 * 1024


class Exchange:
    """`tie` and `merged` hold what was gained so far, also when a later step fails."""

    def __init__(self, tie: Tie, receipts: Receipts, tape: Tape) -> None:
        self.tie = tie
        self.merged = 0
        self.found_newer = False
        """The box holds a file of a later release. It gets no receipt, so it is read once this one is updated."""
        self._folder, self._box, self._tape = Path(tie.folder), tie.box, tape
        shared.require(self._folder)
        files = dict(shared.box_files(self._folder, self._box.address))
        # A name that isn't valid text, as a stick from another system may have, could not be written in the receipts.
        self._paths = {name.encode(errors="backslashreplace").decode(): name for name in files}
        self._present = {name: files[path] for name, path in self._paths.items()}
        intact = receipts.work.items() <= self._present.items() and receipts.ending == self._ending(receipts.offset)
        # When a file has gone or changed, or the tape has, the two are compared from their beginnings.
        known = receipts if intact else Receipts()
        self._offset, self._work = known.offset, dict(known.work)
        self._other = dict(known.other.items() & self._present.items())
        self._in_folder: set[Identity] = set()

    def take(self) -> None:
        arrived: list[Entry] = []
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
            self.merged = self._tape.merge(arrived)
            self._in_folder = set(map(identity, arrived))

    def leave(self) -> Receipts:
        entries, offset = self._tape.read(self._offset)
        unsent = [entry for entry in worth_sending(entries) if identity(entry) not in self._in_folder]
        # An empty segment tells the teacher that the student has joined.
        if unsent or not self._work:
            self._put(unsent)
            self._gather()
        return Receipts(offset=offset, ending=self._ending(offset), work=self._work, other=self._other)

    def _read(self, name: str) -> list[Entry]:
        parcel = read_parcel(self._path(name))
        if parcel.address != self._box.address:
            raise Unusable("foreign")
        content = parcel.open(self._box.key)
        if parcel.kind is Kind.WORK:
            entries = entries_in(content)
            self._work[name] = self._present[name]
            return entries
        match verify(content, self._box.address, self.tie.teacher)[0]:
            case Letter() as letter:
                self.tie = self.tie.hearing(letter)
            case Farewell(why=why):
                self.tie = self.tie.replace(ended=why)
        self._other[name] = self._present[name]
        return []

    def _put(self, entries: list[Entry]) -> None:
        for segment in segments_of(entries):
            name, stamp = shared.put(self._folder, self._box.address, wrap(Kind.WORK, self._box, segment))
            self._work[name] = stamp

    def _gather(self) -> None:
        small = [name for name, (size, _) in self._work.items() if size < _SMALL_BYTES]
        if len(small) < GATHER_AT:
            return
        read: dict[str, list[Entry]] = {}
        for name in small:
            with contextlib.suppress(Unusable):
                read[name] = entries_in(read_parcel(self._path(name)).open(self._box.key))
        self._put(worth_sending(in_order(entry for entries in read.values() for entry in entries)))
        for name in read:
            stamp = self._work.pop(name)
            if not shared.remove(self._path(name)):
                self._other[name] = stamp

    def _path(self, name: str) -> Path:
        return self._folder / self._paths.get(name, name)

    def _ending(self, offset: int) -> str:
        ending = self._tape.ending(offset)
        return "" if ending is None else digest(ending)
