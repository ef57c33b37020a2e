"""The decisions of a solution, and which of them the student has still to make."""

from collections import Counter
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property, lru_cache

from escola_tui.curriculum.task import Language
from escola_tui.judge.decisions.clauses import Clause
from escola_tui.judge.decisions.matching import Step, match_steps, weight
from escola_tui.judge.decisions.sections import code_clauses
from escola_tui.judge.parsing import syntax


@dataclass(frozen=True)
class OpenDecisions:
    """A solution's steps, each with those of its decisions that some code of the student's lacks."""

    steps: tuple[Step, ...]
    left: tuple[Counter[str], ...]

    @cached_property
    def decisions(self) -> Counter[str]:
        return Counter(each for part in self.left for each in part.elements())

    @cached_property
    def size(self) -> float:
        return total_weight(*self.left)

    @property
    def steps_left(self) -> int:
        return sum(map(bool, self.left))


def total_weight(*decisions: Counter[str]) -> float:
    return sum(weight(each.elements()) for each in decisions)


@lru_cache(maxsize=64)
def steps_of(code: str, language: Language) -> tuple[Step, ...]:
    return tuple(tuple(each.made) for each in code_clauses(syntax.uncommented(code, language)) if each.made)


@lru_cache(maxsize=64)
def open_decisions(solution: str, own: str, language: Language) -> OpenDecisions:
    steps = steps_of(solution, language)
    written = steps_of(own, language)
    # The same lines in the same order come first, or a line might be taken for a part of a longer one.
    left = [Counter(step) for step in steps]
    unmatched = list(written)
    for block in SequenceMatcher(None, steps, written, autojunk=False).get_matching_blocks():
        for at in range(block.a, block.a + block.size):
            left[at].clear()
            unmatched.remove(steps[at])
    rest = [at for at, each in enumerate(left) if each]
    clauses = [Clause("", list(step), Counter(step)) for step in unmatched]
    for at, found in zip(rest, match_steps([steps[at] for at in rest], clauses, loosely=False), strict=True):
        left[at] -= found.decisions
    return OpenDecisions(steps, tuple(left))
