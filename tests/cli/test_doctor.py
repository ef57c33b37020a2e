import pytest

from escola_tui.cli.main import main
from tests.support.fake_gemini import Error, FakeGemini
from tests.support.fake_openai import FakeOpenAI, Reply

pytestmark = pytest.mark.slow


@pytest.fixture
def doctor(capsys):
    def run(*arguments):
        status = main(["doctor", *arguments])
        lines = capsys.readouterr().out.splitlines()[:5]
        return status, {line[9:].partition(":")[0]: line for line in lines}

    return run


def test_no_node_and_no_model_are_advice_and_nothing_is_changed(doctor, home, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    status, found = doctor()
    assert (status, list(found)) == (0, ["Python", "Node.js", "Sandbox", "Data folder", "Provider"])
    assert found["Python"].startswith("ok")
    assert found["Node.js"].startswith("advice") and "nodejs.org" in found["Node.js"]
    assert found["Provider"].startswith("advice")
    assert not home.exists()


def test_a_data_folder_that_cannot_be_made_is_a_fault(doctor, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("ESCOLA_HOME", str(tmp_path / "file" / "home"))
    status, found = doctor("--lang", "pt-BR")
    assert status == 1
    assert found["Pasta de dados"].startswith("PROBLEMA") and "ESCOLA_HOME" in found["Pasta de dados"]


def test_a_local_model_is_tried_and_its_fault_comes_with_the_remedy(doctor):
    with FakeOpenAI("OK", Error(404, "model 'tiny' not found")) as server:
        flags = ("--provider", "openai", "--model", "tiny", "--base-url", server.url, "--timeout", "20")
        assert doctor(*flags)[1]["Provider"].startswith("ok")
        status, found = doctor(*flags)
    assert status == 1
    assert "ollama pull tiny" in found["Provider"]


def test_a_remote_provider_is_asked_only_with_the_flag(doctor, monkeypatch):
    with FakeGemini(Error.bad_key()) as server:
        flags = ("--provider", "gemini", "--base-url", server.url)
        assert "no API key" in doctor(*flags)[1]["Provider"]
        monkeypatch.setenv("GEMINI_API_KEY", "a-secret-for-gemini")
        status, found = doctor(*flags)
        assert (status, server.requests) == (0, [])
        assert "--connect" in found["Provider"] and "a-secret" not in found["Provider"]
        status, found = doctor(*flags, "--connect")
    assert status == 1
    assert "did not accept the API key" in found["Provider"]


def test_a_bad_option_is_named(capsys):
    assert main(["doctor", "--provider", "openai", "--base-url", "localhost"]) == 2
    assert "--base-url" in capsys.readouterr().err


def test_a_model_that_is_slow_to_start_is_advice_with_its_time(doctor, monkeypatch):
    monkeypatch.setattr("escola_tui.tutor.tutor.SLOW_START", 0.2)
    with FakeOpenAI(Reply("OK", first_delay=0.2)) as server:
        status, found = doctor("--provider", "openai", "--base-url", server.url)
    assert status == 0
    assert found["Provider"].startswith("advice") and "s to begin" in found["Provider"]
