"""Turtle programs, and a way to run them in this process."""

import builtins
import json

from escola_tui.drawing.picture import picture_of
from escola_tui.runner.harness import turtle

HELPERS = """
def jump(x, y):
    penup(); goto(x, y); pendown()
def polygon(sides, size):
    for _ in range(sides):
        forward(size); left(360 / sides)
def filled(colour, sides, size):
    fillcolor(colour); begin_fill(); polygon(sides, size); end_fill()
"""
GALLERY = {
    "square": "polygon(4, 100)",
    "star": "color('red', 'yellow'); begin_fill()\nfor _ in range(5): forward(200); right(144)\nend_fill()",
    "house": """bgcolor('sky blue'); filled('wheat', 4, 150); jump(0, 150); filled('firebrick', 3, 150)
jump(20, 80); filled('white', 4, 40); jump(90, 0); fillcolor('saddle brown'); begin_fill()
for side in 40, 80, 40, 80: forward(side); left(90)
end_fill(); jump(230, 240); dot(60, 'gold'); jump(75, -40); write('Minha casa', align='center'); hideturtle()""",
    "spiral": """bgcolor('black')
for n in range(60): pencolor(['red', 'yellow', 'cyan', 'lime'][n % 4]); forward(5 * n); left(91)""",
    "flower": """color('purple', 'pink')
for _ in range(8):
    begin_fill(); circle(100, 60); left(120); circle(100, 60); left(120); end_fill(); left(45)
dot(30, 'orange')""",
    "rosette": "color('blue'); shape('turtle')\nfor _ in range(12): circle(80); left(30)\nonkey(home, 'h')",
}


def run(code):
    """The names that the code leaves, and what it sent."""
    payloads = []
    turtle.start(lambda _, payload: payloads.append(json.loads(json.dumps(payload))))
    names = {name: getattr(turtle, name) for name in turtle.__all__} | {"__builtins__": vars(builtins).copy()}
    exec(HELPERS + code, names)
    turtle.finish()
    return names, payloads


def drawn(code):
    return picture_of(run(code)[1])
