"""Files that another program has open, as an antivirus, a sync program or Excel does."""

import threading

import pytest

from escola_tui.base import files
from escola_tui.base.errors import DiskFault
from escola_tui.base.translator import Translator
from tests.support.systems import windows_only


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
