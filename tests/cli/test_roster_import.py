import os
import subprocess

import pytest

from escola_tui.cli.main import main
from tests.support.command import ESCOLA
from tests.support.lab import Lab
from tests.support.systems import needs_terminal

pytestmark = pytest.mark.slow

UNKNOWN = "Chave;Quem;Tutor legal;Onde\n1001;Bia Paz;Eva Paz;7A\n1002;Rui Sá;Eva Sá;7B\n"


@pytest.fixture
def lab(tmp_path, monkeypatch):
    lab = Lab(tmp_path, people=[])
    monkeypatch.setenv("ESCOLA_HOME", str(lab.home))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "turma.csv").write_text(UNKNOWN, encoding="utf-8")
    return lab


def enrolled(lab):
    lab.room.collect()
    return [(student.name, student.id) for student in lab.room.students]


def test_flags_choose_the_columns_and_the_class(lab, capsys):
    command = ["class", "import", "turma.csv", "--yes"]
    assert main(command) == 2
    assert "B “Quem”: Bia Paz; Rui Sá" in capsys.readouterr().err
    command += ["--name-column", "quem", "--id-column", "A", "--class-column", "4"]
    assert main(command) == 2
    assert "7A (1); 7B (1)" in capsys.readouterr().err and not enrolled(lab)
    assert main([*command, "--only-class", "7º b"]) == 0
    assert "Columns ignored: C “Tutor legal”" in capsys.readouterr().out
    assert enrolled(lab) == [("Rui Sá", "1002")]


@needs_terminal
@pytest.mark.parametrize(
    ("answers", "status", "students"),
    [
        ("\nZ\nB\nA\n\n\n\nD\n2\ny\n", 0, [("Rui Sá", "1002")]),
        ("\nC\n\n\n\n\n\nc\n\nB\n\n\n\n\n\ny\n", 0, [("Bia Paz", ""), ("Rui Sá", "")]),
        ("\n\x04", 2, []),
    ],
)
def test_a_terminal_asks_for_the_columns_and_the_class(lab, answers, status, students):
    ours, theirs = os.openpty()
    os.write(ours, answers.encode())
    done = subprocess.run(
        [*ESCOLA, "class", "import", "turma.csv"], stdin=theirs, stdout=theirs, check=False, timeout=120
    )
    for end in (ours, theirs):
        os.close(end)
    assert (done.returncode, enrolled(lab)) == (status, students)
