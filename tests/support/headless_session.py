"""A session with no front end, for tests and benchmarks."""

import asyncio
from collections.abc import Coroutine
from typing import Self

from escola_tui.curriculum.course import Course
from escola_tui.school.core import inputs as i
from escola_tui.school.core.input_state import Running, Waiting
from escola_tui.school.stored.state import State
from escola_tui.storage.profiles import Profile
from escola_tui.study.app_context import AppContext
from escola_tui.study.session import StudySession
from escola_tui.study.updates import Update


class HeadlessSession:
    """Drives a `StudySession` a line at a time, and keeps its updates."""

    def __init__(self, app_context: AppContext, profile: Profile, course: Course) -> None:
        self.app_context = app_context
        self.updates: list[Update] = []
        self._tasks: list[asyncio.Task[None]] = []
        self.session = StudySession(app_context, profile, course, self.updates.append, self._spawn)

    async def __aenter__(self) -> Self:
        await self.session.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.session.close()

    @property
    def state(self) -> State:
        return self.session.state

    async def type(self, *lines: str) -> None:
        for line in lines:
            self.session.dispatch(i.Typed(line))
            await self.settled()

    async def submit(self, code: str) -> None:
        assert self.state.exercise
        self.session.dispatch(i.Edited(self.state.exercise, code))
        await self.type("/check")

    async def solve(self) -> None:
        assert self.state.exercise
        await self.submit(self.session.context.task(self.state, self.state.exercise).solution)

    async def settled(self) -> None:
        while isinstance(self.session.input_state.mode, Waiting | Running):
            await self._tasks[-1]
        self._tasks = [task for task in self._tasks if not task.done()]

    def _spawn(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        self._tasks.append(asyncio.create_task(work))
        return self._tasks[-1]
