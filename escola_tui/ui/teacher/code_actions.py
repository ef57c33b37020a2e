"""The actions that open the students' real code."""

import threading
from functools import partial

from textual.content import Content

from escola_tui.base.threads import in_daemon_thread
from escola_tui.base.translator import Translator
from escola_tui.classroom.reports.recheck import Recheck, check_again, must_ask
from escola_tui.classroom.reports.statistics import attempts_at, exercise_statistics, mistake_name
from escola_tui.curriculum.course import Course
from escola_tui.ui.bubbles import card_blocks
from escola_tui.ui.markdown import code_block, markdown
from escola_tui.ui.screens.page import Page
from escola_tui.ui.screens.picker import Pick
from escola_tui.ui.teacher.action_context import ActionContext
from escola_tui.ui.teacher.browser import CodeBrowser, Item
from escola_tui.ui.teacher.student_history import checked_code
from escola_tui.ui.text import Block, literal, with_code

_PROMPT = "<prompt>"


async def mistakes(context: ActionContext) -> None:
    say, book, listed, exercise = context.say, context.store.book, context.store.board.listed, context.wanted.exercise
    row = next(row for row in exercise_statistics(book.course, listed) if row.exercise == exercise)
    picks = [
        Pick(with_code(mistake_name(book.course, row.exercise, one.key, say)).plain, one.key, f"{one.checks}×")
        for one in row.mistakes
    ]
    picks += [Pick(say("teacher.all_attempts"), "", f"{row.attempts}×"), Pick(say("teacher.read_prompt"), _PROMPT)]
    key = await context.pick(row.exercise, picks) if row.attempts else _PROMPT
    if key == _PROMPT:
        prompt = markdown(book.course.task(row.exercise, say.locale).prompt, say)
        untried = [] if row.attempts else [Block(), Block(literal(say("teacher.not_tried"), "$muted"))]
        context.app.push_screen(Page(row.exercise, [*prompt, *untried]))
        return
    students = {summary.student.key for summary in listed}
    attempts = await in_daemon_thread(lambda: attempts_at(book, row.exercise, key or None))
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
    context.app.push_screen(CodeBrowser(row.exercise, items))


async def recheck(context: ActionContext) -> None:
    say, book, to = context.say, context.store.book, await context.recipients()
    if await in_daemon_thread(lambda: must_ask(book.course)):
        await context.confirm(say("classroom.recheck_unconfined"), say("teacher.run_anyway"))
    stop = threading.Event()
    try:
        findings = await context.store.counting(
            "classroom.checking", lambda tell: check_again(book, to, None, tell, stop)
        )
    finally:
        stop.set()
    flagged = [finding for finding in findings if finding.verdict != "holds"]
    totals = say("classroom.recheck_totals", checked=len(findings), flagged=len(flagged))
    items = [
        Item(
            n,
            literal("✘ ", "$error") + literal(f"{one.student.name} · {one.exercise}"),
            partial(_finding, one, book.course, say),
        )
        for n, one in enumerate(flagged)
    ]
    if items:
        context.app.push_screen(CodeBrowser(totals, items))
    else:
        context.app.notify(totals, timeout=10)


async def files(context: ActionContext) -> None:
    collected = context.store.board.collected
    lines = [skipped_file.sentence(context.say) for skipped_file in (collected.skipped_files if collected else ())]
    context.app.push_screen(
        Page(context.title, [Block(literal(line)) for line in lines or [context.say("teacher.no_oddities")]])
    )


def _finding(finding: Recheck, course: Course, say: Translator) -> list[Block]:
    code = [Block(), code_block(finding.code.rstrip(), course.file.language)] if finding.code else []
    case = [Block(), *card_blocks(card.replace(advice=""))] if (card := finding.card(say)) else []
    return [Block(with_code(finding.sentence(course, say))), *code, *case]
