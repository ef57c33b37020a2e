"""The actions that open the students' real code."""

import threading
from functools import partial

from textual.content import Content

from escola_tui.base.threads import in_daemon_thread
from escola_tui.base.translator import Translator
from escola_tui.classroom.reports.copying.pairs import similar_pairs
from escola_tui.classroom.reports.hardest import WEEK, hardest
from escola_tui.classroom.reports.recheck import Recheck, check_again
from escola_tui.classroom.reports.statistics import exercise_attempts, exercise_statistics, mistake_name
from escola_tui.curriculum.course import Course
from escola_tui.ui.bubbles import card_blocks
from escola_tui.ui.markdown import markdown
from escola_tui.ui.screens.page import Page
from escola_tui.ui.screens.picker import Pick
from escola_tui.ui.teacher.actions.audience import choose_audience
from escola_tui.ui.teacher.actions.context import ActionContext
from escola_tui.ui.teacher.browser import CodeBrowser, Item
from escola_tui.ui.teacher.copying import PairBrowser
from escola_tui.ui.teacher.dialogs.called_off import CalledOff
from escola_tui.ui.teacher.numbered_code import numbered_code
from escola_tui.ui.teacher.projector import TomorrowScreen, slides_of
from escola_tui.ui.teacher.student_history import checked_code
from escola_tui.ui.text import Block, literal, with_code

_PROMPT = "<prompt>"
_PERIODS = (WEEK, 30, 120)
_MOST_SHOWN = 5


async def mistakes(context: ActionContext) -> None:
    say, book, listed, exercise = context.say, context.store.book, context.store.board.listed, context.in_view.exercise
    row = next(row for row in exercise_statistics(book.course, listed) if row.exercise == exercise)
    title = book.course.exercise_title(row.exercise, say.locale)
    picks = [
        Pick(with_code(mistake_name(book.course, row.exercise, one.key, say)).plain, one.key, f"{one.checks}×")
        for one in row.mistakes
    ]
    picks += [Pick(say("teacher.all_attempts"), "", f"{row.attempts}×"), Pick(say("teacher.read_prompt"), _PROMPT)]
    key = await context.pick(title, picks) if row.attempts else _PROMPT
    if key == _PROMPT:
        prompt = markdown(book.course.task(row.exercise, say.locale).prompt, say)
        untried = [] if row.attempts else [Block(), Block(literal(say("teacher.not_tried"), "$muted"))]
        context.app.push_screen(Page(title, [*prompt, *untried]))
        return
    students = {summary.student.key for summary in listed}
    attempts = await in_daemon_thread(lambda: exercise_attempts(book, row.exercise, key or None))
    items = [
        Item(
            number,
            Content.assemble(
                ("✔ ", "$success") if attempt.check.passed else ("✘ ", "$error"),
                literal(say("teacher.when", at=attempt.at), "$muted"),
                literal(f" {attempt.student.name}"),
            ),
            partial(checked_code, book.course, attempt.check, attempt.diagnosis, say),
        )
        for number, attempt in enumerate(attempts)
        if attempt.student.key in students
    ]
    context.app.push_screen(CodeBrowser(title, items))


async def recheck(context: ActionContext) -> None:
    say, book, stop = context.say, context.store.book, threading.Event()
    context.require_students()
    to = (await choose_audience(context, classes=False)).students if context.store.room else None
    await context.allow_code()
    findings = await context.working("classroom.checking", lambda tell: check_again(book, to, None, tell, stop), stop)
    if stop.is_set():
        raise CalledOff
    flagged = [finding for finding in findings if finding.verdict != "holds"]
    totals = say("classroom.recheck_totals", checked=len(findings), flagged=len(flagged))
    items = [
        Item(
            n,
            literal("✘ ", "$error")
            + literal(f"{one.student.name} · {book.course.exercise_title(one.exercise, say.locale)}"),
            partial(_finding, one, book.course, say),
        )
        for n, one in enumerate(flagged)
    ]
    if items:
        context.app.push_screen(CodeBrowser(totals, items))
    else:
        context.app.notify(totals, timeout=10)


async def copying(context: ActionContext) -> None:
    book, room = context.store.book, context.store.room
    pairs = await context.working(
        "copying.reading", lambda tell: similar_pairs(book, room.plan if room else None, None, tell)
    )
    if not pairs:
        await context.tell(context.say("copying.none"))
        return
    if room and (exam := room.plan.all_exams().get(context.in_view.exam or "")):
        pairs.sort(key=lambda pair: pair.exam != exam.name)
    await context.show(PairBrowser(context.title, pairs, book.course))


async def tomorrow(context: ActionContext) -> None:
    """Look at the last week and, if nothing was missed in it, further back: it may have been a holiday."""
    say, book = context.say, context.store.book
    for days in _PERIODS:
        found = await context.working("copying.reading", partial(hardest, book, days, _MOST_SHOWN))
        if slides := slides_of(found, book.course, say):
            heading = say("teacher.hardest_of", title=context.title, count=days)
            context.app.push_screen(TomorrowScreen(heading, slides, book.course.file.language, context.allow_code))
            return
    await context.tell(say("hardest.none", count=_PERIODS[-1]))


def _finding(finding: Recheck, course: Course, say: Translator) -> list[Block]:
    code = [Block(), *numbered_code(finding.code, course.file.language)] if finding.code else []
    case = [Block(), *card_blocks(card.replace(advice=""))] if (card := finding.card(say)) else []
    return [Block(with_code(finding.sentence(course, say))), *code, *case]
