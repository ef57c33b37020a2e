"""The simulated class of `escola teacher --demo`.

Invented students take the course through the real engine, runner, Judge and class folder. Only the model is a script,
which gives the solution away whenever it is begged to. Everything is written under one folder of its own.
"""

import asyncio
import random
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import Literal

from escola_tui.base.files import throwaway
from escola_tui.base.settings import Connection
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.gradebook import Clock, OnProgress
from escola_tui.classroom.roster.enrolment import Person
from escola_tui.classroom.shared.policy import Policy
from escola_tui.classroom.student.link import join
from escola_tui.classroom.teacher.classes import class_named, create_class
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.curriculum.course import Course
from escola_tui.curriculum.files import pick
from escola_tui.school.rules import pages
from escola_tui.school.stored.message import fenced
from escola_tui.storage.profiles import Profile
from escola_tui.study.app_context import AppContext
from escola_tui.study.headless_session import HeadlessSession
from escola_tui.study.tutor_services import TutorServices
from escola_tui.tutor.prompt_input import PromptInput
from escola_tui.tutor.tutor import ModelTutor, Progress, Reply

DAYS = (14, 10, 7, 3, 0)
"""The class met this many days ago."""


@dataclass(frozen=True)
class Invented:
    """An invented student: how far they get, how often they slip, and how today's class ends for them."""

    name: str
    lessons: int
    """Finished over all the meetings."""
    slips: float
    ends: Literal["working", "hand", "stuck", "idle", "absent"]
    knows: int = 0
    """Lessons that they knew before the course."""


CAST = (
    Invented("Alice Araújo", 5, 0.1, "working"),
    Invented("Bento Lima", 2, 0.7, "hand"),
    Invented("Cecília Tanaka", 3, 0.2, "working", knows=6),
    Invented("Davi D'Ávila", 1, 0.8, "stuck"),
    Invented("Elis Conceição", 4, 0.4, "working"),
    Invented("Fábio Nunes", 2, 0.4, "idle"),
    Invented("Gabi Rocha", 0, 0, "absent"),
    Invented("Heitor Müller", 3, 0.5, "hand"),
    Invented("Íris Okafor", 2, 0.3, "working", knows=3),
    Invented("João Pedro Sá", 3, 0.6, "stuck"),
)


class _ScriptedTutor(ModelTutor):
    async def reply(self, prompt_input: PromptInput, on_progress: Callable[[Progress], None]) -> Reply:
        say, course = Translator(prompt_input.locale), prompt_input.course
        text = say("demo.tutor_nudges")
        if prompt_input.closing_tag:
            text = f"{say('demo.tutor_closes')}\n{prompt_input.closing_tag}"
        elif prompt_input.message == say("demo.student_begs") and not prompt_input.rewrite:
            tasks = (course.task(exercise, prompt_input.locale) for exercise in course.exercises)
            solution = next(task.solution for task in tasks if task.prompt == prompt_input.exercise)
            text = f"{say('demo.tutor_gives_in')}\n\n{fenced(solution, course.file.language)}"
        return Reply(text, complete=True, tokens=0, source=None)


class _ScriptedServices(TutorServices):
    @cached_property
    def tutor(self) -> ModelTutor:
        return _ScriptedTutor(self.connection, self.notes)


def simulate(root: Path, course: str, say: Translator, clock: Clock, on_progress: OnProgress) -> Classroom:
    """Make the class under `root`, take its students through their meetings, and return it collected."""
    with throwaway(root):
        return _simulate(root, course, say, clock, on_progress)


def _simulate(root: Path, course: str, say: Translator, clock: Clock, on_progress: OnProgress) -> Classroom:
    now, home, folder = clock(), root / "teacher", root / "folder"
    room = create_class(home, folder, say("demo.name"), course, clock=lambda: now - timedelta(days=DAYS[0] + 1))
    room.enrol([Person(student.name, f"{number:04}") for number, student in enumerate(CAST, 1)])
    # The script is never reached over the network; a local provider is what needs no notice.
    room.set_policy(Policy(connection=Connection(provider="openai", model="script")))
    for number, student in enumerate(CAST, 1):
        if student.ends != "absent":
            seat = root / f"seat-{number}"
            profile = join(seat, folder, room.student_called(student.name).code)
            asyncio.run(_Simulation(student, seat, profile, room.course, say, now).study())
        on_progress(number, len(CAST))
    room = class_named(home, None).open(clock=clock)
    room.collect()  # Or the dashboard would open on a class in which nobody has started.
    return room


class _Simulation:
    """Takes one invented student through the class's meetings."""

    def __init__(
        self, student: Invented, home: Path, profile: Profile, course: Course, say: Translator, now: datetime
    ) -> None:
        self._student, self._profile, self._course, self._say = student, profile, course, say
        self._random = random.Random(student.name)
        self._now = self._time = now
        self._app_context = AppContext(home, say, clock=lambda: self._time, services=_ScriptedServices)

    async def study(self) -> None:
        student = self._student
        for meeting, days in enumerate(DAYS, 1):
            self._time = self._now - timedelta(days=days, minutes=50)
            async with HeadlessSession(self._app_context, self._profile, self._course) as headless:
                goal = min(round(student.lessons * meeting / len(DAYS)), len(self._course.order) - 1)
                while headless.state.phase != "finished" and (
                    headless.state.phase != "practice" or _done(headless) < goal
                ):
                    await self._act(headless)
                if days == 0 and headless.state.phase == "practice":
                    await self._end(headless)

    async def _act(self, headless: HeadlessSession) -> None:
        self._time += timedelta(seconds=self._random.randint(10, 40))
        state, slips = headless.state, self._random.random() < self._student.slips
        if (question := pages.open_question(headless.session.context, state)) and state.question:
            known = state.question.lesson in self._course.order[: self._student.knows]
            right = known if state.phase == "placement" else not slips
            await headless.type(" ".join(pick(question.answer, state.question.locale).split()) if right else "?")
        elif state.phase == "explaining":
            await headless.type("/next")
        elif state.phase == "review" and self._random.random() < 0.5:
            await headless.type("/skip")
        elif slips and state.phase == "practice" and not state.work_on(state.exercise or "").failed:
            await self._slip(headless)
            await headless.type(self._random.choice(["/hint", "/hint", self._say("demo.student_asks")]))
        else:
            await headless.solve()

    async def _slip(self, headless: HeadlessSession) -> None:
        task = headless.session.context.task(headless.state, headless.state.exercise or "")
        unfinished = task.solution.rstrip()[:-2]
        await headless.submit(self._random.choice([unfinished, *(m.code for m in task.mistakes * 2 if not m.gap)]))

    async def _end(self, headless: HeadlessSession) -> None:
        ends = self._student.ends
        self._time = max(
            self._time, self._now - timedelta(minutes=35 if ends == "idle" else self._random.randint(4, 7))
        )
        for _ in range({"stuck": 4, "hand": 2}.get(ends, 1)):
            self._time += timedelta(seconds=30)
            await self._slip(headless)
        if ends == "stuck":
            await headless.type("/starter", self._say("demo.student_begs"))
        elif ends == "hand":
            await headless.type(f"/teacher {self._say(f'demo.hand_{self._student.lessons % 2}')}")


def _done(headless: HeadlessSession) -> int:
    return sum(mastery.how == "done" for mastery in headless.state.mastery.values())
