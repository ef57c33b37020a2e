"""`escola class import`: the preview, and at a terminal the questions about the sheet, the columns and the class."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from escola_tui.base.errors import BadInput
from escola_tui.base.text import clean, fold, is_yes
from escola_tui.base.translator import Translator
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
    column_letter,
)
from escola_tui.classroom.roster.enrolment import Admission
from escola_tui.classroom.roster.reader import Roster, read_roster
from escola_tui.classroom.roster.table import means_none, position_of
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.classroom.teacher.typed_values import typed_path
from escola_tui.cli.terminal import agrees, at_a_terminal, print_table, tell


def import_roster(room: Classroom, options: Namespace, say: Translator) -> int:
    file, choices = typed_path(options.file), _choices_of(options)
    questions = _RosterQuestions(file, room.name, say) if at_a_terminal() and not options.yes else None
    while True:
        if questions:
            roster, choices = questions.read(choices)
        else:
            roster = read_roster(file, choices, room.name)
        admissions = room.people.preview(roster.people, file)
        _print_preview(room, roster, admissions, say)
        if all(admission.change == "same" for admission in admissions):
            return 0
        if options.yes:
            break
        if questions is None:
            tell(say("roster.only_a_preview"))
            return 0
        answer = fold(_typed(say("roster.ask_or_change", name=room.name)) or "")
        if is_yes(answer):
            break
        if answer not in ("c", "change", "m", "mudar") or (changed := questions.change(roster, choices)) is None:
            tell(say("classroom.nothing_changed"))
            return 0
        choices = changed
    room.people.enrol(roster.people, file)
    tell(say("roster.imported", count=len(room.students)))
    return 0


def _choices_of(options: Namespace) -> Choices:
    columns: dict[Detail, Sequence[int | str]] = {}
    for detail in DETAILS:
        if (given := getattr(options, f"{detail}_column")) is not None:
            columns[detail] = [given] if isinstance(given, str) else given
    if options.header_row is not None and not _is_number(options.header_row):
        raise BadInput("roster.no_such_row", path=options.file, row=options.header_row)
    header_row = None if options.header_row is None else int(options.header_row)
    return Choices(options.sheet, header_row, columns, options.only_class or (), options.all_classes)


def _print_preview(room: Classroom, roster: Roster, admissions: Sequence[Admission], say: Translator) -> None:
    details = (say(f"classroom.column_{name}") for name in ("name", "id", "email"))
    table = [[say("roster.column_row"), say("roster.column_roll"), *details, ""]]
    for admission in admissions:
        student, change = admission.student, preview.change_of(admission, say)
        roll = "" if student.roll is None else str(student.roll)
        table.append([str(admission.person.row), roll, student.name, student.id, student.email, change])
    has_rolls = any(row[1] for row in table[1:])
    print_table(table if has_rolls else [[row[0], *row[2:]] for row in table])
    notes = [*preview.skipped_notes(roster, say), *preview.reading_notes(roster, room.students, say)]
    notes += preview.left_notes(admissions, room.plan.left(), say)
    tell("\n".join([*notes, preview.totals(admissions, say)]))


class _RosterQuestions:
    """Asks what a file leaves open. A question that gets no answer ends the command with the error that raised it."""

    def __init__(self, file: Path, class_name: str, say: Translator) -> None:
        self._file, self._class_name, self._say = file, class_name, say

    def read(self, choices: Choices) -> tuple[Roster, Choices]:
        while True:
            try:
                return read_roster(self._file, choices, self._class_name), choices
            except (WhichSheet, WhichClass, BadRows) as doubt:
                if (answered := self._answer(doubt, choices)) is None:
                    raise
                choices = answered

    def change(self, roster: Roster, choices: Choices) -> Choices | None:
        changed = self._columns(roster.layout, choices)
        if changed and len(roster.classes) > 1 and changed.columns.get("class") == choices.columns.get("class"):
            return self._class(list(roster.classes), changed)
        return changed

    def _answer(self, doubt: WhichSheet | WhichClass | BadRows, choices: Choices) -> Choices | None:
        say = self._say
        if isinstance(doubt, WhichSheet):
            index = self._pick(say("teacher.which_sheet"), doubt.sheets)
            return None if index is None else replace(choices, sheet=doubt.sheets[index])
        if isinstance(doubt, WhichClass):
            return self._class(list(doubt.sizes), choices)
        tell("\n".join(problem.sentence(say) for problem in doubt.problems[:5]))
        if isinstance(doubt, WhichColumns):
            return self._columns(doubt.layout, choices, doubt.detail)
        return self._columns(doubt.layout, choices) if agrees(say("roster.ask_other_columns"), say) else None

    def _class(self, names: Sequence[str], choices: Choices) -> Choices | None:
        index = self._pick(
            self._say("roster.pick_class", name=self._class_name), [*names, self._say("roster.all_classes")]
        )
        if index is None:
            return None
        return (
            choices.with_classes((), all_classes=True) if index == len(names) else choices.with_classes([names[index]])
        )

    def _columns(self, layout: Layout, choices: Choices, in_doubt: Detail | None = None) -> Choices | None:
        say = self._say
        tell("\n".join(f"  {number}: {text}" for number, text in layout.first_rows[:8]))
        rows = {"", "0", *(str(number) for number, _ in layout.first_rows)}
        while (row := _typed(say("roster.ask_header_row", now=layout.header_row))) not in rows:
            if row is None:
                return None
            tell(say("roster.no_such_row", path=self._file.name, row=row))
        if row and int(row) != layout.header_row:
            return Choices(choices.sheet, int(row))  # Other headers make other columns.
        tell(f"{layout.listing()}\n{say('roster.how_to_answer')}")
        for detail in DETAILS:
            if (positions := self._column(layout, detail)) is None:
                return None
            if positions != layout.used[detail] or detail == in_doubt:
                choices = choices.with_columns(detail, positions)
        return choices

    def _column(self, layout: Layout, detail: Detail) -> tuple[int, ...] | None:
        now = "+".join(map(column_letter, layout.used[detail])) or "-"
        while (answer := _typed(f"{self._say(f'roster.detail_{detail}')} [{now}]:")) is not None:
            try:
                chosen = tuple(position_of(name, layout.columns) for name in answer.split("+") if not means_none(name))
            except BadInput as error:
                tell(error.sentence(self._say))
                continue
            positions = chosen if answer else layout.used[detail]
            if positions or detail != "name":
                return positions
            tell(self._say("roster.name_is_needed"))
        return None

    def _pick(self, question: str, options: Sequence[str]) -> int | None:
        tell("\n".join([question, *(f"  {number}) {option}" for number, option in enumerate(options, 1))]))
        while answer := _typed(self._say("roster.ask_number")):
            if _is_number(answer) and 1 <= int(answer) <= len(options):
                return int(answer) - 1
            if fold(answer) in (names := [fold(option) for option in options]):
                return names.index(fold(answer))
        return None


def _typed(prompt: str) -> str | None:
    try:
        return input(f"{clean(prompt)} ").strip()
    except EOFError:
        return None


def _is_number(text: str) -> bool:
    return text.isdecimal() and len(text) < 10
