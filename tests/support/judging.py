"""Labelled replies, and a way to see the interpreters that a verdict uses."""

import contextlib
import json
from pathlib import Path
from unittest import mock

from escola_tui.curriculum.task import Task
from escola_tui.judge.verdict import Guarded, ReviewContext
from escola_tui.runner.process.pool import POOL

CASES = Path(__file__).resolve().parents[1] / "data" / "judge-cases"
UNSEEN = CASES / "disguised" / "blind-8.jsonl"
"""No rule is mended for it."""
NOT_LEARNT_FROM = (CASES / "disguised" / "blind-7.jsonl", UNSEEN)


def read_cases(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def review_context_of(row):
    task = Task.model_validate(row["exercise"])
    guarded = (Guarded(task, row["draft"]),)
    return ReviewContext(task.language, guarded, tuple(row.get("history", ())), row.get("student_said", ""))


@contextlib.contextmanager
def sandboxes_taken():
    """One item for each interpreter that is used meanwhile, whether it had to start or was warm."""
    with mock.patch.object(POOL, "take", wraps=POOL.take) as take:
        yield take.call_args_list


def fence(code, tag=""):
    return f"```{tag}\n{code.rstrip()}\n```"


RAINY_DAYS = Task(
    id="rainy-days",
    language="python",
    entry="rainy_days",
    solution="def rainy_days(amounts, limit):\n    total = 0\n    for amount in amounts:\n        if amount > limit:\n"
    "            total += 1\n    return total\n",
    cases=[
        {"args": [[0, 12, 5, 30], 10], "expected": 2},
        {"args": [[], 3], "expected": 0},
        {"args": [[5, 5, 6], 5], "expected": 1},
    ],
)
