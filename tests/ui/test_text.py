import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from escola_tui.base.translator import Translator
from escola_tui.school.stored.card import Card, Row
from escola_tui.school.stored.message import Message, Voice
from escola_tui.ui.bubbles import bubble, card_blocks
from escola_tui.ui.markdown import markdown
from escola_tui.ui.text import lay_out
from escola_tui.ui.themes import THEMES
from tests.support.command import SAMPLE_COURSE
from tests.support.screen import sitting

pytestmark = pytest.mark.slow

say = Translator("en")
HOSTILE = "xs[i] [/] __init__ [b]x \x1b[31m\x1b]0;title\x07"
SHOWN = "xs[i] [/] __init__ [b]x"


def drawn(blocks, width=60):
    return [line.content.plain.rstrip() for line in lay_out(blocks, width)]


@pytest.mark.parametrize(
    "text",
    [
        "__init__ and _x_",
        "2*3*4 and a**b**c",
        "xs[i](0) [/] [bold]",
        "List<String> <b>",
        r"a\\b \n &amp; &#27;",
        "# note",
    ],
)
def test_code_in_prose_stays_as_it_was_written(text):
    assert drawn(markdown(text, say)) == [text]


def test_markdown_that_is_meant_is_drawn():
    text = "A **bold** `word`\nwraps.\n\n1. one\n   - two\n\n| a | bb |\n|---|---|\n| ccc | d |\n\n```output\n1\n```"
    assert drawn(markdown(text, say)) == [
        *["A bold word wraps.", "", "1. one", "   • two", ""],
        *["a   │ bb", "ccc │ d", " prints ▸ 1"],
    ]


def test_no_reply_can_draw_what_a_card_looks_like():
    card = Message(voice="check", card=Card(ok=True, headline="All passed."))
    for brief in (False, True):
        real = drawn(bubble(card, say, brief=brief))
        for forgery in ("\n".join(real), "```\n" + "\n".join(real) + "\n```"):
            assert all(line.startswith("│") for line in drawn(bubble(Message(voice="tutor", text=forgery), say)))
        assert not any(line.startswith("│") for line in real)


@pytest.mark.parametrize(("mark", "marked"), [((1, 2), "b"), ((3, 3), " ")])
def test_the_first_difference_is_marked_by_more_than_colour(mark, marked):
    card = Card(ok=False, headline="No", rows=(Row(label="Got", text="abc", mark=mark),))
    content = lay_out(card_blocks(card), 40)[1].content
    assert [content.plain[span.start : span.end] for span in content.spans if "reverse" in span.style] == [marked]


def test_two_outputs_stand_side_by_side_where_they_fit():
    rows = (
        Row(label="In", text="1\n2"),
        Row(label="Expected", text="a\nb\nc", mark=(4, 5)),
        Row(label="Got", text="a\nb"),
    )
    card = Card(ok=False, headline="No", rows=rows)
    assert drawn(card_blocks(card, 14))[3:] == ["Expected ┊ Got", "a        ┊ a", "b        ┊ b", "c        ┊"]
    assert drawn(card_blocks(card, 13))[-2:] == ["Got       a", "          b"]


@given(
    st.sampled_from([voice for voice in Voice.__args__ if voice not in ("check", "run")]),
    st.lists(st.sampled_from([*"\n\t `*_>|-#[]é界\x1b\x00", "```js\n", "1. ", "word", "[/]", "|---|\n"])).map("".join),
    st.integers(30, 90),
)
def test_any_message_fits_its_width_and_holds_no_control_character(voice, text, width):
    for line in lay_out(bubble(Message(voice=voice, text=text, title=text), say), width):
        assert line.content.plain.isprintable()
        assert line.content.cell_length <= width


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_every_colour_of_text_is_legible_on_every_background(theme):
    def luminance(colour):
        channels = [int(colour[n : n + 2], 16) / 255 for n in (1, 3, 5)]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    for ink in ("foreground", "muted", "primary", "secondary", "accent", "success", "error", "code"):
        for paper in ("background", "surface", "panel", "code-background"):
            dark, light = sorted(luminance(theme.variables[name]) for name in (ink, paper))
            assert light / dark >= (7 if theme.name == "contrast" else 4.5), (ink, paper)


async def test_text_from_a_course_a_student_a_model_and_a_program_stays_text_on_every_screen(tmp_path, gemini):
    course = shutil.copytree(SAMPLE_COURSE, tmp_path / "course")
    written = HOSTILE.replace("\x1b", "\\u001b").replace("\x07", "\\u0007")
    for file, old in (("course.toml", "Node in three steps"), ("lessons/variables/lesson.toml", "Variables")):
        (course / file).write_text((course / file).read_text("utf-8").replace(old, written), "utf-8")
    gemini.default = f"Model: {HOSTILE}"
    async with sitting(*gemini.options, "--student", "[/] [red]Ana", course=course, size=(200, 50)) as user:
        await user.press("f12")
        await user.paste(f"Me: {HOSTILE}")
        await user.press("enter")
        for expected in ("[/] [red]Ana", f"● {SHOWN}", f"━━ {SHOWN}", f"Me: {SHOWN}", f"Model: {SHOWN}"):
            assert expected in user.sees
        for opening in ("/progress\n", "/read\n", "/goto "):
            await user.type(opening)
            assert SHOWN in user.sees
            assert "\x1b" not in user.sees
            await user.press("escape", "ctrl+u")
        await user.press("ctrl+c")
        assert f"Model: {SHOWN}" in user.sees
        await user.press("escape")
        await user.say("/skip")
        await user.write(f'console.log("Run: {written}"); throw new Error("[/]");')
        await user.press("f5")
        assert f"Run: {SHOWN}" in user.panes.exercise.results.page.text
        assert "\x1b" not in user.sees
