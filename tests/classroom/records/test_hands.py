"""A hand goes down when that student is answered, or the teacher lowers it."""

import pytest

from escola_tui.classroom.teacher.classes import read_backup, restore_class
from escola_tui.school.stored import facts as f
from tests.support.lab import draft

pytestmark = pytest.mark.slow


def test_a_note_to_the_class_lowers_no_hand_even_once_it_is_read(lab):
    ana = lab.sit("Ana")
    ana.send(f.HandRaised(text="socorro"))
    assert lab.summary("Ana").hand == "socorro"
    lab.room.notes.send("Prova na sexta")
    assert lab.summary("Ana").hand == "socorro"
    ana.obey()
    assert lab.summary("Ana").hand == "socorro"


def test_a_note_answers_only_the_hands_that_the_teacher_had_seen(lab):
    ana, key = lab.sit("Ana"), lab.student("Ana").key
    ana.send(f.HandRaised(text="primeira"))
    seen = [lab.summary("Ana")]
    ana.send(f.HandRaised(text="segunda"))
    lab.room.collect()
    lab.room.notes.send("Já vou", [key], seen)
    ana.obey()
    assert [hand.text for hand in lab.summary("Ana").hands] == ["segunda"]
    lab.room.notes.send("Cheguei", [key])
    assert lab.summary("Ana").hand is None


def test_a_hand_from_a_seat_that_was_away_is_up_though_it_sorts_before_an_answered_one(lab):
    away, here = lab.sit("Ana", "away"), lab.sit("Ana", "here")
    away.write(f.HandRaised(text="de casa"))
    here.send(draft("a"), draft("b"), f.HandRaised(text="da escola"))
    lab.room.collect()
    assert lab.room.notes.lower_hands() == [lab.student("Ana").key] and lab.room.notes.lower_hands() == []
    away.link.sync()
    assert lab.summary("Ana").hand == "de casa"


def test_a_lowered_hand_is_down_on_the_teachers_other_computer_and_a_classmates_stays_up(lab):
    lab.room.upkeep.back_up(lab.root / "backup")
    for name in ("Ana", "Caio"):
        lab.sit(name).send(f.HandRaised(text=name))
    lab.room.collect()
    lab.room.notes.lower_hands([lab.student("Ana").key])
    other = restore_class(lab.root / "laptop", read_backup(lab.root / "backup"))
    other.collect()
    assert [summary.hand for summary in other.summaries()] == [None, "Caio", None]


def test_help_lines_put_a_student_first_until_that_student_is_attended_to(lab):
    lab.sit("Ana").send(f.HandRaised(text="oi"))
    lab.sit("João").send(f.HelpLinesShown())
    lab.room.collect()
    assert min(lab.room.summaries(), key=lambda summary: summary.urgency).student == lab.student("João")
    lab.room.notes.send("Prova na sexta")
    lab.room.notes.lower_hands()
    assert lab.summary("João").help_lines and lab.summary("João").hand is None
    lab.room.notes.lower_hands([lab.student("João").key])
    assert lab.summary("João").help_lines is None


def test_a_note_to_the_class_lowers_no_hand_though_other_directives_have_left_the_register(lab):
    ana = lab.sit("Ana")
    ana.send(f.HandRaised(text="help"))
    lab.room.coursework.assign(["arrays"])
    lab.room.coursework.set_pace("arrays")
    ana.obey()
    lab.room.coursework.set_pace(None)
    lab.room.notes.send("Ten minutes left.")
    ana.obey()
    assert lab.summary("Ana").hand == "help"
