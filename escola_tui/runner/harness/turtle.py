"""What `import turtle` gives: the standard library's names, drawing by records instead of in a window."""

from escola_tui.runner.harness.turtle_pen import Turtle
from escola_tui.runner.harness.turtle_screen import Shape, Terminator, TurtleGraphicsError, TurtleScreen
from escola_tui.runner.harness.turtle_vector import Vec2D

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

Pen = RawPen = RawTurtle = Turtle
__all__ = [
    "Pen", "RawPen", "RawTurtle", "Screen", "Shape", "Terminator", "Turtle", "TurtleGraphicsError", "TurtleScreen",
    "Vec2D",
]  # fmt: skip


def Screen() -> TurtleScreen:
    return TurtleScreen.current


def start(send: "Callable[[str, object], None]") -> None:
    TurtleScreen.current = TurtleScreen(send)
    globals()["__name__"] = "turtle"  # As errors call it.


def begin_call() -> None:
    """Forget what the file drew by itself: the case is about what the call draws."""
    finish()
    Screen()._sender.add("restart", None)
    for turtle in Screen()._turtles:
        turtle._forget_drawing()


def finish() -> None:
    Screen()._sender.flush()
    Screen()._sender.strokes = 0


def _default_turtle() -> "Any":
    screen = Screen()
    screen._default = screen._default or Turtle()
    return screen._default


def _function(name: str, method: "Any", owner: "Callable[[], object]") -> "Callable[..., object]":
    def function(*arguments: object, **options: object) -> object:
        return method(owner(), *arguments, **options)

    function.__name__ = function.__qualname__ = name
    function.__module__ = "turtle"
    return function


# Where both have a method, as `clear`, the module's function is the turtle's.
for _class, _owner in ((TurtleScreen, Screen), (Turtle, _default_turtle)):
    for _name, _method in vars(_class).items():
        if not _name.startswith("_"):
            globals()[_name] = _function(_name, _method, _owner)
            __all__ += [_name]
