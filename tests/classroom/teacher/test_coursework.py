"""Pace, assignments, comments and terms, on the teacher's side. The students are invented."""

from datetime import timedelta

import pytest

from escola_tui.base.errors import BadInput
from escola_tui.classroom.records.merging import merged
from escola_tui.school.stored import directives as d
from escola_tui.school.stored.class_facts import CommentAnswered
from tests.support.lab import Lab, Laptop, MovableClock, draft, passing

pytestmark = pytest.mark.slow


def test_a_seat_gets_only_the_last_pace_and_the_teacher_sees_who_took_it(lab):
    work = lab.room.coursework
    work.set_pace("Variáveis")
    work.set_pace("arrays")
    work.set_pace(None, [lab.student("João").key])
    ana = lab.sit("Ana")
    assert [one.lesson for one in ana.received(d.SetPace)] == ["arrays"]
    assert (work.pace, work.own_paces()) == ("arrays", {lab.student("João").key: None})
    ana.obey()
    lab.sit("Caio").send(*passing("greeting"))
    lab.room.collect()
    assert list(lab.room.uptake(d.SetPace).values()) == ["taken", "too_old", "not_heard"]


def test_the_first_release_is_told_of_an_assignments_lessons_in_order_from_its_start(tmp_path):
    lab = Lab(tmp_path, clock=(clock := MovableClock()))
    ana, today = lab.sit("Ana"), clock().astimezone().date()
    lab.room.coursework.assign(["variables..argv"], start=today + timedelta(days=2), due=today + timedelta(days=9))
    lab.room.collect()
    assert [one.lessons for one in ana.received(d.SetAssignment)] == [("variables", "arrays", "argv")]
    assert not ana.received(d.Assign)
    clock.ahead = timedelta(days=2)
    lab.room.collect()
    assert [one.lesson for one in ana.received(d.Assign)] == ["variables", "arrays", "argv"]
    assert len(lab.summary("Ana").sent) == len(lab.room.coursework.assignments()) == 1


def test_a_withdrawn_or_rescheduled_assignment_reaches_a_new_seat_only_as_it_now_stands(lab):
    work, due = lab.room.coursework, MovableClock()().date()
    lab.room.coursework.assign_lesson("argv")
    lab.room.coursework.assign_lesson("argv", due)
    work.assign(["arrays"], ["greeting"], title="Lista 1")
    assert len(work.assignments()) == 2
    work.withdraw("argv")
    work.reschedule("lista 1", None, due)
    ana = lab.sit("Ana")
    assert [(one.lesson, one.due) for one in ana.received(d.Assign)] == [("arrays", due)]
    assert [one.due for one in ana.received(d.SetAssignment)] == [due]
    work.withdraw("1")
    caio = lab.sit("Caio")
    assert not work.assignments() and not caio.received(d.Assign | d.SetAssignment)


def test_a_comment_carries_the_code_that_was_read_and_its_answer_comes_back(lab):
    ana, key = lab.sit("Ana"), lab.student("Ana").key
    with pytest.raises(BadInput, match="no_code"):
        lab.room.coursework.comment(key, "greeting", 1, "Oi")
    ana.send(draft("old"), draft("let a;\nlet b;\n"))
    lab.room.collect()
    with pytest.raises(BadInput, match="no_such_line"):
        lab.room.coursework.comment(key, "greeting", 3, "Oi")
    assert lab.room.coursework.comment(key, "greeting", 2, "[b]Por quê?[/b]") == "let b;"
    (comment,) = ana.received(d.CommentOnLine)
    assert (comment.code, comment.line, comment.text) == ("let a;\nlet b;\n", 2, "[b]Por quê?[/b]")
    assert not lab.sit("Caio").received(d.CommentOnLine)
    ana.send(CommentAnswered(comment=comment.id, exercise="greeting", text="Sobrou."))
    lab.room.collect()
    assert lab.room.coursework.comments(key) == [(comment, ["Sobrou."])]


def test_changing_a_term_keeps_what_is_not_given_and_an_override_follows_the_scale(lab):
    terms, key = lab.room.terms, lab.student("Ana").key
    terms.save("1º Bimestre", "1..2", late=0.5)
    terms.override("1o bimestre", key, 7.5, "Recuperação")
    term = terms.save("1° BIMESTRE", scale=100)
    assert (term.name, term.first, term.last, term.late) == ("1º Bimestre", "variables", "arrays", 0.5)
    assert lab.room.plan.overrides_of(term)[key].on_scale(term.scale) == 75
    terms.remove("1º Bimestre")
    assert lab.room.plan.overrides_of(terms.save("1º Bimestre", "argv")) == {}


def test_what_two_computers_planned_apart_is_merged_and_a_removal_stays(lab):
    lab.room.terms.save("Velho", "variables")
    laptop = Laptop(lab)
    lab.room.terms.save("B1", "variables..arrays")
    lab.room.coursework.assign(["variables..arrays"])
    lab.room.terms.remove("Velho")
    laptop.room.terms.save("B2", "argv")
    laptop.room.terms.save("b1", "variables", scale=100)
    laptop.room.people.mark_left(lab.student("João").key)
    laptop.room.coursework.set_pace("arrays")
    here, there = lab.room._store.register, laptop.room._store.register
    whole = merged(here, there)
    assert whole == merged(there, here) == merged(whole, here) == merged(whole, here.in_format_1())
    laptop.sync()
    for room in (lab.room, laptop.room):
        assert [(term.id, term.scale) for term in room.terms.all()] == [("b1", 100), ("b2", 10)]
        assert (len(room.students), room.coursework.pace, len(room.coursework.assignments())) == (2, "arrays", 1)
