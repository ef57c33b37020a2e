from dataclasses import replace

import pytest

from escola_tui.curriculum.files import Unit
from escola_tui.curriculum.loader import find_course, load_course
from escola_tui.school.core import inputs as i
from escola_tui.school.core.effects import AskTutor, CancelJob, CheckDraft, FeedProgram, Present, RunCode, SearchNotes
from escola_tui.school.core.tags import EXPLANATION_DONE, LESSON_DONE, PLACEMENT_DONE
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.card import Card
from tests.support.scripted_student import ScriptedStudent, make_course

COURSE = make_course({"a": [], "b": ["a"]})


def in_practice(**options):
    return ScriptedStudent(COURSE, **options).type("/skip", "/skip")


def test_a_newcomer_starts_in_the_placement_and_one_command_leaves_it(sample):
    student = ScriptedStudent(sample)
    assert student.state.phase == "placement"
    assert "What does this code print?" in student.heard
    student.type("/never")
    assert (student.state.phase, student.state.lesson) == ("explaining", "variables")


def test_right_answers_place_lessons_which_can_be_reopened():
    student = ScriptedStudent(COURSE)
    while student.state.phase == "placement":
        student.type("7")
    assert student.roadmap == [("a", "placed", None), ("b", "placed", None)]
    student.type("/goto a")
    assert ("a", "current", None) in student.roadmap
    assert student.finish_lesson().roadmap == [("a", "done", None), ("b", "placed", None)]


def test_the_placement_resumes_at_the_same_question():
    student = ScriptedStudent(make_course({"a": [], "b": ["a"], "c": ["b"], "d": ["c"]})).type("7")
    asked = student.state.question
    assert asked and student.come_back(days=3).state.question == asked


def test_a_class_may_turn_the_placement_off():
    assert ScriptedStudent(COURSE, placement=False).state.lesson == "a"


def test_with_no_model_steps_and_questions_lead_to_the_exercise_through_the_tag():
    student = ScriptedStudent(COURSE).type("/skip", "/next")
    assert "Step two of a" in student.heard
    assert "needs an answer" in student.type("/next", "/next").heard
    assert "Not quite" in student.type("8").heard
    assert student.state.exercise == "a-1"
    assert student.facts(f.TagDecided) == [f.TagDecided(tag=str(EXPLANATION_DONE), by="school")]


def test_an_answer_wrong_only_in_its_capitals_is_told_so():
    student = ScriptedStudent(load_course(find_course("python"))).type("/never", "/next", "/next", "/next")
    expected = student.context.course.lessons["print"].file.questions[0].answer["en"]
    assert "capitals" in student.type(expected.lower()).heard
    assert student.facts(f.QuestionAnswered)[-1].right is False


@pytest.mark.parametrize(
    ("fault", "advice", "shown"),
    [
        ("wrong_output", "The last line is missing.", "A known slip."),
        ("wrong_output", "Only the spaces differ. Here each · is a space.", "A known slip. Here each · is a space."),
        ("error:KeyError", "The key is not there.", "The key is not there.\nA known slip."),
    ],
)
def test_a_known_mistake_replaces_the_advice_that_would_only_repeat_it(fault, advice, shown):
    student = in_practice().type("/check")
    card = Card(ok=False, headline="Failed.", advice=advice)
    student.send(i.CheckEnded(student.input_state.ticket, "a-1", "print('oops')", False, card, fault, 0))
    assert student.state.last_check.advice == shown


def test_asking_is_never_answering_and_a_lone_question_mark_is_not_knowing():
    student = ScriptedStudent(COURSE, model=True).type("/skip", "/next", "/next", "is it 7?")
    assert student.asked(AskTutor) and not student.facts(f.QuestionAnswered)
    student.type("?")
    assert [fact.right for fact in student.facts(f.QuestionAnswered)] == [None]


@pytest.mark.parametrize(
    ("lines", "tag", "refusal"),
    [
        ([], PLACEMENT_DONE, "no_evidence"),
        ([], LESSON_DONE, "wrong_phase"),
        (["/skip"], EXPLANATION_DONE, "no_evidence"),
        (["/skip"], "[ESTADO_ESCOLA: FERRAMENTA=TESTAR]", "wrong_phase"),
        (["/skip", "/skip"], LESSON_DONE, "no_evidence"),
        (["/skip", "/skip"], "[ESTADO_ESCOLA: LACUNA=b]", "not_a_prerequisite"),
        (["/skip", "/skip"], "[ESTADO_ESCOLA: FERRAMENTA=APAGAR]", "unknown_tool"),
        (["/skip", "/skip"], "[ESTADO_ESCOLA: LICAO_CONCLUDE=TRUE]", "malformed"),
    ],
)
def test_a_refused_tag_moves_nothing_and_its_prose_is_still_shown(lines, tag, refusal):
    student = ScriptedStudent(COURSE, model=True).type(*lines, "done?")
    before = student.state.phase, student.state.lesson
    student.reply(f"Well done.\n{tag}")
    assert (student.state.phase, student.state.lesson) == before
    assert student.refusals == [refusal]
    assert "Well done." in student.heard and "ESTADO" not in student.heard


def test_a_pass_ends_no_lesson_until_the_closing_turn_or_next_issues_the_tag():
    by_model, by_next = (in_practice(model=True).check().check() for _ in range(2))
    assert by_model.state.lesson == "a"
    assert [job.request.occasion for job in by_model.asked(AskTutor)] == ["closing"]
    assert by_model.reply(f"Good.\n{LESSON_DONE}").state.lesson == "b"
    assert by_next.reply("Lesson complete!").state.lesson == "a"
    assert by_next.type("/next").state.lesson == "b"


def test_a_tag_that_the_student_types_does_nothing():
    student = in_practice(model=True).check().check().reply("Good.").type(str(LESSON_DONE))
    assert student.state.lesson == "a"


def test_next_says_what_is_missing():
    assert "2 exercises" in in_practice().type("/next").heard


def test_deferring_takes_all_hints_and_three_failed_checks_and_is_no_pass():
    student = in_practice().check(False).check(False).type("/hint", "/skip")
    assert "1 hint" in student.heard and "1 check" in student.heard
    student.type("/hint").check(False).type("/skip")
    assert student.state.exercise == "a-2"
    assert student.state.work_on("a-1").outcome == "deferred"


def test_the_record_tells_alone_from_helped():
    student = in_practice(model=True).check().type("how?").reply("Think.").check()
    assert [fact.how for fact in student.facts(f.Passed)] == ["alone", "helped"]


def test_a_solution_is_shown_only_for_what_was_passed():
    student = in_practice()
    assert "secret" not in student.type("/solution").heard
    assert "secret a-1" in student.check().type("/solution").heard


def test_a_blocked_reply_is_rewritten_once_and_then_a_hint_stands_in():
    student = in_practice(model=True).type("tell me").blocked()
    assert [job.request.rewrite for job in student.asked(AskTutor)] == ["solution"]
    student.blocked()
    assert "First hint of a-1" in student.heard and not student.asked(AskTutor)
    assert all("the solution" not in remark.text for remark in student.state.context)


def test_a_turn_has_at_most_two_tools():
    call = "[ESTADO_ESCOLA: FERRAMENTA=TESTAR]"
    student = in_practice(model=True).type("test it")
    for used in (1, 2):
        assert student.reply(call).asked(CheckDraft)
        assert student.end_check(False).asked(AskTutor)[0].request.tool_results == ("Failed.",) * used
    assert not student.reply(f"Again.\n{call}").asked(CheckDraft)
    assert student.refusals == ["too_many_tools"]
    assert student.state.work_on("a-1").failed == 0


def test_a_late_reply_never_lands_in_another_lesson():
    student = in_practice(model=True).check().check()
    ticket = student.input_state.ticket
    assert student.type("/next").asked(CancelJob)
    assert "late" not in student.reply("late", ticket=ticket).heard


def test_drafting_cancels_the_reply_keeps_its_message_and_takes_no_command():
    student = in_practice(model=True).type("first", "/multiline")
    assert student.asked(CancelJob)
    assert not student.type("/check").effects
    assert student.type("/cancel", "/retry").asked(AskTutor)
    student.type("/multiline", "a", "/hint", "", "  b", "/fim")
    assert [remark.text for remark in student.state.context] == ["first", "a\n/hint\n\n  b"]


def test_text_over_the_limit_is_refused_and_its_remaining_lines_are_not_obeyed():
    student = in_practice().type("/code", "x" * 300_000)
    assert "256 KB" in student.heard
    student.type("/hint", "/end")
    assert not student.facts(f.DraftSaved) and not student.facts(f.HintGiven)


def test_a_message_too_long_for_a_prompt_is_cut_aloud():
    assert "32000 of its 40000" in in_practice(model=True).type("x" * 40_000).heard


@pytest.mark.parametrize(("line", "meant"), [("/hnit", "/hint"), ("/verifcar", "/verificar"), ("/zzzzzz", "/help")])
def test_an_unknown_command_gets_a_suggestion_and_no_request(line, meant):
    student = in_practice(model=True).type(line)
    assert meant in student.heard and not student.asked(AskTutor)


@pytest.mark.parametrize(("full_screen", "check", "hint"), [(True, "`F8`", "`F3`"), (False, "`/check`", "`/hint`")])
def test_the_school_names_a_key_where_the_student_has_one(full_screen, check, hint):
    student = in_practice(full_screen=full_screen)
    assert check in student.type("/next").heard
    assert hint in student.type("/solution").heard
    assert "`/check`" in student.type("/chekc").heard


@pytest.mark.parametrize("line", ["// why?", "/* why */"])
def test_a_comment_is_code_and_not_a_command(line):
    assert in_practice(model=True).type(line).asked(AskTutor)


@pytest.mark.parametrize("line", ["/ajuda", "/HELP", "  /help  ", "?"])
def test_commands_forgive_case_spaces_and_language(line):
    assert in_practice().type(line).asked(Present) == [Present("help")]


def test_persona_keeps_the_history_and_reset_keeps_the_progress():
    student = in_practice(model=True).check().type("why?").reply("Because.").type("/persona socrático")
    assert (student.state.persona, len(student.state.context)) == ("socratic", 2)
    student.type("/reset")
    assert student.state.context == () and student.state.work_on("a-1").passed
    assert student.state.shown == ("Because.",)


def test_a_running_program_gets_the_typed_lines_and_its_arguments():
    student = in_practice().type('/run 2 "a b" C:\\x')
    assert student.asked(RunCode)[0].argv == ("2", "a b", "C:\\x")
    assert student.type("/").effects == (FeedProgram("/"),)
    assert student.type("/end").effects == (FeedProgram(None),)
    assert student.send(i.Escaped()).asked(CancelJob)


def test_over_the_daily_cap_the_notes_answer_until_tomorrow():
    student = in_practice(model=True, daily_cap=10).type("one").reply("Yes.").type("two")
    assert student.asked(SearchNotes) and "limit" in student.heard
    assert student.come_back(days=1).type("three").asked(AskTutor)


def test_the_course_ends_once():
    student = ScriptedStudent(COURSE).type("/skip").finish_lesson().finish_lesson()
    assert student.state.phase == "finished" and "Exercises passed alone: 4" in student.heard
    assert len(student.come_back().facts(f.CourseFinished)) == 1
    assert student.type("/read a").asked(Present) == [Present("lesson", "a")]


def test_what_follows_code_on_its_line_is_the_drafts_first_line():
    assert in_practice().type("/code print(1)", "print(2)", "/end").state.work_on("a-1").draft == "print(1)\nprint(2)\n"


def test_a_reply_or_a_check_that_gives_way_to_the_other_says_so():
    student = in_practice(model=True)
    assert "Reply cancelled" in student.type("why?", "/check").heard
    assert "check was stopped" in student.type("why?").heard


def test_an_unanswered_message_is_not_offered_again_in_another_lesson():
    student = ScriptedStudent(make_course({"a": [], "z": []}), model=True).type("/skip", "why?").send(i.Escaped())
    assert student.come_back().input_state.retry
    assert student.type("/goto z").come_back().input_state.retry is None


def test_the_end_of_a_unit_is_marked_by_what_the_student_can_build():
    course = make_course({"a": [], "b": ["a"], "c": ["b"]})
    unit = Unit(id="one", title={"en": "One"}, lessons=("a", "b"), can_build={"en": "You can now build a quiz."})
    student = ScriptedStudent(replace(course, file=course.file.replace(units=(unit,))), placement=False)
    heard = [student.finish_lesson().heard for _ in range(3)]
    assert ["You can now build a quiz." in words for words in heard] == [False, True, False]
    assert "You solved 4 exercises!" in heard[1]
