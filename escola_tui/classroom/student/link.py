"""A student's link to a class: joining it, and keeping in step with its folder."""

import contextlib
import threading
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from escola_tui.base.errors import BadInput, DiskFault, EscolaError
from escola_tui.base.translator import Translator
from escola_tui.classroom.shared import edition as editions
from escola_tui.classroom.shared.folder import (
    ClassFolder,
    chosen_folder,
    folder_beside,
    stored_folder,
    transport_for,
)
from escola_tui.classroom.shared.policy import Policy
from escola_tui.classroom.shared.teacher_update import Edition, TeacherUpdate
from escola_tui.classroom.student.code_lookup import membership_for, packed_course_of
from escola_tui.classroom.student.membership import (
    SYNC_STATE_FILE,
    Membership,
    SyncState,
    class_directory,
    load,
    membership_of,
    save,
)
from escola_tui.classroom.student.profile_choice import (
    absorb,
    earlier_profile,
    is_same_student,
    joined_profile,
    own_profile,
)
from escola_tui.classroom.student.sync_pass import SyncPass
from escola_tui.school.stored.directives import Directive, ResetPin, Transfer
from escola_tui.storage.fact_log import FactLog
from escola_tui.storage.profiles import MEMBERSHIP_FILE, Profile, all_profiles, profile_named
from escola_tui.storage.records import locked


@dataclass(frozen=True)
class Synced:
    """The result of one sync."""

    delivered: bool
    directives: tuple[Directive, ...]
    """All of this student's, by serial; the last known ones when the folder is away."""
    merged: int
    course_changed: bool


class ClassLink:
    """A profile's connection to its class. Its attributes are the last known, and `sync` keeps them current."""

    def __init__(self, profile: Profile, membership: Membership) -> None:
        self.problem: EscolaError | None = _revoked(membership)
        """Why the work isn't delivered or, if it is, what this release cannot read in the folder."""
        self._profile, self._directory, self._membership = profile, class_directory(profile), membership
        self._one_at_a_time = threading.Lock()
        self._merged = 0
        self._newer_edition: Edition | None = None

    @property
    def class_name(self) -> str:
        return self._membership.letter.class_name

    @property
    def class_id(self) -> str:
        return self._membership.teacher[:16]

    @property
    def came_from(self) -> str:
        return self._membership.came_from

    @property
    def has_left(self) -> bool:
        """The teacher has marked the student as left. Their computer still listens, and sends nothing more."""
        return self._membership.has_left

    @property
    def directives(self) -> tuple[Directive, ...]:
        return self._membership.directives

    @property
    def course_id(self) -> str:
        return self._membership.edition.id

    @property
    def course(self) -> str:
        """For `find_course`: a built-in name, or the local copy of the teacher's own course."""
        return editions.location(self._membership.edition, self._directory)

    @property
    def policy(self) -> Policy:
        return self._membership.letter.policy

    @property
    def folder(self) -> ClassFolder:
        return stored_folder(self._membership.folder)

    def sync(self, *, may_move: bool = True) -> Synced:
        """Send and receive, blocking. A folder that is away, unwritable or garbled only sets `problem`.

        A student whom the teacher has moved to another class joins that one, unless `may_move` is off.
        """
        with self._one_at_a_time:
            course, self._merged, delivered = self.course, 0, False
            try:
                with locked(self._directory):
                    unread = self._exchange_files()
                if may_move and (transfer := self._membership.transfer):
                    self._move(transfer)
                self.problem = _revoked(self._membership) or unread
                delivered = not self._membership.ended
            except EscolaError as error:
                self.problem = _revoked(self._membership) or error
            except OSError as error:
                self.problem = DiskFault(Path(self.folder), error)
            return Synced(delivered, self._membership.directives, self._merged, self.course != course)

    def _exchange_files(self) -> EscolaError | None:
        """Exchange files with the folder, and return what to say of those that need a later release."""
        # Another window may have read an update, or joined again with a new code.
        stored = load(self._directory / MEMBERSHIP_FILE, Membership)
        if not (self._directory / MEMBERSHIP_FILE).exists():
            raise EscolaError("classroom.left")
        if stored and stored.letter.student != self._membership.letter.student and not stored.came_from:
            raise EscolaError("classroom.joined_another")
        self._membership = stored or self._membership
        if self._membership.ended:
            return None
        sync_state = load(self._directory / SYNC_STATE_FILE, SyncState) or SyncState()
        log = FactLog(self._profile.progress_folder(self.course_id))
        sync = SyncPass(self._membership.transport, self._membership, sync_state, log)
        had_left = self.has_left
        sync.receive()
        self._merged, self._membership = sync.merged, sync.membership
        self._reset_pin()
        # The course in use is better than none, and the work must still go out.
        with contextlib.suppress(EscolaError):
            self._update_course()
        if self._membership != stored:
            save(self._directory / MEMBERSHIP_FILE, self._membership)
        # What was done before the student was marked as left still goes out, in the pass that brings the news.
        is_out = self._membership.ended or (had_left and self.has_left)
        if not is_out and (after := sync.send()) != sync_state:
            save(self._directory / SYNC_STATE_FILE, after)
        if self._membership.published == self._newer_edition:
            return editions.NewerCourse()
        return EscolaError("classroom.box_newer") if sync.found_newer else None

    def _reset_pin(self) -> None:
        reset = self._membership.latest(ResetPin)
        if reset and reset.serial > self._membership.pin_reset:
            self._profile = self._profile.with_pin(None)
            self._membership = self._membership.replace(pin_reset=reset.serial)

    def _move(self, transfer: Transfer) -> None:
        """Join the new class, in this class's folder or else where the teacher's computer has it."""
        folders = [self.folder, *([stored_folder(transfer.folder)] if transfer.folder else [])]
        # A school that keeps its classes side by side mounts them under another path at each computer.
        folders += [folder_beside(self.folder, PureWindowsPath(transfer.folder).name)]
        for folder in dict.fromkeys(folders):
            with contextlib.suppress(BadInput):
                joining = membership_for(folder, transfer.code)
                self._profile = _enter(self._profile, joining.replace(format=2, came_from=self.class_name))
                self._membership = membership_of(self._profile) or self._membership
                return
        raise BadInput("in_class.moved_ask_code", title=transfer.class_name)

    def _update_course(self) -> None:
        in_use, wanted = self._membership.edition, self._membership.published
        if wanted == self._newer_edition:
            return
        try:
            editions.require_known(wanted)
            if not editions.is_installed(wanted, self._directory):
                editions.install(wanted, packed_course_of(self._membership), self._directory)
        except editions.NewerCourse:
            self._newer_edition = wanted
            return
        if wanted != in_use:
            self._membership = self._membership.replace(edition=wanted)
            self._profile = _with_course(self._profile.save(), self._membership)
            editions.keep_only(self._directory, in_use, wanted)


def link_of(profile: Profile) -> ClassLink | None:
    membership = membership_of(profile)
    return ClassLink(profile, membership) if membership else None


@dataclass(frozen=True)
class Invitation:
    """What to show before joining."""

    update: TeacherUpdate
    """Whose code it is (`name`), and in which class (`class_name`)."""
    earlier: Profile | None
    """A profile of this computer that may hold this student's work from before, for `bring_work`."""
    has_joined: bool
    """This student has joined this class here before."""


def invitation(home: Path, folder: ClassFolder, code: str) -> Invitation:
    """Look at what a code opens. It changes nothing."""
    joining = membership_for(chosen_folder(folder), code)
    return Invitation(joining.letter, earlier_profile(home, joining), joined_profile(home, joining) is not None)


def bring_work(home: Path, folder: ClassFolder, code: str, earlier: Profile) -> Profile:
    """Join with an earlier profile, which takes in the one that this student may have made here by joining without."""
    spare = joined_profile(home, membership_for(chosen_folder(folder), code))
    profile = join(home, folder, code, earlier.name)
    if spare and spare.folder != profile.folder:
        absorb(profile, spare)
    return profile.save()


def join(home: Path, folder: ClassFolder, code: str, name: str | None = None) -> Profile:
    """Put a profile in the class, and restore its work. With no `name`, it is the roster's."""
    membership = membership_for(chosen_folder(folder), code)
    return _enter(own_profile(home, membership) if name is None else profile_named(home, name), membership)


def _enter(profile: Profile, membership: Membership) -> Profile:
    directory, earlier = class_directory(profile), membership_of(profile)
    if earlier and earlier.teacher == membership.teacher:
        if earlier.letter.student == membership.letter.student:
            if earlier.secret == membership.secret and (problem := _revoked(earlier)):
                raise problem
            if earlier.letter.revision > membership.letter.revision:
                membership = membership.with_update(earlier.letter)
            membership = membership.with_supplement(earlier.supplement)
            if earlier.came_from or earlier.pin_reset:
                membership = membership.replace(format=2, came_from=earlier.came_from, pin_reset=earlier.pin_reset)
        elif earlier.ended != "removed" and not is_same_student(earlier, membership):
            raise BadInput("classroom.profile_taken", name=profile.name)
    membership = membership.replace(edition=membership.published)
    editions.require_known(membership.edition)
    packed = None if editions.is_installed(membership.edition, directory) else packed_course_of(membership)
    if earlier and earlier.teacher != membership.teacher:
        ClassLink(profile, earlier).sync(may_move=False)  # The class that is being left gets the last of its work.
    profile = profile.save()
    with locked(directory):
        if packed:
            editions.install(membership.edition, packed, directory)
        save(directory / SYNC_STATE_FILE, SyncState())
        save(directory / MEMBERSHIP_FILE, membership)
    profile = _with_course(profile, membership).save(last_course=membership.edition.id)
    ClassLink(profile, membership).sync(may_move=not membership.came_from)
    return profile.save()


def leave(profile: Profile) -> None:
    """Leave the class. The work stays on this computer, and no more of it is sent."""
    with locked(class_directory(profile)), contextlib.suppress(OSError):
        (class_directory(profile) / MEMBERSHIP_FILE).unlink()


def known_folders(home: Path) -> list[ClassFolder]:
    """The class folders used on this computer: those that are here now first, then the most used."""
    used = [
        stored_folder(membership.folder) for profile in all_profiles(home) if (membership := membership_of(profile))
    ]
    return sorted(dict.fromkeys(used), key=lambda folder: (not transport_for(folder).is_present(), -used.count(folder)))


def what_the_teacher_reads(say: Translator) -> str:
    return f"{say('classroom.what_the_teacher_reads')} {say('in_class.pastes_are_recorded')}"


def _revoked(membership: Membership) -> BadInput | None:
    return BadInput(f"classroom.code_{membership.ended}") if membership.ended else None


def _with_course(profile: Profile, membership: Membership) -> Profile:
    where = editions.location(membership.edition, class_directory(profile))
    return profile.save(courses=profile.data.courses | {membership.edition.id: where})
