"""`escola course check`: proves a course sound, or lists all that is wrong with it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from escola_tui.authoring import completeness, generalising, help_file, parameters, syllabus
from escola_tui.authoring.parallel import OnProgress, prove_lessons
from escola_tui.authoring.proved import ProvedLessons
from escola_tui.authoring.subject import Subject
from escola_tui.base import paths
from escola_tui.base.errors import BadInput, Problem
from escola_tui.base.model import closest
from escola_tui.base.translator import Translator
from escola_tui.curriculum.files import CourseFile
from escola_tui.curriculum.loader import Reading, read_course
from escola_tui.curriculum.steps import unclosed_fence
from escola_tui.curriculum.toml_source import TomlSource
from escola_tui.runner.process.runtimes import require

SEEDS = 4


@dataclass(frozen=True)
class Report:
    """The size of a course, and what is wrong with it."""

    lessons: int
    exercises: int
    questions: int
    problems: list[Problem]
    warnings: list[Problem] = field(default_factory=list)
    unchanged: int = 0
    """How many lessons were proved before, and so had no code run."""


def check_course(
    folder: Path,
    say: Translator,
    *,
    only: Collection[str] = (),
    seeds: int = SEEDS,
    cache: Path | None = None,
    on_progress: OnProgress = lambda done, total: None,
) -> Report:
    """Prove a course. What needs no run is always proved for all of it.

    With `only`, code is run for those lessons alone; with a `cache` folder, for those that changed since they passed.
    """
    reading = read_course(folder)
    found, unchanged = list(reading.problems), []
    if reading.file and reading.source:
        _known_lessons(only, reading)
        subjects = _subjects(reading, reading.file)
        found += _by_reading(reading, reading.file, reading.source, subjects)
        require(reading.file.language)
        proved = ProvedLessons(cache, folder, reading.file, seeds) if cache else None
        chosen = [name for name in subjects if not only or name in only]
        unchanged = [name for name in chosen if proved and proved.has(name)]
        to_run = {name: subjects[name] for name in chosen if name not in unchanged}
        for name, problems in prove_lessons(to_run, seeds, say, on_progress):
            found += problems
            # A lesson that was read only in part has had only that part proved.
            if proved and not problems and not reading.problems:
                proved.add(name)
    lenient = () if folder.resolve().parent == paths.CURRICULA else generalising.TABLE_PASSES
    files = [lesson.file for lesson in reading.lessons.values()]
    return Report(
        lessons=len(files),
        exercises=sum(len(file.exercises) for file in files),
        questions=sum(len(file.questions) for file in files),
        problems=_in_order([problem for problem in found if problem.key not in lenient], say),
        warnings=_in_order([problem for problem in found if problem.key in lenient], say),
        unchanged=len(unchanged),
    )


def _known_lessons(names: Collection[str], reading: Reading) -> None:
    for name in names:
        if name not in reading.lesson_folders:
            meant = closest(name, reading.lesson_folders)
            raise BadInput("course.unknown_lesson_meant" if meant else "course.unknown_lesson", name=name, meant=meant)


def _subjects(reading: Reading, file: CourseFile) -> dict[str, list[Subject]]:
    return {
        name: [Subject(lesson, reading.sources[name], file.language, locale) for locale in dict.fromkeys(file.locales)]
        for name, lesson in reading.lessons.items()
    }


def _by_reading(
    reading: Reading, file: CourseFile, source: TomlSource, subjects: dict[str, list[Subject]]
) -> Iterator[Problem]:
    yield from completeness.all_reachable(reading, file, source)
    yield from completeness.locales_complete(file, source, file.locales)
    for lesson in reading.lessons.values():
        yield from completeness.locales_complete(lesson.file, reading.sources[lesson.id], file.locales)
        yield from completeness.steps_match(lesson, reading.sources[lesson.id])
        yield from completeness.worked_examples_complete(reading.sources[lesson.id], file.locales)
        for subject in subjects[lesson.id]:
            for page in subject.pages:
                if line := unclosed_fence(page.markdown):
                    yield page.in_page(line, "authoring.unclosed_fence")
            yield from syllabus.constructs_exist(subject)
            yield from syllabus.solutions_obey(subject)
            yield from syllabus.taught_in_order(subject, reading.lessons)
            yield from generalising.inputs_declared(subject)
            yield from parameters.placeholders_match(subject)
            yield from help_file.help_is_sound(subject, file.locales)


def _in_order(problems: list[Problem], say: Translator) -> list[Problem]:
    """Sort by file and line. A fault in what the locales share is found in each of them, and listed once."""
    once = {problem.sentence(say): problem for problem in problems}
    return sorted(once.values(), key=lambda problem: (problem.file, problem.line or 0))
