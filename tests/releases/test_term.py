"""Every fact and directive that format 1 lacks, in a class where some computers run the first release.

The students are invented. A new kind fails here until it has an example below.
"""

import json
import sys
from datetime import UTC, date, datetime

import pytest

from escola_tui.authoring.own_exercise import ExerciseForm, prove
from escola_tui.base.translator import Translator
from escola_tui.classroom.teacher.classes import class_named, create_class
from escola_tui.classroom.teacher.transfer import transfer
from escola_tui.school.stored import class_facts as c
from escola_tui.school.stored import directives as d
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.card import Card
from escola_tui.school.stored.puzzle import Puzzle
from escola_tui.school.stored.state import Diagnosis
from escola_tui.storage.fact_log import FactLog
from tests.releases.support import solving
from tests.support.command import SAMPLE_COURSE
from tests.support.lab import PEOPLE, Lab, draft, passing
from tests.support.stored import kinds_in

pytestmark = pytest.mark.slow

ANA = PEOPLE[0].name
IN_AN_EXAM = {"sitting": "s", "seat": "a", "at": datetime(2030, 3, 4, tzinfo=UTC)}
NEW_FACTS = [
    f.ProgramSaved(name="jogo", code="1"),
    f.ProgramDeleted(name="velho"),
    f.FileKept(folder="", name="placar.txt", content="Nw=="),
    f.VariantChosen(exercise="last-item", seed=3),
    f.QuestionVaried(seed=3),
    f.Diagnosed(diagnosis=Diagnosis(exercise="last-item", code="x", kind="rewrite", text="")),
    f.RungReached(exercise="last-item", rung=2),
    f.PuzzleSet(exercise="last-item", puzzle=Puzzle(loose=("a", "b"), missing=2)),
    f.PracticeOpened(lesson="arrays", exercise="last-item"),
    f.PracticeEnded(exercise="last-item"),
    f.HelpLinesShown(),
    f.LikesTold(text="futebol"),
    f.RemarksSwitched(on=False),
    c.ExamEntered(locale="en", **IN_AN_EXAM),
    c.ExamQuestionOpened(question="q", **IN_AN_EXAM),
    c.ExamDraftSaved(question="q", code="1", locale="en", **IN_AN_EXAM),
    c.ExamChecked(question="q", code="1", passed=False, card=Card(ok=False, headline=""), **IN_AN_EXAM),
    c.ExamTimeNoted(**IN_AN_EXAM),
    c.ExamClockSetBack(seconds=60, **IN_AN_EXAM),
    c.ExamHandedIn(by="time", minutes=30, **IN_AN_EXAM),
    c.ExamResumed(minutes=30, **IN_AN_EXAM),
    c.Redone(redo="r", exercise="greeting"),
    c.AssignmentBegan(directive="a"),
    c.CommentAnswered(comment="c", exercise="greeting", text="Entendi"),
    c.Pasted(exercise="greeting", lines=30, characters=900),
    c.ClassChanged(class_id="1a"),
    f.Obeyed(directive=d.SetContact(id="1", serial=1, text="Dona Rita")),
]
KINDS_OF_THE_FIRST_RELEASE = """
import json, typing
from escola_tui.school.facts import Fact
from escola_tui.school.directives import Directive
print(json.dumps([[kind.model_fields["kind"].default for kind in typing.get_args(typing.get_args(union)[0])]
                  for union in (Fact, Directive)]))
"""


@pytest.fixture(scope="module")
def old_kinds(releases):
    done = releases["old"].run([sys.executable, "-c", KINDS_OF_THE_FIRST_RELEASE])
    assert done.returncode == 0, done.stderr
    return dict(zip((f.Fact, d.Directive), map(set, json.loads(done.stdout)), strict=True))


def log_of(machine):
    return FactLog(next(machine.home.glob("students/*/course-*"))).read()[0]


def run_a_term(lab):
    """Do all that a teacher can, and return the kinds of directive that Ana's updated computer got at some time."""
    room, ana, key, got = lab.room, lab.sit("Ana"), lab.student("Ana").key, set()

    def arrive():
        got.update(directive.kind for directive in ana.link.sync().directives)

    ana.send(draft("let a;"))
    room.collect()
    room.rules.set_contact("Dona Rita")
    room.coursework.set_pace("argv")
    room.coursework.assign(["arrays..argv"], ["greeting"], due=date(2031, 3, 4))
    room.coursework.assign(exercises=["last-item"])
    room.coursework.withdraw("2")
    room.coursework.redo("greeting")
    room.coursework.comment(key, "greeting", 1, "Por quê?")
    for title in ("Dobro", "Triplo"):
        form = ExerciseForm(title, "Multiplique.", "const f = (n) => 2 * n;", ("1", "2"))
        proved = prove(form, "javascript", Translator("pt-BR"))
        room.own_exercises.save(proved.exercise, proved.inputs, proved.visible, "arrays")
    room.own_exercises.remove("Triplo")
    room.people.require_at_seats(True)
    room.people.reset_pin(key)
    room.exams.create("P1", ["greeting"], 30)
    room.terms.save("B1", "variables..arrays", exams=["P1"])
    room.terms.override("B1", key, 9, "Projeto")
    room.exams.start("P1")
    room.exams.extra_time("P1", key, 10)
    arrive()
    return ana, got, arrive


def test_an_old_seat_gets_what_it_knows_of_a_term_and_goes_on_delivering(machine, tmp_path, sample, old_kinds):
    lab, old = Lab(tmp_path), machine("old", "seat")
    old.join(lab.folder, lab.student("Ana").code)
    _, got, arrive = run_a_term(lab)
    lab.room.notes.send("Boa prova!")
    heard = old.study(ANA, "/skip", "/skip", *solving(sample, "greeting"))
    assert "Boa prova!" in heard and "2031" in heard and "Not delivered" not in heard
    assert [entry.fact.directive.lesson for entry in log_of(old) if _is_assign(entry.fact)] == ["arrays", "argv"]
    assert lab.summary("Ana").passed == ["greeting"]
    assert lab.room.exams.presence("P1")[0].attendance == "too_old"

    lab.room.exams.close("P1")
    key = lab.student("Ana").key
    lab.room.people.mark_left(key)
    arrive()
    transfer(lab.room, key, create_class(lab.home, tmp_path / "b", "1º B", str(SAMPLE_COURSE)), Translator("en"))
    got |= {sent.directive.kind for sent in lab.room.sent_to(key) if isinstance(sent.directive, d.Transfer)}
    assert (
        got - old_kinds[d.Directive]
        == kinds_in(d.Directive) - old_kinds[d.Directive]
        == {
            *("set_contact", "set_pace", "set_assignment", "withdraw_assignment", "redo", "comment_on_line"),
            *("add_exercise", "remove_exercise", "set_seat_rule", "reset_pin", "mark_left", "transfer"),
            *("start_exam", "extend_exam", "close_exam"),
        }
    )
    old.study(ANA, "/teacher mudei de turma?")
    lab.room.collect()
    assert lab.room.summaries(with_left=True)[0].hand == "mudei de turma?"


def _is_assign(fact):
    return isinstance(fact, f.Obeyed) and isinstance(fact.directive, d.Assign)


def test_each_new_fact_passes_an_old_seat_and_an_old_teacher_untouched(machine, tmp_path, old_kinds):
    assert {fact.kind for fact in NEW_FACTS} - {"obeyed"} == kinds_in(f.Fact) - old_kinds[f.Fact]
    lab, teacher, seat = Lab(tmp_path), machine("old", "teacher"), machine("old", "seat")
    lab.room.upkeep.back_up(tmp_path / "backup")
    teacher.escola("class", "restore", tmp_path / "backup")
    lab.sit("Ana").send(*NEW_FACTS, *passing("greeting"))
    seat.join(lab.folder, lab.student("Ana").code)
    seat.study(ANA, "/teacher socorro")
    assert {entry.format for entry in log_of(seat)} == {1}
    row = teacher.students()[ANA]
    assert (row["passed"], row["hand"]) == (["greeting"], "socorro")

    updated = class_named(teacher.home, None).open()
    updated.collect(thorough=True)
    for entries in (updated.entries(lab.student("Ana").key), lab.sit("Ana", "wiped").progress_store.log.read()[0]):
        assert [entry.fact for entry in entries if entry.format == 2][: len(NEW_FACTS)] == NEW_FACTS


def test_an_old_teachers_computer_loses_nothing_of_a_term(machine, tmp_path):
    lab, school = Lab(tmp_path), machine("old", "school")
    ana, _, _ = run_a_term(lab)
    lab.room.people.mark_left(lab.student("João").key)
    plan, newer = lab.room.plan, [one for one in ana.link.sync().directives if d.format_of(one) > 1]
    lab.room.upkeep.back_up(tmp_path / "backup")
    school.escola("class", "restore", tmp_path / "backup")
    school.escola("class", "edit", "João", "--email", "outro@example.org")
    school.escola("class", "note", "Até amanhã")
    wiped = lab.sit("Ana", "wiped")
    assert wiped.received(d.Note) and [one for one in wiped.link.sync().directives if d.format_of(one) > 1] == newer
    for room in (class_named(school.home, None).open(), lab.room):
        assert room.collect(thorough=True).problem is None
        assert room.plan == plan and room.exams.state(room.exams.called("P1")) == "open"
        assert [student.email for student, _ in room.people.left()] == ["outro@example.org"]
