"""`escola course new`: a small course that works, or a copy of a whole one, to be edited into one's own."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from escola_tui.base.errors import BadInput, DiskFault
from escola_tui.base.files import write_atomically
from escola_tui.base.text import fold
from escola_tui.base.translator import LOCALES, Locale
from escola_tui.classroom.shared.edition import pack
from escola_tui.curriculum.files import FORMAT
from escola_tui.curriculum.loader import built_in_courses, find_course, load_course
from escola_tui.curriculum.task import Language

TEMPLATES = Path(__file__).with_name("templates")
_ID = re.compile(r"""^[ \t]*id[ \t]*=[ \t]*["'][\w-]+["']""", re.MULTILINE)
_LOCALES_LINE = re.compile(r"^locales = .*", re.MULTILINE)


def create_course(folder: Path, language: Language, locales: Sequence[Locale] = LOCALES) -> None:
    """Copy the template, in these locales, into a folder that is new or empty, hidden files such as `.git` aside."""
    _require_empty(folder)
    template = TEMPLATES / language
    unwanted = [locale for locale in LOCALES if locale not in locales]
    for path in sorted(template.rglob("*.*")):
        if path.stem.removeprefix("example-") in unwanted:
            continue
        text = path.read_text(encoding="utf-8").replace('id = "my-course"', f'id = "{_id_for(folder)}"')
        text = _LOCALES_LINE.sub(f"locales = {json.dumps(list(locales))}", text)
        for locale in unwanted:
            text = _without_locale(text, locale)
        write_atomically(folder / path.relative_to(template), text.encode())


def copy_course(folder: Path, id_or_path: str, *, keep_id: bool = False) -> None:
    """Copy a whole course, as the start of one's own.

    Progress is kept by id, so with `keep_id` the copy is a new edition, which a class of the original can be given.
    """
    course = load_course(find_course(id_or_path))
    _require_empty(folder)
    files: dict[str, str] = json.loads(pack(course, FORMAT))
    if not keep_id:
        name = _id_for(folder)
        name = f"my-{name}"[:64] if name == course.id else name
        files["course.toml"] = _ID.sub(f'id = "{name}"', files["course.toml"], count=1)
    # The file that makes it a course goes last, so that a copy cut short is never taken for one.
    for path in sorted(files, key=lambda path: path == "course.toml"):
        write_atomically(folder / path, files[path].encode())


def _without_locale(toml: str, locale: Locale) -> str:
    """Drop a template's `key.LOCALE = …` entries, each of which is one line or a text in triple quotes."""
    return re.sub(rf"(?ms)^\w+\.{locale} = (?:'''.*?'''|[^\n]*)\n", "", toml)


def _require_empty(folder: Path) -> None:
    try:
        if folder.exists() and (not folder.is_dir() or any(not each.name.startswith(".") for each in folder.iterdir())):
            raise BadInput("authoring.not_empty", path=folder)
    except OSError as error:
        raise DiskFault(folder, error) from error


def _id_for(folder: Path) -> str:
    name = "-".join(re.findall(r"[a-z0-9]+", fold(folder.resolve().name)))[:60] or "my-course"
    # Progress is kept by course id, so a new course must not share one with a built-in course.
    return f"my-{name}" if any(course.name == name for course in built_in_courses()) else name
