import unicodedata

import pytest

from escola_tui.base.errors import BadInput, NewerData
from escola_tui.storage.profiles import all_profiles, profile_named


@pytest.mark.parametrize("name", ["../x", "CON", "a/b\\c:d", "..", "李雷", "x" * 120, "[/]"])
def test_any_name_gets_a_safe_folder_and_stays_as_typed(home, name):
    profile = profile_named(home, name).save()
    assert profile.folder.parent == home / "students" and profile.folder.name.replace("-", "").isalnum()
    assert [found.name for found in all_profiles(home)] == [name]


def test_case_spacing_and_composition_make_no_new_student_but_an_accent_does(home):
    first = profile_named(home, "João Silva").save()
    for name in ("JOÃO  silva ", unicodedata.normalize("NFD", "João Silva")):
        assert profile_named(home, name) == first
    assert profile_named(home, "Joao Silva").folder != first.folder


@pytest.mark.parametrize("name", ["", " \t", "\x1b[31m", "x" * 121])
def test_an_empty_or_endless_name_is_refused(home, name):
    with pytest.raises(BadInput):
        profile_named(home, name)


def test_a_pin_admits_only_itself_and_is_not_stored(home):
    profile = profile_named(home, "Ana").with_pin("48151")
    assert profile.admits("48151") and not profile.admits("") and not profile.admits("é")
    assert "48151" not in (profile.folder / "profile.json").read_text(encoding="utf-8")
    assert profile.with_pin(None).admits("")


@pytest.mark.parametrize("typed", ["null", '""', '"null"'])
def test_a_forgotten_pin_can_be_removed_by_hand(home, typed):
    profile = profile_named(home, "Ana").with_pin("48151")
    file = profile.folder / "profile.json"
    file.write_text(file.read_text(encoding="utf-8").replace(f'"{profile.data.pin}"', typed), encoding="utf-8")
    assert [found.data.pin for found in all_profiles(home)] == [None]


def test_two_windows_keep_each_others_changes(home):
    one, other = profile_named(home, "Ana"), profile_named(home, "Ana")
    one.save(last_course="python")
    assert other.save(accepted_notices=("x",)).data.last_course == "python"


def test_a_damaged_profile_comes_back_by_its_name_and_a_newer_one_is_refused(home):
    profile = profile_named(home, "Ana").save()
    (profile.folder / "profile.json").write_bytes(b"")
    assert profile_named(home, "Ana").save() == profile
    (profile.folder / "profile.json").write_bytes(b'{"profile": {"1": {"format": 2}}}')
    with pytest.raises(NewerData):
        profile_named(home, "Ana")
