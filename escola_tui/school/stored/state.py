"""All that the school remembers about one student in one course. It refers to the course by stable ids only."""

from datetime import date
from typing import Literal, NamedTuple, Self

from pydantic import Field

from escola_tui.base.model import Model
from escola_tui.school.stored.card import Card

Phase = Literal["placement", "explaining", "practice", "review", "finished"]
Cause = Literal["prerequisite", "early", "gap"]
Outcome = Literal["open", "alone", "helped", "deferred", "excused"]


class Place(NamedTuple):
    """Where the student is. A job's result belongs to the place where the job began."""

    phase: Phase
    lesson: str | None
    exercise: str | None


class Stop(Model):
    """A lesson in the teaching queue, and how far this visit to it has come."""

    lesson: str
    injected_for: str | None = None
    cause: Cause | None = None
    wanted: bool = False
    """Asked for by the student or the teacher, so it is taught even though it was placed."""
    detour: bool = False
    """A mastered lesson, reopened for its questions and `exercise`."""
    exercise: str | None = None
    started: bool = False
    steps_shown: int = 0
    answered: tuple[str, ...] = ()
    explained: bool = False


class Memory(Model):
    """What FSRS needs to schedule a lesson's next review."""

    stability: float
    difficulty: float
    last: date
    due: date


class Mastery(Model):
    how: Literal["done", "placed"]
    injected_for: str | None = None
    confirmed: bool = False
    memory: Memory | None = None


class Work(Model):
    """The student's work on one exercise."""

    outcome: Outcome = "open"
    confirmed: bool = False
    again: bool = False
    """Set afresh in a detour or a review, where only a new pass counts."""
    draft: str | None = None
    locale: str | None = None
    hints: int = 0
    failed: int = 0
    helped: bool = False
    mistakes: tuple[int, ...] = ()

    @property
    def passed(self) -> bool:
        return self.outcome in ("alone", "helped")

    @property
    def settled(self) -> bool:
        return self.outcome != "open" and not self.again

    @property
    def solved(self) -> bool:
        return self.passed and not self.again


class OpenQuestion(Model):
    lesson: str
    question: str
    locale: str


class Review(Model):
    lesson: str
    exercise: str


class Remark(Model):
    """A turn of the conversation, as the model is reminded of it."""

    role: Literal["student", "tutor"]
    text: str


class Usage(Model):
    day: date | None = None
    tokens: int = 0
    total: int = 0

    def on(self, day: date) -> int:
        return self.tokens if day == self.day else 0


class State(Model):
    """Its size follows the course's, never the tape's."""

    placement: tuple[tuple[str, str, bool | None], ...] = ()
    placement_done: bool = False
    queue: tuple[Stop, ...] = ()
    """The lessons that come before the rest of the roadmap. The first is the current one."""
    mastery: dict[str, Mastery] = {}
    work: dict[str, Work] = {}
    gaps: tuple[tuple[str, str], ...] = ()
    """Each detour taken: the paused lesson, and the reopened one."""
    moved_up: tuple[str, ...] = ()
    finished: bool = False

    lesson: str | None = None
    exercise: str | None = None
    question: OpenQuestion | None = None
    review: Review | None = None
    reviews_in_a_row: int = 0
    last_check: Card | None = None
    last_passed: str | None = None

    persona: str = "mentor"
    context: tuple[Remark, ...] = ()
    unanswered: bool = False
    """The student's last message, sent in this lesson, got no reply."""
    shown: tuple[str, ...] = ()
    """The model's latest replies. `/reset` leaves them, or an answer could be collected in parts."""
    usage: Usage = Field(default_factory=Usage)

    obeyed: tuple[str, ...] = ()
    assigned: dict[str, date | None] = {}
    ai_allowed: bool = True
    ai_serial: int = -1
    hand: str | None = None

    @property
    def stop(self) -> Stop | None:
        """The visit to the current lesson."""
        return next((stop for stop in self.queue if stop.lesson == self.lesson), None)

    @property
    def phase(self) -> Phase:
        if not self.placement_done:
            return "placement"
        if self.review:
            return "review"
        if stop := self.stop:
            return "practice" if stop.explained else "explaining"
        return "finished" if self.finished else "explaining"

    @property
    def place(self) -> Place:
        return Place(self.phase, self.lesson, self.exercise)

    def work_on(self, exercise: str) -> Work:
        return self.work.get(exercise) or Work()

    def with_work(self, exercise: str, **changes: object) -> Self:
        """Return the state with some fields of one exercise's work changed."""
        return self.replace(work=self.work | {exercise: self.work_on(exercise).replace(**changes)})
