"""Which class is open, and the way from it to the list of classes and to another."""

from escola_tui.base.threads import in_daemon_thread
from escola_tui.classroom.records.gradebook import Gradebook
from escola_tui.classroom.records.local_gradebook import courses_begun
from escola_tui.classroom.student.link import link_of
from escola_tui.storage.profiles import all_profiles
from escola_tui.ui.base_app import BaseApp
from escola_tui.ui.teacher.class_list import ClassList
from escola_tui.ui.teacher.dashboard import Dashboard
from escola_tui.ui.teacher.in_view import InView
from escola_tui.ui.teacher.open_classes import OpenClasses
from escola_tui.ui.teacher.store import TeacherStore


class Navigation:
    """Owns the store of the open class, and the screen at the bottom of the stack."""

    def __init__(self, app: BaseApp, classes: OpenClasses, *, came_from_student: bool) -> None:
        self._app, self.classes, self._came_from_student = app, classes, came_from_student
        self.store: TeacherStore | None = None
        self.name = ""
        self._dashboard: Dashboard | None = None

    async def open(self, book: Gradebook, name: str) -> TeacherStore:
        """Show a class in place of all that is open."""
        app, old = self._app, self.store
        await in_daemon_thread(lambda: self.classes.reread(book))
        store = TeacherStore(book)
        await app.screen_stack[0].mount(store)
        self.store, self.name = store, name
        self._dashboard = Dashboard(store, name, app.say)
        while len(app.screen_stack) > 2:
            await app.pop_screen()
        await (app.switch_screen if len(app.screen_stack) > 1 else app.push_screen)(self._dashboard)
        if old is not None:
            await old.remove()
        return store

    async def show_classes(self) -> None:
        actions = await in_daemon_thread(self._actions_beside_the_classes)
        can_go_back = self._came_from_student or self.store is not None
        await self._app.push_screen(ClassList(self.classes, actions, can_go_back=can_go_back))

    async def redraw(self) -> None:
        """Build the screen anew, as in another language."""
        if self.store is not None:
            await self.open(self.store.book, self.name)
        else:
            await self._app.pop_screen()
            await self.show_classes()

    async def back_to_dashboard(self) -> Dashboard:
        assert self._dashboard is not None
        while self._app.screen is not self._dashboard:
            await self._app.pop_screen()
        return self._dashboard

    def reveal(self, made: InView) -> None:
        """Turn to what was just made, unless the teacher is on another screen than the dashboard."""
        if self._dashboard is not None and self._app.screen is self._dashboard:
            self._dashboard.reveal(made)

    def _actions_beside_the_classes(self) -> list[str]:
        self.classes.reread()
        profiles, known = all_profiles(self.classes.home), self.classes.known
        actions = [*(["several"] if len(known) > 1 else []), "new_class", "restore"]
        # At a seat of some class these two would be a short way to classmates' code and to the course's solutions.
        if not any(map(link_of, profiles)):
            actions += [*(["profiles"] if courses_begun(self.classes.home) else []), *([] if known else ["demo"])]
        return [*actions, "appearance"]
