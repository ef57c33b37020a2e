"""A tutor joined to a stand-in server through the real SDK."""

import json
import threading

import pytest
from keyring.backend import KeyringBackend

from escola_tui.base.settings import Connection
from escola_tui.tutor.connection import resolve
from escola_tui.tutor.faults import TutorFault
from escola_tui.tutor.notes import Notes
from escola_tui.tutor.reply_fetcher import Timeouts
from escola_tui.tutor.tutor import ModelTutor
from tests.support.fake_server import Raw
from tests.support.prompt_inputs import prompt_input

KEYS = {"gemini": "a-secret-for-gemini", "openai": "a-secret-for-openai"}
BRISK = Timeouts(pauses=(0.01, 0.01, 0.01))


class TutorRig:
    def __init__(self, provider, server, course, cache):
        self.provider, self.server, self.course, self.cache = provider, server, course, cache
        self.progress = []

    def connection(self, **changes):
        return resolve(Connection(provider=self.provider, **{"base_url": self.server.url} | changes))

    async def ask(self, *script, timeouts=BRISK, given=None, on_progress=None, warm_up=True, **changes):
        self.server.push(*script)
        tutor = ModelTutor(self.connection(**changes), Notes(self.course, "en", self.cache), timeouts)
        try:
            if warm_up:
                await tutor.warm_up()
            return await tutor.reply(given or prompt_input(self.course), on_progress or self.progress.append)
        finally:
            await tutor.aclose()

    async def fault(self, *script, **changes):
        with pytest.raises(TutorFault) as raised:
            await self.ask(*script, **changes)
        return raised.value


def stream_of(*events):
    return Raw("".join(f"data: {json.dumps(event)}\n\n" for event in events).encode())


def deltas(*each):
    return stream_of(*({"choices": [{"delta": delta}]} for delta in each), {"choices": [{"finish_reason": "stop"}]})


class MemoryKeyring(KeyringBackend):
    """A keyring that lasts for one test."""

    priority = 0

    def __init__(self):
        self.kept = {}
        self.reads = 0
        self.unlocked = threading.Event()
        self.unlocked.set()

    def get_password(self, service, username):
        self.reads += 1
        self.unlocked.wait()
        return self.kept.get((service, username))

    def set_password(self, service, username, password):
        self.kept[service, username] = password

    def delete_password(self, service, username):
        del self.kept[service, username]
