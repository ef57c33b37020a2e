"""What a student probably knows: Bayes' rule over a crowd of imagined students.

Each imagined student knows a set of lessons that is closed under prerequisites. An answer makes those who would have
given it weigh more. A set of students is an integer with one bit for each, so weighing the whole crowd takes a few
operations on long integers.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from random import Random

# Each lesson with its direct prerequisites, in the order in which the course teaches them.
Graph = tuple[tuple[str, tuple[str, ...]], ...]

# The chance of each answer (right, wrong, "I don't know") from one who knows the lesson, and from one who doesn't.
IF_KNOWN = {True: 0.9, False: 0.085, None: 0.015}
IF_UNKNOWN = {True: 0.06, False: 0.47, None: 0.47}

_CROWD = 1 << 15


@dataclass(frozen=True)
class _Background:
    """One way to have learnt: up to some point of the course, with some chance of each lesson before and after it."""

    share: float
    before: float
    after: float


_BACKGROUNDS = (
    _Background(0.40, before=1, after=0),
    _Background(0.20, before=0.9, after=0),
    _Background(0.05, before=0.75, after=0),
    _Background(0.15, before=1, after=0.4),
    _Background(0.10, before=0.9, after=0.7),
    _Background(0.05, before=0.7, after=0.5),
    _Background(0.05, before=0, after=0),
)


class Belief:
    def __init__(self, graph: Graph, answers: Iterable[tuple[str, bool | None]]) -> None:
        everyone, self._knowers = _crowd(graph)
        # Those whom the answers make equally likely are kept together, which keeps the groups to a few dozen.
        groups = {1.0: everyone}
        for lesson, answer in answers:
            odds = IF_KNOWN[answer] / IF_UNKNOWN[answer]
            split: dict[float, int] = defaultdict(int)
            for weight, group in groups.items():
                knowing = group & self._knowers[lesson]
                split[float(f"{weight * odds:.6g}")] |= knowing
                split[weight] |= group ^ knowing
            groups = {weight: group for weight, group in split.items() if group}
        self._groups = groups
        self._total = self._weigh(everyone)
        self.chance = {lesson: self._weigh(knowers) / self._total for lesson, knowers in self._knowers.items()}

    def chance_of_both(self, one: str, other: str) -> float:
        return self._weigh(self._knowers[one] & self._knowers[other]) / self._total

    def _weigh(self, students: int) -> float:
        return sum(weight * (group & students).bit_count() for weight, group in self._groups.items())


@lru_cache(maxsize=8)
def _crowd(graph: Graph) -> tuple[int, dict[str, int]]:
    """Everyone, and who knows each lesson. The seed is fixed: the same answers always lead to the same question."""
    random = Random(0)
    knowers = {lesson: 0 for lesson, _ in graph}
    size = 0
    for background in _BACKGROUNDS:
        alike = max(1, round(_CROWD * background.share / (len(graph) + 1)))
        count = alike * (len(graph) + 1)
        for position, (lesson, _) in enumerate(graph):
            not_there_yet = (1 << alike * (position + 1)) - 1
            before, after = _some(random, count, background.before), _some(random, count, background.after)
            knowers[lesson] |= (before & ~not_there_yet | after & not_there_yet) << size
        size += count
    for lesson, needs in graph:
        for need in needs:
            knowers[lesson] &= knowers[need]
    return (1 << size) - 1, knowers


def _some(random: Random, count: int, chance: float) -> int:
    """`count` bits, each set with that chance: one round of coin tosses for each binary digit of it."""
    if chance == 1:
        return (1 << count) - 1
    bits = 0
    for digit in reversed(f"{round(chance * 64):06b}"):
        tosses = random.getrandbits(count)
        bits = bits | tosses if digit == "1" else bits & tosses
    return bits
