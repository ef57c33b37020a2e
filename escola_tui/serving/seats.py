"""Which student a code is, and the data folder that each has on the server."""

import hashlib
import hmac
import io
import threading
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from escola_tui.base.errors import BadInput, EscolaError
from escola_tui.base.translator import Translator
from escola_tui.classroom.shared.codes import read_code, secret_of
from escola_tui.classroom.student.link import invitation, join, link_of
from escola_tui.classroom.student.membership import Membership, membership_of
from escola_tui.classroom.teacher.classes import all_classes
from escola_tui.storage.profiles import Profile, all_profiles, profile_named
from escola_tui.study.app_context import AppContext
from escola_tui.study.portfolio import portfolio_of

# What a folder says of a code that is not its own.
_NOT_HERE = ("classroom.wrong_code", "classroom.not_a_class")
_RETIRED = ("classroom.code_replaced", "classroom.code_removed")


@dataclass(frozen=True)
class Seat:
    """One student's place on the server: an `ESCOLA_HOME` that holds their profile alone."""

    home: Path
    profile: Profile
    name: str
    class_name: str
    student: str
    """The same under any code, and different in every class."""
    provider: str
    """Whose model the class had at the sign-in."""
    secret: str = field(repr=False)
    """Of the code that opened it."""

    @classmethod
    def of(cls, home: Path, profile: Profile, membership: Membership) -> "Seat":
        update = membership.letter
        provider = update.policy.connection.provider
        return cls(home, profile, update.name, update.class_name, update.student, provider, membership.secret)

    def is_still_theirs(self) -> bool:
        """Whether the code still holds, as far as this seat has heard. A transfer takes the student to a new code."""
        membership = membership_of(self.profile)
        if membership is None or membership.ended:
            return False
        return membership.secret == self.secret or membership.letter.student != self.student

    def portfolio_zip(self, say: Translator) -> bytes:
        """The portfolio of each course that the student has begun. Raises `BadInput` if there is nothing in them."""
        app_context, archive = AppContext(self.home, say), io.BytesIO()
        profile = profile_named(self.home, self.profile.name)
        files = {
            f"{course}/{name}": content
            for course in profile.course_ids()
            for name, content in portfolio_of(app_context, profile, course).files.items()
        }
        if not files:
            raise BadInput("serve.portfolio_empty")
        with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
            for name, content in files.items():
                writer.writestr(name, content)
        return archive.getvalue()


class Seats:
    """The seats of a server. Its methods read the disk and the class folders, and block."""

    def __init__(self, home: Path, more_folders: tuple[str, ...]) -> None:
        self._home = home
        self._more_folders = more_folders
        self._root = home / "served"
        self._joining = threading.Lock()
        self._homes = {seat.secret: seat.home for home in self._root.glob("*/") if (seat := _seat_in(home))}
        """By the secret of each code that has been used here."""

    def folders(self) -> list[str]:
        """The class folders that are served. A class that is created meanwhile is among them."""
        return list(dict.fromkeys([*self._more_folders, *(known.header.folder for known in all_classes(self._home))]))

    def is_known(self, typed: str) -> bool:
        """Whether this code has opened a seat here before. It reads nothing."""
        return secret_of(read_code(typed)).hex() in self._homes

    def open(self, typed: str) -> Seat:
        """The seat of the student whose code this is, made and filled with their work if it is new."""
        secret = secret_of(read_code(typed)).hex()
        if secret in self._homes and (seat := _seat_in(self._homes[secret])):
            # With the folder away, the code is taken to hold as it did when the folder was last seen.
            link = link_of(seat.profile)
            if link and not link.sync().delivered and link.problem and not seat.is_still_theirs():
                raise link.problem
            if hmac.compare_digest(seat.secret, secret):
                return seat
        seat = self._join(typed)
        self._homes[secret] = seat.home
        return seat

    def _join(self, typed: str) -> Seat:
        fault: EscolaError = BadInput("serve.wrong_code")
        for folder in self.folders():
            try:
                update = invitation(self._root, folder, typed).update
            except EscolaError as error:
                if error.key in _RETIRED:
                    raise
                if error.key not in _NOT_HERE:
                    fault = BadInput("serve.wrong_code_or_away")  # The cause names a path of this computer.
                continue
            with self._joining:
                home = self._home_of(update.student, update.library)
                profile = join(home, folder, typed)
            membership = membership_of(profile)
            assert membership
            return Seat.of(home, profile, membership)
        raise fault

    def _home_of(self, student: str, class_secret: str) -> Path:
        home = self._root / hashlib.sha256(f"{class_secret} {student}".encode()).hexdigest()[:24]
        self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
        return home


def _seat_in(home: Path) -> Seat | None:
    found = ((profile, membership_of(profile)) for profile in all_profiles(home))
    return next((Seat.of(home, profile, membership) for profile, membership in found if membership), None)
