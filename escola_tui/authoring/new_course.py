"""`escola course new`: a small course that works, to be edited into one's own."""

import re
from pathlib import Path

from escola_tui.base.errors import BadInput, DiskFault
from escola_tui.base.files import write_atomically
from escola_tui.base.text import fold
from escola_tui.curriculum.loader import built_in_courses
from escola_tui.curriculum.task import Language

TEMPLATES = Path(__file__).with_name("templates")


def create_course(folder: Path, language: Language) -> None:
    """Copy the template into a folder that is new or empty, hidden files such as `.git` aside."""
    try:
        if folder.exists() and (not folder.is_dir() or any(not each.name.startswith(".") for each in folder.iterdir())):
            raise BadInput("authoring.not_empty", path=folder)
    except OSError as error:
        raise DiskFault(folder, error) from error
    template = TEMPLATES / language
    for path in sorted(template.rglob("*.*")):
        text = path.read_text(encoding="utf-8").replace('id = "my-course"', f'id = "{_id_for(folder)}"')
        write_atomically(folder / path.relative_to(template), text.encode())


def _id_for(folder: Path) -> str:
    name = "-".join(re.findall(r"[a-z0-9]+", fold(folder.resolve().name)))[:60] or "my-course"
    # Progress is kept by course id, so a new course must not share one with a built-in course.
    return f"my-{name}" if any(course.name == name for course in built_in_courses()) else name
