"""The actions of `escola class` on who is in the class."""

from argparse import Namespace
from collections import Counter

from escola_tui.base.errors import BadInput
from escola_tui.base.files import write_atomically
from escola_tui.base.text import one_line
from escola_tui.base.translator import Translator
from escola_tui.classroom.roster.enrolment import Admission, Person
from escola_tui.classroom.roster.slips import slips_html, slips_text
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.classroom.teacher.typed_values import file_to_write, typed_path
from escola_tui.cli.questions import agrees, at_a_terminal, print_table, tell

_DETAILS = ("name", "id", "email")


def import_(room: Classroom, options: Namespace, say: Translator) -> int:
    from escola_tui.classroom.roster.reader import read_roster

    file = typed_path(options.file)
    roster = read_roster(file, options.sheet)
    admissions = room.preview(roster.people, file)
    headers = [say("roster.column_row"), *(say(f"classroom.column_{name}") for name in _DETAILS), ""]
    print_table([headers, *(_preview(admission, say) for admission in admissions)])
    for row in roster.skipped:
        tell(say("roster.skipped", row=row.number, text=row.text[:70]))
    changes = Counter(admission.change for admission in admissions)
    tell(say("roster.totals", new=changes["new"], updated=changes["updated"], same=changes["same"]))
    if changes["same"] == len(admissions):
        return 0
    if not options.yes and not agrees(say("roster.ask", name=room.name), say):
        tell(say("classroom.nothing_changed" if at_a_terminal() else "roster.only_a_preview"))
        return 0
    room.enrol(roster.people, file)
    tell(say("roster.imported", count=len(room.students)))
    return 0


def codes(room: Classroom, options: Namespace, say: Translator) -> None:
    students = [room.student_called(name) for name in options.student or ()] or room.students
    if not students:
        raise BadInput("classroom.no_students")
    if options.html is None:
        tell(slips_text(room.name, room.folder, students, say))
        return
    room.require_private(file := file_to_write(options.html))
    write_atomically(file, slips_html(room.name, room.folder, students, say).encode(errors="replace"), private=True)
    tell(say("classroom.slips_written", path=file))


def add(room: Classroom, options: Namespace, say: Translator) -> None:
    (admission,) = room.enrol([_person(options.name, options.id or "", options.email or "")])
    if admission.change == "same":
        raise BadInput("classroom.already_enrolled", name=admission.student.name)
    newest = max(room.students, key=lambda student: student.revision)
    tell(slips_text(room.name, room.folder, [newest], say))


def edit(room: Classroom, options: Namespace, say: Translator) -> None:
    student = room.student_called(options.student)
    details = [getattr(student, name) if (new := getattr(options, name)) is None else new for name in _DETAILS]
    room.correct(student.key, person := _person(*details))
    tell(" · ".join(filter(None, (person.name, person.id, person.email))))


def replace_code(room: Classroom, options: Namespace, say: Translator) -> None:
    student = room.replace_code(room.student_called(options.student).key)
    tell(say("classroom.code_is_replaced", name=student.name) + "\n")
    tell(slips_text(room.name, room.folder, [student], say))


def delete(room: Classroom, options: Namespace, say: Translator) -> int:
    student = room.student_called(options.student)
    if not options.yes and not at_a_terminal():
        raise BadInput("classroom.delete_needs_yes", name=student.name)
    if not options.yes and not agrees(say("classroom.ask_delete", name=student.name), say):
        tell(say("classroom.nothing_changed"))
        return 1
    room.delete(student.key)
    tell(say("classroom.deleted", name=student.name))
    return 0


def _person(name: str, number: str, email: str) -> Person:
    from escola_tui.classroom.roster.reader import flaw_of

    person = Person(one_line(name), one_line(number), one_line(email))
    if flaw := flaw_of(person):
        raise flaw
    return person


def _preview(admission: Admission, say: Translator) -> list[str]:
    student, known = admission.student, admission.known
    before = " · ".join(filter(None, (getattr(known, name) for name in _DETAILS))) if known else ""
    change = say(f"roster.change_{admission.change}", before=before)
    return [str(admission.person.row), student.name, student.id, student.email, change]
