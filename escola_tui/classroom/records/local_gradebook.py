"""With no class: the profiles of this computer, without their conversations or blocked replies."""

import threading
from datetime import UTC, datetime
from pathlib import Path

from escola_tui.base.errors import DiskFault, EscolaError
from escola_tui.classroom.records.gradebook import Clock, Collected, OnProgress, wall_clock
from escola_tui.classroom.records.register import Student
from escola_tui.classroom.records.summary import Summary
from escola_tui.classroom.records.tally import Account, Calendar, Tally
from escola_tui.classroom.shared.segment import safe_entry
from escola_tui.curriculum.course import Course
from escola_tui.curriculum.loader import find_course, load_course
from escola_tui.school.stored import facts as f
from escola_tui.storage.fact_log import FactLog, LogEntry, in_order
from escola_tui.storage.profiles import all_profiles

_LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)


class LocalGradebook:
    """A `Gradebook` of those who have begun one course here. It writes nothing."""

    def __init__(self, home: Path, course: Course, clock: Clock = wall_clock) -> None:
        self.course = course
        self._home, self._clock = home, clock
        self._known: dict[str, tuple[Student, Tally]] = {}
        self._logs: dict[str, Path] = {}
        self._sizes: dict[str, int] = {}
        self._collecting = threading.Lock()

    def collect(self, on_progress: OnProgress | None = None) -> Collected:
        with self._collecting:
            profiles = [profile for profile in all_profiles(self._home) if self.course.id in profile.course_ids()]
            known, changed, events, problem = {}, set(), 0, None
            for done, profile in enumerate(profiles, 1):
                key = profile.folder.name
                self._logs[key] = FactLog(profile.progress_folder(self.course.id)).path
                tally = self._known[key][1] if key in self._known else Tally()
                try:
                    if (size := self._size(key)) != self._sizes.get(key) or key not in self._known:
                        calendar = Calendar(self._clock(), _LONG_AGO)
                        counted = Account().advanced(self.course, self._whole_log(key), calendar).tally
                        events += max(0, counted.events - tally.events)
                        tally, self._sizes[key] = counted, size
                        changed.add(key)
                except EscolaError as error:
                    problem = error
                known[key] = Student(key=key, name=profile.name), tally
                self._known = self._known | {key: known[key]}
                if on_progress:
                    on_progress(done, len(profiles))
            self._known = known
            return Collected(frozenset(changed), events, problem=problem)

    def summaries(self) -> list[Summary]:
        now = self._clock()
        return [Summary(student, self.course, tally, True, (), now) for student, tally in self._known.values()]

    def entries(self, student: str) -> list[LogEntry]:
        private = f.Said | f.Judged | f.HeldBack | f.Recovered
        return [entry for entry in self._whole_log(student) if not isinstance(entry.fact, private)]

    def _size(self, student: str) -> int:
        try:
            return self._logs[student].stat().st_size
        except OSError as error:
            raise DiskFault(self._logs[student], error) from error

    def _whole_log(self, student: str) -> list[LogEntry]:
        path = self._logs[student]
        try:
            with path.open("rb") as file:
                return in_order(entry for line in file if (entry := safe_entry(line, path)))
        except OSError as error:
            raise DiskFault(path, error) from error


def courses_begun(home: Path) -> list[Course]:
    """Those that somebody has begun on this computer and that can still be found, the most popular first."""
    places: dict[str, list[str]] = {}
    for profile in all_profiles(home):
        for course_id in profile.course_ids():
            places.setdefault(course_id, []).append(profile.data.courses.get(course_id, course_id))
    courses = (_found(course_id, places[course_id]) for course_id in sorted(places, key=lambda c: -len(places[c])))
    return [course for course in courses if course]


def _found(course_id: str, places: list[str]) -> Course | None:
    for place in dict.fromkeys(places):
        try:
            course = load_course(find_course(place))
        except EscolaError:
            continue
        if course.id == course_id:
            return course
    return None
