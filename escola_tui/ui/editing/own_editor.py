"""A round trip of the draft through `$EDITOR`."""

import contextlib
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from textual.app import SuspendNotSupported

from escola_tui.base.errors import EscolaError
from escola_tui.base.files import read_bytes
from escola_tui.base.platform import editor_command
from escola_tui.base.text import clean, decode
from escola_tui.base.translator import Translator
from escola_tui.curriculum.languages import LANGUAGES
from escola_tui.curriculum.task import Language
from escola_tui.school.stored.limits import MAX_TEXT_BYTES
from escola_tui.ui.base_app import BaseApp

_ON_WINDOWS = sys.platform == "win32"
# The editors of Windows have windows of their own. One that is open already, as Notepad may be, takes the file in a
# new tab, and the process that was started ends at once.
_HANDED_OVER_SECONDS = 3


def edit_outside(app: BaseApp, code: str, language: Language) -> str:
    """Return the code as edited in `$EDITOR`. If anything goes wrong, the student is told and gets `code` back."""
    with contextlib.ExitStack() as stack:
        may_speak = False
        with contextlib.suppress(SuspendNotSupported):
            stack.enter_context(app.suspend())
            may_speak = _ON_WINDOWS
        # Caught in here: an error that passes through `suspend` leaves the screen suspended.
        try:
            return _round_trip(code, f"main{LANGUAGES[language].suffix}", app.say if may_speak else None)
        except EscolaError as error:
            problem = error.sentence(app.say)
        except subprocess.CalledProcessError as error:
            problem = app.say("ui.editor_gave_up", status=error.returncode)
        except (OSError, ValueError) as error:
            problem = app.say("ui.no_editor", cause=error)
    app.notify(problem, severity="error", timeout=10)
    return code


def _round_trip(code: str, name: str, say: Translator | None) -> str:
    """With `say`, the terminal stays in view, and tells the student what it waits for."""
    with tempfile.TemporaryDirectory(prefix="escola-", ignore_cleanup_errors=True) as folder:
        file = Path(folder) / name
        # With no mark, an older Notepad may read the accents in the computer's code page.
        file.write_text(code, encoding="utf-8-sig" if _ON_WINDOWS and not code.isascii() else "utf-8")
        if say:
            print(say("ui.editor_is_open"), flush=True)
        started, before = time.monotonic(), file.read_bytes()
        subprocess.run([*editor_command(), str(file)], check=True)
        if say and time.monotonic() - started < _HANDED_OVER_SECONDS and file.read_bytes() == before:
            with contextlib.suppress(EOFError):
                input(say("ui.editor_enter"))
        return clean(decode(read_bytes(file, MAX_TEXT_BYTES)))
