import pytest

from escola_tui.base.settings import Settings


def test_replacing_a_field_leaves_the_original_and_the_other_fields():
    first = Settings(daily_cap=5)
    second = first.replace(theme="light")
    assert (first.theme, second.theme, second.daily_cap) == ("dark", "light", 5)


def test_replacing_a_misspelt_field_is_refused():
    with pytest.raises(TypeError, match="Settings has no field them"):
        Settings().replace(them="light")
