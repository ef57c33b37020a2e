"""The demo's failed checks. Each wrong program is really run, once for the whole class."""

from escola_tui.base.translator import Translator
from escola_tui.curriculum.course import Course
from escola_tui.runner.check import check
from escola_tui.runner.feedback.cards import check_card
from escola_tui.school.stored.facts import Checked

_LESSONS = 7


class FailedChecks:
    """Students slip on one exercise of each of the first lessons, so that few programs need running."""

    def __init__(self, course: Course, say: Translator) -> None:
        self._course, self._say = course, say
        self._checks: dict[tuple[str, int], Checked | None] = {}

    def is_tricky(self, exercise: str) -> bool:
        lesson = self._course.lessons[self._course.lesson_of[exercise]]
        return lesson.id in self._course.order[:_LESSONS] and exercise == lesson.required[0].id

    def failed_check(self, exercise: str, way: int = 0) -> Checked | None:
        """Get an exercise wrong in one of a few ways: by a known mistake, or else by leaving the code unfinished."""
        task = self._course.task(exercise, self._say.locale)
        known = [at for at, mistake in enumerate(task.mistakes) if not mistake.gap]
        if (key := (exercise, min(way, len(known)))) not in self._checks:
            mistake = known[way] if way < len(known) else None
            code = task.solution.rstrip()[:-2] if mistake is None else task.mistakes[mistake].code
            result = check(task, code, shrink=False)
            card = check_card(task, code, result, self._say)
            if mistake is not None:
                card = card.replace(advice=task.mistakes[mistake].message)
            failed = Checked(
                exercise=exercise,
                locale=task.locale,
                code=code,
                passed=False,
                card=card,
                fault=result.fault,
                mistake=mistake,
            )
            self._checks[key] = None if result.passed else failed
        return self._checks[key]
