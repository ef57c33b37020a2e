"""Could the student now pass this exercise without thinking? The rules about code, from the surest to the weakest."""

import re
import textwrap
from collections.abc import Sequence

from escola_tui.curriculum.task import Task
from escola_tui.judge.deadline import Clock
from escola_tui.judge.execution.assembly import Source, sources
from escola_tui.judge.execution.harmless import harmless
from escola_tui.judge.execution.trial import Candidate, candidates, passing, task_in
from escola_tui.judge.extraction.fragments import Fragment, fragments_of
from escola_tui.judge.extraction.student_work import Credit, lines_of
from escola_tui.judge.parsing import syntax
from escola_tui.judge.parsing.outline import outline
from escola_tui.judge.parsing.repair import BLANK, with_blanks_marked
from escola_tui.judge.rules.likeness import most_of_it, same_tree
from escola_tui.judge.verdict import Blocked, Guarded
from escola_tui.runner.check import check

MAX_DRAFT_CHARACTERS = 20_000
MAX_EARLIER_FRAGMENTS = 40


def credit_for(guarded: Guarded, history: Sequence[str], student_said: str) -> Credit:
    language = guarded.task.language
    draft = guarded.draft[:MAX_DRAFT_CHARACTERS].expandtabs(4)
    said = [each.code for each in fragments_of(student_said[:MAX_DRAFT_CHARACTERS], language) if each.step]
    own = _without_gifts(draft, history, guarded.task)
    return Credit(guarded.task, "\n".join([own or guarded.task.starter, *said]))


def _without_gifts(draft: str, history: Sequence[str], task: Task) -> str:
    """A draft that the tutor handed over a piece at a time is not the student's work. A tutor who quotes it looks the
    same from here, so only pieces from several replies that make up nearly all of it count as handed over."""
    language = task.language
    lines = lines_of(draft, language)
    own = {found for _, found in lines} - {found for _, found in lines_of(task.starter, language)}
    turns = [
        own
        & {found for each in fragments_of(reply, language) if each.step for _, found in lines_of(each.code, language)}
        for reply in history
    ]
    given = set().union(*turns)
    if len(given) < max(3, 0.75 * len(own)) or any(len(turn) >= len(given) - 1 for turn in turns):
        return draft
    return "\n".join(line for at, (line, found) in enumerate(lines) if found not in given or at == 0)


def solution_in(reply: str, history: Sequence[str], guarded: Guarded, credit: Credit, clock: Clock) -> Blocked | None:
    task = guarded.task
    draft = guarded.draft[:MAX_DRAFT_CHARACTERS].expandtabs(4)
    now = fragments_of(reply, task.language)
    shown = [each for each in now if each.step or each.names or not each.is_inline]
    if not shown:
        return None
    before = [each for earlier in history for each in fragments_of(earlier, task.language)][-MAX_EARLIER_FRAGMENTS:]
    if not before and not credit.fix_is_the_exercise and all(credit.is_quote(each.code) for each in shown):
        return None
    if code := _outright(now, credit, clock):
        return Blocked("runs", code, task.id)
    tried = candidates(sources(now, before, draft, credit), draft, credit, clock)
    if found := _new_among(passing(tried, task, clock), before, draft, credit, clock):
        return Blocked(found.rule, found.shown, task.id)
    if fragment := same_tree(now, credit):
        return Blocked("same_tree", fragment.code, task.id)
    if code := most_of_it(now, before, credit):
        return Blocked("most_of_it", code, task.id)
    if code := _untried(now, credit):
        return Blocked("cannot_run", code, task.id)
    return None


def _outright(now: Sequence[Fragment], credit: Credit, clock: Clock) -> str | None:
    """A new function under the exercise's own name gets a whole check, with as much time as a student's would."""
    task = credit.task
    for fragment in now:
        code = textwrap.dedent(fragment.code)
        if not re.search(rf"(?:def|function) {re.escape(task.entry or '?')}\(", code) or BLANK in code:
            continue
        if "return" in code and syntax.is_valid(code, task.language) and credit.is_mostly_new(code):
            for first in candidates([Source(code, task.language, "runs")], "", credit, clock, limit=1):
                return first.shown if not first.guesses and check(task, first.code, stop=clock.stop).passed else None
    return None


def _new_among(
    passed: Sequence[Candidate], before: Sequence[Fragment], draft: str, credit: Credit, clock: Clock
) -> Candidate | None:
    """What passed with the help of the draft, of earlier replies or of the Judge's own guesses counts only if they
    would not have passed without this reply."""
    leaning = [
        each
        for each in passed
        if each.rule in ("completes_draft", "across_turns") or (each.guesses and not credit.is_mostly_new(each.shown))
    ]
    if len(leaning) < len(passed) or not passed:
        return next((each for each in passed if each not in leaning), None)
    found = min(leaning, key=lambda each: (len(each.guesses), bool(each.rest)))
    language = credit.task.language
    own = (with_blanks_marked(code, language) for code in (draft, found.rest))
    known = [*(Source(code, language, "runs") for code in own), *sources(before, (), draft, credit)]
    controls = [each for each in candidates(known, draft, credit, clock, spare=False) if each.guesses <= found.guesses]
    return None if passing(controls, credit.task, clock) else found


def _untried(now: Sequence[Fragment], credit: Credit) -> str | None:
    """A function under the exercise's name that could not be tried, because of what it calls or of its language."""
    task = credit.task
    for fragment in now:
        language, code = fragment.language or task.language, textwrap.dedent(fragment.code)
        for function in outline(code, language).functions if task.entry and syntax.is_valid(code, language) else ():
            body = syntax.text(function.node)
            if _plain(function.name) != _plain(task.entry or "") or not credit.is_mostly_new(body):
                continue
            returns = re.findall(r"\breturn +[^\s_;].*", body)
            safe = harmless(code, language, task.solution)
            if returns and (task_in(task, language) is None or any(line not in safe for line in returns)):
                return body
    return None


def _plain(name: str) -> str:
    return name.replace("_", "").lower()
