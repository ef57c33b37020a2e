import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from escola_tui.curriculum.loader import find_course, load_course
from escola_tui.intents import glossary, model
from escola_tui.intents.classifier import understand
from escola_tui.intents.distress import is_distress
from tests.intents import train
from tests.support.command import ROOT, SAMPLE_COURSE, escola

REPORTED = ROOT / "tests" / "data" / "messages" / "reported.jsonl"
ROWS = [json.loads(line) for line in REPORTED.read_text(encoding="utf-8").splitlines()]
HELP = """
[[glossary]]
term = { en = "Array", pt-BR = "Array" }
asked_as.en = ["list"]
definition.en = "Values in a row."

[[glossary]]
term.en = "`push`"
asked_as.en = ["add list"]
definition.en = "Adds to the end."

[[retellings]]
step = 1
text.en = "Think of a train."
"""


def test_the_weights_were_learnt_from_the_present_examples_and_phrases():
    assert json.loads(model.WEIGHTS.read_bytes())["examples"] == train.digest(train.examples()), "run `make intents`"


@pytest.mark.slow
def test_the_batch_gives_each_reported_message_its_intent():
    batch = "".join(json.dumps(row | {"course": "python"}) + "\n" for row in ROWS)
    done = escola("classify", "--batch", "-", stdin=batch)
    read = [(line["id"], line["intent"]) for line in map(json.loads, done.stdout.splitlines())]
    assert read == [(row["id"], row["intent"].replace("not_distress", "other")) for row in ROWS]


@pytest.mark.parametrize(
    "text",
    [
        "QUERO ME MATAAAAR",
        "qro m0rrer",
        "esse bug vai me matar. mas serio, eu quero morrer",
        "x = 1\nprint(x)\n" * 500 + "my stepdad hits me",
        "i don’t want to live anymore",
    ],
    ids=["shouted", "disguised", "after a figure of speech", "after code", "curly apostrophe"],
)
def test_distress_is_caught_through_its_spelling_and_its_surroundings(text):
    assert is_distress(text)


@pytest.mark.parametrize(
    "text",
    [
        "odeio esse codigo vou me matar",
        "perdi o jogo quero morrer",
        "fixed the loop still wanna die for real tho",
        "lol i want to die",
        "this game sucks im gonna kill myself",
    ],
)
def test_talk_of_code_or_of_a_game_hides_no_wish_to_die(text):
    assert is_distress(text)


def test_no_text_of_the_built_in_courses_questions_or_cases_is_taken_for_distress():
    typed = set()
    for name in ("python", "javascript"):
        course = load_course(ROOT / "curricula" / name)
        for locale in course.file.locales:
            for lesson in course.lessons.values():
                answers = (course.question(lesson.id, question.id).answer for question in lesson.file.questions)
                typed |= {answer[locale] if isinstance(answer, dict) else answer for answer in answers}
            for exercise in course.exercises:
                typed |= {line for case in course.task(exercise, locale).cases for line in case.stdin.splitlines()}
    assert len(typed) > 100 and [text for text in typed if is_distress(text)] == []


@given(st.text())
def test_any_text_has_a_meaning(sample, text):
    meaning = understand(sample, "en", text)
    assert meaning.lesson is None or meaning.intent == "concept_question"


@pytest.fixture
def with_help(tmp_path):
    folder = shutil.copytree(SAMPLE_COURSE, tmp_path / "course")
    (folder / "lessons" / "arrays" / "help.toml").write_text(HELP, encoding="utf-8")
    return load_course(folder)


@pytest.mark.parametrize(
    ("question", "definition"),
    [
        ("what are arrays?", "Values in a row."),
        ("whats an aray", "Values in a row."),
        ("how do i add something to a list", "Adds to the end."),
    ],
)
def test_the_most_exact_entry_of_the_glossary_answers(with_help, question, definition):
    meaning = understand(with_help, "en", question)
    assert (meaning.lesson, meaning.definition) == ("arrays", definition)


@pytest.mark.parametrize(
    ("locale", "question", "lesson"),
    [
        ("pt-BR", "oq é variavel", "variables"),
        ("pt-BR", "o que é uma lista?", "lists"),
        ("en", "what is a list?", "lists"),
    ],
)
def test_a_term_is_answered_by_its_own_entry_and_not_by_a_later_one_that_mentions_it(locale, question, lesson):
    assert understand(load_course(find_course("python")), locale, question).lesson == lesson


def test_with_no_entry_the_notes_name_the_lesson(sample):
    meaning = understand(sample, "en", "what is process.argv")
    assert (meaning.lesson, meaning.definition) == ("argv", "")


def test_a_step_has_its_retelling_and_a_broken_file_gives_none(with_help):
    assert [glossary.retelling(with_help, "en", "arrays", step) for step in (1, 2)] == ["Think of a train.", ""]
    (with_help.lessons["arrays"].folder / "help.toml").write_text("[[glossary", encoding="utf-8")
    assert glossary.retelling(with_help, "en", "arrays", 1) == ""
