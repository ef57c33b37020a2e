"""What outlasts one run of a session's code: the console's variables, the latest drawing and the latest diagnosis."""

import itertools
from pathlib import Path
from typing import TYPE_CHECKING

from escola_tui.base.errors import BadInput
from escola_tui.base.files import write_atomically
from escola_tui.curriculum.task import Language
from escola_tui.study.diagnoses import Diagnoses

if TYPE_CHECKING:
    from escola_tui.drawing.picture import Picture, PictureBuilder
    from escola_tui.runner.console import LanguageConsole


class Workshop:
    """One session's tools. None of it is stored."""

    def __init__(self) -> None:
        self.diagnoses = Diagnoses()
        self.picture: Picture | None = None
        self.console_strokes: PictureBuilder | None = None
        """All that the console has drawn, since its turtle stays where the last line left it."""
        self._console: LanguageConsole | None = None

    def console(self, language: Language) -> "LanguageConsole":
        from escola_tui.runner.console import LanguageConsole

        self._console = self._console or LanguageConsole(language)
        return self._console

    def save_drawing(self, name: str) -> Path:
        """Write the latest drawing, under a name that replaces no file."""
        from escola_tui.drawing.svg import svg_of

        if self.picture is None:
            raise BadInput("workshop.no_drawing")
        stem = Path(name.strip("\"'").removesuffix(".svg")).expanduser().absolute()
        numbered = (f"{stem}-{number}.svg" for number in itertools.count(2))
        path = next(path for path in map(Path, itertools.chain([f"{stem}.svg"], numbered)) if not path.exists())
        write_atomically(path, svg_of(self.picture).encode())
        return path

    def close(self) -> None:
        self.diagnoses.cancel()
        if self._console:
            self._console.close()
