"""A term from the command line. The students are invented."""

import json

import pytest

from escola_tui.base.translator import LOCALES
from escola_tui.cli.main import main
from tests.support.command import SAMPLE_COURSE
from tests.support.lab import draft, passing

pytestmark = pytest.mark.slow


@pytest.fixture
def run(capsys):
    def run(*arguments, status=0):
        found = main(["class", *map(str, arguments)])
        printed = capsys.readouterr()
        assert found == status, printed.err
        return printed.err if status else printed.out

    return run


@pytest.mark.parametrize("locale", LOCALES)
def test_a_term_with_an_exam_is_closed_with_grades(lab, run, tmp_path, locale, sample):
    def say(*arguments):
        return run(*arguments, "--lang", locale)

    ana, caio = lab.sit("Ana"), lab.sit("Caio")
    ana.send(*passing("greeting"), *passing("last-item"))
    caio.send(*passing("greeting"), draft("let a;\nlet b;"))
    say("pace", "arrays")
    say("assign", "variables..arrays", "--due", "2999-01-01")
    assert json.loads(say("assignments", "--json"))[0]["done"] == ["Ana Luísa D'Ávila"]
    assert " 3 " in say("assignments") and "Arrays" in say("pace")
    assert "let b;" in say("comment", "Caio", "greeting", "--line", "2", "Sobrou?")
    assert "Sobrou?" in say("comments") and "2 │ let b;" in say("code", "Caio", "greeting")
    (tmp_path / "dobro.js").write_bytes("// é o dobro\r\nfunction dobro(n) {\r\n  return 2 * n;\r\n}".encode("cp1252"))
    say("exercise", "add", "Dobro", "--statement", "Dobre.", "--solution", "dobro.js", "--input", "1", "--input", "4")
    say("exercise", "edit", "dobro", "--input", "1", "--input", "4", "--input=-3", "--input", "7")
    assert "é o dobro" in say("exercise", "show", "Dobro") and "own-dobro" in say("exercise", "list")
    say("term", "B1", "--lessons", "variables..arrays", "--weights", "60:40")
    say("exam", "create", "P1", "--exercise", "last-item", "--exercise", "Dobro", "--minutes", "20", "--term", "B1")
    assert "Dobre." in say("exam", "show", "P1") and "P1" in say("exam", "list") and "60" in say("terms")
    say("exam", "start", "P1")
    say("exam", "extra", "P1", "Caio", "--minutes", "10")
    ana.answer(last_item=sample.task("last-item", "en").solution, own_dobro="function dobro(n) { return n * 2; }")
    caio.answer(own_dobro="function dobro(n) { return Math.abs(n) * 2; }")
    assert "30 min" in say("exam", "status", "P1")
    say("exam", "close", "P1")
    rows = json.loads(say("exam", "results", "P1", "--json"))
    assert [(row["id"], row["grade"]) for row in rows] == [("00456", 10), ("00789", 3.75), ("00123", None)]
    assert "Math.abs" in say("exam", "results", "P1", "--student", "Caio")
    say("override", "Caio", "5,0", "--exam", "P1", "--reason", "Revisão")
    assert "Revisão" in say("exam", "results", "P1")
    assert [row["grade"] for row in json.loads(say("grades", "--term", "B1", "--json"))] == [10, 5, None]
    assert "João" in say("exam", "make-up", "P1")


def test_one_action_goes_to_several_classes_and_one_that_fails_is_named(lab, run):
    run("init", "b", "--name", "1º B", "--course", SAMPLE_COURSE)
    run("pace", "arrays", "--every-class")
    run("term", "B1", "--lessons", "1..2", "--class", "1B", "--class", "primeiro ano omega")
    run("exam", "--class", "1B", "create", "P1", "--exercise", "greeting", "last-item", "--minutes", "5")
    arguments = "exam", "create", "P1", "--exercise", "greeting", "--minutes", "5", "--every-class"
    assert "Not done in “1º B”: There is already an exam" in run(*arguments, status=2)
    lab.room.collect()
    assert (lab.room.coursework.pace, len(lab.room.terms.all()), len(lab.room.exams.all())) == ("arrays", 1, 1)
    assert "1º B" in run("transfer", "Caio", "--to", "1b", "--class", "Primeiro Ano Ômega")
    assert "went to 1º B" in run("left", "--class", "Primeiro Ano Ômega")


def test_people_leave_come_back_and_get_their_pin_reset(lab, run):
    run("left", "Caio")
    assert len(json.loads(run("list", "--json"))) == 2 and "class back" in run("add", "Caio Gonçalves", status=2)
    (lab.root / "lista.csv").write_text("Nome\nCaio Gonçalves\n", encoding="utf-8")
    assert "marked as having left" in run("import", "lista.csv", "--yes")
    run("back", "Caio")
    run("edit", "Caio", "--roll", "1")
    assert json.loads(run("list", "--json"))[0]["name"] == "Caio Gonçalves"
    assert "takes their PIN" in run("require-pin", "on") == run("require-pin")
    run("reset-pin", "Caio")
    assert [one.kind for one in lab.sit("Caio").link.sync().directives] == ["mark_left", "set_seat_rule", "reset_pin"]


EXAM = ("exam", "create", "P", "--exercise", "greeting", "--minutes")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("pace", "arays"), "Did you mean “arrays”"),
        (("assign",), "Say what to assign"),
        (("assign", "argv..variables"), "is taught after"),
        (("assign", "argv", "--start", "2030-02-02", "--due", "2030-02-01"), "comes before the start"),
        (("withdraw", "1"), "no assignment"),
        (("term", "B1"), "give its lessons"),
        (("term", "B1", "--lessons", "1.."), "lacks an end"),
        (("term", "B1", "--lessons", "1..2", "--scale", "nan"), "does not do as a scale"),
        (("term", "B1", "--lessons", "1..2", "--late", "0.5"), "does not do as a percentage"),
        (("term", "B1", "--lessons", "1..2", "--weights", "0:0"), "above zero"),
        (("term", "B1", "--lessons", "1..2", "--exam", "P9"), "no exam “P9”"),
        ((*EXAM, "0"), "does not do as minutes"),
        ((*EXAM, "9", "--points", "1", "2"), "single weight"),
        ((*EXAM, "9", "--exercise", "greeting"), "given twice"),
        (("exam", "start", "P"), "no exam “P”"),
        (("comment", "Ana", "greeting", "--line", "0", "Oi"), "whole number from 1"),
        (("override", "Ana", "7"), "either --term or --exam"),
        (("back", "Ana"), "has not left"),
        (("transfer", "Ana", "--to", "Primeiro Ano Ômega"), "already in"),
        (("exercise", "remove", "greeting"), "belongs to the course"),
    ],
)
def test_bad_input_is_refused_with_its_cause_and_changes_nothing(lab, run, arguments, cause):
    assert cause in run(*arguments, status=2)
    lab.room.collect()
    assert not lab.room.plan and not lab.room.sent


def test_an_empty_count_of_visible_cases_is_refused(lab, run, tmp_path):
    (tmp_path / "one.js").write_text("console.log(1);")
    form = ("One", "--statement", "Print it.", "--solution", "one.js")
    assert "number" in run("exercise", "add", *form, "--visible", "", "--lang", "en", status=2)
    assert json.loads(run("exercise", "list", "--json")) == []
