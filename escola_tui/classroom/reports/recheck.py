"""Check again: a pass is recorded on the student's computer, so the teacher may want to see it hold on their own."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from threading import Event
from typing import Literal

from escola_tui.base.translator import Translator
from escola_tui.classroom.records.gradebook import Gradebook, OnProgress
from escola_tui.classroom.records.register import Student
from escola_tui.classroom.reports.statistics import mistake_name
from escola_tui.curriculum.course import Course
from escola_tui.school.stored import facts as f
from escola_tui.storage.fact_log import LogEntry


@dataclass(frozen=True)
class Finding:
    """Whether one recorded pass holds on the teacher's computer."""

    student: Student
    exercise: str
    verdict: Literal["holds", "fails", "no_code"]
    code: str = ""
    fault: str = ""

    def sentence(self, course: Course, say: Translator) -> str:
        cause = mistake_name(course, self.exercise, self.fault, say)
        return say(f"classroom.recheck_{self.verdict}", exercise=self.exercise, cause=cause)


def must_ask(course: Course) -> bool:
    """Whether the kernel cannot confine the students' code here. If so, ask with `classroom.recheck_unconfined`."""
    from escola_tui.runner.process.runtimes import require
    from escola_tui.runner.process.sandbox import confinement

    require(course.file.language)
    return confinement(course.file.language) != "kernel"


def check_again(
    book: Gradebook,
    students: Collection[str] | None = None,
    exercises: Collection[str] | None = None,
    on_progress: OnProgress | None = None,
    stop: Event | None = None,
) -> list[Finding]:
    """One finding for each recorded pass of those students (by key) and exercises; after `stop`, those so far."""
    course = book.course
    passes = [
        (summary.student, [name for name in summary.passed if exercises is None or name in exercises])
        for summary in book.summaries()
        if students is None or summary.student.key in students
    ]
    total = sum(len(passed) for _, passed in passes)
    findings: list[Finding] = []
    faults: dict[tuple[str, str, str], str] = {}
    for student, passed in passes:
        entries = book.entries(student.key) if passed else []
        for exercise in passed:
            finding = Finding(student, exercise, "no_code")
            for check in _handed_in(entries, exercise):
                same = exercise, check.locale, check.code
                if same not in faults:
                    faults[same] = _fault(course, check, stop)
                if not faults[same]:
                    finding = Finding(student, exercise, "holds", check.code)
                    break
                if finding.verdict == "no_code":
                    finding = Finding(student, exercise, "fails", check.code, faults[same])
            if stop and stop.is_set():
                return findings
            findings.append(finding)
            if on_progress:
                on_progress(len(findings), total)
    return findings


def _handed_in(entries: Sequence[LogEntry], exercise: str) -> Iterator[f.Checked]:
    """The checks recorded as passing, latest first."""
    for entry in reversed(entries):
        if isinstance(fact := entry.fact, f.Checked) and fact.exercise == exercise and fact.passed:
            yield fact


def _fault(course: Course, handed_in: f.Checked, stop: Event | None) -> str:
    from escola_tui.runner.check import check

    task = course.task(handed_in.exercise, handed_in.locale)
    result = check(task, handed_in.code, stop=stop)
    return "" if result.passed else result.fault or "failed"
