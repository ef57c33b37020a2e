"""Start-up, resuming, saving and a tutor's turn. Each figure is a ratio of medians, its two sides interleaved."""

import argparse
import asyncio
import compileall
import os
import shlex
import statistics
import sys
import tempfile
import time
from pathlib import Path

from escola_tui.curriculum.loader import find_course, load_course
from escola_tui.school.core import inputs as i
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.message import Message
from tests.benchmarks.figures import Figures
from tests.support.command import ESCOLA, ROOT
from tests.support.fake_gemini import FakeGemini
from tests.support.sessions import SampleSession
from tests.support.terminal import Terminal

BARE = """
from textual.app import App
from textual.widgets import Static
class Bare(App):
    def compose(self):
        yield Static("A bare app")
Bare().run()
"""
APP = [*ESCOLA, "--course", "python", "--student", "Invented Student", "--lang", "en", "--provider", "none"]


async def home_with(events, home, course):
    """A student in the first exercise, whose log has this many facts: chat, drafts and checks."""
    async with SampleSession(home, course) as seat:
        await seat.type("/never", "/skip")
        await seat.submit("print(")
        progress_store, checked = seat.session.progress_store, seat.facts(f.Checked)[-1]
        lacking = events - len(seat.facts())
        kinds = [
            f.DraftSaved(exercise=checked.exercise, code="print('a draft')\n", locale="en"),
            f.Said(message=Message(voice="student", text="Why does this not work?"), in_context=True),
            f.Said(message=Message(voice="tutor", text="Look at the `(`. What closes it?"), in_context=True),
            checked,
        ]
        with progress_store.writing():
            progress_store.append([kinds[n % 4] for n in range(-lacking, 0)], seat.app_context.clock())
    return home


def first_frames(programs, rounds):
    """The median seconds and megabytes of each (command, home, marker). The first round only warms the caches."""
    samples = {name: [] for name in programs}
    for _ in range(rounds + 1):
        for name, (command, home, marker) in programs.items():
            with Terminal(command, {"ESCOLA_HOME": str(home())}) as terminal:
                samples[name].append((terminal.wait_for(marker), terminal.megabytes()))
    return {name: tuple(map(statistics.median, zip(*found[1:], strict=True))) for name, found in samples.items()}


async def ratio(act, small, large, rounds):
    seconds = {small: [], large: []}
    for number in range(rounds):
        for side in (small, large)[:: 1 if number % 2 else -1]:
            started = time.perf_counter()
            await act(side, number)
            seconds[side].append(time.perf_counter() - started)
    low, high = statistics.median(seconds[small]), statistics.median(seconds[large])
    return {"value": high / low, "unit": "×", "detail": f"{high * 1000:.1f} ms against {low * 1000:.1f} ms"}


async def measure(scratch, options):
    course, figures = load_course(find_course("python")), Figures("Speed")
    small, large = await home_with(100, scratch / "small", course), await home_with(100_000, scratch / "large", course)
    last_on_screen = course.lessons[course.order[4]].title("en")
    programs = {
        "bare": ([sys.executable, "-c", BARE], lambda: scratch, "A bare app"),
        "new": (APP, lambda: tempfile.mkdtemp(dir=scratch), last_on_screen),
        "small": (APP, lambda: small, last_on_screen),
        "large": (APP, lambda: large, last_on_screen),
    }
    if options.rival:
        programs["rival"] = (shlex.split(options.rival[1]), lambda: scratch, options.rival[0])
    frames = first_frames(programs, options.rounds)

    def against(name, base):
        detail = f"{frames[name][0] * 1000:.0f} ms against {frames[base][0] * 1000:.0f} ms"
        return {"value": frames[name][0] / frames[base][0], "unit": "×", "detail": detail}

    figures.at_most("Start to the roadmap, new student, against a bare app", target=2.0, **against("new", "bare"))
    figures.at_most("Start to the roadmap, in mid-exercise, against a bare app", target=2.0, **against("small", "bare"))
    if options.rival:
        figures.note("The rival's first frame, against a bare app", **against("rival", "bare"))
    figures.at_most("Memory at that moment", max(frames[name][1] for name in ("new", "small", "large")), 60, " MB")
    figures.at_most("Resuming with 100,000 events, against 100", target=1.2, **against("large", "small"))

    async def save(seat, number):
        seat.session.dispatch(i.Edited(seat.state.exercise, f"print({number})"))

    async with SampleSession(small, course) as few, SampleSession(large, course) as many:
        figures.at_most("Saving one event, the same two", target=1.2, **await ratio(save, few, many, 400))

    async def turn(seat, number):
        await seat.type(f"Why does it print {number:03}?")

    with FakeGemini(default=lambda request: f"Read line {len(fake.requests):04} aloud. What does it do?") as fake:
        early, late = (
            SampleSession(scratch / "early", course, gemini=fake.url),
            SampleSession(scratch / "late", course, gemini=fake.url),
        )
        async with early, late:
            for seat, turns in ((early, 20), (late, 490)):
                await seat.type("/never", "/skip")
                for number in range(turns):
                    await turn(seat, number)
            figures.at_most("A turn at turn 500, against turn 30", target=1.2, **await ratio(turn, early, late, 21))
            sizes = [int(request.headers["content-length"]) for request in fake.requests[-2:]]
            figures.at_most("The request at turn 500, against turn 30", sizes[0] / sizes[1], 1, "×", f"{sizes} bytes")
    return figures.exit_status


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=25)
    parser.add_argument("--rival", nargs=2, metavar=("MARKER", "COMMAND"), help="another app to time in the same run")
    compileall.compile_dir(ROOT / "escola_tui", quiet=1)  # As pip does for every installed package.
    os.environ.pop("GOOGLE_API_KEY", None)
    os.environ["GEMINI_API_KEY"] = "a-key-for-the-stand-in"
    with tempfile.TemporaryDirectory() as scratch:
        return asyncio.run(measure(Path(scratch), parser.parse_args()))


if __name__ == "__main__":
    sys.exit(main())
