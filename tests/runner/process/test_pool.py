import contextlib
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from escola_tui.runner.check import execute
from escola_tui.runner.process.pool import MOST_IDLE, POOL, warm_up
from tests.support.systems import windows_lacks

pytestmark = pytest.mark.slow


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    POOL.close()
    yield folder
    POOL.close()


def warmed_up(language):
    warm_up(language)
    for thread in threading.enumerate():
        if thread.name == "warm up":
            thread.join()


def interpreters(temporary):
    running = (child for child in psutil.Process().children() if child.status() != psutil.STATUS_ZOMBIE)
    return [child for child in running if child.cwd().startswith(str(temporary.resolve()))]


def test_threads_get_their_own_results_and_few_interpreters_stay(temporary):
    codes = [f"import time; time.sleep(0.01); print({n} + int(input()))" for n in range(24)]
    with ThreadPoolExecutor(6) as threads:
        printed = list(threads.map(lambda code: execute("python", code, stdin="1").stdout, codes))
    assert printed == [f"{n + 1}\n" for n in range(24)]
    assert len(interpreters(temporary)) == len(list(temporary.iterdir())) == MOST_IDLE


def test_after_warming_up_an_interpreter_is_always_waiting(temporary):
    warmed_up("python")
    [first] = interpreters(temporary)
    assert execute("python", "import os; print(os.getcwd())").stdout.strip().startswith(str(temporary.resolve()))
    [second] = interpreters(temporary)
    assert first != second


def test_warming_up_a_language_that_is_missing_does_nothing(temporary, monkeypatch):
    monkeypatch.setenv("PATH", str(temporary))
    warmed_up("javascript")
    assert not list(temporary.iterdir())


@pytest.mark.parametrize(
    "loss", ["process", pytest.param("folder", marks=windows_lacks("way to remove a process's current folder"))]
)
def test_an_idle_interpreter_that_was_lost_is_replaced(temporary, loss):
    execute("python", "")
    [idle] = interpreters(temporary)
    if loss == "process":
        idle.kill()
        with contextlib.suppress(psutil.NoSuchProcess):
            while idle.is_running() and idle.status() != psutil.STATUS_ZOMBIE:
                pass
    else:
        next(temporary.iterdir()).rmdir()
    assert execute("python", "open('a', 'w'); print(1)").stdout == "1\n"


def test_no_process_or_folder_outlives_escola(temporary):
    script = """
import psutil, threading
from escola_tui.runner.check import execute
from escola_tui.runner.live import LiveRun
from escola_tui.runner.process.pool import warm_up
asked = threading.Event()
threading.Thread(target=LiveRun("python", "input()", [], {"a": ""}, print, asked.set).run, daemon=True).start()
asked.wait()
execute("python", "")
print(*(child.pid for child in psutil.Process().children()))
warm_up("javascript")
"""
    environment = os.environ | {"TMPDIR": str(temporary)}
    ran = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=True)
    assert len(pids := ran.stdout.split()) >= 2
    assert not any(psutil.pid_exists(int(pid)) for pid in pids)
    assert (list(temporary.iterdir()), ran.stderr) == ([], "")


def test_the_empty_folder_of_an_escola_that_was_killed_is_removed_later(temporary):
    with subprocess.Popen([sys.executable, "-c", ""]) as gone:
        pass
    (abandoned := temporary / f"escola-run-{gone.pid}-a").mkdir()
    (in_use := temporary / f"escola-run-{os.getpid()}-a").mkdir()
    warmed_up("python")
    assert (abandoned.exists(), in_use.exists()) == (False, True)
