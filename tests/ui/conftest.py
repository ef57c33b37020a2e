import gc

import pytest
from pytest_textual_snapshot import SVGImageExtension

from tests.support.command import ROOT
from tests.support.fake_gemini import FakeGemini


class Snapshots(SVGImageExtension):
    """`snapshots/<test module>/<name>.svg`."""

    _file_extension = file_extension = "svg"

    @classmethod
    def dirname(cls, *, test_location):
        return str(ROOT / "snapshots" / test_location.basename)


@pytest.fixture(autouse=True)
def rare_collections():
    """Each app leaves a great many cycles, and at the usual pace collecting them takes a good part of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    yield
    gc.set_threshold(*usual)


@pytest.fixture
def shoot(snapshot, tmp_path):
    """`await shoot(user, "name")` compares the screen with its snapshot; `make snapshots` accepts changes.

    One journey may take many. The plugin's `snap_compare` starts an app for each, and writes the whole environment,
    keys included, into its report.
    """
    stored, changed = snapshot.use_extension(Snapshots), []

    async def compare(user, name):
        user.app.clear_notifications()
        await user.settle(workers=False)
        name = f"{name}-{user.app.size.width}x{user.app.size.height}-{user.app.say.locale}"
        picture = user.app.export_screenshot(title="Escola", simplify=True)
        if stored(name=name) != picture:
            (tmp_path / f"{name}.svg").write_text(picture, encoding="utf-8")
            changed.append(f"{tmp_path / name}.svg\n{user.sees}")

    yield compare
    assert not changed, "These screens differ from their snapshots:\n" + "\n".join(changed)


@pytest.fixture
def gemini(monkeypatch):
    """A loopback Gemini. `gemini.options` are the flags that make it the tutor."""
    monkeypatch.setenv("GEMINI_API_KEY", "a-key-for-tests-only")
    with FakeGemini() as server:
        server.options = ("--provider", "gemini", "--base-url", server.url, "--model", "scripted", "--accept-notice")
        yield server
