"""`escola grade --batch FILE`: the app's own Check, on code from a file."""

import argparse
from functools import partial

from escola_tui.base.translator import Translator
from escola_tui.cli.batch import run_batch
from escola_tui.cli.submission import Submission
from escola_tui.runner.check import check, recognise
from escola_tui.runner.feedback.cards import check_card


def configure(parser: argparse.ArgumentParser, say: Translator) -> None:
    parser.add_argument("--batch", metavar="FILE", required=True, help=say("runner.batch_help"))


def run(options: argparse.Namespace, say: Translator) -> int:
    return run_batch(options.batch, Submission, partial(_grade, say), say)


def _grade(say: Translator, submission: Submission) -> dict[str, object]:
    task = submission.task(say)
    result = check(task, submission.code)
    advice = []
    if not result.passed:
        card = check_card(task, submission.code, result, submission.translator(say))
        advice = [card.headline, card.advice]
        if (mistake := recognise(task, result)) is not None:
            advice.append(task.mistakes[mistake].message)
    counts = {"cases_passed": result.cases_passed, "cases_total": result.cases_total}
    return {"passed": result.passed, "fault": result.fault, **counts, "advice": " ".join(filter(None, advice))}
