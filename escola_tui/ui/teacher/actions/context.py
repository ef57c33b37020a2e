"""What every action of the dashboard works with: its questions, the open class, and the row in view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from escola_tui.base.errors import BadInput
from escola_tui.base.threads import in_daemon_thread
from escola_tui.classroom.records.summary import Summary
from escola_tui.classroom.teacher.classes import KnownClass
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.classroom.teacher.typed_values import file_to_write
from escola_tui.ui.screens.picker import Pick
from escola_tui.ui.teacher import own_files
from escola_tui.ui.teacher.actions.questions import Questions
from escola_tui.ui.teacher.dialogs.files import FileDialog
from escola_tui.ui.teacher.dialogs.forms import RowForm
from escola_tui.ui.teacher.dialogs.rows import TextRow
from escola_tui.ui.teacher.in_view import InView
from escola_tui.ui.teacher.navigation import Navigation
from escola_tui.ui.teacher.store import TeacherStore
from escola_tui.ui.teacher.student import StudentScreen

T = TypeVar("T")


@dataclass(frozen=True)
class ActionContext(Questions):
    """One run of one action."""

    navigation: Navigation
    in_view: InView
    by_key: bool = False
    """A key was pressed on the row in view. From the menu, the cursor may be on that row by chance."""
    is_a_first_step: bool = False

    @property
    def store(self) -> TeacherStore:
        if self.navigation.store is None:
            raise BadInput("classroom.no_class")
        return self.navigation.store

    @property
    def room(self) -> Classroom:
        if self.store.room is None:
            raise BadInput("classroom.no_class")
        return self.store.room

    @property
    def student_in_view(self) -> Summary | None:
        return self.store.board.summary_of(self.in_view.student or "")

    @property
    def is_on_a_student(self) -> bool:
        """Whether it was asked for on one student's own screen."""
        return isinstance(self.app.screen, StudentScreen)

    def student_picks(self) -> list[Pick[str]]:
        return [Pick(s.student.name, s.student.key, s.student.id[:20]) for s in self.store.board.summaries]

    def require_students(self) -> None:
        if not self.store.board.summaries:
            raise BadInput("classroom.no_students")

    async def student(self) -> Summary:
        """The student that a key was pressed on, or else one that the teacher picks."""
        self.require_students()
        key = self.in_view.student if self.by_key or self.is_on_a_student else None
        title = f"{self.title} · {self.say('teacher.who')}"
        key = key or await self.pick(title, self.student_picks(), self.in_view.student)
        if summary := self.store.board.summary_of(key):
            return summary
        raise BadInput("classroom.student_gone")

    async def one_of(self, picks: Sequence[Pick[str]], in_view: str | None, none: str) -> str:
        """The exam, term or the like that is in view, or the only one, or else one that the teacher picks."""
        if not picks:
            raise BadInput(none)
        if self.by_key and in_view is not None and any(pick.value == in_view for pick in picks):
            return in_view
        return picks[0].value if len(picks) == 1 else await self.pick(self.title, picks, in_view)

    async def allow_code(self) -> None:
        """Return once the students' code may be run here. Where the kernel cannot confine it, that is asked once."""
        if not await self.store.may_run_code():
            await self.confirm(self.say("classroom.recheck_unconfined"), self.say("teacher.run_anyway"))
            self.store.run_code_anyway()

    async def unlocked(self, known: KnownClass) -> Classroom:
        classes = self.navigation.classes
        if not classes.is_locked(known):
            return await in_daemon_thread(lambda: classes.room(known))
        secret = TextRow("forms.passphrase", str, secret=True)
        form = RowForm(
            known.name,
            [secret],
            lambda: in_daemon_thread(lambda: classes.room(known, secret.value)),
            self.say("actions.key_open_student"),
        )
        return (await self.show(form))[0]

    async def save_as(self, name: str, write: Callable[[Path], None], about: str = "") -> Path:
        """Ask where to save, proposing the Documents folder and `name` after the class's, and write the file there."""
        room = self.store.room

        def checked(typed: Path) -> tuple[Path, bool]:
            file = file_to_write(str(typed)).absolute()
            if room:
                room.upkeep.require_private(file)
            return file, file.exists()

        async def save(typed: Path) -> Path:
            file, exists = await in_daemon_thread(lambda: checked(typed))
            if exists:
                await self.confirm(self.say("teacher.ask_overwrite", path=file), self.say("teacher.replace"))
            await in_daemon_thread(lambda: write(file))
            return file

        parts = own_files.file_name(room.name if room else ""), own_files.file_name(about), name
        proposed = await in_daemon_thread(own_files.documents) / "-".join(filter(None, parts))
        return (await self.show(FileDialog(self.title, self.say("teacher.ask_file"), (), save, str(proposed))))[0]
