import pytest

from escola_tui.base.translator import Translator
from escola_tui.drawing.difference import difference
from tests.drawing.programs import GALLERY, drawn

SQUARE = "polygon(4, 100)"
HOUSE = GALLERY["house"]
RED_BAR, BLUE_BAR = "color('red'); jump(-50, 0); goto(50, 0)", "color('blue'); jump(0, -50); goto(0, 50)"


@pytest.mark.parametrize(
    ("solution", "code"),
    [
        (SQUARE, "left(90)\nfor _ in range(4): forward(30); forward(70); right(90)"),
        (SQUARE, "polygon(4, 100); polygon(4, 100); hideturtle()"),
        (SQUARE, "jump(100, 100); goto(0, 100); jump(0, 0); goto(100, 0); goto(100, 100); jump(0, 100); home()"),
        (SQUARE, "circle(30); undo(); polygon(4, 100)"),
        ("forward(100)", "forward(150); color('white'); back(50)"),
        ("circle(57.3)", "polygon(360, 1)"),
        ("circle(200)", "circle(200, -180); circle(200, -180)"),
        ("dot(80, 'red')", "color('red'); jump(0, -40); begin_fill(); circle(40); end_fill()"),
        (f"pensize(20); {RED_BAR}; {BLUE_BAR}", f"pensize(20); {BLUE_BAR}; {RED_BAR}"),
        (f"color('orange'); {SQUARE}", f"color(1, 0.65, 0); {SQUARE}"),
        ("write('Oi')", "write('Oi', font=('Courier', 20, 'bold'))"),
    ],
)
def test_the_same_picture_passes_however_it_was_drawn(solution, code):
    assert difference(drawn(solution), drawn(code), Translator("en")) == ""


@pytest.mark.parametrize(
    ("solution", "code", "told"),
    [
        (SQUARE, "penup(); forward(5)", "drew nothing"),
        (SQUARE, "polygon(4, 105)", "should be 100 × 100 steps, and yours is 105 × 105"),
        (SQUARE, "polygon(4, 100_000)", "yours is 100000 × 100000"),
        (SQUARE, f"jump(20, -30); {SQUARE}", "Move it 20 to the left and 30 up"),
        (SQUARE, "for _ in range(4): forward(100); right(90)", "mirrored"),
        ("forward(100)", "left(90); forward(100)", "turned"),
        (SQUARE, "for _ in range(3): forward(100); left(90)", "not complete: a square of side 100"),
        (SQUARE, "polygon(3, 100)", "equilateral triangle"),
        (SQUARE, f"{SQUARE}; goto(100, 100)", "Extra: a line of length 141, in black, from (0, 0) to (100, 100)"),
        (SQUARE, f"pensize(3); {SQUARE}", "need a pen 1 wide, and yours is 3"),
        (SQUARE, f"color('red'); {SQUARE}", "should be black, and yours is red"),
        (SQUARE, "filled('red', 4, 100)", "should not be filled"),
        ("filled('red', 4, 100)", SQUARE, "not filled: a square"),
        ("filled('red', 4, 100)", "filled('red2', 4, 100)", "red (#ff0000), and yours is red (#ee0000)"),
        (f"{SQUARE}; circle(20)", SQUARE, "Missing: a circle of radius 20"),
        (
            "filled('red', 4, 99); jump(50, 50); dot(20)",
            "jump(50, 50); dot(20); jump(0, 0); filled('red', 4, 99)",
            "over",
        ),
        (HOUSE, HOUSE.replace("sky blue", "pink"), "background should be light blue, and yours is pink"),
        (HOUSE, HOUSE.replace("firebrick", "green"), "triangle of side 150: near"),
        (HOUSE, HOUSE.replace("jump(20, 80)", "jump(20, 100)"), "Move it 20 down"),
        (HOUSE, HOUSE.replace("4, 40", "4, 30"), "you drew a square of side 30, and it should be a square of side 40"),
        (HOUSE, HOUSE.replace("dot(60, 'gold'); ", ""), "Missing: a dot of diameter 60"),
        (HOUSE, HOUSE.replace("filled('white', 4, 40)", "pass"), "Missing: a square of side 40"),
        (HOUSE, f"{HOUSE}; jump(75, 200); dot(20, 'blue')", "Extra: a dot of diameter 20, in blue"),
        (HOUSE, HOUSE.replace("Minha", "Tua"), "Missing: the text “Minha casa”"),
        (SQUARE, "for side in 'black', 'red', 'black', 'black': color(side); fd(100); lt(90)", "and yours is red"),
        ("color('red'); fd(50); color('blue'); fd(50)", "color('red'); fd(80); color('blue'); fd(20)", "yours is red"),
        (GALLERY["flower"], GALLERY["flower"].replace("range(8)", "range(7)"), "a rounded shape"),
    ],
)
def test_a_different_picture_is_told_by_what_differs(solution, code, told):
    expected, got = drawn(solution), drawn(code)
    assert told in difference(expected, got, Translator("en"))
    assert difference(expected, got, Translator("pt-BR"))
