"""The actions on who is in the class, and on their codes."""

import tempfile
from pathlib import Path

from escola_tui.base.errors import BadInput
from escola_tui.base.files import write_atomically
from escola_tui.base.text import one_line
from escola_tui.classroom.records.register import Student
from escola_tui.classroom.roster.enrolment import Person
from escola_tui.classroom.roster.person import why_not_a_student
from escola_tui.classroom.roster.reader import Roster
from escola_tui.classroom.roster.slips import slips_html, slips_text
from escola_tui.classroom.teacher import transfer as transfers
from escola_tui.classroom.teacher import typed_values
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.ui.screens.picker import Pick
from escola_tui.ui.teacher.actions.audience import choose_audience, class_pick
from escola_tui.ui.teacher.actions.context import ActionContext
from escola_tui.ui.teacher.actions.roster_import import choose_roster, settle_roster
from escola_tui.ui.teacher.dialogs.long_text import AreaRow, LongForm
from escola_tui.ui.teacher.dialogs.rows import TextRow
from escola_tui.ui.teacher.wording import day_text


class _PersonRows:
    """A student's details in a form."""

    def __init__(self, context: ActionContext, student: Student | None) -> None:
        optional = context.say("forms.optional")
        self._name = TextRow("forms.name", one_line, student.name if student else "")
        self._id = TextRow("forms.id", one_line, student.id if student else "", optional)
        self._email = TextRow("forms.email", one_line, student.email if student else "", optional)
        roll = student.roll_text if student else ""
        self._roll = TextRow(
            "forms.roll", lambda text: typed_values.line_number(text) if text else None, roll, optional
        )
        self.all = self._name, self._id, self._email, self._roll

    def person(self) -> Person:
        person = Person(self._name.value, self._id.value, self._email.value, roll=self._roll.value)
        if flaw := why_not_a_student(person):
            raise flaw
        return person


async def import_roster(context: ActionContext) -> None:
    await _enrol(context, *await choose_roster(context))


async def paste_names(context: ActionContext) -> None:
    """Read what is typed or pasted as a roster's file would be, so that columns copied from a spreadsheet work too."""
    say, names = context.say, AreaRow("forms.names")

    async def save() -> None:
        if not names.value.strip():
            raise BadInput("forms.needs_names")
        with tempfile.TemporaryDirectory(prefix="escola-") as folder:
            file = Path(folder, say("teacher.file_pasted"))
            write_atomically(file, names.value.encode(errors="replace"), private=True)
            await _enrol(context, file, await settle_roster(context, file))

    await context.show(LongForm(context.title, [names], save, say("teacher.import")))


async def _enrol(context: ActionContext, file: Path, roster: Roster) -> None:
    room = context.room
    await context.store.change(lambda: room.people.enrol(roster.people, file))
    if not context.is_a_first_step:  # There, the codes are the next row.
        context.app.notify(context.say("teacher.imported", count=len(room.students)))


async def add_student(context: ActionContext) -> None:
    room, rows = context.room, _PersonRows(context, None)

    def add() -> Student:
        (admission,) = room.people.enrol([rows.person()])
        if admission.change == "same":
            has_left = admission.student.key in room.plan.left()
            key = "people.add_one_who_left" if has_left else "classroom.already_enrolled"
            raise BadInput(key, name=admission.student.name)
        return max(room.everyone, key=lambda student: student.revision)

    await _show_code(context, room, await context.fill(rows.all, lambda: context.store.change(add)))


async def edit_student(context: ActionContext) -> None:
    room, student = context.room, (await context.student()).student
    rows = _PersonRows(context, student)
    await context.fill(rows.all, lambda: context.store.change(lambda: room.people.correct(student.key, rows.person())))


async def codes(context: ActionContext) -> None:
    context.require_students()
    room, to = context.room, await choose_audience(context, classes=False)
    students = [student for student in room.students if to.students is None or student.key in to.students]
    if to.students and len(students) == 1:
        await _show_code(context, room, students[0])
    else:
        await print_codes(context, students)


async def print_codes(context: ActionContext, students: list[Student] | None = None) -> None:
    room, say = context.room, context.say
    context.require_students()
    slips = slips_html(room.name, room.folder, students or room.students, say).encode(errors="replace")
    file = await context.save_as(say("teacher.file_codes"), lambda file: write_atomically(file, slips, private=True))
    await context.offer_to_open(file, say("classroom.slips_written", path=file))


async def replace_code(context: ActionContext) -> None:
    room, student = context.room, (await context.student()).student
    await context.confirm(context.say("teacher.ask_replace", name=student.name), context.say("teacher.replace"))
    await _show_code(context, room, await context.store.change(lambda: room.people.replace_code(student.key)))


async def reset_pin(context: ActionContext) -> None:
    room, student = context.room, (await context.student()).student
    await context.confirm(context.say("teacher.ask_reset_pin", name=student.name), context.say("teacher.key_confirm"))
    await context.store.change(lambda: room.people.reset_pin(student.key))
    context.app.notify(context.say("people.pin_reset", name=student.name), timeout=10)


async def transfer(context: ActionContext) -> None:
    say, room = context.say, context.room
    if not (others := context.navigation.classes.others(room)):
        raise BadInput("teacher.no_other_class")
    student = (await context.student()).student
    known = await context.pick(say("teacher.transfer_to", name=student.name), [class_pick(one) for one in others])
    target = await context.unlocked(known)
    await context.confirm(say("teacher.ask_transfer", name=student.name, to=target.name), say("teacher.transfer"))
    done = await context.working("teacher.transferring", lambda _: transfers.transfer(room, student.key, target, say))
    await context.store.show_change()
    problem = f" {target.problem.sentence(say)}" if target.problem else ""
    await _show_code(context, target, done.student, f"{done.sentence(target.name, say)}{problem}\n\n")


async def mark_left(context: ActionContext) -> None:
    room, student = context.room, (await context.student()).student
    await context.confirm(context.say("teacher.ask_left", name=student.name), context.say("teacher.key_confirm"))
    await context.store.change(lambda: room.people.mark_left(student.key))
    context.app.notify(context.say("people.marked_left", name=student.name), timeout=10)


async def bring_back(context: ActionContext) -> None:
    say, room = context.say, context.room
    if not (left := room.people.left()):
        raise BadInput("people.nobody_left")
    picks = [Pick(student.name, student, f"{gone.to[:20]} {day_text(gone.on, say)}") for student, gone in left]
    student = await context.pick(context.title, picks)
    await context.store.change(lambda: room.people.bring_back(student.key))
    context.app.notify(say("people.is_back", name=student.name))


async def delete(context: ActionContext) -> None:
    """Those who have left can be deleted too."""
    say, room = context.say, context.room
    if not room.everyone:
        raise BadInput("classroom.no_students")
    left = room.plan.left()
    picks = [Pick(one.name, one, say("grades.left") if one.key in left else one.id[:20]) for one in room.everyone]
    at = context.student_in_view.student if context.student_in_view else None
    student = await context.pick(f"{context.title} · {say('teacher.who')}", picks, at)
    await context.confirm(say("classroom.ask_delete", name=student.name), say("teacher.delete"))
    await context.store.change(lambda: room.people.delete(student.key))
    context.app.notify(say("classroom.deleted", name=student.name))


async def _show_code(context: ActionContext, room: Classroom, student: Student, before: str = "") -> None:
    await context.tell(before + slips_text(room.name, room.folder, [student], context.say))
