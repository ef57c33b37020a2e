"""The Judge: may this reply reach the student? Form first, then code, then prose."""

import re
import time
from dataclasses import replace
from threading import Event
from typing import TYPE_CHECKING

from escola_tui.base.text import clean
from escola_tui.judge.deadline import Deadline, OutOfTime
from escola_tui.judge.decisions.sections import may_decide
from escola_tui.judge.extraction.code_spans import CodeSpan, code_spans_of
from escola_tui.judge.rules import structure
from escola_tui.judge.verdict import Allowed, Blocked, Guarded, ReviewContext, Verdict
from escola_tui.school.core import tags
from escola_tui.school.core.approved import Approved

if TYPE_CHECKING:
    from escola_tui.judge.extraction.student_work import StudentWork
    from escola_tui.judge.rules.decisions import Situation

SECONDS = 15
SECONDS_PER_EXERCISE = 5
MAX_HISTORY = 12
MAX_EVIDENCE = 600

# A lone name, keyword or number between backticks is a word, not code.
_MERE_WORD = re.compile(r"\s*(?:[\w.]+(?:\(\))?|\W+)\s*")


def review(reply: str, review_context: ReviewContext, *, stop: Event | None = None) -> Verdict:
    """Judge a raw reply. Never raises: if the Judge errs or runs out of time, the reply is blocked."""
    seconds = SECONDS + SECONDS_PER_EXERCISE * len(review_context.exercises)
    try:
        verdict = _review(reply, review_context, Deadline(time.monotonic() + seconds, stop))
    except OutOfTime:
        return Blocked("out_of_time", "stopped" if stop and stop.is_set() else f"{seconds} s", kind="failure")
    except Exception as error:
        verdict = Blocked("failure", f"{type(error).__name__}: {error}", kind="failure")
    return replace(verdict, evidence=clean(verdict.evidence[:MAX_EVIDENCE]))


def _review(reply: str, review_context: ReviewContext, deadline: Deadline) -> Verdict:
    if blocked := structure.oversize(reply, review_context.limits):
        return blocked
    if not review_context.complete:
        return Blocked("cut_off", reply[-80:], kind="structure")
    parsed = tags.parse(clean(reply))
    if parsed.tags and not parsed.prose.strip():
        return Allowed(Approved("", "", parsed.tags, parsed.strays), "only_tags")
    if blocked := structure.malformed(parsed.prose, review_context.limits):
        return blocked
    spans = code_spans_of(parsed.prose)
    if blocked := _answer_in(parsed.prose, spans, review_context, deadline):
        return blocked
    approved = Approved(parsed.prose, "\n".join(span.text for span in spans), parsed.tags, parsed.strays)
    rule = "nothing_guarded" if not review_context.exercises else "no_solution" if spans else "no_code"
    return Allowed(approved, rule, ", ".join(dict.fromkeys(each.task.id for each in review_context.exercises)))


def _with_results(student_work: "StudentWork", deadline: Deadline) -> "StudentWork":
    """The same, with what the exercise's cases expect. In a variant, that has to be asked of the solution."""
    from escola_tui.runner.oracle import OracleStopped, with_results

    try:
        task = with_results(student_work.task, deadline.stop)
    except OracleStopped:
        raise OutOfTime from None
    return student_work if task is student_work.task else replace(student_work, task=task)


def _without_prompts(prose: str, others: list[Guarded]) -> str:
    """Other exercises' own words decide nothing for this one, however alike the two are."""
    given = {line.strip() for each in others for line in each.task.prompt.split("\n") if "```" not in line} - {""}
    return "\n".join(line for line in prose.split("\n") if line.strip() not in given)


def _situation(guarded: Guarded, review_context: ReviewContext) -> "Situation":
    if review_context.by_the_author:
        return "lesson_text"
    return "open_exercise" if guarded.task.id == review_context.exercises[0].task.id else "other_exercise"


def _answer_in(
    prose: str, spans: tuple[CodeSpan, ...], review_context: ReviewContext, deadline: Deadline
) -> Blocked | None:
    if not review_context.exercises:
        return None
    has_code = any(not _MERE_WORD.fullmatch(span.text) for span in spans)
    may_correct = len(spans) > 1
    if not (has_code or may_correct or may_decide(prose)):
        return None
    # Only now are the parsers and the runner loaded.
    from escola_tui.judge.rules.decisions import decided_in
    from escola_tui.judge.rules.solutions import solution_in, student_work_on

    size = review_context.limits.reply_characters
    history = [clean(earlier[:size]) for earlier in review_context.history[-MAX_HISTORY:]]
    for guarded in review_context.exercises:
        deadline.left()
        student_work = student_work_on(guarded, history, review_context.student_said)
        if has_code or (may_correct and student_work.fix_is_the_exercise):
            student_work = _with_results(student_work, deadline)
            if blocked := solution_in(prose, history, guarded.draft, student_work, deadline):
                return blocked
        others = [each for each in review_context.exercises if each.task.id != guarded.task.id]
        own_words = _without_prompts(prose, others)
        if blocked := decided_in(own_words, history, student_work, _situation(guarded, review_context)):
            return blocked
    return None
