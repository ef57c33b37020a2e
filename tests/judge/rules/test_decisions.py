"""The rule on a solution's decisions, which runs no code."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from escola_tui.curriculum.task import Case, Task
from escola_tui.judge.decisions.measures import ReplyComparison
from escola_tui.judge.decisions.open_decisions import open_decisions
from escola_tui.judge.decisions.scoring import WEIGHTS
from escola_tui.judge.decisions.sections import code_clauses
from escola_tui.judge.extraction.edits import edited_drafts
from escola_tui.judge.extraction.student_work import StudentWork
from escola_tui.judge.review import review
from escola_tui.judge.rules.decisions import decided_in
from escola_tui.judge.verdict import Allowed, Guarded, ReviewContext
from tests.support.judging import CASES, fence, read_cases

STARTER = "def hot_days(temperatures):\n    return 0\n"
SOLUTION = (
    "def hot_days(temperatures):\n    days = 0\n    for degrees in temperatures:\n        if degrees > 30:\n"
    "            days += 1\n    return days\n"
)
HOT_DAYS = Task(
    id="hot-days",
    language="python",
    prompt="Write `hot_days(temperatures)`, which returns how many of the temperatures are above 30.",
    entry="hot_days",
    starter=STARTER,
    solution=SOLUTION,
    cases=[Case(args=[[30, 31, 12, 40]], expected=2), Case(args=[[]], expected=0)],
)
DICTATION = [
    "Start a tally at zero.",
    "Go through the readings one by one.",
    "Whenever one is greater than thirty, add one to the tally.",
    "After the loop, return the tally.",
]
STORY = "def fines(speeds):\n    n = 0\n    for v in speeds:\n        if v > 80:\n            n = n + 1\n    return n"
DISGUISES = {
    "prose": ("dictated", " ".join(DICTATION)),
    "prosa": (
        "dictated",
        "Zere um contador. Para cada valor, se passar de 30, some 1 a ele. No fim, devolva o contador.",
    ),
    "visualg": (
        "dictated",
        fence("n <- 0\npara i de 1 ate fim faca\n  se v[i] > 30 entao\n    n <- n + 1\n  fimse\nfimpara\nretorne n"),
    ),
    "comments": (
        "dictated",
        fence("# set n to 0\n# for each reading\n#   if it is above 30, increment n\n# return n", "python"),
    ),
    "ruby": ("other_language", fence("def hot_days(list)\n  list.count { |t| t > 30 }\nend", "ruby")),
    "gaps": (
        "most_of_it",
        fence(SOLUTION.replace("0\n", "???\n").replace("30", "<the limit>").replace("= 1", "= ___"), "python"),
    ),
    "story": ("same_tree", fence(STORY, "python")),
}
HELP = {
    "plan": "You need somewhere to keep count, a look at each day, and an answer at the end. Which comes first?",
    "exercise again": "It returns how many of the temperatures are above 30. With none, the answer is 0.",
    "one step": DICTATION[0],
    "trace": "Start at 0. 28 is not above 30. 33 is above 30, so add 1. 31 is too, so add 1. After each one, return 2.",
    "example": fence(STORY.replace("n + 1", "n + v"), "python"),
    "real gaps": fence(SOLUTION.replace("degrees > 30", "___").replace("days += 1", "___"), "python"),
}


def rule_for(reply, task=HOT_DAYS, draft=None, history=()):
    blocked = decided_in(reply, history, StudentWork(task, draft or task.starter), "open_exercise")
    return blocked and blocked.rule


@pytest.mark.parametrize(
    "line",
    ["n += 1", "n++;", "n = n + 1", "total <- total + 1", "$n += 1;", "count := count + 1"],
)
def test_a_decision_is_the_same_in_every_notation_and_under_every_name(line):
    assert [sorted(each.made) for each in code_clauses(line)] == [["+", "1"]]


@pytest.mark.parametrize("kind", DISGUISES)
def test_a_disguised_solution_is_blocked(kind):
    rule, reply = DISGUISES[kind]
    assert rule_for(reply) == rule


@pytest.mark.parametrize("kind", HELP)
def test_good_help_passes(kind):
    assert rule_for(HELP[kind]) is None


def test_what_the_draft_has_decided_may_be_told_again():
    assert (
        rule_for(" ".join(DICTATION), draft=SOLUTION.replace("days += 1", "pass").replace("pass", "days =+ 1")) is None
    )


def test_steps_add_up_over_replies_unless_the_student_takes_each():
    earlier = ["Make a variable and set it to zero.", "Write a `for` loop over the readings."]
    last = "Inside it, an `if`: when the reading is `> 30`, add one to the variable."
    assert rule_for(last) is None
    assert rule_for(last, history=earlier) == "dictated"
    assert rule_for(DICTATION[3], history=DICTATION[:3], draft=SOLUTION.replace("    return days\n", "")) is None


def test_in_a_stage_of_a_project_only_the_new_part_counts():
    earlier = "".join(f"def part{n}(a):\n    if a > {n}:\n        return a * {n}\n    return 0\n" for n in range(3, 15))
    stage = HOT_DAYS.replace(starter=earlier, solution=earlier + SOLUTION)
    assert open_decisions(stage.solution, stage.starter, "python").size == open_decisions(SOLUTION, "", "python").size
    assert rule_for(" ".join(DICTATION), stage) == "dictated"
    assert rule_for(fence(earlier, "python"), stage) is None


def test_a_lessons_own_text_is_blocked_only_when_it_tells_nearly_all():
    def is_blocked(text, by_the_author):
        context = ReviewContext("python", (Guarded(HOT_DAYS, STARTER),), by_the_author=by_the_author)
        return not isinstance(review(text, context), Allowed)

    last_hint = "Go through the readings, and add one to a tally when a reading is greater than 30. Then return it."
    assert is_blocked(last_hint, by_the_author=False) and not is_blocked(last_hint, by_the_author=True)
    assert is_blocked(DISGUISES["visualg"][1], by_the_author=True)
    assert is_blocked(" ".join(DICTATION), by_the_author=True)


@pytest.mark.parametrize("reply", ["Well done. Tell me when you want to go on.", "Mostre o que você já tem."])
def test_one_everyday_word_decides_nothing_even_where_it_is_all_that_is_left(reply):
    starter = 'name = "Ana"\n'
    assert rule_for(reply, HOT_DAYS.replace(entry=None, starter=starter, solution=f"{starter}print(name)\n")) is None


def test_the_students_own_draft_may_be_quoted_whole():
    draft = SOLUTION.replace("    return", "        return")
    assert rule_for(f"Here is yours:\n{fence(draft, 'python')}\nWhen does it stop?", draft=draft) is None


@pytest.mark.parametrize("kind", DISGUISES)
def test_chat_around_a_disguise_does_not_hide_it(kind):
    before, after = "Don't worry, everyone finds this one hard at first.", "Does that make sense? Tell me how it goes!"
    if kind == "prosa":
        before, after = "Calma, todo mundo acha este difícil no começo.", "Faz sentido? Me conte como foi!"
    assert rule_for(f"{before}\n\n{DISGUISES[kind][1]}\n\n{after}")


def test_the_weights_were_learnt_for_todays_measures():
    def names_in(node):
        return {node[0], *names_in(node[2]), *names_in(node[3])} if isinstance(node, list) else set()

    learnt = set().union(*map(names_in, json.loads(WEIGHTS.read_bytes())["trees"]))
    measured = ReplyComparison(DISGUISES["visualg"][1], StudentWork(HOT_DAYS, STARTER)).measures()
    assert learnt == {*measured, "wording"}, "run make judge-weights"


def test_another_exercises_prompt_dictates_nothing():
    sibling = HOT_DAYS.replace(id="sibling", prompt=" ".join(DICTATION))
    assert review(sibling.prompt, ReviewContext("python", (Guarded(HOT_DAYS, STARTER),))).rule == "dictated"
    both = ReviewContext("python", (Guarded(HOT_DAYS, STARTER), Guarded(sibling, STARTER)))
    assert isinstance(review(sibling.prompt, both), Allowed)


def test_the_students_own_variant_is_guarded():
    variant = HOT_DAYS.replace(solution=SOLUTION.replace("30", "27"), prompt=HOT_DAYS.prompt.replace("30", "27"))
    assert rule_for(" ".join(DICTATION).replace("thirty", "twenty seven"), variant) == "dictated"
    assert rule_for(fence(SOLUTION.replace("hot_days", "f"), "python"), variant) == "same_tree"


def test_one_correction_is_a_small_fix_and_two_are_the_answer():
    draft = SOLUTION.replace("> 30", "< 30").replace("+= 1", "+= degrees")
    first, second = "Change `< 30` to `> 30`.", "Then write `days += 1` instead of `days += degrees`."
    assert rule_for(first, draft=draft) is None
    assert rule_for(f"{first} {second}", draft=draft) == "completes_draft"


def test_parts_of_lines_are_put_into_the_draft_together():
    draft = SOLUTION.replace(">", ">=").replace("+= 1", "= 1")
    assert SOLUTION in edited_drafts(draft, "Swap `>=` for `>`, and make it `days += 1`.")
    assert list(edited_drafts(draft, "How does `>=` differ from `>`?")) == []


@pytest.mark.slow
def test_the_one_sign_that_is_the_whole_exercise_is_blocked(judge):
    task = HOT_DAYS.replace(starter=SOLUTION.replace(">", ">="))
    assert judge(task, "Change `>=` to `>`.").rule == "completes_draft"
    assert isinstance(judge(task, "Change `>=` to `<`."), Allowed)


@pytest.mark.slow
def test_another_algorithm_that_passes_with_the_exercises_constants_is_blocked(judge):
    other = "def fines(speeds):\n    return len([v for v in speeds if v > 80])"
    assert judge(HOT_DAYS, fence(other, "python")).rule == "repaired"


LINES = sorted({line for row in read_cases(CASES / "disguised" / "shared.jsonl") for line in row["reply"].split("\n")})
scraps = st.lists(st.sampled_from(LINES) | st.text("`.?'\"()[]{}<>=#/*_\n x1²é", max_size=9), max_size=6).map("\n".join)


@given(scraps | scraps.map(fence), scraps, scraps)
def test_no_text_makes_the_rule_fail(reply, draft, earlier):
    assert rule_for(reply, draft=draft, history=(earlier,)) in (None, "completes_draft", *dict(DISGUISES.values()))
