import threading

import pytest

from escola_tui.base.errors import BadInput
from escola_tui.curriculum.task import Task
from escola_tui.runner.check import check, check_many, recognise

pytestmark = pytest.mark.slow

PY, JS = "python", "javascript"


def task(language, *cases, **more):
    calls = any("args" in case for case in cases)
    return Task.model_validate({"language": language, "cases": cases, "entry": "f" if calls else None, **more})


def giving(language, value):
    return f"def f():\n    return {value}" if language == PY else f"const f = () => ({value});"


@pytest.mark.parametrize(
    ("language", "expected", "right", "wrong"),
    [
        (PY, {"expected": 1}, ["1", "1.0", "0.1 * 10"], ["True", "'1'", "1.001", "[1]", "10**5000", "float('nan')"]),
        (PY, {"expected": True}, ["True"], ["1", "'True'"]),
        (PY, {"expected": 0.3}, ["0.1 + 0.2"], ["0.31"]),
        (PY, {"expected": 10**12}, ["1e12"], ["10**12 + 1", "1e12 + 1"]),
        (PY, {"expected": [1, [2]]}, ["[1, [2.0]]"], ["(1, [2])", "[1, (2,)]", "[True, [2]]", "{1}", "[0] * 10**6"]),
        (PY, {"expected": None}, ["None"], ["0", "''", "False"]),
        (PY, {"expected": "é"}, ["'e\\u0301'"], ["'e'", "'é '", "'\\ud800'", "b'e'"]),
        (PY, {"expected": {"1": 2, "a": 3}}, ["{'a': 3, 1: 2}", "{'1': 2, 'a': 3}"], ["{1: 2}", "{2: 2, 'a': 3}"]),
        (PY, {"expected_code": "(1, {2, 3})"}, ["(1, {3, 2})"], ["[1, {2, 3}]", "(1, {2})", "(1, [2, 3])"]),
        (PY, {"expected_code": "{1: 'a'}"}, ["{1: 'a'}"], ["{'1': 'a'}", "{True: 'a'}"]),
        (PY, {"expected_code": "float('nan')"}, ["float('inf') * 0"], ["0.0"]),
        (PY, {"expected": [1]}, ["[1]"], ["(a := [], a.append(a))[0]", "(n for n in [1])", "f", "range(1, 2)"]),
        (JS, {"expected": 1}, ["1", "0.1 * 10"], ["true", "'1'", "NaN", "1n", "undefined", "Symbol()", "f"]),
        (JS, {"expected": None}, ["null"], ["undefined", "0"]),
        (JS, {"expected_code": "undefined"}, ["undefined"], ["null"]),
        (JS, {"expected_code": "[NaN, new Set([1, 2])]"}, ["[0 / 0, new Set([2, 1])]"], ["[null, new Set([1, 2])]"]),
        (JS, {"expected": {"a": [1], "b": 2}}, ["{b: 2, a: [1]}"], ["{a: [1], b: 2, c: undefined}", "new Map()"]),
        (JS, {"expected": [1]}, ["Promise.resolve([1])"], ["(a = [], a.push(a), a)", "Array(1e9)", "{0: 1}"]),
    ],
)
def test_values_are_compared_with_their_types(language, expected, right, wrong):
    codes = [giving(language, value) for value in right + wrong]
    verdicts = check_many(task(language, {"args": [], **expected}), codes, seconds=120)
    assert verdicts == [True] * len(right) + [False] * len(wrong)


@pytest.mark.parametrize(
    ("language", "code"),
    [
        (PY, "def f(n):\n    print('debug')\n    return n * 2\nprint(f(1))"),
        (PY, "def f(n):\n    return n * 2\nif __name__ == '__main__':\n    raise SystemExit(f(1))"),
        (PY, "def f(n):\n    return n * 2\nprint(f(int(input('n? '))))"),
        (PY, "\ufefff = lambda n: n * 2\r\n"),
        (PY, "from dataclasses import dataclass\n@dataclass\nclass A:\n    n: int\ndef f(n): return A(n).n * 2"),
        (JS, "const f = (n) => n * 2; console.log(f(1)) // no line break"),
        (JS, "#!/usr/bin/env node\n'use strict';\nfunction f(n) { return n * 2 }\nmodule.exports = { f };"),
        (JS, "exports.f = (n) => n * 2;"),
        (JS, "module.exports = function (n) { return n * 2 };"),
        (JS, "export function f(n) { return n * 2 }"),
        (JS, "export default function f(n) { return n * 2 }"),
        (JS, "import fs, { existsSync as is } from 'node:fs';\nconst f = (n) => n * 2;\nexport { f };"),
        (JS, "async function f(n) { await new Promise((done) => setTimeout(done, 5)); return n * 2 }"),
        (JS, "const f = (n) => n * 2;\nif (require.main === module) process.exit(1);"),
    ],
)
def test_a_right_function_passes_however_its_file_is_laid_out(language, code):
    result = check(task(language, {"args": [1], "expected": 2}, {"args": [4], "expected": 8}), code)
    assert (result.passed, result.fault, result.cases_passed, result.cases_total) == (True, "", 2, 2)


@pytest.mark.parametrize(
    ("language", "code", "fault"),
    [
        (PY, "class Yes:\n    def __eq__(self, other): return True\ndef f(n): return Yes()", "wrong_value"),
        (PY, "class Yes(int):\n    def __eq__(self, other): return True\ndef f(n): return Yes(0)", "wrong_value"),
        (PY, "def f(n): print(n * 2)", "printed_not_returned"),
        (PY, "def f(n): print(12)", "wrong_value"),
        (PY, "def f(n): exit(0)", "exit"),
        (PY, "import sys\nsys.exit(0)", "exit"),
        (PY, "import os\nos._exit(0)", "crash"),
        (PY, "def F(n): return n * 2", "missing_function"),
        (PY, "", "missing_function"),
        (PY, "def f(n): return m", "error:NameError"),
        (PY, "def f(n): return 2\0", "error:"),
        (JS, "function f(n) { console.log(n * 2) }", "printed_not_returned"),
        (JS, "function f(n) { process.exit(0) }", "exit"),
        (JS, "const f = (n) => ({ valueOf: () => n * 2, toJSON: () => n * 2 })", "wrong_value"),
        (JS, "const f = () => new Promise(() => {})", "wrong_value"),
        (JS, "const g = (n) => n * 2", "missing_function"),
        (JS, "function f() { throw 'no' }", "error:throw"),
    ],
)
def test_only_a_returned_value_passes_and_the_fault_is_named(language, code, fault):
    result = check(task(language, {"args": [1], "expected": 2}), code)
    assert not result.passed
    assert result.fault.startswith(fault)


@pytest.mark.parametrize(
    ("language", "code"),
    [
        (PY, "def f(seen=[]):\n    seen.append(1)\n    return len(seen)"),
        (PY, "import math\ndef f():\n    math.n = getattr(math, 'n', 0) + 1\n    return math.n"),
        (PY, "import builtins\ndef f():\n    builtins.n = vars(builtins).get('n', 0) + 1\n    return builtins.n"),
        (PY, "from collections import Counter as C\ndef f():\n    C.n = getattr(C, 'n', 0) + 1\n    return C.n"),
        (PY, "import os\ndef f():\n    os.environ['N'] = os.getenv('N', '') + 'x'\n    return len(os.getenv('N'))"),
        (PY, "def f():\n    with open('n', 'a') as n:\n        n.write('x')\n    return len(open('n').read())"),
        (JS, "function f() { n = (globalThis.n ?? 0) + 1; return n }"),
        (JS, "function f() { return (Array.prototype.n = ([].n ?? 0) + 1) }"),
        (JS, "function f() { const fs = require('fs'); return (fs.n = (fs.n ?? 0) + 1) }"),
    ],
)
def test_each_case_starts_afresh(language, code):
    assert check(task(language, *[{"args": [], "expected": 1}] * 3), code).passed


ACCOUNT = {
    PY: "class Low(ValueError): pass\nclass A:\n    n = 0\n    def add(self, n):\n"
    "        if n < 0: raise Low()\n        self.n += n",
    JS: "class Low extends RangeError {}\nclass A { n = 0; add(n) { if (n < 0) throw new Low(); this.n += n } }",
}


@pytest.mark.parametrize(
    ("language", "case", "fault"),
    [
        (PY, {"expression": "a = A()\na.add(2)\na.n", "expected": 2}, ""),
        (PY, {"expression": "a = A(); a.add(2); a", "expected_code": "a = A(); a.n = 2; a"}, ""),
        (PY, {"expression": "A().add(-1)", "raises": "ValueError"}, ""),
        (PY, {"expression": "A().add(-1)", "raises": "Low"}, ""),
        (PY, {"expression": "A().add(1)", "raises": "Low"}, "no_error"),
        (PY, {"expression": "A().sub(1)", "raises": "Exception"}, "error:AttributeError"),
        (PY, {"expression": "print(A().n)", "stdout": "0"}, ""),
        (JS, {"expression": "const a = new A();\na.add(2);\na.n", "expected": 2}, ""),
        (JS, {"expression": "const a = new A(); a.add(2); a.n;", "expected": 2}, ""),
        (JS, {"expression": "const a = new A(); a.add(await 2); a.n", "expected": 2}, ""),
        (JS, {"expression": "const a = await Promise.resolve(new A())\n;[\n  a.n,\n]", "expected": [0]}, ""),
        (JS, {"expression": "const a = new A();\n[a.n]\n  .map((n) => n + 1)", "expected": [1]}, ""),
        (JS, {"expression": "{ n: new A().n }", "expected": {"n": 0}}, ""),
        (JS, {"expression": "new A().add(-1)", "raises": "RangeError"}, ""),
        (JS, {"expression": "Promise.reject(new Low())", "raises": "Low"}, ""),
        (JS, {"expression": "new A().sub(1)", "raises": "Error"}, "error:TypeError"),
        (JS, {"expression": "void setTimeout(() => console.log(new A()), 5)", "stdout": "A { n: 0 }"}, ""),
    ],
)
def test_an_expression_sees_the_students_names(language, case, fault):
    assert check(task(language, case, solution=ACCOUNT[language]), ACCOUNT[language]).fault == fault


@pytest.mark.parametrize(("language", "code"), [(PY, "f = lambda x: x"), (JS, "const f = (x) => x")])
def test_arguments_arrive_as_the_case_gives_them(language, code):
    values = [float("inf"), float("nan"), -0.5, "ação 😀\n", [], {"a": [None, True]}]
    assert check(task(language, *({"args": [value], "expected": value} for value in values)), code).passed


def test_an_error_before_the_call_is_not_the_expected_error():
    assert not check(task(PY, {"args": [], "raises": "ValueError"}), "def f(): pass\nint('x')").passed


@pytest.mark.parametrize(
    ("code", "fault"),
    [
        ("print('Olá,', input('Seu nome? '))\nprint(0.1 + 0.2)", ""),
        ("print('Nome: ', end='')\nprint('Olá,', input())\nprint(0.3)", ""),
        ("print('Ola\\u0301, Ana  \\r\\n0.3\\n\\n')", ""),
        ("import sys\nprint('x', file=sys.stderr)\nprint('Olá,', open(0).read() + '0.3')\nsys.exit(1)", ""),
        ("print('Nome?')\nprint('Olá, Ana\\n0.3')", "extra_lines"),
        ("print('Olá, Ana\\n0.30')", "wrong_output"),
        ("print(' Olá, Ana\\n0.3')", "wrong_output"),
        ("print('Olá, Ana')\nexit(0)", "exit"),
        ("print('Olá, Ana\\n0.3')\n1 / 0", "error:ZeroDivisionError"),
    ],
)
def test_output_is_compared_as_a_person_would(code, fault):
    assert check(task(PY, {"stdin": "Ana\n", "stdout": "Olá, Ana\n0.3\n"}), code).fault == fault


@pytest.mark.parametrize(
    ("language", "code"),
    [
        (PY, "def f():\n    out = open('b.txt', 'a')\n    out.write(open('a.txt').read())\n    print('ok')\nf()"),
        (JS, "const fs = require('fs');\nconst f = () => { fs.appendFileSync('b.txt', fs.readFileSync('a.txt'));\n"
             "console.log('ok') };\nf()"),
    ],
)  # fmt: skip
def test_files_and_prints_of_a_call_are_those_of_the_call_alone(language, code):
    files = {"files": {"a.txt": "ação\n"}, "files_after": {"b.txt": "ação"}, "stdout": "ok"}
    assert check(task(language, {"args": [], **files}, files), code).passed
    assert check(task(language, {**files, "files_after": {"c.txt": ""}}), code).fault == "wrong_file"


def test_a_file_that_was_never_closed_still_counts():
    code = "def keep(): pass\nout = open('b.txt', 'w')\nout.write('x')"
    assert check(task(PY, {"files_after": {"b.txt": "x"}}), code).passed


def test_constructs_are_required_and_ruled_out():
    exercise = task(PY, {"args": [[1, 2]], "expected": 3}, must_use=["for"], must_not_use=["sum()"])
    assert check(exercise, "def f(xs):\n    return sum(xs)").fault == "must_not_use"
    assert check(exercise, "def f(xs):\n    return xs[0] + xs[1]").fault == "must_use"
    assert check(exercise, "def f(xs):\n    t = 0\n    for x in xs:\n        t += x\n    return t").passed
    assert check_many(exercise, ["f = sum"], seconds=60) == [True]


def test_a_known_mistake_is_recognised_by_what_it_does():
    mistakes = [{"code": code, "message": "m"} for code in ("def f(xs): return xs[0]", "def f(xs): return xs[len(xs)]")]
    exercise = task(PY, {"args": [[1, 2]], "expected": 2}, {"args": [[3, 4, 5]], "expected": 5}, mistakes=mistakes)
    bodies = ("min(a)", "a[len(a) + 0]", "a[1]", "a[-1]", "b")
    found = [recognise(exercise, check(exercise, f"def f(a):\n    print(a)\n    return {body}")) for body in bodies]
    assert found == [0, 1, None, None, None]


@pytest.mark.parametrize(
    ("language", "right", "bad"),
    [
        (PY, "def f(n): return abs(n)", ["while True:\n    try: pass\n    except: pass", "9**9**9", "(",
                                         "import os; os._exit(0)", "while True: print(1)",
                                         "import builtins; builtins.abs = None"]),
        (JS, "const f = (n) => Math.abs(n)", ["while (true);", "process.exit(0)", "Math.abs = null", "(",
                                              "setTimeout(() => null.x); Promise.reject(1); null.y"]),
    ],
)  # fmt: skip
def test_no_code_of_many_hides_or_harms_the_next(language, right, bad):
    codes = [code for index, wrong in enumerate(bad) for code in (wrong, right + "\n" * index)]
    assert check_many(task(language, {"args": [-1], "expected": 1}), codes, seconds=120) == [False, True] * len(bad)


def test_codes_not_reached_get_no_verdict():
    exercise, stop = task(PY, {"args": [], "expected": 1}), threading.Event()
    assert check_many(exercise, ["import time; time.sleep(60)", "f = lambda: 1"], seconds=0.3) == [None, None]
    stop.set()
    assert check_many(exercise, ["f = lambda: 1"], seconds=60, stop=stop) == [None]
    assert check(exercise, "f = lambda: 1", stop=stop).fault == "stopped"


def test_a_broken_exercise_is_bad_input_and_not_the_students_fault():
    with pytest.raises(BadInput, match="no_entry"):
        check(task(PY, {"args": [], "expected": 1}, entry=None), "")
    with pytest.raises(BadInput, match="bad_expected_code"):
        check(task(PY, {"args": [], "expected_code": "nope("}), "f = lambda: 1")
