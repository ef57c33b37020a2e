"""The dashboard's dialogs for importing a roster: the file, its sheet, columns and class, and the preview."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import HorizontalGroup

from escola_tui.base.errors import BrokenFiles
from escola_tui.base.threads import in_daemon_thread
from escola_tui.classroom.roster import preview
from escola_tui.classroom.roster.choices import (
    DETAILS,
    BadRows,
    Choices,
    Detail,
    Layout,
    WhichClass,
    WhichColumns,
    WhichSheet,
)
from escola_tui.classroom.roster.reader import Roster, read_roster
from escola_tui.ui.screens.dialog import Confirm, button
from escola_tui.ui.screens.picker import Pick
from escola_tui.ui.teacher.actions.context import ActionContext
from escola_tui.ui.text import Block, literal
from escola_tui.ui.widgets.text_page import TextPage

_Reading = Roster | WhichSheet | WhichClass | BadRows
_NO_COLUMN = -1
_ENDINGS = (".xlsx", ".csv", ".tsv", ".txt", ".xls", ".ods")


class RosterPreview(Confirm):
    """Answers True to import, False to change what is read, and None to give up."""

    def body(self) -> ComposeResult:
        page = TextPage([Block(literal(self._text))])
        page.can_focus = False
        yield page
        with HorizontalGroup(classes="buttons"):
            yield button(self._yes, "yes")
            yield button(self.app.say("roster.change"), "no")
            cancel = button(self.app.say("ui.cancel"), "cancel")
            cancel.action = "screen.close"
            yield cancel


async def choose_roster(context: ActionContext) -> tuple[Path, Roster]:
    """Ask for a file and for whatever it leaves open, until the teacher accepts the preview."""

    def first_reading(file: Path) -> tuple[Path, _Reading]:
        return file, _read(file, Choices(), context.room.name)

    file, reading = await context.choose_file(context.say("teacher.ask_roster"), _ENDINGS, first_reading)
    return file, await _RosterDialogs(context, file).settle(reading)


async def settle_roster(context: ActionContext, file: Path) -> Roster:
    reading = await in_daemon_thread(lambda: _read(file, Choices(), context.room.name))
    return await _RosterDialogs(context, file).settle(reading)


def _read(file: Path, choices: Choices, class_name: str) -> _Reading:
    try:
        return read_roster(file, choices, class_name)
    except (WhichSheet, WhichClass, BadRows) as doubt:
        return doubt


class _RosterDialogs:
    """The questions about one file, and the answers so far."""

    def __init__(self, context: ActionContext, file: Path) -> None:
        self._context, self._say, self._file = context, context.say, file
        self._choices = Choices()

    async def settle(self, reading: _Reading) -> Roster:
        while True:
            match reading:
                case WhichSheet():
                    await self._pick_sheet(reading.sheets)
                case WhichClass():
                    await self._pick_class(reading.sizes)
                case WhichColumns() if not reading.layout.header_row and self._choices.header_row is None:
                    await self._pick_header_row(reading.layout)
                case WhichColumns():
                    await self._pick_column(reading.layout, reading.detail)
                    await self._change(await self._read())
                case BadRows():
                    await self._show_problems(reading)
                    await self._change(reading)
                case Roster():
                    if await self._accepts(reading):
                        return reading
                    await self._change(reading)
            reading = await self._read()

    async def _read(self) -> _Reading:
        return await in_daemon_thread(lambda: _read(self._file, self._choices, self._context.room.name))

    async def _accepts(self, roster: Roster) -> bool:
        context, say = self._context, self._say
        try:
            admissions = context.room.people.preview(roster.people, self._file)
        except BrokenFiles as error:
            await self._show_problems(error)
            return False
        lines = [
            preview.totals(admissions, say),
            # Before the names, or a class's worth of them would push a student who was skipped out of sight.
            *preview.reading_notes(roster, context.room.students, say),
            *preview.skipped_notes(roster, say),
            *preview.left_notes(admissions, context.room.plan.left(), say),
            "",
            *(f"{preview.details_of(one.student, say)} · {preview.change_of(one, say)}" for one in admissions),
        ]
        return await context.show(RosterPreview(context.title, "\n".join(lines), say("teacher.import")))

    async def _show_problems(self, error: BrokenFiles) -> None:
        lines = (replace(problem, file=Path(self._file.name)).sentence(self._say) for problem in error.problems[:50])
        await self._context.confirm("\n".join(lines), self._say("roster.change"), careful=False)

    async def _change(self, reading: _Reading) -> None:
        """Show what is read from the file, and let the teacher change any of it before going on."""
        while isinstance(reading, Roster | BadRows):
            layout = reading.layout
            wanted = await self._context.pick(self._say("roster.what_to_change"), self._menu(reading))
            if wanted == "done":
                return
            if wanted == "header":
                await self._pick_header_row(layout)
            elif wanted == "family":
                family = await self._column(layout, self._say("roster.family_name"), may_be_none=True)
                self._choices = self._choices.with_columns("name", (*layout.used["name"][:1], *family))
            elif wanted == "classes" and isinstance(reading, Roster):
                await self._pick_class(reading.classes)
            elif wanted == "sheets" and isinstance(reading, Roster):
                await self._pick_sheet(reading.sheets)
            else:
                await self._pick_column(layout, next(detail for detail in DETAILS if detail == wanted))
            reading = await self._read()

    def _menu(self, reading: Roster | BadRows) -> list[Pick[str]]:
        say, layout, none = self._say, reading.layout, self._say("roster.no_column")
        picks = [Pick(say("roster.see_preview"), "done")]
        if isinstance(reading, Roster) and len(reading.classes) > 1:
            picks.append(Pick(say("roster.other_class"), "classes", "; ".join(reading.chosen_classes)[:30]))
        if isinstance(reading, Roster) and len(reading.sheets) > 1:
            picks.append(Pick(say("roster.other_sheet"), "sheets", (reading.sheet or "")[:30]))
        for detail in DETAILS:
            picks.append(Pick(say(f"roster.detail_{detail}"), detail, layout.labels(detail)[:45] or none))
            if detail == "name" and layout.used["name"]:
                picks.append(Pick(say("roster.family_name"), "family"))
        return [*picks, Pick(say("roster.header_row"), "header", str(layout.header_row or none))]

    async def _pick_sheet(self, sheets: Sequence[str]) -> None:
        sheet = await self._context.pick(self._say("teacher.which_sheet"), [Pick(name, name) for name in sheets])
        self._choices = Choices(sheet)

    async def _pick_class(self, sizes: Mapping[str, int]) -> None:
        picks = [Pick(name, [name], self._say("roster.rows", count=size)) for name, size in sizes.items()]
        title = self._say("roster.pick_class", name=self._context.room.name)
        picks.append(Pick(self._say("roster.all_classes"), []))
        names = await self._context.pick(title, picks)
        self._choices = self._choices.with_classes(names, all_classes=not names)

    async def _pick_header_row(self, layout: Layout) -> None:
        picks = [Pick(self._say("roster.no_header_row"), 0)]
        picks += [Pick(text, number, str(number)) for number, text in layout.first_rows]
        row = await self._context.pick(self._say("roster.pick_header_row"), picks, layout.header_row)
        self._choices = Choices(self._choices.sheet, row)  # Other headers make other columns.

    async def _pick_column(self, layout: Layout, detail: Detail) -> None:
        positions = await self._column(layout, self._say(f"roster.detail_{detail}"), may_be_none=detail != "name")
        self._choices = self._choices.with_columns(detail, positions)

    async def _column(self, layout: Layout, label: str, *, may_be_none: bool) -> tuple[int, ...]:
        picks = [Pick(column.with_examples, column.position) for column in layout.columns]
        if may_be_none:
            picks.append(Pick(self._say("roster.no_column"), _NO_COLUMN))
        position = await self._context.pick(self._say("roster.pick_column", detail=label), picks)
        return () if position == _NO_COLUMN else (position,)
