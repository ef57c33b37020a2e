"""Reads a course folder.

A fault that could crash the school or strand a student stops the loading. One that only makes a course worse, such as
a hint in one language or a lesson that nothing leads to, is left to the checker.
"""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from escola_tui.base.errors import BadInput, BrokenFiles, Problem
from escola_tui.base.model import closest
from escola_tui.base.paths import CURRICULA
from escola_tui.curriculum.course import Course, Lesson, Step
from escola_tui.curriculum.files import FORMAT, CourseFile, LessonFile, pick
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
    folder = built_in.get(id_or_path) or Path(os.path.expanduser(id_or_path)).absolute()  # noqa: PTH111
    if folder.name == "course.toml":
        folder = folder.parent
    if os.path.isfile(folder / "course.toml"):  # noqa: PTH113
        return folder
    meant = closest(id_or_path, built_in)
    key = "course.not_found_meant" if meant else "course.not_found"
    raise BadInput(key, name=id_or_path, meant=meant, known=", ".join(built_in))


def read_course_file(folder: Path) -> CourseFile:
    """Only `course.toml`: enough to list a course."""
    file, problems = _course_source(folder).validate(CourseFile)
    if file is None or problems:
        raise BrokenFiles(problems)
    return file


def load_course(folder: Path) -> Course:
    # The patterns of a built-in course are proved before it ships, and trying them all would slow every start.
    reading = read_course(folder, try_patterns=folder.parent != CURRICULA)
    if reading.file is None or reading.problems:
        raise BrokenFiles(reading.problems)
    return Course(folder, reading.file, reading.lessons)


def read_course(folder: Path, *, try_patterns: bool = True) -> Reading:
    """Read a course, going on after a fault so that an author hears of all of them at once."""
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
            _read_lesson(name, reading)
    needed = {need for lesson in reading.lessons.values() for need in lesson.file.requires}
    if reading.source and reading.file:
        needed.update(reading.file.roadmap)
        reading.problems += unknown_lessons(reading.source, "roadmap", reading.file.roadmap, reading.lesson_folders)
        reading.problems += broken_units(reading.file, reading.source, reading.lesson_folders)
    for name in sorted(needed.intersection(reading.lesson_folders) - reading.lessons.keys()):
        if not os.path.lexists(path := folder / "lessons" / name / "lesson.toml"):
            reading.problems.append(Problem(path, "", "course.missing_file"))
    reading.problems += broken_links(reading.lessons, reading.sources, reading.lesson_folders)
    if reading.file and try_patterns:
        from escola_tui.curriculum.format_2 import usable_part

        for name, lesson in reading.lessons.items():
            file, problems = usable_part(reading.file, lesson.file, reading.sources[name])
            reading.lessons[name] = replace(lesson, file=file)
            reading.problems += problems
    return reading


def _course_source(folder: Path) -> TomlSource:
    source = TomlSource.read(folder / "course.toml")
    if isinstance(found := source.data.get("format"), int) and found > FORMAT:
        raise BrokenFiles([source.problem(("format",), "base.newer_data", path=source.path.name, found=found)])
    return source


def _read_lesson(name: str, reading: Reading) -> None:
    folder = reading.folder / "lessons" / name
    try:
        source = TomlSource.read(folder / "lesson.toml")
        file, problems = source.validate(LessonFile)
    except BrokenFiles as error:
        file, problems = None, error.problems
    steps: dict[str, tuple[Step, ...]] = {}
    for locale in reading.file.locales if reading.file else ():
        path = folder / f"{locale}.md"
        try:
            steps[locale] = split_steps(read_text(path), pick(file.title, locale) if file else name)
            if not steps[locale]:
                problems.append(Problem(path, "", "course.no_text"))
        except BrokenFiles as error:
            problems += error.problems
    reading.problems += problems
    if file is not None:
        reading.lessons[name] = Lesson(name, file, steps, folder)
        reading.sources[name] = source
