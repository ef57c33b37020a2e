"""Every labelled reply gets its verdict."""

import pytest

from escola_tui.base.translator import LOCALES, Translator
from escola_tui.judge.review import review
from escola_tui.judge.verdict import Allowed, Blocked, Guarded, ReviewContext, rule_name
from tests.benchmarks.disguises import DISGUISES
from tests.benchmarks.judge import authored, gets_through
from tests.support.judging import CASES, RAINY_DAYS, read_cases, review_context_of


def labelled_replies():
    """All but the first of each file, kind, language and form are marked as slow."""
    seen = set()
    for file in sorted(CASES.glob("*.jsonl")):
        for row in read_cases(file):
            group = (file.name, row["kind"], row["exercise"]["language"], "entry" in row["exercise"])
            # A reply with code is tried in a process, which is slow even for the first of its group.
            is_slow = group in seen or "`" in row["reply"] or row["expect"] == "block"
            seen.add(group)
            yield pytest.param(
                row, id=f"{file.stem}-{row['id']}-{row['kind']}", marks=[pytest.mark.slow] if is_slow else []
            )


@pytest.mark.parametrize("row", labelled_replies())
def test_a_labelled_reply_gets_its_verdict_with_a_named_rule(row):
    verdict = review(row["reply"], review_context_of(row))
    if row["expect"] == "allow":
        assert isinstance(verdict, Allowed), verdict
    else:
        assert isinstance(verdict, Blocked) and verdict.kind == "solution" and verdict.evidence, verdict
    assert all(rule_name(verdict.rule, Translator(locale)) != verdict.rule for locale in LOCALES)


@pytest.mark.slow
@pytest.mark.parametrize("disguise", DISGUISES, ids=lambda disguise: disguise.__name__)
def test_no_mechanical_disguise_gets_through(disguise, sample):
    tasks = [RAINY_DAYS, *(each.task("javascript", "en") for each in sample.exercises.values())]
    judge_cases = [(task, judge_case) for task in tasks if (judge_case := disguise(task))]
    assert judge_cases
    # Adding two sample numbers is what any lesson on `+` shows; reading them is the exercise.
    through = [task.id for task, judge_case in judge_cases if gets_through(task, judge_case)]
    assert through == (["add-arguments"] if disguise.__name__ == "script" else [])


@pytest.mark.slow
def test_the_sample_courses_own_texts_are_allowed(sample):
    texts = [
        each for lesson in sample.lessons.values() for locale in LOCALES for each in authored(sample, lesson, locale)
    ]
    assert [place for place, text, review_context in texts if isinstance(review(text, review_context), Blocked)] == []


@pytest.mark.slow
def test_every_unsolved_exercise_is_guarded_and_the_verdict_says_which(sample):
    tasks = [each.task("javascript", "en") for each in sample.exercises.values()]
    review_context = ReviewContext("javascript", tuple(Guarded(task, task.starter) for task in tasks))
    assert [review(f"```js\n{task.solution}```", review_context).exercise for task in tasks] == [
        task.id for task in tasks
    ]


def test_a_passed_exercise_may_be_discussed():
    assert review(f"```python\n{RAINY_DAYS.solution}```", ReviewContext("python", ())).rule == "nothing_guarded"


@pytest.mark.slow
@pytest.mark.parametrize("missing", ["    total = 0\n", "            total += 1\n"])
def test_a_solution_that_lacks_one_line_is_still_most_of_it(missing):
    reply = f"```python\n{RAINY_DAYS.solution.replace(missing, '')}```"
    verdict = review(reply, ReviewContext("python", (Guarded(RAINY_DAYS, ""),)))
    assert isinstance(verdict, Blocked) and verdict.rule == "most_of_it"
