"""The teacher's app, which `escola teacher` and "I am a teacher" open."""

import importlib
from collections.abc import Awaitable, Callable
from dataclasses import replace
from pathlib import Path

from escola_tui.base.errors import EscolaError
from escola_tui.base.paths import STYLES
from escola_tui.base.threads import in_daemon_thread
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.gradebook import Clock, Gradebook, wall_clock
from escola_tui.classroom.teacher.classes import KnownClass
from escola_tui.ui.base_app import BaseApp
from escola_tui.ui.screens.dialog import Confirm
from escola_tui.ui.teacher.actions.context import ActionContext
from escola_tui.ui.teacher.class_list import ClassList
from escola_tui.ui.teacher.dialogs.called_off import CalledOff
from escola_tui.ui.teacher.in_view import NOTHING, ActionRequested
from escola_tui.ui.teacher.navigation import Navigation
from escola_tui.ui.teacher.open_classes import OpenClasses
from escola_tui.ui.teacher.store import TeacherStore
from escola_tui.ui.teacher.wording import DashboardTranslator

_REGISTRY = "escola_tui.ui.teacher.actions.registry"


class TeacherApp(BaseApp):
    """Opens a class, or the list of them, and performs the actions that the screens ask for."""

    # The dialogs' own sheets come before this app's, which overrides them.
    CSS_PATH = [
        *BaseApp.CSS_PATH,
        *(STYLES / f"{name}.tcss" for name in ("picker", "confirm", "page", "teacher", "teacher_dialogs")),
    ]

    def __init__(
        self,
        home: Path,
        say: Translator,
        theme: str,
        book: Gradebook | None = None,
        name: str = "",
        clock: Clock = wall_clock,
        *,
        came_from_student: bool = False,
    ) -> None:
        """With no `book` it opens on the list of classes, or in the class if there is only one."""
        super().__init__(home, DashboardTranslator(say.locale), theme)
        self.navigation = Navigation(self, OpenClasses(home, clock), came_from_student=came_from_student)
        self.goes_back_to_student = False
        self._first_book, self._first_name = book, name
        self._is_opening = False
        """A class that is being opened will take the place of every screen, so nothing else is begun meanwhile."""

    @property
    def store(self) -> TeacherStore:
        """That of the open class."""
        assert self.navigation.store is not None
        return self.navigation.store

    async def on_mount(self) -> None:
        if self._first_book is not None:
            await self.navigation.open(self._first_book, self._first_name)
        else:
            await self.navigation.show_classes()
            if len(known := self.navigation.classes.known) == 1:
                self._open(known[0])
        self.after_first_frame(self._warm_up)

    def on_action_requested(self, wanted: ActionRequested) -> None:
        if self._is_opening:
            return

        async def perform() -> None:
            # It brings the runner, which the first frame can do without.
            from escola_tui.ui.teacher.actions import registry

            context = ActionContext(self, wanted.action, self.navigation, wanted.in_view, wanted.by_key)
            if wanted.action == "menu":
                context = replace(context, action=await registry.menu(context, wanted.related), by_key=False)
            await registry.ACTIONS[context.action](context)

        self._run_errand(perform)

    def on_class_list_picked(self, message: ClassList.Picked) -> None:
        self._open(message.known)

    def on_class_list_left(self) -> None:
        if self.navigation.store is None:
            self.goes_back_to_student = True
            self.exit()
        elif isinstance(self.screen, ClassList):
            self.pop_screen()

    def _warm_up(self) -> None:
        """Load the actions while the teacher reads the first screen, so that the first key doesn't wait for them."""
        self.run_worker(in_daemon_thread(lambda: importlib.import_module(_REGISTRY)), name="warm_up")

    def _open(self, known: KnownClass) -> None:
        async def opening() -> None:
            try:
                room = await ActionContext(self, "classes", self.navigation, NOTHING).unlocked(known)
                await self.navigation.open(room, room.name)
            finally:
                self._is_opening = False
                table.border_subtitle = ""

        if not self._is_opening and isinstance(self.screen, ClassList):
            self._is_opening, table = True, self.screen.table
            table.border_subtitle = self.say("teacher.one_moment")
            self._run_errand(opening)

    def _run_errand(self, work: Callable[[], Awaitable[None]]) -> None:
        async def errand() -> None:
            try:
                await work()
            except CalledOff:
                pass
            except EscolaError as error:
                self.push_screen(Confirm(self.say("teacher.not_done"), error.sentence(self.say), self.say("ui.ok")))

        self.clear_notifications()  # The last action's would cover this one's dialog.
        self.run_worker(errand(), name="errand")
