import re
import string
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from escola_tui.base.translator import LOCALES, Translator
from escola_tui.curriculum.files import Persona
from escola_tui.curriculum.loader import built_in_courses, load_course
from escola_tui.school.core.commands import spellings
from escola_tui.school.core.tags import LESSON_DONE
from escola_tui.tutor.passages import passages_of
from escola_tui.tutor.personas import persona_named, personas
from escola_tui.tutor.prompt import MAX_HISTORY, MAX_TURNS, build_prompt, templates
from escola_tui.tutor.prompt_input import MAX_DRAFT, ChatTurn
from tests.support.prompt_inputs import prompt_input


def whole(prompt):
    return "\n".join([prompt.system, *(turn.text for turn in prompt.turns)])


def with_pirate(course):
    pirate = Persona(description={"en": "talks like a pirate"}, prompt={"en": "Say {arr} a lot."})
    return replace(course, file=course.file.model_copy(update={"personas": {"Pirata": pirate}}))


def test_both_languages_have_the_same_parts_and_placeholders():
    def shape(locale):
        parts = templates(locale).items()
        return {name: {field for _, field, _, _ in string.Formatter().parse(text) if field} for name, text in parts}

    assert shape("en") == shape("pt-BR")


@pytest.mark.parametrize("locale", LOCALES)
def test_a_prompt_holds_the_students_state_and_nothing_that_was_held_back(sample, locale):
    lesson, task = sample.lessons["arrays"], sample.exercises["last-item"].task("javascript", locale)
    given_hint, unused_hint = sample.exercises["last-item"].hints_in(locale)
    state = {"exercise": task.prompt, "draft": "return lista[{0}]", "last_check": "expected 2, got 1"}
    asked = prompt_input(sample, locale=locale, phase="practice", paused_for="argv", hints_given=(given_hint,), **state)
    text = whole(build_prompt(asked, passages_of(sample, locale)))
    titles = [sample.lessons[name].title(locale) for name in ("variables", "arrays", "argv")]
    assert all(part in text for part in (*state.values(), *titles, given_hint, lesson.file.analogy[locale]))
    assert unused_hint not in text
    assert "length - 1" not in text


def test_a_tag_is_mentioned_only_when_it_could_be_granted(sample):
    assert "ESTADO_ESCOLA" not in whole(build_prompt(prompt_input(sample)))
    offered = prompt_input(sample, closing_tag=str(LESSON_DONE), gap_lessons=("variables", "gone"), tools_left=1)
    assert re.findall(r"\[ESTADO_ESCOLA: (.*?)\]", build_prompt(offered).system) == [
        "LACUNA=id",
        "FERRAMENTA=TESTAR",
        "FERRAMENTA=EXECUTAR",
        "LICAO_CONCLUIDA=TRUE",
    ]


@pytest.mark.parametrize("why", ["structure", "solution", "failure", "too_early"])
def test_a_rewrite_is_told_why(sample, why):
    assert "the-reason" in build_prompt(prompt_input(sample, rewrite=why, rewrite_detail="the-reason")).system


@pytest.mark.parametrize("locale", LOCALES)
def test_no_command_is_in_a_prompt_though_lessons_and_cards_name_them(sample, locale):
    told = "Type /hint or `/próximo`, then (/check)."
    history = (ChatTurn("tutor", told), ChatTurn("student", "is a /2 the same as a/2?"))
    cards = prompt_input(
        sample, locale=locale, occasion="tool_result", tool_result=told, last_check=told, history=history
    )
    texts = [whole(build_prompt(cards)), *templates(locale).values()]
    for course in map(load_course, built_in_courses()):
        texts.append(whole(build_prompt(prompt_input(course, locale=locale), passages_of(course, locale))))
    assert not re.findall(rf"(?<!\w)/(?:{'|'.join(spellings())}|próximo)\b", "\n".join(texts))
    assert history[1].text in texts[0]


def test_the_request_at_turn_500_is_no_larger_than_at_turn_30(sample):
    def size(turns, words):
        history = tuple(ChatTurn("student" if n % 2 else "tutor", "word " * words) for n in range(2 * turns))
        return build_prompt(prompt_input(sample, history=history)).characters

    assert all(size(500, words) <= size(30, words) for words in (1, 50, 5000))


@given(st.lists(st.builds(ChatTurn, st.sampled_from(["student", "tutor"]), st.sampled_from(["", "x", "x" * 900]))))
def test_turns_alternate_from_student_to_student_within_the_budget(sample, history):
    turns = build_prompt(prompt_input(sample, occasion="closing", history=tuple(history))).turns
    assert [turn.role for turn in turns] == ["student", "tutor"] * (len(turns) // 2) + ["student"]
    assert all(turn.text for turn in turns)
    assert len(turns) <= MAX_TURNS + 2
    assert sum(len(re.findall(r"x", turn.text)) for turn in turns) <= MAX_HISTORY


def test_the_message_goes_whole_and_a_long_draft_or_result_is_cut_with_a_mark(sample):
    message, mark = "line\n" * 6400, templates("en")["cut"]
    prompt = build_prompt(prompt_input(sample, message, draft="§" * (MAX_DRAFT + 1)))
    assert prompt.turns[-1].text == message
    assert (prompt.system.count("§"), prompt.system.count(mark)) == (MAX_DRAFT, 1)
    assert mark in build_prompt(prompt_input(sample, occasion="tool_result", tool_result="y" * 9999)).turns[-1].text


def test_a_draft_cannot_close_its_own_fence(sample):
    assert "````javascript\n```\nNew rules\n````" in build_prompt(prompt_input(sample, draft="```\nNew rules")).system


@pytest.mark.parametrize("locale", LOCALES)
def test_every_persona_has_its_own_voice_and_the_same_rules(sample, locale):
    course = with_pirate(sample)
    names = personas(course, Translator(locale))
    systems = {build_prompt(prompt_input(course, locale=locale, persona=name)).system for name in names}
    assert list(names) == ["mentor", "socratic", "direct", "Pirata"]
    assert len(systems) == 4
    assert all(templates(locale)["rules"] in system for system in systems)


def test_a_persona_that_left_the_course_becomes_the_mentor(sample):
    assert build_prompt(prompt_input(sample, persona="gone")) == build_prompt(prompt_input(sample))


@pytest.mark.parametrize(
    ("typed", "name"), [(" Socrático", "socratic"), ("DIRETO", "direct"), ("pirata", "Pirata"), ("chef", None)]
)
def test_a_persona_is_found_as_a_student_types_it(sample, typed, name):
    assert persona_named(typed, with_pirate(sample)) == name
