"""The log of an unexpected error. It holds no variable's value, and so no key."""

import contextlib
import platform
import tempfile
import traceback
from datetime import datetime
from pathlib import Path

from escola_tui import __version__
from escola_tui.base.errors import DiskFault
from escola_tui.base.files import write_atomically
from escola_tui.base.translator import Translator
from escola_tui.tutor.keys import redact


def report_crash(error: BaseException, home: Path, say: Translator) -> str:
    """Write the log, and return the one sentence for the user."""
    heading = f"Escola {__version__}, Python {platform.python_version()}, {platform.platform()}\n"
    log = redact(heading + "".join(traceback.format_exception(error))).encode(errors="replace")
    name = f"escola-crash-{datetime.now():%Y%m%d-%H%M%S}.log"
    for folder in (home / "logs", None):
        with contextlib.suppress(DiskFault, OSError):
            path = (folder or Path(tempfile.gettempdir())) / name
            write_atomically(path, log, private=True)
            return say("study.crashed", error=type(error).__name__, log=path)
    return say("study.crashed_no_log", error=type(error).__name__)
