"""`escola diagnose --batch FILE`: the nearest code that passes, for code from a file."""

import argparse
from functools import partial

from escola_tui.base.translator import Translator
from escola_tui.cli.batch import run_batch
from escola_tui.cli.submission import Submission
from escola_tui.diagnosis.search import find_repair
from escola_tui.diagnosis.wording import describe


def configure(parser: argparse.ArgumentParser, say: Translator) -> None:
    parser.add_argument("--batch", metavar="FILE", required=True, help=say("runner.batch_help"))
    parser.add_argument("--explain", action="store_true", help=say("diagnosis.explain_help"))


def run(options: argparse.Namespace, say: Translator) -> int:
    return run_batch(options.batch, Submission, partial(_diagnose, say, options.explain), say)


def _diagnose(say: Translator, explain: bool, submission: Submission) -> dict[str, object]:
    task = submission.task(say)
    repair = find_repair(task, submission.code)
    answer: dict[str, object] = {"repair": repair and repair.code, "lines": list(repair.lines) if repair else []}
    if explain:
        finding = describe(task, submission.code, repair, submission.translator(say))
        answer |= {"kind": finding.kind, "text": finding.text}
    return answer
