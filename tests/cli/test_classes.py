"""The class commands. Most run in this process, as starting one takes far longer than any of them."""

import json
import os
import subprocess
import sys

import pytest

from escola_tui.base.translator import LOCALES
from escola_tui.classroom.student.link import link_of
from escola_tui.cli.main import main
from escola_tui.school.stored import facts as f
from escola_tui.storage.profiles import profile_named
from tests.support.command import ESCOLA, ROOT, SAMPLE_COURSE, escola
from tests.support.lab import Lab, passing
from tests.support.systems import needs_terminal

pytestmark = pytest.mark.slow

ROSTER = ROOT / "tests" / "data" / "rosters" / "excel-br.csv"


@pytest.fixture
def run(capsys):
    def run(*arguments, status=0):
        assert main([str(argument) for argument in arguments]) == status
        return capsys.readouterr()

    return run


def test_a_class_goes_from_its_roster_to_its_report(tmp_path, run, sample):
    folder, seat = tmp_path / "pasta ç", {"ESCOLA_HOME": str(tmp_path / "seat"), "LANG": "C"}
    run("class", "init", folder, "--name", "1º A", "--course", SAMPLE_COURSE)
    assert "João da Conceição" in run("class", "import", ROSTER).out
    assert json.loads(run("class", "list", "--json").out) == []
    for _ in range(2):
        run("class", "import", ROSTER, "--yes")
    ana, *others = json.loads(run("class", "list", "--json").out)
    assert (ana["id"], ana["email"], ana["lesson"], ana["passed"], len(others)) == (
        "00456",
        "ana@example.org",
        None,
        [],
        2,
    )
    joined = escola("join", folder, ana["code"].lower(), "--student", "Ana", env=seat)
    assert joined.returncode == 0 and "Your teacher can read" in joined.stdout
    run("class", "note", "Bom trabalho!", "--student", "00456")
    lines = f"/skip\n/skip\n/code\n{sample.exercises['greeting'].solution}/end\n/check\n/teacher socorro\n"
    assert (
        "Bom trabalho!" in escola("--plain", "--course", "mini-node", "--student", "Ana", stdin=lines, env=seat).stdout
    )
    ana = json.loads(run("class", "list", "--json").out)[0]
    assert (ana["passed"], ana["lesson"], ana["hand"]) == (["greeting"], "arrays", "socorro")
    run("class", "report", "--csv", tmp_path / "a.csv", "--xlsx", tmp_path / "a.xlsx", "--moodle", tmp_path / "m.csv")
    assert "Ana Luísa D'Ávila;00456" in (tmp_path / "a.csv").read_text(encoding="utf-8")
    assert "Did not hold: 0" in run("class", "check", "--yes").out


@pytest.mark.parametrize("locale", LOCALES)
def test_directives_and_policy_reach_the_student(lab, run, locale):
    ana = lab.sit("Ana")
    for arguments in (
        ["assign", "argv", "--due", "2031-03-04"],
        ["excuse", "greeting", "--student", "luisa"],
        ["note", "Só para o Caio", "--student", "caio@example.org"],
        ["ai", "off", "--class", "primeiro ano omega"],
        ["policy", "--provider", "openai", "--base-url", "http://127.0.0.1:9/v1", "--daily-cap", "500"],
        ["policy", "--placement", "off"],
        ["publish"],
    ):
        assert run("class", *arguments, "--lang", locale).out
    assert [directive.kind for directive in ana.link.sync().directives] == ["assign", "excuse", "switch_ai"]
    policy = ana.link.policy
    assert (policy.connection.base_url, policy.daily_cap, policy.placement) == ("http://127.0.0.1:9/v1", 500, False)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("class assign arays", "Did you mean “arrays”"),
        ("class assign 9", "Its lessons are: variables, arrays, argv"),
        ("class assign argv --due 03/04/2031", "2030-03-31"),
        ("class excuse greeting --student Zé", "nobody called"),
        ("class policy --daily-cap 1.5", "whole number"),
        ("class policy --model m", "--provider"),
        ("class publish python", "create another class"),
        ("class report", "--csv"),
        ("class report --csv .", "is a folder"),
        ("class backup FOLDER/key", "everyone can read"),
        ("class codes --html FOLDER/codes.html", "everyone can read"),
        ("class delete Ana", "--yes"),
        ("class edit Ana --id 00789", "already belongs to Caio"),
        ("class add Bia --email bia", "not an email"),
        ("class import nowhere.csv", "does not exist"),
        ("class list --class B", "no class “B”"),
        ("class passphrase", "ESCOLA_NEW_PASSPHRASE"),
        ("class move nowhere", "does not exist"),
        ("join FOLDER AAAA BBBB CCCC DDDD", "belongs to nobody"),
        ("export file --student Nobody", "no student called"),
        ("import FOLDER", "Could not use"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(lab, run, arguments, cause):
    before = sorted(lab.folder.rglob("*"))
    said = run(*(word.replace("FOLDER", str(lab.folder)) for word in arguments.split()), status=2).err
    assert cause in said or (sys.platform == "win32" and "permission" in said)
    assert sorted(lab.folder.rglob("*")) == before


@pytest.mark.parametrize("lesson", ["variables", "VARIAVEIS", "Variables", "1"])
def test_a_lesson_is_assigned_by_its_id_title_or_number(lab, run, lesson):
    ana = lab.sit("Ana")
    run("class", "assign", lesson, "--due", "04/03/31", "--lang", "pt-BR")
    assert [(sent.lesson, str(sent.due)) for sent in ana.link.sync().directives] == [("variables", "2031-03-04")]


def test_the_list_names_skipped_files_and_a_folder_that_is_away(lab, run):
    lab.sit("Caio").send(f.HandRaised(text="socorro"))
    (lab.folder / "foto.jpg").write_bytes(b"\xff\xd8\xff")
    said = run("class", "list")
    assert "foto.jpg: not Escola's" in said.err and said.out.splitlines()[1].endswith("socorro")
    lab.folder.rename("away")
    said = run("class", "list")
    assert "cannot be reached" in said.err and "socorro" in said.out
    assert "not delivered yet" in run("class", "note", "Olá").out


def test_the_roster_is_kept_up_by_hand(lab, run, tmp_path):
    old = lab.student("Ana").code
    assert old in run("class", "codes").out
    assert "Bia Nova (007)" in run("class", "add", "Bia Nova", "--id", "007").out
    run("class", "edit", "007", "--name", "Beatriz Nova")
    assert old not in run("class", "replace-code", "Ana").out
    run("class", "codes", "--html", "codes.html")
    page = (tmp_path / "codes.html").read_text(encoding="utf-8")
    assert "Beatriz Nova (007)" in page and page.count("<section>") == 4 and old not in page


def test_a_students_data_is_exported_and_deleted(lab, run):
    lab.sit("Ana").send(*passing("greeting"))
    assert "recorded as passed" in run("class", "check", "--yes", status=1).out
    run("class", "export", "Ana", "ana.escola")
    run("class", "delete", "Ana", "--yes")
    assert "Ana" not in run("class", "list").out
    assert "3 new records" in run("import", "ana.escola", "--student", "Ana").out
    run("export", "again.escola", "--student", "ana")
    assert "already had" in run("import", "again.escola").out


def test_code_that_the_kernel_cannot_confine_is_not_run_unasked(lab, run, monkeypatch):
    monkeypatch.setattr("escola_tui.runner.process.sandbox.confinement", lambda: "interpreter")
    assert "cannot confine" in run("class", "check", status=2).err


def test_a_passphrase_guards_the_class_and_its_backup(lab, run, monkeypatch, tmp_path):
    monkeypatch.setenv("ESCOLA_NEW_PASSPHRASE", "pão")
    run("class", "passphrase")
    assert "ESCOLA_PASSPHRASE" in run("class", "list", status=2).err
    monkeypatch.setenv("ESCOLA_PASSPHRASE", "pão")
    run("class", "backup", "backup")
    monkeypatch.setenv("ESCOLA_HOME", str(tmp_path / "new computer"))
    assert "Students: 3" in run("class", "restore", "backup").out


def test_a_student_can_leave(lab, run):
    run("join", lab.folder, lab.student("Ana").code, "--student", "Ana")
    run("join", "--leave", "--student", "Ana")
    assert link_of(profile_named(lab.home, "Ana")) is None


@needs_terminal
@pytest.mark.parametrize(("answer", "students"), [(b"n\n", 3), (b"sim\n", 4)])
def test_at_a_terminal_an_import_asks_first(lab, tmp_path, answer, students):
    (tmp_path / "more.txt").write_text("Bia Nova\n", encoding="utf-8")
    ours, theirs = os.openpty()
    os.write(ours, answer)
    subprocess.run([*ESCOLA, "class", "import", "more.txt"], stdin=theirs, stdout=theirs, check=True, timeout=300)
    for end in (ours, theirs):
        os.close(end)
    lab.room.collect()
    assert len(lab.room.students) == students


@pytest.mark.parametrize(
    "arguments",
    [
        ["class", "add", "Bia", "--class", "Primeiro Ano Ômega", "--class", "1B"],
        ["class", "--class", "1B", "add", "Bia", "--class", "Primeiro Ano Ômega"],
        ["class", "--class", "1B", "--class", "Primeiro Ano Ômega", "add", "Bia"],
    ],
)
def test_an_action_for_one_class_refuses_a_second_and_not_the_same_one_twice(lab, run, arguments):
    run("class", "init", "b", "--name", "1º B", "--course", SAMPLE_COURSE)
    assert "more than one class" in run(*arguments, status=2).err
    lab.room.collect()
    assert len(lab.room.students) == 3
    run(*("primeiro ano omega" if argument == "1B" else argument for argument in arguments))


def test_moodle_grades_are_scaled_to_the_items_maximum(lab, run, tmp_path):
    lab.sit("Ana").send(*passing("greeting"))
    for options, grade, maximum in (([], "33", 100), (["--moodle-max", "10"], "3.3", 10)):
        assert f"out of {maximum}" in run("class", "report", "--moodle", "notas.csv", *options).out
        assert (tmp_path / "notas.csv").read_text(encoding="utf-8").splitlines()[1].endswith(f",{grade}")
    assert "maximum grade" in run("class", "report", "--moodle", "notas.csv", "--moodle-max", "0", status=2).err


def test_the_schools_contact_reaches_those_who_join_later_and_can_be_taken_back(lab, run):
    run("class", "contact", "Dona Rita")
    run("class", "contact", "Dona Rita, sala 3")
    run("class", "add", "Bia")
    lab.room.collect()
    bia = lab.sit("Bia")
    bia.obey()
    assert bia.state.help_contact == "Dona Rita, sala 3"
    run("class", "contact", "off")
    bia.obey()
    assert bia.state.help_contact == ""


def test_joining_another_class_unattended_mixes_no_work_unless_told_to(lab, run, tmp_path, monkeypatch):
    lab.sit("Ana", "lab").send(*passing("greeting"))
    second = Lab(tmp_path / "second")
    monkeypatch.setenv("ESCOLA_HOME", str(tmp_path / "seat-lab"))
    assert "--bring-work" in run("join", second.folder, second.student("Ana").code).err
    assert second.summary("Ana").passed == []
    assert "(2)" not in run("join", second.folder, second.student("Ana").code, "--bring-work").out
    assert second.summary("Ana").passed == ["greeting"]
