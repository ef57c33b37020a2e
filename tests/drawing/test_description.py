from xml.etree import ElementTree

import pytest

from escola_tui.base.translator import Translator
from escola_tui.drawing.description import describe
from escola_tui.drawing.svg import svg_of
from tests.drawing.programs import GALLERY, drawn


@pytest.mark.parametrize(
    ("code", "told"),
    [
        (GALLERY["square"], "A square of side 100, in black, centred on (50, 50)."),
        (GALLERY["star"], "A star with 5 points, 200 by 190, filled with yellow, outlined in red"),
        (GALLERY["house"], "An equilateral triangle of side 150, filled with red, outlined in black"),
        (GALLERY["house"], "A dot of diameter 60, in yellow, centred on (230, 240) (top right)."),
        (GALLERY["spiral"], "A spiral of 59 strokes"),
        (GALLERY["flower"], "8 times a rounded shape"),
        (GALLERY["rosette"], "12 times a circle of radius 80, in blue, in a ring around (0, 0)."),
        (GALLERY["rosette"], "Keys and clicks"),
        ("polygon(360, 1)", "A circle of radius 57"),
        ("polygon(7, 30)", "A regular polygon with 7 sides of 30"),
        ("circle(50, 180)", "An arc of radius 50, in black, from (0, 0) to (0, 100)."),
        ("for n in range(9): jump(20 * n, 0); forward(10)", "9 times a line of length 10, in black, in a row"),
        ("for n in range(1, 7): jump(0, -9 * n); circle(9 * n)", "to a circle of radius 54, in black, all centred on"),
        ("penup(); goto(50, 50)", "Nothing is drawn.\nThe turtle is near"),
    ],
)
def test_shapes_are_told_with_their_sizes_colours_and_places(code, told):
    picture = drawn(code)
    assert told in describe(picture, Translator("en"))
    assert describe(picture, Translator("pt-BR")).count("\n") == describe(picture, Translator("en")).count("\n")


def test_the_svg_has_y_upwards_and_keeps_text_as_text():
    paper, line, text = ElementTree.fromstring(svg_of(drawn("bgcolor('red'); goto(10, 20); write('<a> &\\x1b'); ht()")))
    assert (paper.get("fill"), line.get("points"), text.text) == ("#ff0000", "0,0 10,-20", "<a> & ")
