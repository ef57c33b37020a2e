"""Tabs are forks of one parent, and are as far apart as if each had been started alone."""

import asyncio
import importlib.util
import os
import signal
from pathlib import Path

import psutil
import pytest

from escola_tui.base.settings import Connection
from escola_tui.serving import preloading
from escola_tui.serving.tab import Closing
from tests.support.fake_openai import FakeOpenAI
from tests.support.served import Server, Visitor, served_class

pytestmark = pytest.mark.slow


def sockets_of(process):
    targets = (link.resolve().name for link in Path(f"/proc/{process.pid}/fd").iterdir())
    return {target for target in targets if target.startswith("socket:")}


async def test_tabs_share_no_socket_or_session_and_outlive_each_other_and_their_parent(home, tmp_path):
    _, codes = served_class(home, tmp_path / "turma", ["Ana", "Bia"])
    with Server(home) as server:
        async with Visitor(server.url) as ana, Visitor(server.url) as bia:
            await ana.open(codes["Ana"])
            [parent] = psutil.Process(server.process.pid).children()
            [first] = parent.children()
            await bia.open(codes["Bia"])
            [second] = set(parent.children()) - {first}
            assert "Bia" in bia.text and "Ana" not in bia.text
            assert parent.num_threads() == 1 and not parent.open_files()
            assert sockets_of(first) and not sockets_of(first) & sockets_of(second)
            assert not sockets_of(parent) & (sockets_of(first) | sockets_of(second))
            assert [os.getsid(tab.pid) for tab in (first, second)] == [first.pid, second.pid]

            first.send_signal(signal.SIGKILL)
            assert await ana.closed_with() == Closing.CRASHED
            parent.send_signal(signal.SIGKILL)
            while parent.is_running():
                await asyncio.sleep(0.01)
            await bia.press("still here")
            await bia.sees("still here")
            await (await ana.connect()).sees("1/")


async def test_a_tab_reaches_the_model_and_its_parent_stays_safe_to_fork(home, tmp_path):
    room, codes = served_class(home, tmp_path / "turma", ["Ana"])
    with (
        FakeOpenAI(default="Read it aloud.") as model,
        Server(home, "--provider", "openai", "--model", "m", "--base-url", model.url) as server,
    ):
        room.rules.set_policy(
            room.policy.replace(connection=Connection(provider="openai", model="m", base_url=model.url))
        )
        async with Visitor(server.url) as ana:
            await ana.open(codes["Ana"])
            await ana.command("How is a poem like a program?")
            await ana.sees("Read it aloud.")
            [parent] = psutil.Process(server.process.pid).children()
            assert parent.num_threads() == 1 and len(sockets_of(parent)) == 1


def test_every_module_that_the_parent_loads_exists():
    for names in (preloading._MODULES, *preloading._FOR_A_MODEL.values()):
        assert [name for name in names if importlib.util.find_spec(name) is None] == []
