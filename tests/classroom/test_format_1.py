"""The shapes that the first release reads. See "Two releases in one class" in docs/class-folder.md."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import get_args

import pytest
from pydantic.json_schema import GenerateJsonSchema

from escola_tui.classroom.records.register import Register, Retired, Sent, Student
from escola_tui.classroom.shared.teacher_update import Signed, Supplement
from escola_tui.school.stored import facts
from escola_tui.school.stored.directives import Directive
from escola_tui.school.stored.state import OpenQuestion, State, Work
from escola_tui.storage.fact_log import LogEntry
from escola_tui.storage.progress_store import ProgressStore

PINNED = {"line": LogEntry, "letter": Signed, "register": Register}


# The records whose new fields are looked at when a format is chosen. On any other, a new field would pass as format 1.
MAY_GROW = (State, Work, OpenQuestion, Register, Student, Retired, Sent)
NEW_DIRECTIVES = get_args(get_args(Directive)[0])[4:]
NEW_KINDS = (*get_args(facts.Format2Fact), *get_args(facts.ClassFact), Supplement, *NEW_DIRECTIVES)


class Format1Schema(GenerateJsonSchema):
    """Leaves out the facts and fields that are declared to be of format 2."""

    def tagged_union_schema(self, schema):
        new = {fact.model_fields["kind"].default for fact in NEW_KINDS}
        choices = {kind: choice for kind, choice in schema["choices"].items() if kind not in new}
        return super().tagged_union_schema(schema | {"choices": choices})

    def model_schema(self, schema):
        found, model = super().model_schema(schema), schema["cls"]
        for name, field in model.model_fields.items():
            if field.exclude_if and model in MAY_GROW:
                del found["properties"][name]
            elif name == "format":
                found["properties"][name] = {"const": 1, "default": 1, "type": "integer"}
        return found


def shape(model):
    """Return a model's JSON Schema without titles, descriptions or class names, none of which is stored."""
    schema = model.model_json_schema(schema_generator=Format1Schema)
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


def test_a_line_and_the_document_carry_format_2_only_when_they_hold_something_new(tmp_path, sample):
    store, formats = ProgressStore(tmp_path, sample), []
    program = facts.ProgramSaved(name="jogo", code="1")
    for fact in (facts.ContextCleared(), program, facts.ProgramDeleted(name="jogo")):
        with store.writing():
            store.append([fact], datetime.now(UTC))
            store.save_document()
        formats.append(json.loads((tmp_path / "fila-ensino.json").read_bytes())["fila"]["1"]["format"])
    assert formats == [1, 2, 1]
    assert [json.loads(line)["format"] for line in store.log.path.read_bytes().splitlines()] == [1, 2, 2]
