"""The real engine without a screen: real files, real subprocesses and, given a URL, the real SDK."""

import asyncio

from escola_tui.base.settings import Connection
from escola_tui.base.words import Words
from escola_tui.school import inputs as i
from escola_tui.school.desk import Running, Waiting
from escola_tui.school.effects import Tell
from escola_tui.storage.profiles import profile_named
from escola_tui.study.campus import Campus
from escola_tui.study.study import Study


class Seat:
    def __init__(self, home, course, *, name="Invented Student", gemini=None, locale="en", **campus):
        if gemini:
            campus = {
                "accept_notice": True,
                "connection": Connection(provider="gemini", model="m", base_url=gemini),
            } | campus
        self.updates, self._tasks = [], []
        self.campus = Campus(home, Words(locale), **campus)
        self.study = Study(self.campus, profile_named(home, name), course, self.updates.append, self._spawn)

    async def __aenter__(self):
        await self.study.open()
        return self

    async def __aexit__(self, *_):
        await self.study.close()

    def _spawn(self, work):
        self._tasks.append(asyncio.create_task(work))
        return self._tasks[-1]

    async def settled(self):
        while isinstance(self.study.desk.mode, Waiting | Running):
            await self._tasks[-1]
        self._tasks = [task for task in self._tasks if not task.done()]

    async def type(self, *lines):
        for line in lines:
            self.study.dispatch(i.Typed(line))
            await self.settled()

    async def submit(self, code):
        self.study.dispatch(i.Edited(self.state.exercise, code))
        await self.type("/check")

    async def solve(self):
        await self.submit(self.study.setting.task(self.state, self.state.exercise).solution)

    @property
    def state(self):
        return self.study.state

    @property
    def messages(self):
        return [update.message for update in self.updates if isinstance(update, Tell)]

    def facts(self, kind=object):
        return [entry.fact for entry in self.study.notebook.tape.read()[0] if isinstance(entry.fact, kind)]
