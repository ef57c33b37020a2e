"""The JavaScript turtle as a package for plain Node, so that a program still draws outside Escola."""

import json
from importlib.resources import files

_FROM_HARNESS = ("turtle.js", "turtle_pen.js", "turtle_screen.js", "turtle_sender.js", "turtle_data.json")
_CAMEL_CASE = """addShape back backward beginFill begin_fill bgColor bgPic bk bye circle clear clearScreen clearStamp
    clearStamps clone color colorMode delay distance done dot down endFill end_fill exitOnClick fd fillColor filling
    forward getScreen goTo heading hideTurtle home ht isDown isVisible left listen lt mainLoop mode onClick onDrag onKey
    onKeyPress onKeyRelease onScreenClick onTimer pd penColor penDown penSize penUp pos position pu register_shape reset
    resetScreen right rt setHeading setPos setPosition setX setY seth setup shape shapeSize showTurtle speed st stamp
    teleport title towards tracer turtleSize turtles undo up update width windowHeight windowWidth window_height
    window_width write xcor ycor"""
JAVASCRIPT_NAMES = sorted(
    {"Screen", "Turtle", "TurtleGraphicsError", *_CAMEL_CASE.split(), *_CAMEL_CASE.lower().split()}
)


def javascript_turtle() -> dict[str, str]:
    """The files of `node_modules/turtle`, by name. `node NAME.js` then writes its drawing to `NAME.svg`."""
    package = files("escola_tui")
    texts = {name: package.joinpath("runner", "harness", name).read_text("utf-8") for name in _FROM_HARNESS}
    texts["index.js"] = package.joinpath("drawing", "standalone.js").read_text("utf-8")
    # Node cannot see the names of a module that makes them in a loop, so `import { forward }` needs them listed.
    names = ", ".join(JAVASCRIPT_NAMES)
    texts["index.mjs"] = (
        f'import turtle from "./index.js";\nexport default turtle;\nexport const {{ {names} }} = turtle;\n'
    )
    entries = {"import": "./index.mjs", "require": "./index.js"}
    texts["package.json"] = json.dumps({"name": "turtle", "version": "1.0.0", "exports": entries}, indent=2) + "\n"
    return texts
