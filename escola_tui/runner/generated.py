"""Code tried on generated inputs, and a failure on one of them made as small as it can be."""

from dataclasses import dataclass
from threading import Event

from escola_tui.curriculum.generation.inputs import GeneratedInput, identity, inputs_of, simpler_inputs
from escola_tui.curriculum.task import Case, Task
from escola_tui.runner.expectation import fault_of
from escola_tui.runner.limits import CHECK, QUICK, tight
from escola_tui.runner.oracle import answer
from escola_tui.runner.outcome import Halted, Outcome
from escola_tui.runner.process.case_runner import CaseRunner
from escola_tui.runner.swaps import code_for

# Shrinking is bounded by trials and not by the clock, so that every computer shows the same case.
_SHRINK_TRIALS = 60
_TRIALS_FOR_A_HALT = 15
_BATCH_SECONDS = 0.05
_MAX_REMEMBERED = 64
_remembered: dict[tuple[str, int], list[tuple[GeneratedInput, Case]]] = {}


@dataclass(frozen=True)
class CaseFailure:
    """A case that the code failed, and how."""

    case: Case
    outcome: Outcome
    fault: str


def answered_inputs(task: Task, seed: int, stop: Event | None) -> list[tuple[GeneratedInput, Case]]:
    """The seed's inputs that the solution answers, each with the case that this makes."""
    key = task.model_dump_json(exclude={"prompt", "starter", "mistakes"}), seed
    if (found := _remembered.get(key)) is None:
        inputs = inputs_of(task, seed)
        cases = answer(task, [each.case for each in inputs], stop)
        found = [(each, case) for each, case in zip(inputs, cases, strict=True) if case]
        if len(_remembered) >= _MAX_REMEMBERED:
            _remembered.clear()
        _remembered[key] = found
    return found


def first_failure(
    task: Task, code: str, inputs: list[tuple[GeneratedInput, Case]], case_runner: CaseRunner
) -> tuple[GeneratedInput, CaseFailure] | None:
    """The first of these inputs on which the code fails."""
    # All go in one batch, where a loop that never ends costs little. Only a run with the full limits can fail the code.
    limits, case_runner.limits = case_runner.limits, tight(_BATCH_SECONDS)
    outcomes = case_runner.run_many([(code_for(task.language, code, case), case) for _, case in inputs], task.entry)
    case_runner.limits = limits
    for (given, case), outcome in zip(inputs, outcomes, strict=True):
        if fault_of(task, case, outcome) and (failure := _failure(task, code, case, case_runner)):
            return given, failure
    return None


def shrunk(task: Task, code: str, given: GeneratedInput, failure: CaseFailure, stop: Event | None) -> CaseFailure:
    """The simplest input found on which the code fails in the same way."""
    trials, tried = _SHRINK_TRIALS, {identity(given.case)}
    candidates = simpler_inputs(task, given)
    with CaseRunner(task.language, QUICK, stop) as case_runner, CaseRunner(task.language, CHECK, stop) as oracle_runner:
        while trials > 0 and (candidate := next(candidates, None)):
            if (key := identity(candidate.case)) in tried:
                continue
            tried.add(key)
            [case] = answer(task, [candidate.case], stop, oracle_runner)
            found = _failure(task, code, case, case_runner) if case else None
            trials -= _TRIALS_FOR_A_HALT if found and isinstance(found.outcome.ending, Halted) else 1
            if found and found.fault == failure.fault:
                failure, candidates = found, simpler_inputs(task, candidate)
    return failure


def _failure(task: Task, code: str, case: Case, case_runner: CaseRunner) -> CaseFailure | None:
    outcome = case_runner.run(code_for(task.language, code, case), case, task.entry)
    fault = fault_of(task, case, outcome)
    return CaseFailure(case, outcome, fault) if fault else None
