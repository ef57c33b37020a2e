import shutil

import pytest

from escola_tui.base.errors import BadInput
from escola_tui.classroom.roster.enrolment import Person
from escola_tui.classroom.shared.policy import Policy
from escola_tui.classroom.student.link import join
from escola_tui.classroom.teacher.class_file import WrongPassphrase
from escola_tui.classroom.teacher.classes import all_classes, class_named, create_class, read_backup, restore_class
from escola_tui.school.stored import facts as f
from tests.support.lab import Lab, passing

pytestmark = pytest.mark.slow


def restored(lab, home, passphrase=None, folder=None):
    return restore_class(home, read_backup(lab.root / "backup"), passphrase, folder)


def test_a_class_is_chosen_by_name_and_has_a_folder_to_itself(lab, tmp_path):
    for folder, name, key in ((lab.folder, "B", "folder_taken"), (tmp_path / "b", "primeiro ano omega", "exists")):
        with pytest.raises(BadInput, match=key):
            create_class(lab.home, folder, name, "python")
    assert not (tmp_path / "b").exists()
    create_class(lab.home, tmp_path / "b", "B", "python")
    assert [known.name for known in all_classes(lab.home)] == ["B", "Primeiro Ano Ômega"]
    assert class_named(lab.home, "b").open().course.id == "python"
    with pytest.raises(BadInput, match="which_class"):
        class_named(lab.home, None)


def test_a_passphrase_locks_the_roster_and_the_work_on_the_teachers_computer(lab):
    lab.sit("Ana").send(f.HandRaised(text="segredo"))
    lab.room.collect()
    lab.room.upkeep.set_passphrase("pão de queijo")
    lab.room.upkeep.back_up(lab.root / "backup")
    stored = b"".join(file.read_bytes() for file in (lab.root / "backup", *lab.home.rglob("*")) if file.is_file())
    assert not any(secret.encode() in stored for secret in ("segredo", "Gonçalves", lab.student("Ana").code))
    known = class_named(lab.home, None)
    with pytest.raises(WrongPassphrase):
        known.open("pao de queijo")
    room = known.open("pa\u0303o de queijo")
    assert room.summaries()[0].hand == "segredo"
    room.upkeep.set_passphrase(None)
    assert not class_named(lab.home, None).needs_passphrase


def test_a_restored_class_is_whole_with_all_that_came_after_the_backup(tmp_path, home):
    lab = Lab(tmp_path, passphrase="senha")
    lab.room.upkeep.back_up(lab.root / "backup")
    lab.room.people.enrol([Person("Bia Tardia")])
    lab.room.rules.set_policy(Policy(daily_cap=9))
    lab.room.rules.switch_ai(False)
    bia = lab.sit("Bia")
    bia.send(*passing("greeting"))
    shutil.rmtree(lab.home)
    room = restored(lab, home, "senha")
    room.collect()
    assert (room.students, room.policy.daily_cap) == (lab.room.students, 9)
    assert room.summaries()[1].passed == ["greeting"]
    room.rules.switch_ai(True)
    assert [directive.on for directive in bia.link.sync().directives] == [False, True]


def test_a_backup_alone_brings_back_the_codes_and_the_course(lab, home, tmp_path):
    lab.room.upkeep.back_up(lab.root / "backup")
    shutil.rmtree(lab.folder)
    (tmp_path / "new stick").mkdir()
    room = restored(lab, home, folder=tmp_path / "new stick")
    assert join(tmp_path / "seat", room.folder, lab.student("Ana").code).data.last_course == room.course.id


def test_two_computers_of_one_teacher_lose_none_of_each_others_changes(lab, home):
    lab.room.upkeep.back_up(lab.root / "backup")
    at_home = restored(lab, home)
    away = lab.folder.rename(lab.root / "away")
    at_home.people.enrol([Person("Bia Tardia")])
    at_home.coursework.assign_lesson("argv")
    lab.room.notes.send("Olá", [lab.student("Ana").key])
    lab.room.people.delete(lab.student("Caio").key)
    away.rename(lab.folder)
    for room in (at_home, lab.room, at_home):
        room.collect()
    assert at_home.students == lab.room.students and at_home.sent == lab.room.sent
    assert [student.name.split()[0] for student in at_home.students] == ["Ana", "Bia", "João"]
    assert {directive.kind for directive in lab.sit("Ana").link.sync().directives} == {"assign", "note"}


def test_a_new_folder_gets_the_collected_work(lab, tmp_path):
    lab.sit("Ana").send(*passing("greeting"))
    lab.room.collect()
    lab.folder = tmp_path / "new stick"
    lab.folder.mkdir()
    lab.room.upkeep.move_to(lab.folder)
    assert lab.sit("Ana", "other").state.work["greeting"].passed


def test_a_deleted_student_leaves_nothing_behind(lab):
    ana, student = lab.sit("Ana"), lab.student("Ana")
    ana.send(*passing("greeting"))
    late = lab.files(ana)[0], lab.files(ana)[0].read_bytes()
    lab.room.notes.send("recado particular", [student.key])
    lab.room.collect()
    lab.room.people.delete(student.key)
    assert lab.room.entries(student.key) == [] and lab.files(ana) == []
    stored = b"".join(file.read_bytes() for file in lab.home.rglob("*") if file.is_file())
    assert not any(secret.encode() in stored for secret in (student.name, student.email, "recado particular"))
    assert not ana.send(*passing("last-item")).delivered and ana.link.problem.key == "classroom.code_removed"
    late[0].write_bytes(late[1])
    lab.room.collect()
    assert lab.files(ana) == [] and len(lab.room.summaries()) == 2


def test_a_code_is_not_replaced_while_uncollected_work_may_be_away(lab):
    student = lab.student("Ana")
    lab.folder.rename(lab.root / "away")
    with pytest.raises(Exception, match="folder_away"):
        lab.room.people.replace_code(student.key)
    assert lab.student("Ana") == student


@pytest.mark.parametrize("content", [b"", b"[]", b'{"class": {"1": {"name": "A", "folder": "", "key": "?"}}}'])
def test_what_is_no_backup_is_refused(tmp_path, content):
    (tmp_path / "backup").write_bytes(content)
    with pytest.raises(BadInput, match="not_a_backup"):
        read_backup(tmp_path / "backup")


def test_a_damaged_register_is_named_and_a_backup_mends_it(lab):
    lab.room.upkeep.back_up(lab.root / "backup")
    next(lab.home.rglob("class.json")).write_bytes(b"{")
    with pytest.raises(BadInput, match="safe_damaged"):
        class_named(lab.home, None)
    assert restored(lab, lab.home).students == lab.room.students


def test_a_student_deleted_while_the_folder_is_away_is_erased_from_it_later(lab):
    ana = lab.sit("Ana")
    ana.send(*passing("greeting"))
    lab.room.collect()
    away = lab.folder.rename(lab.root / "away")
    lab.room.people.delete(lab.student("Ana").key)
    away.rename(lab.folder)
    lab.room.collect()
    assert lab.files(ana) == []
