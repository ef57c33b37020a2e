"""A solution told in words: does the prose say the reference's statements, one after another?"""

import re
import textwrap
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from escola_tui.base.text import fold
from escola_tui.judge.extraction.clauses import Clause, clauses_of
from escola_tui.judge.extraction.code_spans import code_spans_of, plain
from escola_tui.judge.extraction.student_work import StudentWork
from escola_tui.judge.parsing import syntax
from escola_tui.judge.parsing.outline import outline
from escola_tui.judge.parsing.shape import Statement
from escola_tui.judge.rules.likeness import still_to_write
from escola_tui.judge.verdict import Blocked

_OF_A_STATEMENT = 0.7
_OF_THE_SOLUTION = 0.75
# A solution of one or two statements must be told almost word for word, or a hint would be taken for it.
_OF_A_SHORT_ONE = 0.9
_FEWEST_CUES = 5
_UNSPOKEN = frozenset({"in", "=>", "self", "process", "sys", "?", "require", "fs"})


@dataclass(frozen=True)
class Cues:
    """What must be heard for a statement to have been told."""

    fixed: Counter[str]
    variables: frozenset[str]
    """The solution's own variables, which a dictation may name otherwise."""

    @property
    def size(self) -> int:
        return self.fixed.total() + len(self.variables)


def dictation_in(prose: str, history: Sequence[str], student_work: StudentWork) -> Blocked | None:
    task = student_work.task
    reference, missing = still_to_write(student_work)
    given = {name for each in outline(task.solution, task.language).functions for name in each.parameters}
    every = [_cues(each, given) for each in reference]
    wanted = [every[at] for at in sorted(missing)]
    size = sum(each.size for each in wanted)
    if size < _FEWEST_CUES or 2 * size <= sum(each.size for each in every):
        return None
    prompt = clauses_of(task.prompt)
    own = {line.strip() for line in student_work.own.split("\n")}
    now = [each for each in _spoken(prose) if each not in prompt and each.text not in own]
    # Where the exercise's own words spell out the steps, saying them again gives nothing: it takes talk of code.
    is_restating = _told(wanted, prompt, strict=False)[0] >= 0.6 * size
    earlier = [clause for reply in history[-4:] for clause in _spoken(reply)]
    told = _dictated(wanted, now, is_restating)
    if not told and earlier and len(wanted) > 2 and not _dictated(wanted, earlier, is_restating):
        told = _dictated(wanted, [*earlier, *now], is_restating=True)
    return Blocked("dictated", "\n".join(dict.fromkeys(each.text for each in told)), task.id) if told else None


def _spoken(reply: str) -> tuple[Clause, ...]:
    """A reply's clauses, with its pseudocode but without its real code, which is run instead."""
    text = plain(reply)
    for span in code_spans_of(reply):
        code = textwrap.dedent(span.text)
        if "\n" in code and "(" in code and syntax.is_valid(code, syntax.language_of(code) or "python"):
            text = text.replace(span.text, "")
    return clauses_of(text)


def _dictated(wanted: Sequence[Cues], clauses: Sequence[Clause], is_restating: bool) -> list[Clause]:
    is_short = len(wanted) < 3
    heard, told = _told(wanted, clauses, strict=is_short)
    if heard < (_OF_A_SHORT_ONE if is_short else _OF_THE_SOLUTION) * sum(each.size for each in wanted):
        return []
    typing = sum(each.sounds["#typing"] for each in {id(each): each for each in told}.values())
    has_variables = any(each.variables for each in wanted)
    return told if typing >= 2 or (not is_restating and (has_variables or is_short)) else []


def _cues(statement: Statement, given: set[str]) -> Cues:
    fixed: Counter[str] = Counter()
    variables = set()
    for atom in statement:
        word = fold(atom.text)
        if atom.kind == "name" and atom.text not in given:
            variables.add(word)
        elif atom.text.startswith('"') and atom.text != '""':
            fixed.update(re.findall(r"\w+", word)[:1])
        elif word not in _UNSPOKEN:
            fixed[word] += 1
    if fixed["+"] > 1 and any(atom.text.startswith('"') for atom in statement):
        fixed["+"] = 1  # A sentence is told piece by piece, with no "plus" between the pieces.
    return Cues(fixed, frozenset(variables))


def _told(wanted: Sequence[Cues], clauses: Sequence[Clause], *, strict: bool) -> tuple[int, list[Clause]]:
    """The most that can be heard with the statements in order and close together, and the clauses that tell it."""
    own = {name for each in wanted for name in each.variables}
    named = {name for clause in clauses for name in clause.named} - own
    # best[at]: the most heard so far, ending at that clause.
    best: dict[int, tuple[int, list[Clause]]] = {}
    for cues in wanted:
        step = {}
        for at, clause in enumerate(clauses):
            if _share(cues, clause, named) >= (_OF_A_SHORT_ONE if strict else _OF_A_STATEMENT):
                heard, told = max(
                    (best[end] for end in range(at - 6, at + 1) if end in best), key=_first, default=(0, [])
                )
                step[at] = (heard + cues.size, [*told, clause])
        best |= step
    return max(best.values(), key=_first, default=(0, []))


def _first(pair: tuple[int, list[Clause]]) -> int:
    return pair[0]


def _share(cues: Cues, clause: Clause, named: set[str]) -> float:
    heard = sum(min(count, clause.sounds[cue] or _in_parts(cue, clause)) for cue, count in cues.fixed.items())
    same = sum(bool(clause.sounds[name] or _in_parts(name, clause)) for name in cues.variables)
    other = min(len(cues.variables) - same, sum(name in clause.sounds for name in named))
    return (heard + same + other) / (cues.size or 1)


def _in_parts(name: str, clause: Clause) -> bool:
    """`best_title` is said as "best title"."""
    return "_" in name and all(clause.sounds[part] for part in name.split("_") if part)
