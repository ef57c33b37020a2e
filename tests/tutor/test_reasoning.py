import pytest

from escola_tui.tutor.reasoning import without_reasoning

MARKERS = [
    ("<think>", "</think>"),
    ("<Thinking>", "</Thinking>"),
    ('<reasoning effort="low">', "</reasoning>"),
    ("<seed:think>", "</seed:think>"),
    ("[THINK]", "[/THINK]"),
    ("[think]", "[/think]"),
    ("◁think▷", "◁/think▷"),
    ("<|begin_of_thought|>", "<|end_of_thought|><|begin_of_solution|>"),
    ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ("<|channel>thought\n", "<channel|>"),
    ("<|inner_prefix|>", "<|inner_suffix|>"),
    ("analysis", "assistantfinal"),
    ("Here are my reasoning steps:\n", "\n[BEGIN FINAL RESPONSE]\n"),
]


@pytest.mark.parametrize(("opens", "closes"), MARKERS)
def test_reasoning_is_dropped_whether_or_not_it_is_opened_or_closed(opens, closes):
    assert without_reasoning(f"{opens}Return x.{closes}\n\nTry it.") == "Try it."
    assert without_reasoning(f"Return x.{closes}Try it.") == "Try it."
    assert without_reasoning(f"{opens}Return x.") == ""


@pytest.mark.parametrize(
    "raw",
    [
        "Try <think>x</think>it.[THINK]y[/THINK]",
        "<think>a<reflection>b</reflection>c</think>Try it.",
        "<think>I end with `</think>` and x</think>\n<answer>\nTry it.\n</answer>",
        "<|channel|>final<|message|>Try it.<|return|>",
    ],
)
def test_blocks_may_repeat_or_nest_and_the_answer_may_be_wrapped(raw):
    assert without_reasoning(raw) == "Try it."


@pytest.mark.parametrize(
    "text",
    [
        "Use `ideas[think]`, ideas[THINK] or\n```python\nx = [THINK]\n```\n",
        "Some models write `<think>` and `</think>` around their notes.",
        "Analysis of your code: a <b and c> d, and a || b.",
    ],
)
def test_text_that_only_looks_like_a_marker_stays(text):
    assert without_reasoning(text) == text
