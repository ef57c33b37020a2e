"""Which lines of one program became which lines of another."""

import itertools
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from escola_tui.curriculum.task import Language
from escola_tui.diagnosis.source.dialects import DIALECTS
from escola_tui.diagnosis.source.listing import CodeLine, listing_of

_NEW_LINE = 2


class LinePair(NamedTuple):
    """A line and what it became. A new line has no `old`, and one that was removed has no `new`."""

    old: CodeLine | None
    new: CodeLine | None
    is_same: bool = False


def aligned(old: Sequence[CodeLine], new: Sequence[CodeLine], *, by_depth: bool = True) -> list[LinePair]:
    """The pairing that changes the fewest lines, and of those the one whose changed lines are most alike."""

    def is_same(one: CodeLine, other: CodeLine) -> bool:
        return one.tokens == other.tokens and (one.depth == other.depth or not by_depth)

    head: list[LinePair] = []
    tail: list[LinePair] = []
    while old and new and is_same(old[0], new[0]):
        head.append(LinePair(old[0], new[0], True))
        old, new = old[1:], new[1:]
    while old and new and is_same(old[-1], new[-1]):
        tail.insert(0, LinePair(old[-1], new[-1], True))
        old, new = old[:-1], new[:-1]
    costs = [[float(i + j) for j in range(len(new) + 1)] for i in range(len(old) + 1)]
    changes = [[0.0 if is_same(one, other) else _change_cost(one, other) for other in new] for one in old]
    for i, j in itertools.product(range(len(old)), range(len(new))):
        costs[i + 1][j + 1] = min(costs[i][j] + changes[i][j], costs[i][j + 1] + 1, costs[i + 1][j] + 1)
    pairs = []
    i, j = len(old), len(new)
    while i or j:
        if i and costs[i][j] == costs[i - 1][j] + 1:
            i -= 1
            pairs.append(LinePair(old[i], None))
        elif j and costs[i][j] == costs[i][j - 1] + 1:
            j -= 1
            pairs.append(LinePair(None, new[j]))
        else:
            i, j = i - 1, j - 1
            pairs.append(LinePair(old[i], new[j], is_same(old[i], new[j])))
    return [*head, *reversed(pairs), *tail]


def _change_cost(one: CodeLine, other: CodeLine) -> float:
    if one.only_closes != other.only_closes:
        return 3
    return 1.25 - 0.5 * resemblance(one.tokens, other.tokens)


@lru_cache(maxsize=8192)
def resemblance(one: tuple[str, ...], other: tuple[str, ...]) -> float:
    """From 0, for lines with no token in common, to 1."""
    return len(set(one) & set(other)) / len({*one, *other})


def pairs_between(code: str, other: str, language: Language) -> list[LinePair]:
    """Two programs aligned, without the lines that only close a block unless a brace is what was wrong."""
    old, new = listing_of(code, language), listing_of(other, language)
    if DIALECTS[language].has_braces and not (old.is_balanced and new.is_balanced):
        return aligned(old.lines, new.lines, by_depth=False)
    return aligned(*([line for line in each.lines if not line.only_closes] for each in (old, new)))


def size_of(pairs: Sequence[LinePair]) -> int:
    """How many lines change: the longer side of each run of changed lines."""
    size = 0
    for is_same, group in itertools.groupby(pairs, key=lambda pair: pair.is_same):
        if not is_same:
            run = list(group)
            size += max(sum(pair.old is not None for pair in run), sum(pair.new is not None for pair in run))
    return size


def tokens_changed(pairs: Sequence[LinePair]) -> int:
    """How many tokens change. A line that only has to go counts as one, and a new one as more than it holds."""
    count = 0
    for pair in pairs:
        if pair.new is None:
            count += 1
        elif not pair.is_same:
            old, new = (line.tokens if line else () for line in (pair.old, pair.new))
            kept = sum(block.size for block in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks())
            count += max(len(old), len(new)) - kept + (0 if old else _NEW_LINE)
    return count


def changed_numbers(code: str, other: str, language: Language) -> tuple[int, ...]:
    """The numbers of the lines of `code` that change, or before which something is inserted."""
    own, theirs = code.split("\n"), other.split("\n")
    numbers = set()
    pairs = pairs_between(code, other, language)
    for is_same, group in itertools.groupby(enumerate(pairs), key=lambda each: each[1].is_same):
        run = list(group)
        if is_same:
            continue
        replaced = [_first_difference(pair.old, pair.new) for _, pair in run if pair.old]
        numbers.update(replaced or [insertion_point(code, language, pairs, run[0][0])])
    if not numbers:  # Only spacing that matters, such as a tab among spaces.
        numbers = {at + 1 for at, (one, two) in enumerate(zip(own, theirs, strict=False)) if one != two}
    return tuple(sorted(numbers))


def _first_difference(old: CodeLine, new: CodeLine | None) -> int:
    """The line that changes, within a statement that runs over several."""
    rows = zip(old.text.split("\n"), new.text.split("\n") if new else (), strict=False)
    return old.number + next((at for at, (one, other) in enumerate(rows) if one.split() != other.split()), 0)


def insertion_point(code: str, language: Language, pairs: Sequence[LinePair], at: int) -> int:
    """The line before which `pairs[at]` is inserted. At the end of the code, that is one past its last line."""
    before = next((pair.old for pair in reversed(pairs[:at]) if pair.old), None)
    new = pairs[at].new
    lines = listing_of(code, language).lines
    for line in lines:
        is_inside = new is not None and line.only_closes and line.depth >= new.depth
        if (before is None or line.number > before.number) and not is_inside:
            return line.number
    return lines[-1].number + lines[-1].text.count("\n") + 1 if lines else 1
