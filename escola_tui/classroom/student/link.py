"""A student's tie to a class: joining it, and keeping in step with its folder."""

import contextlib
import itertools
import threading
from dataclasses import dataclass
from pathlib import Path

from escola_tui.base.errors import BadInput, DiskFault, EscolaError
from escola_tui.base.translator import Words
from escola_tui.classroom.shared import edition as editions
from escola_tui.classroom.shared import folder as shared
from escola_tui.classroom.shared.codes import Box, read_code, secret_of
from escola_tui.classroom.shared.encrypted_file import Kind, Unusable, read_parcel
from escola_tui.classroom.shared.policy import Policy
from escola_tui.classroom.shared.teacher_update import Edition, Farewell, Letter, verify
from escola_tui.classroom.student.membership import RECEIPTS, TIE, Receipts, Tie, load, save, shelf_of, tie_of
from escola_tui.classroom.student.sync_pass import Exchange
from escola_tui.school.stored.directives import Directive
from escola_tui.storage.fact_log import Tape
from escola_tui.storage.profiles import MAX_NAME, Profile, all_profiles, profile_named
from escola_tui.storage.records import locked


@dataclass(frozen=True)
class Synced:
    delivered: bool
    directives: tuple[Directive, ...]
    """All of this student's, by serial; the last known ones when the folder is away."""
    merged: int
    course_changed: bool


class ClassLink:
    """Its attributes are the last known, and `sync` keeps them current."""

    def __init__(self, profile: Profile, tie: Tie) -> None:
        self.problem: EscolaError | None = _farewell(tie)
        """Why the work isn't delivered or, if it is, what this release cannot read in the folder."""
        self._profile, self._shelf, self._tie = profile, shelf_of(profile), tie
        self._one_at_a_time = threading.Lock()
        self._merged = 0
        self._newer_edition: Edition | None = None

    @property
    def class_name(self) -> str:
        return self._tie.letter.class_name

    @property
    def course_id(self) -> str:
        return self._tie.edition.id

    @property
    def course(self) -> str:
        """For `find_course`: a built-in name, or the local copy of the teacher's own course."""
        return editions.location(self._tie.edition, self._shelf)

    @property
    def policy(self) -> Policy:
        return self._tie.letter.policy

    @property
    def folder(self) -> Path:
        return Path(self._tie.folder)

    def sync(self) -> Synced:
        """Blocks. A folder that is away, unwritable or garbled raises nothing, and sets `problem`."""
        with self._one_at_a_time:
            course, self._merged, delivered = self.course, 0, False
            try:
                with locked(self._shelf):
                    unread = self._visit()
                self.problem = _farewell(self._tie) or unread
                delivered = not self._tie.ended
            except EscolaError as error:
                self.problem = _farewell(self._tie) or error
            except OSError as error:
                self.problem = DiskFault(self.folder, error)
            return Synced(delivered, self._tie.letter.directives, self._merged, self.course != course)

    def _visit(self) -> EscolaError | None:
        """Exchange files with the folder, and return what to say of those that need a later release."""
        # Another window may have read a letter, or joined again with a new code.
        stored = load(self._shelf / TIE, Tie)
        if not (self._shelf / TIE).exists():
            raise EscolaError("classroom.left")
        if stored and stored.letter.student != self._tie.letter.student:
            raise EscolaError("classroom.joined_another")
        self._tie = stored or self._tie
        if self._tie.ended:
            return None
        receipts = load(self._shelf / RECEIPTS, Receipts) or Receipts()
        exchange = Exchange(self._tie, receipts, Tape(self._profile.notebook_folder(self.course_id)))
        exchange.take()
        self._merged, self._tie = exchange.merged, exchange.tie
        # The course in use is better than none, and the work must still go out.
        with contextlib.suppress(EscolaError):
            self._update_course()
        if self._tie != stored:
            save(self._shelf / TIE, self._tie)
        if not self._tie.ended and (after := exchange.leave()) != receipts:
            save(self._shelf / RECEIPTS, after)
        if self._tie.letter.edition == self._newer_edition:
            return editions.NewerCourse()
        return EscolaError("classroom.box_newer") if exchange.found_newer else None

    def _update_course(self) -> None:
        in_use, wanted = self._tie.edition, self._tie.letter.edition
        if wanted == self._newer_edition:
            return
        try:
            editions.require_known(wanted)
            if not editions.is_installed(wanted, self._shelf):
                editions.install(wanted, _course_of(self._tie.letter, self.folder), self._shelf)
        except editions.NewerCourse:
            self._newer_edition = wanted
            return
        if wanted != in_use:
            self._tie = self._tie.replace(edition=wanted)
            self._profile = _with_course(self._profile.save(), self._tie)
            editions.keep_only(self._shelf, in_use, wanted)


def link_of(profile: Profile) -> ClassLink | None:
    tie = tie_of(profile)
    return ClassLink(profile, tie) if tie else None


def invitation(folder: Path, code: str) -> Letter:
    """Whose code this is (`name`) and in which class (`class_name`), to show before joining. It changes nothing."""
    return _welcome(shared.chosen_folder(folder), secret_of(read_code(code))).letter


def join(home: Path, folder: Path, code: str, name: str | None = None) -> Profile:
    """Tie a profile to the class, and restore its work. With no `name`, it is the roster's."""
    tie = _welcome(shared.chosen_folder(folder), secret_of(read_code(code)))
    profile = _own_profile(home, tie.letter) if name is None else profile_named(home, name)
    shelf, earlier = shelf_of(profile), tie_of(profile)
    if earlier and earlier.teacher == tie.teacher:
        if earlier.letter.student == tie.letter.student:
            if earlier.secret == tie.secret and (problem := _farewell(earlier)):
                raise problem
            tie = tie.hearing(earlier.letter) if earlier.letter.revision > tie.letter.revision else tie
        elif earlier.ended != "removed":
            raise BadInput("classroom.profile_taken", name=profile.name)
    editions.require_known(tie.edition)
    packed = None if editions.is_installed(tie.edition, shelf) else _course_of(tie.letter, Path(tie.folder))
    profile = profile.save()
    with locked(shelf):
        if packed:
            editions.install(tie.edition, packed, shelf)
        save(shelf / RECEIPTS, Receipts())
        save(shelf / TIE, tie)
    profile = _with_course(profile, tie).save(last_course=tie.edition.id)
    ClassLink(profile, tie).sync()
    return profile.save()


def leave(profile: Profile) -> None:
    """The work stays on this computer, and no more of it goes to the class."""
    with locked(shelf_of(profile)):
        shared.remove(shelf_of(profile) / TIE)


def known_folders(home: Path) -> list[Path]:
    """The class folders used on this computer: those that are here now first, then the most used."""
    used = [Path(tie.folder) for profile in all_profiles(home) if (tie := tie_of(profile))]
    return sorted(dict.fromkeys(used), key=lambda folder: (not shared.is_present(folder), -used.count(folder)))


def what_the_teacher_reads(say: Words) -> str:
    return say("classroom.what_the_teacher_reads")


def _farewell(tie: Tie) -> BadInput | None:
    return BadInput(f"classroom.code_{tie.ended}") if tie.ended else None


def _welcome(folder: Path, secret: bytes) -> Tie:
    """The newest letter that a code opens."""
    if not shared.is_present(folder):
        raise BadInput("classroom.no_folder", folder=folder)
    box, ties, flaws = Box.of(secret), [], set()
    files = dict(shared.box_files(folder, box.address))
    for name in files:
        try:
            parcel = read_parcel(folder / name)
            if parcel.kind is not Kind.LETTER:
                continue
            content, teacher = verify(parcel.open(box.key), box.address, None)
        except Unusable as unusable:
            flaws.add(unusable.flaw)
            continue
        if isinstance(content, Farewell):
            raise BadInput(f"classroom.code_{content.why}")
        ties.append(
            Tie(folder=str(folder), secret=secret.hex(), teacher=teacher, letter=content, edition=content.edition)
        )
    if ties:
        return max(ties, key=lambda tie: tie.letter.revision)
    if files:
        raise BadInput("classroom.folder_newer" if "newer" in flaws else "classroom.still_copying", folder=folder)
    raise BadInput("classroom.wrong_code" if shared.holds_a_class(folder) else "classroom.not_a_class", folder=folder)


def _course_of(letter: Letter, folder: Path) -> bytes:
    packed = editions.fetch(letter.edition, folder, Box.of(bytes.fromhex(letter.library)))
    if packed is None:
        raise BadInput("classroom.still_copying", folder=folder)
    return packed


def _own_profile(home: Path, letter: Letter) -> Profile:
    """The one this student has here, else one of that name that nobody else can have a claim to."""
    for profile in all_profiles(home):
        if (tie := tie_of(profile)) and tie.letter.student == letter.student:
            return profile
    names = itertools.chain([letter.name], (f"{letter.name[: MAX_NAME - 6]} ({n})" for n in itertools.count(2)))
    profiles = (profile_named(home, name) for name in names)
    first = next(profiles)
    if not first.exists or not (letter.has_namesake or first.record.pin or tie_of(first)):
        return first
    return next(profile for profile in profiles if not profile.exists)


def _with_course(profile: Profile, tie: Tie) -> Profile:
    where = editions.location(tie.edition, shelf_of(profile))
    return profile.save(courses=profile.record.courses | {tie.edition.id: where})
