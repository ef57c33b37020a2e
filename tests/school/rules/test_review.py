from escola_tui.school import progress
from escola_tui.school.core import inputs as i
from escola_tui.school.core.effects import AskTutor, SearchNotes
from escola_tui.school.stored import facts as f
from tests.support.scripted_student import Pupil, make_course

COURSE = make_course({name: [] for name in "abcde"})


def after_one_lesson(**options):
    return Pupil(COURSE, **options).type("/skip").finish_lesson()


def level(pupil, lesson="a"):
    return progress.level(pupil.setting.course, pupil.state, lesson)


def test_no_review_falls_due_on_the_day_a_lesson_was_learnt():
    assert not after_one_lesson().finish_lesson().come_back().facts(f.ReviewOpened)


def test_a_review_is_unaided_and_a_pass_confirms_the_lesson_and_spaces_the_next():
    pupil = after_one_lesson(model=True)
    first = pupil.state.mastery["a"].memory
    assert level(pupil) == "alone"
    pupil.come_back(days=5)
    assert (pupil.state.phase, pupil.state.exercise) == ("review", "a-review")
    for line in ("/hint", "help me", "/search print", "/read a", "/solution"):
        pupil.type(line)
        assert "are off" in pupil.heard and not pupil.asked(AskTutor | SearchNotes)
    assert "known slip" not in pupil.check(False, mistake=0).heard
    second = pupil.check().state.mastery["a"].memory
    assert (level(pupil), pupil.state.lesson) == ("confirmed", "b")
    assert second.due - second.last > first.due - first.last


def test_a_review_waits_for_the_gap_between_lessons():
    pupil = after_one_lesson().type("/skip").come_back(days=5)
    assert pupil.state.phase == "practice"
    assert pupil.finish_lesson().state.phase == "review"


def test_a_review_that_is_put_off_comes_back_tomorrow_with_its_draft():
    pupil = after_one_lesson().come_back(days=5).send(i.Edited("a-review", "half")).type("/skip")
    assert pupil.come_back().state.phase == "explaining"
    assert pupil.come_back(days=1).setting.draft(pupil.state, pupil.state.exercise) == "half"


def test_a_second_review_starts_again_from_the_starter():
    pupil = after_one_lesson().come_back(days=5).send(i.Edited("a-review", "solved")).check().come_back(days=300)
    assert pupil.setting.draft(pupil.state, pupil.state.exercise) == "# start a-review\n"


def test_a_deferred_exercise_comes_back_first_and_confirms_nothing():
    pupil = Pupil(COURSE).type("/skip", "/skip", "/hint", "/hint").check(False).check(False).check(False)
    pupil.type("/skip").finish_lesson()
    assert level(pupil) == "deferred"
    assert pupil.come_back(days=1).state.exercise == "a-1"
    assert level(pupil.check()) == "helped"


def test_a_long_absence_brings_a_few_reviews_at_a_time_and_more_on_request():
    pupil = after_one_lesson().finish_lesson().finish_lesson().come_back(days=90).check().check()
    assert pupil.state.lesson == "d"
    assert pupil.type("/review").state.phase == "review"


def test_a_lesson_learnt_under_a_clock_in_the_future_is_still_reviewed():
    pupil = Pupil(COURSE).come_back(days=4000).type("/skip").finish_lesson().come_back(days=-3995)
    assert pupil.state.phase == "review"
    assert pupil.type("/skip").come_back().state.phase == "explaining"
