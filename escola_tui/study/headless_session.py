"""A study with no front end, driven a line at a time: for the simulated class, tests and benchmarks."""

import asyncio
from collections.abc import Coroutine
from typing import Self

from escola_tui.curriculum.course import Course
from escola_tui.school.core import inputs as i
from escola_tui.school.core.input_state import Running, Waiting
from escola_tui.school.stored.state import State
from escola_tui.storage.profiles import Profile
from escola_tui.study.app_context import Campus
from escola_tui.study.session import Study
from escola_tui.study.updates import Update


class Seat:
    def __init__(self, campus: Campus, profile: Profile, course: Course) -> None:
        self.campus = campus
        self.updates: list[Update] = []
        self._tasks: list[asyncio.Task[None]] = []
        self.study = Study(campus, profile, course, self.updates.append, self._spawn)

    async def __aenter__(self) -> Self:
        await self.study.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.study.close()

    @property
    def state(self) -> State:
        return self.study.state

    async def type(self, *lines: str) -> None:
        for line in lines:
            self.study.dispatch(i.Typed(line))
            await self.settled()

    async def submit(self, code: str) -> None:
        assert self.state.exercise
        self.study.dispatch(i.Edited(self.state.exercise, code))
        await self.type("/check")

    async def solve(self) -> None:
        assert self.state.exercise
        await self.submit(self.study.setting.task(self.state, self.state.exercise).solution)

    async def settled(self) -> None:
        while isinstance(self.study.desk.mode, Waiting | Running):
            await self._tasks[-1]
        self._tasks = [task for task in self._tasks if not task.done()]

    def _spawn(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        self._tasks.append(asyncio.create_task(work))
        return self._tasks[-1]
