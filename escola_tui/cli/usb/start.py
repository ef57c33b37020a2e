"""The process that a stick's launchers start: it finds Node and the data folder, and then is `escola`."""

import contextlib
import os
import sys
from pathlib import Path

from escola_tui.__main__ import start
from escola_tui.base import paths
from escola_tui.base.errors import EscolaError
from escola_tui.base.platform import system_locale
from escola_tui.base.translator import Translator
from escola_tui.cli.terminal import at_a_terminal, use_utf8_streams, warn
from escola_tui.usb import layout, progress

_DOUBLE_CLICKS: tuple[list[str], ...] = ([], ["teacher"], ["--plain"])


def start_from(folder: Path) -> int:
    use_utf8_streams()
    say = Translator(system_locale())
    os.environ["PATH"] = os.pathsep.join([str(folder / layout.PROGRAM / layout.NODE), os.environ.get("PATH", "")])
    try:
        if not os.environ.get("ESCOLA_HOME") and (data := progress.data_folder(folder)):
            _use(data, say)
    except EscolaError as error:
        warn(error.sentence(say))
        return 2
    except KeyboardInterrupt:
        return 130
    if sys.argv[1:] in _DOUBLE_CLICKS:
        _leave_unfit_folder(folder)
    return start()


def _leave_unfit_folder(folder: Path) -> None:
    """Drawings are saved in the current folder. On a share, a launcher starts there or in Windows' own folder."""
    import platformdirs

    if Path.cwd() != folder or progress.is_on_network(folder) or not progress.can_write(folder):
        with contextlib.suppress(OSError):
            os.chdir(platformdirs.user_documents_path())


def _use(data: Path, say: Translator) -> None:
    if progress.can_write(data):
        os.environ["ESCOLA_HOME"] = str(data)
        return
    warn(say("usb.kept_on_pc", data=data, home=paths.home()))
    if at_a_terminal():  # The full screen would cover the sentence at once.
        with contextlib.suppress(EOFError):
            input(say("usb.enter_goes_on"))


if __name__ == "__main__":
    raise SystemExit(start_from(Path(sys.executable).parents[2]))
