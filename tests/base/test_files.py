"""Files that can't be used: a wrong path, or one that an antivirus, a sync program or Excel has open."""

import threading

import pytest

from escola_tui.base import files
from escola_tui.base.errors import DiskFault
from escola_tui.base.translator import Translator
from tests.support.systems import windows_lacks, windows_only


@pytest.fixture
def grid(tmp_path):
    (folder := tmp_path / "reports").mkdir()
    (path := folder / "grid.xlsx").write_bytes(b"old")
    return path


def test_a_file_that_is_open_for_a_moment_is_replaced(grid):
    with grid.open("rb") as scanner:
        threading.Timer(0.05, scanner.close).start()
        files.write_atomically(grid, b"new")
    assert grid.read_bytes() == b"new"


@windows_only
def test_a_file_that_stays_open_is_kept_and_the_sentence_says_to_close_it(grid):
    with grid.open("rb"), pytest.raises(DiskFault) as refused:
        files.write_atomically(grid, b"new")
    assert f"{grid} is in use by another program" in refused.value.sentence(Translator("en"))
    assert "Feche o arquivo" in refused.value.sentence(Translator("pt-BR"))
    assert (list(grid.parent.iterdir()), grid.read_bytes()) == ([grid], b"old")


@windows_lacks("errors of its own for these: it reports a refusal, or a missing file")
@pytest.mark.parametrize(("name", "words"), [(".", "é uma pasta"), ("file/x", "é um arquivo"), ("gone", "não existe")])
def test_a_wrong_path_is_explained_in_the_readers_language(tmp_path, name, words):
    (tmp_path / "file").touch()
    with pytest.raises((IsADirectoryError, NotADirectoryError, FileNotFoundError)) as refused:
        (tmp_path / name).read_bytes()
    assert words in DiskFault(tmp_path / name, refused.value).sentence(Translator("pt-BR"))
