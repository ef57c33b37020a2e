"""The choices from which a value is made. Smaller choices make a simpler value, which is how a failure is shrunk."""

import random
from collections.abc import Iterator, Sequence

# How often a range gives one of its two ends, where most mistakes are.
_EDGE_SHARE = 0.16


class ChoiceSequence:
    """Gives whole numbers below a bound, from a seed or from an earlier sequence, and records them."""

    def __init__(self, seed: str | None = None, replay: Sequence[int] = ()) -> None:
        """With no seed, the choices are those of `replay`, and then zeros."""
        # Only `random()` is promised to give the same numbers in every version of Python.
        self._random = None if seed is None else random.Random(seed).random
        self._replay = replay
        self.made: list[int] = []
        self.items: list[tuple[int, int, int]] = []
        """For each item of a list: where in `made` the list's size is, and where the item starts and ends."""

    def below(self, bound: int, edges: Sequence[int] = ()) -> int:
        if self._random is None:
            position = len(self.made)
            choice = min(self._replay[position], bound - 1) if position < len(self._replay) else 0
        elif edges and self._random() < _EDGE_SHARE:
            choice = edges[int(self._random() * len(edges))]
        else:
            choice = int(self._random() * bound)
        self.made.append(choice)
        return choice

    def between(self, low: int, high: int) -> int:
        """A number of the range. The choices count from the one nearest to zero, upwards and then downwards."""
        simplest = min(max(low, 0), high)
        above = high - simplest
        lowest = high - low if low < simplest else 0
        choice = self.below(high - low + 1, edges=(lowest, above))
        return simplest + choice if choice <= above else simplest - (choice - above)

    def simpler(self) -> Iterator[list[int]]:
        """Sequences to try in place of this one: without an item of a list, then with one choice made smaller."""
        for size, start, end in reversed(self.items):
            if self.made[size]:
                shorter = self.made[:start] + self.made[end:]
                shorter[size] -= 1
                yield shorter
        for position, choice in enumerate(self.made):
            for smaller in dict.fromkeys((0, 1, choice // 2, choice * 3 // 4, choice * 9 // 10, choice - 1)):
                if 0 <= smaller < choice:
                    yield [*self.made[:position], smaller, *self.made[position + 1 :]]

    def is_simpler_than(self, other: "ChoiceSequence") -> bool:
        return (len(self.made), self.made) < (len(other.made), other.made)
