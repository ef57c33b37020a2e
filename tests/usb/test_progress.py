import os
import sys

import pytest

from escola_tui.base import paths
from escola_tui.base.errors import BadInput
from escola_tui.cli.usb import start
from escola_tui.usb.layout import DATA, PROGRESS_FILE
from escola_tui.usb.progress import data_folder


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_choice_is_read_however_notepad_saved_it(tmp_path, monkeypatch, encoding):
    monkeypatch.setenv("WHO", "ana")
    wanted = {
        "": tmp_path / DATA,
        " Pendrive ": tmp_path / DATA,
        "PC": None,
        f'"{tmp_path / "Ação" / "${WHO}"}"': tmp_path / "Ação" / "ana",
    }
    for line, folder in wanted.items():
        (tmp_path / PROGRESS_FILE).write_bytes(f"{line}\r\n\r\n# Mudar não move nada.\r\n".encode(encoding))
        assert data_folder(tmp_path) == folder


@pytest.mark.parametrize("text", ["pcc", "pc\nusb", "{here}/%NOT_SET%"])
def test_a_choice_that_names_no_one_place_is_refused(tmp_path, text):
    (tmp_path / PROGRESS_FILE).write_text(text.format(here=tmp_path), encoding="utf-8")
    with pytest.raises(BadInput):
        data_folder(tmp_path)


@pytest.fixture
def started(tmp_path, monkeypatch):
    """Starts from a stick, and gives the data folder that Escola would then use."""
    monkeypatch.setenv("ESCOLA_HOME", "")
    monkeypatch.setenv("PATH", os.environ["PATH"])
    monkeypatch.setattr(sys, "argv", ["start", "doctor"])
    monkeypatch.setattr(start, "start", paths.home)
    return lambda: start.start_from(tmp_path)


def test_progress_is_on_the_stick_unless_a_variable_says_otherwise(started, tmp_path, monkeypatch):
    assert started() == tmp_path / DATA
    monkeypatch.setenv("ESCOLA_HOME", str(tmp_path / "elsewhere"))
    assert started() == tmp_path / "elsewhere"


def test_a_stick_that_cannot_be_written_says_where_progress_goes(started, tmp_path, capsys):
    (tmp_path / DATA).touch()
    usual = paths.home()
    assert started() == usual
    assert str(usual) in capsys.readouterr().err


def test_drawings_are_saved_on_the_stick_or_else_in_documents(started, tmp_path, monkeypatch):
    (documents := tmp_path / "Documentos").mkdir()
    monkeypatch.setattr("platformdirs.user_documents_path", lambda: documents)
    monkeypatch.setattr(sys, "argv", ["start"])
    for begun_in, expected in ((tmp_path, tmp_path), (tmp_path.parent, documents)):
        monkeypatch.chdir(begun_in)
        started()
        assert expected.samefile(".")
