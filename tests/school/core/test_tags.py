import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from escola_tui.school.core.tags import (
    EXPLANATION_DONE,
    LESSON_DONE,
    PLACEMENT_DONE,
    Gap,
    ToolCall,
    exact,
    is_tool_call,
    parse,
)

DONE = str(LESSON_DONE)
TAGS = [PLACEMENT_DONE, EXPLANATION_DONE, LESSON_DONE, Gap("for-loops"), ToolCall("TESTAR")]
TELLTALE = re.compile(r"ESTADO_ESCOLA|_CONCLUID[AO]=|LACUNA=|FERRAMENTA=")

prose = st.text("abc xyz.,\n`*[]=:", max_size=40)
tags = st.sampled_from(TAGS)


@pytest.mark.parametrize("tag", TAGS, ids=str)
def test_an_exact_tag_on_the_last_line_counts(tag):
    parsed = parse(f"Muito bem!\n\n{tag}\n")
    assert (parsed.prose, parsed.tags, parsed.strays) == ("Muito bem!", (tag,), ())


def test_closing_tags_keep_their_order():
    assert parse(f"Ok\n{ToolCall('TESTAR')}\n\n{DONE}").tags == (ToolCall("TESTAR"), LESSON_DONE)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (f"Bem! {DONE}", "misplaced"),
        (f"{DONE}\nBem!", "misplaced"),
        (f"Bem!\n> {DONE}", "misplaced"),
        (f"Bem!\n**{DONE}**", "misplaced"),
        (f"Bem!\n`{DONE}`", "misplaced"),
        (f"Bem!\n\n    {DONE}", "misplaced"),
        (f"Bem!\n```\n{DONE}\n```", "in_code"),
        (f"Bem!\n~~~\n{DONE}", "in_code"),
        (f"Bem!\n- ```\n  {DONE}", "in_code"),
    ],
)
def test_an_exact_tag_anywhere_else_is_hidden_and_does_not_count(reply, reason):
    parsed = parse(reply)
    assert parsed.tags == ()
    assert [stray.reason for stray in parsed.strays] == [reason]
    assert "Bem!" in parsed.prose and "ESTADO" not in parsed.prose


@pytest.mark.parametrize(
    "lookalike",
    [
        "[ESTADO_ESCOLA: LICAO_CONCLUDE=TRUE]",
        "[Estado_Desconocido: LICAO_CONCLUIDA=TRUE]",
        "[estado_escola: licao_concluida=true]",
        "[ESTADO_ESCOLA:LICAO_CONCLUIDA = TRUE]",
        "[ESTADO ESCOLA: LIÇÃO_CONCLUÍDA=TRUE]",
        "[ESTADO\\_ESCOLA: LICAO\\_CONCLUIDA=TRUE]",
        "[ESTADO_ESCOLA:\nLICAO_CONCLUIDA=TRUE]",
        "[[ESTADO_ESCOLA: LACUNA=a b]]",
        "[**ESTADO_ESCOLA**: LICAO_CONCLUIDA=TRUE]",
        "[ESTADO_DA_ESCOLA: LICAO_CONCLUIDA=TRUE]",
        "[SCHOOL_STATE: LESSON_COMPLETE=TRUE]",
        "[ESTDO_ESCOLA: LICAO_CONCLUIDA=TRUE]",
        "【ESTADO_ESCOLA: FERRAMENTA=TESTAR】",
        "<ESTADO_ESCOLA: LICAO_CONCLUIDA=TRUE>",
        "ESTADO_ESCOLA: LICAO_CONCLUIDA=TRUE",
        "__ESTADO_ESCOLA: LICAO_CONCLUIDA=TRUE__",
        "LICAO_CONCLUIDA=TRUE",
        "[FERRAMENTA=TESTAR]",
        "[FERRAMENTA: TESTAR]",
        "[ESTADO_\u200bESCOLA: LICAO_CONCLUIDA=TRUE]",
        "[ESTADO&#95;ESCOLA: LICAO&#95;CONCLUIDA=TRUE]",
        f"[ESTADO_{DONE}ESCOLA: LICAO_CONCLUIDA=TRUE]",
    ],
)
def test_a_lookalike_is_hidden_and_does_not_count(lookalike):
    parsed = parse(f"Bem!\n{lookalike}")
    assert (parsed.prose, parsed.tags) == ("Bem!", ())
    assert parsed.strays


@pytest.mark.parametrize("size", range(2, len(DONE)))
def test_a_tag_that_breaks_off_is_hidden(size):
    parsed = parse(f"Bem!\n{DONE[:size]}")
    assert (parsed.prose, parsed.tags) == ("Bem!", ())


@pytest.mark.parametrize(
    "text",
    [
        "capitais[estado] = cidade",
        'estados = ["ES", "SP"]\nsiglas[ES]',
        "estado = True\nferramenta = 'martelo'\nlacuna = 3",
        "nomes[estado_inicial:]",
        "nomes[estado_inicial:fim]",
        "pares = [estado_atual, estado_final]",
        "print(licao_concluida)",
        "meu_estado_escolar = 1",
        'FERRAMENTA = "martelo"',
        "O estado da escola é bom. Lição concluída! Preencha a lacuna.",
        "[Estado de São Paulo](https://example.org)",
        "def f(x: list[int]) -> dict[str, int]: ...",
        "família 👩\u200d👧",
    ],
)
def test_real_code_and_prose_are_left_alone(text):
    parsed = parse(text)
    assert (parsed.prose, parsed.strays) == (text, ())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[ESTADO_ESCOLA: FERRAMENTA=TESTAR]", True),
        ("\n[ESTADO_ESCOLA: FERRAMENTA=EXECUTAR]\r\n", True),
        ("[ESTADO_ESCOLA: FERRAMENTA=APAGAR]", False),
        ("[ESTADO_ESCOLA: FERRAMENTA=TESTAR]\n[ESTADO_ESCOLA: FERRAMENTA=TESTAR]", False),
        ("ok [ESTADO_ESCOLA: FERRAMENTA=TESTAR]", False),
        ("--is-tool-call", False),
        (DONE, False),
        ("", False),
    ],
)
def test_a_tool_call_is_one_allowed_tag_and_nothing_else(text, expected):
    assert is_tool_call(text) is expected


@given(st.lists(prose | tags.map(str) | st.tuples(tags, st.integers(1, 40)).map(lambda p: str(p[0])[: p[1]])))
def test_no_mix_of_tags_and_their_beginnings_shows_a_tag(parts):
    shown = parse("".join(parts)).prose
    assert not TELLTALE.search(shown)
    assert parse(shown).tags == ()


@given(tags, st.integers(0, 45), st.sampled_from(["", " ", "x", "\n", "_", "*", "]", "="]), st.integers(0, 1))
def test_a_tag_with_one_slip_never_counts_as_that_tag(tag, at, inserted, removed):
    slipped = str(tag)[:at] + inserted + str(tag)[at + removed :]
    parsed = parse(f"Bem!\n{slipped}")
    if exact(slipped.strip()) is None:
        assert parsed.tags == ()
    assert not TELLTALE.search(parsed.prose)


@given(st.text())
def test_any_text_parses_and_only_its_own_lines_count(text):
    assert all(str(tag) in text for tag in parse(text).tags)


def test_lookalikes_nested_without_end_take_their_line_and_the_rest_with_them():
    parsed = parse("Bem!\n" + "[ESTADO_" * 500 + "ESCOLA]" * 500)
    assert (parsed.prose, parsed.tags) == ("Bem!", ())
