"""A class's exams: creating one, giving it, and its results."""

import random
from collections.abc import Sequence
from threading import Event
from typing import Literal

from escola_tui.base.errors import BadInput
from escola_tui.classroom.records.gradebook import OnProgress
from escola_tui.classroom.records.marks import ExamResult, Presence
from escola_tui.classroom.records.plan import DEFAULT_SCALE, Exam, PlanRecord, SittingRecord
from escola_tui.classroom.records.register import Register, Sent, Student, by_roll
from escola_tui.classroom.teacher.class_store import ClassStore
from escola_tui.classroom.teacher.exams.attendance import Call, calls_to, exam_attempts
from escola_tui.classroom.teacher.exams.marking import ExamMarker
from escola_tui.classroom.teacher.exams.papers import asked_exercises, exam_exercise_called, paper_for
from escola_tui.classroom.teacher.lookup import record_called, record_id, record_name
from escola_tui.classroom.teacher.sending import Recipients, new_id, student_with_key
from escola_tui.classroom.teacher.terms import set_by_hand
from escola_tui.classroom.teacher.typed_values import MAX_MINUTES, require_scale
from escola_tui.school.stored.directives import CloseExam, ExtendExam, StartExam

MAX_QUESTIONS = 20
MAX_PAPERS_BYTES = 8 * 1024 * 1024
"""The papers are in the register while an exam is open, and it must still fit in a file of the folder."""
ExamState = Literal["draft", "open", "closed"]


class ExamBook:
    """`Classroom.exams`. Exams and exercises are named as the teacher types them, and students by key.

    Creating and starting one run its solutions, and marking runs the students' code, so they block for a while.
    """

    def __init__(self, store: ClassStore) -> None:
        self._store = store

    def all(self) -> list[Exam]:
        return list(self._store.register.plan.all_exams().values())

    def called(self, name: str) -> Exam:
        return record_called(self._store.register.plan.all_exams(), name, "exam")

    def state(self, exam: Exam) -> ExamState:
        if not self._store.register.plan.sittings_of(exam.id):
            return "draft"
        return "open" if _open_calls(self._store.register, exam) else "closed"

    def is_open_to(self, exam: Exam, student: str) -> bool:
        return student in _open_calls(self._store.register, exam)

    def create(
        self,
        name: str,
        exercises: Sequence[str],
        minutes: int,
        scale: float = DEFAULT_SCALE,
        points: Sequence[float] = (),
    ) -> Exam:
        """Create an exam. Nothing of it reaches a student before `start`."""
        name = record_name(name)
        ids = self._ids(exercises)
        exam = Exam(id=record_id(name), name=name, exercises=ids, minutes=minutes, scale=scale, points=tuple(points))
        self._require_sound(exam)

        def edit(register: Register, revision: int) -> Register:
            if exam.id in register.plan.all_exams():
                raise BadInput("exam.exists", name=name)
            return register.with_records(revision, exam)

        self._store.change(edit)
        return self.called(name)

    def edit(
        self,
        name: str,
        exercises: Sequence[str] | None = None,
        minutes: int | None = None,
        scale: float | None = None,
        points: Sequence[float] | None = None,
    ) -> Exam:
        """Change what is given. The scale holds for every sitting, and the rest for those still to come."""
        exam = self.called(name)
        if exercises is not None and (ids := self._ids(exercises)) != exam.exercises:
            exam = exam.replace(exercises=ids, points=())
        given = {"minutes": minutes, "scale": scale, "points": None if points is None else tuple(points)}
        exam = exam.replace(**{field: value for field, value in given.items() if value is not None})
        self._require_sound(exam)
        self._store.change(lambda register, revision: register.with_records(revision, exam))
        return self.called(name)

    def remove(self, name: str) -> Exam:
        """Remove an exam with its sittings and grades, and take it out of the terms. The answers stay on the logs."""
        exam = self.called(name)

        def edit(register: Register, revision: int) -> Register:
            plan = register.plan
            gone: list[PlanRecord] = [exam, *plan.sittings_of(exam.id), *plan.overrides_of(exam).values()]
            terms = [term for term in plan.all_terms().values() if exam.id in term.exams]
            return self._closing(register, revision, exam, None).with_records(
                revision,
                *(record.replace(removed=True) for record in gone),
                *(term.replace(exams=tuple(other for other in term.exams if other != exam.id)) for term in terms),
            )

        self._store.change(edit)
        return exam

    def start(self, name: str, to: Recipients = None, on_progress: OnProgress | None = None) -> list[Student]:
        """Send each student their paper, and return who got one. If it is open, this calls those not yet called."""
        exam = self.called(name)
        calls, open_calls = calls_to(self._store.register, exam), _open_calls(self._store.register, exam)
        if self.state(exam) == "closed":
            raise BadInput("exam.is_over", name=exam.name)
        students = [student for student in self._students(to) if not calls[student.key]]
        if not students:
            raise BadInput("exam.already_called" if open_calls else "classroom.no_students", name=exam.name)
        records = (call.record for call in open_calls.values())
        return self._call(exam, max(records, key=lambda one: one.at, default=None), students, on_progress)

    def make_up(self, name: str, to: Recipients = None, on_progress: OnProgress | None = None) -> list[Student]:
        """Give the exam again, by default to those with no grade in it. Answering replaces an earlier sitting."""
        exam = self.called(name)
        if self.state(exam) == "draft":
            raise BadInput("exam.not_started", name=exam.name)
        students, overrides = self._students(to), self._store.register.plan.overrides_of(exam)
        if to is None:
            missed = (one.presence for one in exam_attempts(self._store, exam, students) if one.sitting is None)
            students = [one.student for one in missed if one.student.key not in overrides]
        if not students:
            raise BadInput("exam.nobody_missed", name=exam.name)
        if any(self.is_open_to(exam, student.key) for student in students):
            raise BadInput("exam.close_first", name=exam.name)
        return self._call(exam, None, students, on_progress)

    def extra_time(self, name: str, student: str, minutes: int) -> None:
        """Set a student's extra time, in all. If their time had run out, they go back in."""
        exam = self.called(name)
        if not 0 <= minutes <= MAX_MINUTES:
            raise BadInput("exam.bad_minutes", found=minutes, limit=MAX_MINUTES)
        if (call := _open_calls(self._store.register, exam).get(student)) is None:
            who = student_with_key(self._store.register, student).name
            raise BadInput("exam.not_open_to", name=exam.name, student=who)
        sitting = call.record.id
        self._store.send(
            lambda id_, serial: ExtendExam(id=id_, serial=serial, sitting=sitting, minutes=minutes), [student]
        )

    def close(self, name: str, to: Recipients = None) -> None:
        """End an exam: the drafts are handed in, and nobody else enters."""
        exam = self.called(name)
        if self.state(exam) == "draft":
            raise BadInput("exam.not_started", name=exam.name)
        self._store.change(lambda register, revision: self._closing(register, revision, exam, to))

    def repeat_closes(self, student: str, elsewhere: Sequence[Sent]) -> None:
        """Pass on the closes that another class sent to a student, who may come here before hearing of them."""

        def closed(sent: Sequence[Sent]) -> set[str]:
            return {one.directive.sitting for one in sent if isinstance(one.directive, CloseExam)}

        def edit(register: Register, revision: int) -> Register:
            sittings = closed(elsewhere) - closed(register.sent_by_student()[student])
            closes = (CloseExam(id=new_id(), serial=revision, sitting=sitting) for sitting in sittings)
            return register.sending(*(Sent(directive=one, to=(student,), at=self._store.clock()) for one in closes))

        self._store.change(edit)

    def presence(self, name: str) -> list[Presence]:
        """How each student stands, in the order of the roll. It runs no code."""
        return [attempt.presence for attempt in exam_attempts(self._store, self.called(name), self._students(None))]

    def results(
        self, name: str, on_progress: OnProgress | None = None, stop: Event | None = None, of: Recipients = None
    ) -> list[ExamResult]:
        """Mark the last drafts that were collected, in the order of the roll."""
        return ExamMarker(self._store, self.called(name), stop).results(self._students(of), on_progress)

    def result_of(self, name: str, student: str) -> ExamResult:
        return self.results(name, of=[student])[0]

    def override(self, name: str, student: str, grade: float | None, reason: str = "") -> None:
        """Set a student's grade by hand, or with None go back to what their answers earned."""
        set_by_hand(self._store, self.called(name), student, grade, reason)

    def mark_again(self, name: str) -> None:
        """Mark the sittings by the exercises and points as they are now, as after a wrong solution was mended."""
        exam, course = self.called(name), self._store.course

        def edit(register: Register, revision: int) -> Register:
            now = {asked.exercise.id: asked for asked in asked_exercises(course, register.plan, exam)}
            renewed = (
                one.replace(questions=tuple(now.get(asked.exercise.id, asked) for asked in one.questions))
                for one in register.plan.sittings_of(exam.id)
            )
            return register.with_records(revision, *renewed)

        self._store.change(edit)

    def _ids(self, exercises: Sequence[str]) -> tuple[str, ...]:
        course, plan = self._store.course, self._store.register.plan
        ids = tuple(exam_exercise_called(course, plan, typed).id for typed in exercises)
        if repeated := next((name for name in ids if ids.count(name) > 1), None):
            raise BadInput("exam.repeated", name=repeated)
        return ids

    def _require_sound(self, exam: Exam) -> None:
        """Refuse now what would otherwise fail with the class waiting."""
        require_scale(exam.scale)
        if not 0 < len(exam.exercises) <= MAX_QUESTIONS:
            raise BadInput("exam.bad_count", limit=MAX_QUESTIONS)
        if not 0 < exam.minutes <= MAX_MINUTES:
            raise BadInput("exam.bad_minutes", found=exam.minutes, limit=MAX_MINUTES)
        if exam.points and (len(exam.points) != len(exam.exercises) or min(exam.points) < 0 or not any(exam.points)):
            raise BadInput("exam.bad_points", count=len(exam.exercises))
        course = self._store.course
        paper_for(asked_exercises(course, self._store.register.plan, exam), course, seed=1)

    def _students(self, to: Recipients) -> list[Student]:
        register = self._store.register
        return list(by_roll(register.present if to is None else {student_with_key(register, key) for key in to}))

    def _call(
        self, exam: Exam, record: SittingRecord | None, students: list[Student], on_progress: OnProgress | None
    ) -> list[Student]:
        """Call students to a sitting, by default a new one."""
        store, course, now = self._store, self._store.course, self._store.clock()
        if (sitting := record) is None:
            questions = asked_exercises(course, store.register.plan, exam)
            sitting = SittingRecord(id=new_id(), exam=exam.id, at=now, minutes=exam.minutes, questions=questions)
        # Consecutive seeds take consecutive variants, so neighbours on the roll never share one.
        used = [call.seed for calls in calls_to(store.register, exam).values() for call in calls]
        first_seed = max(used) + 1 if used else random.randrange(1, 100_000)
        starts = {}
        for seed, student in enumerate(students, first_seed):
            paper = paper_for(sitting.questions, course, seed)
            start = StartExam(
                id=new_id(), serial=0, sitting=sitting.id, title=exam.name, minutes=sitting.minutes, paper=paper
            )
            starts[student.key] = seed, start
            if len(start.model_dump_json()) * len(students) > MAX_PAPERS_BYTES:
                raise BadInput("exam.too_large", count=len(students), limit=MAX_PAPERS_BYTES // 1024**2)
            if on_progress:
                on_progress(len(starts), len(students))

        def edit(register: Register, revision: int) -> Register:
            # Another window or computer may have started it, or deleted a student, while the papers were made.
            free = {student.key for student in register.students} - _open_calls(register, exam).keys()
            if not free & starts.keys():
                raise BadInput("exam.already_called", name=exam.name)
            sent = [
                Sent(directive=start.replace(serial=revision), to=(key,), at=store.clock(), seed=seed)
                for key, (seed, start) in starts.items()
                if key in free
            ]
            return register.sending(*sent).with_records(revision, *([] if record else [sitting]))

        store.change(edit)
        return students

    def _closing(self, register: Register, revision: int, exam: Exam, to: Recipients) -> Register:
        now = self._store.clock()
        closes = (
            Sent(
                directive=CloseExam(id=new_id(), serial=revision, sitting=call.record.id),
                to=(key,),
                at=now,
                seed=call.seed,
            )
            for key, calls in calls_to(register, exam).items()
            for call in calls
            if not call.closed_at and (to is None or key in to)
        )
        return register.sending(*closes)


def _open_calls(register: Register, exam: Exam) -> dict[str, Call]:
    return {key: call for key, calls in calls_to(register, exam).items() for call in calls if not call.closed_at}
