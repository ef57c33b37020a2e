import re

import pytest

from escola_tui.base.translator import Translator
from escola_tui.runner.feedback.errors import explain, explain_halt
from escola_tui.runner.outcome import Halted, Raised
from tests.benchmarks.errors import DATA, advice_for, is_named, rows_of

EN = Translator("en")


@pytest.mark.slow
@pytest.mark.parametrize("row", rows_of(*sorted(DATA.glob("*.jsonl"))), ids=lambda row: row["id"])
def test_a_mistake_is_told_its_cause(row):
    advice = advice_for(row)
    assert is_named(row, advice), advice


@pytest.mark.parametrize(
    ("language", "code", "words"),
    [
        ("python", "i = 0\nwhile i < 3:\n    print(i)\ni += 1", "`i` never changes"),
        ("python", "i = 0\nwhile i < 3:\n    i -= 1", "wrong direction"),
        ("python", "while True:\n    pass", "no `break`"),
        ("javascript", "let i = 0;\nwhile (i < 3) {\n  console.log(i);\n}", "`i` never changes"),
        ("javascript", "for (let i = 3; i > 0; i++) {}", "wrong direction"),
        ("javascript", "for (let i = 0; i != 5; i += 2) {}", "skips past"),
    ],
)
def test_an_endless_loop_is_told_why(language, code, words):
    assert words in explain_halt(Halted("timeout", 2), language, code, EN).advice


def test_a_loop_that_is_only_slow_is_not_blamed():
    assert explain_halt(Halted("timeout", 2), "python", "i = 0\nwhile i < 10**12:\n    i += 1", EN) is None


@pytest.mark.parametrize(
    ("language", "code", "name"),
    [
        ("javascript", "console.log(Fase, 1);", "Fase"),
        ("javascript", "console.log(tree);", "tree"),
        ("python", "print(fase, 1)", "fase"),
        ("python", "print(Nove)", "Nove"),
    ],
)
def test_an_ordinary_word_is_not_taken_for_a_misspelt_constant(language, code, name):
    kind, message = ("NameError", f"name '{name}'") if language == "python" else ("ReferenceError", name)
    advice = explain(Raised((kind,), f"{message} is not defined", 1), code, language, EN, code).advice
    assert "quotes" in advice and not re.search("(?i)`(false|true|none)`", advice), advice


def test_forged_details_leave_the_general_advice():
    error = Raised(("IndexError",), "list index out of range", 1, details={"span": "x", "variables": 3})
    assert "Counting starts at 0" in explain(error, "x[1]", "python", EN, "x[1]").advice
