import csv
import io
import unicodedata
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from escola_tui.base.errors import EscolaError
from escola_tui.base.translator import LOCALES, Translator
from escola_tui.classroom.roster.choices import Choices
from escola_tui.classroom.roster.reader import parse_roster, read_roster

ROSTERS = Path(__file__).parents[2] / "data" / "rosters"
THREE = [
    ("João da Conceição", "00123", "joao@example.org"),
    ("Ana Luísa D'Ávila", "00456", "ana@example.org"),
    ("Caio Gonçalves", "00789", "caio@example.org"),
]


def people(data, **choices):
    roster = parse_roster(data.encode() if isinstance(data, str) else data, Path("turma.csv"), Choices(**choices))
    return [(person.name, person.id, person.email) for person in roster.people]


def refusal(data):
    with pytest.raises(EscolaError) as caught:
        people(data)
    assert caught.value.sentence(Translator("pt-BR"))
    return caught.value.sentence(Translator("en"))


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("file", "has_id", "has_email"),
    [
        ("canvas.csv", True, False),
        ("classroom.csv", False, True),
        ("excel-br.csv", True, True),
        ("moodle-pt.csv", True, True),
        ("moodle.csv", True, True),
        ("names-only.txt", False, False),
    ],
)
def test_each_sample_holds_exactly_its_three_students(file, has_id, has_email):
    found = [(person.name, person.id, person.email) for person in read_roster(ROSTERS / file).people]
    assert found == [(name, number * has_id, email * has_email) for name, number, email in THREE]


WORDS = st.sampled_from(["João", "Ana", "D'Ávila", "Gonçalves", "de Sá", "Müller-Neto", "O'Neil", "LÚCIA", "Raí"])
LAYOUTS = {
    ("Nome do Aluno",): lambda given, family: [f"{given} {family}"],
    ("Student",): lambda given, family: [f"{family}, {given}"],
    ("Nome", "Sobrenome"): lambda given, family: [given, family],
    ("Last name", "First name"): lambda given, family: [family, given],
}


@given(
    names=st.lists(st.tuples(WORDS, WORDS).filter(lambda pair: pair[0] != pair[1]), min_size=1, max_size=5),
    layout=st.sampled_from(list(LAYOUTS)),
    separator=st.sampled_from(",;\t"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "NFD"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    case=st.sampled_from([str, str.upper, str.lower]),
    extras=st.sets(st.sampled_from(["sep", "title", "blank", "id", "email", "quoted", "turned", "total"])),
)
def test_a_roster_reads_the_same_however_it_is_saved(names, layout, separator, encoding, ending, case, extras):
    expected = [
        (f"{given} {family}", f"00{n}7" * ("id" in extras), f"a{n}@example.org" * ("email" in extras))
        for n, (given, family) in enumerate(names)
    ]
    header = [*layout, *["Matrícula"] * ("id" in extras), *["E-mail"] * ("email" in extras)]
    rows = [[*LAYOUTS[layout](*name), *filter(None, rest[1:])] for name, rest in zip(names, expected, strict=True)]
    table = [row[::-1] if "turned" in extras else row for row in ([case(cell) for cell in header], *rows)]
    table = [["Turma 1º A, manhã; sala 3"]] * ("title" in extras) + table + [["Total: 5"]] * ("total" in extras)
    if "blank" in extras:
        table = [row for filled in table for row in (filled, [""] * len(header))]
    file = io.StringIO(newline="")
    file.write(f"sep={separator}{ending}" * ("sep" in extras))
    quoting = csv.QUOTE_ALL if "quoted" in extras else csv.QUOTE_MINIMAL
    csv.writer(file, delimiter=separator, lineterminator=ending, quoting=quoting).writerows(table)
    text = file.getvalue()
    assert people(unicodedata.normalize("NFD", text) if encoding == "NFD" else text.encode(encoding)) == expected


@given(st.data())
def test_any_file_gives_students_or_a_sentence(data):
    sample = data.draw(st.sampled_from([*(f.read_bytes() for f in sorted(ROSTERS.glob("*.csv"))), b"", XLSX]))
    cut = data.draw(st.integers(0, len(sample)))
    noise = data.draw(st.binary(max_size=30) | st.text('",;\t\n\r\0=@ 1aã{}', max_size=12).map(str.encode))
    try:
        found = people(sample[:cut] + noise + sample[cut + data.draw(st.integers(0, 40)) :])
    except EscolaError as error:
        assert all(error.sentence(Translator(locale)) for locale in LOCALES)
    else:
        assert found and all(name and "\x1b" not in name and "\n" not in name for name, _, _ in found)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Silva, Ana\nda Costa, Rui\nBia Lima\n", ["Ana Silva", "Rui da Costa", "Bia Lima"]),
        ("Nome\nSilva, Ana\nKing, Jr., Martin\nRui Sá, Jr.\n", ["Ana Silva", "Martin King Jr.", "Rui Sá, Jr."]),
        ("Turma 1º A\n\nAna Silva\nRui Sá\n\nTotal: 2\n", ["Ana Silva", "Rui Sá"]),
        ("Alunos\n1. Ana Silva\n2) Rui Sá\n", ["Ana Silva", "Rui Sá"]),
        ("- Ana Silva\n- Rui Sá\n", ["Ana Silva", "Rui Sá"]),
        ("Aluno 1\nAluno 2\n", ["Aluno 1", "Aluno 2"]),
        ("Student 001\nStudent 002\n", ["Student 001", "Student 002"]),
        ("Ana Silva\nAna Silva\n", ["Ana Silva", "Ana Silva"]),
        ("Ana Silva;;\nRui Sá;;\n", ["Ana Silva", "Rui Sá"]),
        ("```csv\nLista 1,Student,ID\n10,Points Possible,\n,Ana Silva,9\n```\n", ["Ana Silva"]),
        ("Grupo A\nAna Silva\n\nGrupo B\nRui Sá\n", ["Ana Silva", "Rui Sá"]),
        ("Obs;Nome\nAtenção: nova;Ana Silva\nTotal;1\n", ["Ana Silva"]),
        ("Governo do Estado\nProfessora;Eva Lima;2030\nNº;Nome;RA\n1;Ana Silva;77\n", ["Ana Silva"]),
        ("Ana Silva", ["Ana Silva"]),
        ("Nome;Apelido\nAna Silva;Aninha\n", ["Ana Silva"]),
        ("Nome;Nome social\nCarlos Sá;Carla Sá\nRui Sá;\n", ["Carla Sá", "Rui Sá"]),
        ("Nome da mãe;Nome do(a) aluno(a)\nEva Sá;Rui Sá\n", ["Rui Sá"]),
        ("Nome completo;Nome;Sobrenome\nRui de Sá;Rui;Sá\n", ["Rui de Sá"]),
        ("Nome;Turma\nRui Sá;A\nNome;Turma\nAna Sá;A\n", ["Rui Sá", "Ana Sá"]),
        ('Nome;Obs\nRui Sá;"falta\nmuito"\nAna Sá;\n', ["Rui Sá", "Ana Sá"]),
        ("Nome\nJoÃ£o SÃ¡\nJOÃO SÁ\n", ["João Sá", "JOÃO SÁ"]),
        ("Nome\n  Rui \u00a0 \x1b[31mSá\u200b \n[/b] 李明\n", ["Rui Sá", "[/b] 李明"]),
        ('Nome\n"=SUM(A1,B1)"\n+Ana\n-2+3\n@Rui\n', ["=SUM(A1,B1)", "+Ana", "-2+3", "@Rui"]),
        ("=1+1\nAna Sá\n@SUM(A1)\n", ["=1+1", "Ana Sá", "@SUM(A1)"]),
        ("Nome\nÁlvaro Ícaro\n".encode() + "João Sá\n".encode("cp1252"), ["Álvaro Ícaro", "João Sá"]),
        ("Nome\nAna Sá\n".encode() + "João Sá\n".encode("cp1252"), ["Ana Sá", "João Sá"]),
    ],
)
def test_names_are_read_as_their_teacher_meant_them(text, expected):
    assert [name for name, _, _ in people(text)] == expected


@pytest.mark.parametrize(
    "text",
    [
        "007;Rui Sá;rui@example.org\n",
        "Turma B\n1,Rui Sá,007,rui@example.org\n",
        'Nº;RA;Aluno;Email\n1;="007";Rui Sá;rui@example.org\n1;007;Rui Sá;rui@example.org\n',
        "Name, Student ID, Email\nRui Sá, '007, mailto:rui@example.org, moved from class B\n",
        "Nome;RA;E-mail\nRui Sá;007,0;rui@example.org\n",
        "Rui Sá\t007\trui@example.org\n",
    ],
)
def test_ids_and_emails_are_found_with_or_without_a_header(text):
    assert people(text) == [("Rui Sá", "007", "rui@example.org")]


def test_a_roll_number_is_no_id_and_a_mailing_list_has_emails():
    assert people("Nº;Nome;E-mail\n01;Ana Sá;-\n02;Rui Sá;não tem\n") == [("Ana Sá", "", ""), ("Rui Sá", "", "")]
    assert people("Rui Sá <rui@example.org>\nAna Sá\n") == [("Rui Sá", "", "rui@example.org"), ("Ana Sá", "", "")]


@pytest.mark.parametrize(
    ("text", "row", "cause"),
    [
        ("Nome;Matrícula\nAna Sá;1\n\nRui Sá;1\n", 4, "already in row 2"),
        ("Nome;E-mail\nAna Sá;a@example.org\nRui Sá;A@example.org\n", 3, "already in row 2"),
        ("sep=;\nNome;Matrícula\n;123\n", 3, "name is missing"),
        ("Nome;Matrícula\nAna Sá;2,02403E+11\n", 2, "rounded"),
        ("Nome;Matrícula\n123;Ana Sá\n", 2, "columns are swapped"),
        ("Nome,Matrícula\nSá, Ana,123\n", 2, "needs quotes"),
        ("Nome,Matrícula,Turma\nSá, Ana,123\nRui Sá,124,A\n", 2, "needs quotes"),
        ("Nome,E-mail\nAna Sá,ana.example.org\n", 2, "not an email"),
        ('Nome,Matrícula\n"Ana Sá,1\nRui Sá,2\n', 2, "does not close"),
        ('Ana Sá\n"Rui Sá\nBia Sá\n', 2, "does not close"),
        ("Nome\nAna Sá\n#REF!\n", 3, "is not one"),
        ("Ana Sá;001\nNome;Matrícula\nRui Sá;002\n", 1, "above the headers"),
        ("Nome\nJo\ufffdo\n", 2, "accents"),
        ("Ana,Silva\nRui,Sá\n", 1, "row of headers"),
        ("Ana Sá, Rui Sá, Bia Sá\n", 1, "so many commas"),
        ("Matrícula;Sobrenome\n1;Sá\n", 1, "Give it the header"),
        ("Nome;Name\nAna;Rui\n", 1, "claim to be the same"),
        (f"Nome\n{'a' * 121}\n", 2, "120 characters"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_row_and_cause(text, row, cause):
    sentence = refusal(text)
    assert sentence.startswith(f"turma.csv:{row}: ") and cause in sentence


@pytest.mark.parametrize(
    "data", [b"%PDF-1.7", b"\xd0\xcf\x11\xe0\xa1", b"PK\x03\x04 cut", b"<html><td>Ana", b"ab\0\1cd"]
)
def test_another_kind_of_file_is_refused(data):
    assert "save it as CSV or xlsx" in refusal(data)


@pytest.mark.parametrize("text", ["", "\n;;\n", "Nome;E-mail\n"])
def test_a_roster_of_nobody_is_refused(text):
    assert "no student" in refusal(text)


XLSX = saved(workbook(Turma=[["Nome", "Matrícula"], ["Ana Sá", 7]]))


def test_a_workbook_is_read_as_it_is_shown():
    rows = [["Turma A"], [], [None, "Matrícula", "Nome"], [None, 123, "Ana Sá"], [None, "045", "Rui Sá"]]
    book = workbook(Avisos=[["Prova na sexta"]], Turma=[*rows, [None, 202400001234.0, "Bia Sá"]])
    book["Turma"]["B4"].number_format = "00000"
    assert people(saved(book)) == [("Ana Sá", "00123", ""), ("Rui Sá", "045", ""), ("Bia Sá", "202400001234", "")]


def test_of_two_classes_in_a_workbook_one_must_be_chosen():
    data = saved(workbook(Manhã=[["Nome"], ["Ana Sá"]], Tarde=[["Nome"], ["Rui Sá"]]))
    assert "--sheet" in refusal(data) and "Manhã; Tarde" in refusal(data)
    assert people(data, sheet="manha") == [("Ana Sá", "", "")]


def test_a_workbook_that_unzips_to_too_much_is_refused():
    with zipfile.ZipFile(file := io.BytesIO(XLSX), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/media/blank", bytes(51 * 1024 * 1024))
    assert "over the limit" in refusal(file.getvalue())


def test_choosing_a_class_finds_the_sheet_of_that_name():
    data = saved(workbook(**{"1A": [["Nome"], ["Ana Sá"]], "1B": [["Nome"], ["Rui Sá"]]}))
    assert people(data, classes=["1º ano B"]) == [("Rui Sá", "", "")]


@pytest.mark.parametrize("blank", [";;\r\n", "\n", '"","",""\n'])
def test_blank_rows_count_against_no_limit_and_keep_their_numbers(blank):
    text = f'Nome;RA;Obs\nAna Sá;101;"falta\n\nmuito"\n{blank * 60_000}Rui Sá;102;\n{blank * 60_000}'
    assert [person.row for person in parse_roster(text.encode(), Path()).people] == [2, 60_003]


def test_a_limit_that_is_passed_is_named():
    assert "turma.csv:2: this line has more than 100000 characters" in refusal("Nome\n" + "a" * 200_000)
    assert "more than 10000 rows" in refusal("Nome\n" + "Ana\n" * 10_001)
    many = ";".join(f"c{n}" for n in range(600))
    assert "more than 500 columns" in refusal(f"{many};Nome\n{many};Ana Sá\n")
    assert people(f"Nome;{many}\nAna Sá;{many}\n") == [("Ana Sá", "", "")]


@pytest.mark.parametrize("name", ["João Conceição", "José Lima", "Vitória Araújo", "JOÃO GONÇALVES", "Antônio Dias"])
def test_names_saved_for_ms_dos_are_refused_and_not_enrolled_garbled(name):
    assert "CSV UTF-8" in refusal(f"Nome\n{name}\n".encode("cp850"))
