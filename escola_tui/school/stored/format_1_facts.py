"""The facts that the first release knows. None of them may gain a field or a value: add a new fact instead."""

from datetime import date
from typing import Literal

from escola_tui.base.model import Model
from escola_tui.school.stored.card import Card
from escola_tui.school.stored.directives import Directive
from escola_tui.school.stored.message import Message
from escola_tui.school.stored.state import Cause, Memory, State


class QuestionAsked(Model):
    """A question was put to the student."""

    kind: Literal["question_asked"] = "question_asked"
    lesson: str
    question: str
    locale: str


class QuestionAnswered(Model):
    """The open question was answered."""

    kind: Literal["question_answered"] = "question_answered"
    lesson: str
    question: str
    right: bool | None
    """None is "I don't know"."""
    placement: bool = False


class PlacementEnded(Model):
    """The placement ended, and these lessons count as known."""

    kind: Literal["placement_ended"] = "placement_ended"
    placed: tuple[str, ...]


class LessonWanted(Model):
    """The student or the teacher asked for a lesson."""

    kind: Literal["lesson_wanted"] = "lesson_wanted"
    lesson: str
    by: Literal["student", "teacher"]
    behind: str | None = None
    """It goes to the head of the queue, unless it is to wait behind this lesson."""


class Injected(Model):
    """Lessons entered the queue, in this order, before `target`."""

    kind: Literal["injected"] = "injected"
    lessons: tuple[str, ...]
    target: str
    cause: Cause
    exercise: str | None = None
    """The one exercise of a detour."""
    evidence: str = ""
    """The trigger, the tag or the exercise that showed the need."""


class LessonStarted(Model):
    """A lesson began or resumed."""

    kind: Literal["lesson_started"] = "lesson_started"
    lesson: str


class StepShown(Model):
    """A step of the explanation was shown."""

    kind: Literal["step_shown"] = "step_shown"
    lesson: str
    number: int


class ExplanationEnded(Model):
    """A lesson moved from its explanation to its exercises."""

    kind: Literal["explanation_ended"] = "explanation_ended"
    lesson: str
    skipped: bool = False


class LessonDone(Model):
    """A lesson, or a detour to one, ended."""

    kind: Literal["lesson_done"] = "lesson_done"
    lesson: str
    detour: bool = False


class CourseFinished(Model):
    """No lesson is left."""

    kind: Literal["course_finished"] = "course_finished"


class ExerciseOpened(Model):
    """An exercise came into the editor."""

    kind: Literal["exercise_opened"] = "exercise_opened"
    exercise: str


class ExerciseReset(Model):
    """An exercise went back to its starter, for a detour or a review. A new pass is needed; the earlier one stands."""

    kind: Literal["exercise_reset"] = "exercise_reset"
    exercise: str


class DraftSaved(Model):
    """The code in the editor was saved."""

    kind: Literal["draft_saved"] = "draft_saved"
    exercise: str
    code: str
    locale: str


class HintGiven(Model):
    """An authored hint was shown."""

    kind: Literal["hint_given"] = "hint_given"
    exercise: str
    number: int


class Checked(Model):
    """Code was tried on an exercise's cases."""

    kind: Literal["checked"] = "checked"
    exercise: str
    locale: str
    code: str
    passed: bool
    card: Card
    fault: str = ""
    mistake: int | None = None
    """Which of the exercise's known mistakes this is, from 0."""
    by_tutor: bool = False


class Passed(Model):
    """An exercise was passed."""

    kind: Literal["passed"] = "passed"
    exercise: str
    how: Literal["alone", "helped"]
    confirms: bool = False
    """Passed unaided, in a review."""


class Deferred(Model):
    """The student put an exercise off."""

    kind: Literal["deferred"] = "deferred"
    exercise: str


class ReviewOpened(Model):
    """An unaided review began."""

    kind: Literal["review_opened"] = "review_opened"
    lesson: str
    exercise: str


class ReviewEnded(Model):
    """The review ended."""

    kind: Literal["review_ended"] = "review_ended"
    lesson: str
    outcome: Literal["confirmed", "passed", "put_off"]
    """`passed` is a deferred exercise solved at last, which confirms nothing yet."""


class Scheduled(Model):
    """A lesson's next review was set."""

    kind: Literal["scheduled"] = "scheduled"
    lesson: str
    memory: Memory


class Said(Model):
    """A message was added to the chat."""

    kind: Literal["said"] = "said"
    message: Message
    in_context: bool = False
    """Part of the conversation that the model is reminded of."""
    helps: str | None = None
    """The exercise that was open when the model said this."""


class Guard(Model):
    """An exercise as the Judge saw it."""

    exercise: str
    locale: str
    draft: str


class Judged(Model):
    """The Judge gave a verdict. With the state before it, this is enough to reach the same verdict again."""

    kind: Literal["judged"] = "judged"
    verdict: Literal["allow", "block"]
    rule: str
    evidence: str = ""
    exercise: str = ""
    reply: str
    complete: bool = True
    guarded: tuple[Guard, ...] = ()


class HeldBack(Model):
    """The reply just allowed was not shown: it began to teach `lesson` too early."""

    kind: Literal["held_back"] = "held_back"
    lesson: str
    trigger: str


Refusal = Literal[
    "malformed",
    "misplaced",
    "in_code",
    "wrong_phase",
    "no_evidence",
    "not_a_prerequisite",
    "already_revisited",
    "unknown_tool",
    "too_many_tools",
    "superseded",
]


class TagDecided(Model):
    """A system tag was granted or refused."""

    kind: Literal["tag_decided"] = "tag_decided"
    tag: str
    by: Literal["model", "school"]
    refusal: Refusal | None = None


class TokensSpent(Model):
    """The model used tokens."""

    kind: Literal["tokens_spent"] = "tokens_spent"
    day: date
    tokens: int


class PersonaChosen(Model):
    """The student chose the tutor's voice."""

    kind: Literal["persona_chosen"] = "persona_chosen"
    persona: str


class ContextCleared(Model):
    """The model's memory of the conversation was cleared."""

    kind: Literal["context_cleared"] = "context_cleared"


class HandRaised(Model):
    """The student asked for the teacher."""

    kind: Literal["hand_raised"] = "hand_raised"
    text: str


class Obeyed(Model):
    """A teacher's directive was carried out."""

    kind: Literal["obeyed"] = "obeyed"
    directive: Directive


class Recovered(Model):
    """Results that the log had lost, and that `fila-ensino.json` still knew of, were put back."""

    kind: Literal["recovered"] = "recovered"
    state: State


Format1Fact = (
    QuestionAsked
    | QuestionAnswered
    | PlacementEnded
    | LessonWanted
    | Injected
    | LessonStarted
    | StepShown
    | ExplanationEnded
    | LessonDone
    | CourseFinished
    | ExerciseOpened
    | ExerciseReset
    | DraftSaved
    | HintGiven
    | Checked
    | Passed
    | Deferred
    | ReviewOpened
    | ReviewEnded
    | Scheduled
    | Said
    | Judged
    | HeldBack
    | TagDecided
    | TokensSpent
    | PersonaChosen
    | ContextCleared
    | HandRaised
    | Obeyed
    | Recovered
)
