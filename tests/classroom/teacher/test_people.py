"""Students who leave, come back or change class. They are invented."""

import pytest

from escola_tui.base.errors import BadInput
from escola_tui.base.translator import Translator
from escola_tui.classroom.roster.enrolment import Person
from escola_tui.classroom.student.link import join
from escola_tui.classroom.teacher.classes import class_named, create_class
from escola_tui.classroom.teacher.transfer import transfer
from escola_tui.school.stored import directives as d
from escola_tui.school.stored.facts import HandRaised
from tests.support.command import SAMPLE_COURSE
from tests.support.lab import PEOPLE, Chair, passing

pytestmark = pytest.mark.slow

SAY = Translator("en")


@pytest.fixture
def other(lab):
    return create_class(lab.home, lab.root / "b", "1º B", str(SAMPLE_COURSE))


def test_one_who_left_is_off_the_lists_and_keeps_their_work_and_code(lab):
    ana, key = lab.sit("Ana"), lab.student("Ana").key
    ana.send(*passing("greeting"))
    lab.room.people.mark_left(key)
    lab.room.coursework.assign_lesson("argv")
    lab.room.people.enrol(PEOPLE)
    lab.room.collect()
    assert len(lab.room.summaries()) == 2 and lab.room.summaries(with_left=True)[0].passed == ["greeting"]
    assert [type(one) for one in ana.link.sync().directives] == [d.MarkLeft]
    lab.room.people.bring_back(lab.student("Ana").key)
    assert lab.summary("Ana").passed == ["greeting"]
    assert ana.received(d.Assign) and [one.left for one in ana.received(d.MarkLeft)] == [False]


def test_a_transfer_takes_work_excuses_and_grades_even_to_a_wiped_seat(lab, other, sample):
    other.people.enrol([Person("Bia Paz")])
    ana, key = lab.sit("Ana"), lab.student("Ana").key
    ana.send(*passing("greeting"), HandRaised(text="Já respondida"))
    lab.room.collect()
    lab.room.notes.lower_hands()
    lab.room.coursework.excuse("last-item", [key])
    for room in (lab.room, other):
        room.terms.save("B1", "variables")
        room.exams.create("Prova", ["greeting"], 10, scale=10 if room is other else 100)
        room.exams.start("Prova")
    ana.answer(greeting=sample.task("greeting", "en").solution)
    with pytest.raises(BadInput, match="in_an_exam"):
        transfer(lab.room, key, other, SAY)
    for room in (lab.room, other):
        room.exams.close("Prova")
    lab.room.terms.override("B1", key, 6, "Trabalho em grupo")
    done = transfer(lab.room, key, other, SAY)
    assert done.carried == ("Prova", "B1") and other.exams.result_of("Prova", done.student.key).grade == 10
    assert (other.summaries()[0].passed, other.summaries()[0].excused) == (["greeting"], ["last-item"])
    assert other.summaries()[0].hand is None
    wiped = Chair(join(lab.root / "wiped", other.folder, done.student.code))
    assert wiped.state.work["greeting"].passed and wiped.state.exam
    wiped.obey()
    assert [sitting.closed for sitting in wiped.state.sittings.values()] == [True]
    assert [departure.to for _, departure in lab.room.people.left()] == ["1º B"]
    assert transfer(lab.room, key, other, SAY).events == 0 and len(other.students) == 2


def test_a_student_who_is_transferred_back_is_not_sent_away_again(lab, other):
    ana = lab.sit("Ana")
    there = transfer(lab.room, lab.student("Ana").key, other, SAY).student
    assert [sent.directive.code for sent in lab.room.sent if isinstance(sent.directive, d.Transfer)] == [there.code]
    assert transfer(other, there.key, lab.room, SAY).student == lab.student("Ana")
    assert len(lab.room.students) == 3 and not other.students and not ana.received(d.Transfer)


def test_a_namesakes_work_is_never_mixed_by_a_transfer(lab, other):
    other.people.enrol([Person("Caio Gonçalves")])
    Chair(join(lab.root / "seat", other.folder, other.students[0].code)).send(*passing("last-item"))
    with pytest.raises(BadInput, match="namesake_there"):
        transfer(lab.room, lab.student("Caio").key, other, SAY)
    assert len(lab.room.students) == 3


def test_a_class_is_found_as_teachers_write_it_and_never_by_a_longer_name(lab, other):
    assert {class_named(lab.home, typed).name for typed in ("1B", "1 b", "1° B", "turma 1o B")} == {"1º B"}
    for typed in ("1A", "B", "1B tarde"):
        with pytest.raises(BadInput, match="unknown_class"):
            class_named(lab.home, typed)
    for number, name in enumerate(("2º A manhã", "2º A tarde")):
        create_class(lab.home, lab.root / str(number), name, str(SAMPLE_COURSE))
    with pytest.raises(BadInput, match="which_class"):
        class_named(lab.home, "2A")
