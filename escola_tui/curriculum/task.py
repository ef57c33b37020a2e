"""An exercise in one locale: all that the runner and the Judge need to know about it."""

from typing import Any, Literal, Self

from pydantic import ConfigDict, Field, JsonValue, model_validator
from pydantic_core import PydanticCustomError

from escola_tui.base.model import Model

Language = Literal["python", "javascript"]

RESULT_FIELDS = {"expected", "expected_code", "raises", "stdout", "files_after"}
"""The fields of a `Case` in which its results are written out."""

_MAX_FILE_NAME = 60


class Case(Model):
    """One trial of the code: a call (`args`), an `expression`, or else a run of the whole program."""

    args: list[JsonValue] | None = Field(default=None, description="Arguments for the exercise's `entry`.")
    expression: str | None = Field(
        default=None, description="Code run after the student's. Its last line is an expression, whose value counts."
    )
    expected: JsonValue = None
    expected_code: str | None = Field(
        default=None, description="The expected value as an expression, where TOML cannot write it: `None`, `(1, 2)`."
    )
    raises: str | None = Field(default=None, description="The name of the error that is expected instead of a value.")
    argv: tuple[str, ...] = ()
    stdin: str = ""
    stdout: str | None = None
    files: dict[str, str] = Field(default={}, description="Files in the folder before the run, by name.")
    files_after: dict[str, str] = Field(default={}, description="What files must hold after the run.")
    random_seed: int | None = Field(default=None, ge=0, description="Where the program's random numbers start.")
    drawing: bool = Field(default=False, description="The code must draw the picture that the solution draws.")
    as_solution: bool = Field(default=False, description="The case expects whatever the solution gives.")

    @property
    def is_program(self) -> bool:
        return self.args is None and self.expression is None

    @property
    def expects_value(self) -> bool:
        return "expected" in self.model_fields_set or self.expected_code is not None

    @model_validator(mode="after")
    def _expects_something(self) -> Self:
        if self.args is not None and self.expression is not None:
            raise PydanticCustomError("course.case_two_calls", "args and expression exclude each other")
        if self.is_program and self.expects_value:
            raise PydanticCustomError("course.case_no_call", "an expected value needs args or an expression")
        is_written = self.expects_value or self.raises or self.stdout is not None or self.files_after
        if not (is_written or self.drawing or self.as_solution):
            raise PydanticCustomError("course.case_expects_nothing", "the case expects nothing")
        for name in (*self.files, *self.files_after):
            if not name.strip(".") or len(name) > _MAX_FILE_NAME or any(mark in name for mark in "/\\:\0"):
                raise PydanticCustomError("course.case_file_name", "not a plain file name: {name}", {"name": name})
        return self


class ValueSwap(Model):
    """Another value for one of the starter's variables, or for one of the prompt's numbers."""

    target: str | int | float
    """The variable's name, or the number."""
    code: str
    """The new value, as a literal."""
    original: str = ""
    """The literal that the solution gives to the variable, by which it is found if the student renamed it."""


class GeneratedCase(Case):
    """A case that Escola made: its input from patterns, or its results from the solution."""

    swaps: tuple[ValueSwap, ...] = ()
    """What is changed in the code before it runs."""
    value: Any = Field(default=None, exclude=True)
    """What the solution returned, as the runner holds it. Not every value can be written as `expected`."""
    picture: Any = Field(default=None, exclude=True)
    """What the solution drew, if the case is about that."""


class InputPatterns(Model):
    """How one kind of generated input is made, in one locale."""

    let: str = ""
    args: str | None = None
    expression: str | None = None
    argv: str = ""
    stdin: str = ""
    files: str = ""
    swap: str = ""
    random_seed: str = ""


class KnownMistake(Model):
    """A wrong answer that the author foresaw, with what to tell the student."""

    code: str
    message: str
    gap: str | None = None


class Task(Model):
    """An exercise in one locale. It is also the `exercise` of a batch's row, hence blind to unknown keys."""

    model_config = ConfigDict(extra="ignore")

    id: str = ""
    language: Language
    prompt: str = ""
    entry: str | None = None
    starter: str = ""
    solution: str = ""
    cases: tuple[Case, ...] = Field(min_length=1)
    extra_output: bool = False
    """The program may also print lines of the student's own."""
    must_use: tuple[str, ...] = ()
    must_not_use: tuple[str, ...] = ()
    mistakes: tuple[KnownMistake, ...] = ()
    authored_cases: tuple[Case, ...] = ()
    """In another variant, the cases of seed 0. They say what is compared, where `cases` await the solution."""
    generators: tuple[InputPatterns, ...] = ()
    distractors: tuple[str, ...] = ()
    """For a puzzle: the lines that don't belong."""
    locale: str = ""
    seed: int = 0
    """Which variant this is, and what its generated inputs are made from. 0 is the variant as authored."""
