import itertools

import pytest

from escola_tui.diagnosis.puzzles import puzzle_for
from escola_tui.diagnosis.search import Repair
from tests.support.diagnosing import COUNT_ABOVE, SUM_TO

RIGHT = """def sum_to(top):
  # começa do zero
  s = 0
  k = 1  # contador
  while k <= top:
    s += k
    k += 1
  return s
"""
WRONG = RIGHT.replace("s += k", "s = k")


def test_right_lines_stay_with_their_comments_and_the_wrong_one_is_a_distractor():
    puzzle = puzzle_for(SUM_TO, WRONG, Repair(RIGHT, (6,)), 1)
    assert puzzle.kept == ("def sum_to(top):", "  # começa do zero", "  s = 0", "  k = 1  # contador", "  return s")
    assert sorted(puzzle.loose) == ["k += 1", "s += k", "s = k", "while k <= top:"]
    assert (puzzle.missing, puzzle.indent) == (3, "  ")


def test_a_seed_gives_one_order_and_never_the_right_one():
    needed = ["while k <= top:", "s += k", "k += 1"]
    orders = [puzzle_for(SUM_TO, WRONG, Repair(RIGHT, (6,)), seed).loose for seed in (*range(30), 0)]
    assert orders[0] == orders[-1]
    assert len(set(orders)) > 5
    assert all([line for line in loose if line in needed] != needed for loose in orders)


@pytest.mark.slow
def test_with_no_repair_the_reference_is_used_under_the_students_names():
    puzzle = puzzle_for(SUM_TO, "def sum_to(top):\n    soma = 0\n    soma = top\n    return soma\n", None, 1)
    assert {"for i in range(1, top + 1):", "soma += i", "soma = top"} <= set(puzzle.loose)


@pytest.mark.parametrize("task", [SUM_TO, COUNT_ABOVE])
def test_the_kept_and_the_loose_lines_make_up_the_whole_program(task):
    lines = task.solution.splitlines()
    for gone in itertools.combinations(range(len(lines)), 2):
        code = "\n".join(line for at, line in enumerate(lines) if at not in gone)
        puzzle = puzzle_for(task, code, Repair(task.solution, (1,)), 0)
        assert len(puzzle.kept) + puzzle.missing == len(lines)
        assert {line.strip() for line in (*puzzle.kept, *puzzle.loose)} >= {line.strip() for line in lines}
