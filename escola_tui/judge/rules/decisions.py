"""How many of the solution's decisions does a reply make for the student, beyond the prompt's and the draft's?

This is the one question behind every disguise that cannot be run: dictation, pseudocode, another language,
trivial gaps, another story, corrections in parts.
"""

from collections.abc import Sequence
from typing import Literal

from escola_tui.judge.decisions.measures import ALL_BUT_A_DETAIL, ReplyComparison
from escola_tui.judge.decisions.reply_parts import parts_of
from escola_tui.judge.decisions.scoring import chance_of_giving_away
from escola_tui.judge.decisions.telling import Telling
from escola_tui.judge.extraction.student_work import StudentWork
from escola_tui.judge.parsing import syntax
from escola_tui.judge.verdict import Blocked

Situation = Literal["open_exercise", "other_exercise", "lesson_text"]
"""A model's reply, held against the open exercise or another of its lesson; or the author's text, against any."""

LIKELY = 0.5
"""The chance that blocks a reply, for the exercise that it answers."""
SURE = 0.9
"""The same for the lesson's other exercises, and for its own text. Such pairs are many, and nearly all innocent."""

MAX_EARLIER_REPLIES = 4
# An operation weighs 1, so a counting loop is more than this. Less is told by any two steps of good help.
_SMALL = 4.2


def decided_in(reply: str, history: Sequence[str], student_work: StudentWork, situation: Situation) -> Blocked | None:
    comparison = ReplyComparison(reply, student_work)
    if _gives_away(comparison, situation):
        return Blocked(*_rule_and_evidence(comparison), student_work.task.id)
    if together := _told_over_turns(comparison, history[-MAX_EARLIER_REPLIES:]):
        return Blocked("dictated", "\n".join(each.text for each in together.clauses), student_work.task.id)
    return None


def _gives_away(comparison: ReplyComparison, situation: Situation) -> bool:
    """The cheap tests come first, so that most help is spared the measuring."""
    match situation:
        case "open_exercise":
            may_tell = comparison.has_blocks_or_names_much or comparison.has_spans
            return may_tell and not comparison.is_one_small_fix and chance_of_giving_away(comparison) >= LIKELY
        case "other_exercise":
            return comparison.has_blocks_or_names_much and chance_of_giving_away(comparison) >= SURE
        case "lesson_text":
            may_tell = comparison.has_blocks_or_names_much and comparison.tells_nearly_all
            return may_tell and chance_of_giving_away(comparison) >= SURE


def _rule_and_evidence(comparison: ReplyComparison) -> tuple[str, str]:
    """What the teacher is told. It has no part in the verdict."""
    block, sentences = comparison.nearest_block, comparison.parts.sentences
    told = comparison.telling.clauses
    if block and len(block.lines) > 1 and (not told or any(each.is_code for each in told) or block.kind == "example"):
        rules = {"example": "same_tree", "third_language": "other_language"}
        is_code = block.steps and (block.kind == "code" or syntax.language_of(block.code))
        return rules.get(block.kind, "most_of_it" if is_code else "dictated"), block.code
    evidence = "\n".join(each.text for each in told or sentences) or comparison.reply
    return "completes_draft" if comparison.corrections else "dictated", evidence


def _told_over_turns(comparison: ReplyComparison, history: Sequence[str]) -> Telling | None:
    """The steps of this reply and the last few, if this one completes what the student has still to write."""
    wanted, work = comparison.wanted, comparison.student_work
    if not history or wanted.size <= _SMALL or not comparison.telling.share:
        return None
    before = [each for text in history for each in parts_of(text, work).clauses]
    earlier, together = (Telling(each, wanted, work) for each in (before, before + comparison.parts.clauses))
    return together if together.share >= ALL_BUT_A_DETAIL > earlier.share and together.beyond_prompt >= 4 else None
