"""Goes from a program that passes back towards the student's, undoing every change that is not needed."""

import itertools
import math
from collections.abc import Collection, Iterator

from escola_tui.diagnosis.source.alignment import LinePair, aligned, size_of, tokens_changed
from escola_tui.diagnosis.source.listing import CodeLine, ProgramLines, listing_of
from escola_tui.diagnosis.trials.prover import Prover

_MOST_SUBSETS = 60
_MOST_ROUNDS = 12


class LineDifferences:
    """The changed lines between the student's code and a target, any of which can be taken or left."""

    def __init__(self, student: ProgramLines, target: str) -> None:
        self._student = student
        theirs = listing_of(target, student.language)
        self._pairs = aligned(student.lines, theirs.lines, by_depth=student.is_balanced)
        self.changes = frozenset(at for at, pair in enumerate(self._pairs) if not pair.is_same)

    def code(self, taken: Collection[int]) -> str:
        """The student's code with these changes, and with all of its comments."""
        lines: list[CodeLine] = []
        above = ""
        for at, (old, new, _) in enumerate(self._pairs):
            above += old.above if old else ""
            line = old
            if at in taken and new:
                indent = old.indent if old and (old.depth == new.depth or not self._student.is_balanced) else None
                text = old.text if old and old.tokens == new.tokens else new.text
                line = new._replace(text=text, indent=indent, remark=old.remark if old else "")
            elif at in taken:
                line = None
            if line:
                lines.append(line._replace(above=above))
                above = ""
        return self._student.written(lines)

    def size(self, taken: Collection[int]) -> int:
        return size_of(
            [
                pair if at in taken else LinePair(None, None, True)
                for at, pair in enumerate(self._pairs)
                if at in taken or pair.old
            ]
        )

    def smallest_repair(self, prover: Prover) -> str | None:
        """The proved version with the fewest changes that was found; None if not even all of them pass."""
        most_subsets = min(_MOST_SUBSETS, 2 * prover.screening.batch)
        for count in (1, 2):
            if count < len(self.changes) and math.comb(len(self.changes), count) <= most_subsets:
                subsets = map(frozenset, itertools.combinations(sorted(self.changes), count))
                lightest = sorted(subsets, key=lambda each: tokens_changed([self._pairs[at] for at in each]))
                if found := prover.first_proved(prover.likely([self.code(each) for each in lightest])):
                    return found
        taken = self.changes
        steps = [taken] if prover.likely([self.code(taken)]) else []
        while steps and len(steps) < _MOST_ROUNDS:
            options = sorted(dict.fromkeys(self._smaller(steps[-1])), key=lambda each: (self.size(each), len(each)))
            codes = {self.code(each): each for each in reversed(options[: 4 * prover.screening.batch])}
            likely = prover.likely(list(codes)[::-1])
            if not likely:
                break
            steps.append(codes[likely[0]])
        return prover.first_proved(map(self.code, reversed(steps)))

    def _smaller(self, taken: frozenset[int]) -> Iterator[frozenset[int]]:
        """The changes without a stretch of them: a whole statement or block often has to go back at once."""
        ordered = sorted(taken)
        for start in range(len(ordered)):
            for length in (1, 2, 3, 4, 6, 9, 14):
                if rest := taken.difference(ordered[start : start + length]):
                    yield rest
