"""A student's log, boiled down to what the lists and the grid show. It is small, and grows only with the course."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

from escola_tui.base.model import Model
from escola_tui.curriculum.course import Course
from escola_tui.school.progress import Level, level
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.replay import apply
from escola_tui.school.stored.state import Outcome, Phase, State
from escola_tui.storage.fact_log import LogEntry, Order

_SLACK = timedelta(minutes=5)
_EARLIER_STUDY = timedelta(days=365)
_VERSION = 1


class Tally(Model):
    """The counts and levels of one student."""

    events: int = 0
    last: Order = (0, "", 0)
    heard: datetime | None = None
    """When the latest work was done or, if the student's clock is absurd, when it was collected."""
    phase: Phase = "placement"
    lesson: str | None = None
    exercise: str | None = None
    failing: int = 0
    """Failed checks of `exercise`, while it is unsolved."""
    hints: int = 0
    hand: str | None = None
    hand_at: datetime | None = None
    levels: dict[str, Level] = {}
    """By lesson, leaving out those at `none`."""
    mastered_on: dict[str, date] = {}
    outcomes: dict[str, Outcome] = {}
    """By exercise, leaving out the `open` ones."""
    attempts: dict[str, int] = {}
    """The student's own checks, by exercise."""
    mistakes: dict[str, dict[str, int]] = {}
    """By exercise, then by `mistake_of`."""
    obeyed: tuple[str, ...] = ()
    blocked: int = 0
    tokens: int = 0


@dataclass(frozen=True)
class Calendar:
    """The teacher's clock, against which a student's is judged."""

    now: datetime
    opened: datetime
    """When the class was created."""
    watching: bool = False
    """The folder was collected moments ago too, so what is new has only just come."""

    def heard(self, at: datetime, before: datetime | None) -> datetime:
        # Work that keeps coming is being done now, though its clock be in the wrong time zone.
        if self.watching and before and at - before < _SLACK:
            return self.now
        earliest = before or self.opened
        return min(max(at, earliest), self.now) if at >= earliest - _SLACK else self.now

    def day(self, at: datetime) -> date:
        return (at if self.opened - _EARLIER_STUDY <= at <= self.now else self.now).astimezone().date()


@dataclass(frozen=True)
class Account:
    """A tally with the state behind it, from which counting can go on."""

    tally: Tally = field(default_factory=Tally)
    state: State = field(default_factory=State)

    def follows(self, entries: Sequence[LogEntry]) -> bool:
        """Whether these, in order, all come after what is counted."""
        return not entries or not self.tally.events or entries[0].order > self.tally.last

    def advanced(self, course: Course, entries: Sequence[LogEntry], calendar: Calendar) -> "Account":
        tally, state = self.tally, self.state
        attempts, mistakes = dict(tally.attempts), {name: dict(counts) for name, counts in tally.mistakes.items()}
        mastered_on, blocked, hand_at = dict(tally.mastered_on), tally.blocked, tally.hand_at
        for entry in entries:
            state = apply(state, fact := entry.fact)
            if isinstance(fact, f.Checked) and not fact.by_tutor:
                attempts[fact.exercise] = attempts.get(fact.exercise, 0) + 1
                if not fact.passed:
                    counts = mistakes.setdefault(fact.exercise, {})
                    counts[mistake_of(fact)] = counts.get(mistake_of(fact), 0) + 1
            elif isinstance(fact, f.LessonDone | f.PlacementEnded | f.Recovered):
                mastered_on = dict.fromkeys(state.mastery, calendar.day(entry.at)) | mastered_on
            elif isinstance(fact, f.Judged):
                blocked += fact.verdict == "block"
            elif isinstance(fact, f.HandRaised):
                hand_at = calendar.heard(entry.at, None)
        work = state.work_on(state.exercise or "")
        counted = Tally(
            events=tally.events + len(entries),
            last=entries[-1].order if entries else tally.last,
            heard=calendar.heard(entries[-1].at, tally.heard) if entries else tally.heard,
            phase=state.phase,
            lesson=state.review.lesson if state.review else state.lesson,
            exercise=state.exercise,
            failing=0 if work.settled else work.failed,
            hints=work.hints,
            hand=state.hand,
            hand_at=None if state.hand is None else hand_at,
            levels={name: found for name in course.lessons if (found := level(course, state, name)) != "none"},
            mastered_on=mastered_on,
            outcomes={name: work.outcome for name, work in state.work.items() if work.outcome != "open"},
            attempts=attempts,
            mistakes=mistakes,
            obeyed=state.obeyed,
            blocked=blocked,
            tokens=state.usage.total,
        )
        return Account(counted, state)

    def recounted(
        self, course: Course, entries: Sequence[LogEntry], arrived: LogEntry, calendar: Calendar
    ) -> "Account":
        """Count the whole log again, after `arrived` came out of order. Dates settled by the teacher's clock stay."""
        fresh = Account(Tally(mastered_on=self.tally.mastered_on)).advanced(course, entries, calendar)
        dates = {"heard": calendar.heard(arrived.at, self.tally.heard)}
        if self.tally.hand_at and fresh.tally.hand == self.tally.hand:
            dates["hand_at"] = self.tally.hand_at
        return Account(fresh.tally.replace(**dates), fresh.state)


def mistake_of(check: f.Checked) -> str:
    """Name a failed check's mistake: `known:2` for one of the exercise's known ones, else the runner's fault."""
    return (check.fault or "failed") if check.mistake is None else f"known:{check.mistake}"


def shape_of(course: Course) -> str:
    """Return a digest of what tallies depend on in a course. They hold for as long as it stays the same."""
    shape = [(lesson.id, [exercise.id for exercise in lesson.required]) for lesson in course.lessons.values()]
    return hashlib.sha256(repr((_VERSION, shape)).encode()).hexdigest()
