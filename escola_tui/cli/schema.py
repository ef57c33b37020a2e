"""`escola schema`: the JSON Schema of a file that people read or write."""

import argparse
import json
from typing import Any

from escola_tui.base.model import Model
from escola_tui.base.translator import Translator
from escola_tui.curriculum.files import CourseFile, LessonFile
from escola_tui.curriculum.lesson_help import HelpFile


def configure(parser: argparse.ArgumentParser, say: Translator) -> None:
    parser.add_argument("name", choices=("fila-ensino", "course", "lesson", "help"), help=say("authoring.help_schema"))


def run(options: argparse.Namespace, say: Translator) -> int:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **_schema(options.name)}
    print(json.dumps(schema, ensure_ascii=False, indent=2))
    return 0


def _schema(name: str) -> dict[str, Any]:
    if name == "fila-ensino":
        from escola_tui.storage.document import file_schema

        return file_schema()
    files: dict[str, type[Model]] = {"course": CourseFile, "lesson": LessonFile, "help": HelpFile}
    return files[name].model_json_schema()
