import pytest

from escola_tui.curriculum.task import Case, Task
from escola_tui.judge.review import review
from escola_tui.judge.verdict import Guarded, ReviewContext

pytestmark = pytest.mark.slow


def test_a_solution_to_a_variant_is_blocked_though_its_cases_have_no_results_yet():
    task = Task(
        language="python",
        solution="n = int(input())\nprint(n * 7 + 3)\n",
        cases=[Case(stdin=f"{n}\n", as_solution=True) for n in (2, 5)],
        authored_cases=[Case(stdin="2\n", stdout="11\n")],
        seed=4,
    )
    context = ReviewContext("python", (Guarded(task),))
    assert review("```python\nprint(3 + 7 * int(input()))\n```", context).rule == "runs"
    assert review("```python\nprint(2 * int(input()))\n```", context).rule == "no_solution"
