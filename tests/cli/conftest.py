import pytest

from tests.support.lab import Lab


@pytest.fixture
def lab(tmp_path, monkeypatch):
    """A class, with commands run at its teacher's computer."""
    lab = Lab(tmp_path)
    monkeypatch.setenv("ESCOLA_HOME", str(lab.home))
    monkeypatch.chdir(tmp_path)
    return lab
