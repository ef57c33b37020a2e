"""What a student's computer remembers of the class, in the profile's folder."""

from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import ValidationError

from escola_tui.base.model import Model
from escola_tui.classroom.shared.codes import Mailbox
from escola_tui.classroom.shared.folder import stored_folder, transport_for
from escola_tui.classroom.shared.teacher_update import Edition, Ending, Hex, Supplement, TeacherUpdate
from escola_tui.classroom.shared.transport import Stamp, Transport
from escola_tui.school.stored.directives import Directive, MarkLeft, SetSeatRule, Transfer
from escola_tui.school.stored.state import SINCE_FORMAT_2
from escola_tui.storage.profiles import CLASS_DIRECTORY, MEMBERSHIP_FILE, Profile
from escola_tui.storage.records import Damaged, read_record, write_record

FORMAT = 2
SYNC_STATE_FILE = "receipts.json"
_TABLE = "class"
M = TypeVar("M", bound=Model)
D = TypeVar("D")


class Membership(Model):
    """`link.json`: the class that a profile is in, and the teacher's latest update."""

    format: Literal[1, 2] = 1
    folder: str
    secret: Hex
    teacher: Hex
    """The public key that the join code vouched for."""
    letter: TeacherUpdate
    edition: Edition
    """The one on this computer. The teacher's update may tell of another that is still on its way."""
    ended: Ending | None = None
    supplement: Annotated[Supplement | None, SINCE_FORMAT_2] = None
    came_from: Annotated[str, SINCE_FORMAT_2] = ""
    """The name of the class from which the teacher moved the student."""
    pin_reset: Annotated[int, SINCE_FORMAT_2] = 0
    """The serial of the latest `ResetPin` that this computer has carried out."""

    @property
    def published(self) -> Edition:
        """The class's course as the teacher last published it."""
        newer = self.supplement.newer_course if self.supplement else None
        return newer.over(self.letter.edition) if newer else self.letter.edition

    @property
    def directives(self) -> tuple[Directive, ...]:
        """All of this student's, by serial."""
        newer = self.supplement.directives if self.supplement else ()
        return tuple(sorted((*self.letter.directives, *newer), key=lambda directive: directive.serial))

    def latest(self, kind: type[D]) -> D | None:
        return next((directive for directive in reversed(self.directives) if isinstance(directive, kind)), None)

    @property
    def has_left(self) -> bool:
        mark = self.latest(MarkLeft)
        return mark is not None and mark.left

    @property
    def requires_proof(self) -> bool:
        """Whether opening the profile takes the PIN or the code, even if the student has set no PIN."""
        rule = self.latest(SetSeatRule)
        return rule is not None and rule.required and not (self.ended or self.has_left)

    @property
    def transfer(self) -> Transfer | None:
        """Where the teacher has moved the student, unless they were brought back since."""
        transfer, mark = self.latest(Transfer), self.latest(MarkLeft)
        return None if transfer and mark and not mark.left and mark.serial > transfer.serial else transfer

    @property
    def mailbox(self) -> Mailbox:
        return Mailbox.of(bytes.fromhex(self.secret))

    @property
    def transport(self) -> Transport:
        return transport_for(stored_folder(self.folder))

    def with_supplement(self, supplement: Supplement | None) -> "Membership":
        """Take in a supplement, unless a later one is known."""
        if supplement is None or (self.supplement and self.supplement.revision > supplement.revision):
            return self
        return self.replace(format=supplement.format, supplement=supplement)

    def with_update(self, update: TeacherUpdate) -> "Membership":
        """Take in an update. A directive is never taken back, so those of an older update count too."""
        directives = {directive.id: directive for directive in (*self.letter.directives, *update.directives)}
        ordered = tuple(sorted(directives.values(), key=lambda directive: (directive.serial, directive.id)))
        newest = update if update.revision >= self.letter.revision else self.letter
        return self.replace(letter=newest.replace(directives=ordered))


class SyncState(Model):
    """`receipts.json`: what has been exchanged with the folder. Losing it only costs reading the mailbox again."""

    format: Literal[1] = 1
    offset: int = 0
    """The log up to here is in the files of `work`."""
    ending: str = ""
    work: dict[str, Stamp] = {}
    other: dict[str, Stamp] = {}
    """Read already, and holding nothing that `work` lacks."""


def class_directory(profile: Profile) -> Path:
    return profile.folder / CLASS_DIRECTORY


def membership_of(profile: Profile) -> Membership | None:
    return load(class_directory(profile) / MEMBERSHIP_FILE, Membership)


def load(path: Path, model: type[M]) -> M | None:
    try:
        return model.model_validate(read_record(path, _TABLE, FORMAT))
    except (Damaged, ValidationError):
        return None


def save(path: Path, record: Model) -> None:
    write_record(path, _TABLE, record.model_dump(mode="json"), private=True)
