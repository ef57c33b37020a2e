"""Tomorrow's lesson: what the class found hardest lately, by first attempts, and the mistakes to go through."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from threading import Event

from escola_tui.base.translator import Translator
from escola_tui.classroom.records.gradebook import Gradebook, OnProgress
from escola_tui.classroom.records.tally import mistake_of
from escola_tui.classroom.reports.anonymous import Anonymiser
from escola_tui.classroom.reports.attempts import LoggedCheck, checks_in
from escola_tui.classroom.reports.statistics import mistake_name
from escola_tui.curriculum.course import Course
from escola_tui.curriculum.files import AnyQuestion
from escola_tui.curriculum.task import Case, Task
from escola_tui.school.stored.card import Card
from escola_tui.school.stored.facts import QuestionAnswered
from escola_tui.school.stored.state import fingerprint
from escola_tui.storage.fact_log import LogEntry

WEEK = 7
_MISTAKES_SHOWN = 3
_Checks = dict[str, list[LoggedCheck]]
"""By student."""


@dataclass(frozen=True)
class ShownFailure:
    """How a mistake fails, found by running it."""

    code: str
    """What to run or step through. A case may have put other values in it."""
    case: Case
    card: Card


@dataclass(frozen=True)
class CommonMistake:
    """A mistake, with one real program that makes it and that doesn't tell whose it is."""

    key: str
    students: int
    code: str
    task: Task
    """The variant for which the code was written."""

    def name(self, course: Course, say: Translator) -> str:
        """Code in it stands between backticks."""
        return mistake_name(course, self.task.id, self.key, say)

    def as_json(self, course: Course, say: Translator) -> dict[str, object]:
        return {"name": self.name(course, say), "students": self.students, "code": self.code}

    def failure(self, say: Translator, stop: Event | None = None) -> ShownFailure:
        """Check the code in the sandbox. Ask first if `recheck.must_ask`: it is a student's."""
        from escola_tui.runner.check import check, code_for
        from escola_tui.runner.feedback.cards import check_card

        result = check(self.task, self.code, stop=stop)
        case = result.failing_case or self.task.cases[0]
        card = check_card(self.task, self.code, result, say)
        return ShownFailure(code_for(self.task.language, self.code, case), case, card)


@dataclass(frozen=True)
class FirstAttempts:
    """How many students met something for the first time, and how many of them missed it."""

    tried: int
    missed: int

    @property
    def difficulty(self) -> float:
        """The share that missed, as if two more had not: one of one is less telling than nine of ten."""
        return self.missed / (self.tried + 2)

    def sentence(self, say: Translator) -> str:
        return say("hardest.missed", count=self.missed, tried=self.tried)


@dataclass(frozen=True)
class HardExercise(FirstAttempts):
    """An exercise whose first check failed for some."""

    exercise: str
    mistakes: tuple[CommonMistake, ...]
    """The one that the most students made first."""


@dataclass(frozen=True)
class HardQuestion(FirstAttempts):
    """A question of a lesson that some missed."""

    lesson: str
    question: AnyQuestion
    """As its author wrote it."""


@dataclass(frozen=True)
class Hardest:
    """The hardest first. It names no student."""

    exercises: list[HardExercise]
    questions: list[HardQuestion]

    def as_json(self, course: Course, say: Translator) -> dict[str, object]:
        exercises = [
            {
                "exercise": one.exercise,
                "title": course.exercise_title(one.exercise, say.locale),
                "tried": one.tried,
                "missed": one.missed,
                "mistakes": [mistake.as_json(course, say) for mistake in one.mistakes],
            }
            for one in self.exercises
        ]
        questions = [
            {"lesson": one.lesson, "question": one.question.id, "tried": one.tried, "missed": one.missed}
            for one in self.questions
        ]
        return {"exercises": exercises, "questions": questions}


def hardest(book: Gradebook, days: int = WEEK, most: int = 5, on_progress: OnProgress | None = None) -> Hardest:
    """Look at the first attempts of the last `days`. It reads the logs of those who worked then, and runs nothing."""
    course, summaries = book.course, book.summaries()
    checks: dict[str, _Checks] = defaultdict(dict)
    answers: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for done, summary in enumerate(summaries, 1):
        since = summary.now - timedelta(days=days)
        if summary.last_heard and summary.last_heard >= since:
            entries = book.entries(summary.student.key)
            for exercise, own in _own_checks(course, entries).items():
                if own[0].at >= since:
                    checks[exercise][summary.student.key] = own
            for asked, entry in _first_answers(course, entries).items():
                if entry.at >= since and isinstance(entry.fact, QuestionAnswered):
                    answers[asked].append(bool(entry.fact.right))
        if on_progress:
            on_progress(done, len(summaries))
    counts = {
        exercise: FirstAttempts(len(by_student), sum(not own[0].check.passed for own in by_student.values()))
        for exercise, by_student in checks.items()
    }
    worst = sorted((name for name in counts if counts[name].missed), key=lambda name: -counts[name].difficulty)
    names = [f"{one.student.name} {one.student.id} {one.student.email}" for one in summaries]
    exercises = [
        HardExercise(counts[name].tried, counts[name].missed, name, _mistakes(course, name, checks[name], names))
        for name in worst[:most]
    ]
    questions = [
        HardQuestion(len(right), right.count(False), lesson, course.question(lesson, question))
        for (lesson, question), right in answers.items()
        if not all(right)
    ]
    return Hardest(exercises, sorted(questions, key=lambda question: -question.difficulty)[:most])


def _own_checks(course: Course, entries: Sequence[LogEntry]) -> dict[str, list[LoggedCheck]]:
    """By exercise. A check of the untouched starter is no attempt: many press the key only to see what is asked."""
    found: dict[str, list[LoggedCheck]] = defaultdict(list)
    for logged in checks_in(entries):
        check = logged.check
        if check.exercise in course.exercises and not check.by_tutor and check.fault != "stopped":
            starter = course.task(check.exercise, check.locale, logged.seed).starter
            if check.passed or fingerprint(check.code) != fingerprint(starter):
                found[check.exercise].append(logged)
    return found


def _first_answers(course: Course, entries: Sequence[LogEntry]) -> dict[tuple[str, str], LogEntry]:
    known = {(lesson.id, question.id) for lesson in course.lessons.values() for question in lesson.file.questions}
    found: dict[tuple[str, str], LogEntry] = {}
    for entry in entries:
        fact = entry.fact
        if isinstance(fact, QuestionAnswered) and not fact.placement and (fact.lesson, fact.question) in known:
            found.setdefault((fact.lesson, fact.question), entry)
    return found


def _mistakes(course: Course, exercise: str, checks: _Checks, names: list[str]) -> tuple[CommonMistake, ...]:
    made: dict[str, dict[str, LoggedCheck]] = defaultdict(dict)
    for student, own in checks.items():
        for logged in own:
            if not logged.check.passed:
                made[mistake_of(logged.check)].setdefault(student, logged)
    programs = [[logged.check.code for logged in own] for own in checks.values()]
    lesson, found = course.lessons[course.lesson_of[exercise]], []
    for key in sorted(made, key=lambda key: -len(made[key]))[:_MISTAKES_SHOWN]:
        shown = []
        for logged in made[key].values():
            task = course.task(exercise, logged.check.locale, logged.seed)
            text = "\n".join(step.body for step in lesson.steps(logged.check.locale))
            code, replaced = Anonymiser(task, programs, names, text).hidden(logged.check.code)
            shown.append((replaced, code, task))
        # The one that needed the least hiding is the least personal, and the likeliest to fail as it did.
        _, code, task = min(shown, key=lambda one: (one[0], len(one[1])))
        found.append(CommonMistake(key, len(made[key]), code, task))
    return tuple(found)
