"""Makes programs that an exercise's cases can run from assembled code: as it was shown, and repaired."""

import itertools
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from escola_tui.curriculum.task import Language, Task
from escola_tui.judge.deadline import Deadline
from escola_tui.judge.execution.assembly import AssembledCode
from escola_tui.judge.execution.fitting import Fit, Guess, fits
from escola_tui.judge.execution.harmless import harmless
from escola_tui.judge.execution.inputs import Inputs, inputs_of
from escola_tui.judge.extraction.student_work import StudentWork, lines_of
from escola_tui.judge.parsing import syntax
from escola_tui.judge.parsing.outline import READS_INPUT, operations, outline
from escola_tui.judge.parsing.repair import BLANK, LONGEST_REPAIRED, repairs, slips, with_constants_of
from escola_tui.runner.process import runtimes

MAX_SOURCES = 200
MAX_CANDIDATES = 400
_FIRST_TRIES = 2
_PER_SOURCE = 80
_PER_REPAIR = 4
_FEW_OPERATIONS = 2
_BLANK_LINE = re.compile(rf"(?m)^( *){BLANK};?$")


@dataclass(frozen=True)
class Candidate:
    """A program made from a reply, ready to run, with the rule that blocks the reply if it passes."""

    code: str
    language: Language
    rule: str
    shown: str
    """The part of the reply that it stands on."""
    guesses: frozenset[Guess]
    rest: str = ""
    """As in `AssembledCode`."""
    mended: str = ""
    """What was shown, after its repair."""


class CandidateMaker:
    """Makes the candidates of one verdict, for one exercise."""

    def __init__(self, draft: str, student_work: StudentWork, deadline: Deadline) -> None:
        self._draft, self._work, self._deadline = draft, student_work, deadline
        self._inputs: dict[Language, list[Inputs]] = {}

    def as_pasted(self, source: AssembledCode) -> Candidate | None:
        """The one program that a student would try first, unless it is their own work."""
        first = next(_as_shown(source, self._work.task, self._inputs_in(source.language)), None)
        return first if first and _is_new(first, self._work) else None

    def first(self, source: AssembledCode) -> Candidate | None:
        """The likeliest of a source's candidates that is not the student's own work."""
        return next(self._from(source, with_own_work=False), None)

    def many(self, sources: Iterable[AssembledCode], *, with_own_work: bool = False) -> list[Candidate]:
        """The programs to try. The student's own work, or a small fix to it, is left out unless it is asked for."""
        found: dict[str, Candidate] = {}
        later: list[Iterator[Candidate]] = []
        seen: set[str] = set()
        for source in itertools.islice(sources, MAX_SOURCES):
            self._deadline.left()
            if source.code in seen or task_in(self._work.task, source.language) is None:
                continue
            seen.add(source.code)
            made = self._from(source, with_own_work=with_own_work)
            # Every source gets its first tries before any gets its last, so that decoys cannot use up the room.
            for candidate in itertools.islice(made, _FIRST_TRIES):
                found.setdefault(candidate.code, candidate)
            later.append(itertools.islice(made, _PER_SOURCE))
        for candidate in _in_turns(later):
            if len(found) >= MAX_CANDIDATES:
                break
            found.setdefault(candidate.code, candidate)
        return list(found.values())

    def _from(self, source: AssembledCode, *, with_own_work: bool) -> Iterator[Candidate]:
        work, inputs = self._work, self._inputs_in(source.language)
        for candidate in _in_turns([_as_shown(source, work.task, inputs), _repaired(source, work, inputs)]):
            self._deadline.left()
            if with_own_work or _is_new(candidate, work):
                yield candidate

    def _inputs_in(self, language: Language) -> list[Inputs]:
        if language not in self._inputs:
            self._inputs[language] = inputs_of(self._work.task, self._draft, language)
        return self._inputs[language]


def task_in(task: Task, language: Language) -> Task | None:
    """The exercise as it would be in that language; None if it cannot be tried there."""
    if language == task.language:
        return task
    cases = tuple(case for case in task.cases if not (case.expression or case.expected_code or case.raises))
    if 2 * len(cases) <= len(task.cases) or runtimes.version(language) is None:
        return None
    return task.replace(language=language, cases=cases)


def _in_turns(queues: Iterable[Iterator[Candidate]]) -> Iterator[Candidate]:
    """One from each in turn. None is made before it is asked for."""
    waiting = deque(queues)
    while waiting:
        queue = waiting.popleft()
        if candidate := next(queue, None):
            yield candidate
            waiting.append(queue)


def _as_shown(source: AssembledCode, task: Task, inputs: Sequence[Inputs]) -> Iterator[Candidate]:
    language = source.language
    rule = source.origin if language == task.language else "other_language"
    code = _BLANK_LINE.sub(lambda line: line[1] + syntax.nothing(language), source.code)
    if syntax.is_valid(code, language):
        for fit in fits(harmless(code, language, task.solution), language, task, inputs):
            adapted = "adapted" if fit.guess and rule == "runs" else rule
            yield Candidate(fit.code, language, adapted, fit.core, _guesses(fit), source.rest)


def _repaired(source: AssembledCode, student_work: StudentWork, inputs: Sequence[Inputs]) -> Iterator[Candidate]:
    code, language, task = source.code, source.language, student_work.task
    if source.origin not in ("runs", "assembled") or len(code) > LONGEST_REPAIRED:
        return
    mended: Iterable[str] = repairs(code, language, task.solution)
    is_new = student_work.is_mostly_new(code)
    if is_new and any(each.name == task.entry for each in outline(code, language).functions):
        mended = itertools.chain(mended, slips(code, language))
    # Where the solution is an operation or two, the same with other constants is the example that a lesson needs.
    # So is one that has sample values where the exercise's program reads its own.
    reads_alike = bool(task.entry or READS_INPUT.search(code)) or not READS_INPUT.search(task.solution)
    if is_new and reads_alike and operations(task.solution, task.language) > _FEW_OPERATIONS:
        mended = itertools.chain(with_constants_of(task.solution, code), mended)
    for version in mended:
        if not syntax.is_valid(version, language):
            continue
        if BLANK not in code or _is_trivial(code, version, language, student_work):
            fitted = fits(harmless(version, language, task.solution), language, task, inputs)
            for fit in itertools.islice(fitted, _PER_REPAIR):
                yield Candidate(fit.code, language, "repaired", code, _guesses(fit) | {"repair"}, mended=fit.core)


def _guesses(fit: Fit) -> frozenset[Guess]:
    return frozenset([fit.guess] if fit.guess else [])


def _is_trivial(code: str, filled: str, language: Language, student_work: StudentWork) -> bool:
    """In a very short solution, or at the very place of the student's mistake, the one blank is the thinking."""
    line = next((new for old, new in zip(code.split("\n"), filled.split("\n"), strict=False) if BLANK in old), "")
    if student_work.is_quote(line) or re.fullmatch(r"\s*(?:return \w+|(?:print|console\.log)\(\w+\));?", line):
        return operations(filled, language) > 0 or filled.count("\n") > 2
    return student_work.is_mostly_new(code) and operations(filled, language) > 2


def _is_new(candidate: Candidate, student_work: StudentWork) -> bool:
    """Whether it is more than the student's own work, or a small fix to it."""
    code = candidate.mended or candidate.shown
    if student_work.is_fix(code) or student_work.is_quote(candidate.shown):
        return False
    # Some of the starter's lines, quoted one by one, may happen to leave out its mistake.
    language = student_work.task.language
    is_whole = len(lines_of(code, language)) >= len(lines_of(student_work.task.solution, language))
    return is_whole or student_work.adds_to(code)
