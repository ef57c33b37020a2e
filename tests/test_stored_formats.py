"""What each release stored must open whole in every later one."""

import json
import shutil

import pytest

from escola_tui.base.settings import load_settings
from escola_tui.classroom.bundle import import_bundle
from escola_tui.classroom.student.link import join, link_of
from escola_tui.classroom.teacher.classes import class_named, read_backup, restore_class
from escola_tui.curriculum.loader import load_course
from escola_tui.school.stored.directives import Directive
from escola_tui.school.stored.facts import Fact
from escola_tui.storage.fact_log import FactLog
from escola_tui.storage.profiles import all_profiles
from escola_tui.storage.progress_store import ProgressStore
from tests.support.command import status
from tests.support.stored import FORMAT_1, FORMAT_2, NAME, PASSPHRASE, current_keys, keys_used, kinds_in, teachers_view

pytestmark = pytest.mark.slow


@pytest.fixture(params=[FORMAT_1, FORMAT_2], ids=lambda path: path.name)
def stored(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "stored")


def expected(stored):
    return json.loads((stored / "expected.json").read_bytes())


def holds(found, wanted):
    """A later release may add keys."""
    if isinstance(wanted, dict):
        return all(key in found and holds(found[key], value) for key, value in wanted.items())
    if isinstance(wanted, list):
        return len(found) == len(wanted) and all(map(holds, found, wanted))
    return found == wanted


def progress_in(home, stored):
    (profile,) = all_profiles(home)
    assert profile.name == NAME
    progress_store = ProgressStore(profile.progress_folder("mini-node"), load_course(stored / "course"))
    assert holds(progress_store.state.model_dump(mode="json"), expected(stored)["state"])
    return progress_store


def test_a_students_folder_opens_whole_from_its_document_and_from_its_log_alone(stored):
    home = stored / "student"
    progress_store = progress_in(home, stored)
    assert len(progress_store.log.read()[0]) == expected(stored)["facts"]
    (progress_store.folder / "fila-ensino.json").unlink()
    progress_in(home, stored)

    (profile,), settings = all_profiles(home), load_settings(home)
    assert profile.admits("1234") and not profile.admits("4321") and profile.data.accepted_notices
    assert (link_of(profile).class_name, link_of(profile).policy.daily_cap) == ("1º A", 5000)
    assert (settings.language, settings.theme, settings.connection.model) == ("pt-BR", "contrast", "llama3.2")
    passed = {name for name, work in progress_store.state.work.items() if work.passed}
    assert set(status("mini-node", NAME, env={"ESCOLA_HOME": str(home)})["passed"]) == passed != set()


def test_an_export_imports_whole(stored, home):
    import_bundle(home, stored / "export.jsonl")
    progress_in(home, stored)


def test_a_join_code_brings_the_work_back_from_the_class_folder(stored, home):
    join(home, stored / "class-folder", expected(stored)["code"])
    progress_in(home, stored)


@pytest.fixture(params=["teacher", "class.backup"])
def room(request, stored, home):
    if request.param == "teacher":
        room = class_named(stored / "teacher", None).open(PASSPHRASE)
        room.upkeep.move_to(stored / "class-folder")
    else:
        room = restore_class(home, read_backup(stored / request.param), PASSPHRASE, stored / "class-folder")
    assert room.collect().skipped_files == ()
    return room


@pytest.mark.parametrize("stored", [FORMAT_1], indirect=True, ids=["format-1"])
def test_a_class_opens_whole_from_the_teachers_folder_and_from_its_backup(stored, room):
    ana, joao = room.summaries()
    assert (ana.student.id, ana.excused, joao.student.code) == ("00456", ["greeting"], expected(stored)["code"])
    assert (len(joao.passed), joao.hand, joao.ai_allowed, len(room.sent)) == (3, "Posso sair?", False, 4)
    assert joao.passed_on.keys() == set(joao.passed)


@pytest.mark.parametrize("stored", [FORMAT_2], indirect=True, ids=["format-2"])
def test_a_class_opens_whole_with_its_terms_exams_and_own_exercises(stored, room):
    assert holds(teachers_view(room), expected(stored)["class"])
    assert all(records for _, records in room.plan)
    assert room.course.file == load_course(stored / "course").file


def test_the_samples_hold_every_kind_of_fact_and_directive_and_every_key_of_a_course():
    """A new one goes into `tests/support/make_format_2.py`, or into that sample's course."""
    logs = [FactLog(path.parent).read()[0] for sample in (FORMAT_1, FORMAT_2) for path in sample.rglob("tape.jsonl")]
    facts = [entry.fact for log in logs for entry in log]
    assert {fact.kind for fact in facts} == kinds_in(Fact)
    obeyed = {fact.directive.kind for fact in facts if fact.kind == "obeyed"}
    sent = {sent["directive"]["kind"] for sent in expected(FORMAT_2)["class"]["sent"]}
    assert obeyed | sent == kinds_in(Directive)
    assert keys_used(FORMAT_2 / "course") == current_keys()
