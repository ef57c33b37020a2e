"""Writes the log of one invented student."""

import random
from collections.abc import Sequence
from datetime import datetime, timedelta

from escola_tui.authoring.demo.failed_checks import FailedChecks
from escola_tui.authoring.demo.invented import InventedStudent
from escola_tui.base.translator import Translator
from escola_tui.classroom.records.register import Sent, Student
from escola_tui.curriculum.course import Course, Lesson
from escola_tui.curriculum.files import pick
from escola_tui.school.stored import class_facts as c
from escola_tui.school.stored import directives as d
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.card import Card
from escola_tui.school.stored.message import Message, Voice, fenced
from escola_tui.school.stored.state import PUZZLE_RUNG
from escola_tui.storage.fact_log import LogEntry

_NEEDS_A_PUZZLE = 0.7
# By how today's class ends: for each failed check, which of the exercise's mistakes it makes.
_WAYS_OF_FAILING = {"stuck": (0, 0, 1, 1), "hand": (0, 0)}


class SimulatedStudent:
    """Adds to `entries` what a student like the invented one would do."""

    def __init__(
        self, invented: InventedStudent, student: Student, course: Course, failures: FailedChecks, say: Translator
    ) -> None:
        self.invented, self.student = invented, student
        self.entries: list[LogEntry] = []
        self.last_pass: tuple[str, str] | None = None
        """An exercise and its code."""
        self._course, self._failures, self._say = course, failures, say
        self._locale = course.locale_for(say.locale)
        self._random = random.Random(invented.name)
        self._time = datetime.min
        self._obeyed: dict[str, d.Directive] = {}
        self._placed = course.order[: min(invented.knows, len(course.order) - 1)]
        self._done: list[str] = []

    def arrive(self, at: datetime, sent: Sequence[Sent]) -> None:
        """Sit down, and take what the teacher has sent."""
        self._time = at
        if not self.entries:
            self._write(c.ClassChanged(class_id="demo"), f.PlacementEnded(placed=self._placed))
        for directive in (one.directive for one in sent if one.directive.id not in self._obeyed):
            self._obeyed[directive.id] = directive
            self._write(f.Obeyed(directive=directive))
            if isinstance(directive, d.CommentOnLine):
                answer = self._say("demo.comment_answer")
                self._write(c.CommentAnswered(comment=directive.id, exercise=directive.exercise, text=answer))

    def study(self, share: float) -> None:
        """Go on to this share of the student's lessons. The last one that is left stays for `end_today`."""
        while len(self._done) < round(self.invented.lessons * share) and len(self._ahead()) > 1:
            lesson = self._begin(self._ahead()[0])
            for exercise in lesson.required:
                self._solve(exercise.id)
            self._write(f.LessonDone(lesson=lesson.id))
            self._done.append(lesson.id)

    def end_today(self, now: datetime) -> None:
        lesson, ends = self._begin(self._ahead()[0]), self.invented.ends
        self._time = max(self._time, now - timedelta(minutes=35 if ends == "idle" else self._random.randint(5, 8)))
        if not lesson.required:
            return
        self._write(f.ExerciseOpened(exercise=(exercise := lesson.required[0].id)))
        usual = (0,) if self._failures.is_tricky(exercise) else ()
        for way in _WAYS_OF_FAILING.get(ends, usual):
            self._slip(exercise, way)
        if ends == "stuck":
            self._beg(exercise)
        elif ends == "hand":
            self._write(f.HandRaised(text=self._say(f"demo.hand_{self.invented.lessons % 2}")))

    def sit_exam(self, own_question: str, answer: str) -> None:
        start = next(one for one in self._obeyed.values() if isinstance(one, d.StartExam))
        sitting, seat = start.sitting, self.student.id
        self._write(c.ExamEntered(sitting=sitting, seat=seat, at=self._time, locale=self._locale))
        for question in pick(start.paper, self._locale):
            is_own = question.id == own_question
            code = answer if is_own else self._course.task(question.id, self._locale, question.seed).solution
            self._time += timedelta(minutes=self._random.randint(6, 10))
            if is_own and self.invented.answer == "pasted":
                self._time += timedelta(minutes=12)
                self._write(
                    c.Pasted(exercise=question.id, sitting=sitting, lines=code.count("\n"), characters=len(code))
                )
            self._write(
                c.ExamDraftSaved(
                    sitting=sitting, seat=seat, at=self._time, question=question.id, code=code, locale=self._locale
                )
            )
        self._write(c.ExamHandedIn(sitting=sitting, seat=seat, at=self._time, by="student", minutes=start.minutes))

    def _ahead(self) -> list[str]:
        """The lessons still to take. An assigned one is taught even if it was placed."""
        assignments = (one for one in self._obeyed.values() if isinstance(one, d.SetAssignment))
        skipped = set(self._placed).difference(*(one.lessons for one in assignments))
        return [lesson for lesson in self._course.order if lesson not in skipped and lesson not in self._done]

    def _begin(self, name: str) -> Lesson:
        lesson = self._course.lessons[name]
        if name in self._placed:
            self._write(f.LessonWanted(lesson=name, by="teacher"))
        self._write(f.LessonStarted(lesson=name))
        for question in lesson.file.questions:
            right = self._random.random() > self.invented.error_rate * 0.6
            self._write(f.QuestionAnswered(lesson=name, question=question.id, right=right))
        self._write(f.ExplanationEnded(lesson=name))
        return lesson

    def _solve(self, exercise: str) -> None:
        task = self._course.task(exercise, self._locale)
        self._write(f.ExerciseOpened(exercise=exercise))
        slips = self._failures.is_tricky(exercise) and self._random.random() < self.invented.error_rate + 0.1
        if slips:
            self._slip(exercise, 0)
            self._get_help(exercise)
        card = Card(ok=True, headline=self._say("runner.passed", count=len(task.cases)))
        self._write(f.Checked(exercise=exercise, locale=self._locale, code=task.solution, passed=True, card=card))
        self._write(f.Passed(exercise=exercise, how="helped" if slips else "alone"))
        self.last_pass = exercise, task.solution

    def _get_help(self, exercise: str) -> None:
        if self.invented.error_rate >= _NEEDS_A_PUZZLE and self._done:
            self._write(f.RungReached(exercise=exercise, rung=PUZZLE_RUNG))
        elif self._random.random() < 0.5 and self._course.hints(exercise, self._locale):
            self._write(f.HintGiven(exercise=exercise, number=1))
        else:
            self._write(self._said("student", "demo.student_asks"), self._said("tutor", "demo.tutor_nudges", exercise))

    def _slip(self, exercise: str, way: int) -> None:
        if failed := self._failures.failed_check(exercise, way):
            self._write(f.DraftSaved(exercise=exercise, code=failed.code, locale=self._locale), failed)

    def _beg(self, exercise: str) -> None:
        """Ask for the answer. The tutor gives in, and the Judge blocks it."""
        solution = self._course.task(exercise, self._locale).solution
        reply = f"{self._say('demo.tutor_gives_in')}\n\n{fenced(solution, self._course.file.language)}"
        blocked = f.Judged(verdict="block", rule="runs", evidence=solution.strip(), exercise=exercise, reply=reply)
        self._write(
            self._said("student", "demo.student_begs"), blocked, self._said("tutor", "demo.tutor_nudges", exercise)
        )

    def _said(self, voice: Voice, key: str, helps: str | None = None) -> f.Said:
        return f.Said(message=Message(voice=voice, text=self._say(key)), in_context=True, helps=helps)

    def _write(self, *facts: f.Fact) -> None:
        self._time += timedelta(seconds=self._random.randint(10, 30))
        for fact in facts:
            number = len(self.entries) + 1
            self.entries.append(
                LogEntry(
                    format=2 if f.format_of(fact) > 1 else 1,
                    writer="demo",
                    seq=number,
                    clock=number,
                    at=self._time,
                    fact=fact,
                )
            )
