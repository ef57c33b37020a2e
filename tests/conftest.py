import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from escola_tui.curriculum.loader import load_course
from tests.support.command import SAMPLE_COURSE

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("quick"), derandomize=False, max_examples=5000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch) -> Path:
    """Every test has a data folder of its own, and sees no key, keyring, proxy or colour setting of the developer."""
    for name in list(os.environ):
        if name.startswith(
            ("GEMINI_", "GOOGLE_", "OPENAI_", "ESCOLA_", "TEXTUAL_THEME", "NO_COLOR", "LC_", "LANGUAGE")
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("ESCOLA_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LANG", "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1,localhost")
    monkeypatch.setenv("no_proxy", "127.0.0.1,localhost")
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    return tmp_path / "home"


@pytest.fixture(scope="session")
def sample():
    return load_course(SAMPLE_COURSE)
