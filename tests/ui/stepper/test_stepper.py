import contextlib

import pytest

from escola_tui.base.translator import Translator
from escola_tui.curriculum.task import Case
from escola_tui.runner.tracing import recording
from escola_tui.ui.base_app import BaseApp
from escola_tui.ui.stepper.screen import StepperScreen
from tests.support.screen import NARROW, WIDE, driving
from tests.support.tracing import traced

pytestmark = pytest.mark.slow

MARKS = """\
def add_bonus(marks, bonus):
    for i in range(len(marks)):
        marks[i] += bonus
    return sum(marks)

name = input("Name? ")
marks = [7, 5, 9]
backup = marks
print("Before:", marks)
total = add_bonus(marks, 1)
print(name, total, backup)
"""
TREE = """\
function size(node) {
  if (node === null) return 0;
  return 1 + size(node.left) + size(node.right); // Both sides, and the node itself.
}
const leaf = { left: null };
const root = { left: leaf, right: leaf };
"""


@pytest.fixture
def stepping(tmp_path):
    @contextlib.asynccontextmanager
    async def stepping(trace, *start, size=NARROW, lang="en", theme="dark"):
        async with driving(BaseApp(tmp_path, Translator(lang), theme), size) as user:
            user.app.push_screen(StepperScreen(trace, user.app.say, *start))
            await user.settle()
            yield user

    return stepping


async def test_keys_go_on_back_over_out_and_leap_and_escape_closes(stepping):
    async with stepping(traced("python", MARKS, "Ana\n")) as user:
        for keys, step in [
            (["left"], 1),
            (["f6", "enter", "right"], 4),
            (["left"], 3),
            (["end", "enter"], 18),
            (["pageup"], 8),
            (["l"], 10),
            (["u"], 16),
            (["home", "pagedown"], 11),
            (["0", *["enter"] * 5, "o"], 17),
            (["5"], 9),
        ]:
            await user.press(*keys)
            assert user.reads(f"step {step} of 18"), (keys, user.sees)
        await user.press("f1")
        assert user.reads("without going into the functions that it calls")
        await user.press("escape", "escape", "escape")
        assert len(user.app.screen_stack) == 1


async def test_stepping_over_marks_all_that_the_call_changed_and_going_back_takes_output_away(stepping):
    async with stepping(traced("python", MARKS, "Ana\n"), 10) as user:
        assert user.reads("▶ 10 total =") and user.reads("● Before: [7, 5, 9]")
        await user.press("o")
        assert user.reads("● marks, backup = [8, 6, 10]") and user.reads("● total = 24")
        await user.press("home")
        assert user.reads("Nothing printed yet.") and not user.reads("Name? Ana")


async def test_the_line_and_the_last_output_stay_in_view_in_a_long_program(stepping):
    code = "".join(f"print('[/]\\x1b[31m[b]', {n})\n" for n in range(1, 201))
    async with stepping(traced("python", code), 150) as user:
        assert user.reads("▶ 150 print(") and user.reads("● [/][b] 149")
        await user.press("end")
        assert user.reads("● [/][b] 200") and "\x1b" not in user.sees
        await user.press("shift+tab")
        await user.press(*["up"] * 20)
        assert user.reads("[/][b] 180") and not user.reads("[/][b] 200")


async def test_output_from_before_the_screen_was_cleared_is_gone(stepping):
    code = "print('first' * 2)\nprint('\\033[2J\\033[H', end='')\nprint('second' * 2)\n"
    async with stepping(traced("python", code), 2) as user:
        assert user.reads("firstfirst")
        await user.press("end")
        assert user.reads("secondsecond") and not user.reads("firstfirst")


async def test_many_variables_can_be_scrolled_to_and_fit_again_after_a_resize(stepping):
    code = "; ".join(f"v{n} = {n} + 100" for n in range(30)) + "\nv29 = 5 + 5\n"
    async with stepping(traced("python", code), 2) as user:
        assert user.reads("v0 = 100") and not user.reads("v29 = 129")
        await user.press(*["down"] * 15)
        await user.press("enter")
        assert user.reads("● v29 = 10 was 129")
        await user.pilot.resize_terminal(*WIDE)
        await user.until_seen("v0 = 100")  # Textual tells of a new size after a delay.
        assert user.reads("● v29 = 10 was 129")


async def test_a_program_that_cannot_start_shows_its_error(stepping):
    async with stepping(traced("python", "x = 1\nif x\n    print(x)\n"), 3, 2) as user:
        await user.press("enter", "o", "u", "l", "pagedown", "left")
        assert user.reads("✘ 2 if x") and user.reads("SyntaxError") and user.reads("step 1 of 1")


@pytest.mark.parametrize(("size", "lang"), [(NARROW, "pt-BR"), (WIDE, "en")], ids=["narrow", "wide"])
async def test_looks(stepping, shoot, size, lang, monkeypatch):
    async with stepping(traced("python", MARKS, "Ana\n"), 2, 2, size=size, lang=lang) as user:
        await shoot(user, "call")
    tree = traced("javascript", TREE, case=Case(expression="size(root)", expected=3))
    async with stepping(tree, 2, 3, size=size, lang=lang, theme="light") as user:
        await user.press("enter", "enter")
        await shoot(user, "recursion")
        await user.press("end")
        await shoot(user, "error")
    square = "import turtle\nt = turtle.Turtle()\nfor side in range(4):\n    t.forward(100)\n    t.left(90)\n"
    async with stepping(traced("python", square), 5, 3, size=size, lang=lang) as user:
        await shoot(user, "a-drawing")
    monkeypatch.setattr(recording, "GRACE_SECONDS", 0)
    endless = traced("python", "n = 0\nwhile n != 7:\n    n += 2\n    print(n)\n")
    async with stepping(endless, 4, 5, size=size, lang=lang, theme="contrast") as user:
        await shoot(user, "endless")
