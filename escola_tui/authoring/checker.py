"""`escola course check`: proves a course sound, or lists all that is wrong with it."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from escola_tui.authoring import behaviour, completeness, giveaways, syllabus
from escola_tui.authoring.runs import Runs
from escola_tui.authoring.subject import Subject
from escola_tui.base.errors import BadInput, Problem
from escola_tui.base.model import closest
from escola_tui.base.translator import Translator
from escola_tui.curriculum.files import CourseFile
from escola_tui.curriculum.loader import Reading, read_course
from escola_tui.curriculum.steps import unclosed_fence
from escola_tui.curriculum.toml_source import TomlSource
from escola_tui.runner.process.runtimes import require

Proof = Callable[[], Iterable[Problem]]
# Told how many proofs are done, of how many.
OnProgress = Callable[[int, int], None]

_MAX_THREADS = 4


@dataclass(frozen=True)
class Report:
    """The size of a course, and what is wrong with it."""

    lessons: int
    exercises: int
    questions: int
    problems: list[Problem]


def check_course(
    folder: Path, say: Translator, *, only: Collection[str] = (), on_progress: OnProgress = lambda done, total: None
) -> Report:
    """Prove a course. With `only`, code is run for those lessons alone; what needs no run is proved for all."""
    reading = read_course(folder)
    problems = list(reading.problems)
    if reading.file and reading.source:
        _known_lessons(only, reading)
        subjects = [
            Subject(lesson, reading.sources[lesson.id], reading.file.language, locale)
            for locale in dict.fromkeys(reading.file.locales)
            for lesson in reading.lessons.values()
        ]
        problems += _by_reading(reading, reading.file, reading.source, subjects)
        require(reading.file.language)
        problems += _by_running([each for each in subjects if not only or each.lesson.id in only], say, on_progress)
    files = [lesson.file for lesson in reading.lessons.values()]
    return Report(
        lessons=len(files),
        exercises=sum(len(file.exercises) for file in files),
        questions=sum(len(file.questions) for file in files),
        problems=_in_order(problems, say),
    )


def _known_lessons(names: Collection[str], reading: Reading) -> None:
    for name in names:
        if name not in reading.lesson_folders:
            meant = closest(name, reading.lesson_folders)
            raise BadInput("course.unknown_lesson_meant" if meant else "course.unknown_lesson", name=name, meant=meant)


def _by_reading(reading: Reading, file: CourseFile, source: TomlSource, subjects: list[Subject]) -> Iterator[Problem]:
    yield from completeness.all_reachable(reading, file, source)
    yield from completeness.locales_complete(file, source, file.locales)
    for lesson in reading.lessons.values():
        yield from completeness.locales_complete(lesson.file, reading.sources[lesson.id], file.locales)
        yield from completeness.steps_match(lesson, reading.sources[lesson.id])
    for subject in subjects:
        if line := unclosed_fence(subject.markdown):
            yield subject.in_page(line, "authoring.unclosed_fence")
        yield from syllabus.constructs_exist(subject)
        yield from syllabus.solutions_obey(subject)
        yield from syllabus.taught_in_order(subject, reading.lessons)


def _by_running(subjects: list[Subject], say: Translator, on_progress: OnProgress) -> list[Problem]:
    runs = Runs()
    proofs = [proof for subject in subjects for proof in _proofs(subject, runs, say)]
    # The work is done by child processes. More of them than cores would only bring each nearer to its time limit.
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS))
    try:
        futures = [pool.submit(lambda proof: list(proof()), proof) for proof in proofs]
        on_progress(0, len(proofs))
        for done, _ in enumerate(as_completed(futures), 1):
            on_progress(done, len(proofs))
        return [problem for future in futures for problem in future.result()]
    finally:
        runs.stop.set()
        pool.shutdown(cancel_futures=True)


def _proofs(subject: Subject, runs: Runs, say: Translator) -> Iterator[Proof]:
    for task in subject.tasks:
        yield partial(behaviour.exercise_holds, subject, task, runs, say)
    for example in subject.examples:
        yield partial(behaviour.example_runs, subject, example, runs, say)
    for question in subject.lesson.file.questions:
        yield partial(behaviour.question_holds, subject, question, runs, say)
    for passage in giveaways.passages(subject):
        yield partial(giveaways.keeps_solutions, subject, passage, runs, say)


def _in_order(problems: list[Problem], say: Translator) -> list[Problem]:
    """Sort by file and line. A fault in what the locales share is found in each of them, and listed once."""
    once = {problem.sentence(say): problem for problem in problems}
    return sorted(once.values(), key=lambda problem: (problem.file, problem.line or 0))
