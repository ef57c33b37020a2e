"""A class as its teacher reads it, and the parts that change it. `classes.py` finds, creates and unlocks one."""

from collections.abc import Collection, Sequence

from escola_tui.base.errors import EscolaError
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.gradebook import Collected, OnProgress
from escola_tui.classroom.records.marks import ExamResult
from escola_tui.classroom.records.plan import ClassPlan
from escola_tui.classroom.records.register import Sent, Student, by_roll
from escola_tui.classroom.records.summary import Summary
from escola_tui.classroom.records.tally import Tally
from escola_tui.classroom.shared.folder import ClassFolder
from escola_tui.classroom.shared.policy import Policy
from escola_tui.classroom.teacher import lookup
from escola_tui.classroom.teacher.class_store import ClassStore
from escola_tui.classroom.teacher.coursework import Coursework
from escola_tui.classroom.teacher.exams.book import ExamBook
from escola_tui.classroom.teacher.notes import TeacherNotes
from escola_tui.classroom.teacher.own_exercises import OwnExercises
from escola_tui.classroom.teacher.people import People
from escola_tui.classroom.teacher.rules import ClassRules
from escola_tui.classroom.teacher.sending import Recipients, Uptake, uptake
from escola_tui.classroom.teacher.terms import TermBook
from escola_tui.classroom.teacher.upkeep import Upkeep
from escola_tui.curriculum.course import Course
from escola_tui.school.stored.directives import Directive, format_of
from escola_tui.storage.fact_log import LogEntry


class Classroom:
    """A `Gradebook`, with a part for each kind of change.

    A change is saved at once. If the folder is away, `problem` says so and it is delivered later.
    """

    def __init__(self, class_store: ClassStore) -> None:
        self._store = class_store
        self.people = People(class_store)
        self.notes = TeacherNotes(class_store, self.summaries)
        self.coursework = Coursework(class_store)
        self.own_exercises = OwnExercises(class_store)
        self.exams = ExamBook(class_store)
        self.terms = TermBook(class_store)
        self.rules = ClassRules(class_store)
        self.upkeep = Upkeep(class_store)

    def is_same_class(self, other: "Classroom") -> bool:
        return self._store.path == other._store.path

    @property
    def name(self) -> str:
        return self._store.register.name

    @property
    def folder(self) -> ClassFolder:
        return self._store.folder

    @property
    def course(self) -> Course:
        return self._store.course

    @property
    def policy(self) -> Policy:
        return self._store.register.terms.policy

    @property
    def students(self) -> tuple[Student, ...]:
        """Those who have not left, in the order of the roll."""
        return by_roll(self._store.register.present)

    @property
    def everyone(self) -> tuple[Student, ...]:
        """Those who have left too."""
        return by_roll(self._store.register.students)

    @property
    def sent(self) -> tuple[Sent, ...]:
        return self._store.register.sent

    @property
    def plan(self) -> ClassPlan:
        return self._store.register.plan

    @property
    def problem(self) -> EscolaError | None:
        return self._store.problem

    def collect(self, on_progress: OnProgress | None = None, *, thorough: bool = False) -> Collected:
        """Read what is new, and deliver what is missing. `thorough` lists even the directories that look unchanged."""
        return self._store.collect(on_progress, thorough=thorough)

    def summaries(self, *, with_left: bool = False) -> list[Summary]:
        tallies, register = self._store.tallies(), self._store.register
        now, course, sent, nothing = self._store.clock(), self.course, register.sent_by_student(), Tally()
        return [
            Summary(
                student,
                course,
                tallies.get(student.key, nothing),
                joined=student.key in tallies,
                sent=[one for one in sent[student.key] if not one.is_stand_in],
                now=now,
                lowered=register.lowered.get(student.key, ()),
            )
            for student in by_roll(register.students if with_left else register.present)
        ]

    def entries(self, student: str) -> list[LogEntry]:
        with self._store.archive() as archive:
            return archive.entries(student)

    def latest_entries(self, student: str, count: int) -> list[LogEntry]:
        with self._store.archive() as archive:
            return archive.latest_entries(student, count)

    def sent_to(self, student: str) -> list[Sent]:
        return self._store.register.sent_by_student()[student]

    def take_in(self, student: str, entries: Sequence[LogEntry], lowered: Collection[str]) -> int:
        """Add another class's work to a student's, with the hands that were answered there. Return how much is new."""
        self._store.change(lambda register, _: register.lowering({student: lowered}))
        return self._store.take_in(student, entries)

    def exam_results(self, exam: str, on_progress: OnProgress | None = None) -> list[ExamResult]:
        return self.exams.results(exam, on_progress)

    def uptake(self, kind: type[Directive] | None = None) -> dict[Student, Uptake]:
        """Whether each student's computer took the last directive of a kind, by default of any that format 1 lacks."""
        tallies, sent, found = self._store.tallies(), self._store.register.sent_by_student(), {}
        with self._store.archive() as archive:
            for student in self.students:
                newer = [one for one in sent[student.key] if format_of(one.directive) > 1]
                if last := [one for one in newer if kind is None or isinstance(one.directive, kind)][-1:]:
                    tally = tallies.get(student.key, Tally())
                    found[student] = uptake(archive, student.key, tally.obeyed, tally.heard, last)
        return found

    def student_called(self, typed: str) -> Student:
        """Find a student by id, email, code or name, or by words of the name if they fit only one."""
        return lookup.student_called(self.students, typed, [student for student, _ in self.people.left()])

    def lesson_called(self, typed: str) -> str:
        return lookup.lesson_called(self.course, typed)

    def lessons_called(self, typed: str) -> tuple[str, ...]:
        return lookup.lessons_called(self.course, typed)

    def exercise_called(self, typed: str) -> str:
        return lookup.exercise_called(self.course, typed).id

    def names_of(self, to: Recipients, say: Translator) -> str:
        return say.join([s.name for s in self.everyone if s.key in (to or ())]) or say("classroom.everyone")

    def sent_sentence(self, to: Recipients, say: Translator) -> str:
        """What to tell the teacher after a directive: it has gone, or it waits for the folder."""
        return say("classroom.saved_for" if self.problem else "classroom.sent_to", to=self.names_of(to, say))

    def lowered_sentence(self, whose: Collection[str], say: Translator) -> str:
        names = self.names_of(whose, say)
        return say("classroom.lowered", count=len(whose), names=names) if whose else say("classroom.no_hand")
