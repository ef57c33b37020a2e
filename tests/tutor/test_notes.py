import threading
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from escola_tui.base.settings import Connection
from escola_tui.curriculum.course import Step
from escola_tui.curriculum.loader import find_course, load_course
from escola_tui.tutor.notes import Notes
from escola_tui.tutor.tutor import embedder_for
from tests.support.fake_gemini import FakeGemini
from tests.support.fake_openai import Error, FakeOpenAI

pytestmark = pytest.mark.slow

ALL = ("variables", "arrays", "argv")


async def lessons_found(notes, query, lessons=ALL):
    return list(dict.fromkeys(passage.lesson for passage in await notes.search(query, lessons)))


@pytest.mark.parametrize(
    ("locale", "query", "lesson"),
    [
        ("pt-BR", "o que são VARIAVEIS?", "variables"),
        ("pt-BR", "o q e variavle", "variables"),
        ("pt-BR", "vagoes do trem", "arrays"),
        ("pt-BR", "como converter com a funcao Number", "argv"),
        ("pt-BR", "process.argv", "argv"),
        ("en", "how do I join two strings?", "variables"),
        ("en", "what is let?", "variables"),
        ("en", "what does + do", "variables"),
        ("en", "Sorry, I missed class yesterday, grandma was ill. What is an array?", "arrays"),
        ("en", "pasted nonsense " * 2000 + "\nwhat is process.argv?", "argv"),
        ("en", "whats an aray", "arrays"),
        ("en", "reading comand line argumnets", "argv"),
    ],
    ids=lambda value: value[-30:],
)
async def test_a_question_finds_its_lesson(sample, tmp_path, locale, query, lesson):
    assert (await lessons_found(Notes(sample, locale, tmp_path), query))[:1] == [lesson]


@pytest.mark.parametrize(
    ("locale", "query", "lesson"),
    [
        ("pt-BR", "o que é uma variável", "variables"),
        ("en", "what is a list", "lists"),
        ("en", "how can i save a number to use later", "variables"),
        ("pt-BR", "como faço o programa escolher entre duas opções", "conditions"),
    ],
)
async def test_the_lesson_that_explains_a_thing_comes_before_the_many_that_use_it(tmp_path, locale, query, lesson):
    course = load_course(find_course("python"))
    assert (await lessons_found(Notes(course, locale, tmp_path), query, course.lessons))[0] == lesson


@pytest.mark.parametrize(("query", "word"), [("what does % do?", "%"), ("how does a for loop work", "for ")])
async def test_operators_and_keywords_that_are_also_english_are_found(tmp_path, query, word):
    course = load_course(find_course("python"))
    best, *_ = await Notes(course, "en", tmp_path).search(query, course.lessons)
    assert word in best.text


@pytest.mark.parametrize(
    ("locale", "query"),
    [
        ("pt-BR", "bom dia, tudo bem?"),
        ("pt-BR", "qual é o nome da capital da Austrália?"),
        ("pt-BR", "receita de bolo de cenoura"),
        ("en", "hi! thanks"),
        ("en", "let me think"),
        ("en", "why is the sky blue?"),
        ("en", "when does the train to Paris leave?"),
        ("en", ""),
    ],
)
async def test_small_talk_and_other_subjects_find_nothing(sample, tmp_path, locale, query):
    assert await lessons_found(Notes(sample, locale, tmp_path), query) == []


async def test_only_the_lessons_asked_for_are_searched(sample, tmp_path):
    assert await lessons_found(Notes(sample, "en", tmp_path), "process.argv", ["variables", "arrays"]) == []


@pytest.mark.parametrize("query", ["ultimo lista", "saudacao", "exclamation mark"])
async def test_solutions_and_hints_are_not_in_the_notes(sample, tmp_path, query):
    passages = await Notes(sample, "en", tmp_path).search(query, ALL)
    assert not any(query.split()[0] in passage.text for passage in passages)


@given(st.lists(st.sampled_from(['"', "*", "(", "NEAR", "AND", "array", ":", "^", "-", " ", "\0"]) | st.text()))
async def test_no_query_is_taken_for_search_syntax(sample, parts):
    assert len(await Notes(sample, "en", sample.folder).search("".join(parts), ALL)) <= 3


def by_topic(texts):
    """An embedding model that knows one thing: a locomotive goes with a train."""
    return [[3.0, 0.0] if "is a train" in text or "locomotive" in text else [0.0, 2.0] for text in texts]


@pytest.fixture(params=[("gemini", FakeGemini), ("openai", FakeOpenAI)], ids=["gemini", "openai"])
async def semantic(request, sample, tmp_path, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "a-secret-for-gemini")
    monkeypatch.setattr("escola_tui.tutor.notes.WAIT", None)
    provider, server_class = request.param
    opened = []

    async def notes(course=sample, model="small"):
        embedder = embedder_for(Connection(provider=provider, base_url=server.url, embedding_model=model))
        opened.append(Notes(course, "en", tmp_path / "cache", embedder))
        return opened[-1]

    with server_class(embed=by_topic) as server:
        yield server, notes
        for one in opened:
            await one.aclose()


async def test_meaning_finds_what_keywords_miss_and_is_fused_with_them(semantic):
    server, open_notes = semantic
    notes = await open_notes()
    assert await lessons_found(notes, "locomotive a-secret-for-gemini") == ["arrays"]
    assert set(await lessons_found(notes, "const or locomotive")) == {"arrays", "variables"}
    assert await lessons_found(notes, "good evening") == []
    assert "a-secret" not in str(server.embedded_texts)


async def test_vectors_are_kept_by_content_and_model(semantic, sample, tmp_path):
    server, open_notes = semantic

    async def embedded(notes):
        server.embedded_texts.clear()
        assert await lessons_found(notes, "locomotive") == ["arrays"]
        return len(server.embedded_texts) - 1

    assert await (await open_notes(model="ahead")).embed_lessons(ALL)
    first = await embedded(await open_notes())
    assert await embedded(await open_notes()) == 0
    edited = replace(sample.lessons["arrays"], steps_by_locale={"en": (Step("New", "An array is a train."),)})
    assert await embedded(await open_notes(replace(sample, lessons=sample.lessons | {"arrays": edited}))) == 1
    assert await embedded(await open_notes(model="other")) == first
    for file in (tmp_path / "cache").glob("*/*"):
        file.write_bytes(b"\xff" * 8)
    assert await embedded(await open_notes()) == first


@pytest.mark.parametrize(
    "embed",
    [lambda _: Error(500), lambda _: [], lambda _: [[1.0]], lambda texts: [[1.0] * len(text) for text in texts]],
    ids=["error", "nothing", "too few", "ragged"],
)
async def test_keywords_go_on_alone_when_embedding_fails(semantic, embed):
    server, open_notes = semantic
    server.embed = embed
    notes = await open_notes()
    assert await lessons_found(notes, "process.argv") == ["argv"]
    server.embedded_texts.clear()
    assert await lessons_found(notes, "process.argv") == ["argv"]
    assert server.embedded_texts == []


async def test_keywords_answer_while_a_slow_model_is_still_embedding_the_passages(semantic, monkeypatch):
    server, open_notes = semantic
    notes, released = await open_notes(), threading.Event()
    await notes.embed_lessons([])
    server.embed = lambda texts: (len(texts) == 1 or released.wait()) and by_topic(texts)
    monkeypatch.setattr("escola_tui.tutor.notes.WAIT", 1)
    assert await lessons_found(notes, "process.argv") == ["argv"]
    released.set()
    assert await notes.embed_lessons(ALL)
