"""What a year's log costs: opening after one line from another seat, and the teacher's screen of that student.

The logs are made by script, for an invented student: each round of work is 20 autosaves, a failed check and a question
to the tutor with its reply. Times are processor seconds. Needs Linux or macOS.
"""

import argparse
import asyncio
import gc
import os
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

from escola_tui.base.translator import Translator
from escola_tui.classroom.roster.enrolment import Person
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.message import Message
from escola_tui.ui.teacher.app import TeacherApp
from escola_tui.ui.teacher.browser import Browser
from tests.benchmarks.figures import Figures
from tests.support.command import ESCOLA
from tests.support.lab import Lab, checked, draft

WEEK, YEAR = 75, 3_000
"""Rounds of work."""
EXERCISE = "hello-world"


def work(rounds):
    for number in range(rounds):
        yield from (draft(f"print({number}, {save})\n" * 8, EXERCISE) for save in range(20))
        yield checked(EXERCISE, f"print({number})\n" * 8)
        for voice in ("student", "tutor"):
            yield f.Said(message=Message(voice=voice, text=f"{number} " + "words " * 60), in_context=True)


def study(lab, seat, name, typed=""):
    """Return the processor time of one launch of plain mode."""
    command = [*ESCOLA, "--plain", "--course", "python", "--student", name]
    before = os.times()
    env = os.environ | {"ESCOLA_HOME": str(lab.root / f"seat-{seat}")}
    subprocess.run(command, input=typed.encode(), env=env, capture_output=True, check=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def opening_after_a_line(lab, chair, behind):
    """Another seat writes a hint, unaware of the last `behind` rounds of work. Then the first seat opens."""
    elsewhere = lab.sit("Year", "home")
    chair.send(*work(behind))
    study(lab, "Year", "Year")
    elsewhere.send(f.HintGiven(exercise=EXERCISE, number=1))
    return study(lab, "Year", "Year")


async def student_screen(lab, name):
    """Return the processor time from Enter on a student until their timeline is drawn."""
    app = TeacherApp(lab.home, Translator("en"), "dark", lab.room, "")
    async with app.run_test(size=(120, 40)) as pilot:
        while app.store.board.collected is None:
            await pilot.pause(0.05)
        app.store.update(wanted=name)
        await pilot.pause()
        gc.collect()  # Or the garbage of the apps before this one is charged to whichever side meets it.
        start = time.process_time()
        await pilot.press("enter")
        while not any(browser.table.rows for browser in app.screen.query(Browser)):
            await asyncio.sleep(0.02)
        await pilot.pause()
        return time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    runs = range(parser.parse_args().runs)
    figures = Figures("A year's log")
    with tempfile.TemporaryDirectory() as root:
        lab = Lab(Path(root), "python", [Person(name) for name in ("New", "Week", "Year")])
        for name, rounds in (("New", 0), ("Week", WEEK), ("Year", YEAR)):
            chair = lab.sit(name)
            study(lab, name, name, "/never\n/skip\n")
            chair.send(*work(rounds), at=datetime.now(UTC))
        megabytes = chair.progress_store.log.size() / 1e6
        new = statistics.median(study(lab, "New", "New") for _ in runs)
        for label, behind in (("in order", 0), ("sorting before a week's work", WEEK)):
            year = statistics.median(opening_after_a_line(lab, chair, behind) for _ in runs)
            detail = f"{year:.2f} s against {new:.2f} s; {megabytes:.0f} MB of log"
            figures.at_most(f"Opening after another seat's line, {label}", year / new, 1.3, "×", detail)
        lab.room.collect()
        pairs = [[asyncio.run(student_screen(lab, name)) for name in ("Week", "Year")] for _ in runs]
        week, year = map(statistics.median, zip(*pairs, strict=True))
        detail = f"{year:.2f} s against {week:.2f} s"
        figures.at_most("The teacher's screen of a student, a year against a week", year / week, 1.5, "×", detail)
    return figures.exit_status


if __name__ == "__main__":
    sys.exit(main())
