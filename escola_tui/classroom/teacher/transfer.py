"""Moves a student from one of a teacher's classes to another, with their work."""

from dataclasses import dataclass

from escola_tui.base.errors import BadInput
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.marks import rounded
from escola_tui.classroom.records.register import Student
from escola_tui.classroom.roster.enrolment import Person
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.school.stored.directives import Excuse, Transfer


@dataclass(frozen=True)
class Transferred:
    """What a transfer did."""

    student: Student
    """As the new class has them, with their new code."""
    events: int
    """How many records of work were new to that class."""
    carried: tuple[str, ...]
    """The terms and exams whose grades went along, as grades set by hand."""

    def sentence(self, class_name: str, say: Translator) -> str:
        moved = say("people.transferred", name=self.student.name, to=class_name)
        return f"{moved} {say('people.carried', names=say.join(list(self.carried)))}" if self.carried else moved


def transfer(source: Classroom, key: str, target: Classroom, say: Translator) -> Transferred:
    """Enrol a student in `target` with their work, and mark them as left in `source`, which keeps its copy.

    It is safe to repeat: that finishes an interrupted transfer, and brings any work that reached `source` since.
    """
    if source.is_same_class(target):
        raise BadInput("people.same_class", name=target.name)
    if source.course.id != target.course.id:
        raise BadInput("people.other_course", name=target.name, found=target.course.id, expected=source.course.id)
    source.collect(thorough=True)
    target.collect()
    student = source.student_called(key)
    for exam in source.exams.all():
        if source.exams.is_open_to(exam, key):
            raise BadInput("people.in_an_exam", name=student.name, exam=exam.name)
    arrived = _enrolled(student, source, target)
    target.exams.repeat_closes(arrived.key, source.sent_to(key))
    lowered = next(one.lowered for one in source.summaries(with_left=True) if one.student.key == key)
    events = target.take_in(arrived.key, source.entries(key), lowered)
    excused = {sent.directive.exercise for sent in target.sent_to(arrived.key) if isinstance(sent.directive, Excuse)}
    for sent in source.sent_to(key):
        if isinstance(excuse := sent.directive, Excuse) and excuse.exercise in target.course.exercises.keys() - excused:
            target.coursework.excuse(excuse.exercise, [arrived.key])
            excused.add(excuse.exercise)
    carried = _carry_grades(source, key, target, arrived.key, say)
    where = Transfer(id="", serial=0, class_name=target.name, code=arrived.code, folder=str(target.folder))
    source.people.mark_left(key, where)
    return Transferred(arrived, events, carried)


def _enrolled(student: Student, source: Classroom, target: Classroom) -> Student:
    """Return the student's record in the new class, whose roster may already have them."""
    person = Person(student.name, student.id, student.email)
    (admission,) = target.people.preview([person])
    if known := admission.known:
        is_identified = (known.id and student.id) or (known.email and student.email)
        ours, theirs = source.entries(student.key), target.entries(known.key)
        is_same_work = {entry.writer for entry in ours} & {entry.writer for entry in theirs}
        if theirs and not (is_identified or is_same_work):
            raise BadInput("people.namesake_there", name=student.name, class_name=target.name)
    before = {one.key for one in target.everyone}
    target.people.enrol([person])
    if known and known.key in target.plan.left():
        target.people.bring_back(known.key)
    return next(one for one in target.students if (one.key == known.key if known else one.key not in before))


def _carry_grades(source: Classroom, key: str, target: Classroom, new_key: str, say: Translator) -> tuple[str, ...]:
    """Carry over the grades of what both classes call by one name: exams that are over, and terms set by hand."""
    carried = []
    for exam in target.exams.all():
        is_over = target.exams.state(exam) == "closed" and exam.id in source.plan.all_exams()
        if is_over and target.exams.result_of(exam.name, new_key).grade is None:
            result = source.exams.result_of(exam.name, key)
            if result.grade is not None:
                grade = min(exam.scale, rounded(result.grade * exam.scale / result.scale))
                target.exams.override(exam.name, new_key, grade, say("people.taken_in", name=source.name))
                carried.append(exam.name)
    for term in target.terms.all():
        override = source.plan.overrides_of(term).get(key)
        if override and new_key not in target.plan.overrides_of(term):
            target.terms.override(term.name, new_key, min(term.scale, override.on_scale(term.scale)), override.reason)
            carried.append(term.name)
    return tuple(carried)
