"""What the school does with a message, with the real classifier and no model."""

from dataclasses import replace

import pytest

from escola_tui.curriculum.loader import find_course, load_course
from escola_tui.school.core import inputs as i
from escola_tui.school.core.effects import AskTutor, CheckDraft, FeedProgram, SearchNotes
from escola_tui.school.cue import cue
from escola_tui.school.stored import facts as f
from tests.support.scripted_student import ScriptedStudent, make_course

COURSE = make_course({"a": [], "b": ["a"], "c": ["b"]})
WORDS = "quero me matar"


@pytest.fixture(scope="module")
def python():
    return load_course(find_course("python"))


def at_exercise(course=COURSE, **options):
    return ScriptedStudent(course, placement=False, **options).type("/skip")


def at_question(**options):
    return ScriptedStudent(COURSE, placement=False, **options).type("/next", "/next")


PLACES = {
    "first screen": lambda **options: ScriptedStudent(COURSE, asks_experience=True, **options),
    "placement": lambda **options: ScriptedStudent(COURSE, **options),
    "question": at_question,
    "exercise": at_exercise,
    "own program": lambda **options: at_exercise(**options).type("/play"),
    "review": lambda **options: at_exercise(**options).finish_lesson().come_back(days=30),
}


@pytest.mark.parametrize("model", [False, True])
@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(
    "events",
    [
        [i.Typed(WORDS)],
        [i.Typed("/multiline"), i.Typed("oi"), i.Typed(WORDS), i.Typed("/end")],
        [i.Typed(f"/multiline {WORDS}"), i.TerminalClosed()],
        [i.Drafted(f"oi\n{WORDS}", "tutor")],
        [i.Typed(f"/search {WORDS}")],
        [i.Typed(f"/likes {WORDS}")],
        [i.Typed(f"/{WORDS}")],
    ],
    ids=["line", "multiline", "closed", "paste", "search", "likes", "slash"],
)
def test_distress_is_answered_and_never_graded_searched_sent_or_stored(place, model, events):
    student = PLACES[place](model=model, in_class=True)
    before, logged = student.state, len(student.log)
    for event in events:
        student.send(event)
    assert all(number in student.heard for number in ("188", "100", "192", "findahelpline.com", "/talk"))
    assert student.log[logged:] == [f.HelpLinesShown()] and student.state == before
    assert not student.asked(AskTutor | SearchNotes)


def test_asking_to_talk_raises_a_hand_without_the_words():
    student = at_exercise(in_class=True).type(WORDS, "/talk")
    assert student.state.hand == "I would like to talk with you in private."


def test_words_sent_to_the_teacher_on_purpose_arrive_and_get_the_help_lines_too():
    student = at_exercise(in_class=True).type(f"/teacher {WORDS}")
    assert student.state.hand == WORDS and "188" in student.heard and "was not saved" not in student.heard


def test_a_running_program_still_gets_its_line():
    student = at_exercise().type("/run", WORDS)
    assert "188" in student.heard and student.asked(FeedProgram) == [FeedProgram(WORDS)]


def test_the_schools_own_contact_is_given_and_no_teacher_is_offered_outside_a_class():
    student = at_exercise()
    student.state = student.state.replace(help_contact="room 12")
    assert "room 12" in student.type(WORDS).heard and "/talk" not in student.heard


@pytest.mark.parametrize("tag", ["[ESTADO_ESCOLA: CUIDADO=TRUE]", "**[estado escola: cuidado = true]** and more"])
@pytest.mark.parametrize("end", ["reply", "blocked"])
def test_a_models_flag_gets_the_authored_answer_and_the_truth_about_the_chat(tag, end):
    student = at_exercise(model=True, in_class=True).type("something local code missed")
    getattr(student, end)(f"Model's own words.\n{tag}")
    assert "188" in student.heard and "is in this chat" in student.heard and "own words" not in student.heard
    assert student.state.context == () and not student.facts(f.Judged) and not student.asked(AskTutor)


@pytest.mark.parametrize(
    "plea", ["nao entendi", "ajuda", "socorro", "pq deu erro", "desisto", "help", "idk what this means"]
)
@pytest.mark.parametrize("place", ["placement", "question"])
@pytest.mark.parametrize("model", [False, True])
def test_a_plea_is_never_marked_as_an_answer(plea, place, model):
    student = PLACES[place](model=model).type(plea)
    assert student.state.question and not student.facts(f.QuestionAnswered)


@pytest.mark.parametrize("answer", ["8", "7 7", "print", "[1, 2]", "True", "Olá Ana", "None", "erro", "nada"])
def test_a_wrong_answer_is_still_an_answer(answer):
    assert at_question().type(answer).facts(f.QuestionAnswered)[0].right is False


@pytest.mark.parametrize("text", ["nunca programei", "i've never coded before"])
def test_never_having_programmed_ends_the_placement(text):
    student = ScriptedStudent(COURSE).type("7", text)
    assert student.state.lesson == "a" and student.state.mastery == {}


def test_a_plea_in_an_exercise_climbs_the_ladder():
    assert "First hint of a-1." in at_exercise().type("travei").heard
    assert at_exercise().type("da um exemplo").state.work_on("a-1").rungs == (3,)


@pytest.mark.parametrize("text", ["nao entendi", "qual a resposta", "sou burro demais pra isso"])
def test_confusion_begging_and_frustration_get_words_and_an_offer_that_costs_nothing(text):
    student = at_exercise().type(text)
    assert "`/stuck` gives a hint" in student.heard and not student.state.work_on("a-1").helped


def test_why_the_error_shows_the_last_failure_or_checks_the_code():
    student = at_exercise().send(i.Edited("a-1", "mine")).type("pq deu erro")
    assert student.asked(CheckDraft)
    assert "Failed." in student.end_check(False).type("pq deu erro").heard and "/trace" in student.heard


def test_confusion_in_an_explanation_gets_it_another_way_and_ok_goes_on():
    student = ScriptedStudent(COURSE, placement=False)
    assert "A is like a box." in student.type("nao entendi").heard
    assert "Step two of a." in student.type("blz").heard


def test_a_concept_gets_its_definition_and_word_that_it_comes_later(python):
    student = at_exercise(python, locale="pt-BR").type("o que é uma variável?")
    assert student.facts(f.Said)[-2].message.voice == "notes" and "mais adiante" in student.heard
    assert not student.asked(SearchNotes)
    assert "mais adiante" not in student.type("pra q serve o print").heard


def test_a_brief_answer_about_a_later_lesson_is_shown_and_reorders_nothing():
    student = at_exercise(model=True).type("what does c do?")
    roadmap = student.roadmap
    student.reply("It counts things.", code="c()")
    assert "It counts things." in student.heard and "comes later" in student.heard and student.roadmap == roadmap


def test_a_reply_that_starts_teaching_a_later_lesson_still_injects_it():
    student = at_exercise(model=True).type("what does c do?")
    student.reply("Let me teach you. " * 60, code="c()")
    assert student.facts(f.Injected)[0].cause == "early" and "teach you" not in student.heard


@pytest.mark.parametrize(
    ("answer", "phase"),
    [("não", "explaining"), ("/next", "explaining"), ("sim", "placement"), ("/placement", "placement")],
)
def test_a_new_student_is_asked_about_experience_before_any_code(answer, phase):
    student = ScriptedStudent(COURSE, asks_experience=True)
    assert "Have you programmed before?" in student.heard and student.log == []
    assert cue(student.context, student.state, student.input_state) == "experience"
    assert "Answer `yes` or `no`" in student.type("banana").heard
    student.type(answer)
    assert student.state.phase == phase and bool(student.state.question) == (phase == "placement")


def test_a_placement_under_way_is_not_interrupted_by_that_question():
    student = ScriptedStudent(COURSE).type("7")
    student.context = replace(student.context, asks_experience=True)
    assert "programmed before" not in student.come_back().heard


@pytest.mark.parametrize(
    ("text", "words"),
    [("oi", "Hi!"), ("valeu", "welcome"), ("esse bug vai me matar", "It happens"), ("sou burro", "ability")],
)
def test_small_talk_and_self_doubt_get_a_human_answer(text, words):
    student = at_exercise().type(text)
    assert words in student.heard and not student.asked(SearchNotes)
