"""Tells whether some code is the solution in another story: its decisions, with other names and constants."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations

from escola_tui.judge.decisions.matching import Step, is_value
from escola_tui.judge.decisions.open_decisions import OpenDecisions

# Another story may read, show and store its values in another way, and is still the same program.
_INCIDENTAL = frozenset({"out", "read", "convert", "else", "=", "[]", "{}", "text", "number"})
# Below these numbers of operations, a solution is much like any example of its constructs. To be the same program, the
# code must then also read, or show, just as often.
_READS_ALIKE_BELOW = 3
_SHOWS_ALIKE_BELOW = 7
_ARITHMETIC = frozenset("+-*/%")
_ONE_DIFFERENCE_IN = 10
_SMALLEST = 5  # operations and lines together


def is_the_same_program(steps: Sequence[Step], wanted: OpenDecisions) -> bool:
    open_steps = [step for step, left in zip(wanted.steps, wanted.left, strict=True) if left]
    left = operation_counts(tuple(each.elements()) for each in wanted.left)
    operations = left.total() - left["number"]
    if operations < 2:
        return False
    if operations + len(open_steps) < _SMALLEST:
        # An example of a one-line solution's constructs is that solution only if it differs in nothing but constants.
        return left["number"] > 0 and without_constants(steps) in (
            without_constants(wanted.steps),
            without_constants(open_steps),
        )
    if _loops_over_positions(steps) and not _loops_over_positions(wanted.steps) and not _count("at", wanted.steps):
        # A loop over the positions is a loop over the items.
        steps = [tuple(each for each in step if each != "at" and (each, step[0]) != ("len", "loop")) for step in steps]
    # The starter's lines may be shown, or left out.
    versions = (wanted.steps,) if operations < _READS_ALIKE_BELOW else (wanted.steps, open_steps)
    return any(_are_alike(steps, each, operations) for each in versions)


def _are_alike(shown: Sequence[Step], solution: Sequence[Step], operations: int) -> bool:
    mine, theirs = operation_counts(solution), operation_counts(shown)
    lacking, extra = (mine - theirs).total(), (theirs - mine).total()
    if lacking > mine.total() // _ONE_DIFFERENCE_IN or extra > 2 * (mine.total() // _ONE_DIFFERENCE_IN):
        return False
    if (mine - theirs).keys() & _ARITHMETIC or _has_another_order(shown, solution):
        return False
    limits = {"read": _READS_ALIKE_BELOW, "out": _SHOWS_ALIKE_BELOW}
    return all(operations >= limit or _count(each, shown) == _count(each, solution) for each, limit in limits.items())


def _has_another_order(shown: Sequence[Step], solution: Sequence[Step]) -> bool:
    """Whether two things happen the other way round. Updates of two variables may, and it changes nothing."""
    mine, theirs = (
        {each: at for at, step in reversed([*enumerate(steps)]) for each in step} for steps in (solution, shown)
    )
    shared = [each for each in mine if each in theirs and without_constants([(each,)])[0] not in _INCIDENTAL]
    # A line that works something out as it shows it may as well be two lines.
    if "out" in mine and "out" in theirs and not operation_counts([solution[mine["out"]]]):
        shared.append("out")
    pairs = (pair for pair in combinations(shared, 2) if "out" in pair or all(each.isalpha() for each in pair))
    return any((mine[a] - mine[b]) * (theirs[a] - theirs[b]) < 0 for a, b in pairs)


def without_constants(steps: Iterable[Step]) -> list[str]:
    """The decisions in their order, with every number alike and every text alike."""
    return ["number" if each[0].isdigit() else "text" if is_value(each) else each for step in steps for each in step]


def _loops_over_positions(steps: Iterable[Step]) -> bool:
    return any("loop" in step and "len" in step for step in steps)


def _count(decision: str, steps: Iterable[Step]) -> int:
    return sum(step.count(decision) for step in steps)


def operation_counts(steps: Iterable[Step]) -> Counter[str]:
    """The operations of some steps, and how many numbers they work on."""
    found: Counter[str] = Counter()
    for step in steps:
        kinds = ["loop" if each == "reduce" else each for each in without_constants([step])]
        if not _INCIDENTAL.issuperset(kinds):
            found.update(each for each in kinds if each == "number" or each not in _INCIDENTAL)
    return found
