"""The actions on the roster and the join codes."""

from escola_tui.base.files import write_atomically
from escola_tui.classroom.roster.slips import slips_html, slips_text
from escola_tui.ui.screens.page import Page
from escola_tui.ui.teacher.action_context import ActionContext
from escola_tui.ui.teacher.roster_import import choose_roster
from escola_tui.ui.text import Block, literal


async def import_roster(context: ActionContext) -> None:
    room, say = context.room, context.say
    file, roster = await choose_roster(context)
    await context.store.change(lambda: room.enrol(roster.people, file))
    context.app.notify(say("teacher.imported", count=len(room.students)))


async def codes(context: ActionContext) -> None:
    room, say, to = context.room, context.say, await context.recipients()
    if to:
        _show_code(context, next(iter(to)))
        return
    slips = slips_html(room.name, room.folder, room.students, say).encode(errors="replace")
    file = await context.save_as(say("teacher.file_codes"), lambda file: write_atomically(file, slips, private=True))
    context.app.notify(say("classroom.slips_written", path=file), timeout=15)


async def replace_code(context: ActionContext) -> None:
    room, student = context.room, (await context.student()).student
    await context.confirm(context.say("teacher.ask_replace", name=student.name), context.say("teacher.replace"))
    await context.store.change(lambda: room.replace_code(student.key))
    _show_code(context, student.key)


async def delete(context: ActionContext) -> None:
    room, student = context.room, (await context.student()).student
    await context.confirm(context.say("classroom.ask_delete", name=student.name), context.say("teacher.delete"))
    await context.store.change(lambda: room.delete(student.key))
    context.app.notify(context.say("classroom.deleted", name=student.name))


def _show_code(context: ActionContext, key: str) -> None:
    room = context.room
    slip = slips_text(room.name, room.folder, [student for student in room.students if student.key == key], context.say)
    context.app.push_screen(Page(context.title, [Block(literal(slip))]))
