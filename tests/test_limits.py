"""The manual's tables of limits hold the numbers that the code has."""

import importlib
import re
from functools import cache

from escola_tui.curriculum.files import ReplyLimits
from escola_tui.runner.limits import CHECK, LIVE, QUICK
from escola_tui.runner.tracing.recording import LIMITS as STEPPER
from tests.support.command import ROOT

UNITS = {"": 1, " KB": 1024, " MB": 1024**2}
REPLY = ReplyLimits.model_json_schema()["properties"].values()
# For each row, its numbers in order. A text names a constant, after a part of its file's path.
ROWS = {
    "A draft, an own program, an exam's answer, a paste or a message": ["school MAX_TEXT_BYTES"],
    "A paste into a field of one line": ["field MOST_CHARACTERS"],
    "Own programs": ["school MAX_PROGRAMS", "school MAX_PROGRAM_NAME"],
    "Files kept between runs": ["school MAX_KEPT_FILES", "school MAX_KEPT_BYTES"],
    "`/likes`": ["school MAX_LIKES"],
    "The placement": ["placement MAX_QUESTIONS"],
    "A diagnosis": ["search SECONDS", "search _FULL_BUDGET", "search MAX_LINES", "diagnosis MAX_CHARACTERS"],
    "Code whose error gets a named cause": ["causes _MAX_CODE", "causes _MAX_LINE"],
    "Code whose syntax is marked in the editor": ["syntax_errors MOST_CHARACTERS"],
    "A puzzle's line, on the full screen": ["ui MOST_DEPTH"],
    "What the tutor reads of a message": ["school MAX_MESSAGE"],
    "What the tutor reads of a draft": ["tutor MAX_DRAFT"],
    "What the tutor reads of the conversation": ["tutor MAX_TURNS", "tutor MAX_TOKENS"],
    "A whole prompt, for an `openai` model": ["tutor OLLAMA_CONTEXT", "tutor ROOM_FOR_REPLY"],
    "A reply": [limit[key] for key in ("default", "maximum") for limit in REPLY],
    "A provider's response": ["tutor MAX_RESPONSE_BYTES"],
    "Earlier replies that the Judge joins with a new one": ["school REMEMBERED_REPLIES", "judge MAX_EARLIER_REPLIES"],
    "A model's code, for each case": [QUICK.cpu_seconds, QUICK.wall_seconds],
    "Check, for each case": [CHECK.cpu_seconds, CHECK.wall_seconds, CHECK.characters, CHECK.lines],
    "Generated cases": ["generation COUNT"],
    "Run": [LIVE.cpu_seconds, LIVE.characters, LIVE.lines, LIVE.wall_seconds],
    "A program's memory": ["runner MEMORY", "runner MEMORY_MARGIN"],
    "A program's files": ["runner FILE_SIZE", "runner FOLDER_SIZE", "runner FOLDER_ENTRIES", "runner FOLDER_DEPTH"],
    "A returned value": ["shapes MAX_ITEMS", "shapes MAX_DEPTH"],
    "A value that the console shows": ["harness _LONGEST_VALUE"],
    "The stepper": [STEPPER["steps"], STEPPER["depth"]],
    "What a step shows": [STEPPER["objects"], STEPPER["items"], STEPPER["characters"]],
    "The steps that plain mode prints of a long run": ["plain FIRST_STEPS", "plain LAST_STEPS"],
    "A drawing": ["harness MOST_STROKES", "harness _LONGEST_TEXT"],
    "What a run sends of its drawing and its steps": ["runner DATA_SIZE"],
    "A student's name, id or email, or a class's name": ["storage MAX_NAME"],
    "A roster": [
        *("roster MAX_ROSTER_BYTES", "roster MAX_UNZIPPED_BYTES", "roster MAX_ROWS", "roster MAX_LINE"),
        *("roster MAX_COLUMNS", "roster HEADER_WITHIN"),
    ],
    "Students in a class": ["classroom MAX_STUDENTS"],
    "A note, a comment, a raised hand or an answer to a comment": ["school MAX_NOTE"],
    "Code in which a comment follows an edited line": ["commented_lines _MOST_LINES"],
    "The school's contact": ["classroom MAX_CONTACT"],
    "The name of a term, an exam or an assignment": ["classroom MAX_RECORD_NAME"],
    "A scale of grades": ["classroom MAX_GRADE"],
    "The reason for a grade set by hand": ["classroom MAX_REASON"],
    "An exam": ["classroom MAX_QUESTIONS", "classroom MAX_MINUTES"],
    "The papers of one sitting": ["classroom MAX_PAPERS_BYTES"],
    "A teacher's own exercise": [f"authoring MAX_{name}" for name in ("TITLE", "TEXT", "INPUTS", "CASE")],
    "The period of the hardest exercises": ["cli _MOST_DAYS"],
    "A student's events in a class": ["classroom MAX_EVENTS"],
    "Codes from one address that wait to sign in to a server": [
        f"serving {name}" for name in ("MOST_WAITING", "FREE_MISTAKES", "LONGEST_PAUSE")
    ],
    "What a browser sends": ["serving _MAX_FORM_BYTES", "serving _MAX_MESSAGE_BYTES"],
    "A course's file": ["curriculum MAX_FILE_BYTES", "curriculum _MAX_FILE_NAME"],
    "A pattern of a course": ["generation _MAX_DEPTH", "generation _MAX_STEPS", "generation _MAX_CHARACTERS"],
    "A published course": ["classroom MAX_COURSE_BYTES", "classroom MAX_COURSE_FILES"],
    "A file of the class folder": ["classroom MAX_FILE_BYTES", "classroom MAX_CONTENT_BYTES"],
    "The class folder": ["classroom MAX_DIRECTORIES", "classroom MAX_NAMES"],
    "An export, a backup": ["classroom MAX_BUNDLE_BYTES", "classroom MAX_BACKUP_BYTES"],
    "A batch": ["batch MAX_MEGABYTES"],
    "`settings.json`": ["settings MAX_BYTES"],
    "A USB stick's file that says where progress is kept": ["usb _MAX_FILE_BYTES"],
}


@cache
def sources():
    files = (ROOT / "escola_tui").rglob("*.py")
    return {path.relative_to(ROOT).with_suffix("").parts: path.read_text(encoding="utf-8") for path in files}


def value_of(constant):
    place, name = constant.split()
    defines = re.compile(rf"(?m)^(\w+, )*{name}(, \w+)* = ")
    found = [parts for parts, text in sources().items() if place in parts and defines.search(text)]
    assert len(found) == 1, f"{constant} is in {found}"
    # The harness's modules run only inside a sandbox, so they are read and not imported.
    if "harness" in found[0]:
        return int(re.search(rf"(?m)^{name} = (\w+)", sources()[found[0]])[1])
    value = getattr(importlib.import_module(".".join(found[0])), name)
    return value * UNITS[" MB"] if name.endswith("MEGABYTES") else value


def numbers_in(text):
    found = re.findall(r"(\d(?:[\d,.]*\d)?)( [KM]B)?", text)
    return [float(number.replace(",", "")) * UNITS[unit] for number, unit in found]


def test_each_row_has_the_numbers_of_the_code():
    tables = (ROOT / "docs" / "storage.md").read_text(encoding="utf-8").partition("\n## Limits\n")[2]
    written = {what: numbers_in(limit) for what, limit in re.findall(r"(?m)^\| (?!What \|)(.+) \| (.+) \|$", tables)}
    assert written == {
        what: [value_of(one) if isinstance(one, str) else one for one in numbers] for what, numbers in ROWS.items()
    }


def test_each_limit_that_a_sentence_names_has_a_row():
    named = {name for text in sources().values() for name in re.findall(r"\blimit=(_?[A-Z][A-Z_]+)\b", text)}
    listed = {one.split()[1] for numbers in ROWS.values() for one in numbers if isinstance(one, str)}
    assert named and named <= listed
