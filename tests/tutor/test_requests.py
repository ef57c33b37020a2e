"""What is particular to each provider."""

import subprocess
import sys

import pytest

from escola_tui.tutor.connection import resolve
from escola_tui.tutor.faults import Cause, TutorFault
from escola_tui.tutor.notes import Notes
from escola_tui.tutor.tutor import ModelTutor
from tests.support.fake_gemini import FakeGemini, Raw
from tests.support.fake_openai import FakeOpenAI
from tests.support.prompt_inputs import prompt_input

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
