import keyring
import pytest
from keyring.backends import fail

from escola_tui.tutor.keys import VARIABLES
from tests.support.fake_gemini import FakeGemini
from tests.support.fake_openai import FakeOpenAI
from tests.tutor.rig import KEYS, MemoryKeyring, TutorRig


@pytest.fixture(params=[("gemini", FakeGemini), ("openai", FakeOpenAI)], ids=["gemini", "openai"])
def rig(request, sample, tmp_path, monkeypatch):
    for provider, key in KEYS.items():
        monkeypatch.setenv(VARIABLES[provider][-1], key)
    provider, server_class = request.param
    with server_class() as server:
        yield TutorRig(provider, server, sample, tmp_path)


@pytest.fixture
def local(sample, tmp_path):
    """An `openai` server on this computer, with no key in the environment."""
    with FakeOpenAI() as server:
        yield TutorRig("openai", server, sample, tmp_path)


@pytest.fixture
def gemini(sample, tmp_path, monkeypatch):
    monkeypatch.setenv("GEMINI_API_KEY", KEYS["gemini"])
    with FakeGemini() as server:
        yield TutorRig("gemini", server, sample, tmp_path)


@pytest.fixture
def memory_keyring():
    keyring.set_keyring(made := MemoryKeyring())
    yield made
    made.unlocked.set()
    keyring.set_keyring(fail.Keyring())
