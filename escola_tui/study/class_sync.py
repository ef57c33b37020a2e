"""Syncs a student's work with the class folder, off the UI thread."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

from escola_tui.base.threads import in_daemon_thread
from escola_tui.school.stored.directives import SwitchAi

if TYPE_CHECKING:
    from escola_tui.classroom.student.link import ClassLink, Synced

EVERY_SECONDS = 5
TIMEOUT_SECONDS = 10


class ClassSync:
    """Sends work and fetches the teacher's updates, every few seconds."""

    def __init__(self, link: "ClassLink", on_news: Callable[["Synced"], None]) -> None:
        self.link = link
        self.delivered: bool | None = None
        """None until the first try."""
        self.ai_allowed = True
        """The teacher's switch, which also holds in courses other than the class's."""
        self._on_news = on_news
        self._running: asyncio.Future[Synced] | None = None

    @property
    def last_known(self) -> "Synced":
        """What to go by when the folder doesn't answer."""
        from escola_tui.classroom.student.link import Synced

        return Synced(delivered=False, directives=self.link.directives, merged=0, course_changed=False)

    async def keep_syncing(self) -> None:
        while True:
            await asyncio.sleep(EVERY_SECONDS)
            self._on_news(await self.deliver() or self.last_known)

    async def deliver(self, seconds: float = TIMEOUT_SECONDS) -> "Synced | None":
        """Sync once. Return None if the folder doesn't answer in time, as a dead network share doesn't."""
        self._running = self._running or in_daemon_thread(self.link.sync)
        done, _ = await asyncio.wait([self._running], timeout=seconds)
        if not done:
            self.delivered = False
            return None
        self._running, synced = None, done.pop().result()
        self.delivered = synced.delivered
        switches = [directive.on for directive in synced.directives if isinstance(directive, SwitchAi)]
        self.ai_allowed = not switches or switches[-1]
        return synced

    async def deliver_last(self) -> None:
        """Sync once more before closing. A sync that is running may have missed new facts, so another follows it."""
        if self._running is None or await self.deliver():
            await self.deliver()
