"""Replies of every shape, through the real SDKs."""

import asyncio
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from escola_tui.base.translator import Translator
from escola_tui.tutor.faults import TutorFault
from escola_tui.tutor.provider_client import ProviderClient
from escola_tui.tutor.reply_fetcher import ReplyFetcher, Timeouts
from escola_tui.tutor.tutor import sample_prompt
from tests.support.fake_server import Raw
from tests.support.prompt_inputs import prompt_input
from tests.tutor.rig import deltas, stream_of

pytestmark = pytest.mark.slow

STREAMS = list(map(json.loads, (Path(__file__).parents[1] / "data/model-streams.jsonl").read_bytes().splitlines()))
GEMINI_END = {"event_type": "interaction.completed", "interaction": {"id": "1", "status": "completed"}}
FIELDS = ["type", "text", "content", "thinking", "reasoning", "refusal", "message", "code", "error", "total_tokens"]
WORDS = ["text", "thinking", "model_output", "stop", "completed", "failed", "<think>", "[/THINK]", "\ud83d", "\x1b[2J"]

anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(FIELDS), inner, max_size=3),
    max_leaves=6,
)


@st.composite
def damaged(draw, value):
    """A sound event, with any of its parts replaced by anything."""
    if draw(st.integers(0, 7)) == 7:
        return draw(anything)
    if isinstance(value, dict):
        return {name: draw(damaged(inner)) for name, inner in value.items()}
    return [draw(damaged(inner)) for inner in value] if isinstance(value, list) else value


def text_delta(text):
    return {"event_type": "step.delta", "index": 0, "delta": {"type": "text", "text": text}}


PART = {"type": "text", "text": "a"}
SOUND = {
    "openai": [
        {"choices": [{"delta": {"content": "a", "reasoning": ""}}]},
        {"choices": [{"delta": {"content": [PART]}}]},
        {"choices": [{"delta": {}, "finish_reason": "stop"}], "usage": {"total_tokens": 5}},
    ],
    "gemini": [
        {"event_type": "step.start", "index": 0, "step": {"type": "model_output", "content": [PART]}},
        text_delta("a"),
        GEMINI_END | {"interaction": {"id": "1", "status": "completed", "usage": {"total_tokens": 5}}},
    ],
}
ERROR = {"event_type": "error", "error": {"code": "api_error", "message": "a"}}


def test_no_reply_of_any_shape_gives_anything_but_text_or_a_sentence(rig):
    client = ProviderClient(rig.connection())
    events = st.tuples(*map(damaged, SOUND[rig.provider]))
    bodies = damaged(ERROR).map(lambda body: json.dumps(body).encode()) | st.binary(max_size=20)
    answers = st.one_of(
        events.map(lambda each: stream_of(*each)),
        damaged(ERROR).map(stream_of),
        st.builds(
            Raw,
            bodies,
            st.sampled_from([200, 400, 429, 500]),
            st.sampled_from(["application/json", "text/event-stream"]),
        ),
    )

    async def fetch():
        return await ReplyFetcher(client, lambda _: None, Timeouts(pauses=())).fetch(sample_prompt(), 1000)

    @settings(max_examples=settings().max_examples // 2)  # Each example is a real request.
    @given(answers)
    def check(answer):
        rig.server.default = answer
        try:
            got = runner.run(fetch())
        except TutorFault as fault:
            assert fault.sentence(Translator("en")).encode()
        else:
            assert (type(got.text), type(got.complete), type(got.tokens)) == (str, bool, int)
            assert 0 < got.tokens < 2**31

    with asyncio.Runner() as runner:
        check()
        runner.run(client.aclose())


@pytest.mark.parametrize("case", STREAMS, ids=lambda case: case["id"])
async def test_the_answer_is_kept_and_the_reasoning_is_not(rig, case):
    contents = [delta["content"] for delta in case["deltas"]]
    answer = deltas(*case["deltas"]) if rig.provider == "openai" else stream_of(*map(text_delta, contents), GEMINI_END)
    text = (await rig.ask(answer)).text
    assert [part for part in case["shown"] if part not in text] == []
    assert [part for part in case["hidden"] if part in text] == []


async def test_only_parts_that_are_known_to_be_the_answer_become_text(local):
    parts = [
        "One ",
        {"type": "output_text", "text": {"value": "two"}},
        {"type": "reasoning.text", "text": "hidden"},
        {"text": "hidden", "thought": True},
        {"type": "image_url", "text": "hidden"},
        7,
    ]
    reply = await local.ask(deltas({"content": parts}, {"content": {"text": "."}, "reasoning": ["hidden"]}))
    assert reply.text == "One two."


@pytest.mark.parametrize(
    ("locale", "reply", "kept"),
    [
        ("pt-BR", "(Da escola, não do aluno.)", ""),
        ("pt-BR", "(Da escola, não do aluno: a situação agora.)\nO que o laço faz?", "O que o laço faz?"),
        ("en", "(From the school, not the student.) Try a loop (a short one).", "Try a loop (a short one)."),
    ],
)
async def test_a_copy_of_the_prompts_own_marker_is_dropped(rig, locale, reply, kept):
    assert (await rig.ask(reply, given=prompt_input(rig.course, locale=locale))).text == kept
