import csv
import io

import openpyxl
import pytest

from escola_tui.base.errors import BadInput
from escola_tui.base.translator import Translator
from escola_tui.classroom.reports.spreadsheets import grid_csv, grid_xlsx, moodle_csv
from escola_tui.classroom.roster.enrolment import Person
from escola_tui.classroom.roster.slips import slips_html
from escola_tui.school.stored import facts as f
from tests.support.lab import Lab, checked, passing

PT = Translator("pt-BR")
FORMULAS = ["+Ana", "-2+3", "=1+1", "@SUM(A1)"]


def report(lab, kind, **options):
    lab.room.collect()
    return kind(lab.room.course, lab.room.summaries(), PT, **options)


def rows(data, delimiter=";"):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=delimiter))


@pytest.fixture
def studied(lab):
    lab.sit("Ana").send(f.PlacementEnded(placed=("variables",)), *passing("last-item", how="helped"))
    lab.sit("Caio").send(*passing("greeting"), checked("last-item"))
    lab.room.coursework.excuse("add-arguments", [lab.student("Caio").key])
    return lab


def test_the_csv_is_as_excel_in_brazil_expects_it(studied):
    data = report(studied, grid_csv)
    assert data.startswith("\ufeffNome;Matrícula;".encode()) and data.count(b"\r\n") == 4
    assert [[*row[:2], row[5], *row[-3:]] for row in rows(data)[1:]] == [
        ["Ana Luísa D'Ávila", "00456", "67", "nivelamento", "com ajuda", ""],
        ["Caio Gonçalves", "00789", "50", "sem ajuda", "tentando", "dispensado"],
        ["João da Conceição", "00123", "", "", "", ""],
    ]


def test_the_workbook_keeps_ids_as_text_and_grades_as_numbers(studied):
    book = openpyxl.load_workbook(io.BytesIO(report(studied, grid_xlsx)))
    assert [book["Exercícios"][cell].value for cell in ("B2", "F2", "I1")] == ["00456", 67, "greeting"]
    assert [cell.value for cell in book["Lições"][2]] == ["Ana Luísa D'Ávila", "nivelamento", None, None]


def test_the_moodle_file_has_only_users_that_moodle_can_know(studied):
    studied.room.people.enrol([Person("Sem Email", "00999")])
    by_email = report(studied, moodle_csv, key="email")
    assert [(row[0], row[2]) for row in rows(by_email.data, ",")] == [
        ("Endereço de email", "Node em três passos"),
        *[("ana@example.org", "67"), ("caio@example.org", "50"), ("joao@example.org", "")],
    ]
    assert [student.name for student in by_email.left_out] == ["Sem Email"]
    assert report(studied, moodle_csv).key == "id"


def test_names_and_messages_never_become_formulas_or_markup(tmp_path):
    lab = Lab(tmp_path, people=[Person(name) for name in [*FORMULAS, "<b>Zé\uffff"]])
    lab.sit("=1+1").send(f.HandRaised(text="\t=cmd|' /C calc'!A0,=2;@3"))
    for delimiter in ";,":
        assert not any(cell.startswith(tuple("=+-@")) for row in rows(report(lab, grid_csv), delimiter) for cell in row)
    for sheet in openpyxl.load_workbook(io.BytesIO(report(lab, grid_xlsx))):
        assert set(FORMULAS) < {cell.value for cell in sheet["A"]}
        assert not any(cell.data_type == "f" for row in sheet for cell in row)
    assert "<b>Zé" not in slips_html("A", lab.folder, [lab.student("<b>Zé\uffff")], PT).replace("<b>&lt;", "")
    with pytest.raises(BadInput, match="moodle_needs_ids"):
        report(lab, moodle_csv)
