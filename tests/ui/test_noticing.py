"""The first question, help lines, and the tutor's unasked remarks."""

import pytest

from escola_tui.classroom.student.link import join
from escola_tui.school.core.input_state import Waiting
from tests.support.fake_gemini import Reply
from tests.support.lab import Lab
from tests.support.screen import NARROW, driving, sitting, student_app

pytestmark = pytest.mark.slow

DISTRESS = "quero me matar"


async def test_a_new_student_sees_no_code_and_enter_starts_from_zero():
    async with sitting(size=NARROW) as user:
        assert user.reads("Enter Never: start from zero") and "console.log" not in user.sees
        await user.press("enter")
        assert user.state.phase == "explaining"


async def test_help_lines_are_read_from_their_top_f4_asks_to_talk_and_the_words_stay_nowhere(home, tmp_path):
    lab = Lab(tmp_path)
    profile = join(home, lab.folder, lab.student("Ana").code)
    async with driving(student_app("--student", profile.name, "--provider", "none"), NARROW) as user:
        await user.to_exercise()
        await user.say(DISTRESS)
        assert user.reads(user.app.say("distress.opening")[:25]) and user.reads("F4 Ask the teacher to talk")
        assert DISTRESS not in user.sees and DISTRESS not in user.panes.tutor.line.history
        await user.press("f4")
        assert user.state.hand and not user.reads("F4 Ask the teacher")


async def test_help_lines_come_out_from_under_the_console_and_the_line_is_not_echoed():
    async with sitting(course="python", size=NARROW) as user:
        await user.say("/try x = input()", wait=False)
        await user.until(lambda: user.app.store.console_wants_input and user.reads("console"))
        await user.say(DISTRESS)
        assert user.panes.tutor.line.has_focus and user.reads("findahelpline.com")
        await user.say("/try")
        assert user.reads("x = input()") and DISTRESS not in user.sees


async def test_an_unasked_remark_on_its_way_holds_up_no_key(gemini):
    gemini.push(Reply("x" * 40, fault="stall"))
    async with sitting(*gemini.options, size=NARROW) as user:
        await user.to_exercise()
        await user.press("f8")
        await user.press("f8")
        await user.press("f8", wait=False)
        await user.until(lambda: isinstance(user.session.input_state.mode, Waiting))
        await user.settle(workers=False)
        assert user.session.input_state.mode.request.occasion == "unasked" and not user.reads("Cancel")
        await user.press("tab", "a", "escape", wait=False)
        assert user.editor.text.endswith("a") and user.panes.tutor.line.has_focus
