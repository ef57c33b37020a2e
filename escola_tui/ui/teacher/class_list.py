"""The teacher's classes at a glance, and the ways to get a first or another one."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from textual import getters
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Static

from escola_tui.base.errors import EscolaError
from escola_tui.base.text import fold
from escola_tui.base.threads import in_daemon_thread
from escola_tui.classroom.reports.overview import COLUMNS, ClassOverview, overview_of
from escola_tui.classroom.roster.words import class_key
from escola_tui.classroom.teacher.classes import KnownClass
from escola_tui.ui.base_app import BaseApp
from escola_tui.ui.teacher.in_view import ActionRequested
from escola_tui.ui.teacher.open_classes import OpenClasses
from escola_tui.ui.teacher.store import EVERY_SECONDS
from escola_tui.ui.teacher.table import Table, cells
from escola_tui.ui.text import literal, with_code
from escola_tui.ui.widgets.field import Field
from escola_tui.ui.widgets.key_bar import KeyBar

_Row = KnownClass | str
"""A class, or the name of an action."""
_WIDTHS = {"students": 6, "active": 6, "waiting": 8, "overdue": 7, "in_exam": 5}
_STYLES = {"class": "bold", "waiting": "bold $error", "overdue": "$warning", "in_exam": "$success"}


def class_fits(name: str, typed: str) -> bool:
    """Whether what is typed so far may be this class: "1B" fits "1º B manhã"."""
    return fold(typed.strip()) in fold(name) or f" {class_key(typed)}" in f" {class_key(name)}"


@dataclass(frozen=True)
class _Glance:
    overview: ClassOverview | None = None
    problem: EscolaError | None = None


class ClassList(Screen[None]):
    """A row for each class, kept up to date, and then the actions. Typing narrows both."""

    AUTO_FOCUS = "Field"
    BINDINGS = [Binding("up", "move(-1)"), Binding("down", "move(1)"), Binding("escape", "leave")]
    app = getters.app(BaseApp)

    class Picked(Message):
        """A class was chosen."""

        def __init__(self, known: KnownClass) -> None:
            super().__init__()
            self.known = known

    class Left(Message):
        """Esc was pressed with nothing typed."""

    def __init__(self, classes: OpenClasses, actions: list[str], *, can_go_back: bool) -> None:
        super().__init__()
        self._taught, self._actions, self._can_go_back = classes, actions, can_go_back
        self._glances: dict[Path, _Glance] = {}
        self.table = Table[_Row](lambda row: row if isinstance(row, str) else row.path, self._row, self._header)
        self.table.can_focus = False

    def compose(self) -> ComposeResult:
        say, problem = self.app.say, self._taught.problem
        yield Static(literal(say("teacher.your_classes"), "bold"), id="title")
        if problem or not self._taught.known:
            welcome = literal(f"{say('dashboard.welcome')}\n\n", "bold $primary") + literal(say("teacher.welcome"))
            yield Static(with_code(f"! {problem.sentence(say)}", "$warning") if problem else welcome, classes="lead")
        yield Field(placeholder=say("teacher.find_class" if self._taught.known else "ui.type_to_find"))
        yield self.table
        yield Static(classes="caption")
        back = [("escape", say("ui.go_back"))] if self._can_go_back else []
        keys = ("enter", say("actions.key_open_student")), ("down", say("ui.choose")), *back, ("ctrl+q", say("ui.quit"))
        yield KeyBar(*keys, id="footer")

    def on_mount(self) -> None:
        self._draw()
        for known in self._taught.known:  # Each by itself, so that a dead network share holds up no other.
            self.run_worker(self._look_at(known, collecting=False))
            self.run_worker(self.keep_in_touch(known), name="keep_in_touch")

    def on_input_changed(self) -> None:
        self.table.rewind()
        self._draw()

    def on_input_submitted(self) -> None:
        self.on_table_chosen()

    def on_table_chosen(self) -> None:
        if row := self.table.current:
            self.post_message(ActionRequested(row) if isinstance(row, str) else self.Picked(row))

    def on_table_moved(self) -> None:
        say, row, caption = self.app.say, self.table.current, Content("")
        if isinstance(row, str):
            caption = with_code(say(f"actions.about_{row}"), "$muted")
        elif row:
            problem = self._glances.get(row.path, _Glance()).problem
            caption = literal(row.name, "bold") + literal(f" · {row.folder}\n", "$muted")
            caption += (
                with_code(f"! {problem.sentence(say)}", "$warning")
                if problem
                else literal(say("teacher.overview_legend"), "$muted")
            )
        self.query_one(".caption", Static).update(caption)

    def action_move(self, by: int) -> None:
        self.table.action_move(by)

    def action_leave(self) -> None:
        if (field := self.query_one(Field)).value:
            field.clear()
        elif self._can_go_back:
            self.post_message(self.Left())

    async def keep_in_touch(self, known: KnownClass) -> None:
        while True:
            await self._look_at(known, collecting=True)
            await asyncio.sleep(EVERY_SECONDS)

    async def _look_at(self, known: KnownClass, *, collecting: bool) -> None:
        def glance() -> _Glance:
            try:
                room = self._taught.room(known)
                problem = room.collect().problem if collecting else None
                return _Glance(overview_of(room.name, room.summaries(), self.app.say), problem)
            except EscolaError as error:
                return _Glance(problem=error)

        if not self._taught.is_locked(known):
            found = await in_daemon_thread(glance)
            if self.query(Field) and (collecting or known.path not in self._glances):  # It may have closed.
                self._glances[known.path] = found
                self._draw()

    def _draw(self) -> None:
        say, typed = self.app.say, self.query_one(Field).value
        rows: list[_Row] = [known for known in self._taught.known if class_fits(known.name, typed)]
        rows += [action for action in self._actions if fold(typed.strip()) in fold(say(f"actions.do_{action}"))]
        self.table.show(rows, say("ui.nothing_found"))
        self.set_class(not self._taught.known and not typed, "-first-time")

    def _header(self, width: int) -> list[Content]:
        names = [literal(self.app.say(f"teacher.overview_{column}")) for column in COLUMNS]
        return [self._fitted(width, names)] if self._taught.known else []

    def _row(self, row: _Row, width: int) -> Content:
        say = self.app.say
        if isinstance(row, str):
            return literal(say(f"actions.do_{row}"), "$primary")
        glance = self._glances.get(row.path, _Glance())
        texts = glance.overview.cells() if glance.overview else [row.name, *[""] * (len(COLUMNS) - 1)]
        found = {column: literal(text, _STYLES.get(column, "")) for column, text in zip(COLUMNS, texts, strict=True)}
        if self._taught.is_locked(row):
            found["lesson"] = literal(say("teacher.locked"), "$muted")
        if glance.problem:
            found["class"] = literal("! ", "bold $warning") + found["class"]
        return self._fitted(width, list(found.values()))

    def _fitted(self, width: int, texts: list[Content]) -> Content:
        rest = width - sum(_WIDTHS.values()) - 2 * (len(COLUMNS) - 1)
        name = min(26, rest * 9 // 20)
        widths = {"class": name, "lesson": min(36, rest - name), **_WIDTHS}
        return cells(*((text, widths[column]) for column, text in zip(COLUMNS, texts, strict=True)))
