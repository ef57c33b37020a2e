import pytest

from escola_tui.base.errors import BadInput
from escola_tui.base.settings import Connection
from escola_tui.base.translator import LOCALES, Translator
from escola_tui.tutor.connection import CONTEXT_VARIABLE, OLLAMA_URL, label, resolve
from escola_tui.tutor.faults import Cause, TutorFault
from escola_tui.tutor.notice import GEMINI_TERMS, notice_id, notice_text

SCHOOL = Connection(provider="openai", model="big", base_url="http://lab.example:8080/v1", embedding_model="small")


def test_flags_come_first_then_the_setting_then_a_gemini_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "chooses-nothing")
    assert resolve(None).provider == "none"
    monkeypatch.setenv("GEMINI_API_KEY", "key")
    assert label(resolve(None)) == "Gemini · gemini-4-hydrogen"
    assert resolve(Connection()).provider == "none"
    assert resolve(SCHOOL) == SCHOOL
    assert resolve(SCHOOL, model="other", timeout=3) == SCHOOL.model_copy(update={"model": "other", "timeout": 3})


def test_another_provider_inherits_no_address_or_model():
    assert resolve(SCHOOL, provider="gemini") == Connection(provider="gemini", model="gemini-4-hydrogen")
    assert resolve(None, provider="openai").base_url == OLLAMA_URL


@pytest.mark.parametrize(
    "address", ["localhost:11434", "ftp://x", "http://", "http://x:port", "http://[", "http://a b", "http://x/\x1b"]
)
def test_an_address_that_cannot_work_is_refused(address):
    with pytest.raises(BadInput, match="bad_url"):
        resolve(SCHOOL, base_url=address)


@pytest.mark.parametrize("address", ["https://me:hunter2@lab.example", "https://lab.example/v1?key=hunter2"])
def test_an_address_with_a_secret_is_refused_without_repeating_it(address):
    with pytest.raises(BadInput) as raised:
        resolve(SCHOOL, base_url=address)
    assert "hunter2" not in raised.value.sentence(Translator("en"))


@pytest.mark.parametrize("timeout", [0, -1, 1e9, float("nan")])
def test_a_timeout_out_of_range_is_refused(timeout):
    with pytest.raises(BadInput, match="bad_timeout"):
        resolve(SCHOOL, timeout=timeout)


@pytest.mark.parametrize(
    ("provider", "address", "needed"),
    [
        ("none", None, False),
        ("openai", None, False),
        ("openai", "http://LOCALHOST:8080/v1", False),
        ("openai", "http://[::1]:8080/v1", False),
        ("openai", "http://localhost.example/v1", True),
        ("openai", "http://192.0.2.1/v1", True),
        ("gemini", None, True),
        ("gemini", "http://127.0.0.1:9", True),
    ],
)
def test_the_notice_is_needed_when_text_leaves_the_computer(provider, address, needed):
    assert (notice_id(resolve(None, provider=provider, base_url=address)) is not None) == needed


def test_an_acceptance_covers_one_address_and_any_model_there():
    assert notice_id(SCHOOL) == notice_id(resolve(SCHOOL, model="other"))
    assert notice_id(SCHOOL) != notice_id(resolve(SCHOOL, base_url="https://other.example/v1"))


@pytest.mark.parametrize("locale", LOCALES)
def test_the_notice_names_the_receiver_and_geminis_terms(locale):
    gemini = notice_text(resolve(None, provider="gemini"), Translator(locale))
    assert all(part in gemini for part in ("Google", "18", GEMINI_TERMS))
    assert all(part in notice_text(SCHOOL, Translator(locale)) for part in ("lab.example:8080", "http://"))


@pytest.mark.parametrize("locale", LOCALES)
def test_every_fault_is_one_sentence_of_its_own(locale):
    sentences = {TutorFault(cause, SCHOOL).sentence(Translator(locale)) for cause in Cause}
    assert len(sentences) == len(Cause)
    assert all(sentence.endswith(".") and ". " not in sentence and ": " in sentence for sentence in sentences)


@pytest.mark.parametrize(
    "changes", [{"model": "big:120b-cloud"}, {"model": "big:Cloud"}, {"embedding_model": "e-cloud"}]
)
@pytest.mark.parametrize("start", [SCHOOL, resolve(None, provider="openai")])
def test_a_model_in_ollamas_cloud_needs_its_own_notice_even_through_this_computer(start, changes):
    cloud = start.replace(**changes)
    assert notice_id(cloud) not in (None, notice_id(start))
    assert all("ollama.com" in notice_text(cloud, Translator(locale)) for locale in LOCALES)


@pytest.mark.parametrize("size", ["8k", "-1", "100", "9" * 5000], ids=len)
def test_a_context_size_that_cannot_work_is_refused(size, monkeypatch):
    monkeypatch.setenv(CONTEXT_VARIABLE, size)
    with pytest.raises(BadInput, match="bad_context"):
        resolve(SCHOOL)
