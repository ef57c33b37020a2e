"""What the store tells the widgets about the study at one moment."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from escola_tui.base.settings import Connection
from escola_tui.curriculum.task import Language
from escola_tui.school.core import inputs as i
from escola_tui.school.core.input_state import InputState, Running
from escola_tui.school.core.permissions import Permissions, permissions
from escola_tui.school.core.step_context import StepContext
from escola_tui.school.cue import Cue
from escola_tui.school.rules import pages, puzzles
from escola_tui.school.stored.puzzle import Puzzle
from escola_tui.school.stored.state import State
from escola_tui.storage.profiles import Profile


class CodeSource(NamedTuple):
    """Whose code the editor holds: an exercise's, or that of one of the student's own programs."""

    kind: Literal["exercise", "program"]
    name: str

    def edited(self, code: str) -> i.Input:
        return i.Edited(self.name, code) if self.kind == "exercise" else i.ProgramEdited(self.name, code)


@dataclass(frozen=True)
class Draft:
    """The code that the editor should show."""

    source: CodeSource
    code: str
    edition: int
    """Changes only when the code came from somewhere other than the editor, which must then show it."""


@dataclass(frozen=True)
class View:
    """All that the study screen shows, but for the chat."""

    context: StepContext
    state: State
    input_state: InputState
    cue: Cue | None
    """None until the study is open."""
    may_retry: bool
    """A message is still unanswered. The cue says what else there is to do."""
    draft: Draft | None
    model: str
    """Empty when no AI is in use."""
    undelivered: bool
    unsaved: bool
    profile: Profile
    connection: Connection
    has_class: bool
    """The student belongs to a class, though this course may not be the class's (`context.in_class`)."""
    consent_given: bool
    offers_talk: bool
    """Help lines were just shown, and F4 asks the teacher to talk."""

    @property
    def code_language(self) -> Language:
        return self.context.course.file.language

    @property
    def exercise(self) -> str | None:
        """The exercise whose code is in the editor."""
        return self.draft.source.name if self.draft and self.draft.source.kind == "exercise" else None

    @property
    def program(self) -> str | None:
        """The student's own program that is in the editor."""
        return self.input_state.program

    @property
    def editor_title(self) -> str:
        if self.program:
            return self.context.say("ui.program_title", name=self.program)
        return pages.exercise_title(self.context, self.state)

    @property
    def tool(self) -> str | None:
        """What the student's own run that is under way is for: `program`, `console` or `stepper`."""
        mode = self.input_state.mode
        return mode.tool if isinstance(mode, Running) and self.cue == "running" else None

    @property
    def puzzle(self) -> Puzzle | None:
        return None if self.program else puzzles.open_puzzle(self.context, self.state)

    @property
    def may(self) -> Permissions:
        """What help is allowed now."""
        return permissions(self.context, self.state)
