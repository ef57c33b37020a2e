"""A turtle: where it is, what pen it holds, and the marks that it leaves."""

import math

from escola_tui.runner.harness.turtle_screen import MOST_STROKES, TurtleGraphicsError, TurtleScreen
from escola_tui.runner.harness.turtle_vector import Vec2D, direction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SPEEDS = {"fastest": 0, "fast": 10, "normal": 6, "slow": 3, "slowest": 1}
_BLACK = ("black", 0)
_NEW_PEN: "dict[str, Any]" = {
    "shown": True, "pendown": True, "pencolor": _BLACK, "fillcolor": _BLACK, "pensize": 1, "speed": 3,
    "resizemode": "noresize", "stretchfactor": (1.0, 1.0), "outline": 1, "tilt": 0.0, "shearfactor": 0.0,
}  # fmt: skip
_COLOURS = ("pencolor", "fillcolor")
_LONGEST_TEXT = 1000


class Turtle:
    """Its public methods are those of the standard library's. Private names are long, to miss those of a subclass."""

    _position: Vec2D
    _facing_degrees: float
    _pen_state: "dict[str, Any]"
    _pen_at_first_mark: "dict[str, Any] | None"
    _fill_path: list[Vec2D] | None

    def __init__(self, shape: "Any" = "classic", undobuffersize: int = 1000, visible: bool = True) -> None:
        self.screen = TurtleScreen.current
        self._own_number = self.screen._sender.number()
        self._own_marks: list[int] = []
        self._own_stamps: dict[int, list[int]] = {}
        self._undo_steps: list[Any] = []
        self._undo_size = undobuffersize or 0
        self._full_turn = 360.0
        self._shape_name = "classic"
        self._poly_path: list[Vec2D] = []
        self._is_making_poly = False
        self._start_afresh()
        self._pen_state = _NEW_PEN | {"shown": visible}
        Turtle.shape(self, shape if isinstance(shape, str) else "classic")  # RawTurtle is given the screen.
        self.screen._turtles.append(self)

    def __repr__(self) -> str:
        return f"<{'turtle.' if type(self) is Turtle else ''}{type(self).__name__} object>"

    def forward(self, distance: float) -> None:
        self._go_ahead(_number(distance))

    def back(self, distance: float) -> None:
        self._go_ahead(-_number(distance))

    def left(self, angle: float) -> None:
        self._turn_to(self._facing_degrees + self._in_degrees(angle))

    def right(self, angle: float) -> None:
        self._turn_to(self._facing_degrees - self._in_degrees(angle))

    def setheading(self, to_angle: float) -> None:
        degrees = self._in_degrees(to_angle)
        self._turn_to(90 - degrees if self.screen.mode() == "logo" else degrees)

    def goto(self, x: "Any", y: float | None = None) -> None:
        self._go_through([_point(x, y)])

    def setx(self, x: float) -> None:
        self._go_through([_point(x, self._position[1])])

    def sety(self, y: float) -> None:
        self._go_through([_point(self._position[0], y)])

    def teleport(self, x: float | None = None, y: float | None = None, *, fill_gap: bool = False) -> None:
        restarts_fill, pen = self.filling() and not fill_gap, self._pen_state
        if restarts_fill:
            self.end_fill()
        self._pen_state = pen | {"pendown": False}
        self.goto(self._position[0] if x is None else x, self._position[1] if y is None else y)
        self._pen_state = pen
        if restarts_fill:
            self.begin_fill()

    def home(self) -> None:
        self.goto(0, 0)
        self.setheading(0)

    def circle(self, radius: float, extent: float | None = None, steps: int | None = None) -> None:
        """Draw it as a polygon with the same corners as the standard library's."""
        degrees = 360 if extent is None else self._in_degrees(extent)
        if steps is None:
            steps = 1 + int(min(11 + abs(_number(radius)) / 6, 59) * abs(degrees) / 360)
        sweep = -degrees if _number(radius) < 0 else degrees
        spoke = Vec2D(0, -radius).rotate(self._facing_degrees)
        centre, steps = self._position - spoke, min(steps, MOST_STROKES)
        corners = [centre + spoke.rotate(sweep * step / steps) for step in range(1, steps + 1)]
        self._go_through(corners or [self._position], sweep)

    def position(self) -> Vec2D:
        return self._position

    def xcor(self) -> float:
        return self._position[0]

    def ycor(self) -> float:
        return self._position[1]

    def heading(self) -> float:
        return self._as_heading(self._facing_degrees)

    def towards(self, x: "Any", y: float | None = None) -> float:
        across, up = _point(x, y) - self._position
        return self._as_heading(math.degrees(math.atan2(up, across)))

    def distance(self, x: "Any", y: float | None = None) -> float:
        return math.dist(_point(x, y), self._position)

    def degrees(self, fullcircle: float = 360.0) -> None:
        self._full_turn = fullcircle

    def radians(self) -> None:
        self._full_turn = math.tau

    def pen(self, pen: "dict[str, Any] | None" = None, **pendict: "Any") -> "Any":
        changes = (pen or {}) | pendict
        if not changes:
            return self._pen_state | {name: self._pen_state[name][0] for name in _COLOURS}
        self._change_pen(
            **changes | {name: self.screen._colour((changes[name],)) for name in _COLOURS if name in changes}
        )
        return None

    def penup(self) -> None:
        self._change_pen(pendown=False)

    def pendown(self) -> None:
        self._change_pen(pendown=True)

    def isdown(self) -> "Any":
        return self._pen_state["pendown"]

    def showturtle(self) -> None:
        self._change_pen(shown=True)

    def hideturtle(self) -> None:
        self._change_pen(shown=False)

    def isvisible(self) -> "Any":
        return self._pen_state["shown"]

    def pensize(self, width: float | None = None) -> "Any":
        # Tk takes a width as text too, so programs pass it what `input` gave.
        return self._pen_setting("pensize", float(width) if isinstance(width, str) else width and _number(width))

    def speed(self, speed: "Any" = None) -> "Any":
        if speed in _SPEEDS:
            speed = _SPEEDS[speed]
        elif speed is not None:
            speed = round(speed) if 0.5 < _number(speed) < 10.5 else 0
        return self._pen_setting("speed", speed)

    def pencolor(self, *colour: "Any") -> "Any":
        return self._colour_setting("pencolor", colour)

    def fillcolor(self, *colour: "Any") -> "Any":
        return self._colour_setting("fillcolor", colour)

    def color(self, *colours: "Any") -> "Any":
        if not colours:
            return self.pencolor(), self.fillcolor()
        line, fill = (colours[:1], colours[1:]) if len(colours) == 2 else (colours, colours)
        self._change_pen(pencolor=self.screen._colour(line), fillcolor=self.screen._colour(fill))
        return None

    def filling(self) -> bool:
        return self._fill_path is not None

    def begin_fill(self) -> None:
        self._keep_for_undo()
        if self._fill_path is None:
            self._fill_number = self.screen._sender.number()  # Taken now, so that the fill lies under its outline.
        self._fill_path = [self._position]

    def end_fill(self) -> None:
        self._keep_for_undo()
        path, self._fill_path = self._fill_path, None
        if path and len(path) > 2:
            self._leave_mark(
                "fill", self._pen_state["fillcolor"][1], self.screen._placed(path), number=self._fill_number
            )

    def dot(self, size: "Any" = None, *color: "Any") -> None:
        if isinstance(size, str | tuple) and not color:
            size, color = None, (size,)
        colour = self.screen._colour(color) if color else self._pen_state["pencolor"]
        width = _number(size) if size else self._pen_state["pensize"] + max(self._pen_state["pensize"], 4)
        self._keep_for_undo()
        self._leave_mark("dot", colour[1], self.screen._placed([self._position]), width)

    def write(self, arg: object, move: bool = False, align: str = "left", font: "Any" = ("Arial", 8, "normal")) -> None:
        words = font.split() if isinstance(font, str) else [str(word) for word in font]
        size = next((abs(float(word)) for word in words if word.lstrip("-").replace(".", "", 1).isdecimal()), 8)
        style = " ".join(name for name in ("bold", "italic") if name in " ".join(words[1:]))
        text, place = str(arg)[:_LONGEST_TEXT], self.screen._placed([self._position])
        self._keep_for_undo()
        self._leave_mark("text", self._pen_state["pencolor"][1], place, text, size, align.lower(), style)
        if move:
            after = {"center": 0.5, "right": 0}.get(align.lower(), 1)
            self.setx(self._position[0] + 0.75 * size * len(text) * after / self.screen._world[0])

    def stamp(self) -> int:
        self._keep_for_undo()
        first, number = len(self._own_marks), self.screen._sender.number()
        for part in self._shape_parts():
            self._leave_mark("stamp", *part)
        self._own_stamps[number] = self._own_marks[first:]
        return number

    def clearstamp(self, stampid: int) -> None:
        self.screen._sender.add("erase", self._own_stamps.pop(stampid, []))

    def clearstamps(self, n: int | None = None) -> None:
        stamps = list(self._own_stamps)
        for stamp in stamps[n:] if n and n < 0 else stamps[:n]:
            self.clearstamp(stamp)

    def clear(self) -> None:
        self._erase_from(0)
        self._own_stamps, self._undo_steps, self._fill_path = {}, [], None

    def reset(self) -> None:
        self._erase_from(0)
        self._start_afresh()
        self._show_change()

    def undo(self) -> None:
        if self._undo_steps:
            self._position, self._facing_degrees, self._pen_state, path, corners, marks = self._undo_steps.pop()
            self._fill_path = path and path[:corners]
            self._erase_from(marks)
            self._show_change()

    def undobufferentries(self) -> int:
        return len(self._undo_steps)

    def setundobuffer(self, size: int | None) -> None:
        self._undo_size, self._undo_steps = size or 0, []

    def shape(self, name: str | None = None) -> str | None:
        if name is None:
            return self._shape_name
        if name not in self.screen._shapes:
            raise TurtleGraphicsError(f"There is no shape named {name}")
        self._shape_name = name
        self._show_change()
        return None

    def shapesize(self, stretch_wid: "Any" = None, stretch_len: "Any" = None, outline: "Any" = None) -> "Any":
        (wide, long), line = self._pen_state["stretchfactor"], self._pen_state["outline"]
        if stretch_wid is stretch_len is outline is None:
            return wide, long, line
        stretch = _number(stretch_wid or wide), _number(stretch_len or stretch_wid or long)
        self._change_pen(resizemode="user", stretchfactor=stretch, outline=outline or line)
        return None

    def resizemode(self, rmode: str | None = None) -> "Any":
        return self._pen_setting("resizemode", rmode)

    def shearfactor(self, shear: float | None = None) -> "Any":
        return self._pen_setting("shearfactor", shear)

    def tiltangle(self, angle: float | None = None) -> "Any":
        return self._pen_setting("tilt", None if angle is None else _number(angle) % self._full_turn)

    def tilt(self, angle: float) -> None:
        self.tiltangle(self.tiltangle() + _number(angle))

    def begin_poly(self) -> None:
        self._poly_path, self._is_making_poly = [self._position], True

    def end_poly(self) -> None:
        self._is_making_poly = False

    def get_poly(self) -> tuple[Vec2D, ...]:
        return tuple(self._poly_path)

    def clone(self) -> "Turtle":
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _own_marks=[], _own_stamps={}, _undo_steps=[], _fill_path=None, _poly_path=[])
        twin._own_number = self.screen._sender.number()
        self.screen._turtles.append(twin)
        twin._show_change()
        return twin

    def getscreen(self) -> TurtleScreen:
        return self.screen

    def getturtle(self) -> "Turtle":
        return self

    def onclick(self, *arguments: object, **options: object) -> None:
        self.screen._note("events")

    fd, bk, backward, lt, rt, seth, pos = forward, back, back, left, right, setheading, position
    setpos = setposition = goto
    pu = up = penup
    pd = down = pendown
    st, ht, width, turtlesize, settiltangle, getpen = showturtle, hideturtle, pensize, shapesize, tiltangle, getturtle
    ondrag = onrelease = onclick

    def _start_afresh(self) -> None:
        self._position = Vec2D(0.0, 0.0)
        self._facing_degrees = 90.0 if self.screen.mode() == "logo" else 0.0
        self._pen_state = _NEW_PEN
        self._pen_at_first_mark = None
        self._fill_path = None
        self._own_stamps, self._undo_steps = {}, []

    def _forget_drawing(self) -> None:
        """If it has drawn, go home with the pen that it had been given before that."""
        if pen := self._pen_at_first_mark:
            self.reset()
            self._pen_state = pen

    def _in_degrees(self, angle: float) -> float:
        return _number(angle) * (360 / self._full_turn)

    def _as_heading(self, degrees: float) -> float:
        degrees = 90 - degrees if self.screen.mode() == "logo" else degrees
        return round(degrees, 10) % 360 * (self._full_turn / 360)

    def _turn_to(self, degrees: float) -> None:
        self._keep_for_undo()
        self._facing_degrees = degrees % 360
        self._show_change()

    def _go_ahead(self, distance: float) -> None:
        (x, y), (cos, sin) = self._position, direction(self._facing_degrees)
        self._go_through([Vec2D(x + distance * cos, y + distance * sin)])

    def _go_through(self, points: list[Vec2D], turn: float = 0) -> None:
        self._keep_for_undo()
        start, pen = self._position, self._pen_state
        self._position, self._facing_degrees = points[-1], (self._facing_degrees + turn) % 360
        if self.screen._sender.strokes > MOST_STROKES:
            return
        if self._fill_path is not None and len(self._fill_path) < MOST_STROKES:
            self._fill_path += points
        if self._is_making_poly:
            self._poly_path += points
        if pen["pendown"] and (points != [start] or pen["pensize"] > 1):
            self.screen._sender.changed[self._own_number] = self._shown_parts
            path = self.screen._placed([start, *points])
            self._leave_mark("dot" if points == [start] else "line", pen["pencolor"][1], path, pen["pensize"])
        else:
            self._show_change()

    def _leave_mark(self, kind: str, colour: int | None, path: list[float], *details: object, number: int = 0) -> None:
        sender = self.screen._sender
        if colour is not None and sender.strokes <= MOST_STROKES:
            self._pen_at_first_mark = self._pen_at_first_mark or self._pen_state
            self._own_marks.append(number or sender.number())
            sender.add(kind, self._own_marks[-1], colour, path, *details, strokes=max(1, len(path) // 2 - 1))

    def _erase_from(self, first: int) -> None:
        if erased := self._own_marks[first:]:
            del self._own_marks[first:]
            self.screen._sender.add("erase", erased)

    def _pen_setting(self, name: str, value: object) -> "Any":
        if value is None:
            return self._pen_state[name]
        self._change_pen(**{name: value})
        return None

    def _colour_setting(self, name: str, colour: "tuple[Any, ...]") -> "Any":
        return self._pen_setting(name, self.screen._colour(colour)) if colour else self._pen_state[name][0]

    def _change_pen(self, **changes: object) -> None:
        if (changed := self._pen_state | changes) != self._pen_state:
            self._keep_for_undo()
            self._pen_state = changed
            self._show_change()

    def _keep_for_undo(self) -> None:
        path, steps = self._fill_path, self._undo_steps
        steps.append(
            (self._position, self._facing_degrees, self._pen_state, path, len(path or ()), len(self._own_marks))
        )
        if len(steps) > self._undo_size:
            del steps[0]

    def _show_change(self) -> None:
        self.screen._sender.changed[self._own_number] = self._shown_parts
        self.screen._sender.send_if_due()

    def _shown_parts(self) -> "list[Any]":
        return self._shape_parts() if self._pen_state["shown"] else []

    def _shape_parts(self) -> "list[Any]":
        """Each polygon of its shape where it stands: the fill, the corners and the outline."""
        pen, parts = self._pen_state, []
        wide, long = pen["stretchfactor"] if pen["resizemode"] == "user" else (1, 1)
        x, y = self.screen._placed([self._position])
        cos, sin = direction(self._facing_degrees + self._in_degrees(pen["tilt"]) - 90)
        for corners, *own in self.screen._shapes[self._shape_name].parts:
            fill, line = (
                (self.screen._colour((it,))[1] for it in own) if own[0] else (pen["fillcolor"][1], pen["pencolor"][1])
            )
            path: list[float] = []
            for side, ahead in corners:
                across, up = side * wide + pen["shearfactor"] * ahead * long, ahead * long
                path += round(x + across * cos - up * sin, 1), round(y + across * sin + up * cos, 1)
            if fill is not None or line is not None:
                parts.append((line if fill is None else fill, path, fill if line is None else line))
        return parts


def _number(value: "Any") -> float:
    if isinstance(value, int | float):
        return value
    if not hasattr(value, "__float__"):
        raise TypeError(f"the turtle needs a number, not {type(value).__name__!r}: {value!r}")
    return float(value)


def _point(x: "Any", y: float | None) -> Vec2D:
    if isinstance(x, Turtle):
        return x._position
    if y is None and not (isinstance(x, tuple | list) and len(x) == 2):
        raise TypeError(f"the turtle needs two numbers, x and y, not {x!r}")
    return Vec2D(*map(_number, x if y is None else (x, y)))
