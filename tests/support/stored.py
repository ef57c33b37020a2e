"""What the samples in `tests/data/format-*` have in common, and the names of all that they should hold."""

import tomllib
from typing import get_args

from pydantic import BaseModel

from escola_tui.curriculum.files import CourseFile, LessonFile
from escola_tui.curriculum.lesson_help import HelpFile
from tests.support.command import ROOT

NAME, PASSPHRASE = "João da Conceição", "uma frase"
FORMAT_1, FORMAT_2 = (ROOT / "tests" / "data" / f"format-{number}" for number in (1, 2))
COURSE_FILES = {"course.toml": CourseFile, "lesson.toml": LessonFile, "help.toml": HelpFile}


def kinds_in(union):
    """The names of the kinds of `Fact` or `Directive`."""
    return {kind.model_fields["kind"].default for kind in get_args(get_args(union)[0])}


def teachers_view(room):
    """What the teacher's computer knows of a class, as JSON holds it."""
    return {
        "students": [student.model_dump(mode="json") for student in room.everyone],
        "sent": [sent.model_dump(mode="json") for sent in room.sent],
        "plan": room.plan.model_dump(mode="json"),
        "work": [[summary.passed, summary.guided, summary.hand] for summary in room.summaries()],
        "exams": [[result.grade for result in room.exams.results(exam.name)] for exam in room.exams.all()],
    }


def possible_keys(schemas):
    """Every key that a course's files may have, as `lesson.toml:exercises.cases.stdin`, given their JSON Schemas."""

    def below(node, path, definitions):
        if "$ref" in node:
            name = node["$ref"].rpartition("/")[2]
            yield from below(definitions[name], path, definitions)
        for key, inner in node.get("properties", {}).items():
            yield f"{path}{key}"
            yield from below(inner, f"{path}{key}.", definitions)
        choices = [*node.get("anyOf", ()), *node.get("oneOf", ()), *node.get("patternProperties", {}).values()]
        for inner in (*choices, node.get("items"), node.get("additionalProperties")):
            if isinstance(inner, dict):
                yield from below(inner, path, definitions)

    return {key for name, schema in schemas.items() for key in below(schema, f"{name}:", schema.get("$defs", {}))}


def current_keys():
    return possible_keys({name: model.model_json_schema() for name, model in COURSE_FILES.items()})


def keys_used(course):
    """The keys that a course's folder has, named as `possible_keys` names them."""

    def below(value, path):
        if isinstance(value, BaseModel):
            for key in value.model_fields_set:
                yield f"{path}{key}"
                yield from below(getattr(value, key), f"{path}{key}.")
        elif isinstance(value, dict | tuple):
            for inner in value.values() if isinstance(value, dict) else value:
                yield from below(inner, path)

    files = {path: tomllib.loads(path.read_text(encoding="utf-8")) for path in course.rglob("*.toml")}
    return {
        key
        for path, data in files.items()
        for key in below(COURSE_FILES[path.name].model_validate(data), f"{path.name}:")
    }
