"""Collecting a class of 400 against one of 40, each student with 2,000 events. Needs Linux or macOS.

The log is made once, by the school's own rules on the Python course, and every invented student gets a copy of it, in
segments under their own key. What is timed is `escola class list --json` as a whole process, which collects and then
summarises every student. Times are processor seconds, as they suffer less from whatever else the machine is doing.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

from escola_tui.classroom.roster.enrolment import Person
from escola_tui.classroom.shared.codes import mailbox_of
from escola_tui.classroom.shared.encrypted_file import Kind, wrap
from escola_tui.classroom.teacher.classes import class_named, create_class
from escola_tui.curriculum.loader import find_course, load_course
from escola_tui.school.core import inputs as i
from escola_tui.storage.fact_log import LogEntry
from tests.benchmarks.figures import Figures
from tests.support.command import ESCOLA
from tests.support.scripted_student import ScriptedStudent

SEGMENTS = 40


def segments(events):
    course = load_course(find_course("python"))
    student = ScriptedStudent(course, placement=False)
    while len(student.log) < events:
        if student.state.phase == "explaining":
            student.type("/skip")
        elif (exercise := student.state.exercise) and not student.state.work_on(exercise).settled:
            solution = student.context.task(student.state, exercise).solution
            for part in range(1, 6):
                student.send(i.Edited(exercise, solution[: len(solution) * part // 5])).check(passed=part == 5)
        else:
            student.type("/persona direct", "/persona mentor", "/next")
    now = datetime.now(UTC)
    lines = [LogEntry(writer="w", seq=n, clock=n, at=now, fact=f).line() for n, f in enumerate(student.log[:events], 1)]
    size = -(-events // SEGMENTS)
    return [b"".join(lines[start : start + size]) for start in range(0, events, size)]


def make_class(root, students, contents):
    room = create_class(root / "home", root / "folder", "Invented class", "python")
    room.people.enrol([Person(f"Invented Student {n}", f"{n:05}") for n in range(students)])
    for mailbox in (mailbox_of(student.code) for student in room.students):
        for number, content in enumerate(contents):
            (room.folder / mailbox.address / f"{number}.escola").write_bytes(wrap(Kind.WORK, mailbox, content))
    for directory in (room.folder, *room.folder.iterdir()):
        os.utime(directory, (time.time() - 60,) * 2)
    return root / "home"


def listing(home):
    """Processor seconds, seconds by the clock, and peak megabytes."""
    start = time.perf_counter()
    command, environment = [*ESCOLA, "class", "list", "--json"], os.environ | {"ESCOLA_HOME": str(home)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
        rows = json.loads(process.stdout.read())
        _, _, usage = os.wait4(process.pid, 0)
    assert rows and all(row["passed"] for row in rows)
    megabytes = usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - start, megabytes


def first_listing(home):
    for archive in home.glob("classes/*/work.sqlite"):
        archive.unlink()
    return listing(home)


def in_process(home):
    """Processor seconds to open the class with Python already started, and for one more poll."""
    start = time.process_time()
    room = class_named(home, None).open()
    room.collect()
    sorted(summary.urgency for summary in room.summaries())
    opened = time.process_time()
    room.collect()
    return opened - start, time.process_time() - opened


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=400, help="the large class; the small one is a tenth of it")
    parser.add_argument("--events", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    sizes, contents = (options.students // 10, options.students), segments(options.events)
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (make_class(Path(scratch, str(size)), size, contents) for size in sizes)
        # The machine's load drifts during the long run, so the short one is made on both sides of it.
        few = [first_listing(small) for _ in range(2)]
        many = first_listing(large)
        few += [first_listing(small) for _ in range(2)]
        first = [statistics.mean(column) for column in zip(*few, strict=True)], many
        again = [(listing(small), listing(large)) for _ in range(options.rounds)]
        inside = [(in_process(small), in_process(large)) for _ in range(options.rounds)]

    def compared(rounds, column):
        few, many = (statistics.median(pair[side][column] for pair in rounds) for side in (0, 1))
        return {"value": many / few, "unit": "x", "detail": f"{many:.3g} s against {few:.3g} s"}

    figures = Figures(f"{sizes[1]} students against {sizes[0]}, {options.events} events each")
    figures.at_most("First collection", target=11, **compared([first], 0))
    figures.note("  by the clock", **compared([first], 1))
    figures.at_most("Opening with nothing new", target=2, **compared(again, 0))
    figures.note("  by the clock", **compared(again, 1))
    figures.note("  without Python's start and the imports", **compared(inside, 0))
    figures.note("One more poll with nothing new", **compared(inside, 1))
    figures.at_most("Peak memory, large class", max(pair[1][2] for pair in [first, *again]), 250, " MB")
    return figures.exit_status


if __name__ == "__main__":
    sys.exit(main())
