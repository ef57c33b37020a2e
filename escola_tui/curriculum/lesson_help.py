"""A lesson's optional `help.toml`: what answers a student when there is no model. It is read when first needed."""

from pathlib import Path

from pydantic import Field

from escola_tui.base.errors import BrokenFiles
from escola_tui.base.model import Model
from escola_tui.curriculum.files import Text
from escola_tui.curriculum.toml_source import TomlSource

NAME = "help.toml"


class GlossaryEntry(Model):
    """One thing that the lesson teaches, answered directly."""

    term: Text
    asked_as: dict[str, tuple[str, ...]] = Field(
        default={}, description="Other words by which students ask about it. A question must hold all the words of one."
    )
    definition: Text


class Retelling(Model):
    """A step said another way."""

    step: int = Field(ge=1)
    text: Text


class LessonPlan(Model):
    """What a teacher needs to prepare the lesson."""

    aims: dict[str, tuple[str, ...]] = Field(min_length=1, description="What a student can do afterwards.")
    minutes: int = Field(ge=1, le=6000, description="The author's estimate, for the steps and the required exercises.")
    usual_mistakes: dict[str, tuple[str, ...]] = {}
    codes: tuple[str, ...] = Field(default=(), description="Codes of an official curriculum, such as the BNCC's.")


class HelpFile(Model):
    """What `help.toml` may hold."""

    glossary: tuple[GlossaryEntry, ...] = ()
    retellings: tuple[Retelling, ...] = ()
    plan: LessonPlan | None = None


def read_help(folder: Path | None) -> HelpFile:
    """Read a lesson's help, which is empty if it has no such file. Raises `BrokenFiles` for a faulty one."""
    if folder is None or not (folder / NAME).is_file():
        return HelpFile()
    return TomlSource.read(folder / NAME).validated(HelpFile)


def help_or_nothing(folder: Path | None) -> HelpFile:
    """A lesson's help for a student, who does without a faulty one. That is for the course checker to report."""
    try:
        return read_help(folder)
    except BrokenFiles:
        return HelpFile()
