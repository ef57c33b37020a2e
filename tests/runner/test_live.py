import queue
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from escola_tui.curriculum.task import Task
from escola_tui.runner import live
from escola_tui.runner.check import check, execute
from escola_tui.runner.escapes import CLEAR
from escola_tui.runner.limits import Limits
from escola_tui.runner.live import LiveRun
from escola_tui.runner.outcome import Finished, Halted, Origin
from tests.support.systems import IS_WINE

pytestmark = pytest.mark.slow

WANTS = object()


@pytest.fixture
def start():
    runs = []
    with ThreadPoolExecutor() as pool:

        def start(language, code, argv=()):
            events = queue.Queue()
            runs.append(run := LiveRun(language, code, argv, {}, events.put, lambda: events.put(WANTS)))
            return run, events, pool.submit(run.run)

        yield start
        for run in runs:
            run.stop()


def until_it_asks(events):
    return "".join(iter(lambda: events.get(timeout=60), WANTS))


def the_rest(events):
    return "".join(event for event in events.queue if event is not WANTS)


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "a = input('A? ')\nprint(a, input('B? '))"),
        ("javascript", "const rl = require('readline').createInterface(process.stdin, process.stdout);\n"
                       "rl.question('A? ', (a) => rl.question('B? ', (b) => { console.log(a, b); rl.close() }))"),
    ],
)  # fmt: skip
def test_a_prompt_is_shown_before_its_answer_is_asked_for(start, language, code):
    run, events, result = start(language, code)
    assert until_it_asks(events) == "A? "
    run.send("João")
    assert until_it_asks(events) == "B? "
    run.send("")
    assert (result.result(60).stdout, result.result().ok) == ("João \n", True)
    assert the_rest(events) == "João \n"


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "import sys\nprint(sys.stdin.read().split()[-1], sys.argv[1])"),
        ("javascript", "console.log(require('fs').readFileSync(0, 'utf8').split('\\n')[1], process.argv[2])"),
    ],
)
def test_all_of_stdin_is_read_when_the_input_is_closed(start, language, code):
    run, events, result = start(language, code, ["x"])
    until_it_asks(events)
    run.send("a\nb")
    run.close_input()
    assert result.result(60).stdout == "b x\n"


@pytest.mark.parametrize(
    ("language", "code"),
    [("python", "print('.', end='')\nwhile True: pass"), ("javascript", "process.stdout.write('.'); for (;;);")],
)
def test_output_arrives_while_the_program_runs_and_stop_ends_it(start, language, code):
    run, events, result = start(language, code)
    assert events.get(timeout=60) == "."
    run.stop()
    assert result.result(60).error == "stopped"
    run.send("too late")
    run.close_input()


def test_timers_go_on_while_a_question_is_open_and_waiting_is_not_counted(start, monkeypatch):
    monkeypatch.setattr(live, "LIVE", replace(live.LIVE, wall_seconds=1))
    code = """const rl = require('readline').createInterface(process.stdin);
              rl.question('', console.log); setTimeout(() => { console.log('late'); rl.close() }, 1300)"""
    _, _, result = start("javascript", code)
    assert (result.result(60).stdout, result.result().error) == ("late\n", "")


def test_only_whole_allowed_sequences_reach_the_screen(start):
    pieces = ["\x1b", "[3", "1mre\x1b]0;", "title\x07\x1b[", "6nd\r", "\n"]
    code = f"import sys, time\nfor c in {pieces}:\n    print(c, end='', file=sys.stderr)\n    time.sleep(0.05)"
    _, events, result = start("python", code)
    result.result(60)
    assert the_rest(events) == "\x1b[31mred\n"
    assert events.queue[0].startswith("\x1b[31m")


def test_a_flood_is_cut_short_and_drawn_in_few_pieces(start):
    # Under Wine each write is so slow that one line at a time is no faster than a game may draw.
    lines = 100 if IS_WINE else 1
    _, events, result = start("python", f"while True: print(('x' * 50 + '\\n') * {lines}, end='')")
    assert result.result(60).error == "output_flood"
    assert len(the_rest(events)) < 3 * live.LIVE.characters  # A moment of waiting for the pipe may pass for sleep.
    assert events.qsize() < the_rest(events).count("\n")


def run(language, code, files=None):
    shown = []
    live_run = LiveRun(language, code, (), files or {}, shown.append, lambda: live_run.close_input())
    return live_run.run(), "".join(shown)


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "import os\nos.system('')\nos.system('cls' if os.name == 'nt' else 'clear')"),
        ("python", "from os import system\nsystem('cls || clear')"),
        ("python", "import subprocess\nsubprocess.run(['cmd', '/c', 'cls'], check=True).returncode"),
        ("python", "from subprocess import call\ncall('clear', shell=True)"),
        ("python", "print('\\033c', end='')"),
        ("javascript", "console.clear()"),
    ],
)
def test_clearing_the_screen_works_in_a_run_and_is_nothing_in_a_check(language, code):
    code += "\nprint('\\033[1;32mok\\033[0m')" if language == "python" else "\nconsole.log('\\x1b[1;32mok\\x1b[0m')"
    assert run(language, code)[1] == f"{CLEAR}\x1b[1;32mok\x1b[0m\n"
    assert check(Task(language=language, cases=[{"stdout": "ok"}]), code).passed


def test_a_command_that_does_more_than_clear_is_still_refused():
    assert run("python", "import os; os.system('clear; echo x')")[0].error == "forbidden"


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "import time\nfor _ in range(40):\n    print('.\\n' * 20, sum(range(400_000))); time.sleep(0.04)"),
        ("javascript", "let n = 0; const t = setInterval(() => {\n"
                       "console.log('.\\n'.repeat(20)); if (++n === 40) clearInterval(t) }, 40)"),
    ],
)  # fmt: skip
def test_a_game_that_sleeps_between_frames_outlasts_every_limit(language, code, monkeypatch):
    monkeypatch.setattr(live, "LIVE", Limits(cpu_seconds=0.05, wall_seconds=1, characters=600, lines=300))
    result, shown = run(language, code)
    assert (result.error, shown.count(".")) == ("", 800)
    assert len(result.stdout) == 600


def test_an_endless_loop_in_a_run_is_given_its_line(monkeypatch):
    monkeypatch.setattr(live, "LIVE", replace(live.LIVE, cpu_seconds=0.05))
    assert run("python", "x = 1\nwhile True: x += 1")[0].ending == Halted("timeout", 2)


def test_a_loop_that_hides_the_end_of_the_input_ends_with_that_error():
    code = "while True:\n    try:\n        int(input('n? '))\n    except:\n        pass"
    for ending in (run("python", code)[0].ending, execute("python", code, stdin="a\n").ending):
        assert (ending.name, ending.line) == ("EOFError", 3)


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "import os\nos.remove('old')\nf = open('in/kept.bin', 'ab')\nf.write(b'\\xff')"),
        ("javascript", "const fs = require('fs'); fs.rmSync('old'); fs.appendFileSync('in/kept.bin', Buffer.of(255))"),
    ],
)
def test_the_folder_afterwards_can_be_given_to_the_next_run(language, code):
    files = run(language, code, {"old": "", "in/kept.bin": b"\0", "../é.txt": "é"})[0].files
    assert files == {"in/kept.bin": b"\0\xff", "é.txt": "é".encode()}
    assert run(language, code, files | {"old": ""})[0].files["in/kept.bin"] == b"\0\xff\xff"


def test_a_run_that_writes_too_much_gives_back_the_files_as_they_were():
    result, _ = run("python", "for n in range(1001): open(str(n), 'w').close()", {"0": "mine"})
    assert (result.error, result.files) == ("file_size", {"0": b"mine"})


MODULE = (
    "export let n = 1, m = 2;\nexport function up() { n++ }\nconst k = 3;\nexport { k as three };\nexport default 4"
)


@pytest.mark.parametrize(
    ("language", "code", "files", "shown"),
    [
        ("python", "import a\nfrom b import f\nprint(a.n, f())",
         {"a.py": "n = 1\nif __name__ == '__main__': print('no')", "b.py": "\ufeffimport a\nf = lambda: a.n + 1"},
         "1 2"),
        ("python", "import random; print(random.randint(1, 1))", {"random.py": "mine = 1"}, "1"),
        ("javascript", "console.log(require('./a').n, require('./a.js') === require('./b'))",
         {"a.js": "exports.n = 1; if (require.main === module) throw 1", "b.js": "module.exports = require('./a')"},
         "1 true"),
        ("javascript", "import four, { up, m, three as t } from './a.js';\nimport * as a from './a.js';\n"
                       "up(); console.log(a.n, m, t, four)", {"a.js": MODULE}, "2 2 3 4"),
        ("javascript", "import('./a.js').then((a) => console.log(a.default, require('./a').m))",
         {"a.js": MODULE}, "4 2"),
        ("javascript", "import f from './a.js'; console.log(f())",
         {"a.js": "import b from './b.js';\nexport default function f() { return b.n }", "b.js": "exports.n = 5"}, "5"),
    ],
)  # fmt: skip
def test_a_program_imports_the_students_others(language, code, files, shown):
    result, _ = run(language, code, files)
    assert (result.ending, result.stdout) == (Finished(), f"{shown}\n")


@pytest.mark.parametrize(
    ("language", "code", "file", "source", "name", "line"),
    [
        ("python", "import ação\n\nação.f()", "ação.py", "def f():\n    1 / 0", "ZeroDivisionError", 3),
        ("python", "\n\nimport a", "a.py", "x = 1\nx = = 2", "SyntaxError", 3),
        ("javascript", "const a = require('./ação');\n\na.f()",
         "ação.js", "exports.f = () =>\n  null.x", "TypeError", 3),
        ("javascript", "\n\nimport { f } from './a.js'; f()",
         "a.js", "export const f = () =>\n  g()", "ReferenceError", 3),
        ("javascript", "\n\nrequire('./a')", "a.js", "let x;\nx = = 2", "SyntaxError", 3),
    ],
)  # fmt: skip
def test_an_error_in_an_imported_program_names_its_file_and_line(language, code, file, source, name, line):
    ending = run(language, code, {file: source})[0].ending
    assert (ending.name, ending.line, ending.origin) == (name, line, Origin(file, 2, source.split("\n")[1]))


def test_tkinter_is_missing_rather_than_forbidden():
    assert run("python", "import tkinter")[0].error == "ModuleNotFoundError"


def test_importing_a_name_that_is_not_exported_is_an_error():
    ending = run("javascript", "import { g } from './a.js'", {"a.js": MODULE})[0].ending
    assert (ending.line, "export named 'g'" in ending.message) == (1, True)
