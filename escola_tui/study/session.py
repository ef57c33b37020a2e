"""One student in one course: each input goes through `step`, onto the log, and only then to the front end."""

import asyncio
import contextlib
from collections.abc import Callable, Coroutine
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Protocol

from escola_tui.base.errors import EscolaError
from escola_tui.base.settings import Connection
from escola_tui.curriculum.course import Course
from escola_tui.school.core import effects as e
from escola_tui.school.core import inputs as i
from escola_tui.school.core.input_state import Drafting, Idle, InputState
from escola_tui.school.core.permissions import permissions
from escola_tui.school.core.step_context import StepContext
from escola_tui.school.exam import clock
from escola_tui.school.rules.teacher import comes_first
from escola_tui.school.stored.directives import Directive, ExtendExam, ResetPin, StartExam
from escola_tui.school.stored.facts import HelpLinesShown, message_of
from escola_tui.school.stored.message import Message
from escola_tui.school.stored.state import State
from escola_tui.storage.profiles import Profile, profile_named
from escola_tui.storage.progress_store import ProgressStore
from escola_tui.study import reading
from escola_tui.study.app_context import AppContext
from escola_tui.study.class_context import exam_of, waiting, with_class
from escola_tui.study.class_link import link_if_joined
from escola_tui.study.class_sync import ClassSync
from escola_tui.study.cleaning import cleaned
from escola_tui.study.consent import Consent
from escola_tui.study.tutor_services import TutorServices
from escola_tui.study.updates import Changed, NotSaved, Update
from escola_tui.study.workshop import Workshop
from escola_tui.tutor.personas import persona_named, personas

if TYPE_CHECKING:
    from escola_tui.classroom.student.link import Synced
    from escola_tui.school.machine import Decision
    from escola_tui.study.jobs import RunningJob


class Cancellable(Protocol):
    """Background work that can be cancelled: a task or a Textual worker."""

    def cancel(self) -> object: ...


OPENING_SECONDS = 3
TICK_SECONDS = 20
Spawn = Callable[[Coroutine[None, None, None]], Cancellable]


class StudySession:
    """One student's loop in one course.

    Use it from one event loop. `spawn` runs background work there: a Textual worker, or a plain task.
    """

    def __init__(
        self, app_context: AppContext, profile: Profile, course: Course, report: Callable[[Update], None], spawn: Spawn
    ) -> None:
        self.app_context = app_context
        # Nothing is written until `open`, so data from a newer Escola is refused untouched.
        self.progress_store = ProgressStore(profile.progress_folder(course.id), course)
        self.profile = profile
        self.consent = Consent(app_context, self.profile, lambda: self.connection, report)
        self.input_state = InputState()
        self.class_sync = ClassSync(link, self._hear_from_class) if (link := link_if_joined(self.profile)) else None
        self._membership_ended = self.class_sync is None and self.profile.has_joined
        """The student is in a class, and the record of which one is damaged."""
        self.workshop = Workshop(is_served=app_context.is_served)
        self._exams_seen: set[str] = set()
        self._report = report
        self._spawn = spawn
        self._running: RunningJob | None = None
        self._worker: Cancellable | None = None
        self._background: list[Cancellable] = []
        self._services: TutorServices | None = None
        self._retired: list[TutorServices] = []

    @property
    def course(self) -> Course:
        return self.progress_store.course

    @property
    def state(self) -> State:
        return self.progress_store.state

    @property
    def connection(self) -> Connection:
        """Which model teaches. In a class the teacher's policy decides, in every course."""
        if self._membership_ended:
            return Connection()
        if self.class_sync and not self.app_context.refuses_model:
            return self.class_sync.link.policy.connection
        return self.app_context.connection

    @property
    def context(self) -> StepContext:
        say, policy = self.app_context.say, self.class_sync.link.policy if self.class_sync else None
        class_allows = self.class_sync is None or self.class_sync.ai_allowed
        context = StepContext(
            course=self.course,
            say=say,
            now=self.app_context.clock(),
            has_model=self.connection.provider != "none" and self.consent.given and class_allows,
            daily_cap=policy.daily_cap if policy else self.app_context.settings.daily_cap,
            full_screen=self.app_context.full_screen,
            personas=partial(personas, self.course, say),
            persona_named=partial(persona_named, course=self.course),
            understand=partial(reading.understand, self.course, say.locale),
            is_distress=reading.is_distress,
            retelling=partial(reading.retelling, self.course, say.locale),
            speaks_up=self.app_context.attended,
            asks_experience=self.app_context.asks_experience,
            seat=self.app_context.seat,
            uptime=self.app_context.uptime() if self.app_context.uptime else None,
        )
        return with_class(context, self.class_sync.link if self.class_sync else None)

    async def open(self) -> None:
        """Start the session. A class's folder gets a moment to answer first, so the day starts from it."""
        last_seen = self._last_seen()
        self.profile = self.app_context.remember(self.profile, self.course)
        synced = await self.class_sync.deliver(OPENING_SECONDS) if self.class_sync else None
        if self.class_sync:
            self._hear_from_class(synced or self.class_sync.last_known)
        self._offer_notice()
        self.dispatch(i.Opened(last_seen))
        if self.class_sync or self.state.exam:
            self._background.append(self._spawn(self._watch_exam_clock()))
        if self.app_context.attended:
            self._background.append(self._spawn(self._watch_for_silence()))
        if self._membership_ended:
            self.tell(Message(voice="fault", text=self.app_context.say("study.tie_broken")))
        if self.class_sync:
            self._background.append(self._spawn(self.class_sync.keep_syncing()))

    def look_ahead(self) -> None:
        """Do what could wait for the first frame: start the course's interpreter, and load the model's SDK."""
        from escola_tui.runner.process.pool import warm_up
        from escola_tui.runner.process.runtimes import require

        try:
            require(self.course.file.language)
        except EscolaError as error:
            self.tell(Message(voice="fault", text=error.sentence(self.app_context.say)))
        else:
            if self.app_context.full_screen:
                warm_up(self.course.file.language)
        if self.app_context.full_screen and self.context.model_teaches(self.state):
            self._background.append(self._spawn(self.services.tutor.warm_up()))

    def dispatch(self, event: i.Input) -> None:
        """Take one input: decide, write the facts, and only then carry out the effects."""
        was_in_exam = self.input_state.place is not None and self.input_state.place.phase == "exam"
        try:
            with self.progress_store.writing() as from_elsewhere:
                decision = self._decide(event)
                self.progress_store.append(decision.facts, self.app_context.clock())
        except EscolaError as error:
            self._refuse(event, error)
            return
        self.input_state = decision.input_state
        may_look_back = permissions(self.context, self.state).history
        for message in filter(None, (message_of(entry.fact) for entry in from_elsewhere if may_look_back)):
            self.tell(message)
        for effect in decision.effects:
            self._carry_out(effect)
        self._report(Changed())
        if self.progress_store.other_drafts and may_look_back:
            self.dispatch(i.DraftFound(*self.progress_store.other_drafts.popitem()))
        if self.progress_store.other_programs and may_look_back:
            self.dispatch(i.ProgramFound(*self.progress_store.other_programs.popitem()))
        if was_in_exam and not self.state.exam and self.class_sync and not isinstance(event, i.Directed):
            self._obey(self.class_sync.link.directives)

    def tell(self, message: Message) -> None:
        self._report(e.Tell(message))

    def refresh(self, course: Course | None = None) -> None:
        """Take in a change of the settings, the class's policy, the log or the course."""
        if self._running and (course or self._running.services.connection != self.connection):
            self.dispatch(i.Escaped())
        if course:
            self.progress_store.course = course
        self._offer_notice()
        self.dispatch(i.Refreshed())

    @property
    def services(self) -> TutorServices:
        locale = self.course.locale_for(self.app_context.say.locale)
        services = self._services
        if not (
            services
            and services.course is self.course
            and (services.locale, services.connection) == (locale, self.connection)
        ):
            if services:
                self._retired.append(services)
            services = self._services = self.app_context.services(
                self.course, locale, self.connection, self.app_context.home / "cache"
            )
        return services

    async def close(self) -> None:
        self._cancel()
        self.workshop.close()
        for work in self._background:
            work.cancel()
        with contextlib.suppress(EscolaError), self.progress_store.writing():
            self.progress_store.save_document()
        if self.class_sync:
            await self.class_sync.deliver_last()
        await asyncio.gather(*(services.aclose() for services in (*self._retired, self._services) if services))

    def _decide(self, event: i.Input) -> "Decision":
        # The first frame needs none of the rules.
        from escola_tui.school.machine import step

        return step(self.context, self.state, self.input_state, cleaned(event))

    def _last_seen(self) -> datetime | None:
        with contextlib.suppress(EscolaError):
            for entry, _ in self.progress_store.log.read_back(self.progress_store.end):
                return entry.at
        return None

    async def _watch_for_silence(self) -> None:
        from escola_tui.school.tutoring.speaking_up import silence_is_long

        while True:
            await asyncio.sleep(TICK_SECONDS)
            if silence_is_long(self.input_state, self.app_context.clock()):
                self.dispatch(i.Tick())

    async def _watch_exam_clock(self) -> None:
        while True:
            await asyncio.sleep(1)
            if (exam := self.state.exam) and clock.needs_tick(self.context, exam, self.input_state):
                self.dispatch(i.Tick())

    def _offer_notice(self) -> None:
        if not self.state.exam:
            self.consent.offer()

    def _hear_from_class(self, synced: "Synced") -> None:
        assert self.class_sync
        link, course = self.class_sync.link, None
        if synced.course_changed and link.course_id == self.course.id:
            # A copy that doesn't load leaves the student in the one that did.
            with contextlib.suppress(EscolaError):
                course = self.progress_store.course = self.app_context.course(link.course_id, self.profile)
        with contextlib.suppress(EscolaError):
            self._go_to_exam(synced.directives)
        # An exam or a pace must be known before the next lesson opens.
        self._obey(tuple(filter(comes_first, synced.directives)))
        self.refresh(course)
        self._obey(synced.directives)

    def _obey(self, directives: tuple[Directive, ...]) -> None:
        if self.class_sync and self.class_sync.link.course_id == self.course.id:
            for directive in waiting(directives, self.state):
                if directive.id not in self.state.obeyed:
                    self.dispatch(i.Directed(directive))
                if isinstance(directive, ResetPin):
                    self.profile = profile_named(self.app_context.home, self.profile.name)

    def _go_to_exam(self, directives: tuple[Directive, ...]) -> None:
        """Change to the class's course if an exam is on there: in any other, the tutor would be too."""
        assert self.class_sync
        course_id = self.class_sync.link.course_id
        news = {directive.id for directive in directives if isinstance(directive, StartExam | ExtendExam)}
        if course_id == self.course.id or news <= self._exams_seen or isinstance(self.input_state.mode, Drafting):
            return
        self._exams_seen |= news
        if exam_of(self.app_context, self.profile):
            self.dispatch(i.Refreshed())  # A front end saves its editor first.
            self._cancel()
            course = self.app_context.course(course_id, self.profile)
            self.progress_store = ProgressStore(self.profile.progress_folder(course_id), course)
            self.input_state = InputState(ticket=self.input_state.ticket + 1)
            self.tell(Message(voice="school", text=self.app_context.say("sitting.in_class_course")))
            self._report(e.Present("other_course"))

    def _carry_out(self, effect: e.Effect) -> None:
        match effect:
            case e.Tell() | e.Present() | e.Leave():
                self._report(effect)
            case e.CancelJob():
                self._cancel()
            case e.DiagnoseAhead(task, code):
                if self.app_context.attended:
                    self._spawn(self.workshop.diagnoses.ahead(task, code, self.app_context.say, self.dispatch))
            case e.CancelDiagnosis():
                self.workshop.diagnoses.cancel()
            case e.ShowPassedCode() | e.ShowGoal() | e.SaveDrawing():
                if update := self.workshop.answer(effect, self.context, self.progress_store):
                    self._report(update)
            case e.FeedProgram(line):
                if self._running:
                    self._running.feed(line)
            case e.AcceptNotice():
                self.consent.accept()
            case _:
                self._start(effect)

    def _start(self, job: e.Job) -> None:
        from escola_tui.study.jobs import RunningJob

        self._running = RunningJob(
            job,
            self.context,
            lambda: self.state,
            self.services,
            self.workshop,
            self._report,
            self.dispatch,
            self.input_state,
        )
        self._worker = self._spawn(self._run_job(self._running))

    async def _run_job(self, running: "RunningJob") -> None:
        result = await running.run()
        if self._running is running:
            self._running = self._worker = None
        self.dispatch(result)

    def _cancel(self) -> None:
        if self._running and self._worker:
            self._running.stop()
            self._worker.cancel()
        self._running = self._worker = None

    def _refuse(self, event: i.Input, error: EscolaError) -> None:
        """Report a step that the disk refused. Its result is not shown, but stopping needs no disk."""
        # Whom to call must never wait for the disk.
        decision = self._decide(event)
        if HelpLinesShown() in decision.facts:
            for effect in decision.effects:
                if isinstance(effect, e.Tell | e.Present):
                    self._report(effect)
        if isinstance(event, i.Result | i.Escaped):
            self._cancel()
            self.input_state = replace(self.input_state, mode=Idle(), ticket=self.input_state.ticket + 1)
        self._report(NotSaved(error))
        self._report(Changed())
