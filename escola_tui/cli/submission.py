"""A row of `grade --batch` and `diagnose --batch`: some code, and the exercise that it answers."""

from typing import Annotated

from pydantic import Discriminator, Tag

from escola_tui.base.errors import BadInput
from escola_tui.base.model import Model
from escola_tui.base.translator import Locale, Translator
from escola_tui.cli.batch import course_named, require_exercise
from escola_tui.curriculum.task import Task


def _form(value: object) -> str:
    return "<id>" if isinstance(value, str) else "<plain>"


class Submission(Model):
    """Code for an exercise that is written out, or for the one with this id in `course`."""

    exercise: Annotated[Annotated[Task, Tag("<plain>")] | Annotated[str, Tag("<id>")], Discriminator(_form)]
    code: str
    # Any value is taken for these three, since a script may already use the same keys for notes of its own.
    course: object = None
    lang: object = None
    seed: object = None
    """The variant of a course's exercise."""

    def translator(self, default: Translator) -> Translator:
        """The student's language: the row's, or else the command's."""
        known: dict[str, Locale] = {"pt": "pt-BR", "en": "en"}
        locale = known.get(str(self.lang).lower().replace("_", "-").partition("-")[0])
        return Translator(locale) if locale else default

    def task(self, default: Translator) -> Task:
        if isinstance(self.exercise, Task):
            return self.exercise
        if not isinstance(self.course, str):
            raise BadInput("runner.batch_no_course")
        if not isinstance(self.seed, int | None):
            raise BadInput("runner.batch_bad_seed")
        course = course_named(self.course)
        require_exercise(course, self.exercise)
        locale = str(self.lang) if self.lang in course.file.locales else self.translator(default).locale
        return course.task(self.exercise, locale, self.seed or 0)
