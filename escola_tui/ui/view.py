"""What the store tells the widgets about the study at one moment."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from escola_tui.base.frozen import frozen
from escola_tui.base.settings import Connection
from escola_tui.curriculum.task import Language, Task
from escola_tui.school.core import inputs as i
from escola_tui.school.core.input_state import InputState, Running
from escola_tui.school.core.permissions import Permissions, permissions
from escola_tui.school.core.step_context import StepContext
from escola_tui.school.cue import Cue
from escola_tui.school.exam import paper_pages
from escola_tui.school.planning.commented_lines import PlacedComment, comments_on
from escola_tui.school.rules import pages, puzzles
from escola_tui.school.stored.puzzle import Puzzle
from escola_tui.school.stored.sitting import Sitting
from escola_tui.school.stored.state import State
from escola_tui.school.useful_commands import UsefulCommands
from escola_tui.storage.profiles import Profile


class CodeSource(NamedTuple):
    """Whose code the editor holds: an exercise's, an own program's, or that of an exam's answer."""

    kind: Literal["exercise", "program", "answer"]
    name: str
    sitting: str = ""

    def edited(self, code: str, typed_at: datetime | None = None) -> i.Input:
        if self.kind == "answer":
            return i.AnswerEdited(self.sitting, self.name, code, typed_at)
        return i.Edited(self.name, code) if self.kind == "exercise" else i.ProgramEdited(self.name, code)


@frozen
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
    """None also until the study is open, so that the first frame parses no lesson."""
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
    def exam(self) -> Sitting | None:
        return self.state.exam

    @property
    def task(self) -> Task | None:
        """What the code in the editor must do, unless it is the student's own program."""
        if exam := self.exam:
            return exam.task(exam.open_question)
        return self.context.task(self.state, self.exercise) if self.exercise else None

    def comments_on(self, code: str) -> tuple[PlacedComment, ...]:
        """The teacher's comments on the open exercise, placed in this version of its code."""
        return comments_on(self.state, self.exercise, code) if self.exercise and self.may.solution else ()

    @property
    def chat_title(self) -> str:
        """The catalogue key of the chat's name. An exam has no tutor."""
        return "sitting.messages" if self.exam else "ui.tutor"

    @property
    def editor_title(self) -> str:
        if self.exam:
            return paper_pages.question_title(self.context, self.exam)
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
    def commands(self) -> UsefulCommands:
        return UsefulCommands(self.context, self.state, self.input_state, self.cue, consent_given=self.consent_given)

    @property
    def may(self) -> Permissions:
        """What help is allowed now."""
        return permissions(self.context, self.state)
