import pytest

from escola_tui.base.translator import LOCALES, Translator
from escola_tui.runner.feedback.cards import run_card
from escola_tui.runner.feedback.errors import explain
from escola_tui.runner.limits import CHECK
from escola_tui.runner.outcome import Execution
from escola_tui.runner.process.case_runner import CaseRunner, program

# The code, the line to blame, and words that its explanation must hold.
PYTHON = [
    ("x = 1\nprint(“oi”)", 2, "curly"),
    ("if True:\n\xa0\xa0print(1)", 2, "non-breaking space"),
    ("x\u200b = 1", 1, "invisible character"),
    ("x = 5 – 2", 1, "not part of the language"),
    ('print("oi)', 1, "never ends"),
    ("print((1 + 2)\nprint(3)", 1, "never closed"),
    ("print(1))", 1, "no partner"),
    ('print "oi"', 1, "needs parentheses"),
    ("if 1 > 0\n    print(1)", 1, "colon is missing"),
    ("x = 1\nif x = 1:\n    print(1)", 2, "use `==`"),
    ("if 1:\n    pass\nelse if 2:\n    pass", 3, "`elif`"),
    ("if 1:\n    pass\nelse 2 > 1:\n    pass", 3, "takes no condition"),
    ("if 1:\n    pass\n    else:\n        pass", 3, "line up with its `if`"),
    ("1 + 2 = x", 1, "left of `=`"),
    ("print(Ola mundo)", 1, "side by side"),
    ("print(Olá, mundo!)", 1, "quotes seem to be missing"),
    ("print(7 x 24)", 1, "asterisk"),
    ('print("3 x 4" 12)', 1, "side by side"),
    ("break", 1, "only inside a `for`"),
    ("return 1", 1, "only inside a function"),
    ("y = 2x", 1, "2 * x"),
    ('print(f"{x")', 1, "f-string"),
    ("if 1 && 2:\n    pass", 1, "another language"),
    ("def f():\nreturn 1", 2, "4 more spaces"),
    ("x = 1\n  y = 2", 2, "extra spaces"),
    ("if 1:\n    x = 1\n  y = 2", 3, "matches no block"),
    ("if 1:\n\tx = 1\n        y = 2", 3, "tabs and spaces"),
    ("total = 1\nprint(totla)", 2, "Did you mean `total`?"),
    ("pritn(1)", 1, "Did you mean `print`?"),
    ("x = true", 1, "`True`"),
    ("print(Ana)", 1, "put it in quotes"),
    ("print(idade)", 1, "put it in quotes"),
    ("print(math.pi)", 1, "`import math`"),
    ("n = 0\ndef f():\n    n += 1\nf()", 3, "before giving it a value"),
    ('print("a" + 1)', 1, "always gives text"),
    ('print("5" > 1)', 1, "always gives text"),
    ("[1] + 2", 1, "between values of these types"),
    ("xs = [1].sort()\nxs[0]", 2, "is `None`"),
    ("range(2.5)", 1, "whole number is needed"),
    ('[1]["0"]', 1, "must be a whole number"),
    ("sum = 1\nsum([1])", 2, "not a function"),
    ('"a b".split[0]', 1, "use parentheses"),
    ("n = 12\nn[0]", 2, "no positions"),
    ("for i in 5:\n    pass", 1, "`range(n)`"),
    ("len(5)", 1, "has none"),
    ('s = "a"\ns[0] = "b"', 2, "cannot be changed"),
    ("class A:\n    def f():\n        pass\nA().f()", 4, "`self`"),
    ("def f(a):\n    pass\nf()", 3, "fewer values"),
    ("def f(a):\n    pass\nf(1, 2)", 3, "different number of values"),
    ('int("2.5")', 1, "`'2.5'`"),
    ('float("2,5")', 1, "with a point"),
    ("a, b = [1]", 1, "number of names"),
    ("[1].index(2)", 1, "Test first with `in`"),
    ("max([])", 1, "is empty"),
    ("def f(xs):\n    return xs[3]\nf([1])", 2, "Counting starts at 0"),
    ("import sys\nsys.argv[1]", 2, "not given that argument"),
    ('{}["a"]', 1, "The key `'a'`"),
    ("[].apend(1)", 1, "Did you mean `append`?"),
    ("1 / 0", 1, "divided by zero"),
    ("import numpy", 1, "no module called `numpy`"),
    ('open("x.txt")', 1, "`x.txt` does not exist"),
    ("input('a', 1)", 1, "just one text"),
    ("name = input\nname[0]", 2, "use parentheses"),
    ("input()", 1, "no input left"),
    ("def f():\n    f()\nf()", 2, "Every recursion"),
    ("d = {1: 1}\nfor k in d:\n    d[k + 1] = 1", 2, "a copy"),
    ('raise ValueError("no")', 1, "Your own code raised"),
    ("import json\njson.loads('x')", 2, "Read the error's message"),
]
JAVASCRIPT = [
    ("let a;\nconsole.log(“oi”)", 2, "curly"),
    ("let a\u200b = 1", 1, "invisible character"),
    ('console.log("oi)', 1, "never ends"),
    ("function f() {\n  return 1;\n\n", 2, "still open"),
    ("function f() {\n}\n}", 3, "came too soon"),
    ('console.log("a" 1)', 1, "close the call"),
    ("console.log(Back in 5 minutes!);", 1, "quotes seem to be missing"),
    ("console.log(3 x 9);", 1, "asterisk"),
    ("let a = 1;\nlet a = 2;", 2, "already been created"),
    ("const a;", 1, "must get its value"),
    ("if (1 + 1 = 2) {}", 1, "`===`"),
    ("break;", 1, "only inside a `for`"),
    ("function f() {\n  await 1;\n}", 2, "`async`"),
    ("def f(a):\n  return a", 1, "looks like Python"),
    ("if (1) {\n} else (2) {\n}", 2, "did not expect `{`"),
    ("const total = 1;\nconsole.log(totla)", 2, "Did you mean `total`?"),
    ("Console.log(1)", 1, "`console`"),
    ("print(1)", 1, "`print`"),
    ('prompt("?")', 1, "outside a browser"),
    ("a;\nlet a;", 1, "before the line that creates it"),
    ("const a = 1;\na = 2;", 2, "with `let`"),
    ("const f = (xs) =>\n  xs[1].name;\nf([])", 2, "looks for `name`"),
    ("[].length()", 1, "without parentheses"),
    ('"a".toUppercase()', 1, "`toUpperCase`"),
    ("const o = {};\nfor (const k of o) {}", 2, "Object.keys"),
    ("class A {}\nA()", 2, "`new A"),
    ("[].reduce((a, b) => a + b)", 1, "starting value"),
    ("function f() { f(); }\nf()", 1, "Every recursion"),
    ('"a".repeat(-1)', 1, "outside what the operation accepts"),
    ('\nJSON.parse("{a}")', 2, "not valid JSON"),
    ('require("prompt-sync")', 1, "no module called `prompt-sync`"),
    ('require("fs").readFileSync("x.txt")', 1, "`x.txt` does not exist"),
    ('setTimeout(() => {\n  throw new Error("no");\n})', 2, "Your own code raised"),
    ("async function f() {\n  null.x;\n}\nf()", 2, "is `null`"),
]


@pytest.fixture(scope="module")
def benches():
    with CaseRunner("python", CHECK) as python, CaseRunner("javascript", CHECK) as javascript:
        yield {"python": python, "javascript": javascript}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("language", "code", "line", "words"),
    [("python", *row) for row in PYTHON] + [("javascript", *row) for row in JAVASCRIPT],
)
def test_a_common_error_is_explained_at_the_students_line(benches, language, code, line, words):
    outcome = benches[language].run(code, program((), "", {}))
    result = Execution(outcome.stdout, outcome.ending)
    cards = {locale: run_card(language, code, result, Translator(locale)) for locale in LOCALES}

    # Without the whole code there is only the general advice. test_causes.py holds the causes.
    general = explain(outcome.ending, code.split("\n")[line - 1], language, Translator("en"))
    assert words in general.advice
    assert cards["pt-BR"].advice != cards["en"].advice
    for card in cards.values():
        assert (card.ok, card.line) == (False, line)
        assert not any(inner in card.as_text() for inner in ("harness", "serve.", "escola-", "Traceback", "node:"))
