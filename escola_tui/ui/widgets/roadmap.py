"""The sidebar: every lesson with its status, and how far the student has come."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from textual import getters
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message
from textual.widgets import OptionList, Static

from escola_tui.curriculum.files import pick
from escola_tui.school import progress
from escola_tui.school.planning import assignments, pace, requirements
from escola_tui.school.rules import queue, review
from escola_tui.school.rules.queue import RoadmapEntry, Status
from escola_tui.ui.store import InputSent, Store
from escola_tui.ui.text import Block, beside, lay_out, literal, set_title
from escola_tui.ui.view import View
from escola_tui.ui.widgets.question_list import ExamRow, answered, exam_rows

Shown = Status | Literal["put_off"]
MARKS: dict[Shown, tuple[str, str]] = {
    "done": ("✔", "$success"),
    "put_off": ("◐", "$warning"),
    "placed": ("◇", "$success"),
    "current": ("●", "$primary"),
    "paused": ("‖", "$warning"),
    "planned": ("○", "$muted"),
    "offered": ("+", "$accent"),
}


@dataclass(frozen=True)
class _Row:
    entry: RoadmapEntry
    status: Shown
    title: str
    notes: tuple[str, ...]
    has_added: bool


@dataclass(frozen=True)
class _UnitRow:
    unit: str
    title: str
    done: int
    total: int
    is_open: bool


def progress_bar(done: int, total: int, width: int) -> Content:
    count = f" {done}/{total}"
    room = max(1, width - len(count))
    full = max(min(done, 1), room * done // max(1, total))
    return Content.assemble(("█" * full, "$success"), ("░" * (room - full), "$muted"), count)


class Roadmap(Vertical):
    """The pane that lists the lessons: by unit if the course has units, else in the order of their teaching."""

    lessons = getters.query_one(OptionList)

    class Entered(Message):
        """A lesson was chosen."""

        def __init__(self, entry: RoadmapEntry) -> None:
            super().__init__()
            self.entry = entry

    def __init__(self, store: Store) -> None:
        super().__init__(classes="pane")
        self._store = store
        self._rows: Sequence[_Row | _UnitRow | ExamRow] = []
        self._is_open: dict[str, bool] = {}
        """The units that the student has opened or folded by hand, since the lesson last changed."""
        self._mastered = (0, 0)
        self._current: str | None = None
        self._drawn_at = 0

    def compose(self) -> ComposeResult:
        set_title(self, literal(self._store.say("ui.roadmap")))
        yield OptionList(compact=True)
        yield Static(id="legend")
        yield Static(id="mastered")

    def on_mount(self) -> None:
        self.watch(self._store, "view", self._follow)

    def on_resize(self) -> None:
        if self.size.width != self._drawn_at:
            self._draw()

    def on_descendant_focus(self) -> None:
        # The legend takes the list's last lines.
        self.call_after_refresh(self.lessons.scroll_to_highlight)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_index >= len(self._rows):
            return
        row, say, view = self._rows[event.option_index], self._store.say, self._store.now
        if isinstance(row, ExamRow):
            legend = literal(row.legend)
        elif isinstance(row, _UnitRow):
            on_enter = say("ramp.unit_open" if row.is_open else "ramp.unit_folded")
            legend = literal(f"{say('ramp.unit_count', done=row.done, total=row.total)}\n{on_enter}")
        else:
            name = say("ui.status_put_off" if row.status == "put_off" else f"study.status_{row.status}")
            on_enter = say("ui.enter_added" if row.has_added else f"ui.enter_{row.status}")
            if row.status == "planned" and pace.holds_back(view.context, view.state, row.entry.lesson):
                on_enter = say("in_class.not_open_yet")
            legend = Content.assemble(MARKS[row.status], f" {name}\n", on_enter)
        self.query_one("#legend", Static).update(legend)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        row = self._rows[event.option_index]
        if isinstance(row, ExamRow):
            for command in row.commands:
                self.post_message(InputSent(command))
        elif isinstance(row, _UnitRow):
            self._is_open[row.unit] = not row.is_open
            self._follow(self._store.now)
        else:
            self.post_message(self.Entered(row.entry))

    def _follow(self, view: View) -> None:
        context, state = view.context, view.state
        set_title(self, literal(context.say("sitting.question_list" if view.exam else "ui.roadmap")))
        if view.exam:
            self._show(exam_rows(view.exam, context.say), answered(view.exam))
            return
        assigned = assignments.due_dates(context, state)
        due = {waiting.lesson for waiting in review.due(context, state)}
        if state.lesson_in_view not in (None, self._current):
            self._is_open.clear()
        entries, ceiling = queue.roadmap(context.course, state), pace.ceiling(context, state)
        lessons = [_row(view, entry, entry.lesson in due, assigned, ceiling) for entry in entries]
        self._show(_by_unit(view, lessons, self._is_open, assigned), progress.mastered(context.course, state))

    def _show(self, rows: Sequence[_Row | _UnitRow | ExamRow], mastered: tuple[int, int]) -> None:
        if (rows, mastered) != (self._rows, self._mastered):
            self._rows, self._mastered = rows, mastered
            self._draw()

    def _draw(self) -> None:
        if not (width := self.size.width):
            return
        self._drawn_at, at = width, self.lessons.highlighted or 0
        self.lessons.set_options(_prompt(row, width - 1) for row in self._rows)
        places = {row.entry.lesson: at for at, row in enumerate(self._rows) if isinstance(row, _Row)}
        state = self._store.now.state
        current = state.lesson_in_view
        if state.exam:
            current = f"{state.exam.id} {state.exam.open_question}"
            places = {current: state.exam.question_ids.index(state.exam.open_question)}
        if current != self._current:
            at = places.get(current or "", at)
        self._current = current
        self.lessons.highlighted = min(at, len(self._rows) - 1)
        self.call_after_refresh(self.lessons.scroll_to_highlight)
        self.query_one("#mastered", Static).update(progress_bar(*self._mastered, width - 1))


def _row(view: View, entry: RoadmapEntry, due: bool, assigned: dict[str, date | None], ceiling: str | None) -> _Row:
    say, course, state, notes = view.context.say, view.context.course, view.state, []
    put_off = entry.status == "done" and progress.is_put_off(course, state, entry.lesson)
    status: Shown = "put_off" if put_off else entry.status
    if added := requirements.added_later(course, state, entry.lesson):
        notes.append("+ " + say("ui.added", count=len(added)))
    if entry.injected_for and entry.cause:
        notes.append("↳ " + say(f"study.because_{entry.cause}", title=view.context.title(entry.injected_for)))
    if entry.lesson == ceiling:
        notes.append("▬ " + say("in_class.ceiling"))
    if entry.lesson in assigned:
        day = assigned[entry.lesson]
        late = day is not None and day < view.context.today
        notes.append("⚑ " + say("ui.was_due" if late else "ui.due" if day else "ui.assigned", day=day))
    if state.review and state.review.lesson == entry.lesson:
        notes.append("↻ " + say("ui.in_review"))
    elif due:
        notes.append("↻ " + say("study.review_due"))
    return _Row(entry, status, view.context.title(entry.lesson), tuple(notes), bool(added))


def _by_unit(
    view: View, lessons: list[_Row], is_open: dict[str, bool], assigned: dict[str, date | None]
) -> list[_Row | _UnitRow]:
    """Put the lessons under their units. A folded one still shows those that are under way, queued or assigned."""
    course, state = view.context.course, view.state
    if not course.file.units:
        return [*lessons]
    by_id = {row.entry.lesson: row for row in lessons}
    ordered = [by_id[lesson] for lesson in course.every_lesson if lesson in by_id]
    unit_of = {lesson: unit for unit in course.file.units for lesson in unit.lessons}
    in_view = state.lesson_in_view or queue.head(course, state)
    pressing = {*(stop.lesson for stop in state.queue), *assigned, pace.ceiling(view.context, state)}
    rows: list[_Row | _UnitRow] = []
    for unit, group in itertools.groupby(ordered, key=lambda row: unit_of.get(row.entry.lesson)):
        members = list(group)
        if unit is None:
            rows += members
            continue
        opened = is_open.get(unit.id, in_view in unit.lessons)
        counted = [row.status for row in members if row.status != "offered"]
        done = sum(status in ("done", "placed") for status in counted)
        rows.append(_UnitRow(unit.id, pick(unit.title, view.context.locale), done, len(counted), opened))
        rows += [row for row in members if opened or row.entry.lesson in pressing]
    return rows


def _unit_prompt(row: _UnitRow, width: int) -> Content:
    is_done = row.done == row.total
    title = literal(row.title, "bold $primary" if row.is_open else "$primary")
    if not row.is_open and row.done:
        title += literal(" ✔" if is_done else f" {row.done}/{row.total}", "$success")
    blocks = beside([Block(title)], literal("▾ " if row.is_open else "▸ ", "$primary"))
    return Content("\n").join(line.content for line in lay_out(blocks, width))


def _prompt(row: _Row | _UnitRow | ExamRow, width: int) -> Content:
    if isinstance(row, ExamRow):
        return row.prompt(width)
    if isinstance(row, _UnitRow):
        return _unit_prompt(row, width)
    mark, colour = MARKS[row.status]
    style = {"current": "bold", "planned": "$muted", "offered": "$muted"}.get(row.entry.status, "")
    blocks = [Block(literal(row.title, style))]
    for note in row.notes:
        blocks += beside([Block(literal(note[2:], "$accent"))], literal(note[:2], "$accent"))
    return Content("\n").join(line.content for line in lay_out(beside(blocks, literal(f"{mark} ", colour)), width))
