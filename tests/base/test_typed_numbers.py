import pytest

from escola_tui.base.errors import BadInput
from escola_tui.base.typed_numbers import daily_cap


@pytest.mark.parametrize("typed", ["50000", "50.000", "50,000", " 50 000 "])
def test_a_cap_may_have_marks_between_its_thousands(typed):
    assert daily_cap(typed) == 50_000


@pytest.mark.parametrize("typed", ["none", "OFF", "nenhum"])
def test_a_word_removes_the_cap(typed):
    assert daily_cap(typed) is None


@pytest.mark.parametrize("typed", ["", "-1", "1.5", "0.500", "1.000,000", "5e4", "٥", "9" * 13])
def test_anything_else_is_refused(typed):
    with pytest.raises(BadInput, match="bad_cap"):
        daily_cap(typed)
