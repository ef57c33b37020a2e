import pytest

from escola_tui.curriculum.task import Case, Task
from escola_tui.runner.check import check
from escola_tui.runner.feedback.trial_calls import spoiling_lines

pytestmark = pytest.mark.slow

PYTHON = "seen = []\n\ndef add(x):\n    seen.append(x)\n    return len(seen)\n"
JAVASCRIPT = "const seen = [];\nconst add = (x) => {\n  return seen.push(x);\n};\n"


def lines_of(language, code, starter=""):
    cases = (Case(args=["a"], expected=1),)
    task = Task(id="t", language=language, prompt="Add.", entry="add", starter=starter, solution=code, cases=cases)
    return spoiling_lines(task, code, check(task, code))


@pytest.mark.parametrize(
    ("language", "code", "lines"),
    [
        ("python", f"{PYTHON}print(add(1))\n", [6]),
        ("python", f"{PYTHON}# add(0)\nn = add(\n    1)\nprint(n)\n", [7, 9]),
        ("python", f"{PYTHON}for i in range(3):\n    add(i)\nif __name__ == '__main__':\n    add(2)\n", [6]),
        ("javascript", f"{JAVASCRIPT}const n = add(1);\nconsole.log(n);\n", [5, 6]),
    ],
    ids=["call", "kept-value", "loop", "javascript"],
)
def test_trial_calls_that_change_a_case_are_found(language, code, lines):
    assert lines_of(language, code) == lines


def test_a_trial_call_is_not_blamed_for_a_function_that_is_wrong_without_it():
    assert lines_of("python", PYTHON.replace("len(seen)", "7") + "print(add(1))\n") == []


def test_a_call_that_the_starter_gives_is_not_blamed():
    assert lines_of("python", f"{PYTHON}add(1)\n", starter="add(1)\n") == []
