"""What a failure on a generated input means, for a student whose code has just passed every authored case."""

from escola_tui.base.translator import Translator
from escola_tui.curriculum.task import Task, ValueSwap
from escola_tui.runner.feedback.difference import excerpt
from escola_tui.runner.generated import CaseFailure
from escola_tui.runner.swaps import absent, swaps_of
from escola_tui.school.stored.card import Card, Row

_WRONG_RESULTS = ("wrong_output", "wrong_value", "wrong_file", "extra_lines")


def generated_card(
    task: Task, code: str, failure: CaseFailure, card: Card, say: Translator, *, has_cause: bool
) -> Card:
    """Retell `card`, which an authored case would have shown. With `has_cause`, its advice names the very mistake."""
    swaps = swaps_of(failure.case)
    if missing := absent(task.language, code, failure.case):
        return _missing_card(missing, say)
    if not swaps:
        headline, advice = say("runner.generated"), say("runner.generated_advice")
    elif any(isinstance(swap.target, str) for swap in swaps):
        headline, advice = say("runner.swapped"), say("runner.swapped_variables_advice")
    else:
        headline, advice = say("runner.swapped"), say("runner.swapped_numbers_advice")
    if failure.fault not in _WRONG_RESULTS:
        advice = f"{card.headline} {card.advice}".strip()
    elif has_cause:
        advice = f"{card.advice} {advice}" if swaps else card.advice
    rows = card.rows
    if swaps:
        changes = "\n".join(_change(swap, say) for swap in swaps)
        rows = (Row(label=say("runner.row_swapped"), text=excerpt(changes)), *rows)
    return card.replace(headline=headline, rows=rows, advice=advice)


def _missing_card(missing: list[ValueSwap], say: Translator) -> Card:
    """The code lacks a value that the answer comes from, so comparing its output would explain nothing."""
    if variables := [swap for swap in missing if isinstance(swap.target, str)]:
        names = say.join([f"`{swap.target}`" for swap in variables])
        advice = say("runner.variables_missing", names=names, count=len(variables))
    else:
        numbers = say.join([f"`{swap.target}`" for swap in missing])
        advice = say("runner.numbers_missing", numbers=numbers, count=len(missing))
    return Card(ok=False, headline=say("runner.not_computed"), advice=advice)


def _change(swap: ValueSwap, say: Translator) -> str:
    if isinstance(swap.target, str):
        return f"{swap.target} = {swap.code}"
    return say("runner.number_swapped", new=swap.code, old=swap.target)
