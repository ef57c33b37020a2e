"""The workshop and the ladder, through plain mode and real interpreters."""

import signal
import subprocess
import sys

import pytest

from tests.support.command import ESCOLA, escola, plain, status
from tests.support.systems import IS_WINDOWS

pytestmark = pytest.mark.slow


def code(text):
    return ["/code", text, "/end"]


def python(*lines, **options):
    return plain(*lines, course="python", options=("--lang", "en"), **options).stdout


def test_programs_import_each_other_and_their_files_last_to_the_next_launch():
    game = "import tools\nopen('score.txt', 'a').write(tools.twice(input()))\n"
    game += "print('\\033[31m' + open('score.txt').read())"
    python("/play tools", *code("def twice(s): return s * 2"), "/play game", *code(game), "/run", "a")
    said = python("/play game", "/run", "b")
    assert "aabb" in said and "\x1b" not in said


def test_a_program_gets_no_name_that_windows_keeps_for_a_device():
    said = python(
        "/play aux", *code("N = 41"), "/play game", *code("import aux_\nprint(aux_.N + 1)"), "/run", "/play AUX"
    )
    assert "\n42\n" in said and sorted(status("python")["programs"]) == ["aux_", "game"]


def test_check_starts_clean_though_run_left_a_file():
    writer = "import os\nprint('left over' if os.path.exists('x') else 'Hello, world!')\nopen('x', 'w')"
    said = python("/never", "/skip", *code(writer), "/run", "/run", "/check")
    assert "left over\n" in said and status("python")["passed"] == ["hello-world"]


def test_the_console_keeps_its_variables_through_an_error():
    said = plain("/try let n = 20", "/try nope", "/try n * 2 + 2").stdout
    assert "ReferenceError" in said and "\n42\n" in said


def test_the_steps_are_printed_with_what_changed():
    said = python("/play", *code("total = 1\nfor n in [20, 300]:\n    total += n"), "/trace")
    assert said.index("total = 21") < said.index("total = 321")


def test_a_drawing_is_described_and_saved(tmp_path):
    square = "import turtle\nfor _ in range(4):\n    turtle.forward(50)\n    turtle.left(90)"
    said = python("/play art", *code(square), "/run", "/svg", "/svg", "/svg aux", cwd=tmp_path)
    assert (tmp_path / "aux_.svg").is_file()  # On Windows, `aux.svg` is a device.
    assert (
        "square" in said.lower() and "<svg" in (tmp_path / "art.svg").read_text() and (tmp_path / "art-2.svg").exists()
    )


@pytest.mark.skipif(IS_WINDOWS, reason="Windows takes any name after a tilde for a user's.")
def test_a_name_that_starts_with_a_tilde_is_kept_and_one_too_long_is_refused(tmp_path):
    too_long = "a" * 300
    drawing = code("import turtle\nturtle.forward(50)")
    said = python("/play art", *drawing, "/run", f"/svg {too_long}", "/svg ~no-such-user", cwd=tmp_path)
    assert f"{too_long}.svg" in said

    options = ("--course", "python", "--student", "Ana")
    refused = escola("portfolio", too_long, *options, cwd=tmp_path)
    assert refused.returncode == 2 and too_long in refused.stderr
    assert (tmp_path / "~no-such-user.svg").is_file()
    assert escola("portfolio", "~no-such-user", *options, cwd=tmp_path).returncode == 0
    assert list((tmp_path / "~no-such-user").rglob("art.py"))


def test_the_ladder_points_at_the_line_then_makes_a_puzzle_whose_pass_is_guided():
    python("/never", "/skip", *code("print('Hello, world!')"), "/check")
    wrong = 'print("Library")\nprint("Open until 6 pm")\nprint("{}")'
    said = python(*code(wrong.format("a")), "/check", *code(wrong.format("b")), "/check", "/why", "/puzzle")
    assert "line 3" in said.partition("Where to look")[2].partition("Puzzle")[0]
    numbers = {line[3:]: line[0] for line in said.partition("Puzzle")[2].splitlines() if line[1:3] == ". "}
    right = [numbers[line] for line in wrong.format("Come in quietly").splitlines()]
    python(f"/order {' '.join(right)}")
    assert status("python")["guided"] == ["door-sign"]


def test_the_portfolio_runs_without_escola_and_replaces_no_edited_file(tmp_path):
    mine = "print('Hello,', 'world!')"
    said = python(
        "/never",
        "/skip",
        *code(mine),
        "/check",
        "/mine",
        "/play random",
        *code("import random\nprint(random.randint(3, 3))"),
    )
    assert mine in said and 'print("Hello, world!")' in said
    command = ("portfolio", tmp_path / "out", "--course", "python", "--student", "Ana", "--lang", "en")
    assert escola(*command).returncode == 0
    files = sorted((tmp_path / "out").rglob("*.py"))
    printed = [
        subprocess.run([sys.executable, file], capture_output=True, text=True, check=True).stdout for file in files
    ]
    assert printed == ["Hello, world!\n", "3\n"]
    files[0].write_text("edited")
    escola(*command)
    assert mine in files[0].read_text() and files[0].with_suffix(".py.old").read_text() == "edited"
    assert escola(*command[:-4], "--student", "Nobody").returncode == 2


# Closing a console starts a thread on CtrlRoutine in each of its processes. This does so once a file appears.
CLOSING_ON_WINDOWS = """
import ctypes, os, runpy, sys, threading, time
def close(sign):
    while not os.path.exists(sign):
        time.sleep(0.05)
    ctypes.windll.kernel32.CtrlRoutine(2)
    os._exit(1)
threading.Thread(target=close, args=[sys.argv.pop(1)], daemon=True).start()
runpy.run_module("escola_tui", run_name="__main__")
"""


def test_closing_the_terminal_keeps_the_lines_typed_since_code(tmp_path):
    start = [sys.executable, "-c", CLOSING_ON_WINDOWS, tmp_path / "close"] if IS_WINDOWS else ESCOLA
    command = [*start, "--plain", "--course", "python", "--student", "Ana", "--lang", "en"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        child.stdin.write("/never\n/skip\n/code half = 1\n")
        child.stdin.flush()
        next(line for line in child.stdout if "Write the whole code" in line)
        (tmp_path / "close").touch() if IS_WINDOWS else child.send_signal(signal.SIGHUP)
        child.wait()
    assert status("python")["draft"] == "half = 1\n"
