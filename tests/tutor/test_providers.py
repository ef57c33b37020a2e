"""The contract: every test here holds for every provider, through its real SDK."""

import asyncio
import logging
import os
import socket
import traceback
from dataclasses import replace

import pytest

from escola_tui.base.translator import LOCALES, Translator
from escola_tui.tutor.faults import Cause, TutorFault
from escola_tui.tutor.keys import VARIABLES
from escola_tui.tutor.prompt_input import ChatTurn
from escola_tui.tutor.tutor import Progress, embedder_for, try_connection
from tests.support.fake_openai import FakeOpenAI
from tests.support.fake_server import Error, Raw, Reply
from tests.support.prompt_inputs import prompt_input
from tests.tutor.rig import BRISK, KEYS

pytestmark = pytest.mark.slow

TAG = "\n[ESTADO_ESCOLA: LICAO_CONCLUIDA=TRUE]"


async def test_a_reply_arrives_whole_with_its_tokens_and_its_source(rig):
    reply = await rig.ask(Reply("Olá! Um array é um trem. 🚂", chunk_size=5, split_bytes=3, thought="secret plan"))
    assert (reply.text, reply.complete, reply.tokens) == ("Olá! Um array é um trem. 🚂", True, 18)
    assert reply.source == "arrays"
    assert [progress.characters for progress in rig.progress] == [5, 10, 15, 20, 25, 26]


async def test_tokens_are_estimated_where_the_server_reports_none(rig):
    short, long = [await rig.ask(Reply(text, usage=None)) for text in ("word", "word" * 101)]
    assert long.tokens - short.tokens == 100


async def test_each_provider_gets_its_own_key_and_no_prompt_holds_one(rig):
    pasted = " and ".join(KEYS.values())
    await rig.ask("ok", given=prompt_input(rig.course, f"my keys: {pasted}", draft=f"// {pasted}"))
    [request] = rig.server.requests
    assert [name for name, key in KEYS.items() if key in str(request.headers)] == [rig.provider]
    assert "a-secret" not in str(request.body)


@pytest.mark.parametrize(
    "raw", ["<think>return x</think>\n\nTry it.", "return x\n</think>\nTry it.", "Try it.<think>x"]
)
async def test_thinking_aloud_is_no_part_of_the_text(rig, raw):
    assert (await rig.ask(Reply(raw, chunk_size=3))).text == "Try it."


async def test_a_reply_that_ran_out_of_tokens_is_not_complete(rig):
    assert not (await rig.ask(Reply("Well done" + TAG, finish="MAX_TOKENS"))).complete


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Error.bad_key(), Cause.KEY_REFUSED),
        (Error(401), Cause.KEY_REFUSED),
        (Error(403), Cause.FORBIDDEN),
        (Error.rate_limit(1, daily=True), Cause.QUOTA),
        (Error(429, "Check your plan.", "insufficient_quota"), Cause.QUOTA),
        (Error.rate_limit(45), Cause.RATE_LIMIT),
        (Error(429, headers={"Retry-After": "3600"}), Cause.RATE_LIMIT),
        (Error(503, headers={"Retry-After": "Fri, 31 Dec 2100 23:59:59 GMT"}), Cause.BUSY),
        (Error(400, "Blocked.", "safety"), Cause.SAFETY),
        (Reply(blocked="SAFETY"), Cause.SAFETY),
        (Reply("Half of a reply", finish="PROHIBITED_CONTENT"), Cause.SAFETY),
        (Reply("Half", fault=Error.rate_limit(1, daily=True)), Cause.QUOTA),
        (Error(400, "The request exceeds the available context size."), Cause.TOO_LONG),
        (Error(500, "model requires more system memory (5 GiB) than is available"), Cause.NO_MEMORY),
        (Error(500, "llama-server process has terminated: failed to allocate CPU buffer"), Cause.NO_MEMORY),
        (Error(500, "vk::Device::allocateMemory: ErrorOutOfDeviceMemory"), Cause.NO_MEMORY),
        (Error(500, "error loading model architecture: unknown model architecture: 'new'"), Cause.MODEL_FAILED),
        (Error(500, "llama runner process has terminated: exit status 2"), Cause.MODEL_FAILED),
        (Error(500, "unable to load model: blobs/sha256-1f"), Cause.MODEL_FAILED),
        (Error(429, "Quota exceeded for metric: free_tier_requests, limit: 0. Retry in 1s."), Cause.NO_FREE_QUOTA),
        (Reply(fault=Error(400, "No.", "failed_precondition")), Cause.FORBIDDEN),
        (Reply(fault=Error(400, "No.", "payment_required")), Cause.QUOTA),
        (Reply(fault=Error(400, "No.", "content_blocked")), Cause.SAFETY),
        (Reply(fault=Error(400, "No.", "language")), Cause.SAFETY),
        (Reply(fault=Error(400, "No.", "a_code_of_the_future")), Cause.REFUSED),
        (Raw(b'{"error":"Unexpected endpoint. Returning 200 anyway"}', 200, "application/json"), Cause.WRONG_ADDRESS),
        (Error(400, "Something new."), Cause.REFUSED),
        (Reply(thought="hmm", finish="MAX_TOKENS"), Cause.ONLY_THOUGHT),
        (Reply("<think>hmm", finish="MAX_TOKENS"), Cause.ONLY_THOUGHT),
        (Raw(b"data: {not json\n\n"), Cause.GARBLED),
        (Raw(b"<html>Blocked by the school</html>", 403, "text/html"), Cause.LOGIN_PAGE),
        (Raw(b"404 page not found", 404, "text/plain"), Cause.WRONG_ADDRESS),
        (Raw(b"x" * 2**20, endless=True), Cause.ENDLESS),
    ],
)
async def test_what_cannot_succeed_is_asked_once(rig, answer, cause):
    assert (await rig.fault(answer, "a second try")).cause is cause
    assert len(rig.server.requests) == 1


async def test_an_unknown_model_is_named(rig):
    fault = await rig.fault(Error(404, "model 'retired' not found"), model="retired")
    assert "has no model retired" in fault.sentence(Translator("en"))
    assert len(rig.server.requests) == 1


@pytest.mark.parametrize(
    "page", [Raw(b"<html>Sign in</html>", content_type="text/html"), Raw(b"", 302, headers={"Location": "/login"})]
)
async def test_a_web_page_is_not_taken_for_a_reply(rig, page):
    expected = {"gemini": Cause.LOGIN_PAGE, "openai": Cause.WRONG_ADDRESS}  # The latter is on this computer.
    assert (await rig.fault(page)).cause is expected[rig.provider]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Error(503), Cause.BUSY),
        (Raw(b"<html>Bad gateway</html>", 502, "text/html"), Cause.BUSY),
        (Error(429, "Requests per minute, limit: 10."), Cause.RATE_LIMIT),
        (Error(500, "Internal server error"), Cause.BUSY),
        (Reply("Half", fault=Error(503, "Overloaded.")), Cause.BUSY),
        (Reply("Well done" + TAG, fault="drop", fault_after=99), Cause.CUT_OFF),
        (Reply("Well done" + TAG, fault="eof", fault_after=99), Cause.CUT_OFF),
        (Raw(b""), Cause.CUT_OFF),
    ],
)
async def test_what_may_pass_is_tried_again_from_the_start_and_then_given_up(rig, answer, cause):
    assert (await rig.ask(answer, "Whole.")).text == "Whole."
    rig.server.default = answer
    assert (await rig.fault()).cause is cause
    assert len(rig.server.requests) == 2 + 4


async def test_the_pause_that_the_server_asks_for_is_counted_down(rig):
    await rig.ask(Error(429, headers={"Retry-After": "1.1"}), "ok")
    assert rig.progress == [Progress(retry_in=2), Progress(retry_in=1), Progress(), Progress(2)]


@pytest.mark.parametrize("answer", [Reply("Late", first_delay=60), Reply("Half", fault="stall")])
async def test_silence_ends_at_the_timeout(rig, answer):
    never_started = rig.provider == "openai" and answer.first_delay
    fault = await rig.fault(answer, timeout=0.2, timeouts=replace(BRISK, timeouts_to_start=5))
    assert fault.cause is (Cause.NEVER_STARTED if never_started else Cause.SILENT)


async def test_silences_add_up_though_none_reaches_the_timeout(rig):
    slow = Reply("word " * 99, delay=0.1)
    timeouts = replace(BRISK, wasted=1, long_gap=0.05, least_wait=0, timeouts_per_reply=1000)
    assert (await rig.fault(slow, timeouts=timeouts, timeout=0.9)).cause is Cause.SILENT


async def test_no_retry_starts_once_the_patience_is_spent(rig):
    fault = await rig.fault(Error(503), "Too late.", timeouts=replace(BRISK, wasted=30, least_wait=30))
    assert (fault.cause, len(rig.server.requests)) == (Cause.BUSY, 1)


async def test_a_trickle_that_never_ends_is_stopped(rig):
    trickle = Reply("a", delay=0.01, fault="endless")
    timeouts, no_search = (
        replace(BRISK, wasted=1, timeouts_per_reply=0.01),
        prompt_input(rig.course, phase="placement"),
    )
    assert (await rig.fault(trickle, timeouts=timeouts, given=no_search)).cause is Cause.ENDLESS


async def test_a_reply_far_past_the_courses_limit_is_dropped_as_not_complete(rig):
    reply = await rig.ask(Reply(str(list(range(20_000))), chunk_size=1000))
    assert (reply.complete, len(reply.text)) == (False, 29_000)


async def test_a_loop_is_dropped_early(rig):
    reply = await rig.ask(Reply("again and " * 10, chunk_size=100, fault="endless"))
    assert (reply.complete, len(reply.text)) == (False, 1600)
    assert await asyncio.to_thread(rig.server.requests[0].left.wait, 30)


async def test_cancelling_hangs_up(rig):
    arriving = asyncio.Event()
    asking = asyncio.create_task(rig.ask(Reply("a", delay=0.01, fault="endless"), on_progress=lambda _: arriving.set()))
    await arriving.wait()
    asking.cancel()
    with pytest.raises(asyncio.CancelledError):
        await asking
    assert await asyncio.to_thread(rig.server.requests[0].left.wait, 30)


async def test_a_local_server_that_is_not_running_is_reported_at_once(rig):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        fault = await rig.fault(base_url=f"http://127.0.0.1:{unheard.getsockname()[1]}")
    assert (fault.cause, rig.progress) == (Cause.NOT_RUNNING, [])


async def test_https_to_a_plain_server_is_a_wrong_address(rig):
    assert (await rig.fault(base_url=rig.server.url.replace("http", "https"))).cause is Cause.WRONG_ADDRESS


async def test_a_proxy_never_sees_what_stays_on_this_computer(rig, monkeypatch):
    with FakeOpenAI() as proxy:
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)  # On Windows they are one variable.
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        assert (await rig.ask("Direct.")).text == "Direct."


async def test_a_key_with_a_curly_quote_is_never_sent(rig, monkeypatch):
    monkeypatch.setenv(VARIABLES[rig.provider][-1], "“a-pasted-key”")
    assert (await rig.fault()).cause is Cause.KEY_MALFORMED
    assert rig.server.requests == []


async def test_a_key_that_the_server_echoes_is_in_no_sentence_log_or_traceback(rig, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    fault = await rig.fault(Error(400, f"Odd header {os.environ[VARIABLES[rig.provider][-1]]}\x1b[2J"))
    frames = [frame.f_locals for frame, _ in traceback.walk_tb(fault.__traceback__) if "escola_tui" in str(frame)]
    sentences = [fault.sentence(Translator(locale)) for locale in LOCALES]
    assert "Odd header •••”" in sentences[0]
    assert (fault.__cause__, fault.__context__) == (None, None)
    assert "a-secret" not in str((sentences, frames, vars(fault), caplog.text))
    assert capfd.readouterr() == ("", "")


async def test_history_goes_in_order_and_in_the_providers_roles(rig):
    history = (ChatTurn("student", "one"), ChatTurn("tutor", "two"), ChatTurn("student", "zzz"))
    await rig.ask("ok", given=prompt_input(rig.course, history=history, steps_shown=0))
    body = rig.server.requests[0].body
    if rig.provider == "gemini":
        sent = [(step["type"], step["content"][0]["text"]) for step in body["input"]]
        assert sent == [("user_input", "one"), ("model_output", "two"), ("user_input", "zzz")]
    else:
        sent = [(message["role"], message["content"]) for message in body["messages"]]
        assert sent[1:] == [("user", "one"), ("assistant", "two"), ("user", "zzz")]


async def test_texts_are_embedded_one_vector_each_in_order(rig):
    rig.server.embed = lambda texts: [[len(text), 1.0] for text in texts]
    embedder = embedder_for(rig.connection(embedding_model="small"))
    assert await embedder.embed(["a", "abc"]) == [[1, 1], [3, 1]]
    await embedder.aclose()
    assert embedder_for(rig.connection()) is None


async def test_trying_a_connection_asks_once_and_covers_the_embedding_model(rig):
    rig.server.push("OK", Error(503), "<think>" + "hmm " * 50)
    await try_connection(rig.connection())
    with pytest.raises(TutorFault, match="busy"):
        await try_connection(rig.connection())
    with pytest.raises(TutorFault) as raised:
        await try_connection(rig.connection(embedding_model="absent"))
    assert "no model absent" in raised.value.sentence(Translator("en"))


async def test_the_connection_test_times_a_prompt_of_real_size_that_no_cache_can_know(rig):
    rig.server.push(Reply("OK", first_delay=0.3), "OK")
    assert (await try_connection(rig.connection())).seconds_to_start >= 0.3
    await try_connection(rig.connection())
    first, second = (
        request.body.get("system_instruction") or request.body["messages"][0]["content"]
        for request in rig.server.requests
    )
    assert len(first) > 3500 and first[:8] != second[:8]


async def test_an_overloaded_servers_own_words_are_shown(rig):
    rig.server.default = Error(503, "Queue of 512 is full, limit <600>")
    assert "Queue of 512 is full" in (await rig.fault()).sentence(Translator("en"))
