import json
import signal
import sys

import pytest

from escola_tui.school.core.inputs import Typed
from tests.support.command import ESCOLA, SAMPLE_COURSE, escola
from tests.support.screen import GREETING, sitting
from tests.support.systems import needs_terminal
from tests.support.terminal import Terminal

pytestmark = pytest.mark.slow

ANA = ["--course", str(SAMPLE_COURSE), "--student", "Ana"]
KEY = "a-key-that-must-stay-secret"
# The real app, but for an autosave that never comes, so that only the way out can save the draft; and a faulty F3.
FAULTY = f"""
import os, sys
from escola_tui.cli.main import main
from escola_tui.school.rules import ladder
from escola_tui.ui import store

def hint(turn, exercise):
    key = os.environ["GEMINI_API_KEY"]
    raise ZeroDivisionError(key)

store.AUTOSAVE_SECONDS, ladder.hint = 3600, hint
sys.exit(main({[*ANA, "--provider", "none"]!r}))
"""


def saved_draft():
    return json.loads(escola("status", *ANA, "--json").stdout)["draft"]


@pytest.fixture
def typing():
    with Terminal([sys.executable, "-c", FAULTY], {"GEMINI_API_KEY": KEY}) as terminal:
        terminal.wait_for("Roadmap")
        terminal.type("/never\r/skip\r")
        terminal.wait_for("Your code")
        terminal.type("\tunsaved")
        terminal.wait_for("unsaved")
        yield terminal


@needs_terminal
def test_an_unexpected_error_restores_the_terminal_saves_the_draft_and_shows_no_key(typing, home):
    typing.type("\x1bOR")
    typing.wait_for("Escola stopped on an unexpected error (ZeroDivisionError)")
    assert typing.process.wait(60) == 70
    after_the_screen = typing.written.rpartition(b"\x1b[?1049l")[2]
    assert b"Escola stopped" in after_the_screen
    assert b"Traceback" not in typing.written
    assert KEY.encode() not in typing.written + next(home.glob("logs/*")).read_bytes()
    assert saved_draft().endswith("unsaved")


@needs_terminal
def test_closing_the_terminal_saves_the_draft(typing, home):
    assert typing.hang_up() == 0
    assert saved_draft().endswith("unsaved")
    assert not list(home.glob("logs/*"))


@needs_terminal
def test_being_told_to_end_saves_the_draft_and_restores_the_terminal(typing):
    typing.process.send_signal(signal.SIGTERM)
    with pytest.raises(TimeoutError):
        typing.wait_for("it draws nothing more")
    assert typing.process.wait(60) == 0
    assert b"\x1b[?1049l" in typing.written
    assert saved_draft().endswith("unsaved")


@needs_terminal
def test_a_coloured_paste_and_a_stray_byte_on_a_real_terminal_press_no_key():
    with Terminal([*ESCOLA, *ANA]) as terminal:
        terminal.wait_for("Roadmap")
        terminal.type("/never\r/skip\r")
        terminal.wait_for("Your code")
        terminal.type("\x1b[200~\x1b[31mred\x1b[0m\r\r/exit\r\r\tção\r\r\x1b[201~")
        terminal.wait_for("Put in the editor")
        terminal.type("\x0f")
        terminal.wait_for("F8 Check")
        with open(terminal.master, "wb", closefd=False) as keyboard:
            keyboard.write(b"\xe9!\x11")
        with pytest.raises(TimeoutError):
            terminal.wait_for("it draws nothing more")
        assert terminal.process.wait(60) == 0
    assert saved_draft() == "red\n/exit\n\tção\n\ufffd!"


def test_off_a_terminal_the_full_screen_points_to_plain_mode():
    result = escola(*ANA)
    assert result.returncode == 2
    assert "escola --plain" in result.stderr


async def test_a_refused_write_is_said_once_and_the_draft_is_saved_when_the_disk_is_back(monkeypatch):
    monkeypatch.setattr("escola_tui.ui.store.RETRY_SECONDS", 0.05)
    async with sitting() as user:
        await user.to_exercise()
        folder = user.session.progress_store.folder
        folder.rename(folder.with_name("away"))
        folder.write_text("A file where the folder should be.", "utf-8")
        await user.press("tab", *"kept")
        await user.until_seen("! not saved")
        await user.press(*"!")
        assert [message.voice for message in user.panes.tutor.chat.messages].count("fault") == 1
        await user.press("ctrl+q")
        assert user.reads("If you quit now")
        await user.press("enter")
        folder.unlink()
        folder.with_name("away").rename(folder)
        await user.until(lambda: not user.reads("not saved"))
        assert user.state.work_on("greeting").draft.endswith("kept!")


async def test_nothing_runs_or_checks_older_code_than_the_editor_shows():
    async with sitting() as user:
        await user.to_exercise()
        await user.write('console.log("OLD" + "CODE");')
        await user.press("ctrl+s")
        user.editor.insert(f"\n//{' ' * 100}" * 3000)
        await user.press("f5")
        await user.press("f8")
        assert user.reads("! not saved") and "Your code isn't saved" in user.panes.exercise.results.page.text
        assert user.state.work_on("greeting").failed == 0 and not user.reads("OLDCODE")
        await user.press("ctrl+z", "f5")
        assert user.reads("OLDCODE") and not user.reads("! not saved")


async def test_a_check_that_the_tutor_asks_for_sees_what_was_typed_while_it_wrote(gemini, monkeypatch):
    monkeypatch.setattr("escola_tui.ui.store.AUTOSAVE_SECONDS", 3600)
    gemini.push("Let me test it.\n[ESTADO_ESCOLA: FERRAMENTA=TESTAR]")
    gemini.default = "Ok."
    async with sitting(*gemini.options) as user:
        await user.to_exercise()
        user.app.store.dispatch(Typed("is it right?"))
        user.editor.rewrite(GREETING)
        await user.settle()
        assert user.state.work_on("greeting").passed
