import pytest
from hypothesis import given
from hypothesis import strategies as st

from escola_tui.base.text import clean
from escola_tui.base.translator import Translator
from escola_tui.curriculum.task import Task
from escola_tui.runner.check import check
from escola_tui.runner.feedback import difference
from escola_tui.runner.feedback.cards import check_card, run_card
from escola_tui.runner.live import LiveRun

pytestmark = pytest.mark.slow

DOUBLE = [{"args": [0], "expected": 0}, {"args": [2], "expected": 4}, {"args": [3], "expected": 6}]


def card_for(code, cases=DOUBLE, language="python", **more):
    entry = "double_it" if "args" in cases[0] else None
    task = Task.model_validate({"language": language, "entry": entry, "cases": cases, **more})
    result = check(task, code)
    card, portuguese = (check_card(task, code, result, Translator(locale)) for locale in ("en", "pt-BR"))
    assert portuguese.headline != card.headline
    assert clean(card.as_text()) == card.as_text()
    return card


def rows(card):
    return {row.label: row.text for row in card.rows}


def marks(card):
    return [row.text[slice(*row.mark)] for row in card.rows if row.mark]


def test_the_first_failing_case_is_shown_with_what_the_function_printed():
    card = card_for("def double_it(n):\n    print('n is', n)\n    return n * n\nprint('top')")
    assert "2 of 3" in card.headline
    assert rows(card) == {"Call": "double_it(3)", "Expected": "6", "Got": "9", "Your code printed": "n is 3"}


def test_a_pass_shows_prints_too():
    card = card_for("def double_it(n):\n    print('\\x1b[2Jhi')\n    return n * 2")
    assert card.ok
    assert rows(card) == {"Your code printed": "⟨U+001B⟩[2Jhi"}


def test_a_program_is_shown_with_its_input_and_the_first_difference_marked():
    case = {"argv": ["a b", "c"], "stdin": "Ana\n", "files": {"a.txt": "x"}, "stdout": "one\nHello, Ana!\n"}
    card = card_for("print('one\\nHello, ana!')", [case])
    assert rows(card).items() >= {"Arguments": '"a b" c', "Input": "Ana", "File a.txt": "x"}.items()
    assert marks(card) == ["Ana", "ana"]
    assert "line 2" in card.advice
    assert "capital" in card.advice


@pytest.mark.parametrize(
    ("printed", "shown", "legend"),
    [("a  b", "a··b", "·"), ("a\\tb", "a→b", "→"), ("a\\u200b b", "a⟨U+200B⟩ b", "pasted")],
)
def test_invisible_differences_are_made_visible(printed, shown, legend):
    card = card_for(f"print('{printed}')", [{"stdout": "a b"}])
    assert rows(card)["Got"] == shown
    assert legend in card.advice


def test_a_row_of_signs_of_the_wrong_length_is_not_blamed_on_punctuation():
    assert card_for("print('===')", [{"stdout": "====="}]).advice == ""


@pytest.mark.parametrize(("call", "explained"), [("", True), ("print(one())", False)])
def test_a_run_of_a_function_that_nobody_calls_says_why_it_is_silent(call, explained):
    code = f"def one():\n    return 1\n{call}"
    result = LiveRun("python", code, (), {}, lambda text: None, lambda: None).run()
    assert ("only when it is called" in run_card("python", code, result, Translator("en")).advice) == explained


def test_a_flood_shows_only_its_first_lines():
    card = card_for("for n in range(10**9): print(n)", [{"stdout": "0"}])
    assert rows(card) == {"Your code printed": "0\n1\n2\n…"}


def test_a_difference_deep_in_a_long_output_is_the_part_shown():
    expected = "\n".join(f"{'x' * 500} {n}" for n in range(300))
    card = card_for("for n in range(300): print('x' * 500, n if n != 200 else 'oops')", [{"stdout": expected}])
    assert marks(card) == ["200", "oops"]
    assert len(card.as_text()) < 4000


@pytest.mark.parametrize(
    ("language", "code", "cases", "words"),
    [
        ("python", "def double_it(n): print(n * 2)", DOUBLE, "instead of returning"),
        ("javascript", "double_it = (n) => console.log([n])", [{"args": ["a"], "expected": ["a"]}], "`console.log`"),
        ("python", "def double_it(n): n * 2", DOUBLE, "gives `None`"),
        ("python", "def double_it(n): return str(n)", DOUBLE, "expects a number, and got a text"),
        ("python", "def double_it(n): exit(0)", DOUBLE, "exited too early"),
        ("python", "def double_it(n): return 'a'", [{"args": [1], "stdout": "a"}], "asks it to put it on the screen"),
        ("python", "def double_it(n): pass", [{"args": [1], "raises": "ValueError"}], "the error ValueError"),
        ("python", "def double_it(n): pass\nprint(x)", DOUBLE, "before the test called"),
        ("python", "print('Name?\\nhi')", [{"stdout": "hi"}], "Right, but with extra lines"),
        ("python", "print('a')", [{"stdout": "a\nb"}], "last line is missing"),
        ("python", "print('Hi, {name}')", [{"stdout": "Hi, Ana"}], "the `f` before the quotes"),
        ("javascript", "console.log('Hi, ${name}')", [{"stdout": "Hi, Ana"}], "between backticks"),
        ("javascript", "double_it = (xs) => xs[1]", [{"args": [[1]], "expected": 1}], "position or a property"),
        ("python", "", [{"stdout": "a"}], "Nothing was printed"),
        ("python", "", [{"files_after": {"a.txt": "x"}}], "no file called `a.txt`"),
    ],
)  # fmt: skip
def test_a_familiar_slip_is_named(language, code, cases, words):
    card = card_for(code, cases, language)
    assert not card.ok
    assert words in card.as_text()


@pytest.mark.parametrize(
    ("language", "code"),
    [("python", "def a(): pass\ndef doubleIt(n): pass"), ("javascript", "function a() {}\nconst doubleIt = (n) => n")],
)
def test_a_misnamed_function_is_pointed_at(language, code):
    card = card_for(code, language=language)
    assert (card.line, marks(card)) == (2, ["doubleIt"])
    assert "`double_it`" in card.advice


@pytest.mark.parametrize(("language", "code"), [("python", "x = 1\ny = 2"), ("javascript", "let x;\nlet y;")])
def test_an_error_in_the_cases_own_code_blames_no_line(language, code):
    card = card_for(code, [{"expression": "Account()", "expected": 1}], language)
    assert card.line is None
    assert "`Account`" in card.advice


def test_a_forbidden_construct_is_pointed_at():
    card = card_for("def double_it(n):\n    return sum([n, n])", must_not_use=["sum()"])
    assert (card.ok, card.line) == (False, 2)
    assert "sum" in card.advice


@given(st.text(), st.text(), st.integers(0, 400))
def test_a_mark_always_lies_within_text_that_is_safe_to_draw(expected, actual, shared):
    for side in difference.in_output("a" * shared + expected, "a" * shared + actual):
        assert not any(map(difference.is_invisible, side.text))
        assert side.mark is None or 0 <= side.mark[0] < side.mark[1] <= len(side.text)


@pytest.mark.parametrize("printed", ["\\033[32mR$ 5\\033[m", "R$\\xa05", "R$\\u202f5"])
def test_colours_and_hard_spaces_do_not_fail_the_right_text(printed):
    assert card_for(f"print('{printed}')", [{"stdout": "R$ 5"}]).ok
    assert "pasted" not in card_for(f"print('{printed}0')", [{"stdout": "R$ 5"}]).advice


@pytest.mark.parametrize(("returned", "cause"), [("\\033[1mR$ 5", "colour code"), ("R$\\xa05", "non-breaking")])
def test_in_a_returned_text_they_are_named_and_not_blamed_on_pasting(returned, cause):
    advice = card_for(f"double_it = lambda n: '{returned}'", [{"args": [1], "expected": "R$ 5"}]).advice
    assert cause in advice and "pasted" not in advice


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("print('Type a number')\nprint(int(input()) * 2)", 1),
        ("print('Type a number')\nprint(int(input()) * 3)", 1),
        (
            "total = 0\nfor i in range(1):\n    print('Number', i, ':')\n\n    total += int(input())\nprint(total * 2)",
            3,
        ),
        ("i = 1\nprint(f'Number {i}?')\nprint(int(input()) * 2)", 2),
    ],
)
def test_a_question_printed_before_a_read_is_sent_into_input(code, line):
    card = card_for(code, [{"stdin": "21\n", "stdout": "42"}])
    assert "`input(...)`" in card.advice and card.line == line


def test_a_question_logged_before_a_read_is_explained_in_javascript():
    code = "console.log('Number?');\nconsole.log(require('fs').readFileSync(0, 'utf8') * 2);"
    assert "question that line 1" in card_for(code, [{"stdin": "21\n", "stdout": "42"}], "javascript").advice


@pytest.mark.parametrize(
    "code", ["n = 0\nprint('So far', n)\nprint(int(input()) * 2)", "print(int(input()) * 2)\nprint('Bye')"]
)
def test_other_extra_lines_are_not_taken_for_questions(code):
    assert "input(" not in card_for(code, [{"stdin": "21\n", "stdout": "42"}]).advice
