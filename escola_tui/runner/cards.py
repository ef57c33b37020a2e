"""A check or a run, told in the student's words."""

from escola_tui.base.words import Words
from escola_tui.curriculum.task import Language, Task
from escola_tui.runner.check import Check
from escola_tui.runner.outcome import Execution
from escola_tui.school.card import Card


def check_card(task: Task, code: str, result: Check, say: Words) -> Card:
    headline = say("runner.failed", passed=result.cases_passed, count=result.cases_total)
    return Card(ok=result.passed, headline=headline, advice=result.fault)


def run_card(language: Language, code: str, result: Execution, say: Words) -> Card:
    return Card(ok=result.ok, headline=result.error or say("runner.finished"))
