"""Finds which of a solution's decisions some clauses make."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from escola_tui.judge.decisions.clauses import FIELD, GAP, Clause

Step = tuple[str, ...]
"""The decisions of one line of a solution."""

_WEIGHTS = {
    **dict.fromkeys(("=", "else", "at", "if"), 0.3),
    FIELD: 0.0,
    **dict.fromkeys(("out", "read", "convert", "floor", "not", "items", "=="), 0.5),
    **dict.fromkeys(("[]", "{}", '""', "true", "false", "null", "and", "or"), 0.7),
}
_VALUE = 0.6
_PLAIN_VALUES = frozenset({"[]", "{}", '""', "true", "false", "null"})
# The same test from the other side, or with its branches changed round.
_TURNED = {"<": (">", ">="), ">": ("<", "<="), "<=": (">=", ">", "<"), ">=": ("<=", "<", ">"), "==": ("!=", "not")}
_TURNED |= {
    "!=": ("==", "not"),
    "not": ("!=", "false"),
    "floor": ("/",),
    "filter": ("if",),
    "map": ("loop",),
    "sum": ("+",),
    "reduce": ("loop",),
    "decimals": ("round",),
    "round": ("decimals",),
    "min": (">", "<"),
    "max": (">", "<"),
}
_TURNED_SHARE = 0.7
_NEXT_CLAUSE_SHARE = 0.8
_GAP_SHARE = 0.9
_OF_A_STEP = 0.5


def is_value(decision: str) -> bool:
    """Whether it is a number or a word, and not an operation."""
    return decision[0] == "'" or decision[0].isdigit()


def without_values(decisions: Counter[str]) -> Counter[str]:
    return Counter({each: count for each, count in decisions.items() if not is_value(each)})


def weight(decisions: Iterable[str]) -> float:
    """How much thinking some decisions are: choosing an operation is more than knowing that an `if` is needed."""
    return sum(_VALUE if is_value(each) else _WEIGHTS.get(each, 1.0) for each in decisions)


@dataclass(frozen=True)
class StepMatch:
    """What some clauses tell of one step."""

    decisions: Counter[str]
    place: int = -1
    """The clause that tells most of it."""


def match_steps(steps: Sequence[Step], clauses: Sequence[Clause], *, loosely: bool) -> list[StepMatch]:
    """For each step, its decisions that stand together in one clause or two. No word tells two decisions.

    With `loosely`, a test may be turned round, and a gap stands for a value.
    """
    left = [Counter(clause.heard) for clause in clauses]
    found = [StepMatch(Counter()) for _ in steps]
    # Where a solution only prints a message, the message is all that there is to write.
    gaps = any(each != "out" and not is_value(each) for step in steps for each in step)
    # The longest first: the short ones fit anywhere.
    for at in sorted(range(len(steps)), key=lambda at: -weight(steps[at])):
        step, best, best_score = steps[at], None, 0.0
        after = max((each.place for each in found[:at]), default=-1)
        before = min((each.place for each in found[at:] if each.place >= 0), default=len(clauses))
        for place in range(len(clauses)):
            if any(left[place][each] for each in step):
                taken = _taken(step, left, place, loosely, gaps)
                score = sum(weight([decision]) * share for decision, _, _, share in taken)
                score *= 1.0 if after <= place <= before else 0.9
                score -= 0.001 * len(clauses[place].made) + 0.0001 * place
                if score > best_score:
                    best, best_score = (place, taken), score
        is_told = best and ("loop" not in step or any(decision == "loop" for decision, *_ in best[1]))
        if best and is_told and weight(decision for decision, *_ in best[1]) >= _OF_A_STEP * weight(step):
            for _, place, word, _ in best[1]:
                # "Two counters, both at zero."
                left[place][word] -= "=" not in step or clauses[place].is_code
            found[at] = StepMatch(Counter(decision for decision, *_ in best[1]), best[0])
    # Code may work out a part of a line some lines before, and prose may say afterwards what goes in a gap.
    for step, each in zip(steps, found, strict=True):
        if loosely and each.place >= 0 and clauses[each.place].is_code:
            has_gap = bool(clauses[each.place].heard[GAP])
            near = [at for at, clause in enumerate(clauses) if clause.is_code or (has_gap and not clause.is_question)]
            for decision in (Counter(step) - each.decisions).elements():
                words = (decision, *_TURNED.get(decision, ())) if decision in ("min", "max") else (decision,)
                if way := next(((at, word) for word in words for at in near if left[at][word] > 0), None):
                    left[way[0]][way[1]] -= 1
                    each.decisions[decision] += 1
    return found


def in_order(steps: Sequence[Step], found: Sequence[StepMatch]) -> set[int]:
    """The weightiest selection of the steps that was told in the solution's own order."""
    runs: list[tuple[float, int, set[int]]] = [(0, -1, set())]  # each with its weight and its last place
    for at, each in enumerate(found):
        if each.place >= 0:
            size, _, chosen = max((run for run in runs if run[1] <= each.place), key=lambda run: run[0])
            runs.append((size + weight(each.decisions.elements()), each.place, chosen | {at}))
    # Variables may be started in any order.
    return max(runs, key=lambda run: run[0])[2] | {at for at, step in enumerate(steps) if "=" in step}


def _taken(
    step: Step, left: Sequence[Counter[str]], place: int, loosely: bool, gaps: bool
) -> list[tuple[str, int, str, float]]:
    """The step's decisions that are heard at this clause or the next: each with where, as what, and how well."""
    taken: list[tuple[str, int, str, float]] = []
    used: Counter[tuple[int, str]] = Counter()
    reach = 1 + len(step) // 5  # A long line takes more sentences to tell.
    for decision in step:
        ways = [(place, decision, 1.0)]
        if loosely:
            ways += [(place, other, _TURNED_SHARE) for other in _TURNED.get(decision, ())]
            ways += [(later, decision, _NEXT_CLAUSE_SHARE) for later in range(place + 1, len(left))[:reach]]
            ways += [(place, GAP, _GAP_SHARE)] if gaps and (is_value(decision) or decision in _PLAIN_VALUES) else []
        for where, word, share in ways:
            if left[where][word] > used[where, word]:
                used[where, word] += 1
                taken.append((decision, where, word, share))
                break
    return taken
