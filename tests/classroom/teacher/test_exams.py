"""Exams, on the teacher's side. The students are invented."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from escola_tui.authoring.own_exercise import ExerciseForm, prove
from escola_tui.base.errors import BadInput
from escola_tui.base.translator import Translator
from escola_tui.classroom.roster.enrolment import Person
from escola_tui.classroom.teacher.exams.scoring import QuestionScorer
from escola_tui.curriculum.task import Case, InputPatterns, Task
from escola_tui.runner.check import check
from escola_tui.school.stored.class_facts import ExamClockSetBack, ExamDraftSaved
from escola_tui.school.stored.directives import CloseExam, ExtendExam, StartExam
from tests.support.format_2 import TOML, varied_course
from tests.support.lab import Lab, Laptop, MovableClock, passing

pytestmark = pytest.mark.slow

DOUBLE = ExerciseForm("Dobro", "Mostre o dobro.", "print(2 * int(input()))  # gabarito", ("1", "2", "4321", "5"))


@pytest.fixture
def course(tmp_path):
    return varied_course(tmp_path)


@pytest.fixture
def clock():
    return MovableClock()


@pytest.fixture
def lab(tmp_path, course, clock):
    lab = Lab(tmp_path, course.folder, clock=clock)
    proved = prove(DOUBLE, "python", Translator("pt-BR"))
    lab.room.own_exercises.save(proved.exercise, proved.inputs, proved.visible, lesson=None)
    lab.room.exams.create("Prova 1", ["fare", "Dobro"], 30)
    return lab


def right_fare(chair):
    """The answer to this student's own variant, whose starter returns its rate."""
    rate = chair.received(StartExam)[-1].paper["en"][0].starter.split()[-1]
    return f"def fare(km):\n    return 5 + km * {rate}"


def grades(room):
    room.collect()
    return [result.grade for result in room.exams.results("prova 1")]


def standing(room):
    room.collect()
    return [presence.attendance for presence in room.exams.presence("prova 1")]


def test_a_paper_travels_only_at_the_start_with_a_variant_and_no_solution_or_hidden_case(lab):
    ana, caio = lab.sit("Ana"), lab.sit("Caio")
    assert ana.link.sync().directives == ()
    lab.room.exams.start("Prova 1")
    (hers,), (his,) = ana.received(StartExam), caio.received(StartExam)
    assert hers.paper["en"][0].starter != his.paper["en"][0].starter
    on_her_computer = "".join(path.read_text(encoding="utf-8") for path in ana.profile.folder.rglob("link.json"))
    assert "Mostre o dobro" in on_her_computer and "gabarito" not in on_her_computer
    assert [case.stdin for case in hers.paper["en"][1].cases] == ["1\n", "2\n"]
    assert check(hers.paper["en"][0].task("en"), right_fare(ana)).passed


def test_the_last_draft_is_marked_by_its_variant_and_who_never_entered_has_no_grade(lab):
    lab.room.exams.start("Prova 1")
    ana, caio = lab.sit("Ana"), lab.sit("Caio")
    ana.answer(fare="def fare(km): pass")
    ana.answer(fare=right_fare(ana), own_dobro="n = int(input())\nprint(2 * n if n < 100 else n)")
    caio.answer()
    assert grades(lab.room) == [8.75, 0, None]
    caio.answer(fare=right_fare(ana))
    assert grades(lab.room)[1] <= 0.5
    assert lab.summary("Ana").passed == []


def test_marks_are_kept_and_outlast_a_new_edition_until_the_teacher_marks_again(lab, course, monkeypatch):
    lab.room.exams.start("Prova 1")
    ana = lab.sit("Ana")
    ana.answer(fare=right_fare(ana))
    lab.room.exams.close("Prova 1")
    assert grades(lab.room)[0] == 5
    course.replace(TOML, "return 5 + km", "return 6 + km")
    lab.room.upkeep.publish()
    with monkeypatch.context() as patch:
        patch.delattr(QuestionScorer, "score")
        assert grades(lab.room)[0] == 5
    lab.room.exams.mark_again("Prova 1")
    assert grades(lab.room)[0] < 1


def test_extra_time_a_close_and_a_make_up(lab, clock):
    exams = lab.room.exams
    exams.start("Prova 1")
    ana, caio = lab.sit("Ana"), lab.sit("Caio")
    ana.answer(fare=right_fare(ana))
    caio.answer()
    exams.extra_time("Prova 1", lab.student("Caio").key, 15)
    assert [one.minutes for one in caio.received(ExtendExam)] == [15] and not ana.received(ExtendExam)
    clock.ahead = timedelta(minutes=35)
    assert standing(lab.room) == ["time_up", "writing", "not_heard"]
    with pytest.raises(BadInput, match="close_first"):
        exams.make_up("Prova 1")
    exams.close("Prova 1")
    joao = lab.sit("João")
    assert joao.received(CloseExam) and not joao.received(StartExam)
    assert standing(lab.room) == ["time_up", "handed_in", "absent"]
    assert [student.name for student in exams.make_up("Prova 1")] == ["João da Conceição"]
    assert not ana.received(StartExam)
    joao.answer(fare=right_fare(joao), own_dobro=DOUBLE.solution, at=clock())
    exams.make_up("Prova 1", [lab.student("Ana").key])
    ana.answer(at=clock())
    exams.close("Prova 1")
    assert grades(lab.room) == [5, 0, 10]
    assert [presence.is_make_up for presence in exams.presence("Prova 1")] == [False, False, True]


def test_a_student_enrolled_during_the_exam_is_called_by_starting_it_again(lab):
    lab.room.exams.start("Prova 1")
    lab.room.people.enrol([Person("Bia Paz")])
    assert [student.name for student in lab.room.exams.start("Prova 1")] == ["Bia Paz"]
    assert len(lab.room.plan.sittings_of("prova 1")) == 1
    with pytest.raises(BadInput, match="already_called"):
        lab.room.exams.start("Prova 1")


def test_clocks_seats_late_drafts_and_old_computers_are_told_and_change_no_mark(lab):
    lab.room.exams.start("Prova 1")
    ana = lab.sit("Ana")
    ana.answer()
    where = {"sitting": ana.received(StartExam)[0].sitting, "at": datetime.now(UTC) + timedelta(minutes=40)}
    ana.answer(seat="b")
    lab.room.exams.close("Prova 1")
    late = ExamDraftSaved(question="own-dobro", code=DOUBLE.solution, locale="en", seat="b", **where)
    ana.send(ExamClockSetBack(seconds=600, seat="b", **where), late)
    lab.sit("Caio").send(*passing("fare"))
    assert grades(lab.room)[0] == 5
    hers, his, _ = lab.room.exams.presence("Prova 1")
    assert hers.irregularities == ("clock_back", "after_time", "after_close", "other_seat")
    assert his.attendance == "too_old"


def test_an_exam_run_from_two_computers_and_restored_from_a_backup_is_whole(lab):
    lab.room.exams.start("Prova 1")
    ana = lab.sit("Ana")
    ana.answer(fare=right_fare(ana))
    laptop = Laptop(lab)
    laptop.room.exams.close("Prova 1")
    lab.room.exams.extra_time("Prova 1", lab.student("Ana").key, 10)
    lab.room.exams.override("Prova 1", lab.student("João").key, 7, "Prova oral")
    laptop.sync()
    assert (laptop.room.plan, laptop.room.sent) == (lab.room.plan, lab.room.sent)
    assert grades(laptop.room) == grades(lab.room) == [5, None, 7]
    assert not any(isinstance(sent.directive, StartExam) for sent in lab.room.sent)
    assert laptop.room.exams.presence("Prova 1")[0].extra_minutes == 10


def test_deleting_a_student_erases_their_answers_and_grades_and_removing_an_exam_frees_its_name(lab):
    lab.room.exams.start("Prova 1")
    lab.sit("Ana").answer(fare="# minha resposta")
    lab.room.exams.override("Prova 1", key := lab.student("Ana").key, 7, "Atestado")
    lab.room.terms.save("B1", "taxi", exams=["Prova 1"])
    lab.room.collect()
    lab.room.people.delete(key)
    assert key not in json.dumps([lab.room.plan.model_dump(mode="json"), [sent.to for sent in lab.room.sent]])
    with lab.room._store.archive() as archive:
        assert archive.exam_entries(key) == []
    lab.room.exams.remove("Prova 1")
    assert lab.sit("Caio").received(CloseExam) and lab.room.terms.called("B1").exams == ()
    assert lab.room.exams.state(lab.room.exams.create("Prova 1", ["greet"], 5)) == "draft"


def test_a_puzzle_is_asked_as_its_lines_out_of_order(lab):
    lab.room.exams.edit("Prova 1", ["greet"], scale=100)
    lab.room.exams.start("Prova 1")
    ana = lab.sit("Ana")
    question = ana.received(StartExam)[0].paper["en"][0]
    assert sorted(question.starter.split("\n")) == ["print('word')", "print(word, word)", "word = input()"]
    ana.answer(greet="word = input()\nprint(word, word)")
    assert grades(lab.room)[0] == 100


EVEN = Task(
    id="even",
    language="python",
    entry="even",
    starter="def even(n):\n    return False",
    solution="def even(n):\n    return n % 2 == 0",
    cases=tuple(Case(args=[n], expected=n % 2 == 0) for n in (1, 2, 3, 4)),
    generators=(InputPatterns(args="5..900"),),
    must_not_use=("while",),
)


@pytest.mark.parametrize(
    ("body", "note", "least", "most"),
    [
        ("return n % 2 == 0", "", 1, 1),
        ("return False  \n", "untouched", 0, 0),
        ("return False  # pensei", "starter", 0, 0),
        ("return {1: False, 2: True, 3: False, 4: True}[n]", "visible_only", 0.01, 0.1),
        ("return n in (2, 4)", "same_answer", 0.01, 0.1),
        ("return True", "same_answer", 0.01, 0.1),
        ("return n % 2 == 0 and n < 450", "starter", 0.2, 0.9),
        ("while n > 1: n -= 2\n    return n == 0", "must_not_use", 0.5, 0.5),
        ("return n %", "", 0, 0),
    ],
)
def test_partial_credit(body, note, least, most):
    score = QuestionScorer(EVEN, visible=4, seed=7).score(f"def even(n):\n    {body}")
    assert (score.note, score.total) == (note, 24) and least <= score.credit <= most
