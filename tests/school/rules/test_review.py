from escola_tui.school import progress
from escola_tui.school.core import inputs as i
from escola_tui.school.core.effects import AskTutor, SearchNotes
from escola_tui.school.stored import facts as f
from tests.support.scripted_student import ScriptedStudent, make_course

COURSE = make_course({name: [] for name in "abcde"})


def after_one_lesson(**options):
    return ScriptedStudent(COURSE, **options).type("/skip").finish_lesson()


def level(student, lesson="a"):
    return progress.level(student.context.course, student.state, lesson)


def test_no_review_falls_due_on_the_day_a_lesson_was_learnt():
    assert not after_one_lesson().finish_lesson().come_back().facts(f.ReviewOpened)


def test_a_review_is_unaided_and_a_pass_confirms_the_lesson_and_spaces_the_next():
    student = after_one_lesson(model=True)
    first = student.state.mastery["a"].memory
    assert level(student) == "alone"
    student.come_back(days=5)
    assert (student.state.phase, student.state.exercise) == ("review", "a-review")
    for line in ("/hint", "help me", "/search print", "/read a", "/solution"):
        student.type(line)
        assert "are off" in student.heard and not student.asked(AskTutor | SearchNotes)
    assert "known slip" not in student.check(False, mistake=0).heard
    second = student.check().state.mastery["a"].memory
    assert (level(student), student.state.lesson) == ("confirmed", "b")
    assert second.due - second.last > first.due - first.last


def test_a_review_waits_for_the_gap_between_lessons():
    student = after_one_lesson().type("/skip").come_back(days=5)
    assert student.state.phase == "practice"
    assert student.finish_lesson().state.phase == "review"


def test_a_review_that_is_put_off_comes_back_tomorrow_with_its_draft():
    student = after_one_lesson().come_back(days=5).send(i.Edited("a-review", "half")).type("/skip")
    assert student.come_back().state.phase == "explaining"
    assert student.come_back(days=1).context.draft(student.state, student.state.exercise) == "half"


def test_a_second_review_starts_again_from_the_starter():
    student = after_one_lesson().come_back(days=5).send(i.Edited("a-review", "solved")).check().come_back(days=300)
    assert student.context.draft(student.state, student.state.exercise) == "# start a-review\n"


def test_a_deferred_exercise_comes_back_first_and_confirms_nothing():
    student = ScriptedStudent(COURSE).type("/skip", "/skip", "/hint", "/hint").check(False).check(False).check(False)
    student.type("/skip").finish_lesson()
    assert level(student) == "deferred"
    assert student.come_back(days=1).state.exercise == "a-1"
    assert level(student.check()) == "helped"


def test_a_long_absence_brings_a_few_reviews_at_a_time_and_more_on_request():
    student = after_one_lesson().finish_lesson().finish_lesson().come_back(days=90).check().check()
    assert student.state.lesson == "d"
    assert student.type("/review").state.phase == "review"


def test_a_lesson_learnt_under_a_clock_in_the_future_is_still_reviewed():
    student = ScriptedStudent(COURSE).come_back(days=4000).type("/skip").finish_lesson().come_back(days=-3995)
    assert student.state.phase == "review"
    assert student.type("/skip").come_back().state.phase == "explaining"
