"""The marks on Windows' older console."""

import pytest
from rich.cells import cell_len
from textual.widgets import Static

from escola_tui.base.translator import Translator
from escola_tui.ui import base_app
from escola_tui.ui.old_console import STAND_INS
from tests.support.command import ROOT

# Code pages 437 and 1252, with the pictures of the first's control codes, and a few of the Windows Glyph List 4.
DRAWABLE = {
    *bytes(range(256)).decode("cp437"),
    *bytes(range(256)).decode("cp1252", errors="ignore"),
    *"☺☻♥♦♣♠•◘○◙♂♀♪♫☼►◄↕‼¶§▬↨↑↓→←∟↔▲▼",
    *"●◊≠",
}


def test_every_mark_of_the_screens_can_be_drawn_there_at_its_own_width():
    package = ROOT / "escola_tui"
    files = [*(package / "ui").rglob("*.py"), *(package / "base" / "catalogue").rglob("*.toml")]
    used = {letter for file in files for letter in file.read_text(encoding="utf-8").translate(STAND_INS)}
    assert not {letter for letter in used - DRAWABLE if not "\u2800" <= letter <= "\u28ff"}  # A drawing's dots stay.
    assert all(cell_len(chr(mark)) == cell_len(stand_in) for mark, stand_in in STAND_INS.items())


@pytest.mark.parametrize(("is_old", "drawn"), [(True, "√ ação"), (False, "✔ ação")])
async def test_they_are_swapped_only_there(tmp_path, monkeypatch, is_old, drawn):
    monkeypatch.setattr(base_app, "is_old_console", lambda: is_old)
    monkeypatch.setattr(base_app.BaseApp, "is_headless", False)
    app = base_app.BaseApp(tmp_path, Translator("en"))
    async with app.run_test() as pilot:
        await app.mount(Static("✔ ação"))
        await pilot.pause()
        assert app.screen._compositor.render_strips()[0].text.strip() == drawn
