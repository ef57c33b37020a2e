"""Counts a student's log into a `Tally`, a few entries at a time as they arrive."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime

from escola_tui.classroom.records.calendar import Calendar
from escola_tui.classroom.records.tally import HEARD, CommentAnswer, Hand, HelpLines, NewPass, Tally, mistake_of, noon
from escola_tui.curriculum.course import Course
from escola_tui.school.planning.requirements import added_later, credited, offered_lessons
from escola_tui.school.progress import is_put_off, level
from escola_tui.school.stored import class_facts as c
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.directives import Note
from escola_tui.school.stored.replay import apply
from escola_tui.school.stored.state import State
from escola_tui.storage.fact_log import LogEntry

_VERSION = 4
_HANDS_KEPT = 20
_ANSWERS_KEPT = 50


@dataclass(frozen=True)
class Account:
    """A tally with the state behind it, from which counting can go on."""

    tally: Tally = field(default_factory=Tally)
    state: State = field(default_factory=State)

    def follows(self, entries: Sequence[LogEntry]) -> bool:
        """Whether these, in order, all come after what is counted."""
        return not entries or not self.tally.events or entries[0].order > self.tally.last

    def advanced(self, course: Course, entries: Sequence[LogEntry], calendar: Calendar) -> "Account":
        """Count some entries that follow. With none, only work out again what depends on the course."""
        counter = _Counter(self, course, calendar)
        for entry in entries:
            counter.count(entry)
        if entries:
            counter.hear(entries[-1])
        return counter.account()

    def recounted(
        self, course: Course, entries: Sequence[LogEntry], arrived: LogEntry | None, calendar: Calendar
    ) -> "Account":
        """Count the whole log again, after `arrived` came out of order. Dates that were already judged stay."""
        dates = Tally(heard=self.tally.heard, mastered_on=self.tally.mastered_on, claims=self.tally.claims)
        counter = _Counter(Account(dates), course, calendar)
        counter.judged_passes, counter.judged_redos = self.tally.passed_on, self.tally.redone
        counter.raised_at = {hand.id: hand.at for hand in self.tally.hands}
        for entry in entries:
            counter.count(entry)
        if arrived:
            counter.hear(arrived)
        return counter.account()

    def mended(self, course: Course, entries: Sequence[LogEntry], calendar: Calendar) -> "Account":
        """Count the whole log again, and judge anew the dates that cannot be right."""
        possible = {name: day for name, day in self.tally.mastered_on.items() if calendar.is_possible(noon(day))}
        heard = self.tally.heard if self.tally.heard and self.tally.heard >= calendar.opened else None
        kept = Account(self.tally.replace(heard=heard, mastered_on=possible))
        return kept.recounted(course, entries, entries[-1] if entries and not heard else None, calendar)

    def needs_mending(self, calendar: Calendar) -> bool:
        """Whether the first release left it without what a hand or a pass needs, or with dates from a wrong clock."""
        tally = self.tally
        too_early = tally.heard is not None and tally.heard < calendar.opened
        impossible = not all(calendar.is_possible(noon(day)) for day in tally.mastered_on.values())
        undated = not tally.passes and any(work.passed for work in self.state.work.values())
        lacks_notes = bool(tally.hands) and tally.hand is None and not tally.notes
        return too_early or impossible or undated or lacks_notes or (tally.hand is not None and not tally.hands)


class _Counter:
    """An account while entries are counted into it."""

    def __init__(self, start: Account, course: Course, calendar: Calendar) -> None:
        self._course, self._calendar = course, calendar
        tally, self._state = start.tally, start.state
        self._events, self._last, self._blocked = tally.events, tally.last, tally.blocked
        self._heard, self._heard_before = tally.heard, tally.as_of(calendar).heard
        self._attempts, self._rungs = dict(tally.attempts), dict(tally.rungs)
        self._mistakes = {exercise: dict(counts) for exercise, counts in tally.mistakes.items()}
        self._mastered_on, self._claims, self._hands = dict(tally.mastered_on), dict(tally.claims), list(tally.hands)
        self._help_lines = tally.help_lines
        self._passed_on, self._redone, self._answers = tally.passed_on, dict(tally.redone), list(tally.answers)
        self._pastes, self._began_in, self._notes = tally.pastes, tally.began_in, list(tally.notes)
        self.judged_passes: dict[str, date] = {}
        self.judged_redos: dict[str, NewPass] = {}
        self.raised_at: dict[str, datetime] = {}
        """The times of the hands that an earlier count has judged."""

    def count(self, entry: LogEntry) -> None:
        self._state = apply(self._state, entry.fact)
        self._events, self._last = self._events + 1, entry.order
        if not self._began_in and (entry.format > 1 or isinstance(entry.fact, f.PlacementEnded | f.Passed)):
            self._began_in = entry.format
        match entry.fact:
            case f.Checked(by_tutor=False, exercise=exercise) as check:
                self._attempts[exercise] = self._attempts.get(exercise, 0) + 1
                if not check.passed:
                    counts = self._mistakes.setdefault(exercise, {})
                    counts[mistake_of(check)] = counts.get(mistake_of(check), 0) + 1
            case f.Passed() | f.Recovered():
                self._date_passes(entry.at)
                self._date_mastery(entry.at)
            case f.Obeyed(directive=Note(id=note)) if self._hands:
                self._notes.append(note)
            case f.LessonDone() | f.PlacementEnded() | f.Obeyed():
                self._date_mastery(entry.at)
            case f.HintGiven(exercise=exercise) | f.RungReached(exercise=exercise) | f.Said(helps=str(exercise)):
                self._note_rung(exercise)
            case f.Judged(verdict="block"):
                self._blocked += 1
            case f.HelpLinesShown():
                self._help_lines = HelpLines(id=f"{entry.writer}-{entry.seq}", at=self._calendar.done(entry.at))
            case f.HandRaised(text=text):
                name = f"{entry.writer}-{entry.seq}"
                at = self.raised_at.get(name) or self._dated(
                    f"hand {name}", entry.at, self._calendar.heard(entry.at, None)
                )
                self._hands.append(Hand(id=name, text=text, at=at, obeyed_before=len(self._state.obeyed)))
            case c.Redone(redo=redo, exercise=exercise) if redo not in self._redone:
                guided = self._state.work_on(exercise).took_puzzle
                self._redone[redo] = self.judged_redos.get(redo) or NewPass(on=self._day(entry.at), guided=guided)
            case c.CommentAnswered(comment=comment, text=text):
                name, obeyed = f"{entry.writer}-{entry.seq}", len(self._state.obeyed)
                self._answers.append(CommentAnswer(id=name, comment=comment, text=text, obeyed_before=obeyed))
            case c.Pasted():
                self._pastes += 1

    def hear(self, latest: LogEntry) -> None:
        self._heard = self._dated(HEARD, latest.at, self._calendar.heard(latest.at, self._heard_before))

    def account(self) -> Account:
        course, state = self._course, self._state
        for exercise in state.work:
            self._note_rung(exercise)
        work, diagnosis = state.work_on(state.exercise or ""), state.diagnosis
        hands = tuple(self._hands[-_HANDS_KEPT:])
        mastered_on = {lesson: day for lesson, day in self._mastered_on.items() if not self._is_put_off(lesson)}
        dated = {HEARD, *(f"hand {hand.id}" for hand in hands), *(f"lesson {lesson}" for lesson in mastered_on)}
        passes: dict[date, list[str]] = {}
        for exercise, day in sorted(self._passed_on.items()):
            passes.setdefault(day, []).append(exercise)
        tally = Tally(
            events=self._events,
            last=self._last,
            heard=self._heard,
            phase=state.phase,
            lesson=aside.lesson if (aside := state.review or state.extra) else state.lesson,
            exercise=state.exercise,
            failing=0 if work.settled else work.failed,
            hints=work.hints,
            diagnosis=diagnosis.text if diagnosis and diagnosis.exercise == state.exercise and not work.solved else "",
            hand=state.hand,
            hands=hands,
            help_lines=self._help_lines,
            levels={name: found for name in course.lessons if (found := level(course, state, name)) != "none"},
            mastered_on=mastered_on,
            claims={name: at for name, at in self._claims.items() if name in dated},
            outcomes={name: work.outcome for name, work in state.work.items() if work.outcome != "open"},
            guided=tuple(name for name, work in state.work.items() if work.guided),
            rungs=self._rungs,
            added=tuple(exercise for lesson in course.lessons for exercise in added_later(course, state, lesson)),
            attempts=self._attempts,
            mistakes=self._mistakes,
            obeyed=state.obeyed,
            notes=tuple(self._notes),
            blocked=self._blocked,
            tokens=state.usage.total,
            passes={day: tuple(exercises) for day, exercises in passes.items()},
            redone=self._redone,
            answers=tuple(self._answers[-_ANSWERS_KEPT:]),
            pastes=self._pastes,
            exam=next(((name, one.title) for name, one in state.sittings.items() if one.is_under_way), None),
            credited=tuple(exercise for lesson in course.lessons for exercise in credited(course, state, lesson)),
            offered=tuple(sorted(offered_lessons(course, state))),
            began_in=self._began_in,
        )
        return Account(tally, state)

    def _date_passes(self, at: datetime) -> None:
        for exercise in self._state.work.keys() - self._passed_on.keys():
            if self._state.work[exercise].passed:
                self._passed_on[exercise] = min(self._day(at), self.judged_passes.get(exercise, date.max))

    def _day(self, at: datetime) -> date:
        return self._calendar.done(at).astimezone().date()

    def _date_mastery(self, at: datetime) -> None:
        for lesson in self._state.mastery.keys() - self._mastered_on.keys():
            if not self._is_put_off(lesson):
                self._mastered_on[lesson] = (
                    self._dated(f"lesson {lesson}", at, self._calendar.done(at)).astimezone().date()
                )

    def _is_put_off(self, lesson: str) -> bool:
        return lesson in self._course.lessons and is_put_off(self._course, self._state, lesson)

    def _note_rung(self, exercise: str) -> None:
        if (rung := self._state.work_on(exercise).rung) > self._rungs.get(exercise, 0):
            self._rungs[exercise] = rung

    def _dated(self, name: str, at: datetime, judged: datetime) -> datetime:
        """Return a judged time, having kept the student's own if it is far from it."""
        self._claims.pop(name, None)
        if claimed := self._calendar.claim(at, judged):
            self._claims[name] = claimed
        return judged


def shape_of(course: Course) -> str:
    """Return a digest of what tallies depend on in a course. They hold for as long as it stays the same."""
    shape = [
        (lesson.id, lesson.file.edition, lesson.file.requires, [(one.id, one.role) for one in lesson.file.exercises])
        for lesson in course.lessons.values()
    ]
    return hashlib.sha256(repr((_VERSION, course.order, shape)).encode()).hexdigest()
