"""Right code gets the same verdict on Windows, which removes no file or folder that is open."""

import subprocess
import sys

import pytest

from escola_tui.base.platform import ProcessGuard
from escola_tui.curriculum.task import Task
from escola_tui.runner.check import check, execute
from escola_tui.runner.console import LanguageConsole
from escola_tui.runner.limits import CHECK, FILE_SIZE
from escola_tui.runner.process.case_runner import CaseRunner, program
from tests.support.systems import IS_WINDOWS, windows_only

pytestmark = pytest.mark.slow

SAVE = "def save(item):\n    with open('bag.txt', 'a') as file:\n        file.write(item)\n"


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", SAVE + "save('x')\nf = open('bag.txt')\nprint(f.read())"),
        ("python", SAVE + "f = open('bag.txt', 'w')\nf.write('never flushed')\ng = open('bag.txt')"),
        ("python", SAVE + "import os\nos.open('bag.txt', os.O_RDWR | os.O_CREAT)"),
        ("javascript", "const fs = require('fs'); const save = (item) => fs.appendFileSync('bag.txt', item);\n"
                       "fs.writeSync(fs.openSync('bag.txt', 'w'), 'x')"),
    ],
)  # fmt: skip
def test_a_file_that_the_students_own_trial_leaves_open_does_not_reach_the_case(language, code):
    cases = [
        {"args": ["hat"], "files_after": {"bag.txt": "hat"}},
        {"args": ["hat"], "files": {"bag.txt": "map,"}, "files_after": {"bag.txt": "map,hat"}},
    ]
    assert check(Task(language=language, entry="save", cases=cases), code).passed


def test_a_file_that_was_opened_before_the_call_is_read_on_from_where_it_was():
    code = "f = open('a.txt', 'rb', buffering=0)\nf.read(2)\ndef rest(): return f.read().decode()"
    cases = [{"args": [], "files": {"a.txt": "abcd"}, "expected": "cd"}]
    assert check(Task(language="python", entry="rest", cases=cases), code).passed


def test_a_program_may_leave_a_file_open_from_case_to_case():
    cases = [{"stdin": word, "stdout": word} for word in ("a", "b")]
    assert check(Task(language="python", cases=cases), "f = open('log', 'x')\nprint(input())").passed


def test_a_file_that_another_program_holds_open_does_not_reach_the_next_trial():
    case = program((), "", {})
    with CaseRunner("python", CHECK) as runner:
        runner.run("open('left', 'w').close()", case)
        with (runner.folder.path / "left").open():
            assert runner.run("import os; print(os.listdir())", case).stdout == "[]\n"


def test_the_console_takes_a_new_version_of_a_file_that_it_has_open():
    console = LanguageConsole("python")
    console.line("f = open('a.txt')", {"a.txt": "1"}, print, print).run()
    result = console.line("open('a.txt').read()", {"a.txt": "2"}, print, print).run()
    console.close()
    assert (result.value, result.restarted) == ("'2'", IS_WINDOWS)


def test_watching_the_folder_does_not_keep_the_code_from_removing_what_is_in_it():
    code = """import os, shutil, time
until = time.monotonic() + 0.8
while time.monotonic() < until:
    os.makedirs('a/b/c'); open('a/b/c/d', 'w').close(); os.rename('a', 'e'); shutil.rmtree('e')"""
    assert execute("python", code).error == ""


def test_a_file_over_the_limit_is_never_kept_cut_short():
    console = LanguageConsole("python")
    kept = console.line(f"open('big', 'wb').write(bytes({FILE_SIZE + 100_000}))", {}, print, print).run()
    console.close()
    assert (kept.error, kept.files) == ("file_size", {})


@windows_only
def test_an_interpreter_gets_no_console_and_so_needs_no_second_process():
    guard = ProcessGuard()
    command = [sys.executable, "-c", "import ctypes; print(ctypes.windll.kernel32.GetConsoleCP())"]
    ran = subprocess.run(command, input="", capture_output=True, text=True, **guard.options)
    guard.release()
    assert ran.stdout == "0\n"
