"""What is particular to each provider."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest

from escola_tui.base.translator import Translator
from escola_tui.tutor.connection import CONTEXT_VARIABLE, GEMINI_FALLBACK_MODEL, resolve
from escola_tui.tutor.faults import Cause, TutorFault
from escola_tui.tutor.notes import Notes
from escola_tui.tutor.tutor import ModelTutor, try_connection
from tests.support.fake_gemini import FakeGemini, Raw
from tests.support.fake_openai import FakeOpenAI
from tests.support.fake_server import Error, Reply
from tests.support.prompt_inputs import prompt_input
from tests.tutor.rig import BRISK

pytestmark = pytest.mark.slow


@pytest.fixture
async def tutor_at(sample, tmp_path):
    made = []

    def make(provider, server):
        made.append(ModelTutor(resolve(None, provider=provider, base_url=server.url), Notes(sample, "en", tmp_path)))
        return made[-1]

    yield make
    for tutor in made:
        await tutor.aclose()


async def test_gemini_gets_a_request_of_the_sdks_own_type_and_is_told_to_keep_nothing(tutor_at, sample, monkeypatch):
    from google.genai import interactions

    monkeypatch.setenv("GEMINI_API_KEY", "loses")
    monkeypatch.setenv("GOOGLE_API_KEY", "wins")
    monkeypatch.setenv("GOOGLE_GENAI_USE_VERTEXAI", "true")
    with FakeGemini("ok") as server:
        await tutor_at("gemini", server).reply(prompt_input(sample, persona="socratic"), print)
    [request] = server.requests
    typed = interactions.CreateModelInteraction.model_validate(request.body)
    assert set(request.body) <= set(type(typed).model_fields)
    assert set(request.body["generation_config"]) <= set(interactions.GenerationConfig.model_fields)
    assert [type(step) for step in typed.input] == [interactions.UserInputStep]
    assert (typed.store, typed.stream, request.headers["x-goog-api-key"]) == (False, True, "wins")
    assert "Socratic" in typed.system_instruction


async def test_text_that_comes_with_the_start_of_a_step_is_kept(tutor_at, sample, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "key")
    events = (
        '{"event_type":"step.start","index":0,"step":{"type":"model_output","content":[{"type":"text","text":"A"}]}}',
        '{"event_type":"an.event.of.the.future"}',
        '{"event_type":"step.delta","index":0,"delta":{"type":"text","text":"B"}}',
        '{"event_type":"interaction.completed","interaction":{"id":"1","status":"completed"}}',
    )
    with FakeGemini(Raw("".join(f"data: {event}\n\n" for event in events).encode())) as server:
        reply = await tutor_at("gemini", server).reply(prompt_input(sample), print)
    assert (reply.text, reply.complete) == ("AB", True)


async def test_gemini_without_a_key_sends_nothing_and_works_once_there_is_one(tutor_at, sample, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "not-for-gemini")
    with FakeGemini("ok") as server:
        tutor = tutor_at("gemini", server)
        with pytest.raises(TutorFault) as raised:
            await tutor.reply(prompt_input(sample), print)
        assert (raised.value.cause, server.requests) == (Cause.NO_KEY, [])
        monkeypatch.setenv("GEMINI_API_KEY", "key")
        assert (await tutor.reply(prompt_input(sample), print)).text == "ok"


async def test_a_compatible_server_needs_no_key_and_may_leave_fields_out(tutor_at, sample, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "not-for-ollama")
    events = ("{}", '{"choices":[{"delta":{"content":"Hi"}}]}', '{"choices":[{"finish_reason":"stop"}],"usage":{}}')
    with FakeOpenAI(Raw("".join(f"data: {event}\n\n" for event in events).encode())) as server:
        reply = await tutor_at("openai", server).reply(prompt_input(sample), print)
    assert (reply.text, reply.complete) == ("Hi", True)
    assert "not-for-ollama" not in str(server.requests[0])


def test_importing_the_tutor_loads_nothing_heavy():
    heavy = "{'openai', 'google.genai', 'httpx2', 'keyring', 'sqlite3', 'snowballstemmer'}"
    code = f"import sys, escola_tui.tutor.tutor, escola_tui.tutor.notice; print(*{heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


async def test_a_first_token_is_waited_for_far_past_every_other_limit_and_the_wait_is_shown(local):
    timeouts = replace(BRISK, wasted=0.6, long_gap=0.1, tick=0.05, timeouts_per_reply=1)
    assert (await local.ask(Reply("At last.", first_delay=1.2), timeouts=timeouts, timeout=0.5)).text == "At last."
    assert "Waiting for the model" in local.progress[0].status(Translator("en"))
    assert local.progress[-1].status(Translator("en")) == ""


async def test_a_server_that_says_it_is_loading_is_asked_until_it_is_ready(local):
    script = [Error(503, "Loading model")] * 6
    assert (await local.ask(*script, "Ready.", timeouts=replace(BRISK, while_loading=0.01))).text == "Ready."


async def test_a_local_servers_unexplained_error_is_tried_once_more_and_quoted(local):
    local.server.default = Error(500, "template: bad range")
    fault = await local.fault()
    assert (fault.cause, len(local.server.requests)) == (Cause.SERVER_ERROR, 2)
    assert "template: bad range" in fault.sentence(Translator("en"))


async def test_a_local_model_is_asked_not_to_think_unless_its_server_refuses_that(local):
    assert (await local.ask(Error(400, 'invalid think value: "none"'), "ok")).text == "ok"
    assert [request.body.get("reasoning_effort") for request in local.server.requests] == ["none", None]


async def test_a_server_that_cannot_stream_is_understood(local):
    body = json.dumps({"choices": [{"message": {"content": "Whole."}, "finish_reason": "stop"}]})
    assert (await local.ask(Raw(body.encode(), 200, "application/json"))).text == "Whole."


async def test_the_student_is_told_once_what_was_cut_and_a_larger_context_cuts_nothing(local, sample, monkeypatch):
    long = prompt_input(sample, "word " * 6000)
    await local.ask("ok", given=long)
    await local.ask("ok", given=replace(long, rewrite="structure"))
    monkeypatch.setenv(CONTEXT_VARIABLE, "16384")
    await local.ask("ok", given=long)
    [cut] = [cut for progress in local.progress for cut in progress.cuts]
    assert f"{cut.sent} of 30000 characters" in cut.sentence(Translator("en"))
    assert long.message in local.server.requests[2].body["messages"][-1]["content"]


@pytest.mark.parametrize("gone", [Error(404, "It is gone."), Reply(fault=Error(404, "It is gone.", "not_found"))])
async def test_a_retired_default_model_is_replaced_and_a_chosen_one_is_not(gemini, gone):
    assert (await gemini.ask(gone, "ok")).text == "ok"
    assert gemini.server.requests[1].body["model"] == GEMINI_FALLBACK_MODEL
    assert (await gemini.fault(gone, model="chosen")).cause is Cause.UNKNOWN_MODEL
    gemini.server.push(gone, "OK")
    assert GEMINI_FALLBACK_MODEL in (await try_connection(gemini.connection())).sentence(Translator("en"))
