"""Finds what a teacher names by typing: a student, a lesson, a range of lessons, an exercise, a term or an exam."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from escola_tui.base.errors import BadInput
from escola_tui.base.model import closest
from escola_tui.base.text import fold, one_line
from escola_tui.classroom.records.plan import Exam, Term
from escola_tui.classroom.records.register import Student, name_key
from escola_tui.curriculum.course import Course
from escola_tui.curriculum.files import AnyExercise

MAX_RECORD_NAME = 60
Named = TypeVar("Named", Term, Exam)


def student_called(students: Sequence[Student], typed: str, left: Sequence[Student] = ()) -> Student:
    """Find a student by id, email, code or name, or by words of the name if they fit only one.

    One who has `left` is found too, unless the same words fit someone who is still in the class.
    """
    wanted = " ".join(name_key(typed).split())

    def exact(among: Sequence[Student]) -> list[Student]:
        return [s for s in among if wanted and wanted in map(name_key, (s.key, s.id, s.email, s.code, s.name))]

    def partial(among: Sequence[Student]) -> list[Student]:
        return [s for s in among if wanted and set(wanted.split()) <= set(name_key(s.name).split())]

    found = exact(students) or exact(left) or partial(students) or partial(left)
    if len(found) > 1:
        choices = "; ".join(f"{s.name} ({s.id or s.email or s.code})" for s in found)
        raise BadInput("classroom.which_student", name=typed, choices=choices)
    if not found:
        raise unknown("classroom.no_student", typed, [student.name for student in students])
    return found[0]


def lesson_called(course: Course, typed: str) -> str:
    """Find a lesson by id, by its title in any language, or by the number that the dashboard gives it."""
    lessons, wanted = course.lessons, fold(one_line(typed))
    if typed in lessons:
        return typed
    found = [name for name in lessons if wanted in map(fold, (name, *lessons[name].file.title.values()))]
    found = found or [name for number, name in enumerate(course.order, 1) if wanted == str(number)]
    if len(found) != 1:
        raise unknown("classroom.no_lesson", typed, found or list(course.every_lesson))
    return found[0]


def lessons_called(course: Course, typed: str) -> tuple[str, ...]:
    """Find one lesson, or `FIRST..LAST` in teaching order."""
    ends = typed.split("..")
    if len(ends) != 2 or any(fold(typed) in map(fold, one.file.title.values()) for one in course.lessons.values()):
        return (lesson_called(course, typed),)
    if not all(end.strip() for end in ends):
        raise BadInput("homework.range_lacks_an_end", found=typed)
    first, last = (lesson_called(course, end) for end in ends)
    start, stop = course.every_lesson.index(first), course.every_lesson.index(last)
    if start > stop:
        raise BadInput("homework.range_backwards", first=first, last=last)
    return course.every_lesson[start : stop + 1]


def exercise_called(course: Course, typed: str, others: Sequence[AnyExercise] = ()) -> AnyExercise:
    """Find an exercise of the course, or one of `others`, by id or by its title in any language."""
    exercises, wanted = dict(course.exercises) | {other.id: other for other in others}, fold(one_line(typed))
    if typed in exercises:
        return exercises[typed]

    def names(exercise: AnyExercise) -> list[str]:
        shown = (course.exercise_title(exercise.id, locale) for locale in course.file.locales)
        return [exercise.id, *(exercise.title or {}).values(), *shown]

    found = [exercise for exercise in exercises.values() if wanted in map(fold, names(exercise))]
    if len(found) > 1:
        raise BadInput("homework.which_exercise", name=typed, choices=", ".join(exercise.id for exercise in found))
    if not found:
        raise unknown("classroom.no_exercise", typed, list(exercises))
    return found[0]


def record_id(name: str) -> str:
    """The id of a term or an exam, which is the same for "1º Bimestre" and "1o bimestre"."""
    return fold(one_line(name).replace("°", "º"))


def record_name(typed: str) -> str:
    if not 0 < len(name := one_line(typed)) <= MAX_RECORD_NAME:
        raise BadInput("terms.bad_name", limit=MAX_RECORD_NAME)
    return name


def record_called(records: Mapping[str, Named], typed: str, area: str) -> Named:
    """Find a term or an exam by name. `area` is that of the sentences."""
    if record := records.get(record_id(typed)):
        return record
    if not records:
        raise BadInput(f"{area}.none_yet", name=typed)
    raise unknown(f"{area}.unknown", typed, [record.name for record in records.values()])


def unknown(key: str, name: str, known: list[str]) -> BadInput:
    meant = closest(name, known)
    return BadInput(f"{key}_meant" if meant else key, name=name, meant=meant, known=", ".join(known))
