"""The actions of `escola class` on what a class works on: the pace, assignments, redos and comments."""

import json
from argparse import Namespace
from collections.abc import Mapping
from datetime import date

from escola_tui.base.errors import BadInput
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.register import Student
from escola_tui.classroom.records.summary import class_progress
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.classroom.teacher.coursework import assignment_id
from escola_tui.classroom.teacher.sending import Uptake
from escola_tui.classroom.teacher.typed_values import due_date, is_off, line_number
from escola_tui.cli.classroom.arguments import recipients
from escola_tui.cli.classroom.code_listing import with_line_numbers
from escola_tui.cli.classroom.reports import collected
from escola_tui.cli.terminal import print_table, tell, warn
from escola_tui.school.stored.directives import Assign, SetAssignment, SetPace


def pace(room: Classroom, options: Namespace, say: Translator) -> None:
    if options.lesson is not None:
        lifted = is_off(options.lesson) and options.lesson not in room.course.lessons
        room.coursework.set_pace(None if lifted else options.lesson, to := recipients(room, options))
        tell(room.sent_sentence(to, say))
    else:
        collected(room, say, thorough=False)
    tell(_pace_sentence(room, room.coursework.pace, say))
    for key, lesson in room.coursework.own_paces().items():
        tell(f"{room.names_of([key], say)} · {_pace_sentence(room, lesson, say)}")
    if options.lesson is None:
        tell_uptake(room.uptake(SetPace), say)


def tell_uptake(uptake: Mapping[Student, Uptake], say: Translator) -> None:
    for kind in ("too_old", "not_heard"):
        if names := [student.name for student, found in uptake.items() if found == kind]:
            tell(say(f"homework.{kind}", names=say.join(names)))


def assign(room: Classroom, options: Namespace, say: Translator) -> None:
    start, due, to = _day(options.start, say), _day(options.due, say), recipients(room, options)
    lessons = room.lessons_called(options.lesson) if options.lesson else ()
    if len(lessons) == 1 and not (start or options.exercise or options.title):
        room.coursework.assign_lesson(lessons[0], due, to)
    else:
        room.coursework.assign(lessons, options.exercise or (), start=start, due=due, to=to, title=options.title or "")
    tell(room.sent_sentence(to, say))
    if waiting := room.coursework.beyond_the_pace_sentence(lessons, say):
        warn(waiting)


def assignments(room: Classroom, options: Namespace, say: Translator) -> None:
    progress = {one.assignment.id: one for one in class_progress(collected(room, say, thorough=False))}
    rows, listed = [[say(f"homework.column_{name}") for name in ("number", "what", "to", "start", "due", "done")]], []
    for number, sent in enumerate(room.coursework.assignments(), 1):
        given = sent.directive
        assert isinstance(given, Assign | SetAssignment)
        found, start = progress.get(assignment_id(sent)), getattr(given, "start", None)
        days = [say("homework.day", day=day) if day else "" for day in (start, given.due)]
        done = found.sentence(say) if found else ""
        rows.append([str(number), room.coursework.describe(sent, say), room.names_of(sent.to, say), *days, done])
        groups = {name: getattr(found, name, []) for name in ("students", "done", "late", "overdue")}
        listed.append(
            {"number": number, "id": assignment_id(sent), "name": rows[-1][1], "start": start, "due": given.due}
            | {"lessons": [given.lesson] if isinstance(given, Assign) else given.lessons, "exercises": sent.exercises}
            | {name: [student.name for student in students] for name, students in groups.items()}
        )
    if options.json:
        print(json.dumps(listed, ensure_ascii=False, default=str))
    elif listed:
        print_table(rows)
    else:
        tell(say("homework.no_assignments"))


def withdraw(room: Classroom, options: Namespace, say: Translator) -> None:
    sent = room.coursework.withdraw(options.assignment)
    tell(say("homework.withdrawn", what=room.coursework.describe(sent, say)))


def reschedule(room: Classroom, options: Namespace, say: Translator) -> None:
    if options.start is None and options.due is None:
        raise BadInput("homework.which_date")
    before = room.coursework.assignment_called(options.assignment).directive
    assert isinstance(before, Assign | SetAssignment)
    start = getattr(before, "start", None) if options.start is None else _day(options.start, say)
    due = before.due if options.due is None else _day(options.due, say)
    tell(room.sent_sentence(room.coursework.reschedule(options.assignment, start, due).to, say))


def redo(room: Classroom, options: Namespace, say: Translator) -> None:
    to = recipients(room, options)
    room.coursework.redo(options.exercise, to, options.note or "", _day(options.due, say))
    tell(room.sent_sentence(to, say))


def code(room: Classroom, options: Namespace, say: Translator) -> None:
    student, exercise = room.student_called(options.student), room.exercise_called(options.exercise)
    collected(room, say)
    tell(with_line_numbers(room.coursework.latest_code(student.key, exercise)))


def comment(room: Classroom, options: Namespace, say: Translator) -> None:
    student, line = room.student_called(options.student), line_number(options.line)
    collected(room, say)
    tell(f"{line:>3} │ {room.coursework.comment(student.key, options.exercise, line, options.text)}")
    tell(room.sent_sentence([student.key], say))


def comments(room: Classroom, options: Namespace, say: Translator) -> None:
    keys = recipients(room, options) or [student.key for student in room.students]
    collected(room, say)
    threads = [(key, *thread) for key in keys for thread in room.coursework.comments(key)]
    for key, remark, answers in threads:
        tell(f"{room.names_of([key], say)} · {room.course.exercise_title(remark.exercise, say.locale)}")
        lines = remark.code.split("\n")
        tell(f"{remark.line:>3} │ {lines[remark.line - 1]}\n      {remark.text}")
        for answer in answers:
            tell(f"      {say('homework.answer', text=answer)}")
    if not threads:
        tell(say("homework.no_comments"))


def _day(typed: str | None, say: Translator) -> date | None:
    return None if typed is None or is_off(typed) else due_date(typed, say)


def _pace_sentence(room: Classroom, lesson: str | None, say: Translator) -> str:
    if lesson is None:
        return say("homework.no_pace")
    known = room.course.lessons.get(lesson)
    return say("homework.pace", lesson=known.title(say.locale) if known else lesson)
