"""The actions that write the class's work to a file."""

from escola_tui.base.files import write_atomically
from escola_tui.base.threads import in_daemon_thread
from escola_tui.classroom.bundle import export_student
from escola_tui.classroom.reports import spreadsheets
from escola_tui.classroom.teacher import typed_values
from escola_tui.ui.screens.picker import Pick
from escola_tui.ui.teacher.action_context import ActionContext


async def report(context: ActionContext) -> None:
    say, course, summaries = context.say, context.store.book.course, context.store.board.summaries
    kind = await context.pick(
        context.title, [Pick(say(f"teacher.report_{kind}"), kind) for kind in ("xlsx", "csv", "moodle")]
    )
    if kind == "moodle":
        data = await _moodle_grades(context)
    else:
        write = spreadsheets.grid_csv if kind == "csv" else spreadsheets.grid_xlsx
        data = await in_daemon_thread(lambda: write(course, summaries, say))
    file = await context.save_as(say(f"teacher.file_{kind}"), lambda file: write_atomically(file, data))
    context.app.notify(say("classroom.written", path=file), timeout=10)


async def export(context: ActionContext) -> None:
    room, summary = context.room, await context.student()
    entries = await in_daemon_thread(lambda: room.entries(summary.student.key))
    name = context.say("teacher.file_student")
    file = await context.save_as(name, lambda file: export_student(room.name, summary, entries, file))
    context.app.notify(context.say("classroom.exported", name=summary.student.name, path=file), timeout=10)


async def _moodle_grades(context: ActionContext) -> bytes:
    say, course, summaries = context.say, context.store.book.course, context.store.board.summaries
    # Who is missing comes first: with nobody known to Moodle, there is no point in asking for the maximum.
    trial = spreadsheets.moodle_csv(course, summaries, say)
    if left_out := say.join([student.name for student in trial.left_out]):
        text = say("classroom.moodle_left_out", column=say(f"classroom.moodle_{trial.key}"), names=left_out)
        await context.confirm(text, say("ui.save"), careful=False)
    maximum = await context.ask(say("teacher.ask_moodle_maximum"), typed_values.grade_maximum, "100")
    return spreadsheets.moodle_csv(course, summaries, say, maximum=maximum).data
