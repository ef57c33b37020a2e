"""Labelled replies, and a way to see the processes that a verdict starts."""

import contextlib
import functools
import json
import sys
from pathlib import Path

from escola_tui.curriculum.task import Task
from escola_tui.judge.verdict import Guarded, ReviewContext

CASES = Path(__file__).resolve().parents[1] / "data" / "judge-cases"

_watchers = []


def read_cases(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def review_context_of(row):
    task = Task.model_validate(row["exercise"])
    return ReviewContext(task.language, (Guarded(task, row["draft"]),), tuple(row["history"]))


def _audit(event, arguments):
    if event == "subprocess.Popen":
        for started in _watchers:
            started.append(arguments[1])


@contextlib.contextmanager
def processes_started():
    _hook()
    _watchers.append(started := [])
    try:
        yield started
    finally:
        _watchers.pop()


@functools.cache
def _hook():
    """An audit hook cannot be removed, so there is only ever one."""
    sys.addaudithook(_audit)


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
