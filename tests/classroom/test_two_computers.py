"""A teacher's two computers, changed apart before the folder syncs. The students are invented."""

import pytest

from escola_tui.base.errors import BadInput
from escola_tui.classroom.records.merging import merged
from escola_tui.classroom.roster.enrolment import Person
from escola_tui.classroom.teacher.classes import read_backup, restore_class
from escola_tui.school.stored import facts as f
from tests.support.lab import Laptop, passing

pytestmark = pytest.mark.slow


@pytest.fixture
def laptop(lab):
    return Laptop(lab)


def test_one_roster_imported_on_both_gives_each_student_once_and_either_slip_works(lab, laptop):
    for room in (lab.room, laptop.room):
        room.people.enrol([Person("Bia Paz", "7"), Person("Davi Luz")])
    codes = [student.code for student in lab.room.students]
    assert codes == [student.code for student in laptop.room.students]
    laptop.sync()
    assert codes == [student.code for student in lab.room.students]


@pytest.mark.parametrize(
    ("here", "there"),
    [
        (Person("Bia Paz", "7"), Person("BIA PAZ E LUZ", "7", "bia@example.org")),
        (Person("Bia Paz", "007"), Person("Bia Paz", "7")),
        (Person("Bia Paz", "", "bia@example.org"), Person("Bia Paz Luz", "7", "BIA@example.org")),
        (Person("Bia Paz"), Person("Bía Paz", "7")),
    ],
)
def test_a_student_enrolled_on_both_from_different_lists_is_one_with_all_their_work(lab, laptop, here, there):
    lab.room.people.enrol([here])
    laptop.room.people.enrol([there])
    laptop.room.notes.send("Olá", [laptop.room.student_called("Bia").key])
    lab.room.coursework.assign_lesson("argv", None, [lab.student("Bia").key])
    seats = {"a": lab.sit("Bia", "a"), "b": laptop.sit("Bia", "b")}
    seats["a"].send(*passing("greeting"))
    seats["b"].send(*passing("last-item"))
    lab.room.collect()
    laptop.sync()
    assert len(lab.room.students) == 4 and lab.student("Bia").id.lstrip("0") == "7"
    assert sorted(lab.summary("Bia").passed) == ["greeting", "last-item"]
    (lost,) = [name for name, seat in seats.items() if not seat.link.sync().delivered]
    assert seats[lost].link.problem.key == "classroom.code_replaced"
    again = lab.sit("Bia", lost)
    assert "(2)" not in again.profile.name and len(again.link.sync().directives) == 2
    assert sorted(lab.sit("Bia", "wiped").state.work) == ["greeting", "last-item"]


@pytest.mark.parametrize(
    ("here", "there"),
    [
        (Person("Bia Paz", "7"), Person("Bia Paz", "8")),
        (Person("Bia Paz", "7"), Person("Davi Luz", "7")),
        (Person("Bia Paz", "", "mae@example.org"), Person("Davi Paz", "", "mae@example.org")),
    ],
)
def test_namesakes_siblings_and_a_mistyped_id_stay_two_people(lab, laptop, here, there):
    lab.room.people.enrol([here])
    laptop.room.people.enrol([there])
    laptop.sync()
    assert len({student.code for student in lab.room.students}) == 5


def test_the_code_that_loses_tells_its_student_and_what_it_had_sent_arrives(lab, laptop):
    lab.room.people.replace_code(lab.student("Ana").key)
    ana = lab.sit("Ana")
    ana.send(*passing("greeting"), f.HandRaised(text="socorro"))
    later = laptop.room.people.replace_code(lab.student("Ana").key)
    laptop.sync()
    assert lab.student("Ana").code == later.code and lab.summary("Ana").hand == "socorro"
    assert not lab.room.collect(thorough=True).skipped_files
    assert not ana.link.sync().delivered and ana.link.problem.key == "classroom.code_replaced"
    assert lab.sit("Ana", "wiped").state.work["greeting"].passed


def test_when_each_computer_retires_the_others_code_both_arrive_at_a_new_one(lab, laptop):
    key = lab.student("Ana").key
    first, second = lab.room.people.replace_code(key), laptop.room.people.replace_code(key)
    here, there = lab.room._store.register, laptop.room._store.register
    lab.room.people.correct(key, Person("Ana Luísa", "00456"))
    one, other = merged(here, there), merged(lab.room._store.register, there)
    both = merged(one, other)
    assert both == merged(other, one) == merged(both, one)
    assert both.students[0].code not in (first.code, second.code, *(old.code for old in both.retired))


def test_a_roll_number_outlives_an_edit_by_the_first_release_and_orders_the_class(lab):
    ana, caio, joao = lab.room.students
    numbered = (ana.replace(roll=2), caio, joao.replace(roll=1))
    lab.room._store.change(lambda register, _: register.replace(students=numbered))
    whole = lab.room._store.register
    part = whole.in_format_1()
    edited = part.replace(students=(ana.replace(name="Ana Nova", revision=ana.revision + 1), caio, joao))
    assert b"roll" not in part.model_dump_json().encode() and merged(whole, part) == whole
    assert merged(edited, whole).students[0] == edited.students[0].replace(roll=2)
    assert [summary.student.roll for summary in lab.room.summaries()] == [1, 2, None]


def test_a_note_for_a_student_deleted_in_another_window_says_so_and_is_not_sent(lab):
    lab.room.upkeep.back_up(lab.root / "backup")
    other, key = restore_class(lab.root / "laptop", read_backup(lab.root / "backup")), lab.student("Ana").key
    other.people.delete(key)
    with pytest.raises(BadInput, match="student_gone"):
        lab.room.notes.send("Olá", [key])
    assert lab.room.sent == ()
