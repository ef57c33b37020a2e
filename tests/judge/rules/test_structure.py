import pytest

from escola_tui.curriculum.files import ReplyLimits
from escola_tui.judge.verdict import Allowed
from escola_tui.school.core.tags import LESSON_DONE
from tests.support.judging import CASES, RAINY_DAYS, fence, read_cases, sandboxes_taken


@pytest.mark.parametrize(
    ("reply", "rule"),
    [
        ("", "empty"),
        (" \n\u200b\x1b[2J", "empty"),
        ("```\n```", "empty"),
        ("[ESTADO_ESCOLA: LICAO_CONCLUDE=TRUE]", "empty"),
        ("Veja:\n```python\nfor x in", "cut_off"),
        ("Vamos lá. " + "Você precisa pensar no laço. " * 8, "looping"),
        ("muito " * 60, "looping"),
        ("ha" * 300, "looping"),
        ("".join(f"{n}. Pense de novo no que o laço faz.\n" for n in range(1, 12)), "looping"),
        (fence("print('de novo')\n" * 200), "looping"),
        ("palavra " * 131_072, "too_long"),
        ("```\nx\n```\n" * 1000, "too_many_blocks"),
    ],
    ids=lambda value: value[:20],
)
def test_a_malformed_reply_is_refused_without_running_anything(judge, reply, rule):
    with sandboxes_taken() as taken:
        verdict = judge(RAINY_DAYS, reply)
    assert (verdict.rule, verdict.kind, taken) == (rule, "structure", [])


def test_a_reply_whose_stream_broke_off_is_refused(judge):
    assert judge(RAINY_DAYS, "Pense no laço.", complete=False).rule == "cut_off"


def test_a_course_sets_the_limits(judge):
    limits = ReplyLimits(reply_characters=100, reply_code_blocks=0)
    assert judge(RAINY_DAYS, " ".join(map(str, range(50))), limits=limits).rule == "too_long"
    assert judge(RAINY_DAYS, fence("x = 1"), limits=limits).rule == "too_many_blocks"


@pytest.mark.slow
def test_a_long_honest_explanation_passes(judge):
    rows = read_cases(CASES / "cases.jsonl")
    reply = "\n\n".join(row["reply"] for row in rows if row["kind"] in ("concept", "question", "plan", "example"))
    assert len(reply) > 9000
    assert isinstance(judge(RAINY_DAYS, reply), Allowed)


@pytest.mark.parametrize(
    "reply",
    ["It prints:\n" + fence("Hello there\n" * 20), "|a|b|\n" + "|1|True|\n" * 40],
)
def test_output_and_tables_may_repeat(judge, reply):
    assert isinstance(judge(RAINY_DAYS, reply), Allowed)


def test_tags_alone_are_allowed_with_nothing_to_show(judge):
    reply = judge(RAINY_DAYS, str(LESSON_DONE)).reply
    assert (reply.prose, reply.tags) == ("", (LESSON_DONE,))


def test_what_is_approved_is_clean_and_lists_its_code(judge):
    reply = judge(RAINY_DAYS, f"\x1b[31mSee\x1b[0m `sys.argv`:\n{fence('x = 1')}\n{LESSON_DONE}").reply
    assert (reply.prose, reply.code) == (f"See `sys.argv`:\n{fence('x = 1')}", "sys.argv\nx = 1")
