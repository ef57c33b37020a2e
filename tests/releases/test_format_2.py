"""All that format 2 added, in a class where some computers still run the first release. The students are invented."""

import json
import shutil

import pytest

from escola_tui.classroom.teacher.classes import class_named
from escola_tui.school.stored import facts as f
from escola_tui.storage.fact_log import FactLog
from tests.releases.support import solving
from tests.support.command import SAMPLE_COURSE

pytestmark = pytest.mark.slow

OWN_PROGRAM = ["/play jogo", "/code", 'require("fs").writeFileSync("placar.txt", "7");', "/end", "/run", "/back"]
TO_THE_EXERCISE = ["/skip", "/skip"]
REWRITE_FORMAT_1_LINES = """
import os, pathlib, sys
from escola_tui.storage.tape import parse
lines = (pathlib.Path(os.environ["ESCOLA_HOME"]) / "lines").read_bytes().splitlines(keepends=True)
print(sum(parse(line, "log").line() == line for line in lines))
"""


def checking(code):
    return ["/code", code, "/end", "/check"]


def log_of(machine):
    return FactLog(next(machine.home.glob("students/*/course-*")))


def in_format_2(course):
    """Give the first exercise variants and generated inputs, and its lesson a worked example."""
    for name, old, new in [
        ("course.toml", "format = 1", "format = 2"),
        ("lessons/variables/lesson.toml", '"Variables"', '"Named values"'),
        ("lessons/variables/lesson.toml", 'id = "greeting"', 'id = "greeting"\nparameters.end = ["!", "?"]'),
        ("lessons/variables/lesson.toml", 'quem + "!"', 'quem + "{{end}}"'),
        ("lessons/arrays/lesson.toml", 'entry = "ultimo"', 'entry = "ultimo"\ninputs.args = "list(10..99, 1..5)"'),
    ]:
        (course / name).write_bytes((course / name).read_bytes().replace(old.encode(), new.encode()))
    (course / "lessons/variables/example-en.md").write_text("Another problem, worked through.", encoding="utf-8")
    return course


@pytest.fixture
def course(tmp_path):
    return shutil.copytree(SAMPLE_COURSE, tmp_path / "curso")


def test_an_old_teacher_and_an_old_seat_get_all_they_know_and_the_rest_after_the_update(machine, folder, sample):
    teacher, old, new = machine("old", "teacher"), machine("old", "seat"), machine("new", "seat")
    code = teacher.start_class(folder, "Ana")["Ana"]
    new.join(folder, code)
    solution = sample.exercises["greeting"].solution
    tries = [*checking(solution.replace("!", "")), *checking(solution.replace("!", "?"))]
    new.study("Ana", *TO_THE_EXERCISE, *OWN_PROGRAM, *tries, "/why", "/example", "/puzzle")
    new.study("Ana", *solving(sample, "greeting"), "/teacher socorro")
    entries = log_of(new).read()[0]
    written = {type(entry.fact) for entry in entries if entry.format == 2}
    assert written >= {f.ProgramSaved, f.FileKept, f.Diagnosed, f.RungReached, f.PuzzleSet}

    known = [entry.line() for entry in entries if entry.format == 1]
    old.join(folder, code)
    (old.home / "lines").write_bytes(b"".join(known))
    assert int(old.python(REWRITE_FORMAT_1_LINES)) == len(known)
    old.study("Ana", "/skip", *solving(sample, "last-item"))
    row = teacher.students()["Ana"]
    assert (row["passed"], row["hand"]) == (old.status("Ana")["passed"], "socorro") and len(row["passed"]) == 2

    teacher.release = old.release = new.release
    row = teacher.students()["Ana"]
    assert (row["guided"], row["rungs"], row["hand"]) == (["greeting"], {"greeting": 4}, "socorro")
    assert "jogo" in old.study("Ana", "/programs")
    assert old.status("Ana")["guided"] == ["greeting"]


def test_a_format_2_course_reaches_new_seats_and_old_seats_keep_theirs(machine, folder, course, sample):
    teacher, old, new = machine("new", "teacher"), machine("old", "seat"), machine("new", "seat")
    codes = teacher.start_class(folder, "Ana", "Caio", course=course)
    old.join(folder, codes["Ana"])
    new.join(folder, codes["Caio"])
    in_format_2(course)
    assert "keep the last edition" in teacher.escola("class", "publish").stderr
    teacher.escola("class", "contact", "Dona Rita, sala 3")
    teacher.escola("class", "note", "Bom trabalho!")
    wiped = machine("old", "wiped")
    wiped.join(folder, codes["Ana"])
    for seat in (old, wiped):
        heard = seat.study("Ana")
        assert "Not delivered" not in heard and seat.status("Ana")["queue"][0]["title"] == "Variables"
    assert "Bom trabalho!" in log_of(old).path.read_text(encoding="utf-8")
    assert "worked through" in new.study("Caio", *TO_THE_EXERCISE, "/example")
    assert new.status("Caio")["queue"][0]["title"] == "Named values"
    assert "Dona Rita" in log_of(new).path.read_text(encoding="utf-8")
    old.release = new.release
    old.study("Ana")
    assert old.status("Ana")["queue"][0]["title"] == "Named values"


def test_a_class_that_never_had_a_format_1_course_asks_an_old_seat_to_update(machine, folder, course):
    code = machine("new", "teacher").start_class(folder, "Ana", course=in_format_2(course))["Ana"]
    assert "newer version" in machine("old", "seat").escola("join", folder, code, status=2).stderr
    machine("new", "seat").join(folder, code)


def test_the_recheck_knows_variants_and_tells_of_an_earlier_pass_that_fails_fresh_inputs(
    machine, folder, course, sample
):
    teacher, old, new = machine("new", "teacher"), machine("old", "seat"), machine("new", "seat")
    codes = teacher.start_class(folder, "Ana", "Caio", course=course)
    old.join(folder, codes["Ana"])
    table = 'function ultimo(lista) { return { 1: "só", 2: 2, 4: 5 }[lista.length]; }'
    old.study("Ana", *TO_THE_EXERCISE, *solving(sample, "greeting"), "/skip", *checking(table))
    in_format_2(course)
    teacher.escola("class", "publish")
    new.join(folder, codes["Caio"])
    variant = sample.exercises["greeting"].solution.replace("!", "?")
    new.study("Caio", *TO_THE_EXERCISE, *solving(sample, "greeting"), "/practice variables", *checking(variant))
    assert [entry.fact.passed for entry in log_of(new).read()[0] if isinstance(entry.fact, f.Checked)] == [True, True]
    told = teacher.escola("class", "check", "--yes", status=1).stdout
    assert "Ana · last-item: stays a pass" in told and "Passes checked: 3. Did not hold: 1." in told
    assert teacher.students()["Ana"]["passed"] == ["greeting", "last-item"]


def test_hands_of_an_old_seat_are_right_on_a_new_teachers_screen(machine, folder):
    teacher, seat = machine("old", "teacher"), machine("old", "seat")
    codes = teacher.start_class(folder, "Ana", "Caio")
    for name, code in codes.items():
        seat.join(folder, code)
        seat.study(name, f"/teacher sou {name}")
    teacher.escola("class", "note", "Já vou", "--student", "Caio")
    teacher.students()
    teacher.release = machine("new", "teacher").release
    teacher.escola("class", "note", "Prova na sexta")
    assert "Prova na sexta" in seat.study("Ana")
    assert [row["hand"] for row in teacher.students().values()] == ["sou Ana", None]
    assert "Ana" in teacher.escola("class", "lower").stdout
    assert teacher.students()["Ana"]["hand"] is None


def test_an_old_teachers_computer_restores_and_edits_a_class_that_holds_more_than_it_knows(
    machine, folder, course, tmp_path
):
    laptop, school, seat = machine("new", "laptop"), machine("old", "school"), machine("new", "seat")
    code = laptop.start_class(folder, "Ana", "Caio", course=course)["Ana"]
    (roster := tmp_path / "roll.csv").write_text("Nº;Nome\n1;Caio\n2;Ana\n", encoding="utf-8")
    laptop.escola("class", "import", roster, "--yes")
    in_format_2(course)
    laptop.escola("class", "publish")
    laptop.escola("class", "backup", tmp_path / "backup")
    school.escola("class", "restore", tmp_path / "backup")
    school.escola("class", "edit", "Ana", "--email", "ana@example.org")
    school.escola("class", "policy", "--placement", "off")
    listed = school.escola("class", "list", "--json")
    assert len(json.loads(listed.stdout)) == 2 and listed.stderr == ""
    seat.join(folder, code)
    assert seat.status("Ana")["queue"][0]["title"] == "Named values"
    rows = [(row["name"], row["roll"], row["email"]) for row in laptop.students().values()]
    assert rows == [("Caio", 1, ""), ("Ana", 2, "ana@example.org")]
    assert not class_named(laptop.home, None).open().policy.placement


def test_a_format_1_course_with_a_help_file_reaches_old_seats_without_it(machine, folder, course):
    (course / "lessons/variables/help.toml").write_text("", encoding="utf-8")
    codes = machine("new", "teacher").start_class(folder, "Ana", course=course)
    for release, files in (("old", 0), ("new", 1)):
        machine(release, "seat").join(folder, codes["Ana"])
        assert len(list(machine(release, "seat").home.rglob("help.toml"))) == files
