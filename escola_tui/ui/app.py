"""The student's app: the way in (who, PIN, which course), and the way from one study to the next."""

import asyncio
from typing import TYPE_CHECKING

from textual.screen import Screen

from escola_tui.base.errors import EscolaError
from escola_tui.storage.profiles import Profile, all_profiles
from escola_tui.study.app_context import AppContext
from escola_tui.study.class_link import link_if_joined
from escola_tui.ui.base_app import BaseApp
from escola_tui.ui.dialog_router import SwitchRequested
from escola_tui.ui.screens.study import StudyScreen
from escola_tui.ui.store import Store

if TYPE_CHECKING:
    from escola_tui.classroom.student.admission import SeatLock
    from escola_tui.ui.screens.courses import Courses
    from escola_tui.ui.screens.welcome import Welcome


class StudentApp(BaseApp):
    """The student's full-screen app. It asks who is studying which course, then opens the study screen."""

    CSS_PATH = [*BaseApp.CSS_PATH, StudyScreen.CSS_PATH]

    def __init__(self, app_context: AppContext, profile: Profile | None, course: str | None) -> None:
        """Read what the options name, so that a fault in it is a sentence before any screen opens."""
        super().__init__(app_context.home, app_context.say, app_context.settings.theme)
        self.app_context = app_context
        self.store: Store | None = None
        self._course = course
        self.goes_on_to_teacher = False
        self._closing_studies: list[asyncio.Task[None]] = []
        known = [] if profile else self._listed_students()
        # On a computer of one's own there is nobody to pick from. One of a class may have a new student any day.
        self._presumed = len(known) == 1 and link_if_joined(known[0]) is None
        self._student = known[0] if self._presumed else profile
        is_open = self._student and (
            app_context.is_served or not (self._student.data.pin or link_if_joined(self._student))
        )
        if course and self._student and is_open:
            self.store = self._store_for(self._student, course)
        elif course:
            app_context.check_course(course, [profile] if profile else known)

    def launch(self) -> int:
        """Run to the end. "I am a teacher" goes on to the teacher's app, from whose first screen Esc comes back."""
        status = super().launch()
        if status or not self.goes_on_to_teacher:
            return status
        from escola_tui.ui.teacher.app import TeacherApp

        teacher = TeacherApp(self.home, self.say, self.theme, came_from_student=True)
        status = teacher.launch()
        if (teacher.say.locale, teacher.theme) != (self.say.locale, self.theme):
            self.app_context.change_settings(language=teacher.say.locale, theme=teacher.theme)
        return StudentApp(self.app_context, None, None).launch() if teacher.goes_back_to_student else status

    def on_mount(self) -> None:
        if self._presumed and self._student and not self._student.data.pin:
            greeting = self.say("ui.not_you", name=self._student.name)
            self.after_first_frame(lambda: self.notify(greeting) if self.store else None)
        if self.store:
            self._course = None
            self.push_screen(StudyScreen(self.store))
        elif self._student:
            self._admit(self._student)
        else:
            self._ask_who()

    async def on_unmount(self) -> None:
        self._leave_session()
        await asyncio.gather(*self._closing_studies)

    def rescue(self) -> None:
        if self.store:
            self.store.flush()

    async def action_quit(self) -> None:
        if self.store is None or self.store.flush() or self.store.refusal is None:
            self.exit()
            return
        from escola_tui.ui.screens.dialog import Confirm

        say = self.say
        text = f"{self.store.refusal.sentence(say)}\n\n{say('ui.quit_unsaved')}"
        question = Confirm(say("ui.not_saved"), text, say("ui.quit_anyway"), say("ui.go_back"), careful=True)
        self.ask(question, lambda _: self.exit())

    def on_welcome_named(self, message: "Welcome.Named") -> None:
        self._admit(message.profile)

    def on_courses_chosen(self, message: "Courses.Chosen") -> None:
        if message.course:
            self._open_study(message.profile, message.course)
        elif self.store:
            self.pop_screen()
        elif not self.app_context.is_served:
            self._ask_who()

    def on_switch_requested(self, message: SwitchRequested) -> None:
        assert self.store
        view = self.store.now
        profile, course = view.profile, self.store.base_course
        if not self.store.flush():
            self.notify(self.say("ui.stay_unsaved"), severity="error")
            return
        match message.to:
            case "student":
                self._ask_who()
            case "course":
                self._ask_course(profile)
            case "class":
                self.action_join_class()
            case "anew":
                self.say = self.app_context.say
                self._show(Store(self.app_context, profile, course))

    def action_switch_language(self) -> None:
        from escola_tui.ui.screens.welcome import Welcome

        try:
            self.app_context.change_settings(language="en" if self.say.locale == "pt-BR" else "pt-BR")
        except EscolaError as error:
            self.notify(error.sentence(self.app_context.say), severity="error")
        self.say = self.app_context.say
        self._ask_who(self.screen.field.value if isinstance(self.screen, Welcome) else "")

    def action_teach(self) -> None:
        """Leave for the teacher's app. A visitor of a served Escola reaches nothing of the host, so not that either."""
        if self.app_context.is_served:
            return
        if self.store and not self.store.flush():
            self.notify(self.say("ui.stay_unsaved"), severity="error")
            return
        self.goes_on_to_teacher = True
        self.exit()

    def action_join_class(self) -> None:
        from escola_tui.ui.screens.join import JoinDialog

        self.push_screen(JoinDialog(self.say, self.store.now.profile.name if self.store else None), self._joined)

    def _joined(self, profile: Profile | None) -> None:
        from escola_tui.classroom.student.link import what_the_teacher_reads
        from escola_tui.ui.screens.dialog import Confirm

        if profile and (link := link_if_joined(profile)):
            # The code is the better proof of who this is, so no PIN is asked for.
            title = self.say("ui.joined", name=profile.name, title=link.class_name)
            told = Confirm(
                self.say("ui.your_class"), f"{title}\n\n{what_the_teacher_reads(self.say)}", self.say("ui.ok")
            )

            def go_in(_: bool | None) -> None:
                self.call_later(self._open_study, profile, link.course_id)

            self.push_screen(told, go_in)

    def _ask_who(self, typed: str = "") -> None:
        from escola_tui.ui.screens.welcome import Welcome

        self._show(Welcome(self._listed_students(), typed, offers_teaching=not self.app_context.is_served))

    def _listed_students(self) -> list[Profile]:
        return [] if self.app_context.is_served else all_profiles(self.home)

    def _admit(self, profile: Profile) -> None:
        if link_if_joined(profile):
            self.run_worker(self._admit_to_class(profile), group="admission", exclusive=True)
        elif profile.data.pin:
            from escola_tui.classroom.student.admission import SeatLock

            self._unlock(SeatLock.of(profile))
        else:
            self._open_study(profile, self._course)

    async def _admit_to_class(self, profile: Profile) -> None:
        from escola_tui.classroom.student.admission import current_lock

        self._unlock(await current_lock(profile))

    def _unlock(self, lock: "SeatLock") -> None:
        profile = lock.profile
        if not lock.is_locked:
            self._open_study(profile, self._course)
            return
        from escola_tui.ui.screens.pin import PinDialog

        if len(self.screen_stack) == 1:
            self._ask_who()
        self.ask(PinDialog(profile, self.say), lambda _: self._open_study(profile, self._course))

    def _open_study(self, profile: Profile, course: str | None) -> None:
        try:
            name = course or self.app_context.usual_course(profile)
            store = self._store_for(profile, name) if name else None
        except EscolaError as error:
            self._ask_course(profile, error)
            return
        self._course = None
        if store:
            self._show(store)
        else:
            self._ask_course(profile)

    def _ask_course(self, profile: Profile, problem: EscolaError | None = None) -> None:
        from escola_tui.ui.screens.courses import Courses

        courses = Courses(profile, self.app_context.listings(profile), problem)
        if isinstance(self.screen, StudyScreen) or len(self.screen_stack) == 1:
            self.push_screen(courses)
        else:
            self.switch_screen(courses)

    def _store_for(self, profile: Profile, course: str) -> Store:
        return Store(self.app_context, profile, self.app_context.course(course, profile))

    def _show(self, place: Store | Screen[None]) -> None:
        """Show a study or another screen in place of all that is open."""
        self._leave_session()
        self.store = place if isinstance(place, Store) else None
        while len(self.screen_stack) > 2:
            self.pop_screen()
        screen = StudyScreen(place) if isinstance(place, Store) else place
        (self.switch_screen if len(self.screen_stack) > 1 else self.push_screen)(screen)

    def _leave_session(self) -> None:
        if store := self.store:
            self.store = None
            store.flush()
            # Not a worker: the last delivery to the class must outlive the screens.
            self._closing_studies.append(asyncio.create_task(store.close()))
