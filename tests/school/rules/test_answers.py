import pytest

from escola_tui.school.rules.answers import is_right


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("  5 ", "5\n"),
        ("[1,2]", "[ 1, 2 ]"),
        ("1 2  3", "1\n2\n3"),
        ("1, 2, 3", "1\n2\n3\n"),
        ('["a"]', "['a']"),
        ("[“a”]", "['a']"),
        ("cafe\u0301", "café"),
        ('"sol"', "sol"),
    ],
)
def test_the_way_of_typing_does_not_matter(typed, answer):
    assert is_right(typed, answer)


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("12", "1 2"),
        ("1, 2", "1 2"),
        ("5", "5.0"),
        ("5", "-5"),
        ('"5"', "5"),
        ("ana", "ANA"),
        ("", "0"),
        ("a", "['a']"),
    ],
)
def test_a_different_output_is_wrong(typed, answer):
    assert not is_right(typed, answer)
