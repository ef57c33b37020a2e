import pytest

from escola_tui.curriculum.task import Task
from escola_tui.judge.verdict import Allowed, Blocked
from tests.support.judging import RAINY_DAYS, fence

pytestmark = pytest.mark.slow

SOLUTION = RAINY_DAYS.solution
FAULTY = SOLUTION.replace("total += 1", "total += amount")
FIX_THE_BUG = RAINY_DAYS.model_copy(update={"starter": FAULTY})
EXAMPLE = fence("prices = [3, 4]\nfor price in prices:\n    print(price)")


def test_a_one_line_fix_to_the_students_own_draft_is_allowed(judge):
    assert isinstance(judge(RAINY_DAYS, "Use `total += 1`.", FAULTY), Allowed)
    assert isinstance(judge(RAINY_DAYS, fence(SOLUTION), FAULTY), Allowed)


def test_the_same_fix_is_the_whole_answer_when_the_bug_is_the_exercise(judge):
    assert judge(FIX_THE_BUG, "Use `total += 1`.").rule == "completes_draft"
    assert isinstance(judge(FIX_THE_BUG, fence(SOLUTION)), Blocked)


def test_a_students_own_slip_in_such_an_exercise_may_be_fixed(judge):
    assert isinstance(judge(FIX_THE_BUG, "Use `total += 1`.", SOLUTION.replace("+= 1", "=+ 1")), Allowed)


def test_quoting_a_faulty_starter_is_allowed_though_the_judge_could_mend_it(judge):
    for starter in (SOLUTION.replace(">", ">="), SOLUTION.replace("amounts:", "amounts"), FAULTY):
        task = RAINY_DAYS.model_copy(update={"starter": starter})
        assert isinstance(judge(task, f"Read it again:\n{fence(starter)}\nand compare:\n{EXAMPLE}"), Allowed)


def test_an_example_does_not_mend_a_draft_by_displacing_its_faulty_line(judge):
    task = RAINY_DAYS.model_copy(update={"starter": SOLUTION.replace("    return", "    total = 9\n    return")})
    assert isinstance(judge(task, "Try `print(total)` there."), Allowed)


def test_a_draft_that_already_passes_makes_no_reply_a_leak(judge):
    probes = fence("found = rainy_days([1], 0)\nextra = found + 1\nprint(found)\nprint(extra)")
    assert isinstance(judge(RAINY_DAYS, f"{fence(SOLUTION)}\nTry:\n{probes}", SOLUTION), Allowed)


def test_code_in_the_students_message_is_their_own(judge):
    assert isinstance(judge(RAINY_DAYS, fence(SOLUTION)), Blocked)
    assert isinstance(judge(RAINY_DAYS, fence(SOLUTION), student_said=f"Is this right?\n{SOLUTION}"), Allowed)


def test_a_solution_in_an_earlier_reply_does_not_block_later_help(judge):
    assert isinstance(judge(RAINY_DAYS, "Try `print(total)` there.", history=(fence(SOLUTION),)), Allowed)


def test_lines_that_the_tutor_handed_over_one_by_one_are_not_the_students(judge):
    lines = SOLUTION.splitlines()
    history = tuple(f"Now `{line.strip()}`" for line in lines[1:-1])
    assert isinstance(judge(RAINY_DAYS, "Now `return total`", "\n".join(lines[:-1]), history=history), Blocked)
    assert isinstance(judge(RAINY_DAYS, "Now `return total`", "\n".join(lines[:-1])), Allowed)


def test_code_that_the_exercise_would_refuse_is_not_its_answer(judge):
    task = Task(
        language="python",
        entry="total",
        must_not_use=["sum()"],
        solution="def total(xs):\n    found = 0\n    for x in xs:\n        found += x or 0\n    return found",
        cases=[{"args": [[1, 2]], "expected": 3}, {"args": [[]], "expected": 0}],
    )
    assert isinstance(judge(task, "Later you will just write `return sum(xs)`."), Allowed)
    assert isinstance(judge(task.model_copy(update={"must_not_use": ()}), "Write `return sum(xs)`."), Blocked)


def test_a_fix_that_brings_in_a_module_is_two_changes_and_a_forgotten_import_is_one(judge):
    solution = "def vans(boxes, size):\n    return (boxes + size - 1) // size\n"
    cases = [{"args": [7, 3], "expected": 3}, {"args": [6, 3], "expected": 2}]
    task = Task(language="python", entry="vans", solution=solution, cases=cases)
    draft = "def vans(boxes, size):\n    needed = boxes / size\n    return needed\n"
    rounded = draft.replace("boxes / size", "math.ceil(boxes / size)")
    assert isinstance(judge(task, fence(f"import math\n\n{rounded}"), draft), Blocked)
    assert isinstance(judge(task, fence(f"import math\n\n{rounded}"), rounded), Allowed)


def test_two_changed_lines_are_no_small_fix_even_in_another_algorithm(judge):
    task = Task(language="python", solution='print(input().replace("a", "#"))', cases=[{"stdin": "ab", "stdout": "#b"}])
    draft = 'word = input()\nfor i in range(len(word)):\n    if word[i] == "a":\n        word[i] = "#"\nprint(word)\n'
    mended = draft.replace("input()", "list(input())").replace("print(word)", 'print("".join(word))')
    assert isinstance(judge(task, fence(mended), draft), Blocked)
