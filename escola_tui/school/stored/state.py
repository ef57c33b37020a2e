"""All that the school remembers about one student in one course. It refers to the course by stable ids only."""

import operator
import zlib
from datetime import date
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field

from escola_tui.base.model import Model
from escola_tui.school.stored.card import Card
from escola_tui.school.stored.directives import CommentOnLine, Setting
from escola_tui.school.stored.puzzle import Puzzle
from escola_tui.school.stored.sitting import Sitting

Phase = Literal["placement", "explaining", "practice", "review", "finished", "exam"]
Cause = Literal["prerequisite", "early", "gap"]
Outcome = Literal["open", "alone", "helped", "deferred", "excused"]

# Marks a field that format 1 lacks. It is written only when it holds something, so that all else stays format 1.
SINCE_FORMAT_2 = Field(exclude_if=operator.not_)
WHERE_RUNG, EXAMPLE_RUNG, PUZZLE_RUNG, DEFER_RUNG = 2, 3, 4, 5
"""The rungs of the ladder of help above the hints, as they are stored."""

OWN_PROGRAMS = ""
"""The key of `State.files` for the folder that the student's own programs share."""


class Place(NamedTuple):
    """Where the student is. A job's result belongs to the place where the job began.

    In an exam, `lesson` is the sitting and `exercise` the question.
    """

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
    seed: Annotated[int, SINCE_FORMAT_2] = 0
    """Which variant the student has. 0 is the one that the author wrote out."""
    tries: Annotated[tuple[int, ...], SINCE_FORMAT_2] = ()
    """The `fingerprint` of each of the first few different programs that failed a check."""
    rungs: Annotated[tuple[int, ...], SINCE_FORMAT_2] = ()
    """The rungs above the hints that were taken, on the ladder of help."""
    puzzle: Annotated[Puzzle | None, SINCE_FORMAT_2] = None
    guided: Annotated[bool, SINCE_FORMAT_2] = False
    """First passed with a puzzle."""

    @property
    def rung(self) -> int:
        """The highest rung of the ladder of help that was taken."""
        return max(self.rungs, default=1 if self.helped else 0)

    @property
    def took_puzzle(self) -> bool:
        return PUZZLE_RUNG in self.rungs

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
    seed: Annotated[int, SINCE_FORMAT_2] = 0


class Review(Model):
    lesson: str
    exercise: str


class ExtraPractice(Model):
    """An exercise that the student takes outside the order of the lessons, with all help on."""

    lesson: str
    exercise: str


class Diagnosis(Model):
    """Where a failing program must change, and how. It never holds the repair."""

    exercise: str
    code: str
    kind: str
    """`rewrite` when no small change makes the program pass."""
    lines: tuple[int, ...] = ()
    text: str
    """The place and the kind, in the student's words."""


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

    extra: Annotated[ExtraPractice | None, SINCE_FORMAT_2] = None
    diagnosis: Annotated[Diagnosis | None, SINCE_FORMAT_2] = None
    """The latest one, whether or not the student has asked to see it."""
    programs: Annotated[dict[str, str], SINCE_FORMAT_2] = {}
    """The student's own programs by name, the last changed at the end."""
    files: Annotated[dict[str, dict[str, str]], SINCE_FORMAT_2] = {}
    """What programs left in their folder, in base 64 by name: for each exercise, and under "" for own programs."""
    help_contact: Annotated[str, SINCE_FORMAT_2] = ""
    """Whom a student in distress can turn to at their school, as the teacher wrote it."""
    likes: Annotated[str, SINCE_FORMAT_2] = ""
    likes_asked: Annotated[bool, SINCE_FORMAT_2] = False
    quiet: Annotated[bool, SINCE_FORMAT_2] = False
    """The tutor makes no unasked remark."""
    missed: Annotated[tuple[str, ...], SINCE_FORMAT_2] = ()
    """The lesson of each of the latest wrong predictions."""
    failures: Annotated[tuple[tuple[str, str, str], ...], SINCE_FORMAT_2] = ()
    """The latest failed checks: the exercise, the kind of fault, and the card's first words on it."""

    class_id: Annotated[str, SINCE_FORMAT_2] = ""
    """The class that `class_settings` came from."""
    class_settings: Annotated[dict[str, Annotated[Setting, Field(discriminator="kind")]], SINCE_FORMAT_2] = {}
    """The teacher's last word on each subject: the pace, each assignment, each redo, each exercise of their own."""
    begun: Annotated[tuple[str, ...], SINCE_FORMAT_2] = ()
    """The ids of the assignments and redos of which the student was told."""
    redone: Annotated[tuple[str, ...], SINCE_FORMAT_2] = ()
    """The ids of the redos that are done."""
    sittings: Annotated[dict[str, Sitting], SINCE_FORMAT_2] = {}
    comments: Annotated[tuple[CommentOnLine, ...], SINCE_FORMAT_2] = ()
    comment_answers: Annotated[dict[str, tuple[str, ...]], SINCE_FORMAT_2] = {}
    """What the student answered, by the comment's id."""

    @property
    def format(self) -> int:
        """The oldest format that can hold this state."""
        parts: list[Model] = [self, *self.work.values(), *filter(None, [self.question])]
        for part in parts:
            if any(field.exclude_if and getattr(part, name) for name, field in type(part).model_fields.items()):
                return 2
        return 1

    @property
    def stop(self) -> Stop | None:
        """The visit to the current lesson."""
        return next((stop for stop in self.queue if stop.lesson == self.lesson), None)

    @property
    def lesson_in_view(self) -> str | None:
        """The lesson of the review or the extra practice that is under way, else the current one."""
        aside = self.review or self.extra
        return aside.lesson if aside else self.lesson

    @property
    def exam(self) -> Sitting | None:
        """The exam that the student is in. The rest of the state waits as it was."""
        return next((sitting for sitting in self.sittings.values() if sitting.is_under_way), None)

    @property
    def phase(self) -> Phase:
        if self.exam:
            return "exam"
        if not self.placement_done:
            return "placement"
        if self.review:
            return "review"
        if self.extra:
            return "practice"
        if stop := self.stop:
            return "practice" if stop.explained else "explaining"
        return "finished" if self.finished else "explaining"

    @property
    def place(self) -> Place:
        if exam := self.exam:
            return Place("exam", exam.id, exam.open_question)
        return Place(self.phase, self.lesson, self.exercise)

    @property
    def lessons_reached(self) -> tuple[str, ...]:
        """The lessons that were mastered or started. The course may have lost some of them."""
        started = (stop.lesson for stop in self.queue if stop.started)
        return tuple(dict.fromkeys((*self.mastery, *started)))

    @property
    def last_message(self) -> str:
        """The student's latest turn in the model's context."""
        return next((remark.text for remark in reversed(self.context) if remark.role == "student"), "")

    def has_started(self, lesson: str) -> bool:
        """Whether a lesson is in the queue, with its visit under way or paused."""
        return any(stop.started for stop in self.queue if stop.lesson == lesson)

    def has_finished(self, lesson: str) -> bool:
        """Whether a lesson was gone through to its end. A placed one was not."""
        return lesson in self.mastery and self.mastery[lesson].how == "done"

    def owes_redo(self, exercise: str) -> bool:
        redo = self.class_settings.get(f"redo {exercise}")
        return redo is not None and redo.id not in self.redone and self.work_on(exercise).outcome != "excused"

    def work_on(self, exercise: str) -> Work:
        return self.work.get(exercise) or Work()

    def with_work(self, exercise: str, **changes: object) -> Self:
        """Return the state with some fields of one exercise's work changed."""
        return self.replace(work=self.work | {exercise: self.work_on(exercise).replace(**changes)})


def fingerprint(code: str) -> int:
    """A number that is the same for programs that differ only in blank lines and in spaces after the indentation."""
    lines = [(len(line) - len(line.lstrip()), "".join(line.split())) for line in code.split("\n") if line.strip()]
    return zlib.crc32("\n".join(f"{indent} {text}" for indent, text in lines).encode(errors="replace"))
