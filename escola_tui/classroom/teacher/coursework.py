"""What a teacher asks of a class from week to week: a pace, assignments, excuses, redos, and comments on code."""

from collections.abc import Sequence
from datetime import date

from escola_tui.base.errors import BadInput
from escola_tui.base.text import fold, one_line
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.register import Register, Sent
from escola_tui.classroom.teacher.class_store import ClassStore
from escola_tui.classroom.teacher.lookup import exercise_called, lesson_called, lessons_called, record_name
from escola_tui.classroom.teacher.sending import Recipients, addressed, student_with_key, with_stand_ins
from escola_tui.classroom.teacher.typed_values import note_text
from escola_tui.school.stored import directives as d
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.class_facts import CommentAnswered


class Coursework:
    """`Classroom.coursework`. Lessons and exercises are named as the teacher types them, and students by key."""

    def __init__(self, store: ClassStore) -> None:
        self._store = store

    @property
    def pace(self) -> str | None:
        """The last lesson that the class may start."""
        return _last_pace([sent for sent in self._store.register.sent if sent.to is None])

    def own_paces(self) -> dict[str, str | None]:
        """By student, the paces that differ from the class's."""
        register = self._store.register
        sent = register.sent_by_student()
        paces = {student.key: _last_pace(sent[student.key]) for student in register.present}
        return {key: lesson for key, lesson in paces.items() if lesson != self.pace}

    def set_pace(self, lesson: str | None, to: Recipients = None) -> None:
        """Let nobody start a lesson beyond this one, or with None lift the ceiling."""
        ceiling = None if lesson is None else lesson_called(self._store.course, lesson)
        self._store.send(lambda name, serial: d.SetPace(id=name, serial=serial, lesson=ceiling), to)

    def assign(
        self,
        lessons: Sequence[str] = (),
        exercises: Sequence[str] = (),
        *,
        start: date | None = None,
        due: date | None = None,
        to: Recipients = None,
        title: str = "",
    ) -> Sent:
        """Assign lessons, each of which may be a range `FIRST..LAST`, and single exercises."""
        course = self._store.course
        wanted = {lesson for typed in lessons for lesson in lessons_called(course, typed)}
        chosen = tuple(lesson for lesson in course.every_lesson if lesson in wanted)
        singles = tuple(dict.fromkeys(self._of_the_course(typed) for typed in exercises))
        if not (chosen or singles):
            raise BadInput("homework.nothing_to_assign")
        title = record_name(title) if title.strip() else ""
        required = (exercise.id for lesson in chosen for exercise in course.lessons[lesson].required)
        assignment = d.SetAssignment(
            id="", serial=0, assignment="", title=title, lessons=chosen, exercises=singles, start=start, due=due
        )
        return self._send_assignment(assignment, to, tuple(dict.fromkeys((*required, *singles))))

    def assign_lesson(self, lesson: str, due: date | None = None, to: Recipients = None) -> None:
        """Assign one lesson, with the kind of directive that every release knows."""
        course = self._store.course
        lesson = lesson_called(course, lesson)
        required = tuple(exercise.id for exercise in course.lessons[lesson].required)

        def assignment(name: str, serial: int) -> d.Assign:
            return d.Assign(id=name, serial=serial, lesson=lesson, due=due)

        def edit(register: Register, revision: int) -> Register:
            sent = addressed(register, revision, self._store.clock(), assignment, to)
            return register.sending(sent.replace(exercises=required))

        self._store.change(edit)

    def assignments(self) -> list[Sent]:
        """Those that are not withdrawn, in the order in which they were first given.

        Each holds a `SetAssignment`, or the `Assign` of one lesson. `assignment_id` names either.
        """
        everything = self._store.register.sent
        withdrawn = {one.directive.assignment for one in everything if isinstance(one.directive, d.WithdrawAssignment)}
        given = (one for one in everything if isinstance(one.directive, d.SetAssignment | d.Assign))
        latest = {assignment_id(one): one for one in given if not one.is_stand_in}
        # Assigning a lesson again to the same students changes its date.
        distinct = {
            (one.directive.lesson, one.to) if isinstance(one.directive, d.Assign) else name: one
            for name, one in latest.items()
        }
        return [one for one in distinct.values() if assignment_id(one) not in withdrawn]

    def assignment_called(self, typed: str) -> Sent:
        """Find an assignment by its number in `assignments`, its id, its title, or its only lesson."""
        wanted, listed = fold(one_line(typed)), self.assignments()
        found = [one for number, one in enumerate(listed, 1) if wanted in (str(number), assignment_id(one))]
        found = found or [one for one in listed if wanted and wanted in map(fold, self._names_of(one))]
        if len(found) != 1:
            raise BadInput("homework.which_assignment" if found else "homework.no_assignment", name=typed)
        return found[0]

    def withdraw(self, assignment: str) -> Sent:
        """Stop asking for an assignment, and return it. What was done for it stays."""
        sent = self.assignment_called(assignment)
        lessons = (sent.directive.lesson,) if isinstance(sent.directive, d.Assign) else ()
        withdrawal = d.WithdrawAssignment(id="", serial=0, assignment=assignment_id(sent), lessons=lessons)
        self._store.send(lambda name, serial: withdrawal.replace(id=name, serial=serial), sent.to)
        return sent

    def reschedule(self, assignment: str, start: date | None, due: date | None) -> Sent:
        """Give an assignment other dates."""
        sent = self.assignment_called(assignment)
        if isinstance(directive := sent.directive, d.SetAssignment):
            return self._send_assignment(directive.replace(start=start, due=due), sent.to, sent.exercises)
        assert isinstance(directive, d.Assign)
        _require_in_order(start, due)
        self.withdraw(assignment)
        return self.assign([directive.lesson], start=start, due=due, to=sent.to)

    def describe(self, sent: Sent, say: Translator) -> str:
        """Say what an assignment asks for, by titles."""
        course, directive = self._store.course, sent.directive
        if isinstance(directive, d.Assign):
            directive = d.SetAssignment(id="", serial=0, assignment="", lessons=(directive.lesson,))
        assert isinstance(directive, d.SetAssignment)
        titles = [
            course.lessons[name].title(say.locale) if name in course.lessons else name for name in directive.lessons
        ]
        if len(titles) > 2 and "\n".join(directive.lessons) in "\n".join(course.every_lesson):
            titles = [say("homework.range", first=titles[0], last=titles[-1], count=len(titles))]
        asked = say.join([*titles, *(course.exercise_title(name, say.locale) for name in directive.exercises)])
        return f"{directive.title}: {asked}" if directive.title else asked

    def beyond_the_pace_sentence(self, lessons: Sequence[str], say: Translator) -> str:
        """What to tell a teacher who assigns lessons that the pace doesn't let anyone start, or nothing."""
        course = self._store.course
        if self.pace not in course.every_lesson:
            return ""
        later = course.every_lesson[course.every_lesson.index(self.pace) + 1 :]
        titles = [course.lessons[lesson].title(say.locale) for lesson in lessons if lesson in later]
        return say("homework.beyond_the_pace", lessons=say.join(titles)) if titles else ""

    def excuse(self, exercise: str, to: Recipients = None) -> None:
        """Let students go on without an exercise. It doesn't count as passed."""
        exercise = exercise_called(self._store.course, exercise).id
        self._store.send(lambda name, serial: d.Excuse(id=name, serial=serial, exercise=exercise), to)

    def redo(self, exercise: str, to: Recipients = None, text: str = "", due: date | None = None) -> None:
        """Ask for an exercise again, from its starter. The earlier pass stays on record."""
        exercise, note = self._of_the_course(exercise), note_text(text) if text.strip() else ""
        self._store.send(lambda name, serial: d.Redo(id=name, serial=serial, exercise=exercise, due=due, note=note), to)

    def latest_code(self, student: str, exercise: str) -> str:
        """A student's last draft or check of an exercise, as of the last collection."""
        exercise = self._of_the_course(exercise)
        with self._store.archive() as archive:
            for entry in reversed(archive.entries(student)):
                if isinstance(fact := entry.fact, f.DraftSaved | f.Checked) and fact.exercise == exercise:
                    return fact.code
        raise BadInput("homework.no_code", name=student_with_key(self._store.register, student).name, exercise=exercise)

    def comment(self, student: str, exercise: str, line: int, text: str, code: str | None = None) -> str:
        """Comment on a line, counted from 1, of the code that is being read, by default the latest. Return it."""
        exercise, text = self._of_the_course(exercise), note_text(text)
        read = self.latest_code(student, exercise) if code is None else code
        lines = read.rstrip("\n").split("\n")
        if not 1 <= line <= len(lines):
            raise BadInput("homework.no_such_line", line=line, count=len(lines))
        self._store.send(
            lambda name, serial: d.CommentOnLine(
                id=name, serial=serial, exercise=exercise, code=read, line=line, text=text
            ),
            [student],
        )
        return lines[line - 1]

    def comments(self, student: str) -> list[tuple[d.CommentOnLine, list[str]]]:
        """The comments on a student's code, the earliest first, each with their answers."""
        sent = self._store.register.sent_by_student()[student]
        comments = [one.directive for one in sent if isinstance(one.directive, d.CommentOnLine)]
        with self._store.archive() as archive:
            facts = [entry.fact for entry in archive.entries(student)] if comments else []
        answers = [fact for fact in facts if isinstance(fact, CommentAnswered)]
        return [(one, [answer.text for answer in answers if answer.comment == one.id]) for one in comments]

    def _of_the_course(self, typed: str) -> str:
        course = self._store.course
        own = [record.exercise for record in self._store.register.plan.own_exercises().values()]
        if (exercise := exercise_called(course, typed, own).id) not in course.exercises:
            raise BadInput("homework.only_for_exams", name=typed)
        return exercise

    def _names_of(self, sent: Sent) -> list[str]:
        directive = sent.directive
        assert isinstance(directive, d.Assign | d.SetAssignment)
        if isinstance(directive, d.Assign):
            title, parts = "", [directive.lesson]
        else:
            title, parts = directive.title, [*directive.lessons, *directive.exercises]
        lesson = self._store.course.lessons.get(parts[0])
        return [title, *([parts[0], *(lesson.file.title.values() if lesson else ())] if len(parts) == 1 else [])]

    def _send_assignment(self, assignment: d.SetAssignment, to: Recipients, exercises: tuple[str, ...]) -> Sent:
        _require_in_order(assignment.start, assignment.due)
        now, made = self._store.clock(), []

        def with_id(name: str, serial: int) -> d.SetAssignment:
            return assignment.replace(id=name, serial=serial, assignment=assignment.assignment or name)

        def edit(register: Register, revision: int) -> Register:
            made.append(addressed(register, revision, now, with_id, to).replace(exercises=exercises))
            return with_stand_ins(register.sending(*made), now.astimezone().date())

        self._store.change(edit)
        return made[0]


def assignment_id(sent: Sent) -> str:
    """The name that an assignment keeps when its dates change."""
    return sent.directive.assignment if isinstance(sent.directive, d.SetAssignment) else sent.directive.id


def _last_pace(sent: Sequence[Sent]) -> str | None:
    return next((one.directive.lesson for one in sent[::-1] if isinstance(one.directive, d.SetPace)), None)


def _require_in_order(start: date | None, due: date | None) -> None:
    if start and due and due < start:
        raise BadInput("homework.due_before_start", start=start, due=due)
