"""The actions that write the class's work, or the course's plan, to a file."""

from collections.abc import Sequence
from functools import partial

from escola_tui.base.files import write_atomically
from escola_tui.base.threads import in_daemon_thread
from escola_tui.base.translator import Translator
from escola_tui.classroom.bundle import export_student
from escola_tui.classroom.records.register import Student
from escola_tui.classroom.reports import spreadsheets
from escola_tui.classroom.reports.printable.teaching_plan import teaching_plan
from escola_tui.classroom.teacher import typed_values
from escola_tui.ui.screens.picker import Pick
from escola_tui.ui.teacher.actions.context import ActionContext


async def report(context: ActionContext) -> None:
    say, course, summaries = context.say, context.store.book.course, context.store.board.summaries
    kind = await context.pick(
        context.title, [Pick(say(f"teacher.report_{kind}"), kind) for kind in ("xlsx", "csv", "moodle")]
    )
    if kind == "moodle":
        # Who is missing comes first: with nobody known to Moodle, there is no point in asking for the maximum.
        key = await moodle_key(context, [summary.student for summary in summaries])
        await confirm_left_out(context, spreadsheets.moodle_csv(course, summaries, say, key))
        maximum = await context.ask(say("teacher.ask_moodle_maximum"), typed_values.grade_maximum, "100")
        data = spreadsheets.moodle_csv(course, summaries, say, key, maximum).data
    else:
        write = (
            partial(spreadsheets.grid_csv, separator=csv_separator(say)) if kind == "csv" else spreadsheets.grid_xlsx
        )
        data = await context.working("teacher.writing_report", lambda _: write(course, summaries, say))
    file = await context.save_as(say(f"teacher.file_{kind}"), lambda file: write_atomically(file, data))
    await context.offer_to_open(file, say("classroom.written", path=file))


async def plan(context: ActionContext) -> None:
    say, course = context.say, context.store.book.course
    file = await context.save_as(
        say("teacher.file_plan"), lambda file: write_atomically(file, teaching_plan(course, say).encode())
    )
    await context.offer_to_open(file, say("plan.written", path=file))


async def export(context: ActionContext) -> None:
    room, summary = context.room, await context.student()
    entries = await in_daemon_thread(lambda: room.entries(summary.student.key))
    file = await context.save_as(
        context.say("teacher.file_student"),
        lambda file: export_student(room.name, summary, entries, file, room.plan),
        summary.student.name,
    )
    await context.tell(context.say("classroom.exported", name=summary.student.name, path=file))


def csv_separator(say: Translator) -> str:
    """What Excel expects where this language is spoken."""
    return ";" if say.locale == "pt-BR" else ","


async def moodle_key(context: ActionContext, students: Sequence[Student]) -> spreadsheets.MoodleKey | None:
    """Ask by what Moodle knows the students, if the roster has both emails and ids."""
    if not (any(one.email for one in students) and any(one.id for one in students)):
        return None
    keys: tuple[spreadsheets.MoodleKey, ...] = ("email", "id")
    picks = [Pick(context.say(f"classroom.moodle_{key}"), key) for key in keys]
    return await context.pick(context.say("dashboard.ask_moodle_key"), picks)


async def confirm_left_out(context: ActionContext, moodle: spreadsheets.MoodleFile) -> None:
    """Name those whom Moodle would not know, and go on only if the teacher agrees."""
    say = context.say
    if left_out := say.join([student.name for student in moodle.left_out]):
        text = say("classroom.moodle_left_out", column=say(f"classroom.moodle_{moodle.key}"), names=left_out)
        await context.confirm(text, say("ui.save"), careful=False)
