"""One student at a glance: how far they are, and whether they need the teacher."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Literal, get_args

from escola_tui.base.text import fold, one_line
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.register import Sent, Student, name_key
from escola_tui.classroom.records.tally import Hand, HelpLines, Tally
from escola_tui.curriculum.course import Course
from escola_tui.school.progress import Level
from escola_tui.school.stored.directives import Assign, Directive, Excuse, Note, SwitchAi, format_of
from escola_tui.school.stored.limits import FAILURES_TO_DEFER
from escola_tui.school.stored.state import Outcome

IDLE_AFTER = timedelta(minutes=10)
_TOP_RUNG = 5
Status = Literal["hand", "stuck", "idle", "not_started", "working", "finished"]
STATUSES: tuple[Status, ...] = get_args(Status)
"""The most urgent first."""


@dataclass(frozen=True)
class Assignment:
    """A lesson assigned to a student, and how it stands."""

    lesson: str
    due: date | None
    done: bool
    overdue: bool


@dataclass(frozen=True)
class Summary:
    """One student as the lists show them: their tally, read against the course, the directives and the time."""

    student: Student
    course: Course
    tally: Tally
    joined: bool
    sent: Sequence[Sent]
    """All that was sent to this student, by serial."""
    now: datetime
    lowered: Collection[str] = ()
    """The ids of the hands, and showings of the help lines, that the teacher has attended to."""

    @cached_property
    def directives(self) -> list[Directive]:
        return [sent.directive for sent in self.sent]

    @property
    def last_heard(self) -> datetime | None:
        return self.tally.heard

    @cached_property
    def waiting(self) -> list[Directive]:
        """The directives that were sent and are not yet known to have arrived."""
        obeyed = set(self.tally.obeyed)
        # A seat of the first release never receives the newer kinds, so those would be waiting for ever.
        return [one for one in self.directives if one.id not in obeyed and format_of(one) == 1]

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

    def level(self, lesson: str) -> Level:
        found = self.tally.levels.get(lesson, "none")
        if found == "deferred" and not any(self.course.lesson_of[name] == lesson for name in self.deferred):
            return "helped"  # An excuse is on its way.
        return found

    def has_mastered(self, lesson: str) -> bool:
        return self.level(lesson) not in ("none", "started", "deferred")

    @cached_property
    def outcomes(self) -> dict[str, Outcome]:
        """The outcome of each exercise that isn't open. An excuse counts from when it is sent."""
        found = self.tally.outcomes
        excused = (directive.exercise for directive in self.waiting if isinstance(directive, Excuse))
        return found | {name: "excused" for name in excused if found.get(name) not in ("alone", "helped")}

    @property
    def passed(self) -> list[str]:
        return self._with_outcome("alone", "helped")

    @property
    def deferred(self) -> list[str]:
        return self._with_outcome("deferred")

    @property
    def excused(self) -> list[str]:
        return self._with_outcome("excused")

    @property
    def guided(self) -> list[str]:
        """The part of `passed` that took a puzzle."""
        return [name for name in self.passed if name in self.tally.guided]

    @property
    def put_off(self) -> list[str]:
        """The lessons that the student went past by deferring an exercise."""
        return [lesson for lesson in self.course.every_lesson if self.level(lesson) == "deferred"]

    @property
    def rung(self) -> int:
        """The highest rung of the ladder of help that the current exercise has taken."""
        return self.tally.rungs.get(self.tally.exercise or "", 0)

    @cached_property
    def optional(self) -> set[str]:
        """The exercises that a finished lesson gained. They count only once the teacher assigns it with them."""
        return set(self.tally.added).difference(*(sent.exercises for sent in self.sent))

    @property
    def mastered(self) -> int:
        """How many of the lessons of `course.order`."""
        return sum(map(self.has_mastered, self.course.order))

    @cached_property
    def assignments(self) -> list[Assignment]:
        today, found = self.now.astimezone().date(), []
        for lesson, due in {d.lesson: d.due for d in self.directives if isinstance(d, Assign)}.items():
            if lesson in self.course.lessons:
                owed = set(self.tally.added) - self.optional - self.outcomes.keys()
                lacks_one = any(exercise.id in owed for exercise in self.course.lessons[lesson].required)
                # An assigned lesson is taught even if it was placed.
                done = self.has_mastered(lesson) and self.level(lesson) != "placed" and not lacks_one
                found.append(Assignment(lesson, due, done, not done and due is not None and due < today))
        return found

    @property
    def overdue(self) -> list[Assignment]:
        return [assignment for assignment in self.assignments if assignment.overdue]

    @cached_property
    def status(self) -> Status:
        if self.hand is not None:
            return "hand"
        if self._failing or self.deferred:
            return "stuck"
        if self.tally.heard is None:
            return "not_started"
        if self.tally.phase == "finished":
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
                failing = say("classroom.reason_failing", count=self._failing, exercise=self.tally.exercise)
                return f"{failing} · {self.help_taken(say)}" if self.rung > 1 else failing
            case "stuck":
                return say("classroom.reason_deferred", exercises=say.join(self.deferred))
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
        """The title of the current lesson, or else the phase."""
        if lesson := self.course.lessons.get(self.tally.lesson or ""):
            return lesson.title(say.locale)
        phase = self.tally.phase if self.tally.phase in ("placement", "finished") else "between"
        return say(f"classroom.place_{phase}") if self.tally.events else ""

    def lateness(self, say: Translator) -> str:
        """The overdue lessons, or nothing."""
        titles = [self.course.lessons[late.lesson].title(say.locale) for late in self.overdue]
        return say("classroom.overdue", lessons=say.join(titles)) if titles else ""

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

    def _met_by_a_plain_note(self, hand: Hand) -> bool:
        """Whether a note that lowers any hand came after this one: one of the first release, or of another class."""
        before, since = set(self.tally.obeyed[: hand.obeyed_before]), set(self.tally.obeyed[hand.obeyed_before :])
        if self.tally.hand is None and since.difference(directive.id for directive in self.directives):
            return True
        notes = (sent.directive for sent in self.sent if isinstance(sent.directive, Note) and not sent.keeps_hands)
        return any(note.id not in before for note in notes)

    def _with_outcome(self, *wanted: Outcome) -> list[str]:
        return [name for name, outcome in self.outcomes.items() if outcome in wanted and name in self.course.exercises]


def rung_name(rung: int, say: Translator) -> str:
    """Name a rung of the ladder of help, from 1 up."""
    return say("classroom.rung", rung=rung, help=say(f"classroom.rung_{max(1, min(rung, _TOP_RUNG))}"))
