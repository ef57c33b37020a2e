"""Check: code against an exercise's cases."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from threading import Event

from escola_tui.base.errors import BadInput
from escola_tui.curriculum.task import Language, Task
from escola_tui.runner.expectation import fault_of
from escola_tui.runner.feedback.errors import diagnose
from escola_tui.runner.limits import CHECK, QUICK
from escola_tui.runner.outcome import Execution, Halted, Missing, Outcome, Raised, Returned
from escola_tui.runner.output import same_output
from escola_tui.runner.process.case_runner import CaseRunner, program
from escola_tui.runner.values import same

__all__ = ["Check", "Execution", "check", "check_many", "execute", "recognise"]

_MAX_REMEMBERED = 256
_mistakes: dict[tuple[str, str], "Check"] = {}


@dataclass(frozen=True)
class ConstructViolation:
    """A construct that the exercise asks for and the code lacks, or one that it rules out and the code has."""

    construct: str
    line: int | None
    """Where the forbidden construct stands; None for a missing one."""


@dataclass(frozen=True)
class Check:
    """The result of checking some code against a task."""

    cases_total: int
    outcomes: tuple[Outcome, ...]
    """One for each case that was run. After a limit is hit, the rest are not."""
    faults: tuple[str, ...]
    violation: ConstructViolation | None = None

    @property
    def cases_passed(self) -> int:
        return self.faults.count("")

    @property
    def passed(self) -> bool:
        return self.cases_passed == self.cases_total and self.violation is None

    @property
    def fault(self) -> str:
        if self.violation:
            return "must_use" if self.violation.line is None else "must_not_use"
        return next(filter(None, self.faults), "")


def check(task: Task, code: str, *, stop: Event | None = None) -> Check:
    _require_entry(task)
    outcomes, faults = [], []
    with CaseRunner(task.language, CHECK, stop) as case_runner:
        for case in task.cases:
            outcomes.append(outcome := case_runner.run(code, case, task.entry))
            faults.append(fault_of(task, case, outcome))
            if isinstance(outcome.ending, Halted):
                break
    return Check(len(task.cases), tuple(outcomes), tuple(faults), None if any(faults) else _violation(task, code))


def check_many(task: Task, codes: Sequence[str], *, seconds: float, stop: Event | None = None) -> list[bool | None]:
    """Whether each code passes the cases, or None for those not reached within `seconds`."""
    _require_entry(task)
    verdicts: dict[str, bool | None] = {}
    with CaseRunner(task.language, QUICK, stop, seconds) as case_runner:
        for code in dict.fromkeys(codes):
            faults = (fault_of(task, case, case_runner.run(code, case, task.entry)) for case in task.cases)
            fault = next(filter(None, faults), "")
            verdicts[code] = None if fault == "stopped" else not fault
    return [verdicts[code] for code in codes]


def execute(
    language: Language,
    code: str,
    *,
    argv: Sequence[str] = (),
    stdin: str = "",
    files: Mapping[str, str] | None = None,
    stop: Event | None = None,
) -> Execution:
    with CaseRunner(language, CHECK, stop) as case_runner:
        outcome = case_runner.run(code, program(tuple(argv), stdin, files or {}))
    return Execution(outcome.stdout, outcome.ending)


def recognise(task: Task, result: Check, *, stop: Event | None = None) -> int | None:
    """The index of the known mistake that behaves as the checked code did, on every case."""
    if result.passed or result.fault == "stopped":
        return None
    cases = task.model_dump_json(include={"language", "entry", "cases", "must_use", "must_not_use"}, exclude_unset=True)
    for index, mistake in enumerate(task.mistakes):
        known = _mistakes.get((cases, mistake.code)) or check(task, mistake.code, stop=stop)
        if known.fault == "stopped":
            return None
        if len(_mistakes) >= _MAX_REMEMBERED:
            _mistakes.clear()
        _mistakes[cases, mistake.code] = known
        if (known.faults, known.fault) == (result.faults, result.fault):
            printed = (case.stdout is not None for case in task.cases)
            if all(map(partial(_alike, task.language), known.outcomes, result.outcomes, printed)):
                return index
    return None


def _alike(language: Language, known: Outcome, seen: Outcome, output_counts: bool) -> bool:
    match known.ending, seen.ending:
        case Halted(), Halted():
            return True
        case Raised() as first, Raised() as second:
            # One name covers many slips, and most are not the one that the author had in mind.
            kind = diagnose(first, "", language)[0]
            return kind == diagnose(second, "", language)[0] and (
                kind != "errors.syntax" or first.message == second.message
            )
        case Returned(first_value), Returned(second_value):
            if first_value != second_value and not same(first_value, second_value):
                return False
        case Missing(first_names), Missing(second_names):
            return first_names == second_names
    return known.files == seen.files and (not output_counts or same_output(known.stdout, seen.stdout))


def _require_entry(task: Task) -> None:
    if not task.entry and any(case.args is not None for case in task.cases):
        raise BadInput("runner.no_entry")


def _violation(task: Task, code: str) -> ConstructViolation | None:
    if not task.must_use and not task.must_not_use:
        return None
    from escola_tui.runner.constructs.usage import constructs_in

    used = constructs_in(code, task.language)
    forbidden = (ConstructViolation(name, used[name]) for name in task.must_not_use if name in used)
    missing = (ConstructViolation(name, None) for name in task.must_use if name not in used)
    return next(forbidden, None) or next(missing, None)
