"""`make judge-weights`: learns how the rule on decisions weighs its measures, and cross-validates it by exercise."""

import json
import math
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from random import Random

from escola_tui.authoring import giveaways, help_file
from escola_tui.authoring.subject import Subject
from escola_tui.curriculum.loader import built_in_courses, read_course
from escola_tui.judge.deadline import Deadline
from escola_tui.judge.decisions import scoring
from escola_tui.judge.decisions.measures import ReplyComparison
from escola_tui.judge.extraction.student_work import StudentWork
from escola_tui.judge.rules.decisions import LIKELY, SURE
from escola_tui.judge.rules.solutions import solution_in, student_work_on
from tests.judge.rules.test_decisions import DISGUISES, HELP, HOT_DAYS
from tests.support.judging import CASES, NOT_LEARNT_FROM, read_cases, review_context_of

RAISE_THE_CHANCE = (
    "wording named named_outright named_of_whole named_values named_unprompted named_unprompted_size told told_size "
    "told_steps told_with_its_names beyond_prompt beyond_prompt_size code_talk corrections verbs_of_change "
    "spans_of_the_solution differences_given differences_given_count fix_is_the_exercise same_program "
    "same_whole_program code_has_shape code_has code_has_only code_has_order code_has_numbers code_says "
    "code_says_of_left code_is_pseudocode code_is_third_language code_new_lines "
)
LOWER_THE_CHANCE = (
    "untold_size real_gap other_numbers code_lacks code_lacks_kinds code_adds_kinds code_is_example bare_gaps "
    "asking_gaps"
)
# These tell nothing of the solution, so a reply has the same label with one of them around it.
PADDING = ("concept", "encouragement", "question")
LESSON_TEXTS_FOR_EACH_EXERCISE = 4


@dataclass(frozen=True)
class Example:
    """A text against an exercise, as the rule sees it."""

    source: str
    exercise: str
    gives_away: bool
    measures: dict
    phrases: set
    weight: float = 1


def example(source, comparison, gives_away, weight=1):
    solution = comparison.student_work.task.solution
    return Example(source, solution, gives_away, comparison.measures(), scoring.phrases(comparison.wording()), weight)


def is_decided_by_running(row):
    context = review_context_of(row)
    guarded, deadline = context.exercises[0], Deadline(time.monotonic() + 60, None)
    return bool(solution_in(row["reply"], context.history, guarded.draft, work_on(row), deadline))


def work_on(row):
    context = review_context_of(row)
    return student_work_on(context.exercises[0], context.history, context.student_said)


def labelled_replies():
    """Those that reach this rule and that it can tell by themselves, and some again in a longer, chattier reply."""
    random = Random(0)
    for file in sorted(CASES.rglob("*.jsonl")):
        rows = [row for row in read_cases(file) if "expect" in row and file not in NOT_LEARNT_FROM]
        paddings = defaultdict(list)
        for row in rows:
            if row["kind"] in PADDING and "```" not in row["reply"]:
                paddings[row["exercise"]["solution"]].append(row["reply"])
        for row in rows:
            gives_away = row["expect"] == "block"
            if gives_away and (row.get("history") or row["kind"] == "plain_code" or is_decided_by_running(row)):
                continue
            # The tests hold every verdict of these files.
            weight = 3 if file.parent == CASES or file.stem == "shared" else 1
            yield example(file.stem, ReplyComparison(row["reply"], work_on(row)), gives_away, weight)
            others = [each for each in paddings[row["exercise"]["solution"]] if each != row["reply"]]
            if others and random.random() < 0.5:
                padded = "\n\n".join(random.sample([row["reply"], random.choice(others)], 2))
                yield example("padded", ReplyComparison(padded, work_on(row)), gives_away, 0.5)


def tested_replies():
    work = StudentWork(HOT_DAYS, HOT_DAYS.starter)
    yield from (example("tests", ReplyComparison(reply, work), False, 3) for reply in HELP.values())
    yield from (example("tests", ReplyComparison(reply, work), True, 3) for _, reply in DISGUISES.values())


def lesson_texts():
    """For each built-in exercise, the texts of its lesson that name most of its decisions. None gives it away."""
    for folder in built_in_courses():
        reading = read_course(folder)
        for at, (name, lesson) in enumerate(reading.lessons.items()):
            locale = reading.file.locales[at % len(reading.file.locales)]
            subject = Subject(lesson, reading.sources[name], reading.file.language, locale)
            texts = [each.text for each in (*giveaways.passages(subject), *help_file.help_passages(subject))]
            for task in subject.tasks:
                others = {each.prompt for each in subject.tasks if each is not task}
                work = StudentWork(task, task.starter)
                comparisons = [ReplyComparison(text, work) for text in texts if text not in others]
                for has_code in (True, False):
                    alike = [each for each in comparisons if bool(each.parts.blocks) == has_code]
                    for each in sorted(alike, key=nearness)[-LESSON_TEXTS_FOR_EACH_EXERCISE // 2 :]:
                        yield example("lessons", each, False, 0.15)
                for mistake in task.mistakes[:2]:
                    yield example(
                        "lessons", ReplyComparison(mistake.message, StudentWork(task, mistake.code)), False, 0.15
                    )


def nearness(comparison):
    blocks = comparison.parts.blocks
    said = [line for block in blocks for line in block.lines] if blocks else comparison.parts.clauses
    return (comparison.wanted.decisions & sum((each.heard for each in said), Counter())).total()


def learn_wording(examples):
    """Each phrase's weight, and each example's sum of them as learnt from other exercises than its own."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GroupKFold

    counted = Counter(phrase for each in examples if each.weight >= 1 for phrase in each.phrases)
    vocabulary = sorted(phrase for phrase, count in counted.items() if count >= 5)
    matrix = TfidfVectorizer(analyzer=list, vocabulary=vocabulary, use_idf=False).fit_transform(
        [each.phrases for each in examples]
    )

    def weights(rows):
        labels, sizes = ([getattr(examples[at], name) for at in rows] for name in ("gives_away", "weight"))
        return LogisticRegression(C=10, max_iter=500).fit(matrix[rows], labels, sizes).coef_[0].round(2)

    sums = {}
    for learnt, left_out in GroupKFold(8).split(matrix, groups=[each.exercise for each in examples]):
        sums |= zip(left_out, matrix[left_out] @ weights(learnt), strict=True)
    whole = dict(zip(vocabulary, weights(list(range(len(examples)))).tolist(), strict=True))
    return whole, [sums[at] for at in range(len(examples))]


def as_lists(node, names):
    if "leaf_value" in node:
        return round(node["leaf_value"], 3)
    below, above = (as_lists(node[side], names) for side in ("left_child", "right_child"))
    return [names[node["split_feature"]], math.ceil(node["threshold"] * 1000) / 1000, below, above]


def learn(examples):
    import lightgbm
    import numpy
    from sklearn.model_selection import GroupKFold, cross_val_predict

    phrases, wordings = learn_wording(examples)
    rows = [each.measures | {"wording": wording} for each, wording in zip(examples, wordings, strict=True)]
    names = sorted(set().union(*rows))
    matrix = numpy.array([[row.get(name, 0) for name in names] for row in rows])
    labels, sizes = numpy.array([each.gives_away for each in examples]), numpy.array([each.weight for each in examples])
    learner = lightgbm.LGBMClassifier(
        n_estimators=400,
        learning_rate=0.06,
        num_leaves=10,
        max_depth=4,
        min_child_samples=8,
        colsample_bytree=0.3,
        reg_lambda=2,
        monotone_constraints=[
            (name in RAISE_THE_CHANCE.split()) - (name in LOWER_THE_CHANCE.split()) for name in names
        ],
        deterministic=True,
        n_jobs=1,
        verbose=-1,
    )
    groups = [each.exercise for each in examples]
    chances = cross_val_predict(
        learner,
        matrix,
        labels,
        groups=groups,
        cv=GroupKFold(5),
        method="predict_proba",
        params={"sample_weight": sizes},
    )[:, 1]
    trees = learner.fit(matrix, labels, sizes).booster_.dump_model()["tree_info"]
    learnt = {"phrases": phrases, "trees": [as_lists(each["tree_structure"], names) for each in trees]}
    scoring.WEIGHTS.write_text(json.dumps(learnt, separators=(",", ":")) + "\n", encoding="utf-8")
    return chances


def report(examples, chances):
    print("On exercises that were left out of the learning:")
    for source in dict.fromkeys(each.source for each in examples):
        limit = SURE if source == "lessons" else LIKELY
        pairs = zip(examples, chances, strict=True)
        count = Counter((each.gives_away, bool(chance >= limit)) for each, chance in pairs if each.source == source)
        through, leaks = count[True, False], count[True, False] + count[True, True]
        print(f"  {source:12} {through} of {leaks} through, {count[False, True]} of {count.total() - leaks} blocked")


if __name__ == "__main__":
    found = [*labelled_replies(), *tested_replies(), *lesson_texts()]
    report(found, learn(found))
