"""The actions on the roster, the join codes and the reports."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

from escola_tui.base.files import write_atomically
from escola_tui.base.text import one_line
from escola_tui.base.threads import in_daemon_thread
from escola_tui.classroom.bundle import export_student
from escola_tui.classroom.reports import spreadsheets
from escola_tui.classroom.roster.reader import Roster, WhichSheet, read_roster
from escola_tui.classroom.roster.slips import slips_html, slips_text
from escola_tui.classroom.teacher import typed_values
from escola_tui.ui.screens.page import Page
from escola_tui.ui.screens.picker import Pick
from escola_tui.ui.teacher.action_context import Errand
from escola_tui.ui.text import Block, literal


async def import_roster(errand: Errand) -> None:
    room, say = errand.room, errand.say
    file, roster = await _roster(errand)
    admissions = room.preview(roster.people, file)
    changes = Counter(admission.change for admission in admissions)
    preview = [
        say("roster.totals", new=changes["new"], updated=changes["updated"], same=changes["same"]),
        # Before the names, or a class's worth of them would push a student who was skipped out of sight.
        *(say("roster.skipped", row=row.number, text=one_line(row.text)[:70]) for row in roster.skipped),
        "",
        *(
            " · ".join(
                filter(None, (one.student.name, one.student.id, one.student.email, say(f"roster.change_{one.change}")))
            )
            for one in admissions
        ),
    ]
    await errand.confirm("\n".join(preview), say("teacher.import"), careful=False)
    await errand.store.change(lambda: room.enrol(roster.people, file))
    errand.app.notify(say("teacher.imported", count=len(room.students)))


async def codes(errand: Errand) -> None:
    room, say, to = errand.room, errand.say, await errand.recipients()
    if to:
        _show_code(errand, next(iter(to)))
        return
    slips = slips_html(room.name, room.folder, room.students, say).encode(errors="replace")
    file = await _save(errand, say("teacher.file_codes"), lambda file: write_atomically(file, slips, private=True))
    errand.app.notify(say("classroom.slips_written", path=file), timeout=15)


async def replace_code(errand: Errand) -> None:
    room, student = errand.room, (await errand.student()).student
    await errand.confirm(errand.say("teacher.ask_replace", name=student.name), errand.say("teacher.replace"))
    await errand.store.change(lambda: room.replace_code(student.key))
    _show_code(errand, student.key)


async def report(errand: Errand) -> None:
    say, course, summaries = errand.say, errand.store.book.course, errand.store.board.summaries
    kind = await errand.pick(
        errand.title, [Pick(say(f"teacher.report_{kind}"), kind) for kind in ("xlsx", "csv", "moodle")]
    )
    if kind == "moodle":
        moodle = spreadsheets.moodle_csv(course, summaries, say)
        data = moodle.data
        if left_out := say.join([student.name for student in moodle.left_out]):
            text = say("classroom.moodle_left_out", column=say(f"classroom.moodle_{moodle.key}"), names=left_out)
            await errand.confirm(text, say("ui.save"), careful=False)
    else:
        data = await in_daemon_thread(
            lambda: (spreadsheets.grid_csv if kind == "csv" else spreadsheets.grid_xlsx)(course, summaries, say)
        )
    file = await _save(errand, say(f"teacher.file_{kind}"), lambda file: write_atomically(file, data))
    errand.app.notify(say("classroom.written", path=file), timeout=10)


async def export(errand: Errand) -> None:
    room, summary = errand.room, await errand.student()
    entries = await in_daemon_thread(lambda: room.entries(summary.student.key))
    file = await _save(
        errand, errand.say("teacher.file_student"), lambda f: export_student(room.name, summary, entries, f)
    )
    errand.app.notify(errand.say("classroom.exported", name=summary.student.name, path=file), timeout=10)


async def delete(errand: Errand) -> None:
    room, student = errand.room, (await errand.student()).student
    await errand.confirm(errand.say("classroom.ask_delete", name=student.name), errand.say("teacher.delete"))
    await errand.store.change(lambda: room.delete(student.key))
    errand.app.notify(errand.say("classroom.deleted", name=student.name))


async def _roster(errand: Errand) -> tuple[Path, Roster]:
    def parse(text: str) -> tuple[Path, Roster | WhichSheet]:
        file = typed_values.typed_path(text)
        try:
            return file, read_roster(file)
        except WhichSheet as doubt:
            return file, doubt

    file, read = await errand.ask(errand.say("teacher.ask_roster"), parse)
    if isinstance(read, WhichSheet):
        sheet = await errand.pick(errand.say("teacher.which_sheet"), [Pick(name, name) for name in read.sheets])
        read = read_roster(file, sheet)
    return file, read


def _show_code(errand: Errand, key: str) -> None:
    room = errand.room
    slip = slips_text(room.name, room.folder, [student for student in room.students if student.key == key], errand.say)
    errand.app.push_screen(Page(errand.title, [Block(literal(slip))]))


async def _save(errand: Errand, name: str, write: Callable[[Path], None]) -> Path:
    def parse(text: str) -> Path:
        file = typed_values.file_to_write(text).absolute()
        if errand.store.room:
            errand.store.room.require_private(file)
        return file

    file = await errand.ask(errand.say("teacher.ask_file"), parse, name)
    if file.exists():
        await errand.confirm(errand.say("teacher.ask_overwrite", path=file), errand.say("teacher.replace"))
    await in_daemon_thread(lambda: write(file))
    return file
