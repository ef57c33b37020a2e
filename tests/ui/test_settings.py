import keyring
import pytest
from keyring.backend import KeyringBackend

from escola_tui.base.settings import load_settings
from escola_tui.storage.profiles import profile_named
from tests.support.fake_gemini import Error, FakeGemini
from tests.support.screen import sitting

pytestmark = pytest.mark.slow

KEY = "a-typed-key-for-tests"


@pytest.fixture
def vault():
    class Vault(KeyringBackend):
        priority = 0
        held = {}

        def get_password(self, service, username):
            return self.held.get(username)

        def set_password(self, service, username, password):
            self.held[username] = password

        def delete_password(self, service, username):
            del self.held[username]

    usual = keyring.get_keyring()
    keyring.set_keyring(Vault())
    yield Vault.held
    keyring.set_keyring(usual)


async def fill(user, **fields):
    for name, text in fields.items():
        user.app.screen.query_one(f"#{name}").focus()
        await user.settle()
        await user.press("ctrl+u")
        await user.paste(text)


async def test_a_provider_is_chosen_tested_and_saved_with_its_key_only_in_the_keyring(home, vault):
    with FakeGemini(Error.bad_key(), default="Hello.") as server:
        async with sitting() as user:
            await user.press("f12")
            await user.say("/settings")
            await user.press(*["down"] * 4, "right")
            await fill(user, model="scripted", base_url=server.url, cap="10.000", key=KEY)
            assert KEY not in user.sees
            await user.press("ctrl+t")
            assert "✘" in user.sees
            await fill(user, model="scripted")
            assert "✘" not in user.sees
            await user.press("ctrl+t")
            assert user.reads("The connection works.")
            await user.press("ctrl+s")
            assert user.reads("Before the AI is used")
            await user.press("left", "enter")
            assert user.reads("Gemini · scripted")
            assert vault == {"gemini": KEY}
            await user.say("/settings")
            await user.pilot.click("#forget_key")
            await user.settle()
            assert vault == {}
    assert load_settings(home).daily_cap == 10_000
    assert not any(KEY.encode() in file.read_bytes() for file in home.rglob("*") if file.is_file())


async def test_a_wrong_value_is_explained_and_nothing_is_saved(home):
    async with sitting() as user:
        await user.say("/settings")
        await user.press(*["down"] * 4, "left")
        for fields, sentence in (
            ({"base_url": "nowhere"}, "nowhere"),
            ({"base_url": "", "cap": "1.5"}, "daily cap"),
            ({"cap": "", "key": KEY}, "OPENAI_API_KEY"),
        ):
            await fill(user, **fields)
            await user.press("ctrl+s")
            assert sentence in " ".join(str(user.app.screen.query_one("#outcome").content).split())
    assert not (home / "settings.json").exists()


async def test_the_theme_is_tried_at_once_and_esc_takes_it_back():
    async with sitting() as user:
        await user.say("/settings")
        await user.press("down", "right")
        assert user.app.theme == "light"
        await user.press("escape")
        assert user.app.theme == "dark"


async def test_a_new_language_redraws_the_screen_and_keeps_the_draft(home):
    async with sitting() as user:
        await user.to_exercise()
        await user.press("tab", *"meu", "escape")
        await user.say("/settings")
        await user.press("left", "ctrl+s")
        assert user.reads("F8 Verificar")
        assert user.editor.text.endswith("meu")
    assert load_settings(home).connection is None


async def test_a_pin_is_set_and_removed(home):
    async with sitting() as user:
        await user.say("/settings")
        await user.press("down", "down", *"4321", "enter")
        assert not profile_named(home, "Ana").admits("1234")
        assert profile_named(home, "Ana").admits("4321")
        await user.say("/settings")
        await user.press("down", "down", "down", "enter")
        assert profile_named(home, "Ana").data.pin is None


async def test_the_tutors_unasked_remarks_are_switched_off():
    async with sitting() as user:
        await user.say("/settings")
        await user.press("down", "down", "down", "right", "ctrl+s")
        assert user.state.quiet
