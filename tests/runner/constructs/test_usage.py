import pytest
from hypothesis import given
from hypothesis import strategies as st

from escola_tui.base.translator import LOCALES, Translator
from escola_tui.runner.constructs.usage import construct_name, constructs_in, is_construct, vocabulary

PYTHON = {
    "x = -1": "variable arithmetic",
    "a // b % c ** d": "floor-division modulo power",
    "x += 1": "augmented-assignment arithmetic",
    "a < b and not True": "comparison logic boolean",
    "a not in b is None": "in comparison none",
    "if a: pass\nelif b: pass": "if else pass",
    "a if b else c": "conditional-expression",
    "while a:\n  break\nfor b in c:\n  continue": "while break for continue",
    "[a for a in b if a]": "comprehension",
    "def f(a: list[int], b=1, *c) -> str:\n  return f(b=a)": (
        "function default-parameter spread return recursion keyword-argument"
    ),
    "def f(): g()\ndef g(): f()": "function recursion",
    "a[0]; a[1:]": "index slice",
    "[1]; (1, 2); {1: 2}; {1}": "list tuple dict set",
    "a, b = b, a": "variable unpacking",
    "try: raise ValueError()\nexcept (KeyError, OSError) as e: del e": "try raise del",
    "class A(B):\n  @c\n  def d(self): yield": "class inheritance decorator function yield",
    "with open(a) as f: f.read()": "with open() .read",
    "f'{len(a)}'": "f-string len()",
    "f'3-1'; f'{{a}}'; '{a}'": "",
    "sorted(a, key=len)": "sorted() keyword-argument len()",
    "global a; assert (lambda: 1)": "global assert lambda",
    "match a:\n  case 1: pass": "match pass",
    "import math as m\nm.sqrt(2)": "import math.sqrt",
    "from sys import argv": "import sys.argv",
    "import os\nos.path.join(a)": "import os.path.join",
    "sys.stdin.read().split()": "sys.stdin .read .split",
    "# for x in y: print(x)\n'while sum(a)'": "",
    # What the student names like a built-in is their own.
    "def sum(a): pass\nsum(1)": "function pass",
    "def f(max): max(1)": "function",
    "sum = 0\nf(sum)": "variable",
    "max = max(a)": "variable max()",
    "def f(sum): pass\nsum(a)": "function pass sum()",
    "self.count; stock.index; self.add(1)": "",
    "class A:\n  def add(self): pass\nA().add()": "class function pass",
    "class A:\n  def pop(self):\n    self.a = []\n    self.a.pop()": "class function variable list .pop",
    "class A:\n  def len(self): len(self.a)": "class function len()",
    "from turtle import *\nforward(len(a)); b.left(); stamp = 1; stamp": "import turtle.forward len() variable",
    "from turtle import *\ndef dot(color): dot(color)": "import function recursion",
    "from math import *\nsqrt(pi); pow(2, 3); __name__": "import math.sqrt math.pi pow()",
    "forward(1)": "",
}
JAVASCRIPT = {
    "let x = -1; x++": "variable arithmetic augmented-assignment",
    "a % b ** c === d || !true": "modulo power comparison logic boolean",
    "if (a) {} else if (b) {}; a ? b : c": "if else conditional-expression",
    "for (;;) break; while (a) continue; do {} while (a)": "for break while continue do-while",
    "for (const a of b) {} for (const a in b) {}": "for-of for-in",
    "switch (a) {}": "switch",
    "function f(a = 1, ...b) { return f(a[0]) }": "function default-parameter spread return recursion index",
    "const f = async () => await f()": "variable async arrow-function await recursion",
    "g(function () {}, `a`, [1], {}, /a/)": "function-expression template-literal array object regex",
    "a?.b ?? undefined; typeof a; delete a.b; a in b": "optional-chaining nullish null typeof delete in",
    "try { throw new Error() } catch (e) { e.message }": "try throw new .message",
    "class A extends B {}": "class inheritance",
    "const [a] = b": "variable unpacking",
    "console.log(process.argv.slice(2).map(Number).length)": "console.log process.argv .slice .map Number() .length",
    "Number.isNaN(a)": "Number.isNaN",
    "const files = require('node:fs'); files.readFileSync(0)": "variable import fs.readFileSync",
    "const { readFile } = require('fs/promises')": "variable unpacking import fs.readFile",
    "import { join } from 'path'": "import path.join",
    "const t = require('turtle'); t.forward(1)": "variable import turtle.forward",
    "import { penUp } from 'turtle'": "import turtle.penUp",
    "new Set().size": "new Set() .size",
    "// for (;;) console.log(1)\n'a.push(1)'": "",
    "function parseInt(a) {} parseInt(1)": "function",
    "const item = { length: 2 }; item.length": "variable object",
    "this.length; pizza.size; note.message; a.values": "",
    "const path = 'a/b'; path.split('/')": "variable .split",
    "class A { push(a) {} } new A().push(1)": "class function new",
    "class A { push(a) { this.b = []; this.b.push(a) } }": "class function array .push",
}
SAMPLES = {"python": PYTHON, "javascript": JAVASCRIPT}


@pytest.mark.parametrize(("language", "code"), [(language, code) for language in SAMPLES for code in SAMPLES[language]])
def test_code_has_just_its_constructs(language, code):
    found = constructs_in(code, language)
    assert set(found) == set(SAMPLES[language][code].split())
    assert all(is_construct(name, language) for name in found)


@pytest.mark.parametrize("language", SAMPLES)
def test_all_syntax_can_be_found_and_has_a_name_for_students(language):
    syntax = {name for name in vocabulary(language) if "." not in name and "(" not in name}
    assert syntax <= set(" ".join(SAMPLES[language].values()).split())
    assert all(construct_name(name, Translator(locale)) != f"`{name}`" for name in syntax for locale in LOCALES)


def test_a_construct_comes_with_its_first_line():
    assert constructs_in("'ação'\n\nprint(1)\nprint(2)\n", "python") == {"print()": 3}


def test_unfinished_code_gives_what_can_be_read():
    assert "for" in constructs_in("for x in xs:\n    print(x)\nif (", "python")


def test_deep_nesting_is_no_crash():
    assert constructs_in("[" * 3000 + "]" * 3000, "javascript") == {"array": 1}


@pytest.mark.parametrize(
    "name", ["loop", "for-of", "lenght()", "len", ".push", "math.sqr", "turtle.foward", "nothing.here", "", "."]
)
def test_a_made_up_name_is_no_construct(name):
    assert not is_construct(name, "python")


@given(
    st.sampled_from(list(SAMPLES)), st.lists(st.sampled_from(" ".join([*PYTHON, *JAVASCRIPT]).split(" "))), st.text()
)
def test_any_text_gives_lines_that_exist(language, words, noise):
    code = " ".join([*words, noise])
    assert all(1 <= line <= code.count("\n") + 1 for line in constructs_in(code, language).values())
