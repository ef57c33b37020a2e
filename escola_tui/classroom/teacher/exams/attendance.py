"""Who was called to an exam, and what their computers have told of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from math import ceil

from escola_tui.classroom.records.marks import Attendance, Irregularity, Presence
from escola_tui.classroom.records.plan import Exam, SittingRecord
from escola_tui.classroom.records.register import Register, Sent, Student
from escola_tui.classroom.teacher.class_store import ClassStore
from escola_tui.classroom.teacher.sending import uptake
from escola_tui.school.stored.class_facts import Pasted
from escola_tui.school.stored.directives import CloseExam, ExtendExam, StartExam
from escola_tui.school.stored.replay import replay
from escola_tui.school.stored.sitting import Sitting
from escola_tui.storage.fact_log import LogEntry

_GRACE = timedelta(minutes=2)
"""Two computers' clocks seldom agree better than this."""


@dataclass(frozen=True)
class Call:
    """One student's place in one sitting, as the register has it."""

    record: SittingRecord
    sent: Sequence[Sent]
    """The start or, once there is one, the close; and the extra time."""

    @property
    def seed(self) -> int:
        return max(one.seed for one in self.sent)

    @property
    def closed_at(self) -> datetime | None:
        return next((one.at for one in self.sent if isinstance(one.directive, CloseExam)), None)

    @property
    def extension(self) -> ExtendExam | None:
        return next((one.directive for one in self.sent[::-1] if isinstance(one.directive, ExtendExam)), None)


@dataclass(frozen=True)
class ExamAttempt:
    """The sitting that counts for a student: the last one that they entered, else the last that they were called to."""

    presence: Presence
    call: Call | None = None
    sitting: Sitting | None = None
    """None if they never entered."""


def calls_to(register: Register, exam: Exam) -> dict[str, list[Call]]:
    """By student, the sittings of an exam that they were called to, the earliest first."""
    found: dict[tuple[str, str], list[Sent]] = {}
    for sent in register.sent:
        if isinstance(sent.directive, StartExam | ExtendExam | CloseExam):
            for key in sent.to or ():
                found.setdefault((key, sent.directive.sitting), []).append(sent)
    records = register.plan.sittings_of(exam.id)
    return {
        student.key: [Call(one, found[student.key, one.id]) for one in records if (student.key, one.id) in found]
        for student in register.students
    }


def exam_attempts(store: ClassStore, exam: Exam, students: Sequence[Student]) -> list[ExamAttempt]:
    """Return how each student stands, as of the last collection."""
    calls, tallies, now = calls_to(store.register, exam), store.tallies(), store.clock()
    first_sitting = next(iter(store.register.plan.sittings_of(exam.id)), None)
    attempts = []
    with store.archive() as archive:
        for student in students:
            if not calls[student.key]:
                attempts.append(ExamAttempt(Presence(student, "not_called")))
                continue
            entries = archive.exam_entries(student.key)
            sittings = replay(entry.fact for entry in entries).sittings
            entered = [one for one in calls[student.key] if sittings.get(one.record.id, Sitting()).entered_at]
            # Students enter by opening Escola, so a make-up that ended with nothing written replaces no answers.
            answered = [one for one in entered if sittings[one.record.id].drafts or not one.closed_at]
            call = (answered or entered or calls[student.key])[-1]
            presence = Presence(
                student,
                "absent",
                call.record.id,
                is_make_up=call.record != first_sitting,
                extra_minutes=call.extension.minutes if call.extension else 0,
            )
            if entered:
                sitting = sittings[call.record.id].replace(minutes=call.record.minutes, extension=call.extension)
                attempts.append(ExamAttempt(_inside(presence, call, sitting, entries, now), call, sitting))
                continue
            tally = tallies.get(student.key)
            taken = uptake(archive, student.key, tally.obeyed, tally.heard, call.sent) if tally else "not_heard"
            attendance: Attendance = "absent" if call.closed_at and taken != "too_old" else taken
            attempts.append(ExamAttempt(replace(presence, attendance=attendance), call))
    return attempts


def _inside(presence: Presence, call: Call, sitting: Sitting, entries: Sequence[LogEntry], now: datetime) -> Presence:
    assert sitting.deadline
    attendance: Attendance = "writing"
    if sitting.handed_in == "time" or (not sitting.handed_in and sitting.deadline <= (call.closed_at or now)):
        attendance = "time_up"
    elif sitting.handed_in or call.closed_at:
        attendance = "handed_in"
    left = min(ceil((sitting.deadline - now).total_seconds() / 60), sitting.allowed_minutes)
    return replace(
        presence,
        attendance=attendance,
        entered=sitting.entered_at,
        minutes_left=left if attendance == "writing" else None,
        answered=sum(sitting.answer(asked.exercise.id) is not None for asked in call.record.questions),
        irregularities=tuple(_irregularities(call, sitting, entries)),
    )


def _irregularities(call: Call, sitting: Sitting, entries: Sequence[LogEntry]) -> Iterator[Irregularity]:
    """Yield what a teacher may want to ask about. None of it changes a mark."""
    answers = filter(None, map(sitting.answer, sitting.drafts))
    last = max((answer.at for answer in answers), default=None)
    if any(seconds > _GRACE.total_seconds() for seconds in sitting.set_back.values()):
        yield "clock_back"
    ended = sitting.ending[2] if sitting.ending and sitting.handed_in == "student" else sitting.deadline
    if last and ended and last > ended + _GRACE:
        yield "after_time"
    if last and call.closed_at and last > call.closed_at + _GRACE:
        yield "after_close"
    if len(sitting.seats) > 1:
        yield "other_seat"
    if any(isinstance(entry.fact, Pasted) and entry.fact.sitting == call.record.id for entry in entries):
        yield "pasted"
