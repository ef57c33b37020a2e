import pytest

from escola_tui.base.translator import Translator
from escola_tui.plain.steps import steps_text
from escola_tui.runner.tracing import recording
from tests.support.tracing import SAY, traced

pytestmark = pytest.mark.slow


def test_steps_are_printed_in_order_each_with_what_it_changed_and_printed():
    code = "def add(xs):\n    xs.append(2)\n\na = [1]\nb = a\nadd(b)\nprint(a)\n"
    assert steps_text(traced("python", code), SAY).split("\n") == [
        "Step by step: 9 steps.",
        "Step 1, line 1: def add(xs):",
        "  add = function add",
        "Step 2, line 4: a = [1]",
        "  a = [1]",
        "Step 3, line 5: b = a",
        "  a, b = [1] (one list with 2 names)",
        "Step 4, line 6: add(b)",
        "Step 5: The program calls `add`, which starts with variables of its own.",
        "  xs = [1]",
        "Step 6, line 2: xs.append(2)",
        "  xs = [1, 2]",
        "  a, b = the same list as xs in add (in Main program)",
        "Step 7: The call of `add` ends, and returns no value: `None`.",
        "Step 8, line 7: print(a)",
        "  Output: [1, 2]",
        "Step 9: The program has ended.",
    ]


def test_a_javascript_loop_variable_comes_with_its_round():
    text = steps_text(traced("javascript", "for (const n of [7]) {\n  console.log(n);\n}\n"), Translator("pt-BR"))
    assert "Passo 2, linha 1: for (const n of [7]) {\n  n = 7\nPasso 3, linha 2: console.log(n);\n  Saída: 7\n" in text


def test_an_endless_loop_is_printed_in_part_and_says_so(monkeypatch):
    monkeypatch.setattr(recording, "GRACE_SECONDS", 0)
    text = steps_text(traced("python", "n = 0\nwhile True:\n    n += 1\n    print(n)\n"), SAY)
    assert text.count("\n") < 700
    assert "Steps 301 to 5980 are left out." in text and "  n = 1999\n" in text
    assert "This may be an endless loop. These are its first 6000 steps." in text
