import pytest

from escola_tui.base.translator import Translator
from escola_tui.curriculum.task import Task
from escola_tui.runner.feedback.remarks import remark_on

LOOP = "for i in range(3):\n    print(i)"
REMARKS = [
    ("python", "def f(n):\n    if n > 0:\n        return True\n    else:\n        return False", "", "directly"),
    ("python", "ok = 1 > 0\nif ok == True:\n    print(1)", "", "`== True`"),
    ("python", "sum = 1\nprint(sum)", "", "`sum`, on line 1"),
    ("python", "spare = 1\nprint(2)", "", "`spare`"),
    ("python", "print('hello there')\n" * 3, LOOP, "3 times"),
    ("python", "def half(n):\n    return n / 2\ndef f(n):\n    return half(n)", "", "`half`"),
    ("python", "unit_price = 2\namount = 3\nprint(unit_price * amount)", "", "`unit_price`"),
    ("javascript", "var a = 1;\nconsole.log(a);", "let a = 1;", "`let`"),
    ("javascript", "const f = (n) => n == 1;", "const f = (n) => n === 1;", "`===`"),
    ("javascript", "function f(n) { if (n > 0) { return true; } else { return false; } }", "", "directly"),
]
SILENT = [
    ("python", "print(1)", ""),
    ("python", "print('hello there')\n" * 3, "print('hello there\\n' * 3)"),
    ("python", "sum = 1\nprint(sum)", "sum = 1\nprint(sum)"),
    ("python", "name = input()\nprint(1)", ""),
    ("python", "x = 1\nprint(f'{x}')", ""),
    ("javascript", "const f = (n) => n == 1;", "const f = (n) => n < 2;"),
]


def remark(language, code, solution, locale="en"):
    task = Task(language=language, entry="f", solution=solution, cases=[{"stdout": "1"}])
    return remark_on(task, code, Translator(locale))


@pytest.mark.parametrize(("language", "code", "solution", "words"), REMARKS)
def test_one_thing_in_passed_code_gets_a_remark(language, code, solution, words):
    assert words in remark(language, code, solution)
    assert remark(language, code, solution, "pt-BR") not in ("", remark(language, code, solution))


@pytest.mark.parametrize(("language", "code", "solution"), SILENT)
def test_nothing_is_said_of_what_is_fine_or_not_yet_taught(language, code, solution):
    assert remark(language, code, solution) == ""
