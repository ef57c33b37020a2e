"""What a proof is about: one lesson in one locale."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from escola_tui.authoring.examples import Example, examples_in
from escola_tui.base.errors import BrokenFiles, Problem
from escola_tui.base.model import Location
from escola_tui.curriculum.course import Lesson
from escola_tui.curriculum.files import AnyQuestion
from escola_tui.curriculum.task import Language, Task
from escola_tui.curriculum.toml_source import TomlSource, read_text


@dataclass(frozen=True)
class Subject:
    """One lesson in one locale, able to say where in its files a problem stands."""

    lesson: Lesson
    source: TomlSource
    language: Language
    locale: str
    is_worked_example: bool = False
    """Whether `page` is the lesson's worked example, and not its steps."""

    @property
    def page(self) -> Path:
        return self.source.path.with_name(
            f"example-{self.locale}.md" if self.is_worked_example else f"{self.locale}.md"
        )

    @property
    def pages(self) -> list["Subject"]:
        """This subject, and the same with the worked example as its page, if there is one."""
        has_example = self.lesson.worked_example_file(self.locale) is not None
        return [self, replace(self, is_worked_example=True)] if has_example else [self]

    @cached_property
    def markdown(self) -> str:
        """The page's text; empty where the file cannot be read, which is reported apart."""
        try:
            return read_text(self.page)
        except BrokenFiles:
            return ""

    @cached_property
    def examples(self) -> list[Example]:
        return examples_in(self.markdown, self.language)

    @cached_property
    def tasks(self) -> tuple[Task, ...]:
        return tuple(exercise.task(self.language, self.locale) for exercise in self.lesson.file.exercises)

    @cached_property
    def questions(self) -> tuple[AnyQuestion, ...]:
        """As authored, with their parameters filled in."""
        return tuple(question.variant(self.language, (self.locale,)) for question in self.lesson.file.questions)

    def in_toml(self, location: Location, key: str, /, **values: object) -> Problem:
        """A problem in `lesson.toml`. A value that all locales share is named without one, and so listed once."""
        return self.source.problem(self.source.in_locale(location, self.locale), key, **values)

    def in_page(self, line: int, key: str, /, **values: object) -> Problem:
        steps = () if self.is_worked_example else self.lesson.steps(self.locale)
        title = next((step.title for step in reversed(steps) if step.line <= line), steps[0].title if steps else "")
        return Problem(self.page, f"## {title}" if title else "", key, values, line)
