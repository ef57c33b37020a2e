"""A session's tools: the console and its variables, the latest drawing, the diagnosis, and passed code."""

import os
import re
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from escola_tui.base.errors import BadInput, EscolaError
from escola_tui.base.file_names import portable
from escola_tui.base.files import write_atomically
from escola_tui.base.paths import expanded
from escola_tui.curriculum.task import Language
from escola_tui.school.core.effects import SaveDrawing, ShowGoal, ShowPassedCode, Tell
from escola_tui.school.core.step_context import StepContext
from escola_tui.school.planning.commented_lines import comments_on
from escola_tui.school.stored.message import Message
from escola_tui.storage.progress_store import ProgressStore
from escola_tui.study.diagnoses import Diagnoses
from escola_tui.study.updates import Download, Drawn, PassedCode, Update

if TYPE_CHECKING:
    from escola_tui.drawing.picture import Picture, PictureBuilder
    from escola_tui.runner.console import LanguageConsole


class Workshop:
    """One session's tools. None of it is stored."""

    def __init__(self, *, is_served: bool = False) -> None:
        self._is_served = is_served
        self.diagnoses = Diagnoses()
        self.picture: Picture | None = None
        self.console_strokes: PictureBuilder | None = None
        """All that the console has drawn, since its turtle stays where the last line left it."""
        self._console: LanguageConsole | None = None

    def console(self, language: Language) -> "LanguageConsole":
        from escola_tui.runner.console import LanguageConsole

        self._console = self._console or LanguageConsole(language)
        return self._console

    def answer(
        self, effect: ShowPassedCode | ShowGoal | SaveDrawing, context: StepContext, store: ProgressStore
    ) -> Update | None:
        """Do what is quick enough to need no job, and return what to show."""
        try:
            match effect:
                case ShowPassedCode(exercise):
                    return _passed_code(exercise, context, store)
                case ShowGoal(task):
                    from escola_tui.runner.drawings import target_picture

                    picture = target_picture(task)
                    return Drawn(picture, finished=True, is_goal=True) if picture else None
                case SaveDrawing(name) if self._is_served:
                    stem = re.sub(r"[^\w-]+", "_", PurePath(name.removesuffix(".svg")).name)[:60]
                    return Download(f"{stem or context.say('workshop.drawing')}.svg", self._drawing_file())
                case SaveDrawing(name):
                    saved = context.say("workshop.drawing_saved", path=self._save_drawing(name))
                    return Tell(Message(voice="school", text=saved))
        except EscolaError as error:
            return Tell(Message(voice="fault", text=error.sentence(context.say)))

    def _drawing_file(self) -> bytes:
        from escola_tui.drawing.svg import svg_of

        if self.picture is None:
            raise BadInput("workshop.no_drawing")
        return svg_of(self.picture).encode()

    def _save_drawing(self, name: str) -> Path:
        """Write the latest drawing, under a name that replaces no file."""
        content = self._drawing_file()
        typed = expanded(name.strip("\"'").removesuffix(".svg"))
        stem = (typed.parent / portable(typed.name)).absolute()
        path, number = Path(f"{stem}.svg"), 1
        while os.path.exists(path):  # noqa: PTH110 (pathlib raises for a name that is too long)
            number += 1
            path = Path(f"{stem}-{number}.svg")
        write_atomically(path, content)
        return path

    def close(self) -> None:
        self.diagnoses.close()
        if self._console:
            self._console.close()


def _passed_code(exercise: str, context: StepContext, store: ProgressStore) -> PassedCode:
    from escola_tui.study.passed_code import passed_code

    state, title = store.state, context.exercise_title(exercise)
    commented = [comment.code for comment in state.comments if comment.exercise == exercise]
    solved = passed_code(context.course, state, store.log).get(exercise) if state.work_on(exercise).solved else None
    if solved:
        prompt, code, reference = solved.task.prompt, solved.code, solved.task.solution
    elif commented:
        prompt, code, reference = (
            context.task(state, exercise).prompt,
            state.work_on(exercise).draft or commented[-1],
            "",
        )
    else:
        raise BadInput("workshop.not_passed")
    return PassedCode(exercise, title, prompt, code, reference, comments_on(state, exercise, code))
