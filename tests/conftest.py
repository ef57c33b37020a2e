import compileall
import gc
import os
import sys
from functools import lru_cache
from pathlib import Path

import chardet
import pytest
from hypothesis import HealthCheck, settings

from escola_tui.curriculum.loader import load_course
from escola_tui.runner.process import pool
from tests.support.command import ROOT, SAMPLE_COURSE

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.register_profile("long", settings.get_profile("quick"), derandomize=False, max_examples=5000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))

# At Python's own pace, the collector goes through all that pytest holds again and again.
gc.set_threshold(50_000)
# Hundreds of tests load a copy of one course, and most of a load goes to telling the same bytes' encoding.
chardet.detect = lru_cache(maxsize=1024)(chardet.detect)


def pytest_configure(config):
    """Compile the package, as pip does. Where Python may not write bytecode, every launch would compile it anew."""
    if not hasattr(config, "workerinput"):
        compileall.compile_dir(ROOT / "escola_tui", quiet=1)


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(autouse=True)
def shared_interpreters(request, monkeypatch):
    """Let a warm interpreter serve the next test, though its data folder differs. The runner's own tests don't."""
    if not request.path.is_relative_to(ROOT / "tests" / "runner"):
        monkeypatch.setattr(pool, "_DECIDING", tuple(name for name in pool._DECIDING if name != "ESCOLA_HOME"))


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
