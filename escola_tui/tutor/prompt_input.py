"""All that a prompt may hold. There is no field for a solution or for a student's name."""

from dataclasses import dataclass, field
from typing import Literal

from escola_tui.base.translator import Locale
from escola_tui.curriculum.course import Course
from escola_tui.school.core.input_state import Occasion, Prompting, Rewrite
from escola_tui.school.tutoring.learner import LearnerModel

# The most characters of a draft that any model sees. The rest is cut, and the prompt says so.
MAX_DRAFT = 6000


@dataclass(frozen=True)
class ChatTurn:
    """One message of the conversation."""

    role: Literal["student", "tutor"]
    text: str


@dataclass(frozen=True)
class PromptInput:
    """The student's situation, from which the prompt for one reply is written."""

    course: Course
    locale: Locale
    persona: str
    phase: Literal["placement", "explaining", "practice", "finished"]
    occasion: Occasion
    lesson: str | None = None
    steps_shown: int = 0
    known: tuple[str, ...] = ()  # ids of mastered lessons
    paused_for: str | None = None  # the lesson that this one was injected before
    open_question: str | None = None  # its code, never its answer
    exercise: str | None = None  # its prompt
    draft: str = ""
    is_own_program: bool = False  # `draft` is the student's own program, and no exercise
    last_check: str = ""
    last_run: str = ""  # the card of the latest Run
    diagnosis: str = ""  # the place and kind of the fault that the school proved, never the repair
    attempts: tuple[str, ...] = ()  # what the school said of the few failed checks before the last
    learner: LearnerModel = field(default_factory=LearnerModel)
    prompting: Prompting | None = None  # why the tutor speaks unasked
    about: str = ""  # the code or the error that such a remark is about
    hints_given: tuple[str, ...] = ()
    history: tuple[ChatTurn, ...] = ()  # oldest first; for a "message" it ends with that message
    closing_tag: str | None = None  # the exact tag whose evidence is there
    gap_lessons: tuple[str, ...] = ()  # ids that LACUNA may name
    tools_left: int = 0
    tool_result: str | None = None
    rewrite: Rewrite | None = None  # why the first try was not shown
    rewrite_detail: str = ""  # the Judge's rule, or the title of the lesson that came too early

    @property
    def message(self) -> str:
        """What the student has just said, if that is the occasion."""
        asked = self.occasion == "message" and self.history and self.history[-1].role == "student"
        return self.history[-1].text if asked else ""
