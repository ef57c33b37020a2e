"""JSON Lines in, JSON Lines out: what every `--batch` shares."""

import json
import re
import sys
import unicodedata
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from escola_tui.base.errors import BadInput, BrokenFiles, EscolaError, Problem
from escola_tui.base.files import read_bytes
from escola_tui.base.model import closest, problems_of
from escola_tui.base.text import clean, decode
from escola_tui.base.translator import Translator
from escola_tui.curriculum.course import Course
from escola_tui.curriculum.loader import find_course, load_course

M = TypeVar("M", bound=BaseModel)
MAX_MEGABYTES = 128


def run_batch(file: str, model: type[M], handle: Callable[[M], dict[str, object]], say: Translator) -> int:
    """Print each line's `id` with what `handle` makes of it. A bad line is reported, and the rest still go through."""
    status = 0
    # Not `splitlines`: U+2028 and its kin may stand bare inside a JSON string.
    for number, line in enumerate(_read(file).split("\n"), 1):
        line = line.lstrip("\ufeff")  # Files that were joined keep a mark each.
        if not line.strip():
            continue
        try:
            name, record = _parse(line, model, Path(file), number)
            answer = {"id": name, **handle(record)}
        except EscolaError as error:
            place = "" if isinstance(error, BrokenFiles) else f"{file}:{number}: "
            print(clean(place + error.sentence(say)), file=sys.stderr, flush=True)
            status = 2
        else:
            # Half of a surrogate pair has no UTF-8, and this writes it as the JSON escape that it came from.
            print(json.dumps(answer, ensure_ascii=False).encode(errors="backslashreplace").decode(), flush=True)
    return status


def _read(file: str) -> str:
    limit = MAX_MEGABYTES * 1024 * 1024
    data = sys.stdin.buffer.read(limit + 1) if file == "-" else read_bytes(Path(file), limit)
    if len(data) > limit:
        raise BadInput("runner.batch_too_large", limit=MAX_MEGABYTES)
    text = decode(data)
    if _is_one_value(text):
        raise BadInput("cli.batch_not_lines", path=file)
    # Accents are composed, as in a course's files. What is written as an escape stays as it is.
    return re.sub(r"(\\u.{4}|\\.)|[^\\]+", lambda part: part[1] or unicodedata.normalize("NFC", part[0]), text)


def _is_one_value(text: str) -> bool:
    """Whether this is indented JSON, which would otherwise be reported once for each of its lines."""
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return "\n" in text.strip()


def _parse(line: str, model: type[M], file: Path, number: int) -> tuple[object, M]:
    try:
        data = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise BrokenFiles(
            [Problem(file, "", "base.bad_json", {"cause": getattr(error, "msg", error)}, number)]
        ) from None
    if not isinstance(data, dict):
        raise BrokenFiles([Problem(file, "", "runner.batch_not_object", line=number)])
    try:
        return data.get("id"), model.model_validate(data, extra="ignore")
    except ValidationError as error:
        problems = problems_of(error, model, file)
        raise BrokenFiles([Problem(file, it.place, it.key, it.values, number) for it in problems]) from None


@cache
def course_named(id_or_path: str) -> Course:
    """Load a course once, however many rows name it."""
    return load_course(find_course(id_or_path))


def require_exercise(course: Course, exercise: str) -> None:
    if exercise not in course.exercises:
        meant = closest(exercise, course.exercises)
        key = "judge.unknown_exercise_meant" if meant else "judge.unknown_exercise"
        raise BadInput(key, name=exercise, course=course.id, meant=meant)
