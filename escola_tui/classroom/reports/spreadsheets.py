"""The class on paper: the grid as CSV or xlsx, and a grade file for Moodle."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from escola_tui.base.errors import BadInput
from escola_tui.base.text import one_line
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.register import Student
from escola_tui.classroom.records.summary import Summary
from escola_tui.classroom.reports.statistics import exercises_in_order
from escola_tui.curriculum.course import Course

Cell = str | float | datetime | None
Table = list[list[Cell]]
MoodleKey = Literal["email", "id"]

_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_NOT_IN_XML = re.compile("[\ufffe\uffff]")
_COLOURS = {
    "confirmed": "8FD19E",
    "alone": "C6EFCE",
    "helped": "FFF2B3",
    "guided": "F8D9A0",
    "placed": "DDEBF7",
    "excused": "E7E6E6",
    "deferred": "FFC7CE",
    "tried": "FCE4D6",
    "started": "FCE4D6",
}


@dataclass(frozen=True)
class MoodleFile:
    """A grade file for Moodle, and who is missing from it."""

    data: bytes
    key: MoodleKey
    left_out: list[Student]
    """Moodle refuses the whole file for one user that it doesn't know, so those with no `key` aren't in it."""


def grade(summary: Summary, maximum: int = 100) -> float | None:
    """Return the grade: the required exercises that are passed or in a placed lesson, of those that count.

    Out of 100 it is a whole number, and out of any other `maximum` it is that number, scaled.
    """
    course = summary.course
    marks = [_mark(summary, exercise.id) for lesson in course.order for exercise in course.lessons[lesson].required]
    counted = [mark for mark in marks if mark not in ("excused", "added")]
    if not counted or not summary.tally.events:
        return None
    percent = round(100 * sum(mark in ("alone", "helped", "guided", "placed") for mark in counted) / len(counted))
    whole, hundredths = divmod(percent * maximum, 100)
    return percent * maximum / 100 if hundredths else whole


def exercise_grid(course: Course, summaries: Sequence[Summary], say: Translator) -> Table:
    exercises = exercises_in_order(course)
    headers = ("name", "id", "email", "lesson", "passed", "grade", "heard", "hand")
    table: Table = [
        [*(say(f"classroom.column_{header}") for header in headers), *exercises],
        *(
            [
                *(summary.student.name, summary.student.id, summary.student.email, summary.place(say)),
                *(len(summary.passed), grade(summary), summary.last_heard, one_line(summary.hand or "")),
                *(_word(_mark(summary, exercise), say) for exercise in exercises),
            ]
            for summary in summaries
        ),
    ]
    rolls = [summary.student.roll for summary in summaries]
    if any(roll is not None for roll in rolls):
        column: list[Cell] = [say("classroom.column_roll"), *rolls]
        for row, roll in zip(table, column, strict=True):
            row.insert(1, roll)
    return table


def lesson_grid(course: Course, summaries: Sequence[Summary], say: Translator) -> Table:
    rows: Table = [[s.student.name, *(_word(s.level(lesson), say) for lesson in course.order)] for s in summaries]
    return [[say("classroom.column_name"), *(course.lessons[name].title(say.locale) for name in course.order)], *rows]


def grid_csv(course: Course, summaries: Sequence[Summary], say: Translator, separator: str = ";") -> bytes:
    """Write the grid as CSV. Excel in Brazil expects semicolons, and reads UTF-8 only after a byte order mark."""
    return _csv(exercise_grid(course, summaries, say), separator).encode("utf-8-sig")


def grid_xlsx(course: Course, summaries: Sequence[Summary], say: Translator) -> bytes:
    from openpyxl import Workbook

    book = Workbook()
    book.remove(book.worksheets[0])
    _fill(book.create_sheet(say("classroom.sheet_exercises")), exercise_grid(course, summaries, say), say)
    _fill(book.create_sheet(say("classroom.sheet_lessons")), lesson_grid(course, summaries, say), say)
    book.save(file := io.BytesIO())
    return file.getvalue()


def moodle_csv(
    course: Course, summaries: Sequence[Summary], say: Translator, key: MoodleKey | None = None, maximum: int = 100
) -> MoodleFile:
    """Write the grades for Moodle, by default under whichever of email and id the most students have."""
    keys: tuple[MoodleKey, ...] = (key,) if key else ("email", "id")
    key = max(keys, key=lambda one: len(_identified(summaries, one)))
    if not (known := _identified(summaries, key)):
        raise BadInput("classroom.moodle_needs_ids")
    header: list[Cell] = [say(f"classroom.moodle_{key}"), say("classroom.column_name"), course.title(say.locale)]
    # Moodle scales nothing, and reads a decimal point under any language's decimal mark.
    rows: Table = [[getattr(s.student, key), s.student.name, grade(s, maximum)] for s in known.values()]
    left_out = [summary.student for summary in summaries if summary.student.key not in known]
    return MoodleFile(_csv([header, *rows], ",").encode(), key, left_out)


def _identified(summaries: Sequence[Summary], key: MoodleKey) -> dict[str, Summary]:
    values = [getattr(summary.student, key).casefold() for summary in summaries]
    return {s.student.key: s for s, value in zip(summaries, values, strict=True) if value and values.count(value) == 1}


def _mark(summary: Summary, exercise: str) -> str:
    if outcome := summary.outcomes.get(exercise):
        return "guided" if exercise in summary.tally.guided else outcome
    if exercise in summary.optional:
        return "added"
    if summary.level(summary.course.lesson_of[exercise]) == "placed":
        return "placed"
    return "tried" if exercise in summary.tally.attempts else "none"


def _word(mark: str, say: Translator) -> str:
    return "" if mark == "none" else say(f"classroom.mark_{mark}")


def _csv(table: Table, separator: str) -> str:
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(map(_as_text, row) for row in table)
    return file.getvalue()


def _as_text(cell: Cell) -> str:
    match cell:
        case datetime():
            return f"{cell.astimezone():%Y-%m-%d %H:%M}"
        case str():
            # A spreadsheet that expects another separator starts a cell after each of these too.
            return re.sub(rf"(^|[,;] *)(?=\"?[{re.escape(''.join(_FORMULA_STARTS))}])", r"\1'", cell)
        case _:
            return "" if cell is None else str(cell)


def _fill(sheet: Any, table: Table, say: Translator) -> None:
    from openpyxl.styles import Font, PatternFill

    fills = {_word(mark, say): PatternFill("solid", fgColor=colour) for mark, colour in _COLOURS.items()}
    bold = Font(bold=True)
    for number, row in enumerate(table, 1):
        for column, value in enumerate(row, 1):
            cell = sheet.cell(number, column)
            if isinstance(value, datetime):
                cell.value = value.astimezone().replace(tzinfo=None, microsecond=0)
                cell.number_format = say("classroom.sheet_date_format")
            elif isinstance(value, str) and value:
                cell.value = _NOT_IN_XML.sub("", value)
                # openpyxl takes what starts with `=` for a formula, and Excel would once the cell is edited.
                cell.data_type, cell.number_format = "s", "@"
                cell.quotePrefix = value.startswith(_FORMULA_STARTS)
            elif isinstance(value, int | float):
                cell.value = value
            if number == 1:
                cell.font = bold
            elif column > 1 and value in fills:
                cell.fill = fills[str(value)]
    for column, values in enumerate(zip(*table, strict=True), 1):
        widest = max(len(_as_text(value)) for value in values)
        sheet.column_dimensions[sheet.cell(1, column).column_letter].width = min(widest + 3, 45)
    sheet.freeze_panes = "B2"
    sheet.auto_filter.ref = sheet.dimensions
