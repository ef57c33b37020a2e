"""Starts each tab as a fork of one process that has loaded Escola, so that all share its memory and none waits for it.

That parent reads no student's data. It is sent only a tab's open sockets and the name of a model provider, and the tab
itself reads from its link to the server whose it is.
"""

import asyncio
import contextlib
import json
import os
import signal
import socket
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import psutil

# A tab's standard input, output and error, and its link to the server.
_SOCKETS = 4
_LONGEST_NAME = 64


class TabProcess:
    """The server's side of a tab's process. It has what textual-serve uses of an `asyncio` subprocess."""

    def __init__(self, streams: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]]) -> None:
        (_, self.stdin), (self.stdout, _), (self.stderr, _), (self._link, _) = streams
        self._writers = [writer for _, writer in streams]
        self._process: psutil.Process | None = None
        self._status = asyncio.create_task(self._follow_link())

    async def wait(self) -> int:
        return await asyncio.shield(self._status)

    def kill(self) -> None:
        if self._process and not self._status.done():
            with contextlib.suppress(psutil.Error):
                self._process.kill()

    def close(self) -> None:
        for writer in self._writers:
            writer.close()

    async def _follow_link(self) -> int:
        """The tab sends its id, and at last its exit status. The link closes only when the process is gone."""
        try:
            pid = int(await self._link.readline())
            self._process = psutil.Process(pid)
            return int(await self._link.read())
        except (ValueError, ConnectionError, psutil.Error):
            return 1


class TabStarter:
    """The server's side of the parent. It starts one for the first tab, and another if that one has ended."""

    def __init__(self) -> None:
        self._parent: asyncio.subprocess.Process | None = None
        self._requests: socket.socket | None = None
        self._one_at_a_time = asyncio.Lock()

    async def start(self, shared: dict[str, str], own: dict[str, str], provider: str) -> TabProcess:
        """Start a tab. Its environment is `shared`, which is the same for all, with `own` added."""
        pairs = [socket.socketpair() for _ in range(_SOCKETS)]
        streams = [await asyncio.open_connection(sock=ours) for ours, _ in pairs]
        _, link = streams[-1]
        link.write(json.dumps(own).encode() + b"\n")
        descriptors = [theirs.fileno() for _, theirs in pairs]
        try:
            async with self._one_at_a_time:
                if not self._ask(provider, descriptors):
                    await self._start_parent(shared)
                    self._ask(provider, descriptors)  # If this fails too, the tab is seen to have crashed.
        finally:
            for _, theirs in pairs:
                theirs.close()
        return TabProcess(streams)

    async def close(self) -> None:
        """End the parent. The tabs don't need it."""
        if self._requests:
            self._requests.close()
        if self._parent:
            with contextlib.suppress(ProcessLookupError):
                self._parent.kill()
            await self._parent.wait()
        self._requests = self._parent = None

    def _ask(self, provider: str, descriptors: list[int]) -> bool:
        if sys.platform != "linux" or self._requests is None:
            return False
        try:
            socket.send_fds(self._requests, [provider.encode()], descriptors)
        except OSError:
            return False
        return True

    async def _start_parent(self, environment: dict[str, str]) -> None:
        await self.close()
        self._requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._requests.setblocking(False)
        with theirs:
            self._parent = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", "escola_tui.cli.served_tab"),
                stdin=theirs.fileno(),
                env=environment,
                cwd=Path(__file__).parents[2],  # In the server's own folder, a stray `random.py` would be imported.
                start_new_session=True,
            )


@dataclass(frozen=True)
class ServerLink:
    """A tab's side of its link to the server."""

    descriptor: int
    """It becomes readable only when the server is gone."""

    def tell(self, number: int) -> None:
        with contextlib.suppress(OSError):
            os.write(self.descriptor, b"%d\n" % number)


def fork_tabs(prepare: Callable[[str], None]) -> ServerLink | None:
    """Be the parent. This returns a link in each new tab, and None in the parent once the server is gone.

    `prepare` is given the provider's name before each fork. It must start no thread, and leave no file open.
    """
    if sys.platform != "linux":
        return None
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # So that a tab that has ended needs no waiting for.
    with socket.socket(fileno=os.dup(0)) as requests:
        while True:
            provider, descriptors, _, _ = socket.recv_fds(requests, _LONGEST_NAME, _SOCKETS)
            if not provider:
                return None
            prepare(provider.decode())
            with contextlib.suppress(OSError):  # With no room for a process, the tab is seen to have crashed.
                if os.fork() == 0:
                    break
            for descriptor in descriptors:
                os.close(descriptor)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.setsid()
    return _take_over(*descriptors)


def _take_over(keys: int, screen: int, errors: int, link: int) -> ServerLink:
    for standard, descriptor in enumerate((keys, screen, errors)):
        os.dup2(descriptor, standard)
        os.close(descriptor)
    os.set_inheritable(link, False)
    server = ServerLink(link)
    server.tell(os.getpid())
    with os.fdopen(link, "rb", closefd=False) as reader:
        os.environ.update(json.loads(reader.readline()))
    return server
