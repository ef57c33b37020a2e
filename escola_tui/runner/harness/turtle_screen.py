"""The turtles' screen: its settings, and the records that tell Escola what is on it."""

import sys
import time

from escola_tui.runner.harness.turtle_data import COLOURS, SHAPES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

MOST_STROKES = 100_000
# So many changes go at once, so that a program which pauses is seen up to date. A rush of them goes in batches.
_MOST_EAGER = 200
_EAGER_EACH_SECOND = 200
_BATCH = 500


class TurtleGraphicsError(Exception):
    """The turtle was given a colour, shape or mode that it does not know."""


class Terminator(Exception):
    """What programs catch for a closed window. Here there is none to close."""


class Shape:
    """A shape of the program's own: one polygon, several with their colours, or an image."""

    def __init__(self, type_: str, data: "Any" = None) -> None:
        self.parts: list[tuple[Any, Any, Any]] = [(data, None, None)] if type_ == "polygon" and data else []

    def addcomponent(self, poly: "Any", fill: object, outline: object = None) -> None:
        self.parts.append((poly, fill, outline or fill))


class DrawingSender:
    """Numbers the marks and sends the records. docs/drawing.md lists them."""

    def __init__(self, send: "Callable[[str, object], None]") -> None:
        self.send = send
        self.strokes = 0
        self.changed: dict[int, Callable[[], list[object]]] = {}
        """For each turtle that has changed since the last batch, what gives its looks."""
        self._records: list[object] = []
        self._numbers = 0
        self._eager = float(_MOST_EAGER)
        self._sent_at = time.monotonic()

    def number(self) -> int:
        self._numbers += 1
        return self._numbers

    def add(self, *record: object, strokes: int = 1) -> None:
        if self.strokes > MOST_STROKES:
            return
        self.strokes += strokes
        self._records.append(record if self.strokes <= MOST_STROKES else ("note", "cut"))
        self.send_if_due()

    def send_if_due(self) -> None:
        earned = (time.monotonic() - self._sent_at) * _EAGER_EACH_SECOND
        if self._eager + earned >= 1 or len(self._records) >= _BATCH or sys.gettrace():
            self._eager = max(0, min(_MOST_EAGER, self._eager + earned) - 1)
            self.flush()

    def flush(self) -> None:
        records, changed = self._records, self.changed
        self._records, self.changed = [], {}
        if self.strokes <= MOST_STROKES:
            records += [("turtle", number, *looks()) for number, looks in changed.items()]
        if records:
            self.send("draw", records)
        self._sent_at = time.monotonic()


class _NoWindow:
    """Stands in for Tk's canvas, and takes any call."""

    def __getattr__(self, name: str) -> "_NoWindow":
        return self

    def __call__(self, *arguments: object, **options: object) -> "_NoWindow":
        return self


class TurtleScreen:
    """The one screen. Its public methods are those of the standard library's."""

    current: "TurtleScreen"

    def __init__(self, send: "Callable[[str, object], None]") -> None:
        self._sender = DrawingSender(send)
        self._turtles: list[Any] = []
        self._default: Any = None
        self._settings: dict[str, Any] = {"mode": "standard", "colormode": 1.0, "tracer": 1, "delay": 10}
        self._background: object = "white"
        self._window, self._canvas = (800, 600), (400, 300)
        self._world = (1.0, 1.0, 0.0, 0.0)
        self._timers: list[tuple[float, Callable[[], object]]] = []
        self._noted: set[str] = set()
        self._shapes = {name: Shape("polygon", _pairs(corners)) for name, corners in SHAPES.items()}

    def bgcolor(self, *colour: "Any") -> object:
        if not colour:
            return self._background
        self._background, number = self._colour(colour)
        self._sender.add("background", 0xFFFFFF if number is None else number)
        return None

    def colormode(self, cmode: float | None = None) -> "Any":
        return self._setting("colormode", cmode if cmode in (1, 255) else None)

    def tracer(self, n: int | None = None, delay: int | None = None) -> "Any":
        return self._setting("tracer", n)

    def delay(self, delay: int | None = None) -> "Any":
        return self._setting("delay", delay)

    def mode(self, mode: str | None = None) -> "Any":
        if mode is None:
            return self._settings["mode"]
        if mode.lower() not in ("standard", "logo", "world"):
            raise TurtleGraphicsError(f"No turtle-graphics-mode {mode}")
        self._settings["mode"], self._world = mode.lower(), (1, 1, 0, 0)
        self.reset()
        return None

    def setworldcoordinates(self, llx: float, lly: float, urx: float, ury: float) -> None:
        if self.mode() != "world":
            self.mode("world")
        self._world = self._window[0] / (urx - llx), self._window[1] / (ury - lly), (llx + urx) / 2, (lly + ury) / 2

    def setup(self, width: "Any" = None, height: "Any" = None, startx: object = None, starty: object = None) -> None:
        # A fraction is a share of the monitor.
        across, down = self._window
        self._window = (width if width and width > 1 else across), (height if height and height > 1 else down)

    def screensize(self, canvwidth: "Any" = None, canvheight: "Any" = None, bg: object = None) -> "Any":
        if canvwidth is canvheight is bg is None:
            return self._canvas
        self._canvas = canvwidth or self._canvas[0], canvheight or self._canvas[1]
        return self.bgcolor(bg) if bg else None

    def window_width(self) -> int:
        return self._window[0]

    def window_height(self) -> int:
        return self._window[1]

    def title(self, titlestring: object) -> None:
        """There is no window to bear it."""

    def turtles(self) -> "list[Any]":
        return self._turtles

    def reset(self) -> None:
        for turtle in self._turtles:
            turtle.degrees()
            turtle.reset()

    def clear(self) -> None:
        for turtle in self._turtles:
            turtle.clear()
            turtle.hideturtle()
        self._turtles, self._default, self._settings["colormode"] = [], None, 1.0
        self.bgcolor("white")

    def update(self) -> None:
        self._sender.send_if_due()

    def ontimer(self, fun: "Callable[[], object]", t: float = 0) -> None:
        self._timers.append((time.monotonic() + t / 1000, fun))

    def mainloop(self) -> None:
        """Run the timers. With none left there is nothing to wait for."""
        while self._timers:
            self._timers.sort(key=lambda timer: timer[0])
            due, action = self._timers.pop(0)
            self._sender.flush()
            time.sleep(max(0, due - time.monotonic()))
            action()

    def bye(self) -> None:
        self._timers.clear()

    def textinput(self, title: str, prompt: str) -> str | None:
        self._sender.flush()
        try:
            answer: str = sys._getframe(_depth_of_program()).f_builtins["input"](f"{str(prompt).rstrip()} ")
        except EOFError:
            return None
        return answer

    def numinput(
        self, title: str, prompt: str, default: "Any" = None, minval: "Any" = None, maxval: "Any" = None
    ) -> "Any":
        if minval is not None or maxval is not None:
            prompt = f"{prompt} [{'' if minval is None else minval}…{'' if maxval is None else maxval}]"
        while (answer := self.textinput(title, prompt)) is not None:
            if not answer.strip():
                return None if default is None else float(default)
            try:
                number = float(answer.replace(",", "."))
            except ValueError:
                continue
            if (minval is None or number >= minval) and (maxval is None or number <= maxval):
                return number
        return None

    def register_shape(self, name: str, shape: "Any" = None) -> None:
        if isinstance(shape, tuple | list):
            shape = Shape("polygon", shape)
        if not isinstance(shape, Shape) or not shape.parts:
            self._note("image")
            shape = self._shapes["square"]
        self._shapes[name] = shape

    def getshapes(self) -> list[str]:
        return sorted(self._shapes)

    def bgpic(self, picname: str | None = None) -> str:
        if picname not in (None, "nopic"):
            self._note("image")
        return "nopic"

    def getcanvas(self) -> _NoWindow:
        return _NoWindow()

    def listen(self, *arguments: object, **options: object) -> None:
        self._note("events")

    onkey = onkeypress = onkeyrelease = onclick = onscreenclick = listen
    done = exitonclick = mainloop
    addshape, clearscreen, resetscreen = register_shape, clear, reset

    def _setting(self, name: str, value: object) -> "Any":
        if value is None:
            return self._settings[name]
        self._settings[name] = value
        return None

    def _note(self, note: str) -> None:
        if note not in self._noted:
            self._noted.add(note)
            self._sender.add("note", note)

    def _placed(self, points: "Iterable[tuple[float, float]]") -> list[float]:
        """The points on the paper, as one list of x and y."""
        across, up, middle_x, middle_y = self._world
        return [round(it, 2) for x, y in points for it in ((x - middle_x) * across, (y - middle_y) * up)]

    def _colour(self, given: "tuple[Any, ...]") -> tuple[object, int | None]:
        """The colour as the program will get it back, and as a number. The empty name is no colour at all."""
        colour = given[0] if len(given) == 1 else given
        if isinstance(colour, str):
            return colour, _named(colour) if colour else None
        try:
            red, green, blue = (round(part * 255 / self._settings["colormode"]) for part in colour)
        except (TypeError, ValueError):
            raise TurtleGraphicsError(f"bad color arguments: {colour}") from None
        if not 0 <= min(red, green, blue) <= max(red, green, blue) <= 255:
            raise TurtleGraphicsError(f"bad color sequence: {colour}")
        return tuple(map(float, colour)), red << 16 | green << 8 | blue


def _named(colour: str) -> int:
    name = colour.lower().replace(" ", "").replace("grey", "gray")
    digits = name[1:]
    if name.startswith("#") and len(digits) in (3, 6, 9, 12) and not digits.strip("0123456789abcdef"):
        size = len(digits) // 3
        return int("".join((digits[start : start + size] * 2)[:2] for start in (0, size, 2 * size)), 16)
    if name.startswith("gray") and name[4:].isdecimal() and int(name[4:]) <= 100:
        return int(int(name[4:]) * 2.55 + 0.5) * 0x010101
    _, found, rest = COLOURS.partition(f" {name}:")
    if not found:
        raise TurtleGraphicsError(f"bad color string: {colour}")
    return int(rest[:6], 16)


def _pairs(corners: str) -> list[tuple[float, float]]:
    numbers = list(map(float, corners.split()))
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def _depth_of_program() -> int:
    """How many calls above the caller the student's code is. Its `input` is not Python's own."""
    depth = 1
    while sys._getframe(depth + 1).f_builtins is sys._getframe().f_builtins:
        depth += 1
    return depth
