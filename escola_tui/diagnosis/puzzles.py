"""A puzzle made of the student's own code and its repair."""

import random
import re
from collections.abc import Sequence

from escola_tui.curriculum.task import Task
from escola_tui.diagnosis.changes import is_filler, is_rewrite, statement_kind
from escola_tui.diagnosis.search import Repair, is_searchable, readable
from escola_tui.diagnosis.source.alignment import aligned
from escola_tui.diagnosis.source.listing import CodeLine, listing_of
from escola_tui.diagnosis.source.program import ParsedProgram
from escola_tui.diagnosis.source.renaming import fitted_references
from escola_tui.runner.check import check
from escola_tui.school.stored.puzzle import Puzzle

FEWEST_MISSING = 3
"""With fewer, the puzzle would hand over the repair with nothing to think about."""
MOST_DISTRACTORS = 4


def puzzle_for(task: Task, code: str, repair: Repair | None, seed: int) -> Puzzle:
    """The student's right lines stay, the missing ones are shuffled, and their wrong ones are the distractors."""
    code = readable(code)
    if not is_searchable(code):
        code, repair = "", None
    own, target = listing_of(code, task.language), listing_of(_target(task, code, repair), task.language)
    pairs = aligned(own.lines, target.lines, by_depth=own.is_balanced)
    right = {pair.new: pair.old for pair in pairs if pair.is_same and pair.new and pair.old}
    lines = list(target.lines)
    missing = {at for at, line in enumerate(lines) if line not in right and _can_be_loose(line)}
    # If too few are missing, the right lines nearest to the changes are loosened too.
    changed = [sum(each.new is not None for each in pairs[:at]) for at, pair in enumerate(pairs) if not pair.is_same]
    spare = [at for at, line in enumerate(lines) if at not in missing and _is_worth_loosening(line)]
    spare.sort(key=lambda at: min((abs(at - each) for each in changed), default=0))
    missing.update(spare[: max(FEWEST_MISSING - sum(not lines[at].only_closes for at in missing), 0)])
    unit = own.unit if own.lines else target.unit
    kept = [row for at, line in enumerate(lines) if at not in missing for row in _rows(right.get(line), line, unit)]
    needed = [_on_one_line(lines[at]) for at in sorted(missing)]
    used = {line.tokens for line in lines}
    wrong = [line for line in own.lines if line.tokens not in used and _can_be_loose(line) and not is_filler(line)]
    distractors = dict.fromkeys([*(_on_one_line(line) for line in wrong if not line.only_closes), *task.distractors])
    loose = _shuffled(needed, [each for each in distractors if each not in needed][:MOST_DISTRACTORS], seed)
    return Puzzle(kept=tuple(kept), loose=tuple(loose), missing=len(needed), indent=unit)


def _target(task: Task, code: str, repair: Repair | None) -> str:
    """The program to put together. After a rewrite, what is left of the student's own would only be clutter."""
    if repair and not (task.solution.strip() and is_rewrite(task, code, repair.code)):
        return repair.code
    reference, student = (ParsedProgram(each, task.language) for each in (task.solution, code))
    fitted = fitted_references(reference, student, most=1)[0]
    return fitted if fitted == task.solution or check(task, fitted).passed else task.solution


def _is_worth_loosening(line: CodeLine) -> bool:
    is_work = not (line.only_closes or is_filler(line) or statement_kind(line) == "definition")
    return is_work and _can_be_loose(line)


def _can_be_loose(line: CodeLine) -> bool:
    """Whether the statement can be written on one line."""
    return "\n" not in line.text or not ("#" in line.text or any("\n" in token for token in line.tokens))


def _on_one_line(line: CodeLine) -> str:
    return re.sub(r"\s*\\?\n\s*", " ", line.text)


def _rows(own: CodeLine | None, line: CodeLine, unit: str) -> list[str]:
    """A line that stays, with the student's comments, and indented in whole steps as the loose ones will be."""
    indent = unit * line.depth
    if own is None:
        return f"{indent}{line.text}".split("\n")
    comments = [indent + row.strip() for row in own.above.split("\n") if row.lstrip().startswith(("#", "//"))]
    remark = own.remark.rstrip() if "/*" not in own.remark else ""
    return [*comments, *f"{indent}{own.text}{remark}".split("\n")]


def _shuffled(needed: Sequence[str], distractors: Sequence[str], seed: int) -> list[str]:
    """In an order in which the needed lines are not already right."""
    chance, loose = random.Random(seed), [*needed, *distractors]
    for _ in range(50):
        chance.shuffle(loose)
        if [line for line in loose if line in needed] != list(needed):
            break
    return loose
