"""A student's passed exercises and own programs, as files that run without Escola."""

import re
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from escola_tui.base.errors import DiskFault
from escola_tui.base.file_names import portable
from escola_tui.base.files import write_atomically
from escola_tui.base.translator import Translator
from escola_tui.curriculum.course import Course
from escola_tui.curriculum.languages import LANGUAGES
from escola_tui.curriculum.task import Language
from escola_tui.school.rules import programs, running
from escola_tui.school.stored.state import OWN_PROGRAMS, State
from escola_tui.storage.profiles import Profile
from escola_tui.storage.progress_store import ProgressStore
from escola_tui.study.app_context import AppContext
from escola_tui.study.class_context import refuse_during_exam
from escola_tui.study.passed_code import Solved, passed_code

_ES_MODULE = re.compile(r"^\s*(import\s*[\w{*\"']|export\s)|^(?:(?:const|let|var) [^=\n]+= *)?await ", re.MULTILINE)
_JS_TURTLE = re.compile(r"[\"']turtle[\"']")


@dataclass(frozen=True)
class Portfolio:
    """The files of one student in one course, and how many exercises and own programs they hold."""

    files: dict[str, bytes]
    exercises: int
    programs: int


def portfolio_of(app_context: AppContext, profile: Profile, course_name: str) -> Portfolio:
    """Gather a student's work from their log. During an exam it is refused."""
    refuse_during_exam(app_context, profile)
    course = app_context.course(course_name, profile)
    store = ProgressStore(profile.progress_folder(course.id), course)
    solved = passed_code(store.course, store.state, store.log)
    own = sum(bool(code.strip()) for code in store.state.programs.values())
    return Portfolio(portfolio(store.course, store.state, solved, app_context.say), len(solved), own)


def portfolio(course: Course, state: State, solved: dict[str, Solved], say: Translator) -> dict[str, bytes]:
    """The content of each file, by its path: a folder for each lesson, and one for the student's own programs."""
    language = course.file.language
    files: dict[str, bytes] = {}
    for number, lesson in enumerate(course.every_lesson, 1):
        for name in (exercise.id for exercise in course.lessons[lesson].file.exercises if exercise.id in solved):
            task, given = solved[name].task, solved[name].task.cases[0].files
            # An exercise about files gets a folder of its own, with the files that it reads.
            folder = f"{number:02}-{lesson}/{name}" if given else f"{number:02}-{lesson}"
            files |= {f"{folder}/{file}": text.encode() for file, text in given.items()}
            code = f"{solved[name].code.rstrip()}\n\n{_as_comment(task.prompt, language)}"
            files[f"{folder}/{_file_name(name, code, language)}"] = code.encode()
    own = say("workshop.portfolio_programs")
    files |= {f"{own}/{name}": content for name, content in running.kept_files(state, OWN_PROGRAMS).items()}
    for name, code in state.programs.items():
        if programs.is_name(name) and code.strip():
            files[f"{own}/{_file_name(name, code, language)}"] = code.encode()
    if language == "javascript" and any(_JS_TURTLE.search(text.decode(errors="replace")) for text in files.values()):
        from escola_tui.drawing.standalone import javascript_turtle

        files |= {f"node_modules/turtle/{name}": text.encode() for name, text in javascript_turtle().items()}
    return files


def write_portfolio(folder: Path, files: dict[str, bytes]) -> Iterator[Path]:
    """Write the files. One that is already there with other content is set aside first, and its new path is yielded."""
    for name, content in files.items():
        path = folder.joinpath(*map(portable, PurePosixPath(name).parts))
        try:
            if path.is_file() and path.read_bytes() == content:
                continue
            if path.is_file():
                spare = (path.with_name(f"{path.name}.old{number or ''}") for number in range(sys.maxsize))
                yield path.rename(next(candidate for candidate in spare if not candidate.exists()))
        except OSError as error:
            raise DiskFault(path, error) from error
        write_atomically(path, content)


def _file_name(name: str, code: str, language: Language) -> str:
    if language == "javascript" and _ES_MODULE.search(code):
        return f"{name}.mjs"
    # A `random.py` would break every program beside it that imports `random`.
    if language == "python" and name in sys.stdlib_module_names:
        name += "_"
    return name + LANGUAGES[language].suffix


def _as_comment(prompt: str, language: Language) -> str:
    """The prompt goes under the code, so that a first line such as `#!` or `"use strict"` stays first."""
    lines = [part for line in prompt.splitlines() if "```" not in line for part in textwrap.wrap(line, 100) or [""]]
    return "".join(f"{LANGUAGES[language].comment} {line}".rstrip() + "\n" for line in lines)
