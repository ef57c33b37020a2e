"""A class's exam, comments and seat rule in `--plain`, as real processes."""

import subprocess

import pytest

from escola_tui.classroom.student.link import join
from tests.support.command import ESCOLA, escola, plain, status
from tests.support.lab import Lab
from tests.support.screen import GREETING, LAST_ITEM, SUM
from tests.support.systems import needs_full_disk, with_room

pytestmark = pytest.mark.slow

CAIO = {"course": "mini-node", "student": "Caio Gonçalves"}
OPTIONS = ["--course", CAIO["course"], "--student", CAIO["student"]]


@pytest.fixture
def lab(tmp_path, home):
    lab = Lab(tmp_path)
    join(home, lab.folder, lab.student("Caio").code)
    lab.room.exams.create("Prova 1", ["last-item", "add-arguments"], 30)
    return lab


def grade(lab):
    lab.room.collect()
    return lab.room.exams.result_of("Prova 1", lab.student("Caio").key).grade


def killed_after(lines, marker):
    command = [*ESCOLA, "--plain", *OPTIONS]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        process.stdin.write("\n".join(lines) + "\n")
        process.stdin.flush()
        assert any(marker in line for line in process.stdout)
        process.kill()


def on_a_full_disk(home, stdin):
    room = next(home.rglob("tape.jsonl")).stat().st_size + 50
    return escola("--plain", *OPTIONS, stdin=stdin, **with_room(room))


def test_a_script_sits_an_exam_and_nothing_else_shows_earlier_code_meanwhile(lab, tmp_path):
    plain("/skip", "/skip", "/code", GREETING, "/end", "/check", **CAIO)
    before = status(**CAIO)
    lab.room.exams.start("Prova 1")
    lines = ["/mine", "/code", LAST_ITEM, "/end", "/check", "/next", "/code", SUM, "/end", "/run 20 22", "/check"]
    shown = plain(*lines, **CAIO).stdout
    assert "Question 2 of 2" in shown and "42" in shown and shown.count("Check: ") == 2 and "Bom dia" not in shown
    during = status(**CAIO)
    assert (during["phase"], during["exercise"], during["draft"]) == ("exam", "add-arguments", SUM)
    assert [each["status"] for each in during["exam"]["questions"]] == ["passing"] * 2 and grade(lab) == 10

    refused = escola("portfolio", tmp_path / "out", *OPTIONS)
    assert refused.returncode == 2 and "Prova 1" in refused.stderr and not (tmp_path / "out").exists()
    assert escola("export", tmp_path / "work", "--student", CAIO["student"]).returncode == 0
    exported = (tmp_path / "work").read_text(encoding="utf-8")
    assert "lista.at(-1)" in exported and "Bom dia" not in exported

    lab.room.exams.close("Prova 1")
    assert "closed the exam" in plain(**CAIO).stdout and status(**CAIO) == before


@needs_full_disk
def test_a_kill_and_a_full_disk_lose_no_answer_and_reset_no_clock(lab, home):
    lab.room.exams.start("Prova 1")
    killed_after(["/code", LAST_ITEM.rstrip(), "/end"], "Code saved")
    after_the_kill = status(**CAIO)
    assert after_the_kill["draft"] == LAST_ITEM
    done = on_a_full_disk(home, "/code\nrefused\n/end\n")
    assert done.returncode == 2 and "no space" in done.stderr and "Code saved" not in done.stdout
    plain(**CAIO)
    at_the_end = status(**CAIO)
    assert at_the_end["draft"] == LAST_ITEM and grade(lab) == 5
    assert at_the_end["exam"]["seconds_left"] <= after_the_kill["exam"]["seconds_left"]


@needs_full_disk
def test_a_comment_stands_beside_its_line_and_its_answer_survives_a_full_disk_and_a_kill(lab, home):
    plain("/skip", "/skip", "/code", GREETING, "/end", "/check", **CAIO)
    lab.room.collect()
    key = lab.student("Caio").key
    lab.room.coursework.comment(key, "greeting", 2, "Why \x1b[31mturma?")
    assert "Why" not in on_a_full_disk(home, "").stdout
    killed_after(["/reply It is us."], "goes to your teacher")
    shown = plain("/mine greeting", **CAIO).stdout
    assert '2: const quem = "turma";\n  Teacher (#1): Why turma?\n  You answered: It is us.\n3: ' in shown
    lab.room.collect()
    assert lab.room.coursework.comments(key)[0][1] == ["It is us."]


def test_under_the_seat_rule_a_scripts_lines_are_never_taken_for_the_code(lab):
    lab.room.people.require_at_seats(True)
    code = lab.student("Caio").code
    refused = escola("--plain", *OPTIONS, stdin=f"{code}\n")
    assert refused.returncode == 2 and "ESCOLA_CODE" in refused.stderr
    assert "Hello" in plain(**CAIO, env={"ESCOLA_CODE": code}).stdout
