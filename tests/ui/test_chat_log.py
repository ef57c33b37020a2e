import re

import pytest

from escola_tui.school.stored.facts import Said
from escola_tui.school.stored.message import Message
from escola_tui.ui.widgets.chat_log import WINDOW
from tests.support.screen import NARROW, NOW, sitting

pytestmark = pytest.mark.slow


async def with_history(count):
    async with sitting() as user:
        await user.press("f12")
        progress_store = user.session.progress_store
        with progress_store.writing():
            progress_store.append([Said(message=Message(voice="student", text=f"<{n}>")) for n in range(count)], NOW)


async def test_older_messages_load_when_scrolled_to_and_only_a_window_is_laid_out():
    await with_history(130)
    async with sitting() as user:
        chat, seen = user.panes.tutor.chat, ""
        assert "<129>" in user.sees
        assert len(chat.messages) < 50
        while "━━ Variables" not in user.sees:
            assert user.sees not in seen, "the top was reached without the first message"
            seen += user.sees
            await user.press("pageup")
            assert len(chat.window) <= max(WINDOW, 2 * chat.size.height)
        assert all(f"<{n}>" in seen + user.sees for n in range(130))
        seen = user.sees
        while chat.more_below:
            await user.press("pagedown")
            seen += user.sees
        assert all(f"<{n}>" in seen for n in range(10, 130))


async def test_a_message_does_not_move_a_reader_who_has_scrolled_up_but_their_own_command_does():
    await with_history(40)
    async with sitting() as user:
        await user.press("pageup")
        top = re.findall(r"<\d+>", user.sees)
        user.session.tell(Message(voice="teacher", text="A note."))
        user.session.refresh()
        await user.settle()
        assert re.findall(r"<\d+>", user.sees) == top
        assert user.reads("more below")
        await user.say("/next")
        assert user.reads("2/2 · Joining strings")


async def test_a_tall_reply_is_shown_from_its_start_and_enter_reads_on_before_it_goes_on(gemini):
    words = [f"Word{letter}" for letter in "ABCDEFGHIJKLMN"]
    gemini.push("\n\n".join(f"{word} has the number {n}." for n, word in enumerate(words)))
    async with sitting(*gemini.options, size=NARROW) as user:
        await user.press("f12")
        await user.say("tell me more")
        assert "WordA" in user.sees
        assert "WordN" not in user.sees
        await user.press("enter")
        assert "WordN" in user.sees
        assert user.state.stop.steps_shown == 1
        await user.press("enter")
        assert user.state.stop.steps_shown == 2


async def test_code_is_copied_from_the_chat_by_keyboard_and_by_mouse():
    async with sitting() as user:
        await user.press("f12", "ctrl+c", "enter")
        assert user.app.clipboard == "let lives = 3;\nlives = lives - 1;\nconsole.log(lives); // 2\n"
        chat = user.panes.tutor.chat
        row = next(y for y, line in enumerate(chat.lines) if "let lives" in line.content.plain) - chat.scroll_offset.y
        await user.pilot.mouse_down(chat, (0, row))
        await user.pilot.hover(chat, (40, row + 1))
        await user.pilot.mouse_up(chat, (40, row + 1))
        await user.press("ctrl+c")
        assert user.app.clipboard == "let lives = 3;\nlives = lives - 1;"
        await user.press("enter")
        assert user.state.stop.steps_shown == 2, "Enter still goes on after a click in the chat"


async def test_a_scrollbar_that_appears_after_a_scroll_shows_the_place():
    await with_history(30)
    async with sitting() as user:
        chat = user.panes.tutor.chat
        chat.show_vertical_scrollbar = False
        chat.jump_to(7)
        chat.show_vertical_scrollbar = True
        assert chat.vertical_scrollbar.position == chat.scroll_y == 7
