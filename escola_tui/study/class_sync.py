"""Carries work to the class folder and the teacher's word back, off the UI thread."""

import asyncio
from collections.abc import Callable

from escola_tui.base.threads import in_daemon_thread
from escola_tui.classroom.student.link import ClassLink, Synced
from escola_tui.school.stored.directives import SwitchAi

EVERY_SECONDS = 5
PATIENCE_SECONDS = 10


class ClassSync:
    def __init__(self, link: ClassLink, on_news: Callable[[Synced], None]) -> None:
        self.link = link
        self.delivered: bool | None = None
        """None until the first try."""
        self.ai_allowed = True
        """The teacher's switch, which also holds in courses other than the class's."""
        self._on_news = on_news
        self._trip: asyncio.Future[Synced] | None = None

    async def keep_in_touch(self) -> None:
        while True:
            await asyncio.sleep(EVERY_SECONDS)
            self._on_news(
                await self.deliver() or Synced(delivered=False, directives=(), merged=0, course_changed=False)
            )

    async def deliver(self, seconds: float = PATIENCE_SECONDS) -> Synced | None:
        """None if the folder doesn't answer in time, as a dead network share doesn't."""
        self._trip = self._trip or in_daemon_thread(self.link.sync)
        done, _ = await asyncio.wait([self._trip], timeout=seconds)
        if not done:
            self.delivered = False
            return None
        self._trip, synced = None, done.pop().result()
        self.delivered = synced.delivered
        switches = [directive.on for directive in synced.directives if isinstance(directive, SwitchAi)]
        self.ai_allowed = not switches or switches[-1]
        return synced

    async def deliver_last(self) -> None:
        """A trip already under way may have left before the latest work."""
        if self._trip is None or await self.deliver():
            await self.deliver()
