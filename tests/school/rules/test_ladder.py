"""The ladder of help, puzzles and extra practice, on the pure school."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from escola_tui.curriculum.files import LessonFile
from escola_tui.school import progress
from escola_tui.school.core import inputs as i
from escola_tui.school.core.effects import CancelDiagnosis, CheckDraft, Diagnose, DiagnoseAhead, ShowPassedCode
from escola_tui.school.planning import requirements
from escola_tui.school.rules import ladder, puzzles
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.card import Card
from escola_tui.school.stored.puzzle import Puzzle
from escola_tui.school.stored.replay import replay
from escola_tui.school.stored.state import Diagnosis
from escola_tui.study.briefing import guarded_now, prompt_input_for, review_context
from escola_tui.study.status import status
from tests.support.scripted_student import ScriptedStudent, make_course

COURSE = make_course({"a": [], "b": ["a"], "c": ["b"]})
PUZZLE = Puzzle(kept=("if x:",), loose=("wrong()", "right()"), missing=1)


def at_exercise(**options):
    return ScriptedStudent(COURSE, placement=False, **options).type("/skip")


def attempt(student, *codes):
    for code in codes:
        student.send(i.Edited(student.state.exercise, code)).check(passed=False)
    return student


def diagnosis(code, kind="condition"):
    return Diagnosis(exercise="a-1", code=code, kind=kind, lines=(1,), text="Look at line 1.")


def end_diagnosis(student, kind="condition"):
    (job,) = student.asked(Diagnose)
    puzzle = PUZZLE if job.wanted == "puzzle" else None
    return student.send(i.DiagnosisEnded(student.input_state.ticket, "a-1", diagnosis(job.code, kind), puzzle=puzzle))


def climb(student):
    rung = ladder.next_help(student.context, student.state, "a-1")
    if student.type("/stuck").asked(Diagnose):
        end_diagnosis(student)
    return rung


def test_one_key_climbs_every_rung_in_order_and_the_last_defers_and_raises_a_hand():
    student = attempt(at_exercise(in_class=True), "one", "two")
    assert [climb(student) for _ in range(7)] == ["hint", "hint", "why", "example", "puzzle", "defer", "defer"]
    student.type("/skip")
    work = student.state.work_on("a-1")
    assert (work.outcome, work.rung) == ("deferred", 5) and "stuck" in student.state.hand


def test_with_no_code_there_is_nothing_to_point_at_until_some_is_written():
    student = at_exercise()
    assert [climb(student) for _ in range(4)] == ["hint", "hint", "example", "try"]
    assert climb(attempt(student, "one")) == "why"


@pytest.mark.parametrize(
    "codes", [("# start a-1\n", "", "one"), ("x = 1", "x=1  ", "\nx = 1\n\n"), ("one", "one", "one", "one")]
)
def test_the_puzzle_waits_for_failed_checks_of_different_code(codes):
    student = attempt(at_exercise(), *codes).type("/puzzle")
    assert not student.asked(Diagnose) and "once more" in student.heard


def test_a_diagnosis_in_the_background_is_no_help_until_it_is_asked_for():
    student = attempt(at_exercise(model=True), "one")
    assert student.asked(DiagnoseAhead)[0].code == "one"
    student.send(i.DiagnosisReady(diagnosis("one")))
    assert student.heard == "" and student.facts(f.Diagnosed)
    request = student.type("why?").input_state.mode.request
    assert prompt_input_for(student.context, student.state, request).diagnosis == "Look at line 1."
    student.send(i.Edited("a-1", "changed"))
    assert prompt_input_for(student.context, student.state, request).diagnosis == ""
    assert student.check().state.work_on("a-1").outcome == "alone"


@pytest.mark.parametrize("event", [i.Escaped(), i.Typed("/check")])
def test_the_background_diagnosis_is_cancelled(event):
    assert attempt(at_exercise(), "one").send(event).asked(CancelDiagnosis)


@pytest.mark.parametrize("command", ["/why", "/example"])
def test_a_pass_after_rung_2_or_3_is_with_help_and_not_guided(command):
    student = attempt(at_exercise(), "one").type(command)
    if student.asked(Diagnose):
        assert "Look at line 1." in end_diagnosis(student).heard
    told = status(student.context, student.check().state)
    assert (told["passed_with_help"], told["guided"]) == (["a-1"], [])


def test_asking_where_about_code_that_passes_costs_nothing():
    student = attempt(at_exercise(), "one").type("/why")
    student.send(i.DiagnosisEnded(student.input_state.ticket, "a-1", None))
    assert "this code passes" in student.heard and not student.state.work_on("a-1").helped


def test_when_only_a_rewrite_works_the_example_is_offered():
    assert "/example" in end_diagnosis(attempt(at_exercise(), "one").type("/why"), "rewrite").heard


def test_a_puzzle_is_marked_by_running_and_its_pass_is_guided_and_reviewed_the_next_day():
    student = end_diagnosis(attempt(at_exercise(), "one", "two").type("/puzzle")).type("/order 1 >3")
    assert student.asked(CheckDraft)[0].code == "if x:\n    right()\n"
    told = status(student.context, student.end_check(True).state)
    assert told["guided"] == told["passed_with_help"] == ["a-1"] and told["exercise"] == "a-2"
    assert student.check().come_back(days=1).state.exercise == "a-review"


@pytest.mark.parametrize("command", ["/stuck", "/why", "/example", "/puzzle", "/mine"])
def test_a_review_has_no_ladder(command):
    student = at_exercise().finish_lesson().come_back(days=30)
    assert not attempt(student, "one", "two").asked(DiagnoseAhead)
    assert "In a review" in student.type(command).heard


@pytest.mark.parametrize("order", ["", "0", "4", "1 1", "a", "1 >", "1.2"])
def test_what_is_no_order_of_the_lines_is_refused(order):
    assert puzzles.arranged(PUZZLE, order) is None


@given(st.text("0123>, \n٣x"))
def test_any_order_gives_only_the_puzzles_own_lines(order):
    code = puzzles.arranged(PUZZLE, order) or ""
    assert {line.strip() for line in code.splitlines()} <= {*PUZZLE.kept, *PUZZLE.loose}


def test_own_code_is_shown_only_for_what_was_passed():
    student = at_exercise().check()
    assert student.type("/mine").asked(ShowPassedCode) == student.type("/mine a").asked(ShowPassedCode)
    assert student.asked(ShowPassedCode) == [ShowPassedCode("a-1")]
    assert not student.type("/mine a-2").asked(ShowPassedCode)


def defer(student):
    return attempt(student, "1", "2", "3").type("/hint", "/hint", "/skip")


def test_a_lesson_whose_exercises_were_deferred_is_put_off_until_they_are_passed():
    student = defer(defer(at_exercise()))
    assert "put off" in student.heard and "finished" not in student.heard
    assert progress.is_put_off(COURSE, student.state, "a") and progress.mastered(COURSE, student.state) == (0, 3)
    assert student.type("/goto a").state.work_on(student.state.exercise).draft == "3"
    student.check().type("/practice").check()
    assert progress.mastered(COURSE, student.state) == (1, 3) and student.state.lesson == "b"


@pytest.mark.parametrize("command", ["/practice", "/practice a", "/goto a"])
def test_an_exercise_added_to_a_finished_lesson_is_offered_and_can_be_done(command):
    lesson = COURSE.lessons["a"]
    exercises = (*lesson.file.exercises, lesson.file.exercises[0].replace(id="new"))
    longer = replace(
        COURSE, lessons=COURSE.lessons | {"a": replace(lesson, contents=lesson.file.replace(exercises=exercises))}
    )
    student = at_exercise().finish_lesson().type("/skip").send(i.Edited("b-1", "kept")).come_back(course=longer)
    assert "new exercise" in student.heard and student.state.exercise == "b-1"
    assert progress.level(longer, student.state, "a") == "alone"
    assert student.type(command).state.exercise == "new"
    student.check()
    assert student.state.work_on("new").passed and requirements.added_later(longer, student.state, "a") == []
    assert (student.state.exercise, student.state.work_on("b-1").draft) == ("b-1", "kept")


def test_practice_prefers_the_lesson_that_was_hardest():
    student = attempt(at_exercise().finish_lesson().type("/skip"), "1", "2").finish_lesson()
    assert student.type("/practice").state.extra.lesson == "b"
    assert student.type("/practice a").state.extra.lesson == "a"


def test_giving_up_extra_practice_undoes_no_pass():
    student = at_exercise().check().type("/practice")
    assert student.state.exercise == "a-1" and not student.state.work_on("a-1").solved
    student.type("/skip")
    assert student.state.exercise == "a-2" and student.state.work_on("a-1").solved


def test_practice_gives_no_exercise_of_a_lesson_that_was_not_reached():
    assert at_exercise().type("/practice", "/practice c").state.extra is None


def test_what_the_first_release_knows_stays_in_its_format():
    student = end_diagnosis(attempt(at_exercise(), "one").type("/why")).type("/play")
    newer = {fact.kind for fact in student.log if f.format_of(fact) == 2}
    assert newer == {"diagnosed", "rung_reached", "program_saved"}
    assert f.format_of(f.Recovered(state=student.state)) == 2
    assert f.format_of(f.Recovered(state=at_exercise().finish_lesson().state)) == 1


def course_with(**changes):
    """The course, with other exercises or questions in its first lesson."""
    lesson = COURSE.lessons["a"]
    file = LessonFile.model_validate(lesson.file.model_dump(exclude_unset=True) | changes)
    return replace(COURSE, lessons=COURSE.lessons | {"a": replace(lesson, contents=file)})


VARIED = {
    "id": "a-1",
    "parameters": {"n": [3, 4, 5, 6]},
    "prompt": {"en": "Print {{n}}."},
    "solution": "print({{n}})",
    "cases": [{"stdout": "3\n"}],
}
BLOCK = "for n in [1]:\n  print(n)\nprint(2)\n"


def test_each_later_meeting_gets_another_variant_which_the_judge_guards_and_every_seat_shares():
    course = course_with(exercises=[VARIED])
    student = ScriptedStudent(course, placement=False).type("/skip")
    prompts = [student.context.task(student.state, "a-1").prompt]
    student.check().type("/practice a")
    prompts.append(student.context.task(student.state, "a-1").prompt)
    guarded = review_context(course, student.state, guarded_now(student.context, student.state), complete=True)
    assert guarded.exercises[0].task.prompt == prompts[1] and replay(student.log) == student.state
    student.check().come_back(days=30)
    prompts.append(student.context.task(student.state, "a-1").prompt)
    assert student.state.review and prompts[0] == "Print 3." and len(set(prompts)) == 3


def test_an_authored_puzzle_exercise_is_shuffled_and_its_pass_is_unaided():
    exercise = {"id": "a-1", "kind": "puzzle", "prompt": {"en": "Order."}, "solution": BLOCK, "distractors": ["x"]}
    course = course_with(exercises=[exercise | {"cases": [{"stdout": "1\n2\n"}]}])
    student = ScriptedStudent(course, placement=False).type("/skip")
    puzzle = puzzles.open_puzzle(student.context, student.state)
    assert sorted(puzzle.loose) == ["for n in [1]:", "print(2)", "print(n)", "x"] and puzzle.indent == "  "
    assert student.send(i.PuzzleTried(BLOCK)).end_check(True).state.work_on("a-1").outcome == "alone"


@pytest.mark.parametrize("passed", [True, False])
def test_an_authored_puzzle_question_is_marked_by_running_and_kept_out_of_the_placement(passed):
    course = course_with(questions=[{"id": "q", "kind": "puzzle", "code": BLOCK, "answer": "1\n2"}])
    assert ScriptedStudent(course).type("?", "?").state.placement[0][0] != "a"
    student = ScriptedStudent(course, placement=False).type("/next", "/next", "1 >2 3")
    (job,) = student.asked(CheckDraft)
    assert job.task.cases[0].stdout == "1\n2" and student.state.question
    student.send(i.CheckEnded(student.input_state.ticket, "q", job.code, passed, Card(ok=passed, headline="")))
    assert student.facts(f.QuestionAnswered)[0].right is passed and not student.facts(f.Checked)
