"""A class in browsers: `python -m tests.benchmarks.serving`.

Invented students sign in to a real `escola serve` and speak to its websocket as the page does. Each types lines of a
dozen letters, three or four letters a second, rests a few seconds between lines, and checks after every third. In the
class, one more keeps running an endless loop and another a program that fills its memory. A keystroke lasts from its
sending until the frame that shows it arrives. The visitors share the computer's cores with the server.
"""

import argparse
import asyncio
import contextlib
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from random import Random

import psutil

from escola_tui.runner.process import landlock
from escola_tui.school.stored.replay import replay
from tests.benchmarks.figures import Figures
from tests.support.served import ENTER, F5, F8, PATIENCE, Server, Visitor, served_class

DISTRICT = 10_000
HOGS = {"Looping": "while True: pass", "Filling": "a = []\nwhile True: a.append('x' * 10**5)"}


class Typist(Visitor):
    """Looks for text in the frames themselves: drawing 35 screens would take the server's processor time."""

    frames = b""

    def draw(self, data):
        self.frames = self.frames[-200:] + data if self.awaited.encode() not in self.frames else self.frames

    @property
    def text(self):
        return self.frames.decode(errors="replace")

    awaited = "1/"

    async def until(self, keys, text):
        self.frames, self.awaited, started = b"", text, time.perf_counter()
        await self.press(keys)
        await self.sees(text)
        return time.perf_counter() - started

    async def arrive(self, code):
        started = time.perf_counter()
        await self.open(code)
        self.arrival = time.perf_counter() - started
        await self.until(f"/skip{ENTER}", "Exercise 1/")
        await self.press(ENTER)

    async def work(self, seconds, random):
        self.lines, self.keystrokes, end = [], [], time.monotonic() + seconds
        await asyncio.sleep(random.uniform(0, 5))
        while time.monotonic() < end:
            line = "# "
            await self.press(line)
            for letter in random.choices("abcdefghijklmnopqrstuvwxyz", k=12):
                await asyncio.sleep(random.uniform(0.15, 0.4))
                line += letter
                self.keystrokes.append(await self.until(letter, line))
            await self.press(ENTER)
            self.lines.append(line)
            if len(self.lines) % 3 == 0:
                await self.press(F8)
            await asyncio.sleep(random.uniform(2, 6))

    async def hog(self, code, seconds):
        await self.paste(code)
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            await self.press(F5)
            await asyncio.sleep(8)


def memory_of(server):
    """The bytes that the server, its tabs and their interpreters hold, with what they share counted once."""
    total, root = 0, psutil.Process(server.process.pid)
    for process in (root, *root.children(recursive=True)):
        with contextlib.suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total


def processor_seconds(server):
    """Of the server, the tabs' parent and the tabs. The students' own programs are left out."""
    root = psutil.Process(server.process.pid)
    parents = root.children()
    tabs = [tab for parent in parents for tab in parent.children()]
    return sum(sum(process.cpu_times()[:2]) for process in (root, *parents, *tabs))


def bytes_in(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def stored_bytes(folder):
    """On the server's disk, and in the class folder."""
    return bytes_in(folder / "home" / "served"), bytes_in(folder / "class")


@dataclass
class Measured:
    keystrokes: list[float]
    lost_lines: int
    last_arrival: float
    cores: float
    megabytes: float
    """This and the next two are for each student."""
    kilobytes_at_first: list[float]
    kilobytes_an_hour: list[float]

    @property
    def slow_keystroke(self):
        return statistics.quantiles(self.keystrokes, n=20)[-1]


async def lesson(folder, students, hogs, seconds):
    names = [f"Student {number:02}" for number in range(students)]
    room, codes = served_class(folder / "home", folder / "class", [*names, *hogs])
    with Server(folder / "home") as server:
        async with contextlib.AsyncExitStack() as stack:
            typists = {name: await stack.enter_async_context(Typist(server.url)) for name in codes}
            await asyncio.gather(*(typist.arrive(codes[name]) for name, typist in typists.items()))
            await asyncio.sleep(3)
            at_first = stored_bytes(folder)
            before, started = processor_seconds(server), time.monotonic()
            await asyncio.gather(
                *(typists[name].work(seconds, Random(name)) for name in names),
                *(typists[name].hog(code, seconds) for name, code in hogs.items()),
            )
            elapsed = time.monotonic() - started
            cores = (processor_seconds(server) - before) / elapsed
            memory = memory_of(server) / len(codes) / 1024**2
    grown = [after - before for before, after in zip(at_first, stored_bytes(folder), strict=True)]
    room.collect()
    lost = 0
    for name in names:
        state = replay(entry.fact for entry in room.entries(room.student_called(name).key))
        lost += sum(line not in (state.work_on(state.exercise).draft or "") for line in typists[name].lines)
    keystrokes = [seconds for name in names for seconds in typists[name].keystrokes]
    return Measured(
        keystrokes,
        lost,
        max(typist.arrival for typist in typists.values()),
        cores,
        memory,
        [size / len(codes) / 1024 for size in at_first],
        [size / len(codes) / 1024 * 3600 / elapsed for size in grown],
    )


def report_district(figures, measured, students):
    """Scale up what was measured. It takes every student to type without a break, as these do."""
    for place, at_first, an_hour in zip(
        ("on the server's disk", "in the class folder"),
        measured.kilobytes_at_first,
        measured.kilobytes_an_hour,
        strict=True,
    ):
        figures.note(f"{place}, for each student, at the first exercise", at_first, " KB")
        figures.note(f"{place}, for each hour of a student's work", an_hour, " KB")
    in_district = f"{DISTRICT:,} students"
    figures.note(f"{in_district} at once: memory", measured.megabytes * DISTRICT / 1024, " GB")
    figures.note(
        f"{in_district} at once: cores kept busy, without their programs", measured.cores / students * DISTRICT
    )
    figures.note(
        f"{in_district}: disk for each hour of work", measured.kilobytes_an_hour[0] * DISTRICT / 1024**2, " GB"
    )
    figures.note(
        f"{in_district}: class folders for each hour of work", measured.kilobytes_an_hour[1] * DISTRICT / 1024**2, " GB"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--students", type=int, default=35)
    parser.add_argument("--seconds", type=int, default=PATIENCE)
    options = parser.parse_args()
    figures = Figures(f"{options.students} students in browsers, on {psutil.cpu_count()} cores")
    if not landlock.isolates_processes():
        print("  Skipped: `escola serve` needs Linux 6.12 with Landlock.")
        return 0
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as many:
        alone = asyncio.run(lesson(Path(one), 1, {}, options.seconds)).slow_keystroke
        measured = asyncio.run(lesson(Path(many), options.students, HOGS, options.seconds))
    slow = measured.slow_keystroke
    detail = f"{slow * 1000:.0f} ms against {alone * 1000:.0f} ms, of {len(measured.keystrokes)} keystrokes"
    figures.at_most("a keystroke's 95th percentile, against one student alone", slow / alone, 3, "x", detail)
    figures.at_most("memory for each student", measured.megabytes, 70, " MB")
    figures.at_most("typed lines that did not reach the teacher", measured.lost_lines, 0)
    figures.note("a keystroke's median", statistics.median(measured.keystrokes) * 1000, " ms")
    figures.note("cores kept busy by the server and its tabs", measured.cores)
    figures.note("the last screen, when all sign in at once", measured.last_arrival, " s")
    report_district(figures, measured, options.students + len(HOGS))
    return figures.exit_status


if __name__ == "__main__":
    sys.exit(main())
