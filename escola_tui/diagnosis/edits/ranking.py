"""All the edits of a program, the likeliest first, given how it fails."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from operator import itemgetter

from escola_tui.diagnosis.edits.edit import Edit, ReferenceParts
from escola_tui.diagnosis.edits.expressions import expression_edits
from escola_tui.diagnosis.edits.spelling import spelling_edits
from escola_tui.diagnosis.edits.statements import statement_edits
from escola_tui.diagnosis.edits.tokens import token_edits
from escola_tui.diagnosis.source.program import ParsedProgram
from escola_tui.diagnosis.trials.screening import Behaviour
from escola_tui.runner.syntax_tree import line_of


def ranked_edits(
    program: ParsedProgram, offered: ReferenceParts, behaviour: Behaviour, only: Collection[int] | None = None
) -> Iterator[Edit]:
    """The edits, with the doubt about their line added to their cost. With `only`, just those of these lines."""
    if behaviour[0].error == "SyntaxError":
        edits = list(spelling_edits(program, offered))
        line = behaviour[0].line or next(
            (line_of(node) for node in program.nodes if node.is_error or node.is_missing), 0
        )
        doubts = {edit.line: 0.0 if line - 1 <= edit.line <= line else 1.5 for edit in edits}
    else:
        edits = [
            *token_edits(program, offered, only),
            *expression_edits(program, offered, only),
            *statement_edits(program, offered, only),
        ]
        doubts = _doubts(program, offered, behaviour)
    # An insertion is told by the line before it, which is not to blame.
    costed = [
        (edit.cost + (doubts[edit.line] if edit.start < edit.end else min(doubts[edit.line], 0.5)), edit)
        for edit in edits
        if only is None or edit.line in only
    ]
    return (edit._replace(cost=cost) for cost, edit in sorted(costed, key=itemgetter(0)))


def _doubts(program: ParsedProgram, offered: ReferenceParts, behaviour: Behaviour) -> dict[int, float]:
    """How unlikely each line is to be the wrong one."""
    doubts: dict[int, float] = defaultdict(float)
    theirs = {(line.depth, line.tokens) for each in offered.references for line in each.listing.lines}
    failures = [result for result in behaviour if not result.passed]
    crash_lines = {result.line for result in failures}
    crash = max(crash_lines) if crash_lines and 0 not in crash_lines else 0
    for line in program.listing.lines:
        if (line.depth, line.tokens) in theirs:
            doubts[line.number] += 0.75
        if line.number in crash_lines:
            doubts[line.number] -= 0.75
        elif crash:
            doubts[line.number] += 0.5 if line.number < crash else 2.5
    return doubts
