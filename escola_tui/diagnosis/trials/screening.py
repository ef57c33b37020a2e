"""Tells quickly which versions of a program are worth a real check, and how near the others come."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from escola_tui.curriculum.languages import LANGUAGES
from escola_tui.curriculum.task import Case, Language, Task
from escola_tui.diagnosis.trials.varied_inputs import written_call
from escola_tui.runner.expectation import fault_of
from escola_tui.runner.limits import Limits
from escola_tui.runner.outcome import Halted, Raised, Returned
from escola_tui.runner.process.case_runner import CaseRunner
from escola_tui.runner.swaps import code_for
from escola_tui.runner.values import written

ENDLESS = "TooManySteps"
BATCH_LIMITS = Limits(cpu_seconds=1, wall_seconds=10, characters=4_000_000, lines=10_000)
_SEPARATOR = "¦"
# A trial of the JavaScript driver costs a new Node, so it is given more at a time.
_BATCHES: dict[Language, int] = {"python": 150, "javascript": 400}
_MOST_STEPS = 200_000
_FEWEST_STEPS = 600


class CaseResult(NamedTuple):
    """What a program did on one case."""

    passed: bool
    error: str
    line: int
    """Where the error was raised; 0 if that is not known."""
    nearness: float
    """From 0 to 1, which is a pass."""
    answer: str


Behaviour = tuple[CaseResult, ...]
_ENDLESS = CaseResult(passed=False, error=ENDLESS, line=0, nearness=0, answer="")


def until_error(results: Sequence[CaseResult]) -> Behaviour:
    """The results as a brief run gives them."""
    first = next((at for at, result in enumerate(results) if result.error), len(results))
    return tuple(results[min(at, first)] for at in range(len(results)))


class Screening(ABC):
    """Runs programs on some of its cases. Its passes prove nothing: only `check` does."""

    cases: list[Case]
    batch: int
    """How many programs are worth sending at once."""

    @abstractmethod
    def run(self, codes: Sequence[str], chosen: Sequence[int], *, briefly: bool = False) -> list[Behaviour]:
        """What each program does on the cases with these indexes. With `briefly`, an error stands for the rest."""

    def run_all(self, codes: Sequence[str]) -> list[Behaviour]:
        return self.run(codes, range(len(self.cases)))


class DirectScreening(Screening):
    """One trial for each program and case, up to the first failure. It is slow, and runs whatever a check can."""

    batch = 12

    def __init__(self, task: Task, cases: Sequence[Case], runner: CaseRunner) -> None:
        self.cases = list(cases)
        self._task, self._runner = task, runner

    def run(self, codes: Sequence[str], chosen: Sequence[int], *, briefly: bool = False) -> list[Behaviour]:
        return [self._behaviour(code, chosen) for code in codes]

    def _behaviour(self, code: str, chosen: Sequence[int]) -> Behaviour:
        results: list[CaseResult] = []
        for at in chosen:
            has_failed = bool(results) and not results[-1].passed
            results.append(results[-1] if has_failed else self._result(code, self.cases[at]))
        return tuple(results)

    def _result(self, code: str, case: Case) -> CaseResult:
        outcome = self._runner.run(code_for(self._task.language, code, case), case, self._task.entry)
        if not fault_of(self._task, case, outcome):
            return CaseResult(True, "", 0, 1, "")
        match outcome.ending:
            case Halted():
                return _ENDLESS
            case Raised() as error:
                return CaseResult(False, error.name, error.line or 0, 0, "")
            case Returned(value):
                return CaseResult(False, "", 0, 0.3, written(value, self._task.language) + outcome.stdout)
        return CaseResult(False, "", 0, 0.3, outcome.stdout)


class BatchScreening(Screening):
    """Sends many programs to a driver in one trial, and compares what each did with what the reference did there.

    The driver counts steps, so an endless loop costs a fraction of a millisecond instead of a time limit.
    """

    def __init__(self, task: Task, cases: Sequence[Case], code: str, runner: CaseRunner) -> None:
        self.batch = _BATCHES[task.language]
        self._task, self._runner = task, runner
        self.cases = []
        self._group = self.batch
        self._requests: list[dict[str, Any]] = []
        self._wanted: list[str] = []
        self._results: dict[tuple[int, str], CaseResult] = {}
        requests = [_request(case, task) for case in cases]
        theirs = self._reports([task.solution], requests)[0]
        for request, report in zip(requests, theirs, strict=False):
            request["steps"] = _FEWEST_STEPS + 12 * int(report.rpartition(_SEPARATOR)[2] or 0)
        own = self._reports([code], [each | {"steps": 10 * each["steps"]} for each in requests])[0]
        for at, (case, report) in enumerate(zip(cases, theirs, strict=False)):
            error, _, *answers, _ = report.split(_SEPARATOR)
            # A varied input on which the reference fails was not an allowed one.
            if bool(error) == bool(case.raises) and error != ENDLESS:
                if at < len(own) and not own[at].startswith(ENDLESS):
                    requests[at]["steps"] += 2 * int(own[at].rpartition(_SEPARATOR)[2] or 0)
                self.cases.append(case)
                self._requests.append(requests[at] | {"counted": False})
                self._wanted.append(_answer(case, error, *answers))

    def run(self, codes: Sequence[str], chosen: Sequence[int], *, briefly: bool = False) -> list[Behaviour]:
        behaviours = []
        requests = [self._requests[at] | {"ends_on_error": briefly and not self.cases[at].raises} for at in chosen]
        for reports in self._reports(codes, requests):
            results = [self._result(at, report) for at, report in zip(chosen, reports, strict=False)] or [_ENDLESS]
            results += [results[-1]] * (len(chosen) - len(results))
            behaviours.append(tuple(results))
        return behaviours

    def _reports(self, codes: Sequence[str], requests: list[dict[str, Any]]) -> list[list[str]]:
        """The driver's report on each program. One that brings the driver down has an empty one."""
        reports: list[list[str]] = []
        while len(reports) < len(codes) and not self._runner.stopped:
            batch = list(codes[len(reports) : len(reports) + self.batch])
            arguments: list[Any] = [batch, requests, self._group]
            case = Case.model_construct(args=arguments, files={}, files_after={})
            outcome = self._runner.run(_driver(self._task.language), case, "screen")
            lines = outcome.stdout.split("\n")[:-1][: len(batch)]
            reports += [line.split("\t") if _is_report(line) else [] for line in lines]
            if len(lines) < len(batch):
                # The driver reports in groups. Once it has been brought down, it reports each, to show by which.
                if self._group == 1:
                    reports.append([])
                self._group = 1
        return reports + [[] for _ in codes[len(reports) :]]

    def _result(self, at: int, report: str) -> CaseResult:
        if (known := self._results.get((at, report))) is None:
            error, line, *answers, _ = report.split(_SEPARATOR)
            case = self.cases[at]
            answer = _answer(case, error, *answers)
            if answer == self._wanted[at] and bool(error) == bool(case.raises):
                known = CaseResult(True, "", 0, 1, "")
            elif error:
                known = CaseResult(False, error, int(line), 0, "")
            else:
                known = CaseResult(False, "", 0, _nearness(answer, self._wanted[at]), answer)
            self._results[at, report] = known
        return known


@cache
def _driver(language: Language) -> str:
    return (Path(__file__).parent / "drivers" / f"screen{LANGUAGES[language].suffix}").read_text(encoding="utf-8")


def _is_report(line: str) -> bool:
    """Whether the driver wrote the line. The program that it ran shares its process, and may have."""
    return line.count(_SEPARATOR) == 5 * (line.count("\t") + 1) and bool(_REPORT.fullmatch(line))


_REPORT = re.compile(r"(?:[^¦\t]*¦[0-9]{1,9}(?:¦[^¦\t]*){3}¦[0-9]{0,9}(?:\t|$))+")


def _request(case: Case, task: Task) -> dict[str, Any]:
    """A case without what it expects."""
    call = case.expression if case.args is None else written_call(task.entry or "", case.args, task.language)
    return {
        "call": call,
        "argv": list(case.argv),
        "stdin": case.stdin,
        "files": case.files,
        "files_after": list(case.files_after),
        "has_files": bool(case.files or case.files_after),
        "steps": _MOST_STEPS,
        "counted": True,
        "ends_on_error": False,
    }


def _answer(case: Case, error: str, value: str, output: str, files: str) -> str:
    """The parts of a report that the case cares about."""
    return " ".join([value if case.expects_value else "", output if case.stdout is not None else "", files, error])


@lru_cache(maxsize=4096)
def _nearness(answer: str, wanted: str) -> float:
    """How like the right answer a wrong one is: in its type, its items and its start."""
    ours, theirs = (Counter(re.findall(r"\w+", each)) for each in (answer, wanted))
    items = (ours & theirs).total() / ((ours | theirs).total() or 1)
    alike = next((at for at, pair in enumerate(zip(answer, wanted, strict=False)) if pair[0] != pair[1]), len(answer))
    start = alike / max(len(answer), len(wanted))
    is_same_type = re.sub(r"[-\d]", "0", answer.lstrip()[:1]) == re.sub(r"[-\d]", "0", wanted.lstrip()[:1])
    return (0.25 if is_same_type else 0.1) + 0.3 * items + 0.2 * start
