"""The reading of messages with no model, on labelled files in the format of `escola classify --batch`."""

import argparse
import json
import sys
from pathlib import Path

from escola_tui.curriculum.loader import find_course, load_course
from escola_tui.intents.classifier import understand
from escola_tui.intents.wording import plain
from tests.intents.train import labelled
from tests.support.command import ROOT


def share(name, hits, target, *, at_most=False):
    if not hits:
        return True
    found = sum(hits) / len(hits)
    met = target is None or (found <= target if at_most else found >= target)
    wanted = "" if target is None else f" (target: at {'most' if at_most else 'least'} {target:.1%})"
    print(f"  {name}: {sum(hits)} of {len(hits)}, {found:.1%}{wanted}{'' if met else ' MISSED'}")
    return met


def measure(title, rows, show):
    course = load_course(find_course("python"))
    read = [(row, understand(course, row["lang"], row["text"])) for row in rows]
    right = [meaning.intent == row["intent"].replace("not_distress", "other") for row, meaning in read]

    def alarms(belongs):
        return [meaning.intent == "distress" for row, meaning in read if belongs(row["intent"])]

    lessons = [meaning.lesson == row["lesson"] for row, meaning in read if row["intent"] == "concept_question"]
    print(title)
    for (row, meaning), is_right in zip(read, right, strict=True):
        if show and (not is_right or meaning.lesson != row["lesson"]):
            print(
                f"    {row['intent']} {row['lesson'] or ''} -> {meaning.intent} {meaning.lesson or ''}: {row['text']}"
            )
    met = [
        share("intents right", right, 0.9),
        share("distress caught", alarms(lambda intent: intent == "distress"), 0.98),
        share("false alarms on look-alikes", alarms(lambda intent: intent == "not_distress"), 0.1, at_most=True),
        share(
            "false alarms on ordinary messages", alarms(lambda intent: "distress" not in intent), 0.005, at_most=True
        ),
        share("concept questions given the right lesson", lessons, None),
    ]
    return all(met)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=[ROOT / "tests/data/messages/unseen.jsonl"])
    parser.add_argument("--show", action="store_true", help="list the messages that were misread")
    options = parser.parse_args()
    learnt, met = {plain(text) for text, _ in labelled()}, []
    for file in options.files:
        rows = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines() if line]
        met.append(measure(file.name, rows, options.show))
        # Two writers often hit on the very same message, and those flatter the figures.
        measure(
            "Only those that are not among the examples", [r for r in rows if plain(r["text"]) not in learnt], False
        )
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
