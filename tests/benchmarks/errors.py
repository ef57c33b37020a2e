"""How often a mistake is told its own cause, and how often a wrong one, beside friendly-traceback."""

import argparse
import importlib.util
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from escola_tui.base.translator import Translator
from escola_tui.curriculum.task import Task
from escola_tui.runner.check import check
from escola_tui.runner.feedback.cards import check_card
from tests.benchmarks.figures import Figures

DATA = Path(__file__).parents[1] / "data" / "errors"
# Only the explanation counts, as for Escola: not the interpreter's message, nor the echo of the code.
RIVAL = """
import friendly_traceback as friendly, sys
friendly.set_formatter(lambda info, include=None: info.get("suggest", "") + info.get("cause", ""))
friendly.run("main.py", lang=sys.argv[1], console=False)
"""


def rows_of(*files):
    return [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines() if line.strip()]


def advice_for(row):
    """The card's headline and advice, or None if the code passes."""
    task = Task.model_validate(row["exercise"])
    result = check(task, row["code"])
    if result.passed:
        return None
    card = check_card(task, row["code"], result, Translator(row["lang"]))
    return f"{card.headline} {card.advice}"


def rival_advice_for(row):
    exercise, code = row["exercise"], row["code"]
    case = exercise["cases"][0]
    if case.get("args") is not None:
        code += f"\n{exercise['entry']}(*{case['args']!r})\n"
    with tempfile.TemporaryDirectory() as folder:
        for name, text in {**case.get("files", {}), "main.py": code}.items():
            Path(folder, name).write_text(text, "utf-8")
        command = [sys.executable, "-X", "utf8", "-c", RIVAL, "en"]
        streams = {"input": case.get("stdin", "").encode(), "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        try:
            return subprocess.run(command, cwd=folder, timeout=5, check=False, **streams).stderr.decode()
        except subprocess.TimeoutExpired:
            return ""


def is_wrong(row, advice):
    return bool(advice and row.get("must_not") and re.search(row["must_not"], advice, re.I | re.S))


def is_named(row, advice):
    if advice is None:
        return bool(row.get("may_pass"))
    return bool(re.search(row["must"], advice, re.I | re.S)) and not is_wrong(row, advice)


def share(test, answers):
    count = sum(test(row, advice) for row, advice in answers)
    return 100 * count / len(answers), f"{count} of {len(answers)}"


def report(figures, name, rows, options):
    answers = [(row, advice_for(row)) for row in rows]
    named, wrong = share(is_named, answers), share(is_wrong, answers)
    figures.at_least(f"{name}: the cause is named", named[0], 90, "%", named[1])
    figures.at_most(f"{name}: misleading advice", wrong[0], 1, "%", wrong[1])
    for row, advice in answers if options.misses else ():
        if not is_named(row, advice):
            print(f"       {row['id']} {row['code']!r}\n         {advice}")
    # friendly-traceback has no Portuguese, so it is compared only where the patterns are English.
    shared = [it for it in answers if it[0]["exercise"]["language"] == "python" and it[0]["lang"] == "en"]
    if shared and not options.no_rival and importlib.util.find_spec("friendly_traceback"):
        for who, told in (("Escola", shared), ("friendly-traceback", [(it, rival_advice_for(it)) for it, _ in shared])):
            named, wrong = share(is_named, told), share(is_wrong, told)
            figures.note(f"{name}, Python in English: {who}", named[0], "%", f"{named[1]}; misleading: {wrong[1]}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="JSON Lines of mistakes; see docs/errors.md")
    parser.add_argument("--misses", action="store_true", help="show what each miss was told")
    parser.add_argument("--no-rival", action="store_true", help="leave out friendly-traceback")
    options = parser.parse_args()
    figures = Figures("Errors that name the cause")
    for file in options.files or sorted(DATA.glob("*.jsonl")):
        report(figures, file.stem, rows_of(file), options)
    return figures.exit_status


if __name__ == "__main__":
    sys.exit(main())
