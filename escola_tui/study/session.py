"""One student in one course: each input goes through `step`, onto the tape, and only then to the front end."""

import asyncio
import contextlib
from collections.abc import Callable, Coroutine
from dataclasses import replace
from functools import partial
from typing import Protocol, assert_never

from escola_tui.base.errors import EscolaError
from escola_tui.base.settings import Connection
from escola_tui.base.text import clean
from escola_tui.classroom.student.link import Synced, link_of
from escola_tui.classroom.student.membership import is_broken
from escola_tui.curriculum.course import Course
from escola_tui.school.core import effects as e
from escola_tui.school.core import inputs as i
from escola_tui.school.core.commands import Command
from escola_tui.school.core.input_state import Desk, Idle
from escola_tui.school.core.step_context import Setting
from escola_tui.school.machine import step
from escola_tui.school.stored.facts import message_of
from escola_tui.school.stored.message import Message
from escola_tui.school.stored.state import State
from escola_tui.storage.profiles import Profile
from escola_tui.storage.progress_store import Notebook
from escola_tui.study.app_context import Campus
from escola_tui.study.class_sync import Courier
from escola_tui.study.consent import Consent
from escola_tui.study.jobs import Errand
from escola_tui.study.tutor_services import Staff
from escola_tui.study.updates import Changed, NotSaved, Update
from escola_tui.tutor.keys import redact
from escola_tui.tutor.personas import persona_named, personas


class Cancellable(Protocol):
    def cancel(self) -> object: ...


OPENING_SECONDS = 3
Spawn = Callable[[Coroutine[None, None, None]], Cancellable]


class Study:
    """Use it from one event loop. `spawn` runs background work there: a Textual worker, or a plain task."""

    def __init__(
        self, campus: Campus, profile: Profile, course: Course, report: Callable[[Update], None], spawn: Spawn
    ) -> None:
        self.campus = campus
        # Nothing is written until `open`, so data from a newer Escola is refused untouched.
        self.notebook = Notebook(profile.notebook_folder(course.id), course)
        self.profile = profile
        self.consent = Consent(campus, self.profile, lambda: self.connection, report)
        self.desk = Desk()
        self.courier = Courier(link, self._hear_from_class) if (link := link_of(self.profile)) else None
        self._tie_broken = self.courier is None and is_broken(self.profile)
        self._report = report
        self._spawn = spawn
        self._errand: Errand | None = None
        self._worker: Cancellable | None = None
        self._chores: list[Cancellable] = []
        self._staff: Staff | None = None
        self._retired: list[Staff] = []

    @property
    def course(self) -> Course:
        return self.notebook.course

    @property
    def state(self) -> State:
        return self.notebook.state

    @property
    def connection(self) -> Connection:
        """In a class the teacher's policy decides, in every course."""
        if self._tie_broken:
            return Connection()
        if self.courier and not self.campus.refuses_model:
            return self.courier.link.policy.connection
        return self.campus.connection

    @property
    def setting(self) -> Setting:
        say, policy = self.campus.say, self.courier.link.policy if self.courier else None
        in_class = self.courier is not None and self.courier.link.course_id == self.course.id
        class_allows = self.courier is None or self.courier.ai_allowed
        return Setting(
            course=self.course,
            say=say,
            today=self.campus.clock().date(),
            has_model=self.connection.provider != "none" and self.consent.given and class_allows,
            daily_cap=policy.daily_cap if policy else self.campus.settings.daily_cap,
            placement=policy.placement if policy and in_class else True,
            in_class=in_class,
            full_screen=self.campus.full_screen,
            personas=partial(personas, self.course, say),
            persona_named=partial(persona_named, course=self.course),
        )

    async def open(self) -> None:
        """In a class, the folder gets a moment to answer first, so that the day starts from the teacher's last word."""
        self.profile = self.campus.remember(self.profile, self.course)
        synced = await self.courier.deliver(OPENING_SECONDS) if self.courier else None
        if synced:
            self._hear_from_class(synced)
        self.consent.offer()
        self.dispatch(i.Opened())
        if self._tie_broken:
            self.tell(Message(voice="fault", text=self.campus.say("study.tie_broken")))
        if self.courier:
            self._chores.append(self._spawn(self.courier.keep_in_touch()))

    def look_ahead(self) -> None:
        """What can wait for the first frame: finding the course's language, and loading the model's SDK."""
        from escola_tui.runner.process.runtimes import require

        try:
            require(self.course.file.language)
        except EscolaError as error:
            self.tell(Message(voice="fault", text=error.sentence(self.campus.say)))
        if self.campus.full_screen and self.setting.model_teaches(self.state):
            self._chores.append(self._spawn(self.staff.tutor.warm_up()))

    def dispatch(self, event: i.Input) -> None:
        try:
            with self.notebook.writing() as from_elsewhere:
                decision = step(self.setting, self.state, self.desk, _cleaned(event))
                self.notebook.append(decision.facts, self.campus.clock())
        except EscolaError as error:
            self._refuse(event, error)
            return
        self.desk = decision.desk
        for message in filter(None, (message_of(entry.fact) for entry in from_elsewhere)):
            self.tell(message)
        for effect in decision.effects:
            self._carry_out(effect)
        self._report(Changed())
        if self.notebook.other_drafts:
            self.dispatch(i.DraftFound(*self.notebook.other_drafts.popitem()))

    def tell(self, message: Message) -> None:
        self._report(e.Tell(message))

    def refresh(self, course: Course | None = None) -> None:
        """Take in a change of the settings, the class's policy, the tape or the course."""
        if self._errand and (course or self._errand.staff.connection != self.connection):
            self.dispatch(i.Escaped())
        self.notebook.course = course or self.course
        self.consent.offer()
        self.dispatch(i.Refreshed())

    @property
    def staff(self) -> Staff:
        locale = self.course.locale_for(self.campus.say.locale)
        staff = self._staff
        if not (
            staff and staff.course is self.course and (staff.locale, staff.connection) == (locale, self.connection)
        ):
            self._retired += filter(None, [staff])
            staff = self._staff = self.campus.staff(self.course, locale, self.connection, self.campus.home / "cache")
        return staff

    async def close(self) -> None:
        self._cancel()
        for chore in self._chores:
            chore.cancel()
        with contextlib.suppress(EscolaError), self.notebook.writing():
            self.notebook.save_document()
        if self.courier:
            await self.courier.deliver_last()
        await asyncio.gather(*(staff.aclose() for staff in (*self._retired, self._staff) if staff))

    def _hear_from_class(self, synced: Synced) -> None:
        assert self.courier
        link, course = self.courier.link, None
        if synced.course_changed and link.course_id == self.course.id:
            # A copy that doesn't load leaves the student in the one that did.
            with contextlib.suppress(EscolaError):
                course = self.campus.course(link.course_id, self.profile)
        self.refresh(course)
        if link.course_id == self.course.id:
            for directive in synced.directives:
                if directive.id not in self.state.obeyed:
                    self.dispatch(i.Directed(directive))

    def _carry_out(self, effect: e.Effect) -> None:
        match effect:
            case e.Tell() | e.Present() | e.Leave():
                self._report(effect)
            case e.CancelJob():
                self._cancel()
            case e.AskTutor() | e.SearchNotes() | e.CheckDraft() | e.RunDraft():
                self._errand = Errand(
                    effect, self.desk.ticket, self.setting, lambda: self.state, self.staff, self._report
                )
                self._worker = self._spawn(self._attend(self._errand))
            case e.FeedProgram(line):
                if self._errand:
                    self._errand.feed(line)
            case e.AcceptNotice():
                self.consent.accept()
            case _:
                assert_never(effect)

    async def _attend(self, errand: Errand) -> None:
        result = await errand.run()
        if self._errand is errand:
            self._errand = self._worker = None
        self.dispatch(result)

    def _cancel(self) -> None:
        if self._errand and self._worker:
            self._errand.stop()
            self._worker.cancel()
        self._errand = self._worker = None

    def _refuse(self, event: i.Input, error: EscolaError) -> None:
        """A result that isn't on the disk is not shown. Stopping needs no disk."""
        if isinstance(event, i.Result | i.Escaped):
            self._cancel()
            self.desk = replace(self.desk, mode=Idle(), ticket=self.desk.ticket + 1)
        self._report(NotSaved(error))
        self._report(Changed())


def _cleaned(event: i.Input) -> i.Input:
    """No control character and no key gets past this point, and so none reaches the tape, a prompt or a program."""
    match event:
        case i.Typed(line):
            return i.Typed(redact(clean(line)))
        case i.Drafted(text, to):
            return i.Drafted(redact(clean(text)), to)
        case i.Edited(exercise, code):
            return i.Edited(exercise, redact(clean(code)))
        case Command(verb, argument):
            return Command(verb, redact(clean(argument)))
        case _:
            return event
