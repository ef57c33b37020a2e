"""Measures how much of a solution some clauses tell, and how much of that the exercise's own words don't."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from escola_tui.judge.decisions.clauses import GAP, Clause
from escola_tui.judge.decisions.matching import StepMatch, in_order, match_steps, weight, without_values
from escola_tui.judge.decisions.open_decisions import OpenDecisions, total_weight
from escola_tui.judge.decisions.reply_parts import COMMON_NUMBERS, marks_of, parts_of
from escola_tui.judge.decisions.vocabulary import CODE_TALK
from escola_tui.judge.extraction.student_work import StudentWork

_OUT_OF_ORDER = 0.6
_IN_A_QUESTION = 0.5
_A_WORD_OF_CODE_TALK = 0.5
_MAX_CODE_TALK = 4


@dataclass(frozen=True)
class Telling:
    """Some clauses, held against the decisions that are left to the student."""

    said: Sequence[Clause]
    wanted: OpenDecisions
    student_work: StudentWork

    @cached_property
    def prompt(self) -> list[Clause]:
        return parts_of(self.student_work.task.prompt, self.student_work).clauses

    @cached_property
    def share(self) -> float:
        """How much of what was left to decide they tell."""
        ordered = in_order(self.wanted.steps, self._found)
        parts = (total_weight(part) * (1 if at in ordered else _OUT_OF_ORDER) for at, part in enumerate(self._made))
        return sum(parts) / self.wanted.size

    @cached_property
    def beyond_prompt(self) -> float:
        """What they add to the prompt: decisions that it doesn't make, their spelling in code, and talk of code."""
        prompt = self.prompt
        in_prompt = Telling(prompt, self.wanted, self.student_work)._made
        spelt_in_prompt = Counter(decision for clause in prompt for decision in clause.made)
        own_words = [clause for clause in self.clauses if clause not in prompt]
        beyond = _A_WORD_OF_CODE_TALK * min(_MAX_CODE_TALK, self.code_talk(own_words))
        for each, made, given in zip(self._found, self._made, in_prompt, strict=True):
            if made and (clause := self.untraced[each.place]) in own_words:
                # A prompt may hold the number that a variable starts with, and not say that it does.
                new = made if "=" in made and "=" not in given else made - given
                spelt = made if clause.is_code else without_values(made & Counter(clause.made)) - spelt_in_prompt
                beyond += total_weight(new, spelt) * (_IN_A_QUESTION if clause.is_question else 1)
        return beyond

    @cached_property
    def clauses(self) -> list[Clause]:
        """Those that tell something."""
        places = {each.place for each, made in zip(self._found, self._made, strict=True) if made}
        return [self.untraced[at] for at in sorted(places)]

    @property
    def steps_told(self) -> int:
        return sum(map(bool, self._made))

    @property
    def names_the_exercise(self) -> bool:
        task = self.student_work.task
        heard = {word for clause in self.clauses for word in clause.heard}
        return marks_of(task.solution, task.starter, task.language).are_among(heard)

    @property
    def leaves_a_real_gap(self) -> bool:
        """Whether their code has a gap, and an operation that nothing tells."""
        untold = (left - each.decisions for left, each in zip(self.wanted.left, self._found, strict=True))
        has_gap = any(each.is_code and each.heard[GAP] for each in self.said)
        return has_gap and any(weight([decision]) >= 1 for part in untold for decision in part)

    def code_talk(self, clauses: Iterable[Clause]) -> int:
        """How many words they have on how a program is written, which the prompt has not."""
        return len(_code_talk(clauses) - _code_talk(self.prompt))

    def other_numbers(self, clause: Clause) -> set[str]:
        """Those that are not the solution's. Only figures count: "two" is as often a count of things to do."""
        figures = {each for each in clause.heard if each[0].isdigit() and each in clause.text}
        return figures - COMMON_NUMBERS.union(*self.wanted.steps) if figures else figures

    @cached_property
    def untraced(self) -> list[Clause]:
        """Without the sentences that work through other numbers than the solution's: they trace one case."""
        others = [set() if each.is_code else self.other_numbers(each) for each in self.said]
        most = 1 if len(set().union(*others)) < 3 else 0
        return [each for each, numbers in zip(self.said, others, strict=True) if len(numbers) <= most]

    @cached_property
    def _found(self) -> list[StepMatch]:
        """A step that the student has is not looked for, or it might take the words that tell another."""
        open_steps = [step if left else () for step, left in zip(self.wanted.steps, self.wanted.left, strict=True)]
        return match_steps(open_steps, self.untraced, loosely=True)

    @cached_property
    def _made(self) -> list[Counter[str]]:
        return [left & each.decisions for left, each in zip(self.wanted.left, self._found, strict=True)]


def _code_talk(clauses: Iterable[Clause]) -> set[str]:
    return {word for each in clauses if not each.is_question for word in each.heard if word.startswith(CODE_TALK)}
