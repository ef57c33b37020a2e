"""The real stick, built and then moved, under Wine. `.ci/usb` runs this file; pytest doesn't collect it by itself."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from escola_tui.usb.launchers import DOCTOR, SCREEN_READER, STUDENT, TEACHER
from escola_tui.usb.layout import DATA, PROGRAM, PROGRESS_FILE
from tests.support.fake_gemini import FakeGemini
from tests.support.fake_openai import FakeOpenAI

PREFIX = Path(os.environ["WINEPREFIX"])
FOLDER = "Laboratório (manhã) & Ação!"
PRINT = {"python": "print", "javascript": "console.log"}
ANSWER = {"python": "Hello, world!", "javascript": "Back in 5 minutes!"}
PASSED = "Check: Right!"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    first, drive = tmp_path_factory.mktemp("first") / "escola", tmp_path_factory.mktemp("drive")
    subprocess.run([os.environ["USB_BUILDER"], "usb", first], check=True)
    yield first.rename(drive / FOLDER)
    shutil.rmtree(drive)


@pytest.fixture
def stick(built):
    """The stick as it was built, in drive U:."""
    choice = (built / PROGRESS_FILE).read_bytes()
    plug(built, "u:")
    yield built
    (built / PROGRESS_FILE).write_bytes(choice)
    for made in (built / DATA, *on_the_pc()):
        shutil.rmtree(made, ignore_errors=True)
    (built / DATA).unlink(missing_ok=True)
    plug(built, None)


def plug(stick, where):
    for device in ("u:", "v:", "w:"):
        (PREFIX / "dosdevices" / device).unlink(missing_ok=True)
    if where:
        (PREFIX / "dosdevices" / where).symlink_to(stick.parent)


def on_the_pc():
    return list(PREFIX.glob("drive_c/users/*/AppData/Local/escola"))


def launch(launcher, arguments="", *lines, drive="U:", **variables):
    """On a computer that has no Node, and whose own Python has left its variables behind."""
    env = {name: value for name, value in os.environ.items() if name not in ("ESCOLA_HOME", "WINEPATH")}
    env |= {"LC_ALL": "C.UTF-8", "WINEDEBUG": "-all", "PYTHONHOME": "C:\\Python27", **variables}
    # Through a variable, since Wine would put a backslash before each quote of an argument.
    env["LAUNCHER"] = f'"{drive}\\{FOLDER}\\{launcher}"'
    done = subprocess.run(
        ["wine", "cmd", "/c", "%LAUNCHER%", *arguments.split()],
        input="".join(f"{line}\n" for line in lines),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        env=env,
        cwd=PREFIX / "drive_c",
        timeout=300,
    )
    return done.returncode, done.stdout


def study(course, *lines, **options):
    status, said = launch(SCREEN_READER, f"--course {course} --student João --provider none", *lines, **options)
    assert status == 0, said
    return said


def hello(course, text=None):
    return "/code", f'{PRINT[course]}("{text or ANSWER[course]}")', "/end", "/check"


def test_the_doctor_finds_python_node_and_the_data_folder_and_the_window_stays(stick):
    status, said = launch(DOCTOR)
    assert status == 0, said
    assert "Python: version 3.11" in said and "Node.js: version 22." in said and f"U:\\{FOLDER}\\{DATA}" in said
    assert "Press any key" in said


@pytest.mark.parametrize("course", PRINT)
def test_a_student_steps_is_diagnosed_and_passes_and_goes_on_under_another_letter(stick, course):
    said = study(course, "/skip", "/skip", *hello(course, "Olá world"), "/trace", "/why", *hello(course))
    assert "Output: Olá world" in said and "Look at what line 1 shows" in said and PASSED in said
    plug(stick, "v:")
    status, said = launch(STUDENT, f"status --course {course} --student João --json", drive="V:")
    assert status == 0 and len(json.loads(said)["passed"]) == 1, said
    assert not on_the_pc()


def test_running_writes_nothing_in_the_program(stick):
    before = {path: path.stat().st_mtime_ns for path in (stick / PROGRAM).rglob("*")}
    study("python", "/skip", "/skip", *hello("python"))
    assert {path: path.stat().st_mtime_ns for path in (stick / PROGRAM).rglob("*")} == before


def test_from_a_network_drive_progress_stays_on_the_computer(stick):
    """By a letter, since Wine 8 loads no DLL from a path that starts with a server's name."""
    drives = "HKLM\\Software\\Wine\\Drives"
    subprocess.run(["wine", "reg", "add", drives, "/v", "w:", "/d", "network", "/f"], check=True)
    plug(stick, "w:")
    subprocess.run(["wineserver", "--wait"], check=True, timeout=120)  # Wine reads a drive's kind when it starts.
    said = study("python", "/skip", "/skip", *hello("python"), drive="W:")
    assert PASSED in said
    assert on_the_pc() and not (stick / DATA).exists()


def test_a_stick_that_cannot_be_written_says_so_and_still_teaches(stick):
    (stick / DATA).touch()
    said = study("python", "/skip", "/skip", *hello("python"))
    assert "progress stays on this computer" in said and PASSED in said and on_the_pc()


def test_an_error_keeps_the_window_open(stick):
    (stick / PROGRESS_FILE).write_text("pcc")
    status, said = launch(TEACHER)
    assert status == 2 and "“pcc”" in said and "Press any key" in said


@pytest.mark.parametrize(("provider", "server"), [("openai", FakeOpenAI), ("gemini", FakeGemini)])
def test_each_models_client_works_from_its_archive(stick, provider, server):
    with server(default="ok") as model:
        arguments = f"doctor --connect --provider {provider} --timeout 200 --model any --base-url {model.url}"
        status, said = launch(STUDENT, arguments, GEMINI_API_KEY="AIza" + "x" * 35)
    assert status == 0 and model.requests, said
