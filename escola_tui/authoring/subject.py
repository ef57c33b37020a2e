"""What a proof is about: one lesson in one locale."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from escola_tui.authoring.examples import Example, examples_in
from escola_tui.base.errors import Problem
from escola_tui.base.model import Location
from escola_tui.curriculum.course import Lesson
from escola_tui.curriculum.task import Language, Task
from escola_tui.curriculum.toml_source import TomlSource, read_text


@dataclass(frozen=True)
class Subject:
    """One lesson in one locale, able to say where in its files a problem stands."""

    lesson: Lesson
    source: TomlSource
    language: Language
    locale: str

    @property
    def page(self) -> Path:
        return self.source.path.with_name(f"{self.locale}.md")

    @cached_property
    def markdown(self) -> str:
        """The lesson's text; empty where the loader has already reported the file."""
        return read_text(self.page) if self.locale in self.lesson.steps_by_locale else ""

    @cached_property
    def examples(self) -> list[Example]:
        return examples_in(self.markdown, self.language)

    @cached_property
    def tasks(self) -> tuple[Task, ...]:
        return tuple(exercise.task(self.language, self.locale) for exercise in self.lesson.file.exercises)

    def in_toml(self, location: Location, key: str, /, **values: object) -> Problem:
        """A problem in `lesson.toml`. A value that all locales share is named without one, and so listed once."""
        return self.source.problem(self.source.in_locale(location, self.locale), key, **values)

    def in_page(self, line: int, key: str, /, **values: object) -> Problem:
        steps = self.lesson.steps(self.locale)
        title = next((step.title for step in reversed(steps) if step.line <= line), steps[0].title if steps else "")
        return Problem(self.page, f"## {title}" if title else "", key, values, line)
