"""How each student stands in an exam, and what their answers earned."""

from dataclasses import dataclass
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal
from typing import Literal

from escola_tui.base.model import Model
from escola_tui.classroom.records.plan import GradeOverride
from escola_tui.classroom.records.register import Student

Attendance = Literal["not_called", "not_heard", "too_old", "taken", "absent", "writing", "handed_in", "time_up"]
"""`too_old`: their computer was heard from since the start and didn't take it. `not_heard`: it was not."""
Irregularity = Literal["clock_back", "after_time", "after_close", "other_seat", "pasted"]


def rounded(number: float) -> float:
    """Round to two places, a half upwards as on paper."""
    return float(Decimal(f"{number:.9f}").quantize(Decimal("0.01"), ROUND_HALF_UP))


class CaseScore(Model):
    """What running one answer gave."""

    passed: int = 0
    total: int = 0
    credit: float = 0
    """From 0 to 1."""
    note: Literal["", "untouched", "starter", "visible_only", "same_answer", "must_use", "must_not_use"] = ""
    """Why the credit is not simply `passed` out of `total`."""
    fault: str = ""
    """That of the first case that failed."""


@dataclass(frozen=True)
class MarkedAnswer:
    """One question of one student's paper."""

    exercise: str
    title: str
    prompt: str
    """That of the student's variant."""
    code: str
    """The last draft, or else the starter."""
    points: float
    """What the question is worth, on the exam's scale."""
    score: CaseScore

    @property
    def earned(self) -> float:
        return self.points * self.score.credit


@dataclass(frozen=True)
class Presence:
    """What can be seen of one student in a sitting, without running anything."""

    student: Student
    attendance: Attendance
    sitting: str | None = None
    is_make_up: bool = False
    entered: datetime | None = None
    """By the student's clock."""
    extra_minutes: int = 0
    minutes_left: int | None = None
    """While they are writing."""
    answered: int = 0
    """How many questions have a draft."""
    irregularities: tuple[Irregularity, ...] = ()


@dataclass(frozen=True)
class ExamResult:
    """One student's grade in an exam, with its parts."""

    presence: Presence
    scale: float
    answers: tuple[MarkedAnswer, ...] = ()
    """Empty for someone who never entered."""
    override: GradeOverride | None = None

    @property
    def student(self) -> Student:
        return self.presence.student

    @property
    def earned(self) -> float | None:
        """What the answers earned, or None for someone who never entered."""
        return rounded(sum(answer.earned for answer in self.answers)) if self.answers else None

    @property
    def grade(self) -> float | None:
        return rounded(self.override.on_scale(self.scale)) if self.override else self.earned
