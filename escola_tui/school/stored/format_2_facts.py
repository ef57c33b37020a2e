"""The facts of study that format 1 lacks. They travel apart from the rest, which the first release goes on reading."""

from typing import Literal

from escola_tui.base.model import Model
from escola_tui.school.stored.puzzle import Puzzle
from escola_tui.school.stored.state import Diagnosis


class ProgramSaved(Model):
    """One of the student's own programs was made or changed."""

    kind: Literal["program_saved"] = "program_saved"
    name: str
    code: str


class ProgramDeleted(Model):
    """One of the student's own programs was deleted, or got another name."""

    kind: Literal["program_deleted"] = "program_deleted"
    name: str


class FileKept(Model):
    """A run wrote a file, which the next run will find, or the file was deleted."""

    kind: Literal["file_kept"] = "file_kept"
    folder: str
    """An exercise's id, or `OWN_PROGRAMS`."""
    name: str
    content: str | None
    """In base 64. None when it was deleted."""


class VariantChosen(Model):
    """An exercise got new parameters, and starts again from its starter."""

    kind: Literal["variant_chosen"] = "variant_chosen"
    exercise: str
    seed: int


class QuestionVaried(Model):
    """The question just asked has other parameters than the authored ones."""

    kind: Literal["question_varied"] = "question_varied"
    seed: int


class Diagnosed(Model):
    """The search for the nearest passing program ended. The student sees its result only at rung 2."""

    kind: Literal["diagnosed"] = "diagnosed"
    diagnosis: Diagnosis


class RungReached(Model):
    """The student took a rung of the ladder of help: 2 where, 3 a worked example, 4 a puzzle, 5 putting it off."""

    kind: Literal["rung_reached"] = "rung_reached"
    exercise: str
    rung: int


class PuzzleSet(Model):
    """A puzzle was made from the student's code."""

    kind: Literal["puzzle_set"] = "puzzle_set"
    exercise: str
    puzzle: Puzzle


class PracticeOpened(Model):
    """Extra practice began. An exercise that was solved starts again, and its earlier pass stands."""

    kind: Literal["practice_opened"] = "practice_opened"
    lesson: str
    exercise: str


class PracticeEnded(Model):
    """The extra practice ended, with a pass or without."""

    kind: Literal["practice_ended"] = "practice_ended"
    exercise: str


class HelpLinesShown(Model):
    """The student was shown whom to call. What they had written is no part of this."""

    kind: Literal["help_lines_shown"] = "help_lines_shown"


class LikesTold(Model):
    """The student said what they are interested in. An empty text is the school's one invitation to do so."""

    kind: Literal["likes_told"] = "likes_told"
    text: str


class RemarksSwitched(Model):
    """The student turned the tutor's unasked remarks on or off."""

    kind: Literal["remarks_switched"] = "remarks_switched"
    on: bool


Format2Fact = (
    ProgramSaved
    | ProgramDeleted
    | FileKept
    | VariantChosen
    | QuestionVaried
    | Diagnosed
    | RungReached
    | PuzzleSet
    | PracticeOpened
    | PracticeEnded
    | HelpLinesShown
    | LikesTold
    | RemarksSwitched
)
