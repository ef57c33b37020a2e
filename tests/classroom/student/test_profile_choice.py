"""Joining a second class on a computer that has the student's work from the first."""

import pytest

from escola_tui.classroom.student.link import bring_work, invitation, join, link_of
from escola_tui.storage.profiles import all_profiles
from tests.support.lab import Chair, Lab, passing


@pytest.fixture
def second(lab, tmp_path):
    lab.sit("Ana", "lab").write(*passing("greeting"))
    return Lab(tmp_path / "second")


def test_the_earlier_work_is_offered_and_reaches_both_teachers(lab, second):
    home, code = lab.root / "seat-lab", second.student("Ana").code
    earlier = invitation(home, second.folder, code).earlier
    profile = bring_work(home, second.folder, code, earlier)
    assert [one.name for one in all_profiles(home)] == [profile.name] == ["Ana Luísa D'Ávila"]
    assert link_of(profile).folder == second.folder
    assert lab.summary("Ana").passed == second.summary("Ana").passed == ["greeting"]


def test_nothing_is_offered_to_a_classmate_or_in_the_same_class(lab, second):
    home = lab.root / "seat-lab"
    assert invitation(home, second.folder, second.student("Caio").code).earlier is None
    assert invitation(home, lab.folder, lab.student("Ana").code).earlier is None


def test_a_namesake_starts_afresh_and_one_who_changes_their_mind_ends_with_one_profile(lab, second):
    home, code = lab.root / "seat-lab", second.student("Ana").code
    Chair(join(home, second.folder, code)).write(*passing("last-item"))
    assert second.summary("Ana").passed == [] and len(all_profiles(home)) == 2
    invited = invitation(home, second.folder, code)
    assert invited.has_joined
    Chair(bring_work(home, second.folder, code, invited.earlier)).link.sync()
    assert sorted(second.summary("Ana").passed) == ["greeting", "last-item"] and len(all_profiles(home)) == 1
