"""Reads a course folder.

A fault that could crash the school or strand a student stops the loading. One that only makes a course worse, such as
a hint in one language or a lesson that nothing leads to, is left to the checker.
"""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache, partial
from pathlib import Path

from escola_tui.base.errors import BadInput, BrokenFiles, Problem
from escola_tui.base.model import closest
from escola_tui.base.paths import CURRICULA, on_this_drive
from escola_tui.base.text import clean
from escola_tui.curriculum.course import Course, Lesson, Step, UnreadLessonFile
from escola_tui.curriculum.files import FORMAT, CourseFile, LessonFile, LessonHead, pick
from escola_tui.curriculum.links import broken_links, broken_units, unknown_lessons
from escola_tui.curriculum.steps import split_steps
from escola_tui.curriculum.toml_source import TomlSource, read_text


@dataclass
class Reading:
    """All that could be read of a course, and what is wrong in it. Only without problems does it make a `Course`."""

    folder: Path
    source: TomlSource | None = None
    file: CourseFile | None = None
    lesson_folders: list[str] = field(default_factory=list)
    lessons: dict[str, Lesson] = field(default_factory=dict)
    sources: dict[str, TomlSource] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)


def built_in_courses() -> list[Path]:
    return sorted((file.parent for file in CURRICULA.glob("*/course.toml")), reverse=True)


def find_course(id_or_path: str) -> Path:
    """A built-in course by its id, or a folder, or the `course.toml` in one."""
    built_in = {folder.name: folder for folder in built_in_courses()}
    # os.path, because pathlib raises for `~nobody` and for a name too long for the system.
    folder = built_in.get(id_or_path) or Path(on_this_drive(os.path.expanduser(id_or_path))).absolute()  # noqa: PTH111
    if folder.name == "course.toml":
        folder = folder.parent
    if os.path.isfile(folder / "course.toml"):  # noqa: PTH113
        return folder
    meant = closest(id_or_path, built_in)
    key = "course.not_found_meant" if meant else "course.not_found"
    raise BadInput(key, name=id_or_path, meant=meant, known=", ".join(built_in))


def read_course_file(folder: Path) -> CourseFile:
    """Only `course.toml`: enough to list a course."""
    return _course_source(folder).validated(CourseFile)


def load_course(folder: Path) -> Course:
    reading = read_course(folder, is_proved=folder.parent == CURRICULA)
    if reading.file is None or reading.problems:
        raise BrokenFiles(reading.problems)
    return Course(folder, reading.file, reading.lessons)


def read_course(folder: Path, *, is_proved: bool = False) -> Reading:
    """Read a course, going on after a fault so that an author hears of all of them at once.

    A built-in course `is_proved` before it ships. For a quick start, its links and patterns are not tried again, and a
    lesson's steps, questions and exercises are parsed when they are first needed.
    """
    reading = Reading(folder)
    try:
        reading.source = _course_source(folder)
        reading.file, reading.problems = reading.source.validate(CourseFile)
    except BrokenFiles as error:
        reading.problems = error.problems
        if error.problems[0].key == "base.newer_data":
            return reading
    reading.lesson_folders = sorted(path.name for path in folder.glob("lessons/[!._]*/"))
    for name in reading.lesson_folders:
        if os.path.lexists(folder / "lessons" / name / "lesson.toml"):
            _read_lesson(name, reading, is_proved)
    if is_proved:
        return reading
    needed = {need for lesson in reading.lessons.values() for need in lesson.file.requires}
    if reading.source and reading.file:
        needed.update(reading.file.roadmap)
        reading.problems += unknown_lessons(reading.source, "roadmap", reading.file.roadmap, reading.lesson_folders)
        reading.problems += broken_units(reading.file, reading.source, reading.lesson_folders)
    for name in sorted(needed.intersection(reading.lesson_folders) - reading.lessons.keys()):
        if not os.path.lexists(path := folder / "lessons" / name / "lesson.toml"):
            reading.problems.append(Problem(path, "", "course.missing_file"))
    reading.problems += broken_links(reading.lessons, reading.sources, reading.lesson_folders)
    if reading.file:
        from escola_tui.curriculum.format_2 import usable_part

        for name, lesson in reading.lessons.items():
            file, problems = usable_part(reading.file, lesson.file, reading.sources[name])
            reading.lessons[name] = replace(lesson, contents=file)
            reading.problems += problems
    return reading


def _course_source(folder: Path) -> TomlSource:
    source = TomlSource.read(folder / "course.toml")
    if isinstance(found := source.data.get("format"), int) and found > FORMAT:
        raise BrokenFiles([source.problem(("format",), "base.newer_data", path=source.path.name, found=found)])
    return source


def _read_lesson(name: str, reading: Reading, is_proved: bool) -> None:
    folder = reading.folder / "lessons" / name
    locales = reading.file.locales if reading.file else ()
    if is_proved and (unread := _unread(folder / "lesson.toml")):
        titles = {locale: pick(unread.head.title, locale) for locale in locales}
        reading.lessons[name] = Lesson(name, unread, _StepsOnDemand(folder, titles), folder)
        return
    try:
        source = TomlSource.read(folder / "lesson.toml")
        file, problems = source.validate(LessonFile)
    except BrokenFiles as error:
        file, problems = None, error.problems
    titles = {locale: pick(file.title, locale) if file else name for locale in locales}
    steps: Mapping[str, tuple[Step, ...]] = _StepsOnDemand(folder, titles)
    if not is_proved:
        steps = _readable(steps, folder, problems)
    reading.problems += problems
    if file is not None:
        reading.lessons[name] = Lesson(name, _with_stages_started(file), steps, folder)
        reading.sources[name] = source


def _unread(path: Path) -> UnreadLessonFile | None:
    """None if the head of the file doesn't stand on its own, or has a fault. Reading it whole then says which."""
    try:
        return _unread_text(path, path.read_text(encoding="utf-8"))
    except (BrokenFiles, OSError, UnicodeDecodeError):
        return None


# By the text, so never stale. A server's tabs find here what their parent has parsed.
@lru_cache(maxsize=256)
def _unread_text(path: Path, text: str) -> UnreadLessonFile:
    head = TomlSource.parse(path, clean(text.partition("\n[[")[0])).validated(LessonHead)
    return UnreadLessonFile(text, head, cache(partial(_lesson_file, path, text)))


def _lesson_file(path: Path, text: str) -> LessonFile:
    return _with_stages_started(TomlSource.parse(path, clean(text)).validated(LessonFile))


def _with_stages_started(file: LessonFile) -> LessonFile:
    """Give each stage of a project the solution of the one before as its starter. A student gets their own code."""
    solutions = {exercise.id: exercise.solution for exercise in file.exercises}
    exercises = tuple(
        exercise.replace(starter=solutions[exercise.continues])
        if exercise.continues and exercise.continues in solutions and not exercise.starter
        else exercise
        for exercise in file.exercises
    )
    return file.replace(exercises=exercises)


def _readable(
    steps: Mapping[str, tuple[Step, ...]], folder: Path, problems: list[Problem]
) -> dict[str, tuple[Step, ...]]:
    """Read the steps of every locale now, and add what is wrong with them to `problems`."""
    found = {}
    for locale in steps:
        try:
            found[locale] = steps[locale]
            if not found[locale]:
                problems.append(Problem(folder / f"{locale}.md", "", "course.no_text"))
        except BrokenFiles as error:
            problems += error.problems
    return found


class _StepsOnDemand(Mapping[str, tuple[Step, ...]]):
    """A lesson's steps by locale, each file read at its first use."""

    def __init__(self, folder: Path, titles: dict[str, str]) -> None:
        self._folder = folder
        self._titles = titles
        self._steps: dict[str, tuple[Step, ...]] = {}

    def __getitem__(self, locale: str) -> tuple[Step, ...]:
        title = self._titles[locale]
        if locale not in self._steps:
            self._steps[locale] = split_steps(read_text(self._folder / f"{locale}.md"), title)
        return self._steps[locale]

    def __iter__(self) -> Iterator[str]:
        return iter(self._titles)

    def __len__(self) -> int:
        return len(self._titles)
