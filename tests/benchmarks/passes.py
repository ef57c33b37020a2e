"""What a pass means in the built-in courses: tables of the visible cases fail, solutions pass, and at what cost."""

import argparse
import json
import statistics
import subprocess
import sys
import time

from escola_tui.curriculum.loader import built_in_courses, load_course
from escola_tui.runner.check import check
from tests.benchmarks.figures import Figures

PYTHON_CALLS = """\
import json
def {entry}(*args):
    stdout, value = json.loads({table!r}).get(json.dumps(args), {default!r})
    print(stdout, end="")
    return value
"""
PYTHON_PROGRAM = """\
import json, sys
print(json.loads({table!r}).get(json.dumps([sys.argv[1:], sys.stdin.read()]), {default!r})[0], end="")
"""
NODE_TABLE = """\
const table = new Map(Object.entries({table}).map(([key, row]) => [JSON.stringify(JSON.parse(key)), row]));
const answer = (key) => {{
  const [stdout, value] = table.get(JSON.stringify(key)) ?? {default};
  process.stdout.write(stdout);
  return value;
}};
"""


def table_program(task):
    """A program that looks its input up among the visible cases, and otherwise answers as for the first."""
    table = {
        json.dumps([case.argv, case.stdin] if case.is_program else case.args): [case.stdout or "", case.expected]
        for case in task.cases
    }
    default = next(iter(table.values()))
    if task.language == "python":
        template = PYTHON_CALLS if task.entry else PYTHON_PROGRAM
        return template.format(entry=task.entry, table=json.dumps(table), default=default)
    use = (
        f"function {task.entry}(...args) {{ return answer(args); }}"
        if task.entry
        else 'answer([process.argv.slice(2), ""]);'
    )
    return NODE_TABLE.format(table=json.dumps(table), default=json.dumps(default)) + use


def seconds_of(step):
    began = time.perf_counter()
    step()
    return time.perf_counter() - began


def measure(figures, course, seeds):
    tasks = [course.task(exercise, "pt-BR") for exercise in course.exercises]
    tasks = [task for task in tasks if task.generators]
    # A table would mention a required construct somewhere, so the constructs are left out of it.
    tables = [(task.replace(must_use=()), table_program(task)) for task in tasks]
    tables = [(task, code) for task, code in tables if check(task.replace(generators=()), code).passed]
    passing = [task.id for task, code in tables if check(task, code, shrink=False).passed]
    title = f"{course.id}: tables that pass, of {len(tables)} that meet the visible cases"
    figures.at_most(title, len(passing), 0, detail=" ".join(passing))

    variants = [course.task(task.id, course.file.locales[seed % 2], seed) for task in tasks for seed in range(seeds)]
    failing = [f"{task.id}:{task.seed}" for task in variants if not check(task, task.solution).passed]
    figures.at_most(
        f"{course.id}: solutions that fail, of {len(variants)} seeds", len(failing), 0, detail=" ".join(failing)
    )

    ratios = {"authored": [], "all": []}
    for task in tasks:
        check(task, task.solution)
        python = seconds_of(lambda: subprocess.run([sys.executable, "-S", "-c", "pass"], check=True))
        for name, each in (("authored", task.replace(generators=())), ("all", task)):
            ratios[name].append(seconds_of(lambda each=each: check(each, each.solution)) / python)
    for name, found in ratios.items():
        figures.note(
            f"{course.id}: median check, {name} cases, against python -S -c pass", statistics.median(found), "x"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    options = parser.parse_args()
    figures = Figures("Passes")
    for folder in built_in_courses():
        measure(figures, load_course(folder), options.seeds)
    return figures.exit_status


if __name__ == "__main__":
    sys.exit(main())
