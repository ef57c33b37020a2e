"""The Python turtle, run in this process."""

import json
import random
from pathlib import Path

import pytest

from escola_tui.drawing.picture import Dot, Fill, Stamp, Stroke, Writing, picture_of
from escola_tui.runner.harness import turtle, turtle_data, turtle_screen
from tests.drawing.programs import drawn, run


def random_moves(seed):
    chance = random.Random(seed)

    def number():
        return chance.choice([chance.randint(-400, 400), chance.uniform(-400, 400), 90, 0])

    counts = {"forward": 1, "back": 1, "left": 1, "right": 1, "setheading": 1, "goto": 2, "setx": 1, "sety": 1}
    counts |= {"circle": 2, "home": 0}
    names = chance.choices(list(counts), k=200)
    return [(name, [number() for _ in range(counts[name])]) for name in names]


@pytest.mark.parametrize("mode", ["standard", "logo"])
@pytest.mark.parametrize("full_turn", [360, 400])
def test_it_goes_where_the_standard_library_goes(mode, full_turn):
    real = pytest.importorskip("turtle").TNavigator(mode)
    own = run(f"mode({mode!r}); pen = Turtle()")[0]["pen"]
    for name, numbers in [("degrees", [full_turn]), *random_moves(f"{mode}{full_turn}")]:
        for each in (real, own):
            getattr(each, name)(*numbers)
        assert own.pos() == pytest.approx(real.pos(), abs=1e-6)
        assert own.distance(3, 4) == pytest.approx(real.distance(3, 4))
        for angle in (own.heading() - real.heading(), own.towards(3, 4) - real.towards(3, 4)):
            assert (angle + 1) % full_turn == pytest.approx(1)


def test_it_has_the_functions_of_the_standard_library():
    recent_or_tk = {"ScrolledCanvas", "write_docstringdict", "get_shapepoly", "shapetransform"}
    recent_or_tk |= {"save", "fill", "poly", "no_animation"}
    assert set(pytest.importorskip("turtle").__all__) - set(turtle.__all__) <= recent_or_tk


@pytest.mark.parametrize(
    ("code", "colour"),
    [
        ("color('Light Blue')", 0xADD8E6),
        ("color('green')", 0x008000),
        ("color('DarkOrange3')", 0xCD6600),
        ("color('grey50')", 0x7F7F7F),
        ("color('#F80')", 0xFF8800),
        ("color((1, 0.5, 0))", 0xFF8000),
        ("colormode(255); pencolor(1, 2, 3)", 0x010203),
        ("pen(pencolor='red')", 0xFF0000),
    ],
)
def test_colours_are_read_as_tk_reads_them(code, colour):
    assert drawn(f"{code}; forward(5)").marks[0].colour == colour


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("color('vermelho')", "bad color string: vermelho"),
        ("color(255, 0, 0)", "bad color sequence"),
        ("shape('cat')", "no shape named cat"),
        ("forward('50')", "needs a number, not 'str'"),
        ("goto(5)", "needs two numbers"),
    ],
)
def test_a_bad_value_is_named(code, message):
    with pytest.raises((turtle.TurtleGraphicsError, TypeError), match=message):
        run(code)


def test_a_fill_lies_under_its_outline_and_over_what_came_before():
    kinds = [type(mark) for mark in drawn("dot(); filled('red', 3, 50); write('a'); stamp()").marks]
    assert kinds == [Dot, Fill, Stroke, Stroke, Stroke, Writing, Stamp]


def test_a_turtle_clears_only_its_own_marks():
    [mark] = drawn("one, other = Turtle(), Turtle(); one.forward(10); other.back(20); one.clear()").marks
    assert mark.points == ((0, 0), (-20, 0))


def test_undo_takes_back_moves_turns_and_pens():
    code = "forward(10); left(90); pensize(5); circle(9)\nfor _ in range(3): undo()\nforward(10)"
    assert drawn(code).marks == drawn("forward(10); forward(10)").marks


def test_clearing_the_screen_starts_afresh():
    assert drawn("bgcolor('red'); color('blue'); forward(9); clearscreen(); back(5)") == drawn("back(5)")


def test_stamps_are_cleared_from_either_end():
    picture = drawn("penup()\nfor _ in range(4): forward(50); stamp()\nclearstamps(1); clearstamps(-2)")
    assert [mark.points[0] for mark in picture.marks] == [(100, 0)]


def test_a_subclass_and_a_clone_draw_by_themselves():
    code = (
        "class Own(Turtle):\n  def hop(self): self.forward(7)\none = Own(); one.hop(); one.clone().hop(); one.clear()"
    )
    assert [mark.points for mark in drawn(code).marks] == [((7, 0), (14, 0))]


def test_world_coordinates_fill_the_window():
    assert drawn("setup(400, 200); setworldcoordinates(0, 0, 1, 1); goto(1, 1)").marks[0].points[1] == (200, 100)


def test_timers_run_in_the_main_loop():
    assert len(drawn("def tick():\n  forward(1)\n  if xcor() < 3: ontimer(tick, 1)\ntick(); done()").marks) == 3


def test_what_needs_a_window_leaves_a_note_and_the_rest_is_drawn():
    picture = drawn("s = Screen(); s.listen(); s.onkey(home, 'a'); s.addshape('a.gif'); shape('a.gif'); forward(5)")
    assert (picture.notes, len(picture.marks)) == (("events", "image"), 1)


def test_a_drawing_that_is_too_long_keeps_its_start(monkeypatch):
    monkeypatch.setattr(turtle_screen, "MOST_STROKES", 50)
    picture = drawn("for _ in range(500): forward(1)")
    assert (picture.notes, len(picture.marks)) == (("cut",), 50)


def test_records_that_make_no_sense_are_left_out():
    nonsense = [["line"], 5, ["line", 1, "red", [0, 0, 1, 1], 1], ["dot", 2, 0, [float("nan"), 0], 1], ["erase", 3]]
    assert picture_of([None, nonsense, [["line", 9, 0, [0, 0, 1, 1], 1]]]).marks == (Stroke(0, ((0, 0), (1, 1)), 1),)


def test_both_languages_have_the_same_colours_and_shapes():
    data = json.loads(Path(turtle_data.__file__).with_suffix(".json").read_text(encoding="utf-8"))
    assert " ".join(data["colours"]).split() == turtle_data.COLOURS.split()
    assert data["shapes"] == {name: " ".join(corners.split()) for name, corners in turtle_data.SHAPES.items()}
