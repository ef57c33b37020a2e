"""Warm-ups, easier and harder exercises, projects, and lessons added behind a student, on the pure school."""

from dataclasses import replace

from escola_tui.curriculum.files import Exercise, Project
from escola_tui.school import progress
from escola_tui.school.core import inputs as i
from escola_tui.school.planning import placement, ramp, requirements
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.replay import replay
from escola_tui.study.briefing import guarded_now, prompt_input_for
from escola_tui.study.status import status
from tests.support.scripted_student import ScriptedStudent, make_course


def exercise(name, role="required", **more):
    texts = {"prompt": {"en": f"Do {name}."}, "title": {"en": f"The {name}"}}
    return Exercise(id=name, role=role, solution=f"print('secret {name}')\n", cases=({"stdout": "x"},), **texts, **more)


def changed(course, lesson, **changes):
    old = course.lessons[lesson]
    return replace(course, lessons=course.lessons | {lesson: replace(old, contents=old.file.replace(**changes))})


RAMPED = make_course({"a": [], "b": ["a"], "c": ["b"]}).with_exercises(
    (lesson, exercise(f"{lesson}-{role}", role)) for lesson in "abc" for role in ("warm-up", "easier", "harder")
)


READING = ("/next", "/next", "7")


def practising(course=RAMPED):
    return ScriptedStudent(course, placement=False).type(*READING)


def test_a_newcomer_warms_up_and_then_does_only_the_required_exercises():
    student = practising()
    assert "Warm-up · The a-warm-up" in student.heard
    student.finish_lesson()
    assert [fact.exercise for fact in student.facts(f.Passed)] == ["a-warm-up", "a-1", "a-2"]


def test_a_warm_up_is_skipped_at_once_and_leaves_no_debt():
    student = practising().type("/skip")
    assert student.state.exercise == "a-1" and not student.facts(f.Deferred)
    assert student.come_back(days=1).state.exercise == "a-1"
    assert progress.level(RAMPED, student.finish_lesson().state, "a") == "alone"


def test_skipping_the_explanation_skips_the_warm_up_too():
    assert ScriptedStudent(RAMPED, placement=False).type("/skip").state.exercise == "a-1"


def test_a_quick_student_gets_no_warm_up_and_is_offered_the_challenge():
    student = practising().finish_lesson()
    assert "/harder" in student.heard
    student.type(*READING)
    assert student.state.exercise == "b-1" and "/harder" in student.heard


def test_a_missed_prediction_or_a_hard_last_lesson_brings_the_warm_up_back():
    missed = practising().finish_lesson().type("/next", "/next", "8")
    assert missed.state.exercise == "b-warm-up"
    helped = practising().check().type("/hint").finish_lesson()
    assert "/harder" not in helped.heard
    assert helped.type(*READING).state.exercise == "b-warm-up"


def test_a_challenge_passed_alone_stands_for_the_required_exercises():
    student = practising().type("/harder")
    assert student.state.exercise == "a-harder"
    student.check()
    assert student.state.lesson == "b" and progress.level(RAMPED, student.state, "a") == "alone"
    assert requirements.credited(RAMPED, student.state, "a") == ["a-1", "a-2"]
    assert requirements.added_later(RAMPED, student.state, "a") == []


def test_a_challenge_passed_with_help_or_left_returns_to_the_same_draft():
    for leave in (lambda student: student.type("/example").check(), lambda student: student.type("/skip")):
        student = practising().type("/skip").send(i.Edited("a-1", "mine = 1")).type("/harder")
        leave(student)
        assert (student.state.exercise, student.context.draft(student.state, "a-1")) == ("a-1", "mine = 1")


def test_harder_takes_the_last_lessons_challenge_while_the_next_is_explained_and_then_runs_out():
    student = practising().finish_lesson().type("/harder")
    assert student.state.exercise == "a-harder"
    student.check().type("/harder")
    assert student.state.lesson == "b" and "no challenge left" in student.heard


def test_whoever_struggles_is_offered_an_easier_exercise_and_gets_it_after_giving_up():
    student = practising().type("/skip").check(passed=False).check(passed=False)
    assert ramp.offer(RAMPED, student.state) is None
    assert "/easier" in student.check(passed=False).heard
    student.type("/hint", "/hint", "/skip")
    assert student.state.exercise == "a-easier"
    assert student.check().state.exercise == "a-2"


def test_neither_level_can_be_changed_in_a_review():
    student = practising().finish_lesson().come_back(days=30)
    assert student.type("/easier", "/harder").state.exercise == "a-review"


def test_the_judge_guards_a_small_exercise_only_while_it_is_open():
    student = practising()
    assert [guard.exercise for guard in guarded_now(student.context, student.state)][:2] == ["a-warm-up", "a-1"]
    guarded = {guard.exercise for guard in guarded_now(student.context, student.check().state)}
    assert guarded == {"a-1", "a-2", "a-review", "a-harder"}


PROJECT = changed(
    make_course({"a": [], "b": ["a"]}),
    "a",
    project=Project(program={"en": "game"}, ideas={"en": "- Add lives."}),
    exercises=(exercise("one"), exercise("two", continues="one", starter="print('secret one')\n")),
)


def test_a_stage_starts_from_the_students_own_code_and_never_from_the_solution():
    student = practising(PROJECT).send(i.Edited("one", "mine = 1\n")).check()
    assert "Stage 2/2" in student.heard and "secret" not in student.heard
    assert student.context.draft(student.state, "two") == "mine = 1\n"
    student.send(i.Edited("two", "spoilt")).type("/starter")
    assert student.context.draft(student.state, "two") == "mine = 1\n"
    student.context = replace(student.context, has_model=True)
    student.type("what now?")
    request = student.input_state.mode.request
    assert prompt_input_for(student.context, student.state, request).draft == "mine = 1\n"


def test_a_finished_project_is_kept_beside_a_program_of_the_same_name_and_is_never_reset():
    student = practising(PROJECT).send(i.ProgramEdited("Game", "older"))
    student.check().send(i.Edited("two", "final = 2\n")).check()
    assert student.state.programs == {"Game": "older", "game_2": "final = 2\n"}
    assert "/play game_2" in student.heard and "Add lives" in student.heard
    student.come_back(days=400).type("/review", "/practice a")
    assert student.state.lesson == "b" and student.state.work_on("two").draft == "final = 2\n"


FIRST = make_course({"a": [], "b": ["a"], "c": ["b"]})
SECOND = make_course({"a": [], "aside": ["a"], "split": ["a"], "b": ["split"], "game": ["aside"], "c": ["b"]})
for name in ("aside", "split", "game"):
    SECOND = changed(SECOND, name, edition=2)


def taught(student):
    since = len(student.log)
    while student.state.phase != "finished":
        student.finish_lesson()
    return [fact.lesson for fact in student.log[since:] if isinstance(fact, f.LessonDone)]


def test_a_new_student_takes_every_lesson_of_the_later_edition():
    assert taught(practising(SECOND)) == ["a", "aside", "split", "b", "game", "c"]


def test_lessons_added_behind_a_student_are_offered_and_those_ahead_are_taught():
    student = practising(FIRST).finish_lesson().type("/skip").send(i.Edited("b-1", "mine = 1"))
    student.come_back(course=SECOND)
    assert student.state.exercise == "b-1" and "2 new lessons" in student.heard
    assert progress.mastered(SECOND, student.state) == (1, 4)
    listed = status(student.context, student.state)["queue"]
    assert [(each["lesson"], each["status"]) for each in listed if each["offered"]] == [
        ("aside", "planned"),
        ("split", "planned"),
    ]
    assert "/goto aside" in student.finish_lesson().heard
    assert taught(student) == ["game", "c"]


def test_a_finished_course_stays_finished_and_an_offered_lesson_brings_what_it_builds_on():
    student = practising(FIRST)
    taught(student)
    assert student.come_back(course=SECOND).state.phase == "finished"
    assert taught(student.type("/goto game")) == ["aside", "game"]


def test_jumping_ahead_in_the_later_edition_still_injects_new_prerequisites():
    student = practising(SECOND).type("/goto c")
    assert taught(student) == ["a", "split", "b", "c"]


def test_a_placement_on_the_later_edition_teaches_what_it_left_out_but_only_offers_a_project():
    course = changed(SECOND, "game", questions=(), project=Project(program={"en": "game"}, ideas={"en": "-"}))
    assert "game" not in placement.placeable(course)
    state = replay([f.PlacementEnded(placed=("a", "split", "b", "c"))])
    assert requirements.offered_lessons(course, state) == {"game"}
    placed_on_the_first = replay([f.PlacementEnded(placed=("a", "b", "c"))])
    assert requirements.offered_lessons(course, placed_on_the_first) == {"aside", "split", "game"}


def test_a_student_who_had_jumped_ahead_is_not_pulled_back_to_a_new_prerequisite():
    student = practising(FIRST).type("/goto b").finish_lesson().type("/skip")
    assert student.come_back(course=SECOND).state.exercise == "b-1"


def test_an_exercise_added_before_the_one_in_hand_waits_for_it():
    student = practising(FIRST).check().send(i.Edited("a-2", "mine = 1"))
    longer = changed(FIRST, "a", exercises=(exercise("w", "warm-up"), exercise("new"), *FIRST.lessons["a"].required))
    assert student.come_back(course=longer).state.exercise == "a-2"
    assert student.check().state.exercise == "new"
