"""Check: code against an exercise's cases."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from threading import Event

from escola_tui.base.errors import BadInput
from escola_tui.curriculum.task import Case, Language, Task
from escola_tui.runner.expectation import asked_lines, fault_of
from escola_tui.runner.feedback.general_advice import general_advice
from escola_tui.runner.generated import CaseFailure, answered_inputs, first_failure, shrunk
from escola_tui.runner.limits import CHECK, QUICK
from escola_tui.runner.oracle import OracleStopped, with_results
from escola_tui.runner.outcome import Execution, Halted, Missing, Outcome, Raised, Returned
from escola_tui.runner.output import same_output
from escola_tui.runner.process.case_runner import CaseRunner, program
from escola_tui.runner.swaps import code_for
from escola_tui.runner.values import same

__all__ = [
    "Check",
    "Execution",
    "check",
    "check_many",
    "code_for",
    "construct_violation",
    "execute",
    "generated_cases",
    "recognise",
    "with_results",
]

_CODES_AT_A_TIME = 8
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
    failure: CaseFailure | None = None
    """The first authored case that failed, or else the shrunk generated one."""
    generated: int = 0
    """How many generated cases there were. They are run only when all else is right."""

    @property
    def cases_passed(self) -> int:
        """Of the authored cases."""
        return self.faults.count("")

    @property
    def passed(self) -> bool:
        return self.cases_passed == self.cases_total and self.violation is None and self.failure is None

    @property
    def fault(self) -> str:
        if self.violation:
            return "must_use" if self.violation.line is None else "must_not_use"
        return self.failure.fault if self.failure else ""

    @property
    def failing_case(self) -> Case | None:
        return self.failure.case if self.failure else None

    @property
    def failed_on_generated(self) -> bool:
        return self.failure is not None and self.cases_passed == self.cases_total


def check(task: Task, code: str, *, stop: Event | None = None, seed: int | None = None, shrink: bool = True) -> Check:
    """Run the authored cases, then those made from `seed`, which by default is the task's own."""
    _require_entry(task)
    try:
        return _check(task, code, stop, task.seed if seed is None else seed, shrink)
    except OracleStopped:
        outcome = Outcome(Halted("stopped"))
        return Check(len(task.cases), (outcome,), ("stopped",), failure=CaseFailure(task.cases[0], outcome, "stopped"))


def _check(task: Task, code: str, stop: Event | None, seed: int, shrink: bool) -> Check:
    cases = with_results(task, stop).cases
    outcomes, faults, failure = [], [], None
    with CaseRunner(task.language, CHECK, stop) as case_runner:
        for case in cases:
            outcomes.append(outcome := case_runner.run(code_for(task.language, code, case), case, task.entry))
            faults.append(fault := fault_of(task, case, outcome))
            if fault and failure is None:
                failure = CaseFailure(case, outcome, fault)
            if isinstance(outcome.ending, Halted):
                break
        violation = None if failure else construct_violation(task, code)
        result = Check(len(cases), tuple(outcomes), tuple(faults), violation, failure)
        if not result.passed or not task.generators:
            return result
        inputs = answered_inputs(task, seed, stop)
        found = first_failure(task, code, inputs, case_runner)
    if found:
        given, failure = found
        if shrink and failure.fault != "stopped":
            failure = shrunk(task, code, given, failure, stop)
    return replace(result, failure=failure, generated=len(inputs))


def generated_cases(task: Task, seed: int | None = None, *, stop: Event | None = None) -> tuple[Case, ...]:
    """The generated cases of a check, with the solution's results; none if stopped.

    A case may swap values in the code: run `code_for(task.language, code, case)`.
    """
    try:
        return tuple(case for _, case in answered_inputs(task, task.seed if seed is None else seed, stop))
    except OracleStopped:
        return ()


def check_many(task: Task, codes: Sequence[str], *, seconds: float, stop: Event | None = None) -> list[bool | None]:
    """Whether each code passes the authored cases, or None for those not reached within `seconds`."""
    _require_entry(task)
    try:
        task = with_results(task, stop)
    except OracleStopped:
        return [None] * len(codes)
    verdicts: dict[str, bool | None] = dict.fromkeys(codes, True)
    with CaseRunner(task.language, QUICK, stop, seconds) as case_runner:
        # A few codes at a time, so that the first get their verdicts even if time runs out for the rest.
        distinct = list(verdicts)
        for start in range(0, len(distinct), _CODES_AT_A_TIME):
            for case in task.cases:
                left = [code for code in distinct[start : start + _CODES_AT_A_TIME] if verdicts[code]]
                trials = [(code_for(task.language, code, case), case) for code in left]
                for code, outcome in zip(left, case_runner.run_many(trials, task.entry), strict=True):
                    fault = fault_of(task, case, outcome)
                    verdicts[code] = None if fault == "stopped" else not fault
    return [verdicts[code] for code in codes]


def execute(
    language: Language,
    code: str,
    *,
    argv: Sequence[str] = (),
    stdin: str = "",
    files: Mapping[str, str | bytes] | None = None,
    stop: Event | None = None,
) -> Execution:
    with CaseRunner(language, CHECK, stop) as case_runner:
        outcome = case_runner.run(code, program(tuple(argv), stdin, files or {}))
    return Execution(outcome.stdout, outcome.ending, outcome.data)


def recognise(task: Task, result: Check, *, stop: Event | None = None) -> int | None:
    """The index of the known mistake that behaves as the checked code did, on every case."""
    if result.passed or result.failed_on_generated or result.fault == "stopped":
        return None
    task = with_results(task).replace(generators=())
    deciding = {"language", "entry", "cases", "must_use", "must_not_use", "extra_output"}
    cases = task.model_dump_json(include=deciding, exclude_unset=True)
    for index, mistake in enumerate(task.mistakes):
        known = _mistakes.get((cases, mistake.code)) or check(task, mistake.code, stop=stop)
        if known.fault == "stopped":
            return None
        if len(_mistakes) >= _MAX_REMEMBERED:
            _mistakes.clear()
        _mistakes[cases, mistake.code] = known
        fails_alike = (known.faults, known.fault) == (result.faults, result.fault)
        if fails_alike and all(map(partial(_alike, task), task.cases, known.outcomes, result.outcomes)):
            return index
    return None


def _alike(task: Task, case: Case, known: Outcome, seen: Outcome) -> bool:
    language = task.language
    match known.ending, seen.ending:
        case Halted(), Halted():
            return True
        case Raised() as first, Raised() as second:
            # One name covers many slips, and most are not the one that the author had in mind.
            kind = general_advice(first, "", language)[0]
            return kind == general_advice(second, "", language)[0] and (
                kind != "errors.syntax" or first.message == second.message
            )
        case Returned(first_value), Returned(second_value):
            if first_value != second_value and not same(first_value, second_value):
                return False
        case Missing(first_names), Missing(second_names):
            return first_names == second_names
    if "draw" in known.data or "draw" in seen.data:
        from escola_tui.runner.drawings import drew_alike

        if not drew_alike(known, seen):
            return False
    outputs = [asked_lines(task, case, it.unprompted) if task.extra_output else it.stdout for it in (known, seen)]
    return known.files == seen.files and (case.stdout is None or same_output(*outputs))


def _require_entry(task: Task) -> None:
    if not task.entry and any(case.args is not None for case in task.cases):
        raise BadInput("runner.no_entry")


def construct_violation(task: Task, code: str) -> ConstructViolation | None:
    if not task.must_use and not task.must_not_use:
        return None
    from escola_tui.runner.constructs.usage import constructs_in

    used = constructs_in(code, task.language)
    forbidden = (ConstructViolation(name, used[name]) for name in task.must_not_use if name in used)
    missing = (ConstructViolation(name, None) for name in task.must_use if name not in used)
    return next(forbidden, None) or next(missing, None)
