"""What a cell's text looks like: an email, an id, a title, a remark or the name of a class."""

import re
from collections.abc import Sequence

from escola_tui.base.text import fold

EMAIL = re.compile(r"[^@\s,;<>]+@[^@\s,;<>]+")
ID = re.compile(r"[A-Za-z]{0,4}-?\d[\d./-]*[A-Za-z]?|\d{4,}[A-Za-z.-]{1,10}\d[\dA-Za-z.-]*")
ROLL = re.compile(r"#?(\d{1,3})(?:[.,]0+|[.º°)]?)")
DATE = re.compile(r"(\d\d?[/.-]\d\d?[/.-](19|20)?\d\d|\d{4}[/-]\d\d[/-]\d\d)([ ,T].*)?")
NAME = re.compile(r"[^\W\d_](?:[^\W\d_]|[ .'’`´-])*")
CLASS_NAME = re.compile(
    r"\d\s*(?:[º°ª]\s*|[oa] )?(?:(?:ano|s[eé]rie)\b[\s-]*[A-Z]?|-?\s*[A-Z])(?:[\s-]+(?:manh[aã]|tarde|noite))?",
    re.IGNORECASE,
)
# These are matched without case or accents.
_TITLE = re.compile(
    r"^#|: |:$|\b(turmas?|class|classe|lista|list|roster|alun[oa]s|estudantes|students|escola|colegio|school|curso"
    r"|course|disciplina|prof|professora?|teacher|chamada|relacao|relatorio|report|export(ed|ado)?|ano|serie|semestre"
    r"|periodo|period|grade|programacao|programming|informatica|computacao|20\d\d)\b"
)
_NO_VALUE = re.compile(r"[-–—?.]*|#?n/?[ad]|null|none|nan|(nao|sem) .*|anonymous|anonim[oa]")
_REMARK = re.compile(
    r"#|```|(sub)?total\b|.*: |(gerad|emitid|impress|exportad)[oa] |(generated|printed|exported)\b|(pagina|page) \d"
    r"|(points( possible)?|pontos( possiveis)?|date|data|media|average|class average|media da turma|fim|end)$"
    r"|\(?\d+ (alunos|students|rows|linhas|registros)|[-=_*]{3,}$|assinatura\b|legenda\b"
)
_CLASS_FILLERS = {"turma", "class", "classe", "section", "ano", "serie", "sala"}


def is_title(text: str) -> bool:
    return bool(_TITLE.search(fold(text))) and not EMAIL.search(text)


def is_remark(text: str) -> bool:
    """Whether it is a total, a date of printing, a gradebook's row of points or the like."""
    # `#3` is a number, and `#REF!` a formula that broke where a name was.
    return bool(_REMARK.match(fold(text))) and not re.fullmatch(r"#(\d+|[A-Z/0]+[!?]|N/[AD])", text)


def value_of(cell: str) -> str:
    """The cell, or nothing if it only says that there is nothing: "-", "N/A", "não tem"."""
    return "" if _NO_VALUE.fullmatch(fold(cell)) else cell


def mostly(pattern: re.Pattern[str], cells: Sequence[str]) -> bool:
    return 2 * sum(bool(pattern.fullmatch(cell)) for cell in cells) > len(cells)


def class_key(name: str) -> str:
    """The same for "1B", "1º b" and "Turma 1ª série B"."""
    text = fold(re.sub("[º°ª]", " ", name))
    text = re.sub(r"(?<=\d)(o\b|a(?= serie))", " ", text)
    words = [word.lstrip("0") or "0" for word in re.findall(r"\d+|[^\W\d_]+", text)]
    return " ".join(word for word in words if word not in _CLASS_FILLERS) or text


def classes_called(wanted: str, names: Sequence[str]) -> list[str]:
    """The names that are `wanted`, or else those that contain it or that it contains: "1B" finds "1ª B manhã"."""
    key = class_key(wanted)
    if same := [name for name in names if class_key(name) == key]:
        return same
    return [name for name in names if _contains(key, class_key(name)) or _contains(class_key(name), key)]


def _contains(whole: str, part: str) -> bool:
    # A lone "a" or "1" is in too many names to mean anything.
    return len(part) > 2 and f" {part} " in f" {whole} "
