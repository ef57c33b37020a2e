"""The students of this computer. Each has a folder, with a `profile.json` and a log for each course."""

import hashlib
import hmac
import os
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from escola_tui.base.errors import BadInput
from escola_tui.base.model import Model
from escola_tui.base.text import fold, one_line
from escola_tui.storage.records import Damaged, locked, read_record, set_aside, write_record

FORMAT = 1
MAX_NAME = 120
CLASS_DIRECTORY, MEMBERSHIP_FILE = "class", "link.json"
_FILE, _TABLE, _COURSE = "profile.json", "profile", "course-"


class ProfileData(Model):
    """`profile.json`."""

    format: Literal[1] = 1
    name: str
    pin: str | None = None
    """A salt and a hash. A PIN keeps classmates from opening the wrong profile, and protects no file."""
    last_course: str | None = None
    courses: dict[str, str] = {}
    """Where each course was last found, by its id: a built-in name or a folder."""
    accepted_notices: tuple[str, ...] = ()
    declined_notices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Profile:
    """A student of this computer. Having one writes nothing, and it may not exist yet."""

    folder: Path
    data: ProfileData

    @property
    def name(self) -> str:
        return self.data.name

    @property
    def home(self) -> Path:
        return self.folder.parents[1]

    @property
    def exists(self) -> bool:
        return self.folder.is_dir()

    @property
    def has_joined(self) -> bool:
        """Whether the student has a record of a class, though it may be damaged."""
        return (self.folder / CLASS_DIRECTORY / MEMBERSHIP_FILE).exists()

    def progress_folder(self, course_id: str) -> Path:
        # The prefix keeps a course called `con` or `nul` usable on Windows.
        return self.folder / f"{_COURSE}{course_id}"

    def course_ids(self) -> list[str]:
        return sorted(log.parent.name.removeprefix(_COURSE) for log in self.folder.glob(f"{_COURSE}*/tape.jsonl"))

    def save(self, **changes: object) -> "Profile":
        """Create the profile or change some of its record, keeping what another window changed in the rest."""
        with locked(self.folder):
            stored = _read(self.folder)
            data = (stored or self.data).replace(**changes)
            if stored is None and (self.folder / _FILE).exists():
                set_aside(self.folder / _FILE)
            if data != stored:
                write_record(self.folder / _FILE, _TABLE, data.model_dump(mode="json"))
        return Profile(self.folder, data)

    def with_pin(self, pin: str | None) -> "Profile":
        return self.save(pin=_hashed(pin, os.urandom(8).hex()) if pin else None)

    def admits(self, pin: str) -> bool:
        stored = self.data.pin
        return stored is None or hmac.compare_digest(stored.encode(), _hashed(pin, stored.partition("$")[0]).encode())


def profile_named(home: Path, name: str) -> Profile:
    """Return the profile of a name, the same in any case or Unicode composition. Any name makes a safe folder."""
    name = one_line(name)
    if not name:
        raise BadInput("storage.name_empty")
    if len(name) > MAX_NAME:
        raise BadInput("storage.name_too_long", limit=MAX_NAME)
    key = unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).casefold())
    slug = "-".join(re.findall(r"[a-z0-9]+", fold(key)))[:24] or "student"
    folder = home / "students" / f"{slug}-{hashlib.sha256(key.encode()).hexdigest()[:10]}"
    return Profile(folder, _read(folder) or ProfileData(name=name))


def all_profiles(home: Path) -> list[Profile]:
    """Return the profiles by name. A damaged one is left out, and comes back whole when its name is typed again."""
    found = [Profile(file.parent, data) for file in home.glob(f"students/*/{_FILE}") if (data := _read(file.parent))]
    return sorted(found, key=lambda profile: fold(profile.name))


def _read(folder: Path) -> ProfileData | None:
    try:
        row = read_record(folder / _FILE, _TABLE, FORMAT)
        # A forgotten PIN is removed by hand, and no PIN could ever match one that was only emptied.
        return ProfileData.model_validate(row | ({"pin": None} if row.get("pin") in ("", "null") else {}))
    except (Damaged, ValidationError):
        return None


def _hashed(pin: str, salt: str) -> str:
    return f"{salt}${hashlib.pbkdf2_hmac('sha256', pin.encode(), salt.encode(), 50_000).hex()}"
