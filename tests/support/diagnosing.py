"""Small exercises for the diagnosis's tests."""

from escola_tui.curriculum.task import Task

SUM_TO = Task(
    language="python",
    entry="sum_to",
    solution="def sum_to(n):\n    total = 0\n    for i in range(1, n + 1):\n        total += i\n    return total\n",
    cases=[{"args": [n], "expected": sum(range(n + 1))} for n in (3, 1, 0, 10)],
)
COUNT_ABOVE = Task(
    language="javascript",
    entry="countAbove",
    solution="""function countAbove(marks, limit) {
  let count = 0;
  for (const mark of marks) {
    if (mark > limit) {
      count += 1;
    }
  }
  return count;
}
""",
    cases=[
        {"args": [[4, 7, 9], 7], "expected": 1},
        {"args": [[], 5], "expected": 0},
        {"args": [[8, 2, 8, 10], 3], "expected": 3},
    ],
)
AVERAGE = Task(
    language="python",
    solution='a = int(input("A: "))\nb = int(input("B: "))\nprint("Average:", (a + b) / 2)\n',
    cases=[{"stdin": f"{a}\n{b}\n", "stdout": f"Average: {(a + b) / 2}\n"} for a, b in ((4, 6), (1, 2), (0, 0))],
)
