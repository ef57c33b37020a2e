import pytest

from escola_tui.curriculum.task import GeneratedCase, Task, ValueSwap
from escola_tui.diagnosis.changes import changes_of
from escola_tui.diagnosis.divergence import divergence_of

pytestmark = pytest.mark.slow


def test_a_swapped_number_is_not_swapped_again_when_the_runs_are_traced():
    code, repaired = "print(5 + 3)\n", "print(5 * 3)\n"
    swaps = (ValueSwap(target=5, code="3"), ValueSwap(target=3, code="8"))
    case = GeneratedCase(stdout="24\n", swaps=swaps)
    task = Task(language="python", solution=repaired, cases=(case,))

    found = divergence_of(task, code, repaired, case, changes_of(task, code, repaired))

    assert (found.own[-1].output, found.repaired[-1].output) == ("11\n", "24\n")
