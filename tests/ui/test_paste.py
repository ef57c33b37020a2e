import pytest
from hypothesis import given
from hypothesis import strategies as st
from textual import events

from escola_tui.school.core.input_state import Drafting, Idle
from escola_tui.school.stored.limits import MAX_MESSAGE, MAX_TEXT_BYTES
from escola_tui.ui.terminal import PasteParser, pasted
from tests.support.screen import sitting

pytestmark = pytest.mark.slow

TEXT = "if (ação) {\n\txs[i] = '[/]';\n}\n/exit\n/end\n"


def said(user):
    return [message.text for message in user.panes.tutor.chat.messages if message.voice == "student"]


def mode(user):
    return user.session.input_state.mode


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("a\rb\r\rc", "a\nb\n\nc"),
        ("a\r\nb\r\n\r\nc", "a\nb\n\nc"),
        ("a\r\rb\r\r\r\rc\r\r", "a\nb\n\nc\n"),
        ("\x1b[31ma\x1b[0m\x00\te\u0301\n", "a\té\n"),
    ],
)
def test_line_ends_survive_a_paste_and_colour_codes_do_not(sent, kept):
    assert pasted(sent) == kept


@given(st.lists(st.integers(1, 12), min_size=1))
def test_nothing_in_a_paste_acts_as_a_key_however_the_reads_split_it(sizes):
    stream, parser, messages = "x\x1b[200~\x1b[1;31merror\x1b[0m\r/exit\r\x1bOP\x1b[201~y", PasteParser(), []
    for size in [*sizes, len(stream)]:
        piece, stream = stream[:size], stream[size:]
        messages += parser.feed(piece) if piece else []
    seen = [message.text if isinstance(message, events.Paste) else message.key for message in messages]
    assert seen == ["x", "error\n/exit\nOP", "y"]


async def test_a_paste_of_many_lines_opens_the_panel_and_is_sent_whole_only_when_asked(gemini):
    gemini.default = "I see."
    async with sitting(*gemini.options) as user:
        await user.press("f12", *"why")
        await user.paste(TEXT)
        assert isinstance(mode(user), Drafting)
        assert user.app.screen.area.text == TEXT
        await user.press("up", "end", "enter", "backspace")
        assert isinstance(mode(user), Drafting), "Enter after a pasted /end is only a new line"
        assert not gemini.requests
        await user.press("tab", "?", "enter")
        assert said(user) == [f"why?\n\n{TEXT.strip()}"]
        assert "/exit" in str(gemini.requests[0].body)
        assert user.panes.tutor.line.value == ""


async def test_typed_end_sends_and_typed_cancel_discards():
    async with sitting() as user:
        await user.press("f12")
        await user.type("/multiline\none\n/hint\n/cancel\n")
        assert (said(user), mode(user)) == ([], Idle())
        await user.press("f4")
        await user.type("one\n  /hint\n/fim\n")
        assert said(user) == ["one\n  /hint"]
        await user.type("/multiline first\nsecond\n/end\n")
        assert said(user)[1:] == ["first\nsecond"]


async def test_the_panel_puts_its_text_in_the_editor_where_undo_brings_the_old_code_back():
    async with sitting() as user:
        await user.to_exercise()
        before = user.editor.text
        await user.paste(TEXT)
        await user.press("ctrl+o")
        assert user.editor.text == user.state.work_on("greeting").draft == TEXT
        await user.press("ctrl+z")
        assert user.editor.text == before


async def test_undo_and_redo_of_a_long_paste_work_in_the_panel_and_in_the_editor():
    long = "".join(f"let x{n} = {n};\n" for n in range(150))
    async with sitting() as user:
        await user.to_exercise()
        for opening in (["f4"], ["escape", "tab"]):
            await user.press(*opening)
            area = user.app.focused
            before = area.text
            await user.paste(long)
            await user.press("ctrl+z")
            assert area.text == before
            await user.press("ctrl+y")
            assert area.text == before + long


async def test_a_paste_over_the_limit_is_refused_everywhere_and_says_so():
    huge = "é\n" * (MAX_TEXT_BYTES // 3 + 1)
    async with sitting() as user:
        await user.to_exercise()
        for opening in ([], ["f4"], ["escape", "tab"]):
            user.app.clear_notifications()
            await user.press(*opening)
            focused = user.app.focused
            await user.paste(huge)
            await user.until_seen("Nothing was pasted")
            assert user.app.focused is focused
            assert "é" not in user.sees


async def test_text_too_long_for_a_prompt_is_flagged_before_it_is_sent():
    async with sitting() as user:
        await user.press("f12")
        await user.paste(("word " * 15 + "\n") * (MAX_MESSAGE // 70))
        assert user.reads(f"the tutor will read only the first {MAX_MESSAGE}")
        await user.press("ctrl+s", "escape")
        assert isinstance(mode(user), Drafting)
        await user.press("ctrl+s", "enter")
        assert len(said(user)[0]) > MAX_MESSAGE


async def test_one_pasted_line_stays_in_the_chat_line_unsent():
    async with sitting() as user:
        await user.paste("/exit\n")
        assert user.panes.tutor.line.value == "/exit"
        assert user.app.is_running
