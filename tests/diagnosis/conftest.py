import pytest

from escola_tui.diagnosis import search


@pytest.fixture(autouse=True)
def _unhurried(monkeypatch):
    """The count of versions ends each search, so that a busy computer finds the same repair."""
    monkeypatch.setattr(search, "SECONDS", 120)
