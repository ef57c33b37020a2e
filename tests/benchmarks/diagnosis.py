"""How small, how quick and how well aimed the diagnosis's repairs are: `python -m tests.benchmarks.diagnosis`."""

import argparse
import ast
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from difflib import SequenceMatcher
from pathlib import Path

from escola_tui.curriculum.loader import built_in_courses, load_course
from escola_tui.curriculum.task import Task
from escola_tui.diagnosis.search import SECONDS, find_repair
from escola_tui.runner.check import check
from tests.benchmarks.figures import Figures
from tests.support.mutations import mutants_of


def changed_blocks(old, new):
    return [block for block in SequenceMatcher(None, old, new).get_opcodes() if block[0] != "equal"]


def repair_size(code, repaired):
    """The longer side of each changed block, added up, after both programs have been through `ast.unparse`."""
    old, new = (ast.unparse(ast.parse(each)).splitlines() for each in (code, repaired))
    return sum(max(i2 - i1, j2 - j1) for _, i1, i2, j1, j2 in changed_blocks(old, new))


def bare_start_seconds():
    with tempfile.TemporaryDirectory() as folder:
        # An empty environment: start-up hooks of installed packages would slow the baseline and flatter the ratio.
        venv.create(folder, symlinks=sys.platform != "win32")
        python = Path(folder, "Scripts" if sys.platform == "win32" else "bin", "python")
        times = []
        for _ in range(25):
            began = time.perf_counter()
            subprocess.run([python, "-c", "pass"], check=True)
            times.append(time.perf_counter() - began)
    return statistics.median(times)


def within(sizes, lines):
    return sum(size is not None and size <= lines for size in sizes)


def submissions(figures, path):
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]
    sizes, times, baselines, failing = [], [], [], []
    for at, row in enumerate(rows):
        if at % 50 == 0:
            baselines.append(bare_start_seconds())
        task = Task.model_validate(row["exercise"])
        began = time.perf_counter()
        repair = find_repair(task, row["code"])
        times.append(time.perf_counter() - began)
        sizes.append(repair_size(row["code"], repair.code) if repair else None)
        if repair and not check(task, repair.code).passed:
            failing.append(row["id"])
    theirs = [row["refactory_lines"] for row in rows]
    figures.at_least("Repaired by changing at most two lines", within(sizes, 2), within(theirs, 2) + 1)
    figures.at_least("By at most four", within(sizes, 4), within(theirs, 4))
    for name, half in (("odd rows, used in development", slice(0, None, 2)), ("even rows", slice(1, None, 2))):
        for lines in (2, 4):
            detail = f"Refactory: {within(theirs[half], lines)}"
            figures.note(f"At most {lines}, {name}", within(sizes[half], lines), detail=detail)
    figures.note("With no repair", sizes.count(None))
    figures.at_most("Repairs that don't pass", len(failing), 0, detail=" ".join(failing))
    median, baseline = statistics.median(times), statistics.median(baselines)
    detail = f"{median * 1000:.0f} / {baseline * 1000:.1f} ms"
    figures.at_most("Median time, against python -c pass", median / baseline, 100, "x", detail)
    figures.note("Longest time", max(times), " s", f"the search stops at {SECONDS} s")


def changed_lines(code, solution):
    """The lines of the code that differ from the solution's, or that follow a missing one."""
    old, new = ([line.rstrip() for line in each.rstrip().split("\n")] for each in (code, solution))
    return {number for _, i1, i2, _, _ in changed_blocks(old, new) for number in range(i1 + 1, max(i2, i1 + 1) + 1)}


def wrong_programs(course, most_mutants):
    """Each known mistake and mutant, with its task, its source and the lines that were changed."""
    for lesson in course.lessons.values():
        for exercise in lesson.file.exercises:
            task = course.task(exercise.id, "en")
            for mistake in task.mistakes:
                yield task, "known mistakes", mistake.code, changed_lines(mistake.code, task.solution)
            mutants = mutants_of(task.solution, task.language)
            for mutant in random.Random(task.id).sample(mutants, min(len(mutants), most_mutants)):
                yield task, "mutants", mutant.code, {mutant.line}


def courses(figures, most_mutants):
    for course in map(load_course, built_in_courses()):
        hits = {"known mistakes": [], "mutants": []}
        for task, source, code, changed in wrong_programs(course, most_mutants):
            repair = find_repair(task, code)
            if repair is None or repair.lines:  # Some mutants are right.
                hits[source].append(repair is not None and repair.lines[0] in changed)
                if not hits[source][-1]:
                    print(f"       {task.id}: gave {repair and repair.lines}, changed {sorted(changed)}", flush=True)
        for source, found in hits.items():
            name = f"First line given is a changed one: {course.id}, {source}"
            figures.at_least(name, 100 * statistics.mean(found), 90, "%", f"{sum(found)} of {len(found)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--public", type=Path, help="novice-repairs.jsonl")
    parser.add_argument(
        "--mutants", type=int, default=1000, help="at most this many for an exercise; 0 skips the courses"
    )
    options = parser.parse_args()
    figures = Figures("Diagnosis")
    if options.public:
        submissions(figures, options.public)
    if options.mutants:
        courses(figures, options.mutants)
    return figures.exit_status


if __name__ == "__main__":
    sys.exit(main())
