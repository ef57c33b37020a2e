"""A term's grades as numbers, in a workbook, a CSV or a file for Moodle."""

from collections.abc import Sequence

from escola_tui.base.text import one_line
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.marks import rounded
from escola_tui.classroom.reports.grades.explanation import details_of, figure
from escola_tui.classroom.reports.grades.marking import GradePart, TermGrade
from escola_tui.classroom.reports.spreadsheets import MoodleFile, MoodleKey, moodle_file
from escola_tui.classroom.reports.tables import Cell, Table, table_csv, workbook


def grades_table(grades: Sequence[TermGrade], say: Translator, scale: float | None = None) -> Table:
    """A row for each student. Every grade in it is on `scale`, by default the term's."""
    rows = [_row(grade, say, scale or grade.term.scale) for grade in grades]
    if not rows:
        return [[say("classroom.column_name"), say("classroom.column_id")]]
    shown = [
        at for at, (_, _, always) in enumerate(rows[0]) if always or any(row[at][1] not in (None, "") for row in rows)
    ]
    return [[rows[0][at][0] for at in shown], *([row[at][1] for at in shown] for row in rows)]


def grades_as_text(grades: Sequence[TermGrade], say: Translator, scale: float | None = None) -> list[list[str]]:
    """The table for a screen: the names, the grade and the grade of each part, with a mark on an override."""
    if not grades:
        return [[say("classroom.no_students")]]
    scale = scale or grades[0].term.scale
    headers = [say("classroom.column_name"), say("grades.column_grade", scale=figure(scale, say))]
    rows = [[*headers, say("grades.column_exercises"), *(exam.name for exam in grades[0].exams), ""]]
    for grade in grades:
        notes = [say("grades.left")] if grade.has_left else []
        notes += [say("grades.by_hand", reason=one_line(grade.override.reason))] if grade.override else []
        numbers = grade.grade(scale), *_parts(grade, scale)
        rows.append([grade.student.name, *(figure(number, say) for number in numbers), " · ".join(notes)])
    return rows


def grades_csv(grades: Sequence[TermGrade], say: Translator, scale: float | None = None, separator: str = ";") -> bytes:
    """With semicolons and in Portuguese the decimal mark is a comma, or Excel in Brazil would read 7.5 as text."""
    mark = say.decimal_mark if separator == ";" else "."
    return table_csv(grades_table(grades, say, scale), separator, mark).encode("utf-8-sig")


def grades_xlsx(
    grades: Sequence[TermGrade], rules: Sequence[str], say: Translator, scale: float | None = None
) -> bytes:
    """Three sheets: the grades, what each exercise and exam earned, and the rules."""
    details: Table = [[say(f"grades.column_{name}") for name in ("student", "item", "mark", "credit")]]
    for grade in grades:
        credits = [one.credit for one in grade.exercises] + [one.share if one.counts else None for one in grade.exams]
        for (title, mark, _), credit in zip(details_of(grade, say), credits, strict=True):
            details.append([grade.student.name, title, mark, None if credit is None else rounded(credit)])
    stated: Table = [[line] for line in (grades[0].term.name if grades else "", *rules)]
    sheets = {"grades": grades_table(grades, say, scale), "details": details, "rules": stated}
    return workbook({say(f"grades.sheet_{name}"): table for name, table in sheets.items()}, say)


def grades_moodle(
    grades: Sequence[TermGrade], say: Translator, scale: float | None = None, key: MoodleKey | None = None
) -> MoodleFile:
    item = grades[0].term.name if grades else ""
    return moodle_file(item, [(grade.student, grade.grade(scale)) for grade in grades], say, key)


def _exercises(grade: TermGrade) -> GradePart | None:
    return next((part for part in grade.parts if part.kind == "exercises" and grade.has_work), None)


def _parts(grade: TermGrade, scale: float) -> list[float | None]:
    """The grade of the exercises, and of each exam."""
    exercises = _exercises(grade)
    exams = (None if exam.grade is None else rounded(exam.share * scale) for exam in grade.exams)
    return [rounded(exercises.share * scale) if exercises else None, *exams]


def _row(grade: TermGrade, say: Translator, scale: float) -> list[tuple[str, Cell, bool]]:
    """Each column's header and value, and whether it is shown even when it is empty for everyone."""
    student, exercises = grade.student, _exercises(grade)
    names = say("grades.column_exercises"), *(exam.name for exam in grade.exams)
    late = sum(one.late for one in grade.exercises)
    return [
        (say("classroom.column_name"), student.name, True),
        (say("classroom.column_roll"), student.roll, False),
        (say("classroom.column_id"), student.id, True),
        (say("classroom.column_email"), student.email, False),
        (say("grades.column_grade", scale=figure(scale, say)), grade.grade(scale), True),
        *((name, number, True) for name, number in zip(names, _parts(grade, scale), strict=True)),
        (say("grades.column_earned"), rounded(exercises.earned) if exercises else None, True),
        (say("grades.column_possible"), exercises.possible if exercises else None, True),
        (say("grades.column_late"), late or None, False),
        (say("grades.column_computed"), grade.computed(scale) if grade.override else None, False),
        (say("grades.column_reason"), one_line(grade.override.reason) if grade.override else "", False),
        (say("classroom.column_status"), say("grades.left") if grade.has_left else "", False),
    ]
