"""The shapes that the first release reads. See "Two releases in one class" in docs/class-folder.md."""

import json
from pathlib import Path

import pytest

from escola_tui.classroom.records.register import Register
from escola_tui.classroom.shared.teacher_update import Signed
from escola_tui.storage.fact_log import LogEntry

PINNED = {"line": LogEntry, "letter": Signed, "register": Register}


def shape(model):
    """Return a model's JSON Schema without titles, descriptions or class names, none of which is stored."""
    schema = model.model_json_schema()
    definitions, numbers, shapes = schema.pop("$defs"), {}, {}

    def reference(name):
        if name not in numbers:
            numbers[name] = str(len(numbers))
            shapes[numbers[name]] = bare(definitions[name])
        return f"#/$defs/{numbers[name]}"

    def bare(node, is_fields=False):
        if isinstance(node, dict):
            kept = sorted(key for key in node if is_fields or key not in ("title", "description"))
            return {key: bare(node[key], key == "properties" and not is_fields) for key in kept}
        if isinstance(node, list):
            return [bare(item) for item in node]
        if isinstance(node, str) and node.startswith("#/$defs/"):
            return reference(node.removeprefix("#/$defs/"))
        return node

    return bare(schema) | {"$defs": shapes}


@pytest.mark.parametrize("name", PINNED)
def test_anything_new_carries_a_higher_format(name):
    pinned = json.loads((Path(__file__).parent / "format-1" / f"{name}.json").read_bytes())
    assert shape(PINNED[name]) == pinned, (
        f"A {name} with a new kind, field or value, even an optional one, must carry a higher `format`, "
        "and any other must be written as before. Don't change the pinned file: it is what old computers read."
    )
