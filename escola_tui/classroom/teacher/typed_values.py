"""What a teacher types, at the command line or in the dashboard: a path, a date, a maximum, a note."""

import contextlib
import os
import re
from datetime import date, datetime
from pathlib import Path

from escola_tui.base.errors import BadInput
from escola_tui.base.file_names import require_possible
from escola_tui.base.paths import expanded
from escola_tui.base.text import clean, one_line
from escola_tui.base.translator import Translator
from escola_tui.school.stored.limits import MAX_NOTE

MAX_GRADE = 10_000
MAX_CONTACT = 300
MAX_MINUTES = 24 * 60


def typed_path(text: str) -> Path:
    text = text.replace("\0", "")
    # Windows' "Copy as path", and a file dropped on a terminal, come between quotes.
    if len(text) > 2 and text[0] == text[-1] in "\"'":
        text = text[1:-1]
    return expanded(text)


def file_to_write(text: str) -> Path:
    path = typed_path(text)
    require_possible(path)
    if os.path.isdir(path) or not path.name:  # noqa: PTH112 (pathlib raises for a name that is too long)
        raise BadInput("classroom.is_a_folder", path=path)
    # Writing renames a new file into place, which would replace a device, a pipe or a link.
    if os.path.exists(path) and not os.path.isfile(path):  # noqa: PTH110, PTH113
        raise BadInput("classroom.not_a_file", path=path)
    return Path(os.path.realpath(path)) if os.path.islink(path) else path  # noqa: PTH114


def due_date(typed: str, say: Translator, today: date | None = None) -> date:
    """Read a date. In English, 03/04 is March to some and April to others, so only Portuguese takes that form.

    Given `today`, the year may be left out: it is this one or, for a month over six months back, the next.
    """
    if today and say.locale == "pt-BR" and (found := re.fullmatch(r"([0-9]{1,2})/([0-9]{1,2})", typed.strip())):
        day, month = int(found[1]), int(found[2])
        with contextlib.suppress(ValueError):
            return date(today.year + 1 if today.month - month > 6 else today.year, month, day)
    for form in ("%Y-%m-%d", *(("%d/%m/%Y", "%d/%m/%y") if say.locale == "pt-BR" else ())):
        with contextlib.suppress(ValueError):
            return datetime.strptime(typed.strip(), form).date()
    raise BadInput("classroom.bad_date", found=typed)


def grade_maximum(typed: str) -> int:
    typed = typed.strip()
    if not (re.fullmatch(r"[0-9]{1,5}", typed) and 1 <= int(typed) <= MAX_GRADE):
        raise BadInput("classroom.bad_maximum", found=typed[:20], limit=MAX_GRADE)
    return int(typed)


def note_text(typed: str) -> str:
    text = clean(typed).strip()
    if not 0 < len(text) <= MAX_NOTE:
        raise BadInput("classroom.note_too_long" if text else "classroom.note_empty", limit=MAX_NOTE)
    return text


def contact_text(typed: str) -> str:
    """Read the school's contact. Nothing, or `off`, is no contact."""
    text = one_line(typed)
    if len(text) > MAX_CONTACT:
        raise BadInput("classroom.contact_too_long", limit=MAX_CONTACT)
    return "" if text.lower() == "off" else text


def number(typed: str, what: str = "classroom.bad_number") -> float:
    """Read a number that is not negative, with a decimal point or comma. `what` is the sentence for anything else."""
    if not re.fullmatch(r"[0-9]{1,6}([.,][0-9]{1,2})?|[.,][0-9]{1,2}", typed.strip()):
        raise BadInput(what, found=typed[:20], limit=MAX_GRADE)
    return float(typed.strip().replace(",", "."))


def number_text(value: float, say: Translator) -> str:
    """Write a number with the language's own mark, and up to two decimal places."""
    return f"{round(value, 2):g}".replace(".", say.decimal_mark)


def scale(typed: str) -> float:
    return require_scale(number(typed, "terms.bad_scale"))


def require_scale(value: float) -> float:
    if not 0 < value <= MAX_GRADE:
        raise BadInput("terms.bad_scale", found=f"{value:g}", limit=MAX_GRADE)
    return value


def grade(typed: str) -> float | None:
    """Read a grade. `off` is none."""
    return None if is_off(typed) else number(typed)


def percentage(typed: str) -> float:
    """Read `50` or `50%` as 0.5. `0.5` could mean either, so it is refused."""
    value = number(typed.strip().removesuffix("%"), "terms.bad_percentage")
    if value > 100 or (0 < value <= 1 and "%" not in typed):
        raise BadInput("terms.bad_percentage", found=typed[:20])
    return value / 100


def minutes(typed: str) -> int:
    if not re.fullmatch(r"\+?[0-9]{1,5}", typed.strip()) or int(typed.strip()) > MAX_MINUTES:
        raise BadInput("exam.bad_minutes", found=typed[:20], limit=MAX_MINUTES)
    return int(typed.strip())


def weights(typed: str) -> tuple[float, float]:
    """Read the weights of exercises and of exams, as `60:40` or `60/40`."""
    parts = re.split("[:/]", typed)
    if len(parts) != 2:
        raise BadInput("terms.bad_weights")
    exercises, exams = (number(part.strip().removesuffix("%"), "terms.bad_weights") for part in parts)
    return exercises, exams


def line_number(typed: str) -> int:
    """Read a place in a list, counted from 1."""
    if not re.fullmatch(r"0*[1-9][0-9]{0,5}", typed.strip()):
        raise BadInput("homework.bad_count", found=typed[:20])
    return int(typed.strip())


def is_off(typed: str) -> bool:
    return typed.strip().lower() in ("off", "none", "nenhum", "nenhuma")
