"""Does the notes search find the right lesson? `python -m tests.benchmarks.notes [--base-url URL --embedding-model M]`

The questions were written by a model in a student's manner, from the lessons' titles and constructs, and are
model-labelled with one lesson each; `-` marks one that is off topic. Each is searched in the whole course. Tune on the
`tuning` set only: `--misses` shows no other. It and `held-out` ask only about the lessons of the courses' first
edition, and `unseen` about every lesson but the projects.
"""

import argparse
import asyncio
import csv
import sys
import tempfile
from pathlib import Path

from escola_tui.base.settings import Connection
from escola_tui.base.translator import LOCALES
from escola_tui.curriculum.loader import find_course, load_course
from escola_tui.tutor.connection import resolve
from escola_tui.tutor.notes import Notes
from escola_tui.tutor.tutor import embedder_for
from tests.benchmarks.figures import Figures
from tests.support.command import ROOT

QUESTIONS = ROOT / "tests" / "data" / "notes-questions.tsv"


async def answers(questions, connection, cache):
    """Each question with the lessons of its three passages."""
    found = []
    for name in sorted({row["course"] for row in questions}):
        course = load_course(find_course(name))
        for locale in LOCALES:
            notes = Notes(course, locale, cache, embedder_for(connection))
            if connection.embedding_model and not await notes.embed_lessons(course.lessons):
                raise SystemExit("The embedding model failed; `escola doctor` can say why.")
            for row in questions:
                if (row["course"], row["locale"]) == (name, locale):
                    passages = await notes.search(row["question"], course.lessons)
                    found.append(row | {"found": [passage.lesson for passage in passages]})
            await notes.aclose()
    return found


def is_right(row, top=3):
    return not row["found"] if row["lesson"] == "-" else row["lesson"] in row["found"][:top]


def percent(rows, top=3):
    return 100 * sum(is_right(row, top) for row in rows) / len(rows)


def report(figures, method, found, target=None):
    for name in ("tuning", "held-out", "unseen"):
        rows = [row for row in found if row["set"] == name]
        on, off = [row for row in rows if row["lesson"] != "-"], [row for row in rows if row["lesson"] == "-"]
        each = ", ".join(f"{locale} {percent([r for r in on if r['locale'] == locale]):.0f}%" for locale in LOCALES)
        title = f"{method}, {name}: right lesson in the top three"
        detail = f"{len(on)} questions; {each}; first {percent(on, 1):.0f}%"
        if target:
            figures.at_least(title, percent(on), target, "%", detail)
        else:
            figures.note(title, percent(on), "%", detail)
        figures.note(f"{method}, {name}: off topic, and nothing found", percent(off), "%", f"{len(off)} searches")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--provider", choices=("openai", "gemini"), default="openai")
    parser.add_argument("--base-url", default="")
    parser.add_argument("--embedding-model", default="")
    parser.add_argument("--cache", type=Path, help="a folder in which vectors are kept between runs")
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    with QUESTIONS.open(encoding="utf-8", newline="") as file:
        questions = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))

    methods = [("keywords", Connection(), 85)]
    if options.embedding_model:
        chosen = Connection(provider=options.provider, embedding_model=options.embedding_model)
        methods.append(("with meaning", resolve(chosen, base_url=options.base_url), None))
    figures = Figures("Notes search")
    with tempfile.TemporaryDirectory() as scratch:
        for method, connection, target in methods:
            found = asyncio.run(answers(questions, connection, options.cache or Path(scratch)))
            report(figures, method, found, target)
            for row in found if options.misses else ():
                if row["set"] == "tuning" and not is_right(row):
                    print(f"       {row['course']} {row['lesson']}: {row['question']} -> {row['found']}")
    return figures.exit_status


if __name__ == "__main__":
    sys.exit(main())
