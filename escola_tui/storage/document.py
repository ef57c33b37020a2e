"""`fila-ensino.json`: the roadmap and the progress as of some point of the log, which start-up need not replay."""

import json
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationError

from escola_tui.base.model import Model
from escola_tui.school.rules.queue import Status
from escola_tui.school.stored.state import State
from escola_tui.storage.fact_log import Order, digest
from escola_tui.storage.records import Damaged, database, require_known_format, write_record

FORMAT = 2
NAME = "fila-ensino.json"
TABLE = "fila"


class Bookmark(Model):
    """How much of the tape a state stands for."""

    offset: int = 0
    ending: str = Field(default="", description="A digest of the tape's bytes just before `offset`.")
    count: int = 0
    last: Order = (0, "", 0)


class RoadmapRow(Model):
    lesson: str
    status: Status
    injected_for: str | None


class Document(Model):
    format: Literal[1, 2] = 1
    course: str
    roadmap: tuple[RoadmapRow, ...]
    progress: State
    tape: Bookmark
    checksum: str = Field(default="", description="Tells a document that was edited, which is then rebuilt.")


def load(folder: Path) -> Document | None:
    """Read the document: None if there is none, and `Damaged` if it cannot be trusted."""
    path = folder / NAME
    if not path.exists():
        return None
    rows = database(path).table(TABLE).all()
    if len(rows) != 1:
        raise Damaged
    (row,) = rows
    require_known_format(path, row, FORMAT)
    if row.get("checksum") != _checksum(row):
        raise Damaged
    try:
        return Document.model_validate(row)
    except ValidationError as error:
        raise Damaged from error


def save(folder: Path, document: Document) -> None:
    row = document.model_dump(mode="json")
    write_record(folder / NAME, TABLE, row | {"checksum": _checksum(row)})


def file_schema() -> dict[str, Any]:
    """The JSON Schema of the whole file: TinyDB's table around the one document."""
    document = Document.model_json_schema()
    table = {"type": "object", "properties": {"1": {"$ref": "#/$defs/Document"}}, "required": ["1"]}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$defs": document.pop("$defs") | {"Document": document},
        "title": NAME,
        "type": "object",
        "properties": {TABLE: table},
        "required": [TABLE],
    }


def _checksum(row: dict[str, Any]) -> str:
    return digest(json.dumps(row | {"checksum": ""}, sort_keys=True).encode())
