"""The JavaScript turtle as a package for plain Node, so that a program still draws outside Escola."""

import json
from importlib.resources import files

_FROM_HARNESS = ("turtle.js", "turtle_data.json")


def javascript_turtle() -> dict[str, str]:
    """The files of `node_modules/turtle`, by name. `node NAME.js` then writes its drawing to `NAME.svg`."""
    package = files("escola_tui")
    texts = {name: package.joinpath("runner", "harness", name).read_text("utf-8") for name in _FROM_HARNESS}
    texts["index.js"] = package.joinpath("drawing", "standalone.js").read_text("utf-8")
    texts["package.json"] = json.dumps({"name": "turtle", "version": "1.0.0", "main": "index.js"}, indent=2) + "\n"
    return texts
