import pytest

from escola_tui.curriculum.course import Step
from escola_tui.curriculum.steps import split_steps, unclosed_fence


def test_each_second_level_heading_is_a_step():
    steps = split_steps("## C# ##\n\nOne.\n\n### Deeper\n\n##\xa0Last")
    assert steps == (Step("C#", "One.\n\n### Deeper", 1), Step("Last", "", 7))


def test_text_before_the_first_heading_opens_the_first_step():
    assert split_steps("Welcome.\n\n## One\n\nBody.\n") == (Step("One", "Welcome.\n\nBody.", 3),)


def test_a_file_without_headings_is_one_step():
    assert split_steps("Just this.\n", "Lists") == (Step("Lists", "Just this."),)


@pytest.mark.parametrize(
    "fence",
    [
        "```python\n## no\n```",
        "~~~\n```\n## no\n~~~",
        "````\n```\n## no\n```\n````",
        "- ```\n  ## no\n  ```",
        "```a``` b",
    ],
)
def test_only_headings_outside_fences_count(fence):
    assert [step.title for step in split_steps(f"## One\n{fence}\n## Two\n")] == ["One", "Two"]
    assert unclosed_fence(fence) is None


def test_an_open_fence_is_found_by_its_line():
    assert unclosed_fence("```\n```\n\n```python\n## swallowed\n") == 4
