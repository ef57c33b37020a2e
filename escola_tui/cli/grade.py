"""`escola grade --batch FILE`: the app's own Check, on code from a file."""

import argparse
from functools import partial

from escola_tui.base.translator import Translator
from escola_tui.cli.batch import run_batch
from escola_tui.cli.submission import Submission
from escola_tui.curriculum.task import Task
from escola_tui.runner.check import Check, check, recognise
from escola_tui.runner.feedback.cards import check_card
from escola_tui.runner.feedback.trial_calls import spoiling_lines


def configure(parser: argparse.ArgumentParser, say: Translator) -> None:
    parser.add_argument("--batch", metavar="FILE", required=True, help=say("runner.batch_help"))


def run(options: argparse.Namespace, say: Translator) -> int:
    return run_batch(options.batch, Submission, partial(_grade, say), say)


def _grade(say: Translator, submission: Submission) -> dict[str, object]:
    task = submission.task(say)
    result = check(task, submission.code)
    advice = "" if result.passed else _advice(task, submission.code, result, submission.translator(say))
    counts = {"cases_passed": result.cases_passed, "cases_total": result.cases_total}
    return {"passed": result.passed, "fault": result.fault, **counts, "advice": advice}


def _advice(task: Task, code: str, result: Check, say: Translator) -> str:
    """What the app would say of this failed check, without the code and values that it echoes."""
    card = check_card(task, code, result, say)
    if lines := spoiling_lines(task, code, result):
        sentences = [say("runner.trial_calls", count=len(lines), lines=say.join([str(line) for line in lines]))]
    elif (mistake := recognise(task, result)) is not None:
        sentences = [card.advice, task.mistakes[mistake].message]
    else:
        sentences = [card.advice]
    return " ".join(filter(None, [card.headline, *sentences]))
