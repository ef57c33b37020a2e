"""One browser tab: its websocket, and the process that runs the student's Escola for it."""

import asyncio
import contextlib
import json
from enum import IntEnum
from typing import cast

from aiohttp import WSMsgType, web
from textual_serve.app_service import AppService
from textual_serve.download_manager import DownloadManager

from escola_tui.serving.forking import TabProcess, TabStarter
from escola_tui.serving.options import TAB_VARIABLE, TabOptions
from escola_tui.serving.visits import Visit

# Long enough for the last delivery to a class folder that doesn't answer.
_SECONDS_TO_END = 25
_WIDTHS, _HEIGHTS = range(20, 401), range(5, 201)


class Closing(IntEnum):
    """Why a websocket was closed. `assets/study.js` shows a page for each."""

    REPLACED = 4001
    SIGNED_OUT = 4002
    FULL = 4003
    CRASHED = 4004
    STOPPING = 4005


class Tab(AppService):
    """Passes keys to the student's process, and its screen back."""

    def __init__(
        self,
        visit: Visit,
        options: TabOptions,
        socket: web.WebSocketResponse,
        downloads: DownloadManager,
        starter: TabStarter,
    ) -> None:
        super().__init__(
            "", write_bytes=self._send, write_str=self._send, close=self._ignore, download_manager=downloads
        )
        self.visit = visit
        self.is_drawn = asyncio.Event()
        """Set once the first screen is out, or the process has ended without one."""
        self.has_ended = asyncio.Event()
        self.has_signed_out = False
        self._options = options
        self._socket = socket
        self._starter = starter
        self._forked: TabProcess | None = None
        self._is_closing = False

    async def follow_browser(self) -> None:
        """Pass on what the browser sends, until the websocket closes."""
        async for message in self._socket:
            if message.type != WSMsgType.TEXT:
                continue
            try:
                envelope = json.loads(message.data)
            except (ValueError, RecursionError):
                continue
            match envelope:
                case ["stdin", str(keys)]:
                    self.visit.note_activity()
                    await self.send_bytes(keys.encode(errors="replace"))
                case ["resize", {"width": int(width), "height": int(height)}]:
                    await self.set_terminal_size(*size_within_limits(width, height))
                case ["focus"]:
                    await self.focus()
                case ["blur"]:
                    await self.blur()

    async def close(self, why: Closing) -> None:
        """Close the websocket, which ends `follow_browser`."""
        self._is_closing = True
        self.has_signed_out = self.has_signed_out or why is Closing.SIGNED_OUT
        await self._socket.close(code=why)

    async def end(self) -> None:
        """Let the process save and end. One that doesn't is killed: all but its last keys are on the disk."""
        self._is_closing = True
        try:
            if self._forked:
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(asyncio.shield(self.stop()), _SECONDS_TO_END)
                self._forked.kill()
                await self._forked.wait()
                self._forked.close()
        finally:
            self.has_ended.set()

    async def run(self) -> None:
        await super().run()
        assert self._process
        status = await self._process.wait()
        self.is_drawn.set()
        if not self._is_closing:
            # Leaving Escola on a shared computer must leave nothing open behind.
            await self.close(Closing.CRASHED if status else Closing.SIGNED_OUT)

    async def on_data(self, payload: bytes) -> None:
        await super().on_data(payload)
        if b"\n" in payload:  # The escape sequences that come before the first screen have none.
            self.is_drawn.set()

    async def _open_app_process(self, width: int = 80, height: int = 24) -> asyncio.subprocess.Process:
        """As in textual-serve, which starts the same command in a shell for everyone."""
        own = {
            "ESCOLA_HOME": str(self.visit.seat.home),
            TAB_VARIABLE: self._options.model_dump_json(),
            "COLUMNS": str(width),
            "ROWS": str(height),
        }
        provider = "none" if self._options.refuses_model else self.visit.seat.provider
        self._forked = await self._starter.start(self._build_environment(), own, provider)
        self._process, self._stdin = cast("asyncio.subprocess.Process", self._forked), self._forked.stdin
        return self._process

    async def _send(self, data: bytes | str) -> None:
        """The process must be read to its end even when the browser is gone, or it could never save."""
        with contextlib.suppress(ConnectionError):
            await (self._socket.send_bytes(data) if isinstance(data, bytes) else self._socket.send_str(data))

    async def _ignore(self) -> None:
        """The websocket is closed only when the process has ended, and its status says why."""


def size_within_limits(width: int, height: int) -> tuple[int, int]:
    return min(max(width, _WIDTHS[0]), _WIDTHS[-1]), min(max(height, _HEIGHTS[0]), _HEIGHTS[-1])
