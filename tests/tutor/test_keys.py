import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.backends import fail

from escola_tui.base.errors import BadInput
from escola_tui.base.translator import Translator
from escola_tui.tutor.keys import find_key, forget_key, redact, save_key


class MemoryKeyring(KeyringBackend):
    """A keyring that lasts for one test."""

    priority = 0

    def __init__(self):
        self.kept = {}

    def get_password(self, service, username):
        return self.kept.get((service, username))

    def set_password(self, service, username, password):
        self.kept[service, username] = password

    def delete_password(self, service, username):
        del self.kept[service, username]


@pytest.fixture
def memory_keyring():
    keyring.set_keyring(MemoryKeyring())
    yield keyring.get_keyring()
    keyring.set_keyring(fail.Keyring())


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
