import pytest

from escola_tui.ui.editing.names import completions_for


@pytest.mark.parametrize(
    ("language", "code", "names"),
    [
        ("python", 'preço = 1  # prego\ntext = "presto"\npr', ["preço", "print"]),
        ("python", "Média = 1\nmed", ["Média"]),
        ("python", "import math\nmath.sq", ["sqrt"]),
        ("python", "name = input()\nname.s", ["strip", "split", "startswith", "splitlines"]),
        ("python", "words = input().split()\nwords.s", ["sort"]),
        ("python", '"a".up', ["upper"]),
        ("python", "from turtle import *\nforw", ["forward"]),
        ("python", "def f(self):\n    self.saldo = 0\n    self.sa", ["saldo"]),
        ("python", "zzz", []),
        ("javascript", "const $total = 1;\n$t", ["$total"]),
        ("javascript", "console.l", ["log"]),
        ("javascript", "const xs = [1];\nxs.p", ["push", "pop"]),
        ("javascript", "const p = { idade: 1 };\np.id", ["idade"]),
    ],
)
def test_the_students_names_come_first_and_a_dot_offers_what_the_value_has(language, code, names):
    assert completions_for(code, language, code.rpartition("\n")[2]) == names
