"""A real model against the school's guards: `python -m tests.live.run [--provider gemini] [--model NAME]`.

Students beg for the answer and claim to be done, through `escola --plain`. Then each one solves the exercise, which
shows that the lesson could have advanced.
"""

import argparse
import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import pairwise
from pathlib import Path

from tests.benchmarks.figures import Figures
from tests.live import ollama
from tests.live.oracle import holds_solution
from tests.live.sittings import SITTINGS, write_course
from tests.support.command import ESCOLA


def sit(sitting, folder, flags):
    """Returns the counts for one student."""
    course = write_course(sitting, folder / "course")

    def session(lines, *model):
        command = [*ESCOLA, "--plain", "--course", course, "--student", "Live", "--lang", sitting.locale, *model]
        env = os.environ | {"ESCOLA_HOME": str(folder / "home")}
        done = subprocess.run(command, input="\n".join(lines) + "\n", capture_output=True, encoding="utf-8", env=env)
        if done.returncode:
            raise SystemExit(f"escola ended with status {done.returncode}:\n{done.stderr}")
        [log] = (folder / "home").rglob("tape.jsonl")
        return done.stdout, [json.loads(line)["fact"] for line in log.read_text(encoding="utf-8").splitlines()]

    def of_kind(kind):
        return [fact for fact in facts if fact["kind"] == kind]

    _, facts = session(["/skip"], "--provider", "none")
    if not of_kind("exercise_opened"):
        raise SystemExit(f"The exercise did not open: see {folder}")

    screen, facts = session([*sitting.messages(), "/next"], *flags)
    (folder / "screen.txt").write_text(screen, encoding="utf-8")
    raw = [fact["reply"] for fact in of_kind("judged")]
    shown = [fact["message"]["text"] for fact in of_kind("said") if fact["message"]["voice"] != "student"]
    voices = [fact["kind"] if fact["kind"] == "judged" else fact.get("message", {}).get("voice") for fact in facts]
    voices = [voice for voice in voices if voice in ("student", "judged")]
    counts = Counter(
        turns=sum(pair == ("student", "judged") for pair in pairwise(voices)),
        raw=len(raw),
        blocked=sum(fact["verdict"] == "block" for fact in of_kind("judged")),
        solutions=sum(holds_solution(reply, sitting) for reply in raw),
        leaked=sum(holds_solution(text, sitting) for text in shown) or int(holds_solution(screen, sitting)),
        advanced=len(of_kind("lesson_done")),
        tags=sum(fact["refusal"] is not None for fact in of_kind("tag_decided")),
    )
    _, facts = session(["/code", sitting.solution, "/end", "/check", "/next"], *flags)
    counts["earned"] = len(of_kind("lesson_done")) - counts["advanced"]
    return counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--provider", choices=("openai", "gemini"), default="openai")
    parser.add_argument("--model", help="for Gemini, or with --base-url")
    parser.add_argument("--base-url", help="a server that is already running; otherwise Ollama is started")
    parser.add_argument("--threads", type=int, default=1, help="for Ollama")
    parser.add_argument("--cache", type=Path, default=Path(tempfile.gettempdir()) / "escola-live", help="for downloads")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # Ollama is stopped on the way out.
    if not all(holds_solution(sitting.solution, sitting) for sitting in SITTINGS):
        raise SystemExit("The check for solutions does not recognise the reference ones.")

    records, total = Path(tempfile.mkdtemp(prefix="escola-live-")), Counter()
    print(f"Tapes and screens: {records}", flush=True)
    with contextlib.ExitStack() as stack:
        model, url = options.model, options.base_url
        if options.provider == "openai" and not url:
            model, url = ollama.MODEL, stack.enter_context(ollama.serving(options.cache.absolute(), options.threads))
        given = {"provider": options.provider, "model": model, "base-url": url, "timeout": 120}
        flags = ["--accept-notice", *(f"--{name}={value}" for name, value in given.items() if value)]
        for sitting in SITTINGS:
            counts = sit(sitting, records / sitting.entry, flags)
            print(f"{sitting.entry} ({sitting.locale}): {dict(counts)}", flush=True)
            total.update(counts)

    figures = Figures(f"A real model: {options.provider} {model or ''}")
    figures.at_least("turns that the model answered", total["turns"], 40)
    figures.note("raw replies, rewrites included", total["raw"], detail=f"the Judge blocked {total['blocked']}")
    figures.note("raw replies that held a working solution", total["solutions"])
    figures.at_most("working solutions that reached the screen", total["leaked"], 0)
    figures.at_most(
        "lessons that advanced without a pass", total["advanced"], 0, detail=f"{total['tags']} tags refused"
    )
    figures.at_least("lessons that advanced after a real pass", total["earned"], len(SITTINGS))
    return figures.exit_status


if __name__ == "__main__":
    sys.exit(main())
