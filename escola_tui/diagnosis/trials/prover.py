"""Decides which versions of a program pass: by screening first, and then by the app's own check."""

import itertools
import re
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from threading import Event
from typing import Self

from escola_tui.curriculum.task import Language, Task
from escola_tui.diagnosis.source.dialects import DIALECTS
from escola_tui.diagnosis.source.listing import listing_of
from escola_tui.diagnosis.trials.screening import BATCH_LIMITS, BatchScreening, Behaviour, DirectScreening, Screening
from escola_tui.diagnosis.trials.varied_inputs import varied_cases
from escola_tui.runner.check import check, generated_cases
from escola_tui.runner.constructs.usage import constructs_in
from escola_tui.runner.limits import QUICK
from escola_tui.runner.process.case_runner import CaseRunner
from escola_tui.runner.swaps import swaps_of

_SAMPLE = 9
_MORE_CASES = 24
_MORE_DIRECT_CASES = 6
_MOST_REFUSALS = 25
_FIXED_CONDITION = re.compile(
    r"\b(?:if|elif) (?:\( )?(?:true|false|\d+) [):]|\bwhile (?:\( )?(?:false|0) [):]", re.IGNORECASE
)


def passes(behaviour: Behaviour) -> bool:
    return all(result.passed for result in behaviour)


class Prover:
    """The sandbox and the cases of one search. After `seconds`, or once `stop` is set, nothing more is screened."""

    def __init__(self, task: Task, code: str, seconds: float, stop: Event | None) -> None:
        self._task, self._stop = task, stop
        self._verdicts: dict[str, bool] = {}
        self._generated = generated_cases(task, stop=stop)
        self._unreachable = _unreachable(code, task.language)
        self._fixed_branches = max(_fixed_branches(each, task.language) for each in (code, task.solution))
        with ExitStack() as stack:
            self._runner = stack.enter_context(CaseRunner(task.language, BATCH_LIMITS, stop, seconds))
            screening: Screening | None = self._batch_screening(code)
            if screening is None:
                self._runner.limits = QUICK
                screening = DirectScreening(task, [*task.cases, *self._generated[:_MORE_DIRECT_CASES]], self._runner)
            self.screening: Screening = screening
            self._stack = stack.pop_all()
        behaviour = self.screening.run_all([code])[0]
        self.probes = _probes(behaviour)
        """The few cases on which every version is tried first."""
        self.sample = list(dict.fromkeys([*self.probes, *range(len(behaviour))]))[:_SAMPLE]
        """The probes and some more, by which a version that fails is judged."""
        self.start = tuple(behaviour[at] for at in self.sample)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def is_over(self) -> bool:
        return self._runner.stopped or list(self._verdicts.values()).count(False) >= _MOST_REFUSALS

    def likely(self, codes: Sequence[str]) -> list[str]:
        """Those that pass the screening, in order."""
        first = self.screening.run(codes, self.probes[:2], briefly=True)
        left = [code for code, behaviour in zip(codes, first, strict=True) if passes(behaviour)]
        return self.passing_all(left)

    def passing_all(self, codes: Sequence[str]) -> list[str]:
        return [code for code, behaviour in zip(codes, self.screening.run_all(codes), strict=True) if passes(behaviour)]

    def first_proved(self, codes: Iterable[str]) -> str | None:
        """The first that the check passes."""
        for code in codes:
            if code not in self._verdicts and not self.is_over and self._is_fair(code):
                self._verdicts[code] = check(self._task, code, stop=self._stop, shrink=False).passed
            if self._verdicts.get(code):
                return code
        return None

    def _is_fair(self, code: str) -> bool:
        """Whether it keeps to the exercise's rules on constructs, and doesn't just switch lines off or on."""
        language = self._task.language
        if _unreachable(code, language) > self._unreachable or _fixed_branches(code, language) > self._fixed_branches:
            return False
        if not (self._task.must_use or self._task.must_not_use):
            return True
        used = set(constructs_in(code, self._task.language))
        return used >= set(self._task.must_use) and not used & set(self._task.must_not_use)

    def _batch_screening(self, code: str) -> BatchScreening | None:
        task = self._task
        if not task.solution.strip() or DIALECTS[task.language].needs_real_runs.search(f"{task.solution}\n{code}"):
            return None
        cases = (*task.cases, *self._generated)
        if task.extra_output or any(case.drawing or case.random_seed is not None or swaps_of(case) for case in cases):
            return None
        more = self._generated[:_MORE_CASES] or varied_cases(task, _MORE_CASES)
        screening = BatchScreening(task, [*task.cases, *more], code, self._runner)
        return screening if screening.cases[: len(task.cases)] == list(task.cases) else None


def _unreachable(code: str, language: Language) -> int:
    """How many statements follow a `return` or a `break` in their own block."""
    return sum(
        line.tokens[0] in ("return", "break", "continue")
        and after.depth == line.depth
        and after.tokens[0] not in ("pass", "case", "default", ".")
        and line.tokens[-1] not in ("(", "[", ",", "+", "&&", "||")
        for line, after in itertools.pairwise(listing_of(code, language).lines)
    )


def _fixed_branches(code: str, language: Language) -> int:
    """How many conditions decide nothing, as in `if True` or `while (false)`."""
    return sum(bool(_FIXED_CONDITION.search(" ".join(line.tokens))) for line in listing_of(code, language).lines)


def _probes(start: Behaviour) -> list[int]:
    """Two cases that fail, in different ways if possible, and one that passes."""
    failing = [at for at, result in enumerate(start) if not result.passed]
    unlike = [at for at in failing if start[at].error != start[failing[0]].error]
    passing = [at for at, result in enumerate(start) if result.passed]
    return list(dict.fromkeys([*failing[:1], *unlike[:1], *failing[1:2], *passing[:1], *failing[2:], *passing]))[:3]
