"""One student at a glance: how far they are, and whether they need the teacher."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Literal, get_args

from escola_tui.base.text import fold, one_line
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.assignments import (
    AssignmentProgress,
    by_assignment,
)
from escola_tui.classroom.records.comments import CommentThread, threads_of
from escola_tui.classroom.records.coursework import StudentCoursework
from escola_tui.classroom.records.register import name_key
from escola_tui.classroom.records.tally import CommentAnswer, Hand, HelpLines
from escola_tui.school.stored.directives import (
    CloseExam,
    CommentOnLine,
    Note,
    SwitchAi,
)
from escola_tui.school.stored.limits import FAILURES_TO_DEFER
from escola_tui.school.stored.state import DEFER_RUNG

IDLE_AFTER = timedelta(minutes=10)
Status = Literal["hand", "stuck", "idle", "not_started", "working", "finished"]
STATUSES: tuple[Status, ...] = get_args(Status)
"""The most urgent first."""


@dataclass(frozen=True)
class Summary(StudentCoursework):
    """One student as the lists show them: their coursework, and what calls for the teacher."""

    lowered: Collection[str] = ()
    """The ids of the hands, and showings of the help lines, that the teacher has attended to."""

    @property
    def last_heard(self) -> datetime | None:
        return self.tally.heard

    @cached_property
    def hands(self) -> list[Hand]:
        """The raised hands that are still up, the earliest first."""
        unanswered = (hand for hand in self.tally.hands if hand.id not in self.lowered)
        return [hand for hand in unanswered if not self._met_by_a_plain_note(hand)]

    @property
    def hand(self) -> str | None:
        """The message of the latest hand that is up."""
        return self.hands[-1].text if self.hands else None

    @property
    def help_lines(self) -> HelpLines | None:
        """When the student was last shown the help lines, until the teacher attends to it as to a raised hand."""
        shown = self.tally.help_lines
        return shown if shown and shown.id not in self.lowered else None

    @property
    def ai_allowed(self) -> bool:
        return next((switch.on for switch in reversed(self.directives) if isinstance(switch, SwitchAi)), True)

    @property
    def rung(self) -> int:
        """The highest rung of the ladder of help that the current exercise has taken."""
        return self.tally.rungs.get(self.tally.exercise or "", 0)

    @property
    def comments(self) -> list[CommentThread]:
        return threads_of(self.sent, self.tally)

    @property
    def new_answers(self) -> list[CommentAnswer]:
        """The answers to comments since the teacher last wrote to the student, unless lowered as a hand is."""
        written = {one.id for one in self.directives if isinstance(one, CommentOnLine | Note)}
        answers = (answer for answer in self.tally.answers if answer.id not in self.lowered)
        return [answer for answer in answers if written and written <= set(self.tally.obeyed[: answer.obeyed_before])]

    @property
    def exam(self) -> str | None:
        """The title of the exam that the student is in."""
        closed = {one.sitting for one in self.directives if isinstance(one, CloseExam)} if self.tally.exam else ()
        return self.tally.exam[1] if self.tally.exam and self.tally.exam[0] not in closed else None

    @cached_property
    def status(self) -> Status:
        if self.hand is not None:
            return "hand"
        if self.exam is None and (self._failing or self.deferred):
            return "stuck"
        if self.tally.heard is None:
            return "not_started"
        if self.tally.phase == "finished" and self.exam is None:
            return "finished"
        return "idle" if self.now - self.tally.heard >= IDLE_AFTER else "working"

    @property
    def urgency(self) -> tuple[int, float, str]:
        """Sorts help lines first, then by status, then the longest wait or the most failures first, then by name."""
        within = 0.0
        if self.help_lines:
            return 0, within, fold(self.student.name)
        if self.hands:
            within = self.hands[0].at.timestamp()
        elif self.status == "stuck":
            within = -self._failing
        elif self.status == "idle" and self.tally.heard:
            within = self.tally.heard.timestamp()
        return STATUSES.index(self.status), within, fold(self.student.name)

    def matches(self, wanted: str) -> bool:
        """Whether each word of a filter stands in the name, the id or the email, whatever its case and accents."""
        known = name_key(f"{self.student.name} {self.student.id} {self.student.email}")
        return all(word in known for word in name_key(wanted).split())

    def status_name(self, say: Translator) -> str:
        return say(f"classroom.status_{self.status}")

    def reason(self, say: Translator) -> str:
        """Explain the status in one line of literal text, which may be the student's own."""
        match self.status:
            case "hand":
                return one_line(self.hand or "")
            case "stuck" if self._failing:
                title = self.course.exercise_title(self.tally.exercise or "", say.locale)
                failing = say("classroom.reason_failing", count=self._failing, exercise=title)
                return f"{failing} · {self.help_taken(say)}" if self.rung > 1 else failing
            case "stuck":
                return say("classroom.reason_deferred", exercises=self._titles(self.deferred, say))
            case "idle":
                return say("classroom.reason_idle", place=self.place(say))
            case "not_started":
                return say("classroom.reason_joined" if self.joined else "classroom.reason_not_joined")
            case "working" | "finished":
                return self.place(say)

    def help_taken(self, say: Translator) -> str:
        """The rung that the current exercise has reached, or nothing."""
        return rung_name(self.rung, say) if self.rung else ""

    def place(self, say: Translator) -> str:
        """The title of the exam or the current lesson, or else the phase."""
        if self.exam is not None:
            return say("coursework.in_exam", title=one_line(self.exam))
        if lesson := self.course.lessons.get(self.tally.lesson or ""):
            return lesson.title(say.locale)
        phase = self.tally.phase if self.tally.phase in ("placement", "finished") else "between"
        return say(f"classroom.place_{phase}") if self.tally.events else ""

    def lateness(self, say: Translator) -> str:
        """The overdue assignments, or nothing."""
        titles = [late.assignment.name(self.course, say) for late in self.overdue]
        return say("classroom.overdue", lessons=say.join(titles)) if titles else ""

    def notices(self, say: Translator) -> list[str]:
        """What else the teacher should know at a glance: new answers, and redos."""
        found = [say("coursework.answered", count=len(self.new_answers))] if self.new_answers else []
        found += [say("coursework.to_redo", exercises=self._titles(self.to_redo, say))] if self.to_redo else []
        return found

    def help_lines_shown(self, say: Translator) -> str:
        """That the help lines were shown, and on which day, or nothing."""
        return say("classroom.lines_shown", at=self.help_lines.at.astimezone()) if self.help_lines else ""

    def guidance(self, say: Translator) -> str:
        """How many passes took a puzzle, or nothing."""
        return say("classroom.guided", count=len(self.guided)) if self.guided else ""

    def heard_ago(self, say: Translator) -> str:
        if self.tally.heard is None:
            return say("classroom.heard_never")
        minutes = int((self.now - self.tally.heard).total_seconds() // 60)
        for unit, length in (("days", 24 * 60), ("hours", 60), ("minutes", 1)):
            if minutes >= length:
                return say(f"classroom.heard_{unit}", count=minutes // length)
        return say("classroom.heard_now")

    @property
    def _failing(self) -> int:
        excused = self.outcomes.get(self.tally.exercise or "") == "excused"
        return self.tally.failing if self.tally.failing >= FAILURES_TO_DEFER and not excused else 0

    def _titles(self, exercises: Sequence[str], say: Translator) -> str:
        return say.join([self.course.exercise_title(exercise, say.locale) for exercise in exercises])

    def _met_by_a_plain_note(self, hand: Hand) -> bool:
        """Whether a note that lowers any hand came after this one: one of the first release, or of another class."""
        before, since = set(self.tally.obeyed[: hand.obeyed_before]), set(self.tally.obeyed[hand.obeyed_before :])
        if self.tally.hand is None and since.intersection(self.tally.notes).difference(
            directive.id for directive in self.directives
        ):
            return True
        notes = (sent.directive for sent in self.sent if isinstance(sent.directive, Note) and not sent.keeps_hands)
        return any(note.id not in before for note in notes)


def class_progress(summaries: Sequence[Summary]) -> list[AssignmentProgress]:
    """Return each assignment with how far its students are, the earliest first."""
    return by_assignment((summary.student, summary.assignments) for summary in summaries)


def rung_name(rung: int, say: Translator) -> str:
    """Name a rung of the ladder of help, from 1 up."""
    return say("classroom.rung", rung=rung, help=say(f"classroom.rung_{max(1, min(rung, DEFER_RUNG))}"))
