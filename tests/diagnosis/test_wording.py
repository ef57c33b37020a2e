import pytest

from escola_tui.base.translator import Translator
from escola_tui.diagnosis.search import Repair, find_repair
from escola_tui.diagnosis.wording import describe
from tests.support.diagnosing import AVERAGE, COUNT_ABOVE, SUM_TO

pytestmark = pytest.mark.slow


def told(task, *slip, locale="en"):
    code = task.solution.replace(*slip)
    return describe(task, code, find_repair(task, code), Translator(locale))


def test_a_loop_that_stops_early_is_told_by_its_turns():
    finding = told(SUM_TO, "n + 1", "n")
    assert (finding.kind, finding.lines, finding.line, finding.visit) == ("loop", (3,), 3, 3)
    assert "With `sum_to(3)`, it makes 2 turns: one too few." in finding.text
    assert finding.case == SUM_TO.cases[0]
    assert "ele dá 2 voltas: falta uma" in told(SUM_TO, "n + 1", "n", locale="pt-BR").text


def test_a_condition_is_told_with_the_values_at_which_it_first_goes_wrong():
    finding = told(COUNT_ABOVE, "mark > limit", "mark >= limit")
    assert (finding.kind, finding.line, finding.visit) == ("condition", 4, 2)
    assert "when `mark` is `7` and `limit` is `7`, it is true, and it should be false" in finding.text


@pytest.mark.parametrize("locale", ["en", "pt-BR"])
@pytest.mark.parametrize(
    ("task", "slip", "kind", "secret"),
    [
        (SUM_TO, ("total = 0", "total = 1"), "start", "0"),
        (SUM_TO, ("total += i", "total = i"), "forgets", "+"),
        (SUM_TO, ("total += i", "total -= i"), "update", "+"),
        (SUM_TO, ("total += i", "total += j"), "unknown_name", "`i`"),
        (SUM_TO, ("    return", "        return"), "nesting", "return"),
        (SUM_TO, ("return total", "print(total)"), "output_for_result", "return"),
        (SUM_TO, ("    return total\n", ""), "missing_result", "total"),
        (SUM_TO, ("(n):", "(n)"), "syntax", "`:`"),
        (COUNT_ABOVE, ("  return count", "  count = 0;\n  return count"), "extra", "count"),
        (AVERAGE, ("(a + b)", "a + b"), "output", "(a"),
    ],
)
def test_the_kind_is_told_and_the_repair_is_not(task, slip, kind, secret, locale):
    finding = told(task, *slip, locale=locale)
    assert finding.kind == kind
    assert secret not in finding.text


@pytest.mark.parametrize(
    ("task", "code", "kind"),
    [
        (SUM_TO, "def sum_to(n): print(n * (n + 1) // 2)\n", "output_for_result"),
        (SUM_TO, "def sum_to(n): return n * (n - 1) // 2\n", "result"),
        (SUM_TO, "def sumto(n): return n * (n + 1) // 2\n", "definition"),
        (COUNT_ABOVE, "function countAbove(xs, top) { return xs.filter((x) => x >= top).length; }\n", "result"),
    ],
)
def test_in_a_function_on_one_line_the_header_is_blamed_only_for_its_own_mistakes(task, code, kind):
    assert describe(task, code, find_repair(task, code), Translator("en")).kind == kind


def test_a_repair_that_keeps_almost_nothing_is_told_as_a_rewrite():
    code = "def sum_to(n):\n    a = str(n)\n    b = a.upper()\n    c = b * 2\n    d = c[5]\n    return d\n"
    finding = describe(SUM_TO, code, Repair(SUM_TO.solution, (2, 3, 4, 5, 6)), Translator("en"))
    assert (finding.kind, finding.lines, finding.case) == ("rewrite", (), SUM_TO.cases[0])


def test_a_student_who_has_not_begun_is_not_told_to_rewrite():
    assert "too little" in describe(SUM_TO, "def sum_to(n):\n    pass\n", None, Translator("en")).text
