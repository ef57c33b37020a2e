from dataclasses import replace

import keyring
import pytest
from keyring.backends import null

from escola_tui.base.errors import BadInput
from escola_tui.base.translator import Translator
from escola_tui.tutor.faults import Cause
from escola_tui.tutor.keys import find_key, forget_key, redact, save_key
from tests.support.fake_server import Error
from tests.tutor.rig import BRISK


def test_a_saved_key_is_found_for_its_provider_alone_until_it_is_forgotten(memory_keyring):
    save_key("gemini", " kept-in-the-keyring\n")
    assert (find_key("gemini"), find_key("openai")) == ("kept-in-the-keyring", None)
    forget_key("gemini")
    forget_key("gemini")
    assert find_key("gemini") is None


def test_the_environment_wins_over_the_keyring(memory_keyring, monkeypatch):
    save_key("openai", "kept-in-the-keyring")
    monkeypatch.setenv("OPENAI_API_KEY", "from-the-environment\r")
    assert find_key("openai") == "from-the-environment"


def test_without_a_keyring_saving_names_the_variable_to_use():
    assert find_key("gemini") is None
    with pytest.raises(BadInput) as raised:
        save_key("gemini", "nowhere-to-keep-it")
    assert "GEMINI_API_KEY" in raised.value.sentence(Translator("en"))
    assert "nowhere-to-keep-it" not in str([entry.locals for entry in raised.traceback[1:]])


@pytest.mark.parametrize("pasted", ["", "“abc”", '"abc"', "a b"])
def test_a_key_that_cannot_work_is_not_saved(memory_keyring, pasted):
    with pytest.raises(BadInput, match="key_malformed"):
        save_key("gemini", pasted)
    assert memory_keyring.kept == {}


def test_known_keys_and_their_look_alikes_are_hidden(memory_keyring, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", "from-the-environment")
    memory_keyring.set_password("escola", "openai", "read-from-the-keyring")
    find_key("openai")
    text = f"from-the-environment read-from-the-keyring k='AIza{'x' * 35}' sk-proj-{'a1' * 20}"
    assert redact(text) == "••• ••• k='•••' •••"


def test_ordinary_text_is_not_taken_for_a_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "test")
    text = "test the task-list-of-things-to-do-2025 and sk-learn-is-a-library-for-python"
    assert redact(text) == text


def test_a_keyring_that_takes_a_key_and_keeps_nothing_is_found_out(memory_keyring):
    keyring.set_keyring(null.Keyring())
    with pytest.raises(BadInput, match="no_keyring"):
        save_key("gemini", "kept-nowhere")


@pytest.mark.slow
async def test_a_server_that_needs_no_key_never_opens_the_keyring(local, memory_keyring):
    save_key("openai", "soon-forgotten")
    forget_key("openai")
    memory_keyring.reads = 0
    assert (await local.ask("ok")).text == "ok"
    assert memory_keyring.reads == 0


@pytest.mark.slow
async def test_a_saved_key_goes_with_the_first_request(local, memory_keyring):
    save_key("openai", "kept-in-the-keyring")
    await local.ask("ok")
    assert [request.headers["authorization"] for request in local.server.requests] == ["Bearer kept-in-the-keyring"]


@pytest.mark.slow
async def test_a_key_that_an_earlier_release_saved_is_read_when_the_server_asks(local, memory_keyring):
    memory_keyring.set_password("escola", "openai", "saved-with-no-mark")
    assert (await local.ask(Error(401), "ok")).text == "ok"
    assert local.server.requests[1].headers["authorization"] == "Bearer saved-with-no-mark"
    assert (await local.fault(Error(401), Error(401), "never asked")).cause is Cause.KEY_REFUSED
    assert len(local.server.requests) == 4


@pytest.mark.slow
@pytest.mark.parametrize("was_saved", [True, False])
async def test_a_locked_keyring_is_named_while_it_is_waited_for_and_afterwards(local, memory_keyring, was_saved):
    if was_saved:
        save_key("openai", "behind-a-password")
    memory_keyring.unlocked.clear()
    timeouts = replace(BRISK, wasted=1, long_gap=0, tick=0.05, timeouts_per_reply=1)
    fault = await local.fault(Error(401), timeouts=timeouts, timeout=0.9, warm_up=not was_saved)
    assert fault.cause is Cause.KEYRING_LOCKED
    assert local.progress[-1].waiting_for == "keyring"
