"""The questions that an action asks the teacher. Esc ends any of them by raising `CalledOff`."""

from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Any, TypeVar

from escola_tui.base.errors import BadInput
from escola_tui.base.threads import in_daemon_thread
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.gradebook import OnProgress
from escola_tui.ui.base_app import BaseApp
from escola_tui.ui.screens.dialog import Confirm, Dialog
from escola_tui.ui.screens.page import Page
from escola_tui.ui.screens.picker import Pick
from escola_tui.ui.teacher import own_files
from escola_tui.ui.teacher.dialogs.called_off import CalledOff, answer_of
from escola_tui.ui.teacher.dialogs.files import FileDialog
from escola_tui.ui.teacher.dialogs.forms import Ask, RowForm
from escola_tui.ui.teacher.dialogs.pickers import ListPicker, ManyPicker, Preview
from escola_tui.ui.teacher.dialogs.rows import FormRow
from escola_tui.ui.teacher.dialogs.working import with_progress
from escola_tui.ui.text import Block

T = TypeVar("T")


@dataclass(frozen=True)
class Questions:
    """The dialogs of one action, which gives them their title. They must be awaited in a worker."""

    app: BaseApp
    action: str

    @property
    def say(self) -> Translator:
        return self.app.say

    @property
    def title(self) -> str:
        return self.say(f"actions.do_{self.action}")

    async def show(self, dialog: Dialog[T]) -> T:
        return await answer_of(self.app, dialog)

    async def read(self, title: str, blocks: list[Block]) -> None:
        await self.app.push_screen_wait(Page(title, blocks))

    async def pick(
        self, title: str, picks: Sequence[Pick[T]], at: T | None = None, preview: Preview[T] | None = None
    ) -> T:
        return await self.show(ListPicker(title, picks, at, preview))

    async def pick_many(
        self,
        title: str,
        picks: Sequence[Pick[T]],
        ticked: Sequence[T],
        at: T | None = None,
        preview: Preview[T] | None = None,
    ) -> tuple[T, ...]:
        picker = ManyPicker(title, picks, ticked, at, preview)
        await self.app.push_screen_wait(picker)
        if not picker.is_done:
            raise CalledOff
        return tuple(picker.ticked)

    async def ask(self, question: str, parse: Callable[[str], T], value: str = "") -> T:
        return (await self.show(Ask(self.title, question, parse, value)))[0]

    async def fill(
        self, rows: Sequence[FormRow[Any] | None], save: Callable[[], Awaitable[T]], verb: str = "", opening: str = ""
    ) -> T:
        """Show a form until `save` goes through, and return its result. A row that is None is left out."""
        shown = [row for row in rows if row is not None]
        return (await self.show(RowForm(self.title, shown, save, verb or self.say("ui.save"), opening)))[0]

    async def agrees(self, text: str, yes: str, no: str = "", *, careful: bool = False) -> bool:
        question = Confirm(self.title, text, yes, no or self.say("ui.cancel"), careful=careful)
        return bool(await self.app.push_screen_wait(question))

    async def confirm(self, text: str, yes: str, *, careful: bool = True) -> None:
        if not await self.agrees(text, yes, careful=careful):
            raise CalledOff

    async def tell(self, text: str) -> None:
        await self.app.push_screen_wait(Confirm(self.title, text, self.say("ui.ok")))

    async def working(self, label: str, work: Callable[[OnProgress], T], stop: Event | None = None) -> T:
        """Do slow work behind a progress bar. `label` is a key of the catalogue."""
        return await with_progress(self.app, self.say(label), work, stop)

    async def choose_file(self, question: str, endings: Collection[str], read: Callable[[Path], T]) -> T:
        """Ask for a file until `read`, which runs in a thread, takes it."""
        dialog = FileDialog(self.title, question, endings, lambda file: in_daemon_thread(lambda: read(file)))
        return (await self.show(dialog))[0]

    async def offer_to_open(self, file: Path, text: str) -> None:
        """Say where a file was written, in `text`, and open it if the teacher wants."""
        if await self.agrees(text, self.say("teacher.open_now"), self.say("ui.close")):
            try:
                await in_daemon_thread(lambda: own_files.open_file(file))
            except BadInput as error:  # The file is written, so the action itself is done.
                await self.tell(error.sentence(self.say))
