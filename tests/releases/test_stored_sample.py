"""The first release at work on `tests/data/format-2`, which holds every fact, directive and course key."""

import json
import shutil
import sys

import pytest

from escola_tui.classroom.student.link import join
from escola_tui.classroom.teacher.classes import class_named
from escola_tui.curriculum.loader import read_course
from escola_tui.school.stored.directives import format_of
from escola_tui.storage.fact_log import FactLog
from tests.support.command import SAMPLE_COURSE
from tests.support.course_copy import CourseCopy
from tests.support.lab import Chair
from tests.support.stored import FORMAT_2, NAME, PASSPHRASE, current_keys, keys_used, possible_keys, teachers_view

pytestmark = pytest.mark.slow

EXPECTED = json.loads((FORMAT_2 / "expected.json").read_bytes())
TEXT = '{ pt-BR = "a", en = "a" }'
ARRAYS, LESSON, QUESTION, EXERCISE = (
    "arrays/lesson.toml",
    'requires = ["variables"]',
    'answer = "9"',
    'entry = "ultimo"',
)
CASE = "expected = 2"
# For each new key: the file, a text in it, and what is put after that text.
NEW_KEYS = {
    "course.toml:units": (
        "course.toml",
        '"argv"]',
        f'\nunits = [{{ id = "u", title = {TEXT}, lessons = ["argv"], can_build = {TEXT} }}]',
    ),
    "lesson.toml:edition": (ARRAYS, LESSON, "\nedition = 2"),
    "lesson.toml:project": (ARRAYS, LESSON, f"\nproject = {{ program = {TEXT}, ideas = {TEXT} }}"),
    "lesson.toml:questions.kind": (ARRAYS, QUESTION, '\nkind = "puzzle"'),
    "lesson.toml:questions.prompt": (ARRAYS, QUESTION, f'\nkind = "puzzle"\nprompt = {TEXT}'),
    "lesson.toml:questions.distractors": (ARRAYS, QUESTION, '\nkind = "puzzle"\ndistractors = ["a"]'),
    "lesson.toml:questions.parameters": (ARRAYS, QUESTION, "\nparameters.n = [1, 2]"),
    "lesson.toml:exercises.kind": (ARRAYS, EXERCISE, '\nkind = "puzzle"'),
    "lesson.toml:exercises.distractors": (ARRAYS, EXERCISE, '\nkind = "puzzle"\ndistractors = ["a"]'),
    "lesson.toml:exercises.title": (ARRAYS, EXERCISE, f"\ntitle = {TEXT}"),
    "lesson.toml:exercises.continues": ("argv/lesson.toml", 'id = "add-arguments"', '\ncontinues = "last-item"'),
    "lesson.toml:exercises.extra_output": (ARRAYS, EXERCISE, "\nextra_output = true"),
    "lesson.toml:exercises.inputs": (ARRAYS, EXERCISE, '\ninputs.args = "list(10..99, 1..5)"'),
    "lesson.toml:exercises.parameters": (ARRAYS, EXERCISE, "\nparameters.n = [1, 2]"),
    "lesson.toml:exercises.cases.as_solution": (ARRAYS, CASE, ", as_solution = true"),
    "lesson.toml:exercises.cases.drawing": (ARRAYS, CASE, ", drawing = true"),
    "lesson.toml:exercises.cases.random_seed": (ARRAYS, CASE, ", random_seed = 7"),
}
NEW_ROLES = {role: (ARRAYS, EXERCISE, f'\nrole = "{role}"') for role in ("warm-up", "easier", "harder")}
OLD_SCHEMAS = """
import json
from escola_tui.curriculum.files import CourseFile, LessonFile
print(json.dumps({"course.toml": CourseFile.model_json_schema(), "lesson.toml": LessonFile.model_json_schema()}))
"""
OLD_LOADER = """
import pathlib, sys
from escola_tui.base.errors import EscolaError
from escola_tui.curriculum.loader import load_course
for folder in map(pathlib.Path, sys.argv[1:]):
    try:
        load_course(folder)
        print("loaded")
    except EscolaError:
        print("refused")
"""
OLD_TEACHER = """
import os, pathlib
from escola_tui.classroom.classes import read_backup, restore_class
home, backup, folder = map(pathlib.Path, (os.environ["ESCOLA_HOME"], {backup!r}, {folder!r}))
room = restore_class(home, read_backup(backup), {passphrase!r}, folder)
room.collect(thorough=True)
print([summary.hand for summary in room.summaries()])
room.note("Do computador antigo")
"""


def test_each_new_course_key_is_refused_by_the_first_release_and_so_needs_format_2(releases, tmp_path):
    old = releases["old"]
    new = current_keys() - possible_keys(json.loads(old.run([sys.executable, "-c", OLD_SCHEMAS]).stdout))
    # A help file is left out of what the first release gets, whatever the course's format.
    assert {key for key in new if key.rpartition(".")[0] not in new and "help.toml" not in key} == NEW_KEYS.keys()
    courses = []
    for number, (key, (name, text, added)) in enumerate((NEW_KEYS | NEW_ROLES).items()):
        course = CourseCopy(SAMPLE_COURSE, tmp_path / str(number))
        course.replace(name, text, text + added)
        assert key in NEW_ROLES or key in keys_used(course.folder)
        assert "course.needs_format_2" in {problem.key for problem in read_course(course.folder).problems}, key
        courses.append(course.folder)
    answers = old.run([sys.executable, "-c", OLD_LOADER, SAMPLE_COURSE, FORMAT_2 / "course", *courses]).stdout.split()
    assert answers == ["loaded", "refused", *["refused"] * len(courses)]


def test_an_old_seat_and_an_old_teacher_work_on_in_the_sample_class_and_nothing_new_is_lost(machine, tmp_path, home):
    seat, teacher = machine("old", "seat"), machine("old", "teacher")
    folder = shutil.copytree(FORMAT_2 / "class-folder", tmp_path / "class-folder")
    stored = FactLog(next(FORMAT_2.glob("student/students/*/course-*"))).read()[0]

    seat.join(folder, EXPECTED["code"])
    assert "Not delivered" not in seat.study(NAME, "/teacher socorro")
    assert seat.status(NAME)["passed"] == ["greeting", "last-item"]
    paths = {"backup": str(FORMAT_2 / "class.backup"), "folder": str(folder)}
    assert "socorro" in teacher.python(OLD_TEACHER.format(passphrase=PASSPHRASE, **paths))

    # A new seat first: it reads the folder as the old teacher's computer left it.
    wiped = Chair(join(home, folder, EXPECTED["code"]))
    assert keys_used(wiped.progress_store.course.folder) == current_keys()
    state, new_fields = (
        wiped.state.model_dump(mode="json"),
        ("programs", "files", "class_settings", "sittings", "redone"),
    )
    for field in (*new_fields, "comments", "comment_answers", "help_contact", "likes", "quiet", "begun", "class_id"):
        assert state[field] == EXPECTED["state"][field]
    assert wiped.state.work_on("greeting").guided
    student = EXPECTED["class"]["students"][-1]["key"]
    sent = [one["directive"] for one in EXPECTED["class"]["sent"] if student in (one["to"] or [student])]
    got = wiped.link.sync().directives
    assert {one.kind for one in got if format_of(one) > 1} == {one["kind"] for one in sent} - {"assign"}

    room = class_named(teacher.home, None).open(PASSPHRASE)
    assert room.collect(thorough=True).skipped_files == ()
    view = teachers_view(room)
    assert view["sent"].pop()["directive"]["text"] == "Do computador antigo"
    assert view == EXPECTED["class"]
    for entries in (room.entries(student), wiped.progress_store.log.read()[0]):
        assert {entry.fact.kind for entry in entries} >= {entry.fact.kind for entry in stored}
