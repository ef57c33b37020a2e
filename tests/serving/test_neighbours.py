"""One student's code and another's work. Every file and process that it aims at is one that the test made."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from escola_tui.runner.check import execute
from escola_tui.runner.outcome import Halted
from escola_tui.runner.process import landlock, launch, sharing
from escola_tui.runner.process.pool import POOL
from escola_tui.runner.process.runtimes import RUNTIMES
from tests.support.served import PATIENCE, served_class

pytestmark = pytest.mark.slow


def test_the_kernel_keeps_code_from_other_work_keys_and_processes(home, tmp_path, monkeypatch):
    """The interpreter's own guard is left out, as it would be for code written to get past it."""
    served_class(home, tmp_path / "turma", ["Ana"])
    own, other = home / "served" / "own", home / "served" / "other"
    for seat in (own, other):
        seat.mkdir(parents=True)
        (seat / "tape.jsonl").write_text("work")
    (folder := tmp_path / "run").mkdir()
    monkeypatch.setenv("ESCOLA_HOME", str(own))
    monkeypatch.setenv("GEMINI_API_KEY", "an-invented-key")
    neighbour = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    private = [other / "tape.jsonl", *home.glob("classes/*/class.json"), next((tmp_path / "turma").glob("*/*"))]
    steps = [f"open({str(path)!r})" for path in (*private, f"/proc/{neighbour.pid}/environ")]
    steps += [f"os.listdir({str(home / 'served')!r})", "os.environ['GEMINI_API_KEY']"]
    steps += [
        f"os.kill({neighbour.pid}, signal.SIGKILL)",
        f"os.kill({neighbour.pid}, signal.SIGSTOP)",
        f"resource.prlimit({neighbour.pid}, resource.RLIMIT_CPU, (0, 0))",
        f"os.setpriority(os.PRIO_PROCESS, {neighbour.pid}, 19)",
        f"os.sched_setaffinity({neighbour.pid}, {{0}})",
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); os.kill(os.getpid(), 0)",
    ]
    script = "import os, resource, signal\n" + "".join(
        f"try: {step}; print('done')\nexcept (PermissionError, KeyError): print('denied')\n" for step in steps
    )
    runtime = RUNTIMES["python"]
    options = {"cwd": folder, "env": launch.environment(folder), "capture_output": True, "text": True}
    try:
        ran = landlock.start_confined(
            launch.rules(runtime, folder), lambda: subprocess.run([runtime.program(), "-IS", "-c", script], **options)
        )
        assert ran.stdout.split() == ["denied"] * (len(steps) - 1) + ["done"], ran.stderr
        assert neighbour.poll() is None and psutil.Process(neighbour.pid).nice() == os.nice(0)
    finally:
        neighbour.kill()
        neighbour.communicate()


@pytest.fixture
def slots(tmp_path):
    POOL.close()
    slots = sharing.RunSlots(tmp_path, 1)
    sharing.share_computer(slots)
    yield slots
    sharing.share_computer(None)
    POOL.close()


@pytest.mark.parametrize(
    ("code", "limit"), [("while True: pass", "timeout"), ("a = []\nwhile True: a.append('x' * 10**5)", "memory")]
)
def test_a_heavy_run_waits_for_a_slot_while_an_ordinary_one_does_not(slots, code, limit):
    taken = slots.take()
    assert slots.take() is None
    with ThreadPoolExecutor(1) as pool:
        hog = pool.submit(execute, "python", code)
        while not (paused := [it for it in psutil.Process().children(True) if it.status() == psutil.STATUS_STOPPED]):
            assert not hog.done()
        assert paused[0].nice() >= 10
        assert execute("python", "print(sum(range(1000)))").stdout == "499500\n"
        assert not hog.done()
        taken.release()
        ending = hog.result().ending
    assert isinstance(ending, Halted) and ending.limit == limit
    assert slots.take()


@pytest.mark.skipif(not Path("/proc/self/autogroup").exists(), reason="this kernel doesn't schedule by session")
def test_a_run_yields_to_screens_where_the_kernel_shares_time_between_sessions(slots):
    sandbox = POOL.take("python")
    session, deadline = Path(f"/proc/{sandbox.pid}/autogroup"), time.monotonic() + PATIENCE
    while not session.read_text("ascii").endswith("nice 10\n"):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    POOL.discard(sandbox)
