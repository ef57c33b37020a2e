"""What `course.toml` and `lesson.toml` may hold. `escola schema` prints these models."""

from typing import Annotated, Any, Literal, Self, TypeVar, overload

from pydantic import Discriminator, Field, Tag
from typing_extensions import TypeAliasType

from escola_tui.base.model import Model
from escola_tui.curriculum.generation.variants import Values, fill, fill_case, values_of
from escola_tui.curriculum.task import Case, InputPatterns, KnownMistake, Language, Task

FORMAT = 2
T = TypeVar("T")
Role = Literal["required", "warm-up", "easier", "harder", "review"]

Id = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$")]
# Pydantic builds the validator of a named alias once, and not for each field that has it. That shortens every start.
Text = TypeAliasType("Text", Annotated[dict[str, str], Field(min_length=1, description="A text for each locale.")])


def _shape(value: object) -> str:
    return "<by locale>" if isinstance(value, dict) else "<shared>"


# The discriminator makes a wrong value one error, instead of one for each side of the union.
Localized = Annotated[
    Annotated[T, Tag("<shared>")] | Annotated[dict[str, T], Field(min_length=1), Tag("<by locale>")],
    Discriminator(_shape),
]
LocalizedText = TypeAliasType("LocalizedText", Localized[str])
LocalizedTexts = TypeAliasType("LocalizedTexts", Localized[tuple[str, ...]])
Cases = TypeAliasType("Cases", Localized[Annotated[tuple[Case, ...], Field(min_length=1)]])


@overload
def pick(value: dict[str, T], locale: str) -> T: ...
@overload
def pick(value: T | dict[str, T], locale: str) -> T: ...
def pick(value: T | dict[str, T], locale: str) -> T:
    """The value for a locale. A course that lacks the reader's locale is read in its first one."""
    if isinstance(value, dict):
        return value[locale] if locale in value else next(iter(value.values()))
    return value


Parameters = Annotated[
    dict[str, Any],
    Field(description="For each `{{name}}`: a list of values, of which the first is the authored one, or a pattern."),
]
Distractors = Annotated[LocalizedTexts, Field(description="Lines to shuffle in that don't belong.")]


def values_for(owner: "QuestionBase | ExerciseBase", language: Language, locale: str, seed: int) -> Values:
    """The value of each parameter in one variant of a question or an exercise."""
    if not owner.parameters:
        return {}
    parameters: dict[str, Any] = {name: pick(given, locale) for name, given in owner.parameters.items()}
    return values_of(parameters, owner.id, seed, language, locale)


class QuestionBase(Model):
    """What every kind of question has."""

    id: Id
    code: LocalizedText
    answer: LocalizedText
    argv: LocalizedTexts = ()
    stdin: LocalizedText = ""
    why: Text | None = Field(default=None, description="Shown once the question is answered.")
    after_step: int | None = Field(default=None, ge=1, description="Asked after this step; by default after the last.")
    parameters: Parameters = {}

    @property
    def has_variants(self) -> bool:
        return bool(self.parameters)

    def variant(self, language: Language, locales: tuple[str, ...], seed: int = 0) -> Self:
        """The question with its parameters filled in, in each locale."""
        if not self.parameters:
            return self
        values = {locale: values_for(self, language, locale, seed) for locale in locales}
        changes = {
            name: {locale: fill(pick(given, locale), values[locale]) for locale in locales}
            for name, given in self
            if name in ("code", "answer", "argv", "stdin", "why", "prompt", "distractors") and given
        }
        return self.replace(**changes)


class Question(QuestionBase):
    """The student types what the code prints."""


class PuzzleQuestion(QuestionBase):
    """The student puts the lines of the code in order, so that it prints the answer."""

    kind: Literal["puzzle"]
    prompt: Text | None = Field(default=None, description="What the program is for.")
    distractors: Distractors = ()

    def task(self, language: Language, locale: str) -> Task:
        """What the student's lines are checked against. Call it on a variant."""
        argv, stdin = pick(self.argv, locale), pick(self.stdin, locale)
        return Task(
            id=self.id,
            language=language,
            prompt=pick(self.prompt, locale) if self.prompt else "",
            solution=pick(self.code, locale),
            cases=(Case(argv=argv, stdin=stdin, stdout=pick(self.answer, locale)),),
            distractors=pick(self.distractors, locale),
            locale=locale,
        )


class Mistake(Model):
    """Recognised by behaviour: the student's results equal this code's on every case."""

    code: LocalizedText
    message: Text
    gap: Id | None = Field(default=None, description="The prerequisite that repeating this mistake reopens.")


class InputSpec(Model):
    """Patterns from which more cases are made. They expect whatever the solution gives."""

    let: LocalizedText = Field(default="", description="Values to use more than once: `n = 1..9, k = 0..n`.")
    args: LocalizedText | None = Field(default=None, description="Arguments for `entry`: `0..9, list(word)`.")
    expression: LocalizedText | None = Field(default=None, description="Code with holes: `Cart({{1..9}}).total`.")
    argv: LocalizedText = Field(default="", description="The program's arguments: `word, 1..5`.")
    stdin: LocalizedText = Field(default="", description="A line for each value: `name, 0..120`.")
    files: LocalizedText = Field(default="", description="Files by name: `{'in.txt': list(word)}`.")
    swap: LocalizedText = Field(
        default="", description="Other values for the starter's variables or the prompt's numbers: `price = 1..9`."
    )
    random_seed: LocalizedText = Field(default="", description="Where the program's random numbers start: `1..999`.")

    def patterns(self, locale: str, values: Values) -> InputPatterns:
        return InputPatterns(**{name: fill(pick(given, locale), values) for name, given in self})


def _count(value: object) -> str:
    return "<several>" if isinstance(value, list | tuple) else "<one>"


class ExerciseBase(Model):
    """What every kind of exercise has."""

    id: Id
    title: Text | None = Field(default=None, description="A few words by which students and teachers know it.")
    role: Role = "required"
    continues: Id | None = Field(
        default=None, description="The earlier stage of a project, from whose code this exercise starts."
    )
    extra_output: bool = Field(default=False, description="The program may also print lines of the student's own.")
    entry: LocalizedText | None = Field(default=None, description="The function that cases with `args` call.")
    prompt: Text
    hints: dict[str, tuple[str, ...]] = {}
    starter: LocalizedText = ""
    solution: LocalizedText
    cases: Cases
    inputs: Annotated[
        Annotated[InputSpec, Tag("<one>")] | Annotated[tuple[InputSpec, ...], Tag("<several>")], Discriminator(_count)
    ] = ()
    parameters: Parameters = {}
    must_use: tuple[str, ...] = ()
    must_not_use: tuple[str, ...] = ()
    mistakes: tuple[Mistake, ...] = ()

    @property
    def has_variants(self) -> bool:
        return bool(self.parameters)

    @property
    def input_specs(self) -> tuple[InputSpec, ...]:
        return self.inputs if isinstance(self.inputs, tuple) else (self.inputs,)

    def hints_in(self, locale: str, seed: int = 0, language: Language = "python") -> tuple[str, ...]:
        return fill(pick(self.hints, locale), values_for(self, language, locale, seed)) if self.hints else ()

    def task(self, language: Language, locale: str, seed: int = 0) -> Task:
        values = values_for(self, language, locale, seed)

        def text(given: str | dict[str, str]) -> str:
            return fill(pick(given, locale), values)

        return Task(
            id=self.id,
            language=language,
            prompt=text(self.prompt),
            entry=text(self.entry) if self.entry else None,
            starter=text(self.starter),
            solution=text(self.solution),
            cases=tuple(fill_case(case, values, seed) for case in pick(self.cases, locale)),
            extra_output=self.extra_output,
            must_use=self.must_use,
            must_not_use=self.must_not_use,
            mistakes=tuple(
                KnownMistake(code=text(mistake.code), message=text(mistake.message), gap=mistake.gap)
                for mistake in self.mistakes
            ),
            authored_cases=self.task(language, locale).cases if values and seed else (),
            generators=tuple(spec.patterns(locale, values) for spec in self.input_specs),
            distractors=fill(self._distractors_in(locale), values),
            locale=locale,
            seed=seed,
        )

    def _distractors_in(self, locale: str) -> tuple[str, ...]:
        return ()


class Exercise(ExerciseBase):
    """The student writes the code."""


class PuzzleExercise(ExerciseBase):
    """The student puts the lines of the solution in order, and indents them."""

    kind: Literal["puzzle"]
    distractors: Distractors = ()

    def _distractors_in(self, locale: str) -> tuple[str, ...]:
        return pick(self.distractors, locale)


def _kind(value: object) -> str:
    has_kind = "kind" in value if isinstance(value, dict) else hasattr(value, "kind")
    return "<puzzle>" if has_kind else "<plain>"


# Each kind is matched with `assert_never` where it is drawn, marked and proved, so mypy lists what a new one needs.
AnyQuestion = Question | PuzzleQuestion
AnyExercise = Exercise | PuzzleExercise
_TaggedQuestion = Annotated[
    Annotated[Question, Tag("<plain>")] | Annotated[PuzzleQuestion, Tag("<puzzle>")], Discriminator(_kind)
]
_TaggedExercise = Annotated[
    Annotated[Exercise, Tag("<plain>")] | Annotated[PuzzleExercise, Tag("<puzzle>")], Discriminator(_kind)
]


class Project(Model):
    """What makes a lesson a project: its last stage becomes one of the student's own programs."""

    program: Text = Field(description="The name under which the student keeps it.")
    ideas: Text = Field(description="Ways to make it their own, shown at the end.")


class LessonHead(Model):
    """The keys of `lesson.toml` that come before its questions and exercises."""

    title: Text
    edition: int = Field(
        default=1, ge=1, description="Higher on a lesson added later. It is not forced on students who are past it."
    )
    project: Project | None = None
    requires: tuple[Id, ...] = ()
    teaches: tuple[str, ...] = Field(default=(), description="The constructs that this lesson introduces.")
    triggers: tuple[Annotated[str, Field(min_length=1)], ...] = Field(
        default=(), description="Code that shows that a reply is teaching this lesson."
    )
    analogy: Text | None = None


class LessonFile(LessonHead):
    questions: tuple[_TaggedQuestion, ...] = ()
    exercises: tuple[_TaggedExercise, ...] = ()

    @property
    def items_by_key(self) -> dict[str, tuple[AnyQuestion | AnyExercise, ...]]:
        """The questions and the exercises, each under its key in the file."""
        return {"questions": self.questions, "exercises": self.exercises}


class ReplyLimits(Model):
    """How long a tutor's reply may be."""

    reply_characters: int = Field(default=12_000, ge=100, le=60_000)
    reply_code_blocks: int = Field(default=24, ge=0, le=100)


class Persona(Model):
    description: Text
    prompt: Text


class Unit(Model):
    """A group of lessons, whose end is marked by what the student can now build."""

    id: Id
    title: Text
    lessons: tuple[Id, ...] = Field(min_length=1)
    can_build: Text = Field(description="One sentence: “You can now build …”.")


class CourseFile(Model):
    format: Literal[1, 2]
    id: Id
    language: Language
    locales: tuple[Id, ...] = Field(min_length=1)
    title: Text
    description: Text | None = None
    ending: Text | None = Field(default=None, description="Shown when the last lesson is done.")
    roadmap: tuple[Id, ...] = Field(min_length=1)
    units: tuple[Unit, ...] = ()
    limits: ReplyLimits = Field(default_factory=ReplyLimits)
    personas: dict[Id, Persona] = {}
