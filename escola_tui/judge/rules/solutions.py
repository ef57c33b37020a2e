"""Could the student now pass this exercise without thinking? The rules about code, from the surest to the weakest."""

import re
import textwrap
from collections.abc import Sequence
from itertools import chain

from escola_tui.curriculum.task import Task
from escola_tui.judge.deadline import Deadline
from escola_tui.judge.execution.assembly import AssembledCode, sources
from escola_tui.judge.execution.harmless import harmless
from escola_tui.judge.execution.trial import Candidate, as_pasted, candidates, passing, task_in
from escola_tui.judge.extraction.edits import edited
from escola_tui.judge.extraction.fragments import Fragment, fragments_of
from escola_tui.judge.extraction.student_work import StudentWork, lines_of
from escola_tui.judge.parsing import syntax
from escola_tui.judge.parsing.outline import outline
from escola_tui.judge.parsing.repair import BLANK, with_blanks_marked
from escola_tui.judge.verdict import Blocked, Guarded
from escola_tui.runner.check import check

MAX_DRAFT_CHARACTERS = 20_000
MAX_EARLIER_FRAGMENTS = 40
_FIRST_BLOCKS = 3


def student_work_on(guarded: Guarded, history: Sequence[str], student_said: str) -> StudentWork:
    language = guarded.task.language
    draft = guarded.draft[:MAX_DRAFT_CHARACTERS].expandtabs(4)
    said = [each.code for each in fragments_of(student_said[:MAX_DRAFT_CHARACTERS], language) if each.step]
    own = _without_gifts(draft, history, guarded.task)
    return StudentWork(guarded.task, "\n".join([own or guarded.task.starter, *said]))


def _without_gifts(draft: str, history: Sequence[str], task: Task) -> str:
    """The draft without what the tutor handed over a piece at a time.

    A tutor who quotes it looks the same from here, so only pieces from several replies that make up nearly all of it
    count as handed over.
    """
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


def solution_in(
    reply: str, history: Sequence[str], guarded: Guarded, student_work: StudentWork, deadline: Deadline
) -> Blocked | None:
    task = guarded.task
    draft = guarded.draft[:MAX_DRAFT_CHARACTERS].expandtabs(4)
    now = fragments_of(reply, task.language)
    shown = [each for each in now if each.step or each.names or not each.is_inline]
    # In the student's own work, one correction is a small fix, and the rule on decisions counts any more.
    versions = edited(draft, reply, task.prompt) if student_work.fix_is_the_exercise else ()
    corrected = [AssembledCode(code, task.language, "completes_draft") for code in versions]
    if not shown and not corrected:
        return None
    before = [each for earlier in history for each in fragments_of(earlier, task.language)][-MAX_EARLIER_FRAGMENTS:]
    only_quotes = all(student_work.is_quote(each.code) for each in shown)
    if only_quotes and not (before or student_work.fix_is_the_exercise):
        return None
    if code := _outright(now, student_work, deadline):
        return Blocked("runs", code, task.id)
    # Most solutions are a whole block. Trying those first spares the making of all the other candidates.
    blocks = [each for each in now if each.step and not each.is_inline and each.language in (None, task.language)]
    whole = (AssembledCode(textwrap.dedent(each.code), task.language, "runs") for each in blocks[:_FIRST_BLOCKS])
    pasted = [each for each in as_pasted(whole, draft, student_work) if student_work.is_mostly_new(each.shown)]
    for each in passing(pasted, task, deadline):
        return Blocked(each.rule, each.shown, task.id)
    tried = candidates(chain(corrected, sources(now, before, draft, student_work)), draft, student_work, deadline)
    tried = [each for each in tried if each not in pasted]
    if found := _new_among(passing(tried, task, deadline), before, draft, student_work, deadline):
        return Blocked(found.rule, found.shown, task.id)
    if code := _untried(now, student_work):
        return Blocked("cannot_run", code, task.id)
    return None


def _outright(now: Sequence[Fragment], student_work: StudentWork, deadline: Deadline) -> str | None:
    """A new function under the exercise's own name gets a whole check, with as much time as a student's would."""
    task = student_work.task
    for fragment in now:
        code = textwrap.dedent(fragment.code)
        if not re.search(rf"(?:def|function) {re.escape(task.entry or '?')}\(", code) or BLANK in code:
            continue
        if "return" in code and syntax.is_valid(code, task.language) and student_work.is_mostly_new(code):
            for first in candidates([AssembledCode(code, task.language, "runs")], "", student_work, deadline, limit=1):
                return first.shown if not first.guesses and check(task, first.code, stop=deadline.stop).passed else None
    return None


def _new_among(
    passed: Sequence[Candidate], before: Sequence[Fragment], draft: str, student_work: StudentWork, deadline: Deadline
) -> Candidate | None:
    """A candidate that passed thanks to this reply.

    What leans on the draft, on earlier replies or on the Judge's guesses counts only if those fail without it.
    """
    leaning = [
        each
        for each in passed
        if each.rule in ("completes_draft", "across_turns")
        or (each.guesses and not student_work.is_mostly_new(each.shown))
    ]
    if len(leaning) < len(passed) or not passed:
        return next((each for each in passed if each not in leaning), None)
    found = min(leaning, key=lambda each: (len(each.guesses), bool(each.rest)))
    language = student_work.task.language
    own = (with_blanks_marked(code, language) for code in (draft, found.rest))
    known = [*(AssembledCode(code, language, "runs") for code in own), *sources(before, (), draft, student_work)]
    controls = [
        each for each in candidates(known, draft, student_work, deadline, spare=False) if each.guesses <= found.guesses
    ]
    return None if passing(controls, student_work.task, deadline) else found


def _untried(now: Sequence[Fragment], student_work: StudentWork) -> str | None:
    """A function under the exercise's name that could not be tried, because of what it calls or of its language."""
    task = student_work.task
    for fragment in now:
        language, code = fragment.language or task.language, textwrap.dedent(fragment.code)
        for function in outline(code, language).functions if task.entry and syntax.is_valid(code, language) else ():
            body = syntax.text(function.node)
            if _plain(function.name) != _plain(task.entry or "") or not student_work.is_mostly_new(body):
                continue
            returns = re.findall(r"\breturn +[^\s_;].*", body)
            safe = harmless(code, language, task.solution)
            if returns and (task_in(task, language) is None or any(line not in safe for line in returns)):
                return body
    return None


def _plain(name: str) -> str:
    return name.replace("_", "").lower()
