"""The turtle in the real sandbox, and outside Escola."""

import json
import subprocess
from xml.etree import ElementTree

import pytest

from escola_tui.drawing.picture import picture_of
from escola_tui.drawing.standalone import JAVASCRIPT_NAMES, javascript_turtle
from escola_tui.runner.console import LanguageConsole
from escola_tui.runner.live import LiveRun
from escola_tui.runner.tracing.recording import TracedRun

pytestmark = pytest.mark.slow
IMPORT = {"python": "import turtle\n", "javascript": "const turtle = require('turtle');\n"}
# It is both Python and JavaScript.
TOUR = """turtle.bgcolor("light grey"); t = turtle.Turtle(); t.shape("turtle"); t.speed(0); t.color("red", "#0f0")
t.begin_fill(); t.circle(40, 200); t.goto(-30, 5); t.end_fill(); t.pensize(4); t.rt(33); t.bk(70); t.circle(-25)
t.pu(); t.setx(90); t.stamp(); t.dot(12, "gold3"); t.seth(t.towards(0, 0)); t.pd(); t.fd(20); t.fd(9); t.undo()
turtle.colormode(255); turtle.pencolor(9, 99, 199); turtle.write("olá"); turtle.lt(45); turtle.fd(30); turtle.home()
turtle.listen(); turtle.done()
"""


def ignore(*_):
    pass


def picture_from(execution):
    assert execution.ok, execution.ending
    return picture_of(execution.data["draw"])


def test_both_languages_draw_the_same_picture():
    python, javascript = (picture_from(LiveRun(it, IMPORT[it] + TOUR, (), {}, ignore, ignore).run()) for it in IMPORT)
    assert len(python.marks) == 11
    assert python == javascript


@pytest.mark.parametrize("language", IMPORT)
def test_the_stepper_draws_what_a_run_draws(language):
    given = language, IMPORT[language] + TOUR, (), {}, ignore, ignore
    assert picture_from(TracedRun(*given).run().execution) == picture_from(LiveRun(*given).run())


@pytest.mark.parametrize("language", IMPORT)
def test_the_console_keeps_one_turtle_across_its_lines(language):
    console, payloads = LanguageConsole(language), []
    try:
        for line in (IMPORT[language], "turtle.forward(10)", "turtle.left(90)", "turtle.forward(20)"):
            console.line(line, {}, ignore, ignore, lambda _, payload: payloads.append(payload)).run()
    finally:
        console.close()
    assert [mark.points for mark in picture_of(payloads).marks] == [((0, 0), (10, 0)), ((10, 0), (10, 20))]


def test_numinput_asks_at_the_keyboard_until_the_number_will_do():
    answers = iter(["big", "500", "12,5"])
    code = "from turtle import *\nforward(numinput('Title', 'Size?', maxval=100))"
    live = LiveRun("python", code, (), {}, ignore, lambda: live.send(next(answers)))
    assert picture_from(live.run()).marks[0].points[1] == (12.5, 0)


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.js", IMPORT["javascript"]), ("a.mjs", "import turtle, { penUp } from 'turtle'; let t;\n")],
)
def test_plain_node_writes_the_drawing_beside_the_program(tmp_path, name, start):
    (package := tmp_path / "node_modules" / "turtle").mkdir(parents=True)
    for file, text in javascript_turtle().items():
        (package / file).write_text(text, encoding="utf-8")
    (tmp_path / name).write_text(f"{start}{TOUR}console.log(JSON.stringify(Object.keys(turtle)))", encoding="utf-8")
    done = subprocess.run(["node", name], cwd=tmp_path, capture_output=True, check=True)
    assert sorted(json.loads(done.stdout)) == JAVASCRIPT_NAMES
    tags = [element.tag.partition("}")[2] for element in ElementTree.parse(tmp_path / "a.svg").getroot()]
    assert (tags[:3], len(tags)) == (["rect", "polygon", "polyline"], 14)
