from dataclasses import replace

import pytest

from escola_tui.runner import live
from escola_tui.runner.console import LanguageConsole
from escola_tui.runner.outcome import Halted
from tests.support.systems import IS_WINDOWS

pytestmark = pytest.mark.slow

PY, JS = "python", "javascript"


@pytest.fixture
def enter(language):
    console = LanguageConsole(language)

    def enter(code, files=None, typed=None, stop_on_output=False):
        def on_wants_input():
            line.stop() if typed is None else line.send(typed)

        line = console.line(code, files or {}, lambda text: stop_on_output and line.stop(), on_wants_input)
        return line.run()

    yield enter
    console.close()


SESSIONS = {
    PY: [
        ("x = 2", None), ("x * 3", "6"), ("_ + 1", "7"), ("'a' + 'é'", "'aé'"), ("None", None), ("", None),
        ("def f(n):\n    return n + y", None), ("y = 1; f(x)", "3"), ("1 / 0", "ZeroDivisionError"),
        ("x +", "SyntaxError"), ("import math", None), ("[math.floor(1.5), x]", "[1, 2]"), ("exit()", None), ("x", "2"),
    ],
    JS: [
        ("let x = 2", "undefined"), ("const k = 'a'", "undefined"), ("x * 3", "6"), ("_ + 1", "7"), ("k", "'a'"),
        ("x += 1", "3"), ("k = 1", "TypeError"), ("function f(n) { return n + y }", "undefined"),
        ("var y = 1; f(x)", "4"), ("let z = mistake", "ReferenceError"), ("let z = 5; z", "5"),
        ("let x = mistake", "ReferenceError"), ("x", "3"), ("x +", "SyntaxError"), ("{ a: [x] }", "{ a: [ 3 ] }"),
        ("const { a, b: [c] } = { a: 1, b: [2] }; class Ação {}", "undefined"),
        ("[a, c, new Ação()]", "[ 1, 2, Ação {} ]"),
        ("const w = await Promise.resolve(8)", "undefined"), ("await w + 1", "9"),
        ("Promise.resolve(1)", "Promise { 1 }"),
        ("import { basename } from 'path'", "undefined"), ("basename('a/b') + require('path').sep.length", "'b1'"),
        ("for (let i = 0; i < 3; i++) x += i", "6"), ("typeof i // a comment", "'undefined'"),
        ("setTimeout(() => null.x); 1", "TypeError"), ("x", "6"),
    ],
}  # fmt: skip


@pytest.mark.parametrize("language", [PY, JS])
def test_variables_last_through_errors_and_values_are_written_as_the_language_does(language, enter):
    results = [(code, enter(code)) for code, _ in SESSIONS[language]]
    assert [(code, result.error or result.value) for code, result in results] == SESSIONS[language]
    assert not any(result.restarted for _, result in results)


@pytest.mark.parametrize(
    ("language", "lines"),
    [
        (PY, ["name = input('? ')"]),
        (JS, ["const rl = require('readline').createInterface(process.stdin)", "rl.question('', (it) => (name = it))"]),
    ],
)
def test_a_line_can_ask_for_input(enter, lines):
    assert all(enter(line).ok for line in lines[:-1])
    assert enter(lines[-1]).error == "stopped"
    if len(lines) > 1:
        enter(lines[0])
    assert enter(lines[-1], typed="Ana").ok
    assert enter("name").value == "'Ana'"


@pytest.mark.parametrize(
    ("language", "endless"),
    [
        (PY, {"timeout": "while True: pass", "output_flood": "while True: print('.\\n' * 500)",
              "stopped": "import time; print(1); time.sleep(99)"}),
        (JS, {"timeout": "for (;;);", "output_flood": "for (;;) console.log('.\\n'.repeat(500))",
              "stopped": "setInterval(console.log, 5, 1)"}),
    ],
)  # fmt: skip
def test_an_endless_line_is_stopped_and_the_variables_stay(enter, language, endless, monkeypatch):
    for limit, code in endless.items():
        enter("x = 7")
        monkeypatch.setattr(live, "LIVE", replace(live.LIVE, cpu_seconds=0.1 if limit == "timeout" else 9))
        result = enter(code, stop_on_output=limit == "stopped")
        # On Windows nothing can interrupt Node, which keeps only its own time limit.
        is_lost = IS_WINDOWS and language == JS and limit != "timeout"
        assert (result.error, result.restarted) == (limit, is_lost)
        assert (enter("x").value, enter("x").stdout) == (None if is_lost else "7", "")


@pytest.mark.parametrize(("language", "code"), [(PY, "[0] * 10**10"), (JS, "process.exit()")])
def test_when_the_variables_are_lost_it_says_so_and_goes_on(enter, code):
    enter("x = 7")
    assert enter(code).restarted
    assert enter("x").error in ("NameError", "ReferenceError")
    assert enter("1 + 1").value == "2"


@pytest.mark.parametrize(
    ("language", "name", "source", "code"),
    [(PY, "mine.py", "n = %d", "import mine; mine.n"), (JS, "mine.js", "exports.n = %d", "require('./mine').n")],
)
def test_a_program_that_was_edited_is_imported_afresh(enter, name, source, code):
    assert [enter(code, {name: source % n}).value for n in (1, 2)] == ["1", "2"]
    assert not enter(code).ok


@pytest.mark.parametrize("language", [PY])
def test_a_file_can_stay_open_from_line_to_line(enter):
    files = enter("f = open('a.txt', 'w'); f.write('1'); f.flush()").files
    files = enter("f.write('2')", files).files
    assert enter("f.close()", files).files == {"a.txt": b"12"}


@pytest.mark.parametrize("language", [PY])
def test_a_line_that_is_stopped_before_it_starts_runs_nothing(language):
    console = LanguageConsole(language)
    line = console.line("open('a', 'w')", {}, print, print)
    line.stop()
    assert (line.run().ending, line.run().files) == (Halted("stopped"), {})
    console.close()


@pytest.mark.parametrize("language", [PY])
def test_stopping_a_loop_that_does_nothing_but_print_keeps_the_variables(enter):
    results = [enter("while True: print(7)", stop_on_output=True) for _ in range(5)]
    assert {(result.error, result.restarted) for result in results} == {("stopped", False)}
