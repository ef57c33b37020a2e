"""The teacher's own course, packed to travel, and its copy on each computer."""

import contextlib
import hashlib
import json
import os
import re
import shutil
import tomllib
from dataclasses import dataclass
from pathlib import Path

from escola_tui.base.errors import BadInput, BrokenFiles, DiskFault
from escola_tui.base.files import patiently
from escola_tui.base.paths import CURRICULA
from escola_tui.classroom.shared.codes import Mailbox
from escola_tui.classroom.shared.encrypted_file import Kind, Unusable, read_encrypted
from escola_tui.classroom.shared.teacher_update import Edition
from escola_tui.classroom.shared.transport import Transport, mailbox_files
from escola_tui.curriculum import lesson_help
from escola_tui.curriculum.course import Course
from escola_tui.curriculum.files import FORMAT
from escola_tui.curriculum.loader import load_course
from escola_tui.curriculum.toml_source import read_text

MAX_COURSE_BYTES = 12 * 1024 * 1024
MAX_COURSE_FILES = 5_000
_PART = r"[^\W_][\w .()+,&'-]{0,99}(?<![ .])"
_CLASS_FILE_NAME = re.compile(rf"course\.toml|lessons/{_PART}/(lesson\.toml|help\.toml|[A-Za-z0-9][A-Za-z0-9_-]*\.md)")
_PREFIX = "edition-"


class NewerCourse(BadInput):
    """The class's course needs a later release."""

    def __init__(self) -> None:
        super().__init__("classroom.course_newer")


@dataclass(frozen=True)
class Publication:
    """A course as it is sent to a class: in an edition that every release loads, in a newer one, or in both."""

    for_all: Edition | None
    newer: Edition | None
    packed: list[bytes]
    source: str
    """The folder of the teacher's own course."""

    @property
    def latest(self) -> Edition:
        latest = self.newer or self.for_all
        assert latest
        return latest


def pack(course: Course, format_: int) -> bytes:
    """Pack the files that the loader reads, so that nothing else in the teacher's folder leaves with them."""
    files = ["lesson.toml", *(f"{locale}.md" for locale in course.file.locales)]
    names = ["course.toml", *(f"lessons/{lesson}/{file}" for lesson in course.lessons for file in files)]
    examples = (f"lessons/{lesson}/example-{locale}.md" for lesson in course.lessons for locale in course.file.locales)
    helps = [f"lessons/{lesson}/{lesson_help.NAME}" for lesson in course.lessons] if format_ > 1 else []
    names += [name for name in (*examples, *helps) if (course.folder / name).is_file()]
    for name in names:
        if not _CLASS_FILE_NAME.fullmatch(name):
            raise BadInput("classroom.course_file_name", name=name)
    packed = json.dumps({name: read_text(course.folder / name) for name in names}, ensure_ascii=False).encode()
    if len(packed) > MAX_COURSE_BYTES or len(names) > MAX_COURSE_FILES:
        raise BadInput("classroom.course_too_large", limit=MAX_COURSE_BYTES // 1024**2, files=MAX_COURSE_FILES)
    return packed


def publication_of(course: Course, name: str) -> Publication:
    """Pack a course for each release that can take it. `name` is what found it: a built-in one doesn't travel."""
    if course.folder == CURRICULA / name and course.folder.name == name:
        return Publication(Edition(id=course.id, built_in=name), None, [], "")
    # The first release refuses a course with a file that it doesn't know, so it gets one of format 1 without those.
    plain, whole = pack(course, 1) if course.file.format == 1 else None, pack(course, FORMAT)
    for_all = Edition(id=course.id, digest=digest_of(plain)) if plain else None
    newer = Edition(id=course.id, digest=digest_of(whole)) if whole != plain else None
    return Publication(for_all, newer, [packed for packed in {plain, whole} if packed], str(course.folder))


def digest_of(packed: bytes) -> str:
    return hashlib.sha256(packed).hexdigest()


def location(edition: Edition, directory: Path) -> str:
    """Return where an edition is, for `find_course`."""
    return edition.built_in or str(directory / f"{_PREFIX}{(edition.digest or '')[:16]}")


def is_installed(edition: Edition, directory: Path) -> bool:
    return edition.built_in is not None or Path(location(edition, directory), "course.toml").is_file()


def require_known(edition: Edition) -> None:
    """Refuse a built-in course that this release doesn't have."""
    if edition.built_in and not (CURRICULA / edition.built_in).is_dir():
        raise NewerCourse


def course_format(packed: bytes) -> int | None:
    """Return a packed course's format, or None if this release doesn't know it or its files."""
    try:
        files = _files_in(packed)
        found = tomllib.loads(files["course.toml"]).get("format")
    except (BadInput, tomllib.TOMLDecodeError, RecursionError):
        return None
    if not isinstance(found, int) or not 1 <= found <= FORMAT:
        return None
    return max(found, 2 if any(name.endswith(f"/{lesson_help.NAME}") for name in files) else 1)


def fetch(edition: Edition, transport: Transport, library: Mailbox) -> bytes | None:
    """Return the packed course, or None if it hasn't arrived.

    Every student has the mailbox's key, so only the signed digest vouches for the course.
    """
    for name, _ in mailbox_files(transport, library.address):
        with contextlib.suppress(Unusable):
            encrypted = read_encrypted(transport, name)
            if encrypted.kind is Kind.COURSE and digest_of(packed := encrypted.open(library.key)) == edition.digest:
                return packed
    return None


def install(edition: Edition, packed: bytes, directory: Path) -> None:
    """Unpack a course, whole or not at all. It loaded where it was published, so one that doesn't here is newer."""
    target = Path(location(edition, directory))
    temporary = directory / f".{os.urandom(6).hex()}.tmp"
    try:
        for name, text in _files_in(packed).items():
            (temporary / name).parent.mkdir(parents=True, exist_ok=True)
            (temporary / name).write_bytes(text.encode(errors="replace"))
        load_course(temporary)
        try:
            patiently(lambda: temporary.rename(target))
        except OSError:
            # Another thread or window may have installed it meanwhile, and be reading it. Only a remnant is replaced.
            if not is_installed(edition, directory):
                shutil.rmtree(target, ignore_errors=True)
                patiently(lambda: temporary.rename(target))
    except BrokenFiles:
        raise NewerCourse from None
    except OSError as error:
        raise DiskFault(target, error) from error
    finally:
        shutil.rmtree(temporary, ignore_errors=True)


def keep_only(directory: Path, *editions: Edition) -> None:
    kept = {location(edition, directory) for edition in editions}
    for copy in directory.glob(f"{_PREFIX}*"):
        if str(copy) not in kept:
            shutil.rmtree(copy, ignore_errors=True)


def _files_in(packed: bytes) -> dict[str, str]:
    try:
        files = json.loads(packed)
    except (ValueError, RecursionError):
        files = None
    if not isinstance(files, dict) or "course.toml" not in files or len(files) > MAX_COURSE_FILES:
        raise BadInput("classroom.course_unusable")
    if not all(_CLASS_FILE_NAME.fullmatch(name) and isinstance(text, str) for name, text in files.items()):
        raise BadInput("classroom.course_unusable")
    return files
