"""Marks an exam on the teacher's computer. A score is kept, so each answer is run once."""

import contextlib
import hashlib
from collections.abc import Sequence
from threading import Event
from typing import TYPE_CHECKING

from pydantic import TypeAdapter

from escola_tui.base.errors import DiskFault
from escola_tui.base.files import write_atomically
from escola_tui.classroom.records.gradebook import OnProgress
from escola_tui.classroom.records.marks import CaseScore, ExamResult, MarkedAnswer
from escola_tui.classroom.records.plan import Exam
from escola_tui.classroom.records.register import Student
from escola_tui.classroom.teacher.class_store import ClassStore
from escola_tui.classroom.teacher.exams.attendance import ExamAttempt, exam_attempts
from escola_tui.classroom.teacher.exams.papers import task_of, title_of
from escola_tui.curriculum.task import Task

if TYPE_CHECKING:
    from escola_tui.classroom.teacher.exams.scoring import QuestionScorer

NAME = "marks.json"
_RULES = 1
"""Raised when scoring changes, so that the kept scores are worked out again."""


class ExamMarker:
    """One marking of some students' papers. Raises `OracleStopped` once `stop` is set, and keeps what was done."""

    def __init__(self, store: ClassStore, exam: Exam, stop: Event | None = None) -> None:
        self._store, self._exam, self._stop = store, exam, stop
        self._scorers: dict[str, QuestionScorer] = {}
        self._adapter = TypeAdapter(dict[str, CaseScore])
        try:
            self._scores = self._adapter.validate_json((store.path / NAME).read_bytes())
        except (OSError, ValueError):
            self._scores = {}

    def results(self, students: Sequence[Student], on_progress: OnProgress | None = None) -> list[ExamResult]:
        overrides = self._store.register.plan.overrides_of(self._exam)
        results, known = [], len(self._scores)
        try:
            for done, attempt in enumerate(exam_attempts(self._store, self._exam, students), 1):
                override = overrides.get(attempt.presence.student.key)
                results.append(ExamResult(attempt.presence, self._exam.scale, self._answers(attempt), override))
                if on_progress:
                    on_progress(done, len(students))
        finally:
            if len(self._scores) > known:
                with contextlib.suppress(DiskFault):  # They can be worked out again.
                    scores = self._adapter.dump_json(self._scores, exclude_defaults=True)
                    write_atomically(self._store.path / NAME, scores, private=True)
        return results

    def _answers(self, attempt: ExamAttempt) -> tuple[MarkedAnswer, ...]:
        if not (attempt.call and attempt.sitting):
            return ()
        course, record = self._store.course, attempt.call.record
        whole, answers = sum(asked.points for asked in record.questions), []
        for asked in record.questions:
            locale = course.locale_for(attempt.sitting.locale_of(asked.exercise.id))
            task = task_of(asked, course, locale, attempt.call.seed)
            draft = attempt.sitting.answer(task.id)
            code = draft.code if draft else task.starter
            score = self._score(task, asked.visible, self._hidden_seed(record.id), code)
            points = self._exam.scale * asked.points / whole
            answers.append(MarkedAnswer(task.id, title_of(asked, locale), task.prompt, code, points, score))
        return tuple(answers)

    def _hidden_seed(self, sitting: str) -> int:
        """The same on each of the teacher's computers, and for every student, none of whom can know it."""
        return int(self._digest(sitting)[:8], 16)

    def _score(self, task: Task, visible: int, seed: int, code: str) -> CaseScore:
        question = self._digest(f"{_RULES} {visible} {seed} {task.model_dump_json(exclude_unset=True)}")
        if (answer := self._digest(question + code)) not in self._scores:
            from escola_tui.classroom.teacher.exams.scoring import QuestionScorer
            from escola_tui.runner.process.runtimes import require

            if question not in self._scorers:
                require(task.language)
                self._scorers[question] = QuestionScorer(task, visible, seed, self._stop)
            self._scores[answer] = self._scorers[question].score(code)
        return self._scores[answer]

    def _digest(self, text: str) -> str:
        return hashlib.blake2b(text.encode(errors="replace"), key=self._store.key.local, digest_size=16).hexdigest()
