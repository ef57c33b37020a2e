"""An exercise that asks for a drawing, checked in the real sandbox."""

import pytest

from escola_tui.base.translator import Translator
from escola_tui.curriculum.task import Case, KnownMistake, Task
from escola_tui.drawing.description import describe
from escola_tui.runner.check import check, recognise
from escola_tui.runner.drawings import target_picture
from escola_tui.runner.feedback.cards import check_card

pytestmark = pytest.mark.slow
SAY = Translator("en")
SQUARE = "from turtle import *\nfor _ in range(4):\n    forward(100)\n    left(90)\n"
FUNCTION = "import turtle\nt = turtle.Turtle()\nt.color('red')\ndef ring(size):\n    t.circle(size)\n"
JAVASCRIPT = "const t = require('turtle');\nfunction ring(size) { t.circle(size); }\n"


def task_for(solution, *cases, language="python", **more):
    return Task(language=language, prompt="Draw.", solution=solution, cases=cases or (Case(drawing=True),), **more)


def test_another_way_to_the_same_picture_passes():
    code = "import turtle\nfor corner in (0, 100), (100, 100), (100, 0), (50, 0), (0, 0):\n    turtle.goto(corner)\n"
    assert check(task_for(SQUARE), f"{code}turtle.done()").passed


def test_the_card_says_what_is_wrong_with_the_picture():
    task, code = task_for(SQUARE), SQUARE.replace("100", "80")
    result = check(task, code)
    assert result.fault == "wrong_drawing"
    assert "it should be 100 × 100 steps, and yours is 80 × 80 steps" in check_card(task, code, result, SAY).advice


@pytest.mark.parametrize(
    ("language", "solution", "trying_out"),
    [
        ("python", FUNCTION, "ring(9)\nt.color('blue')\nt.left(30)\nt.fd(5)"),
        ("javascript", JAVASCRIPT, "ring(9); t.fd(5)"),
    ],
)
def test_a_function_is_checked_by_what_its_call_draws(language, solution, trying_out):
    task = task_for(
        solution, Case(args=[30], drawing=True), Case(args=[60], drawing=True), language=language, entry="ring"
    )
    assert check(task, solution + trying_out).passed
    assert check(task, solution.replace("circle(size)", "circle(30)")).faults == ("", "wrong_drawing")


def test_a_known_mistake_is_recognised_only_by_its_own_picture():
    three_sides = SQUARE.replace("range(4)", "range(3)")
    task = task_for(SQUARE, mistakes=(KnownMistake(code=three_sides, message="Count the sides."),))
    assert recognise(task, check(task, three_sides)) == 0
    assert recognise(task, check(task, SQUARE.replace("left", "right"))) is None


def test_the_goal_is_what_the_solution_draws():
    assert "A square of side 100" in describe(target_picture(task_for(SQUARE)), SAY)
    assert target_picture(task_for("print(1)", Case(stdout="1\n"))) is None
