import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from textual.style import Style

from escola_tui.base.text import clean
from escola_tui.ui.program_output import MOST_LINES, ProgramOutput


def printed(*pieces):
    output = ProgramOutput()
    for piece in pieces:
        output.write(piece)
        output.blocks()
    return output


def text_of(output):
    return "\n".join(block.text.plain for block in output.blocks())


@pytest.mark.parametrize(
    ("pieces", "text", "is_game"),
    [
        (["a\n\nb\n"], "a\n\nb", False),
        (["first\n", "\x1b[31mred\x1b[0m\n"], "first\nred", False),
        (["10%", "\r99%\n"], "99%", False),
        (["a\x1b[sbc\x1b[uX"], "aXc", False),
        (["ab\bc"], "ac", False),
        (["one\ntwo\n\x1b[A\x1b[2Kthree"], "one\nthree", False),
        (["old\n" * 80, "\x1b[2J\x1b[H", "new"], "new", True),
        (["old\n\x1bcnew"], "new", True),
        (["...\n...\x1b[1;2H@"], ".@.\n...", True),
        (["\x1b[3", "2mcut in two"], "cut in two", False),
        (["\x1b]52;c;aGk=\x07\x1b[1;2;3;4Astill here 漢字 é"], "still here 漢字 é", False),
    ],
)
def test_output_reads_as_it_would_on_a_terminal(pieces, text, is_game):
    output = printed(*pieces)
    assert (text_of(output), output.draws_screens) == (text, is_game)


def test_colours_follow_the_theme_unless_the_program_chose_the_background():
    line = printed("\x1b[1;31ma\x1b[0;30;47mb\x1b[0;38;2;1;2;3mc\x1b[0;44m \x1b[0m  ").blocks()[0].text
    assert line.plain == "abc "
    assert [span.style for span in line.spans] == ["bold $error", "#000000 on #e5e5e5", "#010203", "auto on #2472c8"]


def test_a_coloured_flood_keeps_its_end():
    output = printed(*("".join(f"\x1b[32m{n}\n" for n in range(start, start + 300)) for start in (0, 300, 600)))
    assert output.is_cut and len(output.blocks()) <= MOST_LINES and text_of(output).endswith("898\n899")


@settings(max_examples=150, deadline=None)
@given(
    st.lists(
        st.sampled_from([*"\x1b\x9b\x07\r\n\b\t;?#(]0123459mHJKABLMPX@rhlg²é\u202e", "\x1b[", "\x1b[48;2;999;1;1m"])
    )
)
def test_no_output_crashes_the_pane_or_reaches_the_real_terminal(pieces):
    for block in printed("".join(pieces)).blocks():
        assert block.text.plain == clean(block.text.plain)
        for span in block.text.spans:
            assert "$" in span.style or Style.parse(span.style)
