"""A class, as its teacher sees and changes it. `classes.py` finds, creates and unlocks one."""

from collections.abc import Collection, Sequence
from datetime import date
from pathlib import Path

from escola_tui.base.errors import BadInput, EscolaError
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.gradebook import Collected, OnProgress
from escola_tui.classroom.records.marks import ExamResult
from escola_tui.classroom.records.plan import ClassPlan
from escola_tui.classroom.records.register import Register, Sent, Student, by_roll
from escola_tui.classroom.records.summary import Summary
from escola_tui.classroom.records.tally import Tally
from escola_tui.classroom.roster.enrolment import Admission, Person, admissions
from escola_tui.classroom.shared import edition as editions
from escola_tui.classroom.shared.folder import ClassFolder, is_inside, stored_folder
from escola_tui.classroom.shared.policy import Policy
from escola_tui.classroom.teacher import lookup, roster_edits
from escola_tui.classroom.teacher.class_file import COURSE_TABLES, header_for, write_class_file
from escola_tui.classroom.teacher.class_store import ClassStore, folder_for_class, keep_course
from escola_tui.classroom.teacher.coursework import Coursework
from escola_tui.classroom.teacher.exams.book import ExamBook
from escola_tui.classroom.teacher.own_exercises import OwnExercises
from escola_tui.classroom.teacher.people import People
from escola_tui.classroom.teacher.sending import MakeDirective, Recipients, Uptake, addressed, student_with_key, uptake
from escola_tui.classroom.teacher.terms import TermBook
from escola_tui.classroom.teacher.typed_values import contact_text, note_text
from escola_tui.curriculum.course import Course
from escola_tui.curriculum.loader import find_course, load_course
from escola_tui.school.stored.directives import Assign, Directive, Excuse, Note, SetContact, SwitchAi, format_of
from escola_tui.storage.fact_log import LogEntry

__all__ = ["Classroom", "Recipients"]


class Classroom:
    """A `Gradebook`. A change is saved at once; if the folder is away, `problem` says so and it is delivered later."""

    def __init__(self, class_store: ClassStore) -> None:
        self._store = class_store
        self.coursework, self.terms, self.exams = Coursework(class_store), TermBook(class_store), ExamBook(class_store)
        self.own_exercises, self.people = OwnExercises(class_store), People(class_store)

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
    def course_source(self) -> str:
        """Where the teacher's own course is edited. Empty for a built-in one."""
        return self._store.register.terms.source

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
    def contact(self) -> str:
        return next((one.directive.text for one in self.sent[::-1] if isinstance(one.directive, SetContact)), "")

    @property
    def problem(self) -> EscolaError | None:
        return self._store.problem

    @property
    def has_passphrase(self) -> bool:
        return self._store.header.salt is not None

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

    def preview(self, people: Sequence[Person], source: Path = Path()) -> list[Admission]:
        return admissions(self.everyone, people, source)

    def enrol(self, people: Sequence[Person], source: Path = Path()) -> list[Admission]:
        """Enrol all these people or nobody. The new students, with their codes, are then in `students`."""
        done: list[Admission] = []

        def edit(register: Register, revision: int) -> Register:
            done.extend(admissions(register.students, people, source))
            return roster_edits.enrolled(register, revision, done, self._store.key)

        self._store.change(edit)
        return done

    def correct(self, student: str, person: Person) -> None:
        """Change a student's name, id, email and, if one is given, number on the roll. Their code and work stay."""
        self._store.change(lambda register, revision: roster_edits.corrected(register, revision, student, person))

    def replace_code(self, student: str) -> Student:
        """Give a student a new code. The work moves to it, and the old one opens nothing more."""
        # What lies under the old code must be read first, and can't be while the folder is away.
        if problem := self.collect(thorough=True).problem:
            raise problem
        self._store.change(lambda register, revision: roster_edits.with_new_code(register, revision, student))
        return self._student(student)

    def delete(self, student: str) -> None:
        """Delete a student from the register, this computer and the folder. Their own computers keep their work."""
        gone = self._student(student)
        self._store.change(lambda register, _: register.retiring(gone, "removed"))
        with self._store.archive() as archive:
            archive.forget(student)

    def assign(self, lesson: str, due: date | None = None, to: Recipients = None) -> None:
        lesson = self.lesson_called(lesson)
        required = tuple(exercise.id for exercise in self.course.lessons[lesson].required)
        self._send(lambda name, serial: Assign(id=name, serial=serial, lesson=lesson, due=due), to, exercises=required)

    def excuse(self, exercise: str, to: Recipients = None) -> None:
        exercise = self.exercise_called(exercise)
        self._send(lambda name, serial: Excuse(id=name, serial=serial, exercise=exercise), to)

    def note(self, text: str, to: Recipients = None, seen: Sequence[Summary] | None = None) -> None:
        """Leave a note. Unlike the other directives, it is not for those who enter the class later.

        One to chosen students answers the hands that they have up in `seen`, by default the last collection.
        """
        text = note_text(text)
        answered = {} if to is None else _hands_of(self.summaries() if seen is None else seen, to)
        to = [student.key for student in self.students] if to is None else to
        self._send(lambda name, serial: Note(id=name, serial=serial, text=text), to, answers=answered)

    def lower_hands(self, to: Recipients = None, seen: Sequence[Summary] | None = None) -> list[str]:
        """Lower the hands that are up in `seen`, by default the last collection, and return whose they were."""
        hands = _hands_of(self.summaries() if seen is None else seen, to)
        self._store.change(lambda register, _: register.lowering(hands))
        return list(hands)

    def lowered_sentence(self, whose: Collection[str], say: Translator) -> str:
        names = self.names_of(whose, say)
        return say("classroom.lowered", count=len(whose), names=names) if whose else say("classroom.no_hand")

    def switch_ai(self, on: bool, to: Recipients = None) -> None:
        """Turn the model on or off. Turning it on allows only what the policy allows."""
        self._send(lambda name, serial: SwitchAi(id=name, serial=serial, on=on), to)

    def set_contact(self, text: str) -> None:
        """Name whom a student in distress can turn to at this school, or with no text nobody."""
        text = contact_text(text)
        if text != self.contact:
            self._send(lambda name, serial: SetContact(id=name, serial=serial, text=text), None)

    def contact_sentence(self, say: Translator) -> str:
        return say("classroom.contact_set", text=self.contact) if self.contact else say("classroom.contact_off")

    def set_policy(self, policy: Policy) -> None:
        """Set the policy, with the provider's defaults filled in so that every computer uses the same model."""
        from escola_tui.tutor.connection import resolve

        self._change_settings(policy=policy.replace(connection=resolve(policy.connection)))

    def publish(self, id_or_path: str | None = None) -> bool:
        """Send the course as it is now, by default from where it last came. False if it hasn't changed."""
        before = self._store.register.edition
        name = id_or_path or self.course_source or before.built_in or before.id
        course = load_course(find_course(name))
        if course.id != before.id:
            raise BadInput("classroom.other_course", found=course.id, expected=before.id)
        publication = editions.publication_of(course, name)
        for packed in publication.packed:
            keep_course(self._store.path, packed)
        self._store.change(lambda register, revision: register.with_course(publication, revision))
        editions.keep_only(self._store.path, before, publication.latest)
        return publication.latest != before

    def older_seats_sentence(self, say: Translator) -> str:
        """What to tell the teacher when computers of the first release cannot have the class's course, or nothing."""
        register = self._store.register
        if register.needs_format_2:
            return say("classroom.older_seats_cannot_join")
        is_left_behind = register.edition != register.terms.edition and self.course.file.format > 1
        return say("classroom.older_seats_keep_course") if is_left_behind else ""

    def move_to(self, folder: ClassFolder) -> None:
        """Use another folder: the same one under a new path, or a new one, which gets the collected work."""
        folder = folder_for_class(folder, self._store.key)
        self._store.change_header(lambda header: header.replace(folder=str(folder)))
        self.collect(thorough=True)

    def set_passphrase(self, passphrase: str | None) -> None:
        self._store.change_header(
            lambda header: header_for(header.name, stored_folder(header.folder), self._store.key, passphrase)
        )

    def back_up(self, file: Path) -> None:
        """Write the key, the register and the teacher's own course, under the class's passphrase if it has one."""
        store, register = self._store, self._store.register
        self.require_private(file)
        tables = zip(dict.fromkeys((register.terms.edition, register.edition)), COURSE_TABLES, strict=False)
        courses = {table: packed for edition, table in tables if (packed := store.packed_course(edition))}
        write_class_file(file, store.header, store.key, register, **courses)

    def require_private(self, file: Path) -> None:
        """Refuse a place inside the class folder for a file that will hold names, codes or work in clear."""
        if is_inside(file, self.folder):
            raise BadInput("classroom.inside_folder", path=file)

    def _student(self, key: str) -> Student:
        return student_with_key(self._store.register, key)

    def _send(
        self,
        directive: MakeDirective,
        to: Recipients,
        *,
        exercises: tuple[str, ...] = (),
        answers: dict[str, list[str]] | None = None,
    ) -> None:
        def edit(register: Register, revision: int) -> Register:
            sent = addressed(register, revision, self._store.clock(), directive, to)
            sent = sent.replace(keeps_hands=isinstance(sent.directive, Note), exercises=exercises)
            return register.sending(sent).lowering(answers or {})

        self._store.change(edit)

    def _change_settings(self, **changes: object) -> None:
        def edit(register: Register, revision: int) -> Register:
            if (settings := register.terms.replace(**changes)) == register.terms:
                return register
            return register.replace(terms=settings.replace(revision=revision))

        self._store.change(edit)


def _hands_of(summaries: Sequence[Summary], of: Recipients) -> dict[str, list[str]]:
    """Return the ids of what waits for the teacher. The help lines' mark is cleared only for a student by name."""
    waiting: dict[str, list[str]] = {}
    for summary in summaries:
        if of is None or summary.student.key in of:
            waiting[summary.student.key] = [hand.id for hand in summary.hands]
            if of is not None and summary.help_lines:
                waiting[summary.student.key].append(summary.help_lines.id)
    return {key: ids for key, ids in waiting.items() if ids}
