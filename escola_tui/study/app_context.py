"""This computer's school: its settings, students and courses, and the options that it was started with."""

import platform
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path

from escola_tui.base.errors import EscolaError
from escola_tui.base.frozen import frozen
from escola_tui.base.settings import Connection, Settings, load_settings, save_settings
from escola_tui.base.translator import Translator
from escola_tui.curriculum.course import Course
from escola_tui.curriculum.files import pick
from escola_tui.curriculum.loader import built_in_courses, find_course, load_course, read_course_file
from escola_tui.storage.profiles import Profile
from escola_tui.study.class_link import link_if_joined
from escola_tui.study.tutor_services import TutorServices
from escola_tui.tutor.connection import resolve


def local_time() -> datetime:
    return datetime.now().astimezone()


@frozen
class CourseListing:
    """A course as a list shows it. `AppContext.course` takes its `name`."""

    name: str
    id: str
    title: str
    description: str


@dataclass
class AppContext:
    """This launch's home folder, language, settings and clock."""

    home: Path
    say: Translator
    settings: Settings = field(default_factory=Settings)
    connection: Connection = field(default_factory=Connection)
    """From the options, else the settings, else the environment. A class's policy overrides it."""
    refuses_model: bool = False
    """`--provider none`, which even a class's policy leaves alone."""
    accept_notice: bool = False
    full_screen: bool = False
    is_served: bool = False
    """The student is in a browser, signed in by their code. No editor, file, setting or profile here is theirs."""
    attended: bool = False
    """Whether a person is there. A simulated student needs no diagnosis in the background, and no unasked remark."""
    asks_experience: bool = False
    """Whether a new student is asked if they have programmed before. A script that names both is asked nothing."""
    clock: Callable[[], datetime] = local_time
    uptime: Callable[[], float] | None = None
    """A clock that nobody can set, by which an exam sees `clock` go back. It is left out where `clock` is simulated."""
    services: type[TutorServices] = TutorServices

    @cached_property
    def seat(self) -> str:
        """A short name for this computer and home folder, which tells nothing of either."""
        return f"{zlib.crc32(f'{platform.node()} {self.home}'.encode(errors='replace')):08x}"

    def change_settings(self, **changes: object) -> None:
        """Save settings and put them in force. An open session then needs `refresh`."""
        self.settings = load_settings(self.home).replace(**changes)
        if changes.get("language") and self.settings.language:
            self.say = Translator(self.settings.language)
        if "connection" in changes:
            self.connection, self.refuses_model = resolve(self.settings.connection), False
        save_settings(self.home, self.settings)

    def course(self, name: str, profile: Profile) -> Course:
        """Load a course by a built-in name, a folder, or the id of one that this student has had before."""
        link = link_if_joined(profile)
        if link and name == link.course_id:
            name = link.course
        elif name in profile.data.courses and not (Path(name) / "course.toml").is_file():
            name = name if name in _built_in() else profile.data.courses[name]
        return load_course(find_course(name))

    def check_course(self, name: str, students: list[Profile]) -> None:
        """Raise what `course` would, before it is known which of these students is asking."""
        if student := next((student for student in students if name in student.data.courses), None):
            self.course(name, student)
        else:
            load_course(find_course(name))

    def usual_course(self, profile: Profile) -> str | None:
        """Where a returning student goes without being asked: their last course, else their class's."""
        link, last = link_if_joined(profile), profile.data.last_course
        if last and not (link and link.course_id == last):
            return next((listing.name for listing in self.listings(profile) if listing.id == last), None)
        return link.course_id if link else None

    def listings(self, profile: Profile) -> list[CourseListing]:
        """The class's course, the built-in ones, and any other that the student has opened and that is still there."""
        link, locale = link_if_joined(profile), self.say.locale
        listings: dict[str, CourseListing] = {}
        for name in [*([link.course] if link else []), *profile.data.courses.values(), *_built_in()]:
            try:
                file = read_course_file(find_course(name))
            except EscolaError:
                continue
            description = pick(file.description, locale) if file.description else ""
            listings.setdefault(file.id, CourseListing(name, file.id, pick(file.title, locale), description))
        return list(listings.values())

    def remember(self, profile: Profile, course: Course) -> Profile:
        """Make a course the one that this student returns to."""
        where = course.folder.name if course.folder in built_in_courses() else str(course.folder)
        return profile.save(last_course=course.id, courses=profile.data.courses | {course.id: where})


def _built_in() -> list[str]:
    return [folder.name for folder in built_in_courses()]
