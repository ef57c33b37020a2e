"""What every action of the dashboard is made of: questions to the teacher, any of which Esc may end."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from escola_tui.base.errors import BadInput
from escola_tui.base.threads import in_daemon_thread
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.summary import Summary
from escola_tui.classroom.teacher.classroom import Classroom, Recipients
from escola_tui.classroom.teacher.typed_values import file_to_write
from escola_tui.ui.base_app import BaseApp
from escola_tui.ui.screens.dialog import Confirm, Dialog
from escola_tui.ui.screens.picker import Pick, Picker
from escola_tui.ui.teacher.forms import Ask
from escola_tui.ui.teacher.store import TeacherStore
from escola_tui.ui.teacher.tabs import ActionRequested

T = TypeVar("T")


class CalledOff(Exception):
    """The teacher pressed Esc, or said no."""


@dataclass(frozen=True)
class ActionContext:
    """What a dashboard action works with: the app, the class and the row in view."""

    app: BaseApp
    store: TeacherStore
    wanted: ActionRequested

    @property
    def say(self) -> Translator:
        return self.app.say

    @property
    def title(self) -> str:
        return self.say(f"teacher.do_{self.wanted.action}")

    @property
    def room(self) -> Classroom:
        if self.store.room is None:
            raise BadInput("classroom.no_class")
        return self.store.room

    @property
    def in_view(self) -> Summary | None:
        return self.store.board.summary_of(self.wanted.student or "")

    async def show(self, dialog: Dialog[T]) -> T:
        answer = await self.app.push_screen_wait(dialog)
        if answer is None:
            raise CalledOff
        return answer

    async def pick(self, title: str, picks: Sequence[Pick[T]], first: T | None = None) -> T:
        return await self.show(Picker(title, sorted(picks, key=lambda pick: pick.value != first)))

    async def ask(self, question: str, parse: Callable[[str], T], value: str = "") -> T:
        return (await self.show(Ask(self.title, question, parse, value)))[0]

    async def confirm(self, text: str, yes: str, *, careful: bool = True) -> None:
        if not await self.show(Confirm(self.title, text, yes, self.say("ui.cancel"), careful=careful)):
            raise CalledOff

    async def save_as(self, name: str, write: Callable[[Path], None]) -> Path:
        """Ask where to save, starting from `name`, and write the file there."""

        def parse(text: str) -> Path:
            file = file_to_write(text).absolute()
            if self.store.room:
                self.store.room.require_private(file)
            return file

        file = await self.ask(self.say("teacher.ask_file"), parse, name)
        if file.exists():
            await self.confirm(self.say("teacher.ask_overwrite", path=file), self.say("teacher.replace"))
        await in_daemon_thread(lambda: write(file))
        return file

    async def student(self) -> Summary:
        key = await self.pick(f"{self.title} · {self.say('teacher.whom')}", self._students(), self.wanted.student)
        if summary := self.store.board.summary_of(key):
            return summary
        raise BadInput("classroom.student_gone")

    async def recipients(self) -> Recipients:
        """Ask whom it is for. The student in view comes first, so that a stray Enter never reaches everyone."""
        picks = [Pick(self.say("teacher.everyone"), ""), *self._students()]
        key = await self.pick(f"{self.title} · {self.say('teacher.whom')}", picks, self.wanted.student)
        return [key] if key else None

    def _students(self) -> list[Pick[str]]:
        if not self.store.board.summaries:
            raise BadInput("classroom.no_students")
        return [Pick(s.student.name, s.student.key, s.student.id[:20]) for s in self.store.board.summaries]
