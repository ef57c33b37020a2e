"""The sidebar: every lesson with its status, and how far the student has come."""

from dataclasses import dataclass
from typing import Literal

from textual import getters
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message
from textual.widgets import OptionList, Static

from escola_tui.school import progress
from escola_tui.school.rules import queue, review
from escola_tui.school.rules.queue import RoadmapEntry, Status
from escola_tui.ui.store import Store
from escola_tui.ui.text import Block, beside, lay_out, literal
from escola_tui.ui.view import View

Shown = Status | Literal["put_off"]
MARKS: dict[Shown, tuple[str, str]] = {
    "done": ("✔", "$success"),
    "put_off": ("◐", "$warning"),
    "placed": ("◇", "$success"),
    "current": ("●", "$primary"),
    "paused": ("‖", "$warning"),
    "planned": ("○", "$muted"),
}


@dataclass(frozen=True)
class _Row:
    entry: RoadmapEntry
    status: Shown
    title: str
    notes: tuple[str, ...]
    has_added: bool


def progress_bar(done: int, total: int, width: int) -> Content:
    count = f" {done}/{total}"
    room = max(1, width - len(count))
    full = max(min(done, 1), room * done // max(1, total))
    return Content.assemble(("█" * full, "$success"), ("░" * (room - full), "$muted"), count)


class Roadmap(Vertical):
    """The pane that lists the lessons in the order in which they will be taught."""

    lessons = getters.query_one(OptionList)

    class Entered(Message):
        """A lesson was chosen."""

        def __init__(self, entry: RoadmapEntry) -> None:
            super().__init__()
            self.entry = entry

    def __init__(self, store: Store) -> None:
        super().__init__(classes="pane")
        self._store = store
        self._rows: list[_Row] = []
        self._mastered = (0, 0)
        self._current: str | None = None
        self._drawn_at = 0

    def compose(self) -> ComposeResult:
        self.border_title = literal(self._store.say("ui.roadmap"))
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
        if event.option_index < len(self._rows):
            row, say = self._rows[event.option_index], self._store.say
            name = say("ui.status_put_off" if row.status == "put_off" else f"study.status_{row.status}")
            on_enter = say("ui.enter_added" if row.has_added else f"ui.enter_{row.status}")
            legend = Content.assemble(MARKS[row.status], f" {name}\n", on_enter)
            self.query_one("#legend", Static).update(legend)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.post_message(self.Entered(self._rows[event.option_index].entry))

    def _follow(self, view: View) -> None:
        context, state = view.context, view.state
        due = {waiting.lesson for waiting in review.due(context, state)}
        rows = [_row(view, entry, entry.lesson in due) for entry in queue.roadmap(context.course, state)]
        mastered = progress.mastered(context.course, state)
        if (rows, mastered) != (self._rows, self._mastered):
            self._rows, self._mastered = rows, mastered
            self._draw()

    def _draw(self) -> None:
        if not (width := self.size.width):
            return
        self._drawn_at, at = width, self.lessons.highlighted or 0
        self.lessons.set_options(_prompt(row, width - 1) for row in self._rows)
        current = next((row.entry.lesson for row in self._rows if row.entry.status == "current"), None)
        if current and current != self._current:
            at = [row.entry.lesson for row in self._rows].index(current)
        self._current = current
        self.lessons.highlighted = min(at, len(self._rows) - 1)
        self.call_after_refresh(self.lessons.scroll_to_highlight)
        self.query_one("#mastered", Static).update(progress_bar(*self._mastered, width - 1))


def _row(view: View, entry: RoadmapEntry, due: bool) -> _Row:
    say, course, state, notes = view.context.say, view.context.course, view.state, []
    put_off = entry.status == "done" and progress.is_put_off(course, state, entry.lesson)
    status: Shown = "put_off" if put_off else entry.status
    if added := progress.added_later(course, state, entry.lesson):
        notes.append("+ " + say("ui.added", count=len(added)))
    if entry.injected_for and entry.cause:
        notes.append("↳ " + say(f"study.because_{entry.cause}", title=view.context.title(entry.injected_for)))
    if entry.lesson in state.assigned and status != "done":
        day = state.assigned[entry.lesson]
        late = day is not None and day < view.context.today
        notes.append("⚑ " + say("ui.was_due" if late else "ui.due" if day else "ui.assigned", day=day))
    if state.review and state.review.lesson == entry.lesson:
        notes.append("↻ " + say("ui.in_review"))
    elif due:
        notes.append("↻ " + say("study.review_due"))
    return _Row(entry, status, view.context.title(entry.lesson), tuple(notes), bool(added))


def _prompt(row: _Row, width: int) -> Content:
    mark, colour = MARKS[row.status]
    style = {"current": "bold", "planned": "$muted"}.get(row.entry.status, "")
    blocks = [Block(literal(row.title, style))]
    for note in row.notes:
        blocks += beside([Block(literal(note[2:], "$accent"))], literal(note[:2], "$accent"))
    return Content("\n").join(line.content for line in lay_out(beside(blocks, literal(f"{mark} ", colour)), width))
