"""`escola grade --batch FILE`: the app's own Check, on code from a file."""

import argparse

from escola_tui.base.model import Model
from escola_tui.base.translator import Translator
from escola_tui.cli.batch import run_batch
from escola_tui.curriculum.task import Task
from escola_tui.runner.check import check


class Submission(Model):
    """A row of the batch: some code, and the exercise that it answers."""

    exercise: Task
    code: str


def configure(parser: argparse.ArgumentParser, say: Translator) -> None:
    parser.add_argument("--batch", metavar="FILE", required=True, help=say("runner.batch_help"))


def run(options: argparse.Namespace, say: Translator) -> int:
    return run_batch(options.batch, Submission, _grade, say)


def _grade(submission: Submission) -> dict[str, object]:
    result = check(submission.exercise, submission.code)
    counts = {"cases_passed": result.cases_passed, "cases_total": result.cases_total}
    return {"passed": result.passed, "fault": result.fault, **counts}
