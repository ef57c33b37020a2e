"""The open tabs: one for each student, no more than the limit, and none that is idle or no longer theirs."""

import asyncio
import contextlib
import os
from pathlib import Path

from aiohttp import web
from textual_serve.download_manager import DownloadManager

from escola_tui.base.translator import Locale
from escola_tui.serving.forking import TabStarter
from escola_tui.serving.options import ServerOptions, TabOptions
from escola_tui.serving.tab import Closing, Tab
from escola_tui.serving.visits import Visit, Visits

_SWEEP_SECONDS = 5
_LONGEST_START = 30


class OpenTabs:
    """Starts and ends the tabs of a server."""

    def __init__(self, options: ServerOptions, visits: Visits, slots_folder: Path) -> None:
        self.downloads = DownloadManager()
        self._options, self._visits, self._slots_folder = options, visits, slots_folder
        self._by_home: dict[Path, Tab] = {}
        self._starter = TabStarter()
        # A whole class signs in at once. Started together, all would be as slow as the last.
        self._starting = asyncio.Semaphore(os.cpu_count() or 1)

    def has_room_for(self, visit: Visit) -> bool:
        return visit.seat.home in self._by_home or len(self._by_home) < self._options.max_tabs

    def of(self, visit: Visit) -> Tab | None:
        tab = self._by_home.get(visit.seat.home)
        return tab if tab and tab.visit is visit else None

    async def serve(self, visit: Visit, socket: web.WebSocketResponse, locale: Locale, size: tuple[int, int]) -> None:
        """Run the student's Escola for as long as the websocket is open, in place of any tab that they had."""
        if not self.has_room_for(visit):
            await socket.close(code=Closing.FULL)
            return
        home = visit.seat.home
        tab = Tab(visit, self._tab_options(visit, locale), socket, self.downloads, self._starter)
        earlier, self._by_home[home] = self._by_home.get(home), tab
        try:
            if earlier:
                await earlier.close(Closing.REPLACED)
                await earlier.has_ended.wait()
            async with self._starting:
                if socket.closed:
                    return
                await tab.start(*size)
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(tab.is_drawn.wait(), _LONGEST_START)
            await tab.follow_browser()
        finally:
            if tab.has_signed_out:
                self._visits.end(visit)
            await tab.end()
            if self._by_home.get(home) is tab:
                del self._by_home[home]

    async def sign_out(self, visit: Visit) -> None:
        self._visits.end(visit)
        if tab := self.of(visit):
            await tab.close(Closing.SIGNED_OUT)

    async def keep_sweeping(self) -> None:
        while True:
            await asyncio.sleep(min(_SWEEP_SECONDS, self._options.idle_minutes * 30))
            for visit in [tab.visit for tab in self._by_home.values()]:
                if self._visits.find(visit.token) is None or not await asyncio.to_thread(visit.seat.is_still_theirs):
                    await self.sign_out(visit)

    async def close_all(self) -> None:
        tabs = list(self._by_home.values())
        await asyncio.gather(*(tab.close(Closing.STOPPING) for tab in tabs))
        await asyncio.gather(*(tab.has_ended.wait() for tab in tabs))
        await self._starter.close()

    def _tab_options(self, visit: Visit, locale: Locale) -> TabOptions:
        options = self._options
        return TabOptions(
            student=visit.seat.profile.name,
            locale=locale,
            connection=options.connection,
            refuses_model=options.refuses_model,
            daily_cap=options.daily_cap,
            slots_folder=self._slots_folder,
            max_runs=options.max_runs,
        )
