"""The runs of a course's code. Locales share much of it, so each distinct run is made only once."""

from collections.abc import Callable, Hashable
from functools import partial
from threading import Event, Lock
from typing import Any, TypeVar, cast

from escola_tui.curriculum.task import Language, Task
from escola_tui.judge.review import review
from escola_tui.judge.verdict import Blocked, ReviewContext, Verdict
from escola_tui.runner.check import Check, Execution, check, execute, recognise

T = TypeVar("T")


class RunCache:
    """Runs code for the proofs, from any thread, and remembers each result."""

    def __init__(self, stop: Event | None = None) -> None:
        self.stop = stop or Event()
        self._locks: dict[Hashable, Lock] = {}
        self._results: dict[Hashable, Any] = {}

    def execute(self, language: Language, code: str, argv: tuple[str, ...], stdin: str) -> Execution:
        run = partial(execute, language, code, argv=argv, stdin=stdin, stop=self.stop)
        return self._once(("execute", code, argv, stdin), run)

    def check(self, task: Task, code: str, seed: int | None = None) -> Check:
        run = partial(check, task, code, stop=self.stop, seed=seed, shrink=False)
        return self._once(("check", _trial(task), code, seed), run)

    def recognise(self, task: Task, code: str) -> int | None:
        """The known mistake that a student who wrote this code would be told of."""
        key = ("recognise", _trial(task), tuple(mistake.code for mistake in task.mistakes), code)
        return self._once(key, partial(recognise, task, self.check(task, code), stop=self.stop))

    def review(self, text: str, review_context: ReviewContext) -> Verdict:
        guarded = tuple((each.task.model_dump_json(), each.draft) for each in review_context.exercises)
        return self._once(
            ("review", text, review_context.history, guarded), partial(self._review, text, review_context)
        )

    def _review(self, text: str, review_context: ReviewContext) -> Verdict:
        verdict = review(text, review_context, stop=self.stop)
        # The Judge's limit is on the clock, so a moment in which the computer was busy deserves a second try.
        if isinstance(verdict, Blocked) and verdict.kind == "failure":
            return review(text, review_context, stop=self.stop)
        return verdict

    def _once(self, key: Hashable, run: Callable[[], T]) -> T:
        with self._locks.setdefault(key, Lock()):
            if key not in self._results:
                self._results[key] = run()
            return cast("T", self._results[key])


def _trial(task: Task) -> str:
    """All of a task that decides a check, without its words."""
    fields = {"entry", "cases", "must_use", "must_not_use", "extra_output"}
    if task.generators or any(case.as_solution or case.drawing for case in task.cases):
        fields |= {"id", "solution", "generators", "locale", "seed"}
    return task.model_dump_json(include=fields, exclude_unset=True)
