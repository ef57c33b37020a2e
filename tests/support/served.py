"""A real `escola serve` on loopback, and a visitor who speaks to it as the page's script does."""

import asyncio
import contextlib
import os
import re
import signal
import subprocess
import time

import aiohttp
import pyte

from escola_tui.classroom.roster.enrolment import Person
from escola_tui.classroom.teacher.classes import create_class
from tests.support.command import ESCOLA

PATIENCE = 60
F2, F5, F8, ESCAPE, ENTER, QUIT = "\x1bOQ", "\x1b[15~", "\x1b[19~", "\x1b", "\r", "\x11"


def served_class(home, folder, names, course="python"):
    """A class of invented students who are asked no placement question. Returns it, and their codes by name."""
    room = create_class(home, folder, "1º B", str(course))
    room.people.enrol([Person(name, "", "") for name in names])
    room.rules.set_policy(room.policy.replace(placement=False))
    return room, {student.name: student.code for student in room.students}


class Server:
    def __init__(self, home, *options, port=0, env=None):
        command = [*ESCOLA, "serve", "--port", str(port), "--provider", "none", *map(str, options)]
        self.process = subprocess.Popen(
            command,
            env={**os.environ, "ESCOLA_HOME": str(home), **(env or {})},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        self.said = ""
        while not (found := re.search(r"is at (\S+)", self.said)):
            line = self.process.stdout.readline()
            assert line, self.said
            self.said += line
        self.url = found[1]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        if self.process.returncode is None:
            self.process.send_signal(signal.SIGTERM)
            self.said += self.process.communicate(timeout=PATIENCE)[0]
            assert self.process.returncode == 0 and "Traceback" not in self.said, self.said


class Visitor:
    """One browser. `text` is what its terminal shows."""

    def __init__(self, url, size=(120, 40), **session):
        self.url, self.origin = url, re.match(r"\w+://[^/]+", url)[0]
        self.http = aiohttp.ClientSession(cookie_jar=aiohttp.CookieJar(unsafe=True), **session)
        self.size, self.socket, self._reading = size, None, None

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await self.drop()
        await self.http.close()

    async def get(self, path="", **options):
        async with self.http.get(self.url + path, **options) as response:
            response.body = await response.read()
            return response

    async def sign_in(self, code):
        async with self.http.post(self.url, data={"code": code}, headers={"Origin": self.origin}) as response:
            return response.status, await response.text()

    async def connect(self, **options):
        address = f"{self.url}ws?width={self.size[0]}&height={self.size[1]}"
        self.socket = await self.http.ws_connect(address, **({"origin": self.origin} | options))
        self.screen, self.notices, self.changed = pyte.Screen(*self.size), [], asyncio.Event()
        self._stream = pyte.ByteStream(self.screen)
        self._reading = asyncio.create_task(self._read())
        return self

    async def open(self, code):
        assert (await self.sign_in(code))[0] == 200
        await self.connect()
        await self.sees("1/")
        return self

    async def drop(self):
        if self.socket:
            await self.socket.close()
            await self._reading

    async def closed_with(self):
        await asyncio.wait_for(self._reading, PATIENCE)
        return self.socket.close_code

    async def press(self, keys):
        await self.socket.send_json(["stdin", keys])

    async def command(self, line):
        await self.press(f"{line}{ENTER}")

    async def paste(self, text):
        await self.press(f"\x1b[200~{text}\x1b[201~")

    async def sees(self, *texts):
        """Wait until one of the texts is on the screen."""
        deadline = time.monotonic() + PATIENCE
        while not any(text in self.text for text in texts):
            assert time.monotonic() < deadline and not self._reading.done(), f"{texts} never came:\n{self.text}"
            self.changed.clear()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self.changed.wait(), 1)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def draw(self, data):
        self._stream.feed(data)

    async def _read(self):
        async for message in self.socket:
            if message.type == aiohttp.WSMsgType.BINARY:
                self.draw(message.data)
            else:
                self.notices.append(message.json())
            self.changed.set()
