import pytest
from hypothesis import given
from hypothesis import strategies as st

from escola_tui.base.errors import BrokenFiles
from escola_tui.classroom.roster.enrolment import Person, admissions
from tests.support.lab import PEOPLE


def after(*rosters):
    students = {}
    for people in rosters:
        for admission in admissions(list(students.values()), people, "roster"):
            student = admission.student
            students[student.key] = student
    return [(student.name, student.id, student.email) for student in students.values()]


@given(st.lists(st.tuples(st.sampled_from(["Ana Sá", "Rui Sá"]), st.booleans(), st.booleans()), max_size=6), st.data())
def test_importing_again_in_any_order_adds_nobody(rows, data):
    people = [Person(name, f"0{n}" * has_id, f"{n}@x" * has_email) for n, (name, has_id, has_email) in enumerate(rows)]
    assert after(people, data.draw(st.permutations(people))) == [(p.name, p.id, p.email) for p in people]


def test_another_export_of_the_same_class_only_fills_in_what_was_missing():
    assert after(
        [Person("João Sá")],
        [Person("JOAO SA", "007")],
        [Person("João Sá", "7", "j@x")],
        [Person("João Pedro Sá", "007")],
    ) == [("João Pedro Sá", "007", "j@x")]


@pytest.mark.parametrize("apostrophe", "’´`")
def test_another_apostrophe_is_the_same_student(lab, apostrophe):
    name = f"Ana Luísa D{apostrophe}Ávila"
    assert [admission.change for admission in lab.room.people.preview([Person(name)])] == ["same"]
    assert lab.room.student_called(name).id == "00456"


def test_namesakes_and_siblings_are_kept_apart():
    assert len(after([Person("Ana Sá", "1")], [Person("Ana Sá", "2")])) == 2
    assert len(after([Person("Ana Sá")], [Person("Ana Sá"), Person("Ana Sá")])) == 2
    siblings = [Person("Ana Sá", "1", "mae@x"), Person("Rui Sá", "2", "mae@x")]
    assert len(after(siblings[:1], siblings, siblings)) == 2


@pytest.mark.parametrize(
    "doubtful", [Person("Outra Pessoa", "00456", row=3), Person("Caio Gonçalves", "00789", "ana@example.org", 3)]
)
def test_a_row_that_could_be_another_student_stops_the_whole_import(lab, doubtful):
    with pytest.raises(BrokenFiles) as caught:
        lab.room.people.enrol([Person("Bia Nova", row=2), doubtful])
    assert [problem.line for problem in caught.value.problems] == [3]
    assert len(lab.room.students) == len(PEOPLE)


def test_ids_are_not_dealt_out_to_namesakes_by_guess():
    with pytest.raises(BrokenFiles):
        after([Person("Ana Sá"), Person("Ana Sá")], [Person("Ana Sá", "1"), Person("Ana Sá", "2")])


def test_codes_outlast_another_import(lab):
    codes = [student.code for student in lab.room.students]
    lab.room.people.enrol([Person("Caio Gonçalves Neto", "00789"), *PEOPLE[::2]])
    assert [student.code for student in lab.room.students] == codes and len(set(codes)) == 3


def test_a_renumbered_roll_moves_students_and_doubles_nobody(lab):
    lab.room.people.enrol([Person("Bia Paz", roll=4), Person("Bia Paz", roll=5), Person("Davi Reis", roll=6)])
    keys = {student.roll: student.key for student in lab.room.students}
    lab.room.people.enrol([Person("Bia Paz", roll=3), Person("Bia Paz", roll=4), Person("Davi Reis")])
    now = {student.roll: student.key for student in lab.room.students if student.roll}
    assert now == {3: keys[5], 4: keys[4], 6: keys[6]}


def test_a_roll_number_once_stored_as_an_id_gives_way_to_a_real_id():
    assert after([Person("Davi Reis", "4")], [Person("Davi Reis", "000110", roll=3)]) == [("Davi Reis", "000110", "")]


@pytest.mark.parametrize("grouped", ["2.026.003", "2,026,003", "2 026 003"])
def test_an_id_with_thousands_separators_is_the_same_student(grouped):
    assert after([Person("Davi Reis", "2026003")], [Person("Davi Reis", grouped)]) == [("Davi Reis", "2026003", "")]
