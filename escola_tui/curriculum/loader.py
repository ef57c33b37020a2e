"""Reads a course folder."""

import re
from pathlib import Path
from typing import TypeVar

import tomli
from pydantic import BaseModel, ValidationError

from escola_tui.base.errors import BadInput, BrokenFiles, Problem
from escola_tui.base.files import read_bytes
from escola_tui.base.model import problems_of
from escola_tui.base.paths import CURRICULA
from escola_tui.base.text import clean, decode
from escola_tui.curriculum.course import Course, Lesson, Step
from escola_tui.curriculum.files import CourseFile, LessonFile

MAX_FILE_BYTES = 1024 * 1024
M = TypeVar("M", bound=BaseModel)


def built_in_courses() -> list[Path]:
    return sorted((file.parent for file in CURRICULA.glob("*/course.toml")), reverse=True)


def find_course(id_or_path: str) -> Path:
    built_in = {folder.name: folder for folder in built_in_courses()}
    folder = built_in.get(id_or_path) or Path(id_or_path).expanduser().absolute()
    if not (folder / "course.toml").is_file():
        raise BadInput("course.not_found", name=id_or_path, known=", ".join(built_in))
    return folder


def read_course_file(folder: Path) -> CourseFile:
    """Only `course.toml`: enough to list a course."""
    return _read(folder / "course.toml", CourseFile)


def load_course(folder: Path) -> Course:
    file = read_course_file(folder)
    lessons = {}
    for path in sorted(folder.glob("lessons/*/lesson.toml")):
        steps = {locale: split_steps(_text(path.with_name(f"{locale}.md"))) for locale in file.locales}
        lessons[path.parent.name] = Lesson(path.parent.name, _read(path, LessonFile), steps)
    return Course(folder, file, lessons)


def split_steps(markdown: str) -> tuple[Step, ...]:
    parts = re.split(r"(?m)^## +(.*)\n", clean(markdown))
    return tuple(Step(title, body.strip()) for title, body in zip(parts[1::2], parts[2::2], strict=True))


def _text(path: Path) -> str:
    return decode(read_bytes(path, MAX_FILE_BYTES))


def _read(path: Path, model: type[M]) -> M:
    try:
        return model.model_validate(tomli.loads(_text(path)))
    except tomli.TOMLDecodeError as error:
        raise BrokenFiles([Problem(path, "", "course.bad_toml", {"cause": error.msg}, error.lineno)]) from None
    except ValidationError as error:
        raise BrokenFiles(problems_of(error, model, path)) from None
