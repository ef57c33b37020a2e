from threading import Event, Timer

import pytest

from escola_tui.curriculum.task import Case, Task
from escola_tui.diagnosis import search
from escola_tui.diagnosis.search import Repair, find_repair
from escola_tui.runner.check import check
from tests.support.diagnosing import AVERAGE, COUNT_ABOVE, SUM_TO

pytestmark = pytest.mark.slow

WHILE = "def sum_to(n):\n    s = 0\n    while n > 0:\n        s += n\n        n -= 1\n    return s\n"
INDEXED = """function countAbove(xs, top) {
  let n = 0;
  for (let i = 0; i < xs.length; i++) {
    if (xs[i] > top) {
      n++;
    }
  }
  return n;
}
"""


@pytest.mark.parametrize(
    ("task", "right", "slip", "lines"),
    [
        (SUM_TO, WHILE, ("n > 0", "n > 1"), (3,)),
        (SUM_TO, WHILE, ("        n -= 1\n", ""), (5,)),
        (SUM_TO, WHILE, ("    return s", "        return s"), (6,)),
        (SUM_TO, WHILE, ("return s", "print(s)"), (6,)),
        (SUM_TO, WHILE, ("n > 0:", "n > 0"), (3,)),
        (SUM_TO, WHILE, ("sum_to", "sumto"), (1,)),
        (SUM_TO, WHILE, ("s += n", "s *= s + 2"), (4,)),
        (COUNT_ABOVE, INDEXED, ("i = 0", "i = 1"), (3,)),
        (COUNT_ABOVE, INDEXED, ("i++", "i--"), (3,)),
        (COUNT_ABOVE, INDEXED, ("let n", "const n"), (2,)),
        (COUNT_ABOVE, INDEXED, ("> top)", "> top"), (4,)),
        (COUNT_ABOVE, INDEXED, ("  }\n  return n;", "    return n;\n  }"), (7,)),
        (
            AVERAGE,
            'x = int(input())\ny = int(input())\ns = x + y\nprint("Average:", s / 2)\n',
            ("s / 2", "s // 2"),
            (4,),
        ),
    ],
)
def test_a_slip_in_code_unlike_the_reference_is_found_on_its_line(task, right, slip, lines):
    repair = find_repair(task, right.replace(*slip))
    assert repair.lines == lines
    assert check(task, repair.code).passed


def test_two_slips_are_mended_and_the_layout_and_comments_stay():
    code = "# soma\ndef sum_to(n):\n\n\ts = 1  # começo\n\twhile n > 0:\n\t\ts += m\n\t\tn -= 1\n\treturn s\n"
    assert find_repair(SUM_TO, code) == Repair(code.replace("s = 1", "s = 0").replace("+= m", "+= n"), (4, 6))


def test_lines_taken_from_the_reference_use_the_students_names_and_indentation():
    repair = find_repair(SUM_TO, "def sum_to(top):\n  soma = 0\n  # falta somar\n  return soma\n")
    assert "  for i in range(1, top + 1):\n    soma += i\n" in repair.code
    assert "# falta somar" in repair.code
    assert repair.lines == (4,)


def test_a_file_saved_on_windows_has_the_same_lines():
    assert find_repair(SUM_TO, "\ufeff" + WHILE.replace("n > 0", "n > 1").replace("\n", "\r\n")).lines == (3,)


def test_a_repair_that_only_fits_the_authored_cases_is_refused():
    task = Task(
        language="python",
        entry="largest",
        solution="def largest(xs):\n    return max(xs)\n",
        cases=[{"args": [xs], "expected": max(xs)} for xs in ([3, 1, 9], [2, 2, 0, 5])],
    )
    assert check(task, "def largest(xs):\n    return xs[-1]\n").passed
    assert "max(xs)" in find_repair(task, "def largest(xs):\n    return xs[1]\n").code


@pytest.mark.parametrize(
    ("language", "solution", "code"),
    [
        ("javascript", 'console.log("Back soon");\n', 'while (true) { console.log("Back") }\n'),
        ("javascript", 'console.log("Back soon");\n', 'while (true) {\n  console.log("Back soon");\n}\n'),
        ("python", 'print("Back soon")\n', 'while True:\n    print("Back soon")\n'),
    ],
)
def test_a_repair_leaves_no_condition_that_decides_nothing(language, solution, code):
    task = Task(language=language, solution=solution, cases=[{"stdout": "Back soon\n"}])
    repair = find_repair(task, code)
    assert "if" not in repair.code and check(task, repair.code).passed


def test_a_repair_keeps_to_the_exercises_constructs():
    task = SUM_TO.replace(must_use=("for",))
    assert check(task, find_repair(task, WHILE).code).passed


def test_code_that_the_fast_driver_cannot_run_is_repaired_by_real_runs():
    solution = "async function twice(get) {\n  const n = await get();\n  return 2 * n;\n}\n"
    task = Task(language="javascript", solution=solution, cases=[{"expression": "twice(async () => 4)", "expected": 8}])
    assert find_repair(task, solution.replace("await ", "")) == Repair(solution, (2,))


def test_a_file_that_the_students_own_trial_leaves_open_does_not_hide_the_repair():
    solution = "def save(item):\n    with open('bag.txt', 'a') as file:\n        file.write(item)\n"
    case = {"args": ["hat"], "files": {"bag.txt": "map,"}, "files_after": {"bag.txt": "map,hat"}}
    task, trial = Task(language="python", entry="save", solution=solution, cases=[case]), "f = open('bag.txt')\n"
    assert find_repair(task, solution.replace("'a'", "'w'") + trial) == Repair(solution + trial, (2,))


def test_a_small_slip_is_repaired_with_no_reference():
    assert find_repair(SUM_TO.replace(solution=""), WHILE.replace("n > 0", "n < 0")).code == WHILE


def test_code_that_passes_is_its_own_repair():
    assert find_repair(SUM_TO, WHILE) == Repair(WHILE, ())


def test_a_reference_that_fails_is_never_given_as_the_repair(monkeypatch):
    monkeypatch.setattr(search, "SECONDS", 0.5)
    assert find_repair(SUM_TO.replace(solution="def sum_to(n):\n    return -1\n"), "") is None


@pytest.mark.parametrize("code", ["", "\x00(((\ud800", "x = 1\n" * 500, "import os\nos._exit(0)\n"])
def test_what_is_no_attempt_gets_a_program_that_passes(code, monkeypatch):
    monkeypatch.setattr(search, "SECONDS", 0.5)
    assert check(SUM_TO, find_repair(SUM_TO, code).code).passed


def test_a_search_that_is_stopped_gives_nothing():
    stop = Event()
    Timer(0.05, stop.set).start()
    assert find_repair(SUM_TO, "def sum_to(n):\n    while True:\n        n = [n]\n        n = 1\n", stop=stop) is None


def test_a_variant_is_repaired_against_its_solutions_results():
    variant = SUM_TO.replace(cases=(Case(args=[7], as_solution=True),), authored_cases=SUM_TO.cases, seed=5)
    assert find_repair(variant, WHILE.replace("s = 0", "s = 1")) == Repair(WHILE, (2,))
