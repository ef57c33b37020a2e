"""A class's grading periods, the rules of their grades, and grades set by hand."""

from collections.abc import Sequence
from datetime import date
from typing import Literal, TypedDict, Unpack

from escola_tui.base.errors import BadInput
from escola_tui.base.text import one_line
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.plan import Exam, GradeOverride, PlacedRule, Term, override_id
from escola_tui.classroom.records.register import Register
from escola_tui.classroom.reports.grades.explanation import rules_of
from escola_tui.classroom.teacher.class_store import ClassStore
from escola_tui.classroom.teacher.lookup import lessons_called, record_called, record_id, record_name
from escola_tui.classroom.teacher.sending import student_with_key
from escola_tui.classroom.teacher.typed_values import require_scale

MAX_REASON = 300


class TermRules(TypedDict, total=False):
    """The fields of a `Term` that are given as they are stored."""

    scale: float
    exercises_weight: float
    exams_weight: float
    late: float
    guided: float
    placed: PlacedRule
    ends: date | None


class TermBook:
    """`Classroom.terms`. Terms and exams are named as the teacher types them, and students by key."""

    def __init__(self, store: ClassStore) -> None:
        self._store = store

    def all(self) -> list[Term]:
        """In the order of their lessons."""
        place = {lesson: number for number, lesson in enumerate(self._store.course.every_lesson)}
        return sorted(self._store.register.plan.all_terms().values(), key=lambda term: place.get(term.first, 0))

    def exams_in_none(self) -> list[Exam]:
        """The exams that count in no term."""
        counted = {exam for term in self.all() for exam in term.exams}
        return [exam for exam in self._store.register.plan.all_exams().values() if exam.id not in counted]

    def called(self, name: str) -> Term:
        return record_called(self._store.register.plan.all_terms(), name, "terms")

    def save(
        self, name: str, lessons: str | None = None, exams: Sequence[str] | None = None, **rules: Unpack[TermRules]
    ) -> Term:
        """Create a term over `lessons`, which is `FIRST..LAST`, or change what is given of one that exists."""
        name = record_name(name)
        span = None if lessons is None else lessons_called(self._store.course, lessons)

        def edit(register: Register, revision: int) -> Register:
            known = register.plan.all_terms().get(record_id(name))
            if span:
                term = known or Term(id=record_id(name), name=name, first="", last="")
                term = term.replace(first=span[0], last=span[-1])
            elif known:
                term = known
            else:
                raise BadInput("terms.needs_lessons", name=name)
            if exams is not None:
                ids = (record_called(register.plan.all_exams(), exam, "exam").id for exam in exams)
                term = term.replace(exams=tuple(dict.fromkeys(ids)))
            _require_sound(term := term.replace(**rules))
            return register if term == known else register.with_records(revision, term)

        self._store.change(edit)
        return self.called(name)

    def remove(self, name: str) -> Term:
        """Remove a term, with the grades that were set by hand in it. No work is touched."""
        term = self.called(name)

        def edit(register: Register, revision: int) -> Register:
            gone = (term, *register.plan.overrides_of(term).values())
            return register.with_records(revision, *(record.replace(removed=True) for record in gone))

        self._store.change(edit)
        return term

    def override(self, name: str, student: str, grade: float | None, reason: str = "") -> None:
        """Set a student's grade by hand, or with None go back to the computed one."""
        set_by_hand(self._store, self.called(name), student, grade, reason)

    def rules(self, term: Term, say: Translator) -> list[str]:
        """State how a term's grade is made, a sentence for each rule."""
        return rules_of(term, self._store.register.plan, self._store.course, say)


def set_by_hand(store: ClassStore, subject: Term | Exam, student: str, grade: float | None, reason: str) -> None:
    """Override a student's grade in a term or an exam, or with no grade remove the override."""
    reason = one_line(reason)
    of: Literal["term", "exam"] = "term" if isinstance(subject, Term) else "exam"
    if grade is not None and not 0 <= grade <= subject.scale:
        raise BadInput("terms.grade_out_of_scale", grade=f"{grade:g}", scale=f"{subject.scale:g}")
    if grade is not None and not 0 < len(reason) <= MAX_REASON:
        raise BadInput("terms.needs_reason", limit=MAX_REASON)

    def edit(register: Register, revision: int) -> Register:
        name = student_with_key(register, student).name
        if grade is not None:
            record = GradeOverride(
                id=override_id(of, subject.id, student),
                of=of,
                subject=subject.id,
                student=student,
                grade=grade,
                scale=subject.scale,
                reason=reason,
                at=store.clock(),
            )
        elif known := register.plan.overrides_of(subject).get(student):
            record = known.replace(removed=True)
        else:
            raise BadInput("terms.no_override", name=name)
        return register.with_records(revision, record)

    store.change(edit)


def _require_sound(term: Term) -> None:
    require_scale(term.scale)
    weights = term.exercises_weight, term.exams_weight
    if not (all(0 <= weight <= 100 for weight in weights) and any(weights)):
        raise BadInput("terms.bad_weights")
    if not all(0 <= credit <= 1 for credit in (term.late, term.guided)):
        raise BadInput("terms.bad_percentage", found=f"{100 * max(term.late, term.guided, key=abs):g}")
