import pytest

from escola_tui.curriculum.task import GeneratedCase, ValueSwap
from escola_tui.runner.swaps import absent, code_for


def case(target, code, original=""):
    return GeneratedCase(as_solution=True, swaps=[ValueSwap(target=target, code=code, original=original)])


@pytest.mark.parametrize(
    ("language", "code", "swap", "swapped"),
    [
        ("python", "é = 'ã'; n = 4\nn = n + 4", ("n", "9", "4"), "é = 'ã'; n = 9\nn = n + 4"),
        ("python", "n = 0\nn = 4\nn = 4", ("n", "9", "4"), "n = 0\nn = 9\nn = 9"),
        ("python", "n = 0\nn += 4", ("n", "9", "4"), "n = 0\nn += 9"),
        ("python", "other = 'a'", ("n", '"b"', '"a"'), 'other = "b"'),
        ("python", "n = [\n  1,\n]\nprint(n)", ("n", "[2]"), "n = ([2]\n\n)\nprint(n)"),
        (
            "python",
            "print(2 ** 2.0, '2', f'{2:.2f}', 22)  # 2",
            (2, "-3"),
            "print((-3) ** (-3), '2', f'{(-3):.2f}', 22)  # 2",
        ),
        ("javascript", "let n;\nn = 4;\nlog(`${n}`)", ("n", "9"), "let n;\nn = 9;\nlog(`${n}`)"),
        ("javascript", "const [a, n] = [1, 4];", ("n", "9"), "const [a, n] = [1, 9];"),
        ("javascript", "log(`4 ${4}`, 0x4)", (4, "9"), "log(`4 ${9}`, 0x4)"),
    ],
)
def test_only_the_value_changes_and_every_line_keeps_its_number(language, code, swap, swapped):
    assert code_for(language, code, case(*swap)) == swapped
    assert absent(language, code, case(*swap)) == []


def test_what_the_code_lacks_is_found():
    assert [swap.target for swap in absent("python", "print('7')  # 7", case(7, "2"))] == [7]
    assert [swap.target for swap in absent("python", "print(n == 4)", case("n", "2", "4"))] == ["n"]
