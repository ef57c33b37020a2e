"""The actions of `escola class` on who is in the class."""

from argparse import Namespace

from escola_tui.base import paths
from escola_tui.base.errors import BadInput
from escola_tui.base.files import write_atomically
from escola_tui.base.text import one_line
from escola_tui.base.translator import Translator
from escola_tui.classroom.roster.enrolment import Person
from escola_tui.classroom.roster.slips import slips_html, slips_text
from escola_tui.classroom.teacher import transfer as transfers
from escola_tui.classroom.teacher.classes import class_named
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.classroom.teacher.typed_values import file_to_write, line_number
from escola_tui.cli.classroom.class_option import unlocked
from escola_tui.cli.terminal import agrees, at_a_terminal, tell, warn


def import_(room: Classroom, options: Namespace, say: Translator) -> int:
    from escola_tui.cli.classroom.roster_import import import_roster

    return import_roster(room, options, say)


def codes(room: Classroom, options: Namespace, say: Translator) -> None:
    students = [room.student_called(name) for name in options.student or ()] or room.students
    if not students:
        raise BadInput("classroom.no_students")
    if options.html is None:
        tell(slips_text(room.name, room.folder, students, say))
        return
    room.upkeep.require_private(file := file_to_write(options.html))
    write_atomically(file, slips_html(room.name, room.folder, students, say).encode(errors="replace"), private=True)
    tell(say("classroom.slips_written", path=file))


def add(room: Classroom, options: Namespace, say: Translator) -> None:
    (admission,) = room.people.enrol([_person(options.name, options.id or "", options.email or "", options.roll)])
    if admission.change == "same":
        has_left = admission.student.key in room.plan.left()
        raise BadInput(
            "people.add_one_who_left" if has_left else "classroom.already_enrolled", name=admission.student.name
        )
    newest = max(room.everyone, key=lambda student: student.revision)
    tell(slips_text(room.name, room.folder, [newest], say))


def edit(room: Classroom, options: Namespace, say: Translator) -> None:
    student = room.student_called(options.student)
    name = student.name if options.name is None else options.name
    number = student.id if options.id is None else options.id
    email = student.email if options.email is None else options.email
    room.people.correct(student.key, person := _person(name, number, email, options.roll))
    tell(" · ".join(filter(None, (person.name, person.id, person.email))))


def replace_code(room: Classroom, options: Namespace, say: Translator) -> None:
    student = room.people.replace_code(room.student_called(options.student).key)
    tell(say("classroom.code_is_replaced", name=student.name) + "\n")
    tell(slips_text(room.name, room.folder, [student], say))


def delete(room: Classroom, options: Namespace, say: Translator) -> int:
    student = room.student_called(options.student)
    if not options.yes and not at_a_terminal():
        raise BadInput("classroom.delete_needs_yes", name=student.name)
    if not options.yes and not agrees(say("classroom.ask_delete", name=student.name), say):
        tell(say("classroom.nothing_changed"))
        return 1
    room.people.delete(student.key)
    tell(say("classroom.deleted", name=student.name))
    return 0


def left(room: Classroom, options: Namespace, say: Translator) -> None:
    if options.student is not None:
        room.people.mark_left((student := room.student_called(options.student)).key)
        tell(say("people.marked_left", name=student.name))
        return
    for student, departure in room.people.left():
        key = "people.went_to" if departure.to else "people.left_on"
        tell(say(key, name=student.name, day=departure.on, to=departure.to))
    if not room.people.left():
        tell(say("people.nobody_left"))


def back(room: Classroom, options: Namespace, say: Translator) -> None:
    room.people.bring_back((student := room.student_called(options.student)).key)
    tell(say("people.is_back", name=student.name))


def transfer(room: Classroom, options: Namespace, say: Translator) -> None:
    student, target = room.student_called(options.student), unlocked(class_named(paths.home(), options.to), say)
    done = transfers.transfer(room, student.key, target, say)
    tell(done.sentence(target.name, say) + "\n")
    tell(slips_text(target.name, target.folder, [done.student], say))
    if target.problem:
        warn(target.problem.sentence(say))


def require_pin(room: Classroom, options: Namespace, say: Translator) -> None:
    if options.choice is not None:
        room.people.require_at_seats(options.choice == "on")
    tell(say("people.pin_required" if room.people.seat_rule else "people.pin_not_required"))


def reset_pin(room: Classroom, options: Namespace, say: Translator) -> None:
    room.people.reset_pin((student := room.student_called(options.student)).key)
    tell(say("people.pin_reset", name=student.name))


def _person(name: str, number: str, email: str, roll: str | None) -> Person:
    from escola_tui.classroom.roster.person import why_not_a_student

    person = Person(one_line(name), one_line(number), one_line(email), roll=None if roll is None else line_number(roll))
    if flaw := why_not_a_student(person):
        raise flaw
    return person
