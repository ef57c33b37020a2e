"""The search for the nearest program that passes."""

import heapq
import itertools
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Event

from escola_tui.curriculum.task import Task
from escola_tui.diagnosis.edits.edit import EdgeCase, Edit, ReferenceParts, reference_parts
from escola_tui.diagnosis.edits.ranking import ranked_edits
from escola_tui.diagnosis.line_differences import LineDifferences
from escola_tui.diagnosis.source.alignment import changed_numbers, pairs_between, size_of, tokens_changed
from escola_tui.diagnosis.source.program import ParsedProgram, Sort
from escola_tui.diagnosis.source.renaming import fitted_references
from escola_tui.diagnosis.trials.prover import Prover, passes
from escola_tui.diagnosis.trials.screening import ENDLESS, Behaviour, until_error
from escola_tui.diagnosis.trials.varied_inputs import call_of
from escola_tui.runner.check import check, with_results
from escola_tui.runner.expectation import expected_value
from escola_tui.runner.oracle import OracleStopped
from escola_tui.runner.values import written

SECONDS = 10
"""The cap on the search. What was found by then is the answer."""
MAX_LINES = 150
MAX_CHARACTERS = 12_000
MAX_EDITED_LINES = 4
# How many versions are tried in all, by the size of the best repair so far.
_BUDGETS = {1: 150, 2: 450, 3: 1200, 4: 1200}
_FULL_BUDGET = 6000
_PARENTS_PER_BATCH = 10


@dataclass(frozen=True)
class Repair:
    """Code that passes the check, and the student's lines that it changes or inserts before."""

    code: str
    lines: tuple[int, ...]


def find_repair(task: Task, code: str, *, stop: Event | None = None) -> Repair | None:
    """The nearest program found that passes; the code itself, with no lines, if that does. None once stopped."""
    if check(task, code, stop=stop, shrink=False).passed:
        return Repair(code, ())
    if stop and stop.is_set():
        return None
    try:
        task, code = with_results(task, stop), readable(code)
    except OracleStopped:
        return None
    found = None
    if is_searchable(code):
        # A tree too deep to walk, such as a sum of thousands of terms, is left to the reference.
        with Prover(task, code, SECONDS, stop) as prover, suppress(RecursionError):
            found = _RepairSearch(task, code, prover).run()
    if found is None and task.solution.strip() and check(task, task.solution, stop=stop).passed:
        found = task.solution
    if found is None or (stop and stop.is_set()):
        return None
    return Repair(found, changed_numbers(code, found, task.language))


def is_searchable(code: str) -> bool:
    return len(code) <= MAX_CHARACTERS and code.count("\n") <= MAX_LINES


def readable(code: str) -> str:
    """The code with the same lines, but without a byte order mark, carriage returns or halves of characters."""
    return code.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n").encode(errors="replace").decode()


@dataclass
class _Version:
    """A program that is some edits from the student's, and does not pass yet."""

    code: str
    cost: float
    behaviour: Behaviour
    edits_made: int = 0
    size: int = 0
    changed: frozenset[int] = frozenset()
    """Its own lines that are not the student's."""
    program: ParsedProgram | None = None
    edits: Iterator[Edit] = field(default_factory=lambda: iter(()))


class _RepairSearch:
    """Takes what is needed from the reference, and then looks for a smaller repair, likeliest edits first."""

    def __init__(self, task: Task, code: str, prover: Prover) -> None:
        self._task, self._code, self._prover = task, code, prover
        self._given = _given_sorts(task)
        self._student = self._parsed(code)
        self._best: str | None = None
        self._distance = (1_000_000, 0)
        self._seen = {code}
        self._behaviours: Counter[Behaviour] = Counter()
        self._queue: list[tuple[float, int, _Version, Edit | None]] = []
        self._order = itertools.count()

    def run(self) -> str | None:
        has_reference = bool(self._task.solution.strip())
        references = fitted_references(self._parsed(self._task.solution), self._student) if has_reference else []
        for reference in references:
            if self._distance[0] > 1:
                self._offer(LineDifferences(self._student.listing, reference).smallest_repair(self._prover))
        offered = reference_parts([self._parsed(each) for each in references[:2]], _edge_cases(self._task))
        self._push(0, _Version(self._code, 0, self._prover.start), None)
        while self._queue and not self._is_done():
            self._try(self._next_batch(offered))
        return self._best

    def _parsed(self, code: str) -> ParsedProgram:
        return ParsedProgram(code, self._task.language, self._given, self._task.entry)

    def _is_done(self) -> bool:
        size, tokens = self._distance
        return (
            self._prover.is_over
            or (size <= 2 and tokens <= size + 1)
            or len(self._seen) > _BUDGETS.get(size, _FULL_BUDGET)
        )

    def _distance_to(self, code: str) -> tuple[int, int]:
        pairs = pairs_between(self._code, code, self._task.language)
        old = [pair.old.tokens for pair in pairs if pair.old and not pair.is_same]
        new = [pair.new.tokens for pair in pairs if pair.new and not pair.is_same]
        if len(old) <= 2 and size_of(pairs) <= 2 and sorted(old) == sorted(new):
            return 1, len(old)  # A line that is only in the wrong place is one mistake.
        return max(size_of(pairs), 1), tokens_changed(pairs)

    def _offer(self, proved: str | None) -> None:
        if proved is not None and (distance := self._distance_to(proved)) < self._distance:
            self._best, self._distance = proved, distance

    def _push(self, priority: float, version: _Version, edit: Edit | None) -> None:
        heapq.heappush(self._queue, (priority, next(self._order), version, edit))

    def _next_batch(self, offered: ReferenceParts) -> dict[str, tuple[_Version, Edit]]:
        """The likeliest versions not yet tried that would be nearer than the best repair so far."""
        batch: dict[str, tuple[_Version, Edit]] = {}
        largest = min(max(self._distance[0] - 1, 1), MAX_EDITED_LINES)
        while self._queue and len(batch) < self._prover.screening.batch and not self._prover.is_over:
            _, _, version, edit = heapq.heappop(self._queue)
            if version.size > largest:
                continue
            if version.program is None:
                version.program = self._parsed(version.code)
                only = version.changed if version.size == largest else None
                version.edits = ranked_edits(version.program, offered, version.behaviour, only)
            if edit is not None and version.size + edit.size - (1 if edit.line in version.changed else 0) <= largest:
                code = edit.applied_to(version.program)
                if code not in self._seen:
                    self._seen.add(code)
                    batch[code] = version, edit
            if following := next(version.edits, None):
                self._push(version.cost + following.cost, version, following)
        return batch

    def _try(self, batch: dict[str, tuple[_Version, Edit]]) -> None:
        screening, probes = self._prover.screening, self._prover.probes
        hopeful, promising = [], []
        for code, behaviour in zip(batch, screening.run(list(batch), probes, briefly=True), strict=True):
            parent, edit = batch[code]
            before = until_error(parent.behaviour[: len(probes)])
            if passes(behaviour):
                hopeful.append(code)
            elif behaviour != before and self._behaviours[behaviour] < 2:
                self._behaviours[behaviour] += 1
                promising.append((_cost_after(parent, edit, before, behaviour), code))
        codes = hopeful + [code for cost, code in sorted(promising)[:_PARENTS_PER_BATCH] if cost < 7]
        likely = []
        for code, behaviour in zip(codes, screening.run(codes, self._prover.sample), strict=True):
            parent, edit = batch[code]
            if passes(behaviour):
                likely.append(code)
            elif behaviour != parent.behaviour and self._behaviours[behaviour] < 2 and parent.edits_made < 4:
                self._behaviours[behaviour] += 1
                self._keep(code, _cost_after(parent, edit, parent.behaviour, behaviour), behaviour, parent)
        nearer = [code for code in sorted(likely, key=self._distance_to) if self._distance_to(code) < self._distance]
        if found := self._prover.first_proved(self._prover.passing_all(nearer)):
            self._offer(found)
            if self._distance[0] > 1:
                self._offer(LineDifferences(self._student.listing, found).smallest_repair(self._prover))

    def _keep(self, code: str, cost: float, behaviour: Behaviour, parent: _Version) -> None:
        pairs = pairs_between(self._code, code, self._task.language)
        changed = frozenset(pair.new.number for pair in pairs if pair.new and not pair.is_same)
        self._push(cost + 1, _Version(code, cost, behaviour, parent.edits_made + 1, size_of(pairs), changed), None)


def _cost_after(parent: _Version, edit: Edit, before: Behaviour, after: Behaviour) -> float:
    """What a version costs to build on: its edits, less the good that they did."""
    gain = sum(new.nearness - old.nearness for old, new in zip(before, after, strict=True)) / len(after)
    crashes = [(old, new) for old, new in zip(before, after, strict=True) if old.error not in ("", ENDLESS)]
    # An error that gives way to a later one is progress, though no answer shows it.
    if crashes and all(not new.error or new.error == ENDLESS or new.line > old.line for old, new in crashes):
        gain = max(gain, 0.3)
    return max(parent.cost + 0.8 * max(edit.cost, 0) + 1.2 - 6 * gain, parent.cost - 0.5, 0)


def _given_sorts(task: Task) -> tuple[Sort, ...]:
    sorts: dict[type, Sort] = {int: "number", float: "number", str: "sequence", list: "sequence", tuple: "sequence"}
    calls = (call for case in task.cases if (call := call_of(case, task)) and call[0] == task.entry)
    return tuple(sorts.get(type(value), "unknown") for value in next(calls, ("", []))[1])


def _edge_cases(task: Task) -> list[EdgeCase]:
    found = {}
    for case in task.cases:
        call = call_of(case, task) if case.expects_value else None
        for at, value in enumerate(call[1] if call else ()):
            if value in ([], (), "", 0):
                found[at] = EdgeCase(at, value == 0, written(expected_value(task, case), task.language))
    return list(found.values())
