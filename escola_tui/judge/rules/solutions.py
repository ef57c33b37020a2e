"""Could the student now pass this exercise without thinking? The rules about code, from the surest to the weakest."""

import re
import textwrap
from collections.abc import Sequence
from itertools import chain

from escola_tui.curriculum.task import Task
from escola_tui.judge.deadline import Deadline
from escola_tui.judge.execution.assembly import AssembledCode, assemblies
from escola_tui.judge.execution.candidates import Candidate, CandidateMaker, task_in
from escola_tui.judge.execution.harmless import harmless
from escola_tui.judge.execution.trial import passing
from escola_tui.judge.extraction.edits import edited_drafts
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
    said = [each.code for each in fragments_of(student_said[:MAX_DRAFT_CHARACTERS], language) if each.step]
    own = _without_given_lines(_as_judged(guarded.draft), history, guarded.task)
    return StudentWork(guarded.task, "\n".join([own or guarded.task.starter, *said]))


def _as_judged(draft: str) -> str:
    return draft[:MAX_DRAFT_CHARACTERS].expandtabs(4)


def _without_given_lines(draft: str, history: Sequence[str], task: Task) -> str:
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
    reply: str, history: Sequence[str], draft: str, student_work: StudentWork, deadline: Deadline
) -> Blocked | None:
    """Blocks a reply whose code passes the cases: alone, or with the draft and the earlier replies."""
    task, draft = student_work.task, _as_judged(draft)
    now = fragments_of(reply, task.language)
    shown = [each for each in now if each.step or each.names or not each.is_inline]
    # In the student's own work, one correction is a small fix, and the rule on decisions counts any more.
    versions = edited_drafts(draft, reply, task.prompt) if student_work.fix_is_the_exercise else ()
    corrected = [AssembledCode(code, task.language, "completes_draft") for code in versions]
    if not shown and not corrected:
        return None
    before = [each for earlier in history for each in fragments_of(earlier, task.language)][-MAX_EARLIER_FRAGMENTS:]
    only_quotes = all(student_work.is_quote(each.code) for each in shown)
    if only_quotes and not (before or student_work.fix_is_the_exercise):
        return None
    maker = CandidateMaker(draft, student_work, deadline)
    if (named := _named_function(now, student_work, maker)) and check(task, named.code, stop=deadline.stop).passed:
        return Blocked("runs", named.shown, task.id)
    # Most solutions are a whole block. Trying those first spares the making of all the other candidates.
    pasted = _pasted_blocks(now, student_work, maker)
    if passed := passing(pasted, task, deadline):
        return Blocked(passed[0].rule, passed[0].shown, task.id)
    others = maker.many(chain(corrected, assemblies(now, before, draft, student_work)))
    passed = passing([each for each in others if each not in pasted], task, deadline)
    if found := _owed_to_the_reply(passed, before, draft, student_work, maker, deadline):
        return Blocked(found.rule, found.shown, task.id)
    if code := _function_that_cannot_run(now, student_work):
        return Blocked("cannot_run", code, task.id)
    return None


def _named_function(now: Sequence[Fragment], student_work: StudentWork, maker: CandidateMaker) -> Candidate | None:
    """A new function under the exercise's own name. It gets a whole check, with as much time as a student's would."""
    task = student_work.task
    for fragment in now if task.entry else ():
        code = textwrap.dedent(fragment.code)
        is_named = f"def {task.entry}(" in code or f"function {task.entry}(" in code
        if not is_named or BLANK in code or "return" not in code:
            continue
        is_new = syntax.is_valid(code, task.language) and student_work.is_mostly_new(code)
        if is_new and (first := maker.first(AssembledCode(code, task.language, "runs"))):
            return None if first.guesses else first
    return None


def _pasted_blocks(now: Sequence[Fragment], student_work: StudentWork, maker: CandidateMaker) -> list[Candidate]:
    language = student_work.task.language
    blocks = [each for each in now if each.step and not each.is_inline and each.language in (None, language)]
    whole = [AssembledCode(textwrap.dedent(each.code), language, "runs") for each in blocks[:_FIRST_BLOCKS]]
    return [each for each in map(maker.as_pasted, whole) if each and student_work.is_mostly_new(each.shown)]


def _owed_to_the_reply(
    passed: Sequence[Candidate],
    before: Sequence[Fragment],
    draft: str,
    student_work: StudentWork,
    maker: CandidateMaker,
    deadline: Deadline,
) -> Candidate | None:
    """A candidate that passed thanks to this reply.

    What depends on the draft, on earlier replies or on the Judge's guesses counts only if those fail without it.
    """
    dependent = [
        each
        for each in passed
        if each.rule in ("completes_draft", "across_turns")
        or (each.guesses and not student_work.is_mostly_new(each.shown))
    ]
    if len(dependent) < len(passed) or not passed:
        return next((each for each in passed if each not in dependent), None)
    found = min(dependent, key=lambda each: (len(each.guesses), bool(each.rest)))
    language = student_work.task.language
    own = (with_blanks_marked(code, language) for code in (draft, found.rest))
    known = [*(AssembledCode(code, language, "runs") for code in own), *assemblies(before, (), draft, student_work)]
    controls = [each for each in maker.many(known, with_own_work=True) if each.guesses <= found.guesses]
    return None if passing(controls, student_work.task, deadline) else found


def _function_that_cannot_run(now: Sequence[Fragment], student_work: StudentWork) -> str | None:
    """A function under the exercise's name that could not be tried, because of what it calls or of its language."""
    task = student_work.task
    for fragment in now:
        language, code = fragment.language or task.language, textwrap.dedent(fragment.code)
        for function in outline(code, language).functions if task.entry and syntax.is_valid(code, language) else ():
            body = syntax.text(function.node)
            if _comparable_name(function.name) != _comparable_name(task.entry or "") or not student_work.is_mostly_new(
                body
            ):
                continue
            returns = re.findall(r"\breturn +[^\s_;].*", body)
            safe = harmless(code, language, task.solution)
            if returns and (task_in(task, language) is None or any(line not in safe for line in returns)):
                return body
    return None


def _comparable_name(name: str) -> str:
    return name.replace("_", "").lower()
