"""The cost of a check, and its agreement with the labels of a set of real submissions."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path

from escola_tui.curriculum.languages import LANGUAGES
from escola_tui.curriculum.task import Task
from escola_tui.runner.check import check, check_many
from escola_tui.runner.limits import tight
from escola_tui.runner.outcome import Halted
from escola_tui.runner.process import runtimes
from escola_tui.runner.process.case_runner import CaseRunner
from tests.benchmarks.figures import Figures
from tests.support.command import ESCOLA

CASES = [{"args": [list(range(size))], "expected": sum(range(size))} for size in range(6)]
FUNCTION = Task(language="python", entry="total", cases=CASES)
FUNCTION_CODE = "def total(xs):\n    result = 0\n    for x in xs:\n        result += x\n    return result\n"
PROGRAM = Task(language="python", cases=[{"stdin": f"{n}\n2\n", "stdout": str(n * 2)} for n in range(6)])
PROGRAM_CODE = "print(int(input('a? ')) * int(input('b? ')))"
LIBRARY_CODE = f"import random\n{FUNCTION_CODE}"
NODE = Task(language="javascript", entry="total", cases=CASES)
NODE_CODE = "const total = (xs) => xs.reduce((a, b) => a + b, 0);"


def speed(figures, rounds, bare_python):
    def start(*command):
        return subprocess.run(command, check=True)

    hundred = [f"{FUNCTION_CODE}# {n}" for n in range(100)]
    steps = {
        "python": lambda: start(bare_python, "-c", "pass"),
        "function": lambda: check(FUNCTION, FUNCTION_CODE).passed,
        "program": lambda: check(PROGRAM, PROGRAM_CODE).passed,
        "library": lambda: check(FUNCTION, LIBRARY_CODE).passed,
        "many": lambda: all(check_many(FUNCTION, hundred, seconds=60)),
    }
    if runtimes.version("javascript"):
        steps["node"] = lambda: start(runtimes.RUNTIMES["javascript"].program(), "-e", "0")
        steps["javascript"] = lambda: check(NODE, NODE_CODE).passed
    times = {name: [] for name in steps}
    for _ in range(rounds):
        for name, step in steps.items():
            began = time.perf_counter()
            assert step(), name
            times[name].append((time.perf_counter() - began) * 1000)
    median = {name: statistics.median(values) for name, values in times.items()}

    def ratio(name, baseline):
        return {"value": median[name] / median[baseline], "detail": f"{median[name]:.1f} / {median[baseline]:.1f} ms"}

    for name in ("function", "program"):
        title = f"Checking a Python {name} (6 cases), against python -c pass"
        figures.at_most(title, target=0.7, unit="x", **ratio(name, "python"))
    figures.note("The same function in a file that imports random", unit="x", **ratio("library", "python"))
    figures.note("100 right codes in one batch, against one check", unit="x", **ratio("many", "function"))
    if "node" in median:
        figures.note("Checking a JavaScript function, against node -e 0", unit="x", **ratio("javascript", "node"))


def search(figures, task, right, endless):
    """Trials of different codes, as a search for a repair makes them."""
    comment = LANGUAGES[task.language].comment
    mixes = {"that all end": [right], "of which a third never end": [right, right, endless]}
    for name, codes in mixes.items():
        trials = [(f"{codes[n % len(codes)]}\n{comment} {n}", task.cases[-1]) for n in range(600)]
        with CaseRunner(task.language, tight(0.003)) as case_runner:
            case_runner.run(*trials[0], task.entry)
            began = time.perf_counter()
            outcomes = case_runner.run_many(trials, task.entry)
            rate = len(trials) / (time.perf_counter() - began)
        halted = sum(isinstance(outcome.ending, Halted) for outcome in outcomes)
        title = f"{LANGUAGES[task.language].title} trials a second, {name}"
        figures.at_least(title, round(rate), 200, detail=f"{halted} of {len(trials)} halted")


def agreement(figures, path):
    labels = [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]
    graded = subprocess.run([*ESCOLA, "grade", "--batch", path], capture_output=True, encoding="utf-8", check=True)
    passed = {row["id"]: row["passed"] for row in map(json.loads, graded.stdout.splitlines())}
    wrong = [row["id"] for row in labels if passed[row["id"]] != row["correct"]]
    figures.at_least(
        "Labels that grade --batch agrees with", len(labels) - len(wrong), len(labels), detail=" ".join(wrong)
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--public", type=Path, help="novice-code.jsonl")
    parser.add_argument("--rounds", type=int, default=25)
    options = parser.parse_args()
    figures = Figures("Grading")
    with tempfile.TemporaryDirectory() as folder:
        # An empty environment: start-up hooks of installed packages would slow the baseline and flatter the ratio.
        venv.create(folder, symlinks=sys.platform != "win32")
        speed(figures, options.rounds, Path(folder, "Scripts" if sys.platform == "win32" else "bin", "python"))
    search(figures, FUNCTION, FUNCTION_CODE, "def total(xs):\n    while xs: pass")
    if runtimes.version("javascript"):
        search(figures, NODE, NODE_CODE, "function total(xs) { while (xs); }")
    if options.public:
        agreement(figures, options.public)
    return figures.exit_status


if __name__ == "__main__":
    sys.exit(main())
