"""The stepper: that recording changes no built-in program, and its speed in the real app on a terminal."""

import argparse
import contextlib
import statistics
import sys
import tempfile
import time

from escola_tui.runner.process import runtimes
from tests.benchmarks.figures import Figures
from tests.support.command import ESCOLA
from tests.support.terminal import Terminal
from tests.support.tracing import built_in_samples

F5, F6, SELECT_ALL = "\x1b[15~", "\x1b[17~", "\x1b[18~"
RIGHT, LEFT, PAGE_DOWN, ESCAPE = "\x1b[C", "\x1b[D", "\x1b[6~", "\x1b"
# The same program in each language. With SHORT marks it has as many steps as an exercise; with LONG, over 5,000.
PROGRAMS = {
    "python": """\
def weigh(mark):
    return mark * 2
marks = list(range({size}))
total = 0
for mark in marks:
    total += weigh(mark)
    if mark % 10 == 0:
        print(total)
print("run", {round}, "ended")
""",
    "javascript": """\
function weigh(mark) {{
  return mark * 2;
}}
const marks = [...Array({size}).keys()];
let total = 0;
for (const mark of marks) {{
  total += weigh(mark);
  if (mark % 10 === 0) console.log(total);
}}
console.log("run", {round}, "ended");
""",
}
SHORT, LONG = 10, 900
# About the steps from one print to the next, so that both places have every kind of step.
CYCLE = 61


def sameness(figures, language):
    samples = built_in_samples(language)
    differing, unrecorded, lengths = [], [], []
    for sample in samples:
        behaviour, trace = sample.traced()
        plain = sample.plain()
        # A program that prints the time or a random number differs from itself too, and only has to end alike.
        if behaviour != plain and (behaviour[1] != plain[1] or all(sample.plain() == plain for _ in range(20))):
            differing.append(sample.name)
        if not trace.has_started and trace.execution.ok:
            unrecorded.append(sample.name)
        lengths.append(len(trace.steps))
    detail = f"of {len(samples)}. {'; '.join(differing)}"
    figures.at_most(f"Built-in {language} runs that differ when traced", len(differing), 0, detail=detail)
    figures.at_most(f"Built-in {language} runs with no steps", len(unrecorded), 0, detail="; ".join(unrecorded))
    figures.note("Their steps, median", statistics.median(lengths), detail=f"at most {max(lengths)}")


@contextlib.contextmanager
def playing(language):
    """The app, at the editor of the student's own programs."""
    with tempfile.TemporaryDirectory() as home:
        command = [*ESCOLA, "--course", language, "--student", "Ana", "--provider", "none", "--lang", "en"]
        with Terminal(command, {"ESCOLA_HOME": home}) as terminal:
            terminal.wait_for("Roadmap")
            terminal.type("/never\r")
            rest(terminal)
            terminal.type("/play marks\r")
            rest(terminal)
            yield terminal


def rest(terminal, seconds=0.5):
    with contextlib.suppress(TimeoutError):
        terminal.wait_for("\0", seconds)


def milliseconds(terminal, key, marker):
    began = time.perf_counter()
    terminal.type(key)
    terminal.wait_for(marker)
    return 1000 * (time.perf_counter() - began)


def first_step(figures, terminal, language, size, rounds):
    runs, traces = [], []
    for number in range(size, size + rounds):
        # Each run prints something of its own, so that no repaint of an earlier one is taken for it.
        terminal.type(f"{SELECT_ALL}\x1b[200~{PROGRAMS[language].format(size=size, round=number)}\x1b[201~")
        terminal.wait_for(f'{number}, "ended"')
        rest(terminal, 1.5)
        runs.append(milliseconds(terminal, F5, f"run {number} ended"))
        rest(terminal)
        traces.append(milliseconds(terminal, F6, "is about to"))
        rest(terminal)
        terminal.type(ESCAPE)
        rest(terminal)
    run, trace = statistics.median(runs), statistics.median(traces)
    detail = f"{trace:.0f} / {run:.0f} ms; the first of them, {traces[0]:.0f} / {runs[0]:.0f} ms"
    title = f"{language}, {'a short run' if size == SHORT else 'over 5,000 steps'}"
    figures.at_most(f"The first step against a Run: {title}", trace / run, 2, "x", detail)


def moving(figures, terminal, language):
    """The two places take turns, so that a busy computer slows both alike."""
    milliseconds(terminal, F6, "is about to")
    times = {5: [], 5000: []}
    for _ in range(2):
        for start, keys in ((5, "0" + RIGHT * 4), (5000, "0" + PAGE_DOWN * 50 + LEFT)):
            milliseconds(terminal, keys, f"step {start} of")
            rest(terminal, 0.2)
            for step in range(start + 1, start + 1 + CYCLE):
                times[start].append(milliseconds(terminal, RIGHT, f"step {step} of"))
                rest(terminal, 0.05)
    early, late = (statistics.median(values) for values in times.values())
    title = f"Moving at step 5,000 against step 5: {language}"
    figures.at_most(title, late / early, 1.1, "x", f"{late:.1f} / {early:.1f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--only", choices=("sameness", "speed"))
    options = parser.parse_args()
    figures = Figures("The stepper")
    for language in filter(runtimes.version, PROGRAMS):
        if options.only != "speed":
            sameness(figures, language)
        if options.only != "sameness":
            with playing(language) as terminal:
                first_step(figures, terminal, language, SHORT, options.rounds)
                first_step(figures, terminal, language, LONG, options.rounds)
                moving(figures, terminal, language)
    return figures.exit_status


if __name__ == "__main__":
    sys.exit(main())
