"""The actions on the roster, the join codes and the reports."""

from collections.abc import Callable
from pathlib import Path

from escola_tui.base.files import write_atomically
from escola_tui.base.threads import in_daemon_thread
from escola_tui.classroom.bundle import export_student
from escola_tui.classroom.reports import spreadsheets
from escola_tui.classroom.roster.slips import slips_html, slips_text
from escola_tui.classroom.teacher import typed_values
from escola_tui.ui.screens.page import Page
from escola_tui.ui.screens.picker import Pick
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
    file = await _save(context, say("teacher.file_codes"), lambda file: write_atomically(file, slips, private=True))
    context.app.notify(say("classroom.slips_written", path=file), timeout=15)


async def replace_code(context: ActionContext) -> None:
    room, student = context.room, (await context.student()).student
    await context.confirm(context.say("teacher.ask_replace", name=student.name), context.say("teacher.replace"))
    await context.store.change(lambda: room.replace_code(student.key))
    _show_code(context, student.key)


async def report(context: ActionContext) -> None:
    say, course, summaries = context.say, context.store.book.course, context.store.board.summaries
    kind = await context.pick(
        context.title, [Pick(say(f"teacher.report_{kind}"), kind) for kind in ("xlsx", "csv", "moodle")]
    )
    if kind == "moodle":
        moodle = spreadsheets.moodle_csv(course, summaries, say)
        data = moodle.data
        if left_out := say.join([student.name for student in moodle.left_out]):
            text = say("classroom.moodle_left_out", column=say(f"classroom.moodle_{moodle.key}"), names=left_out)
            await context.confirm(text, say("ui.save"), careful=False)
    else:
        data = await in_daemon_thread(
            lambda: (spreadsheets.grid_csv if kind == "csv" else spreadsheets.grid_xlsx)(course, summaries, say)
        )
    file = await _save(context, say(f"teacher.file_{kind}"), lambda file: write_atomically(file, data))
    context.app.notify(say("classroom.written", path=file), timeout=10)


async def export(context: ActionContext) -> None:
    room, summary = context.room, await context.student()
    entries = await in_daemon_thread(lambda: room.entries(summary.student.key))
    file = await _save(
        context, context.say("teacher.file_student"), lambda f: export_student(room.name, summary, entries, f)
    )
    context.app.notify(context.say("classroom.exported", name=summary.student.name, path=file), timeout=10)


async def delete(context: ActionContext) -> None:
    room, student = context.room, (await context.student()).student
    await context.confirm(context.say("classroom.ask_delete", name=student.name), context.say("teacher.delete"))
    await context.store.change(lambda: room.delete(student.key))
    context.app.notify(context.say("classroom.deleted", name=student.name))


def _show_code(context: ActionContext, key: str) -> None:
    room = context.room
    slip = slips_text(room.name, room.folder, [student for student in room.students if student.key == key], context.say)
    context.app.push_screen(Page(context.title, [Block(literal(slip))]))


async def _save(context: ActionContext, name: str, write: Callable[[Path], None]) -> Path:
    def parse(text: str) -> Path:
        file = typed_values.file_to_write(text).absolute()
        if context.store.room:
            context.store.room.require_private(file)
        return file

    file = await context.ask(context.say("teacher.ask_file"), parse, name)
    if file.exists():
        await context.confirm(context.say("teacher.ask_overwrite", path=file), context.say("teacher.replace"))
    await in_daemon_thread(lambda: write(file))
    return file
