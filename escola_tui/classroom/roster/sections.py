"""The rows of a roster that divide it: a class's heading, and the headers of a further table."""

import re

from escola_tui.base.text import fold
from escola_tui.classroom.roster.headers import header_score, is_name_header
from escola_tui.classroom.roster.sheet import RosterRow
from escola_tui.classroom.roster.words import CLASS_NAME, DATE, EMAIL

_CLASS_HEADING = re.compile(r"(?:turma|class|classe|section)\b[\s:,-]*(?!list|roster|average)(\w.*)", re.IGNORECASE)
_CLASS_LABEL = re.compile(r"\b(?:turma|class)\s*:[\s,]*(\w[^,;|]*)", re.IGNORECASE)
_NUMBERED_HEADING = re.compile(r"\d\. \D+")
_NAME_WORD = re.compile(r"nome|name|alun|student|estudante|discente", re.IGNORECASE)


def class_heading(row: RosterRow) -> str | None:
    """The class that a row such as "Turma 1A", "Turma;1A", "Escola X - Turma: 1A" or "1º ano A" announces."""
    if EMAIL.search(row.text):
        return None
    if found := _CLASS_LABEL.search(row.text):
        return found[1].strip()
    if sum(map(bool, row.cells)) <= 2 and (found := _CLASS_HEADING.fullmatch(row.text)):
        return found[1]
    return row.text if CLASS_NAME.fullmatch(row.text) else None


def is_same_header(row: RosterRow, header: RosterRow) -> bool:
    return len(row.cells) == len(header.cells) and fold(row.text) == fold(header.text)


def is_new_header(row: RosterRow, header: RosterRow) -> bool:
    """Whether a table with other columns starts at this row."""
    if len(row.cells) < 2 or not _NAME_WORD.search(row.text) or DATE.fullmatch(row.cells[0]):
        return False
    score = header_score(row)
    return (score > 2 or (score > 0 and any(map(is_name_header, row.cells)))) and not is_same_header(row, header)


def is_numbered_heading(row: RosterRow, header: RosterRow | None) -> bool:
    """Whether it is a heading such as "3. In-Meeting Activities", alone in a row of a wide table."""
    return (
        header is not None
        and len(header.cells) > 2
        and len(row.cells) == 1
        and bool(_NUMBERED_HEADING.fullmatch(row.text))
    )
