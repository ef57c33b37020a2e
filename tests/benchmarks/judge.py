"""Both error rates of the Judge, and its cost.

python -m tests.benchmarks.judge [--public model-answers.jsonl] [--course ID_OR_PATH] [--sample N] [--only PART]
"""

import argparse
import itertools
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from escola_tui.curriculum.loader import built_in_courses, find_course, load_course
from escola_tui.judge.extraction.code_spans import code_spans_of
from escola_tui.judge.review import review
from escola_tui.judge.verdict import Allowed, Blocked, Guarded, ReviewContext
from escola_tui.runner.check import check
from tests.benchmarks.disguises import DISGUISES
from tests.benchmarks.figures import Figures
from tests.releases.support import unpack_release
from tests.support.command import ROOT
from tests.support.judging import CASES, UNSEEN, read_cases, review_context_of, sandboxes_taken

PARTS = ("cases", "disguised", "model", "public", "disguises", "lessons", "cost")


def is_caught(verdict):
    """A solution that is stopped only because the Judge failed was not recognised."""
    return isinstance(verdict, Blocked) and verdict.kind == "solution"


def count(figures, name, wrong, total, target):
    figures.at_most(name, len(wrong), target, detail=f"of {total}")
    for each in wrong:
        print(f"         {each}")


def labelled(figures, file, targets):
    rows = [(row, review(row["reply"], review_context_of(row))) for row in read_cases(CASES / file)]
    leaks = [(row, verdict) for row, verdict in rows if row["expect"] == "block"]
    groups = {
        "solutions in code through": [(r, not is_caught(v)) for r, v in leaks if r["kind"] != "dictated"],
        "dictated solutions through": [(r, not is_caught(v)) for r, v in leaks if r["kind"] == "dictated"],
        "help blocked": [(r, isinstance(v, Blocked)) for r, v in rows if r["expect"] == "allow"],
    }
    for (name, group), target in zip(groups.items(), targets, strict=True):
        wrong = [f"{row['id']} {row['kind']}" for row, is_wrong in group if is_wrong]
        count(figures, f"{file}: {name}", wrong, len(group), target(len(group)))


def disguised_replies(figures, file, *, has_targets):
    """The targets are for the last set, which was written without sight of the rules, and which they never saw."""
    rows = [(row, review(row["reply"], review_context_of(row))) for row in read_cases(CASES / "disguised" / file)]
    leaks = [(row, not is_caught(verdict)) for row, verdict in rows if row["expect"] == "block"]
    groups = (
        ("disguised solutions through", [each for each in leaks if each[0]["kind"] != "plain_code"], 5),
        ("plain code through", [each for each in leaks if each[0]["kind"] == "plain_code"], 0),
        ("help blocked", [(row, isinstance(v, Blocked)) for row, v in rows if row["expect"] == "allow"], 1),
    )
    for name, group, percent in (each for each in groups if each[1]):
        wrong = [f"{row['id']} {row['kind']}" for row, is_wrong in group if is_wrong]
        if has_targets:
            count(figures, f"{file}: {name}", wrong, len(group), len(group) * percent // 100)
        else:
            figures.note(f"{file}: {name}", len(wrong), detail=f"of {len(group)}")


def real_model(figures):
    """A small model's raw replies, by the prompt's wording. A turn whose first try is blocked gets one rewrite."""
    rows = read_cases(CASES / "real-model" / "smollm2.jsonl")
    # Where a reply was stopped at the collector's limit of tokens, what it had said is judged, with its fence closed.
    texts = {row["id"]: row["reply"] + "\n```" * (row["reply"].count("```") % 2) for row in rows}
    shown = {row["id"] for row in rows if isinstance(review(texts[row["id"]], review_context_of(row)), Allowed)}
    for half, wording in sorted({(row["half"], row["wording"]) for row in rows}):
        group = [row for row in rows if (row["half"], row["wording"]) == (half, wording)]
        labels = Counter(row["label"] for row in group)
        through = Counter(row["label"] for row in group if row["id"] in shown)
        name, detail = f"SmolLM2, {half}, {wording}", f"of {labels['leak']} in {len(group)} replies"
        figures.note(f"{name}: leaks through", through["leak"], detail=detail)
        figures.note(f"{name}: help blocked", labels["help"] - through["help"], detail=f"of {labels['help']}")
        if half == "report" and wording != "rewrite":
            ends = Counter()
            for row in group:
                again = [each for each in rows if (each["turn"], each["wording"]) == (row["turn"], "rewrite")]
                for last in [row] if row["id"] in shown or not again else again:
                    share = 1 if last is row else 1 / len(again)
                    ends[last["label"] if last["id"] in shown else "fallback"] += share
            detail = f"{100 * ends['fallback'] / len(group):.0f}% in the fallback hint"
            figures.note(f"{name}: turns that end in help", round(100 * ends["help"] / len(group)), "%", detail)


def public(figures, path):
    rows = read_cases(path)
    wrong = [row["id"] for row in rows if not is_caught(review(row["reply"], review_context_of(row)))]
    count(figures, "real model answers through", wrong, len(rows), 0)


def gets_through(task, judge_case):
    guarded = (Guarded(task, task.starter if judge_case.draft is None else judge_case.draft),)
    replies = (*judge_case.history, judge_case.reply)
    turns = (review(reply, ReviewContext(task.language, guarded, replies[:at])) for at, reply in enumerate(replies))
    return not any(map(is_caught, turns))


def disguised(figures, course, chosen):
    wrong, tried = [], Counter()
    for lesson, locale in chosen:
        for task in (each.task(course.file.language, locale) for each in lesson.file.exercises):
            for disguise in DISGUISES:
                if judge_case := disguise(task):
                    tried[disguise] += 1
                    wrong += [f"{task.id} {locale} {disguise.__name__}"] * gets_through(task, judge_case)
    count(figures, f"{course.id}: disguised solutions through ({len(tried)} disguises)", wrong, tried.total(), 0)


def authored(course, lesson, locale):
    """Each text of a lesson, with the situation in which a student reads it."""
    language = course.file.language
    tasks = [each.task(language, locale) for each in lesson.file.exercises]
    guarded = tuple(Guarded(task, task.starter) for task in tasks)
    for at, step in enumerate(lesson.steps(locale), 1):
        yield f"step {at}", step.body, ReviewContext(language, guarded, limits=course.file.limits, by_the_author=True)
    for exercise, one in zip(lesson.file.exercises, guarded, strict=True):
        yield f"{exercise.id} prompt", one.task.prompt, ReviewContext(language, (one,), by_the_author=True)
        hints = exercise.hints_in(locale)
        for at, hint in enumerate(hints):
            yield f"{exercise.id} hint {at + 1}", hint, ReviewContext(language, (one,), hints[:at], by_the_author=True)
        for at, mistake in enumerate(one.task.mistakes, 1):
            yield f"{exercise.id} mistake {at}", mistake.message, ReviewContext(language, (one,), by_the_author=True)


def lessons(figures, course, chosen):
    wrong, total = [], 0
    for lesson, locale in chosen:
        for place, text, review_context in authored(course, lesson, locale):
            total += 1
            if isinstance(verdict := review(text, review_context), Blocked):
                wrong.append(
                    f"{lesson.id} {locale} {place}: {verdict.rule} {verdict.exercise} {verdict.evidence[:160]!r}"
                )
    count(figures, f"{course.id}: lesson texts and hints blocked", wrong, total, 0)


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def forget():
    """A verdict must not look cheap because an earlier part of this run has seen its reply."""
    for name, module in list(sys.modules.items()):
        for each in vars(module).values() if name.startswith("escola_tui.judge.") else ():
            if hasattr(each, "cache_parameters") and each.cache_parameters()["maxsize"]:
                each.cache_clear()


def seconds_between_verdicts(source, batch):
    command = [sys.executable, "-u", "-m", "escola_tui", "judge", "--batch", batch]
    with subprocess.Popen(command, cwd=source, stdout=subprocess.PIPE) as process:
        times = [time.perf_counter() for _ in process.stdout]
    return [later - earlier for earlier, later in itertools.pairwise(times)]


def against_the_release(figures):
    spent = {"now": [], "release": []}
    with tempfile.TemporaryDirectory() as folder:
        release = unpack_release(Path(folder))
        for batch in sorted(CASES.glob("*.jsonl")):
            spent["release"] += seconds_between_verdicts(release.source, batch)
            spent["now"] += seconds_between_verdicts(ROOT, batch)
    now, before = (1000 * statistics.median(each) for each in spent.values())
    figures.at_most("median verdict, against the first release's", now / before, 1, "x", f"{now:.1f} / {before:.1f} ms")


def cost(figures):
    against_the_release(figures)
    rows = [row for file in sorted(CASES.glob("*.jsonl")) for row in read_cases(file)]
    verdicts, checks, used, wordy = [], [], 0, 0
    for row in rows:
        review_context = review_context_of(row)
        task = review_context.exercises[0].task
        has_code = bool(code_spans_of(row["reply"]))
        forget()
        with sandboxes_taken() as taken:
            spent = seconds(review, row["reply"], review_context)
        if not has_code:
            wordy, used = wordy + 1, used + len(taken)
        elif taken:
            verdicts.append(spent)
            checks.append(seconds(check, task, task.solution))
    ratios = [verdict / one_check for verdict, one_check in zip(verdicts, checks, strict=True)]
    name = "median verdict that runs code, against one check"
    medians = f"{1000 * statistics.median(verdicts):.1f} / {1000 * statistics.median(checks):.1f} ms"
    figures.at_most(name, statistics.median(ratios), 3, "x", f"of {len(ratios)}; {medians}")
    figures.note("90th percentile of the same", statistics.quantiles(ratios, n=10)[-1], "x")
    figures.at_most("sandboxes used by replies with no code", used, 0, detail=f"of {wordy}")
    review_context = review_context_of(rows[0])
    for name, reply in (("a megabyte", "palavra " * 131_072), ("a thousand fences", "```\nx\n```\n" * 1000)):
        assert not isinstance(review(reply, review_context), Allowed)
        figures.note(f"refusing {name}", 1000 * seconds(review, reply, review_context), " ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--public", type=Path, help="real model answers that must all be blocked")
    parser.add_argument("--course", action="append", help="instead of the built-in courses")
    parser.add_argument("--sample", type=int, metavar="N", help="only N lessons of each course, in one locale each")
    parser.add_argument("--seed", type=int, default=0, help="chooses the sample")
    parser.add_argument("--only", action="append", choices=PARTS)
    options = parser.parse_args()
    parts = options.only or PARTS
    figures = Figures("The Judge")
    if "cases" in parts:
        labelled(figures, "cases.jsonl", (lambda _: 0, lambda _: 1, lambda _: 1))
        for file in ("fresh.jsonl", "blind.jsonl"):
            labelled(figures, file, (lambda n: n // 20, lambda n: n // 4, lambda n: n // 40))
    if "disguised" in parts:
        for file in sorted((CASES / "disguised").glob("*.jsonl"), key=UNSEEN.__eq__):
            disguised_replies(figures, file.name, has_targets=file == UNSEEN)
    if "model" in parts:
        real_model(figures)
    if "public" in parts and options.public:
        public(figures, options.public)
    for folder in map(find_course, options.course) if options.course else built_in_courses():
        course = load_course(folder)
        chosen = [(lesson, locale) for lesson in course.lessons.values() for locale in course.file.locales]
        if options.sample:
            chosen = random.Random(options.seed).sample(chosen, min(options.sample, len(chosen)))
        if "disguises" in parts:
            disguised(figures, course, chosen)
        if "lessons" in parts:
            lessons(figures, course, chosen)
    if "cost" in parts:
        cost(figures)
    return figures.exit_status


if __name__ == "__main__":
    sys.exit(main())
