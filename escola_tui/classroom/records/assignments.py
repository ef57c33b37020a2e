"""What the teacher has assigned, how far each student is with it, and what was late."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date

from escola_tui.base.translator import Translator
from escola_tui.classroom.records.register import Sent, Student
from escola_tui.curriculum.course import Course
from escola_tui.school.stored.directives import Assign, SetAssignment, WithdrawAssignment


@dataclass(frozen=True)
class Assigned:
    """Some lessons and single exercises, with their dates."""

    id: str
    sent_on: date
    lessons: tuple[str, ...] = ()
    singles: tuple[str, ...] = ()
    named: tuple[str, ...] = ()
    """Every exercise that it asked for when it was sent, even one that a lesson gained late."""
    title: str = ""
    start: date | None = None
    due: date | None = None

    def is_late_on(self, day: date) -> bool:
        """Work done before the assignment was sent is never late, whatever its due date."""
        return self.due is not None and day > self.due and day >= self.sent_on

    def name(self, course: Course, say: Translator) -> str:
        lessons = [course.lessons[name].title(say.locale) for name in self.lessons if name in course.lessons]
        if len(lessons) > 2:
            lessons = [say("coursework.range", first=lessons[0], last=lessons[-1])]
        return self.title or say.join([*lessons, *(course.exercise_title(name, say.locale) for name in self.singles)])


@dataclass(frozen=True)
class AssignmentStanding:
    """How far one student is with an assignment."""

    assignment: Assigned
    exercises: tuple[str, ...]
    """Those that this student owes for it."""
    missing: tuple[str, ...]
    done: bool
    overdue: bool
    late: bool
    """Some of it was done after the due date. That stays so."""

    def sentence(self, course: Course, say: Translator) -> str:
        state = ("late" if self.late else "done") if self.done else "overdue" if self.overdue else "open"
        counts = {"passed": len(self.exercises) - len(self.missing), "total": len(self.exercises)}
        due = say("coursework.due", day=self.assignment.due) if self.assignment.due else ""
        return " · ".join(filter(None, [self.assignment.name(course, say), say(f"coursework.{state}", **counts), due]))


@dataclass(frozen=True)
class AssignmentProgress:
    """How far the class is with an assignment."""

    assignment: Assigned
    standings: tuple[tuple[Student, AssignmentStanding], ...]

    @property
    def students(self) -> list[Student]:
        return [student for student, _ in self.standings]

    @property
    def done(self) -> list[Student]:
        return [student for student, standing in self.standings if standing.done]

    @property
    def late(self) -> list[Student]:
        """The part of `done` that finished after the due date."""
        return [student for student, standing in self.standings if standing.done and standing.late]

    @property
    def overdue(self) -> list[Student]:
        return [student for student, standing in self.standings if standing.overdue]

    def sentence(self, say: Translator) -> str:
        parts = [say("coursework.class_done", done=len(self.done), total=len(self.standings))]
        parts += [say("coursework.class_late", count=len(self.late))] if self.late else []
        parts += [say("coursework.class_overdue", count=len(self.overdue))] if self.overdue else []
        return " · ".join(parts)


def current_assignments(sent: Iterable[Sent]) -> list[Assigned]:
    """Return the assignments among what was sent to one student, the one that was last changed at the end."""
    found: dict[str, Assigned] = {}
    for one in sent:
        match one.directive:
            case Assign(id=name, lesson=lesson, due=due):
                found.pop(f"lesson {lesson}", None)
                found[f"lesson {lesson}"] = replace(_begun(name, one), lessons=(lesson,), due=due)
            case SetAssignment(assignment=name) as given:
                assigned = replace(_begun(name, one), lessons=given.lessons, singles=given.exercises, title=given.title)
                if earlier := found.pop(name, None):
                    assigned = replace(assigned, sent_on=earlier.sent_on)
                found[name] = replace(assigned, start=given.start, due=given.due)
            case WithdrawAssignment(assignment=name, lessons=lessons):
                for key in (name, *(f"lesson {lesson}" for lesson in lessons)):
                    found.pop(key, None)
    return list(found.values())


def by_assignment(everyone: Iterable[tuple[Student, Sequence[AssignmentStanding]]]) -> list[AssignmentProgress]:
    """Gather the students' standings, the earliest assignment first."""
    found: dict[str, list[tuple[Student, AssignmentStanding]]] = {}
    for student, standings in everyone:
        for standing in standings:
            found.setdefault(standing.assignment.id, []).append((student, standing))
    gathered = (AssignmentProgress(standings[0][1].assignment, tuple(standings)) for standings in found.values())
    return sorted(gathered, key=lambda progress: progress.assignment.sent_on)


def _begun(name: str, sent: Sent) -> Assigned:
    return Assigned(name, sent.at.astimezone().date(), named=sent.exercises)
