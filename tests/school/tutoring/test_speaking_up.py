"""When the tutor speaks unasked, and what it knows of the student."""

from dataclasses import replace

import pytest

from escola_tui.school.core import inputs as i
from escola_tui.school.core.effects import AskTutor, CheckDraft
from escola_tui.school.cue import cue
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.card import Card
from escola_tui.school.tutoring.learner import LearnerModel, learner_model
from escola_tui.study.briefing import prompt_input_for
from escola_tui.tutor.prompt import build_prompt
from tests.support.scripted_student import ScriptedStudent, make_course

COURSE = make_course({"a": [], "b": ["a"], "c": ["b"]})


def at_lesson(**options):
    return ScriptedStudent(COURSE, placement=False, speaks_up=True, **options)


def at_exercise(**options):
    return at_lesson(**options).type("/skip")


def fail(student, times):
    for number in range(times):
        student.send(i.Edited(student.state.exercise, f"DRAFT {number}")).check(passed=False)
    return student


def end_with(student, card, **fields):
    student.type("/check")
    return student.send(i.CheckEnded(student.input_state.ticket, "a-1", "OWN CODE", card.ok, card, **fields))


def same_error_twice(student):
    card = Card(ok=False, headline="Error on line 2.", line=2)
    return end_with(end_with(student, card), card)


def prompt_of(student):
    (job,) = student.asked(AskTutor)
    return repr(build_prompt(prompt_input_for(student.context, student.state, job.request, student.input_state)))


OCCASIONS = {
    "failures": (lambda student: fail(student.type("/skip"), 3), "A is like a box."),
    "same_error": (lambda student: same_error_twice(student.type("/skip")), "same error as before, on line 2"),
    "silence": (lambda student: student.type("/skip").wait(7), "Taking your time"),
    "return": (lambda student: student.type("/skip").come_back(days=4), "A is like a box."),
    "pass": (lambda student: end_with(student.type("/skip"), Card(ok=True, headline="Ok."), remark="Neat."), "Neat."),
}


@pytest.mark.parametrize("occasion", OCCASIONS)
def test_with_no_model_authored_words_are_spoken(occasion):
    happen, words = OCCASIONS[occasion]
    assert words in happen(at_lesson()).heard


@pytest.mark.parametrize("occasion", OCCASIONS)
def test_a_model_speaks_without_seeing_the_open_exercise_so_the_pass_stays_unaided(occasion):
    student = OCCASIONS[occasion][0](at_lesson(model=True).type("/likes football"))
    exercise, prompt = student.state.exercise, prompt_of(student)
    assert student.asked(AskTutor)[0].request.prompting == occasion
    assert "football" in prompt and "DRAFT" not in prompt and f"Do {exercise}" not in prompt
    assert cue(student.context, student.state, student.input_state) == "practice"
    assert "Like a goal." in student.reply("Like a goal.\n[ESTADO_ESCOLA: FERRAMENTA=TESTAR]").heard
    assert not student.asked(CheckDraft) and student.check().state.work_on(exercise).outcome == "alone"


@pytest.mark.parametrize("occasion", OCCASIONS)
def test_it_can_be_turned_off(occasion):
    happen, words = OCCASIONS[occasion]
    student = happen(at_lesson(model=True).type("/quiet"))
    assert words not in student.heard and not student.asked(AskTutor)


def test_a_wrong_prediction_is_retaught():
    assert "A is like a box." in at_lesson().type("/next", "/next", "8").heard
    assert "A is like a box." not in at_lesson().type("/next", "/next", "7").heard


def test_the_remark_on_a_wrong_prediction_comes_before_the_next_step():
    lesson = COURSE.lessons["a"]
    early = lesson.file.replace(questions=(lesson.file.questions[0].replace(after_step=1),))
    course = replace(COURSE, lessons=COURSE.lessons | {"a": replace(lesson, contents=early)})
    heard = ScriptedStudent(course, placement=False, speaks_up=True).type("/next", "8").heard
    assert heard.index("A is like a box.") < heard.index("Step two of a.")


def test_a_remark_that_is_blocked_or_fails_gives_way_to_the_authored_one_and_no_hint():
    student = fail(at_exercise(model=True), 3).blocked()
    assert "A is like a box." in student.heard and not student.asked(AskTutor) and not student.facts(f.HintGiven)
    student = fail(at_exercise(model=True), 3)
    student.send(i.TutorFailed(student.input_state.ticket, "No connection."))
    assert "A is like a box." in student.heard and "No connection." not in student.heard


def test_a_remark_on_its_way_yields_to_the_student_without_a_word():
    student = fail(at_exercise(model=True), 3).type("/check")
    assert student.asked(CheckDraft) and student.heard == "" and student.input_state.retry is None


def test_remarks_are_ten_minutes_apart_and_a_silence_is_remarked_on_once():
    student = at_exercise().wait(7)
    assert "like a box" not in fail(student, 3).heard
    assert "Taking your time" in student.wait(11).heard and student.wait(60).heard == ""


def test_over_the_cap_and_in_a_review_no_model_is_asked():
    student = fail(at_exercise(model=True, daily_cap=0), 3)
    assert not student.asked(AskTutor) and "like a box" in student.heard
    student = at_exercise().finish_lesson().come_back(days=30)
    assert student.state.review and student.wait(20).heard == "" and "like a box" not in fail(student, 3).heard


def test_a_returning_student_is_told_where_they_were():
    assert "Welcome back! You were in “A”: Exercise 2/2." in at_exercise().check().come_back().heard


def test_likes_are_asked_for_once_and_outlast_a_reset():
    student = at_exercise(model=True).check().check().type("/next")
    assert "What are you into?" in student.heard
    assert "What are you into?" not in student.type("/skip").check().check().type("/next").heard
    assert student.type("/likes  k-pop ", "/reset").come_back().state.likes == "k-pop"
    assert student.type("/likes -").state.likes == ""


def test_the_learner_model_follows_from_the_facts_and_reaches_the_prompt():
    student = ScriptedStudent(COURSE, placement=False).type("/next", "/next", "8")
    assert learner_model(COURSE, student.state) == LearnerModel(mispredicted=("a",))
    for _ in range(2):
        fail(student, 4).type("/hint").check()
    fail(student.type("/skip").check(), 3)
    assert learner_model(COURSE, student.state) == LearnerModel(("a",), "Failed.", ("a",), "slow", "mostly")
    student.come_back(has_model=True).type("/run")
    student.send(i.RunEnded(student.input_state.ticket, Card(ok=False, headline="NameError here."), "")).type("hm")
    assert all(part in prompt_of(student) for part in ("Found hard: A.", "Earlier tests", "NameError here."))
