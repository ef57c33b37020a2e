"""What `course.toml` and `lesson.toml` may hold. `escola schema` prints these models."""

from typing import Annotated, Literal, TypeVar, overload

from pydantic import Discriminator, Field, Tag

from escola_tui.base.model import Model
from escola_tui.curriculum.task import Case, KnownMistake, Language, Task

FORMAT = 1
T = TypeVar("T")

Id = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$")]
Text = Annotated[dict[str, str], Field(min_length=1, description="A text for each locale.")]


def _shape(value: object) -> str:
    return "<by locale>" if isinstance(value, dict) else "<shared>"


# The discriminator makes a wrong value one error, instead of one for each side of the union.
Localized = Annotated[
    Annotated[T, Tag("<shared>")] | Annotated[dict[str, T], Field(min_length=1), Tag("<by locale>")],
    Discriminator(_shape),
]


@overload
def pick(value: dict[str, T], locale: str) -> T: ...
@overload
def pick(value: T | dict[str, T], locale: str) -> T: ...
def pick(value: T | dict[str, T], locale: str) -> T:
    """The value for a locale. A course that lacks the reader's locale is read in its first one."""
    if isinstance(value, dict):
        return value[locale] if locale in value else next(iter(value.values()))
    return value


class Question(Model):
    """The student types what the code prints."""

    id: Id
    code: Localized[str]
    answer: Localized[str]
    argv: Localized[tuple[str, ...]] = ()
    stdin: Localized[str] = ""
    why: Text | None = Field(default=None, description="Shown once the question is answered.")
    after_step: int | None = Field(default=None, ge=1, description="Asked after this step; by default after the last.")


class Mistake(Model):
    """Recognised by behaviour: the student's results equal this code's on every case."""

    code: Localized[str]
    message: Text
    gap: Id | None = Field(default=None, description="The prerequisite that repeating this mistake reopens.")


class Exercise(Model):
    id: Id
    role: Literal["required", "review"] = "required"
    entry: Localized[str] | None = Field(default=None, description="The function that cases with `args` call.")
    prompt: Text
    hints: dict[str, tuple[str, ...]] = {}
    starter: Localized[str] = ""
    solution: Localized[str]
    cases: Localized[Annotated[tuple[Case, ...], Field(min_length=1)]]
    must_use: tuple[str, ...] = ()
    must_not_use: tuple[str, ...] = ()
    mistakes: tuple[Mistake, ...] = ()

    def hints_in(self, locale: str) -> tuple[str, ...]:
        return pick(self.hints, locale) if self.hints else ()

    def task(self, language: Language, locale: str) -> Task:
        return Task(
            id=self.id,
            language=language,
            prompt=pick(self.prompt, locale),
            entry=pick(self.entry, locale) if self.entry else None,
            starter=pick(self.starter, locale),
            solution=pick(self.solution, locale),
            cases=pick(self.cases, locale),
            must_use=self.must_use,
            must_not_use=self.must_not_use,
            mistakes=tuple(
                KnownMistake(code=pick(mistake.code, locale), message=pick(mistake.message, locale), gap=mistake.gap)
                for mistake in self.mistakes
            ),
        )


# Each kind is matched with `assert_never` where it is drawn, marked and proved, so mypy lists what a new one needs.
AnyQuestion = Question
AnyExercise = Exercise


class LessonFile(Model):
    title: Text
    requires: tuple[Id, ...] = ()
    teaches: tuple[str, ...] = Field(default=(), description="The constructs that this lesson introduces.")
    triggers: tuple[Annotated[str, Field(min_length=1)], ...] = Field(
        default=(), description="Code that shows that a reply is teaching this lesson."
    )
    analogy: Text | None = None
    questions: tuple[AnyQuestion, ...] = ()
    exercises: tuple[AnyExercise, ...] = ()


class ReplyLimits(Model):
    """How long a tutor's reply may be."""

    reply_characters: int = Field(default=12_000, ge=100, le=60_000)
    reply_code_blocks: int = Field(default=24, ge=0, le=100)


class Persona(Model):
    description: Text
    prompt: Text


class CourseFile(Model):
    format: Literal[1]
    id: Id
    language: Language
    locales: tuple[Id, ...] = Field(min_length=1)
    title: Text
    description: Text | None = None
    ending: Text | None = Field(default=None, description="Shown when the last lesson is done.")
    roadmap: tuple[Id, ...] = Field(min_length=1)
    limits: ReplyLimits = Field(default_factory=ReplyLimits)
    personas: dict[Id, Persona] = {}
