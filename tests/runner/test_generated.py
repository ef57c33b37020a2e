from threading import Event

import pytest

from escola_tui.base.errors import BadInput
from escola_tui.base.translator import Translator
from escola_tui.curriculum.loader import find_course, load_course
from escola_tui.curriculum.task import Task
from escola_tui.runner.check import check, check_many, generated_cases, recognise
from escola_tui.runner.feedback.cards import check_card
from escola_tui.runner.process.case_runner import CaseRunner
from tests.support.format_2 import varied_course

pytestmark = pytest.mark.slow


def task(solution, cases, language="python", **patterns):
    entry = "f" if "args" in cases[0] else None
    return Task(language=language, entry=entry, solution=solution, cases=cases, generators=[patterns])


LARGEST = task("f = max", [{"args": [[1, 5]], "expected": 5}], args="list(-50..50, 1..8)")


@pytest.fixture(scope="module")
def courses():
    return {name: load_course(find_course(name)) for name in ("python", "javascript")}


def test_an_authored_case_fails_before_any_generated_one():
    result = check(LARGEST, "f = min")
    assert (result.failing_case, result.failed_on_generated, result.generated) == (LARGEST.cases[0], False, 0)


def test_a_failure_on_a_generated_input_is_shrunk_and_explained():
    code = "def f(xs):\n    return max([0, *xs])"
    result = check(LARGEST, code)
    assert (result.passed, result.fault, result.failing_case.args) == (False, "wrong_value", [[-1]])
    card = check_card(LARGEST, code, result, Translator("en"))
    assert [row.text for row in card.rows] == ["f([-1])", "-1", "0"]
    assert "other values" in card.headline and "any values" in card.advice


def test_an_error_on_a_generated_input_keeps_its_own_explanation():
    code = "def f(xs):\n    xs[1]\n    return max(xs)"
    result = check(LARGEST, code)
    card = check_card(LARGEST, code, result, Translator("en"))
    assert (result.failing_case.args, card.line) == ([[0]], 2) and "line 2" in card.advice


def test_a_program_that_pauses_does_not_pause_on_generated_inputs():
    code = "from time import sleep\ndef f(xs):\n    sleep(0 if xs == [1, 5] else 600)\n    return max(xs)"
    assert check(LARGEST, code).passed


def test_right_code_that_is_slow_passes_and_endless_code_does_not():
    made = task("f = abs", [{"args": [1], "expected": 1}], args="-2..1")
    slow = "from time import process_time as now\nend = now() + 0.1\nwhile now() < end: pass\nf = abs"
    assert check(made, slow).passed
    result = check(made, "def f(n):\n    while n < 0: pass\n    return n")
    assert (result.fault, result.failing_case.args) == ("timeout", [-1])


def test_a_seed_decides_the_cases():
    assert generated_cases(LARGEST) == generated_cases(LARGEST, 0) != generated_cases(LARGEST, 1)
    table = {tuple(case.args[0]): case.expected for case in (*LARGEST.cases, *generated_cases(LARGEST))}
    code = f"f = lambda xs: {table}.get(tuple(xs))"
    assert check(LARGEST, code).passed and not check(LARGEST, code, seed=1).passed


def test_the_solution_is_run_once_for_all_checks(monkeypatch):
    assert check(LARGEST, "f = lambda xs: sorted(xs)[-1]").passed
    ran, run_many = [], CaseRunner.run_many

    def watched(self, trials, entry=None):
        trials = list(trials)
        ran.extend(code for code, _ in trials)
        return run_many(self, trials, entry)

    monkeypatch.setattr(CaseRunner, "run_many", watched)
    assert check(LARGEST, "f = lambda xs: max(xs)").passed
    assert set(ran) == {"f = lambda xs: max(xs)"}


def test_generated_cases_compare_no_more_than_the_authored_ones():
    assert check(LARGEST, "def f(xs):\n    print('debugging', xs)\n    return max(xs)").passed
    prints = task("def f(n): print(n)", [{"args": [1], "stdout": "1"}], args="0..99")
    assert check(prints, "def f(n):\n    print(n)\n    return n").passed
    assert not check(prints, "def f(n): print(1)").passed


def test_values_that_json_cannot_hold_are_compared_by_type():
    pairs = task("f = lambda n: (n, {n})", [{"args": [1], "expected_code": "(1, {1})"}], args="2..99")
    assert check(pairs, pairs.solution).passed
    assert not check(pairs, "f = lambda n: (1, {1}) if n == 1 else [n, {n}]").passed


def test_an_error_is_expected_only_where_an_authored_case_expects_that_error():
    cases = [{"args": [4], "expected": 3}, {"args": [-1], "raises": "ValueError"}]
    solution = "def f(n):\n    if n < 0: raise ValueError\n    return 12 // n"
    made = task(solution, cases, args="-3..3")
    assert {case.args[0]: case.raises for case in generated_cases(made)} == {
        **dict.fromkeys([-3, -2], "ValueError"),
        **dict.fromkeys([1, 2, 3]),
    }
    assert check(made, solution.replace("n < 0", "n == -1")).fault == "no_error"


def test_files_are_made_and_read_back():
    solution = "open('b', 'w').write(open('a').read().upper())"
    made = task(solution, [{"files": {"a": "x"}, "files_after": {"b": "X"}}], files="{'a': list(word, 1..3)}")
    assert check(made, solution).passed
    result = check(made, "open('b', 'w').write('X')")
    assert (result.fault, result.failing_case.files) == ("wrong_file", {"a": "sun\n"})


def test_a_check_that_is_cancelled_is_neither_passed_nor_remembered():
    made, stop = task("f = abs", [{"args": [1], "as_solution": True}], args="-99..99"), Event()
    stop.set()
    assert (check(made, "f = abs", stop=stop).fault, generated_cases(made, stop=stop)) == ("stopped", ())
    assert check(made, "f = abs").generated > 0


def test_a_case_that_the_solution_cannot_answer_is_named():
    with pytest.raises(BadInput, match="solution_fails_case"):
        check(task("f = None + 1", [{"args": [1], "as_solution": True}]), "f = abs")


def test_a_variant_is_checked_against_its_own_solution(tmp_path):
    course = load_course(varied_course(tmp_path).folder)
    first, other = course.task("fare", "en"), course.task("fare", "en", 2)
    assert check_many(other, [other.solution, first.solution], seconds=60) == [True, False]
    assert check(other, other.solution).passed
    assert recognise(other, check(other, "fare = lambda km: 6 * km")) == 0


ANSWERS = [
    ("python", "minutes-in-a-week", "dia = 24 * 60\nprint(f'{dia * 7}')", "print(10080 + 0)", "`7`, `24` e `60`"),
    ("python", "minutes-in-a-week", "print(60 * 24 * 7)", "x = 7 * 24 * 60\nprint(10080)", "conta inteira"),
    ("python", "pizza-split", "print(f'Cada um paga {46 / 4 + 12 / 4:.1f}')", "print('Cada um paga', 58 / 4)", "`46`"),
    ("python", "notebook-change", "print(50 - 9.50 - 9.50 - 9.50)", "print(50 - 28.5)", "`9.5`"),
    (
        "python",
        "cinema-total",
        "p, quantidade = 18, 3\ntotal = quantidade * p\nprint(total)",
        "total = 54 + 0\nprint(54)",
        "`preco` e `quantidade`",
    ),
    (
        "python",
        "piggy-bank",
        "cofrinho = 40\ncofrinho: int = 40\ncofrinho += 25\ncofrinho += -12\nprint(cofrinho)",
        "cofrinho = 53\ncofrinho += 0\nprint(53)",
        "Use as variáveis",
    ),
    (
        "python",
        "egg-boxes",
        "print('Caixas: %d\\nSobram: %d' % divmod(int(input()), 12))",
        "n = int(input())\nc = {30: 2, 12: 1, 125: 10}.get(n, 0)\nprint(f'Caixas: {c}\\nSobram: {n - c * 12}')",
        "qualquer valor",
    ),
    (
        "javascript",
        "garden-area",
        "const largura = 7, comprimento = 12;\nlet area = comprimento * largura;\nconsole.log(area);",
        "const largura = 7, comprimento = 12;\nconst area = 7 * 12;\nconsole.log(area);",
        "Use as variáveis",
    ),
    (
        "javascript",
        "film-length",
        "const m = 167;\nconsole.log((m - (m % 60)) / 60 + '\\n' + (m % 60));",
        "console.log(120 / 60);\nconsole.log(167 % 60);",
        "conta inteira",
    ),
]


@pytest.mark.parametrize(("course", "exercise", "right", "typed_in", "advice"), ANSWERS, ids=[it[1] for it in ANSWERS])
def test_any_calculation_passes_and_a_typed_in_answer_is_told_why_not(
    courses, course, exercise, right, typed_in, advice
):
    made = courses[course].task(exercise, "pt-BR")
    assert check(made, right).passed
    result = check(made, typed_in)
    card = check_card(made, typed_in, result, Translator("pt-BR"))
    assert result.failed_on_generated and card.headline.startswith("Quase!") and advice in card.advice
