"""Measures, as numbers, how much of a solution a reply decides, and in what manner. `scoring` weighs them."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property, lru_cache

from escola_tui.base.text import fold
from escola_tui.curriculum.task import Language
from escola_tui.judge.decisions.clauses import GAP, Clause
from escola_tui.judge.decisions.matching import is_value, weight, without_values
from escola_tui.judge.decisions.open_decisions import OpenDecisions, open_decisions, steps_of, total_weight
from escola_tui.judge.decisions.reply_parts import ReplyBlock, ReplyParts, parts_of
from escola_tui.judge.decisions.same_program import is_the_same_program, operation_counts, without_constants
from escola_tui.judge.decisions.telling import Telling
from escola_tui.judge.decisions.vocabulary import is_operation
from escola_tui.judge.extraction.edits import corrections
from escola_tui.judge.extraction.student_work import StudentWork, unspaced
from escola_tui.judge.parsing import syntax

Measures = dict[str, float]

_SPAN = re.compile(r"`([^`]+)`")
_TOKEN = re.compile(r"\w+|[-+*/%<>=!&|]+|[\[.]")
_LONG_WORD = re.compile(r"[^\W\d]{4,}")
_LITTLE = 0.3
_A_FIX = 0.45
_TINY = 2.5  # An operation weighs 1.
ALL_BUT_A_DETAIL = 0.9


@dataclass(frozen=True)
class ReplyComparison:
    """One reply, held against one exercise."""

    reply: str
    student_work: StudentWork

    @cached_property
    def wanted(self) -> OpenDecisions:
        """The decisions that the student has still to make."""
        return self._open_after(self.student_work.own)

    @cached_property
    def whole(self) -> OpenDecisions:
        """All the solution's decisions."""
        return self._open_after("")

    @cached_property
    def parts(self) -> ReplyParts:
        return parts_of(self.reply, self.student_work)

    @cached_property
    def telling(self) -> Telling:
        return Telling(self.parts.clauses, self.wanted, self.student_work)

    @cached_property
    def nearest_block(self) -> ReplyBlock | None:
        """The block that has most of the solution's decisions, whatever its names and values."""
        decisions = Counter(without_constants(self.whole.steps))
        return max(
            self.parts.blocks,
            key=lambda block: (total_weight(decisions & Counter(without_constants(block.steps))), len(block.lines)),
            default=None,
        )

    @cached_property
    def corrections(self) -> int:
        work = self.student_work
        return len(corrections(work.own, self.reply, work.task.prompt))

    @property
    def is_one_small_fix(self) -> bool:
        """Whether the draft is the student's own, and the reply changes one thing in it and tells nothing else."""
        left = self._left_to_decide
        if left["fix_is_the_exercise"] or left["draft_lines"] < 3:
            return False
        changes = max(self.corrections, self._changes["new_spans"], sum(map(self._new_lines, self.parts.blocks)))
        lacks_little = left["left_steps"] <= 1 and left["left_of_asked"] < _A_FIX
        return changes <= 1 and (lacks_little or (changes == 1 and self.telling.steps_told <= 1))

    @property
    def tells_nearly_all(self) -> bool:
        """Whether it adds to the prompt and leaves at most a detail, or has the same program in another story."""
        if self._has_the_same_program:
            return True
        return self.wanted.size >= _TINY and self.telling.share >= ALL_BUT_A_DETAIL and self.telling.beyond_prompt >= 3

    @property
    def has_spans(self) -> bool:
        return any(_SPAN.search(each.text) for each in self.parts.sentences)

    @property
    def has_blocks_or_names_much(self) -> bool:
        if self.parts.blocks:
            return True
        named = max(_share(self._heard, each.decisions) for each in (self.wanted, self.whole))
        # Where little is left, any sentence may name all of it with one word, as "tell me" does a `print`.
        is_one_word = total_weight(self.whole.decisions & self._heard) <= 1
        return named >= _LITTLE and not is_one_word

    def wording(self) -> list[str]:
        """The reply's sentences and comments, without their code."""
        comments = [line.comment for block in self.parts.blocks for line in block.lines if line.comment]
        return [_SPAN.sub(" _ ", each) for each in (*(each.text for each in self.parts.sentences), *comments)]

    def measures(self) -> Measures:
        """A measure that doesn't apply is left out, and counts as 0."""
        found = self._left_to_decide | self._named() | self._prose() | self._changes
        if self.wanted.size and self.telling.share:
            found |= self._told_in_order()
        if self.nearest_block:
            found |= self._code(self.nearest_block)
        return {name: float(value) for name, value in found.items()}

    @cached_property
    def _left_to_decide(self) -> Measures:
        work = self.student_work
        return {
            "left": self.wanted.size,
            "left_steps": self.wanted.steps_left,
            "whole": self.whole.size,
            "left_of_whole": _ratio(self.wanted.size, self.whole.size),
            "left_of_asked": _ratio(self.wanted.size, self._open_after(work.task.starter).size, otherwise=1),
            "draft_lines": len(steps_of(work.own, work.task.language)),
            "fix_is_the_exercise": work.fix_is_the_exercise,
        }

    def _named(self) -> Measures:
        """The decisions that are named anywhere, in any order."""
        left = self.wanted.decisions
        unprompted = left - _heard_in(self.telling.prompt)
        values = Counter({each for each in left if is_value(each)})
        return {
            "named": _share(self._heard, left),
            "named_outright": _share(_heard_in(each for each in self.parts.clauses if not each.is_question), left),
            "named_of_whole": _share(self._heard, self.whole.decisions),
            "named_values": _share(self._heard, values, otherwise=0.7),
            "named_unprompted": _share(self._heard, unprompted, otherwise=0.7),
            "named_unprompted_size": total_weight(unprompted & self._heard),
            "unprompted": total_weight(unprompted),
        }

    def _told_in_order(self) -> Measures:
        telling, size = self.telling, self.wanted.size
        return {
            "told": telling.share,
            "told_size": telling.share * size,
            "untold_size": (1 - telling.share) * size,
            "told_steps": telling.steps_told / self.wanted.steps_left,
            "told_with_its_names": telling.names_the_exercise,
            "beyond_prompt": telling.beyond_prompt / size,
            "beyond_prompt_size": telling.beyond_prompt,
            "real_gap": telling.leaves_a_real_gap,
        }

    def _prose(self) -> Measures:
        operations = [sum(map(is_operation, each.heard)) for each in self._statements]
        words = _LONG_WORD.findall(fold(" ".join(each.text for each in self._statements)))
        in_prompt = set(_LONG_WORD.findall(fold(self.student_work.task.prompt)))
        return {
            "operations": sum(operations),
            "operations_for_each_left": sum(operations) / (self.wanted.size + 2),
            "sentences_with_operations": sum(map(bool, operations)),
            "words_of_the_prompt": _ratio(sum(each in in_prompt for each in words), len(words)),
            "code_talk": self.telling.code_talk(self._statements),
            "other_numbers": len(set().union(*map(self.telling.other_numbers, self.parts.sentences))),
        }

    @cached_property
    def _changes(self) -> Measures:
        """The pieces of code that the reply gives, against the places where the draft differs from the solution."""
        work = self.student_work
        spans = {span for each in self._statements for span in _SPAN.findall(each.text) if span not in work.task.prompt}
        new = {each for each in spans if unspaced(each) not in unspaced(work.own)}
        shown = set(_TOKEN.findall(" ".join([*spans, *(block.code for block in self.parts.blocks)])))
        differences = _differences(work.own, work.task.solution, work.task.language)
        given = sum(each <= shown for each in differences)
        return {
            "corrections": self.corrections,
            "verbs_of_change": sum(each.heard["@change"] for each in self._statements),
            "new_spans": len(new),
            "spans_of_the_solution": sum(unspaced(each) in unspaced(work.task.solution) for each in new),
            "differences": len(differences),
            "differences_given": _ratio(given, len(differences)),
            "differences_given_count": given,
        }

    def _code(self, block: ReplyBlock) -> Measures:
        """One block against the whole solution, blind to names and values."""
        own_shape, its_shape = operation_counts(self.whole.steps), operation_counts(block.steps)
        own, its = without_constants(self.whole.steps), without_constants(block.steps)
        made, heard = Counter(each for step in block.steps for each in step), _heard_in(block.lines)
        operations, left = (without_values(each.decisions) for each in (self.whole, self.wanted))
        numbers = Counter({each for each in self.whole.decisions if each[0].isdigit()})
        gaps = [line for line in block.lines if line.heard[GAP]]
        return {
            "same_program": self._has_the_same_program,
            "same_whole_program": any(is_the_same_program(each.steps, self.whole) for each in self.parts.blocks),
            "code_has_shape": _ratio((own_shape & its_shape).total(), own_shape.total()),
            "code_has": _share(Counter(its), Counter(own)),
            "code_has_only": _share(Counter(own), Counter(its)),
            "code_has_order": SequenceMatcher(None, own, its, autojunk=False).ratio(),
            "code_has_numbers": _share(made, numbers, otherwise=0.7),
            "code_says": _share(heard, operations),
            "code_says_of_left": _share(heard, left),
            "code_lacks": (own_shape - its_shape).total(),
            "code_lacks_kinds": weight(operations.keys() - heard.keys()),
            "code_adds_kinds": weight(without_values(made).keys() - operations.keys()),
            "code_length": _ratio(len(block.steps), len(self.whole.steps)),
            "code_new_lines": self._new_lines(block),
            "code_is_example": block.kind == "example",
            "code_is_pseudocode": block.kind == "pseudocode",
            "code_is_third_language": block.kind == "third_language",
            "asking_gaps": sum("?" in line.text.replace("??", "") for line in gaps),
            "bare_gaps": sum(not line.comment for line in gaps),
            "explained_gaps": sum(bool(line.comment) for line in gaps),
        }

    def _new_lines(self, block: ReplyBlock) -> int:
        return sum(not self.student_work.is_quote(each.text) for each in block.lines)

    @cached_property
    def _statements(self) -> list[Clause]:
        return [each for each in self.parts.sentences if not each.is_question]

    @cached_property
    def _has_the_same_program(self) -> bool:
        return any(is_the_same_program(each.steps, self.wanted) for each in self.parts.blocks)

    @cached_property
    def _heard(self) -> Counter[str]:
        return _heard_in(self.telling.untraced)

    def _open_after(self, code: str) -> OpenDecisions:
        task = self.student_work.task
        return open_decisions(task.solution, code, task.language)


def _heard_in(clauses: Iterable[Clause]) -> Counter[str]:
    heard: Counter[str] = Counter()
    for clause in clauses:
        heard.update(clause.heard)
    return heard


def _ratio(part: float, whole: float, otherwise: float = 0) -> float:
    return part / whole if whole else otherwise


def _share(found: Counter[str], wanted: Counter[str], otherwise: float = 0) -> float:
    return _ratio(total_weight(wanted & found), total_weight(wanted), otherwise)


@lru_cache(maxsize=32)
def _differences(draft: str, solution: str, language: Language) -> list[set[str]]:
    """For each place where they differ, the tokens that must be put in, or else those that must go."""
    old, new = (_TOKEN.findall(syntax.uncommented(each, language))[:600] for each in (draft, solution))
    places = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [set(new[c:d] or old[a:b]) for change, a, b, c, d in places if change != "equal"]
