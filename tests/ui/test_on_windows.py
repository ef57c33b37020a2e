"""What the screens do differently on Windows."""

import ast
import codecs
import contextlib
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import textual

from escola_tui.base.translator import Translator
from escola_tui.ui.base_app import BaseApp
from escola_tui.ui.editing import own_editor
from escola_tui.ui.teacher import own_files
from escola_tui.ui.teacher.dialogs.files import FileDialog
from escola_tui.ui.textual_compat.drivers import disable_kitty_keys
from escola_tui.usb.layout import READ_ME

only_on_windows = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")


def test_the_windows_driver_does_not_switch_the_keyboards_protocol():
    """By its source, since it can be imported only on Windows."""
    source = (Path(textual.__file__).parent / "drivers" / "windows_driver.py").read_text(encoding="utf-8")
    texts = [node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant)]
    sequences = [text for text in texts if isinstance(text, str) and text.startswith("\x1b")]
    written = []

    class WindowsDriver:
        def write(self, data):
            written.append(data)

    assert "class WindowsDriver" in source
    driver = disable_kitty_keys(WindowsDriver)()
    for sequence in sequences:
        driver.write(sequence)
    assert written == [sequence for sequence in sequences if not sequence.endswith("u")] != sequences


@pytest.mark.slow
def test_an_editor_that_hands_the_file_to_an_open_window_is_waited_for(tmp_path, monkeypatch):
    note = tmp_path / "opened"
    script = f"import pathlib, sys; pathlib.Path({str(note)!r}).write_text(sys.argv[1], 'utf-8')"
    monkeypatch.setattr(own_editor, "editor_command", lambda: [sys.executable, "-c", script])
    monkeypatch.setattr(own_editor, "_ON_WINDOWS", True)
    monkeypatch.setattr(own_editor, "_HANDED_OVER_SECONDS", 300)

    def save_in_notepad(prompt):
        file = Path(note.read_text("utf-8"))
        assert file.read_bytes().startswith(codecs.BOM_UTF8)
        file.write_bytes(file.read_bytes() + "print('é')\r\n".encode())

    monkeypatch.setattr("builtins.input", save_in_notepad)
    app = SimpleNamespace(suspend=contextlib.nullcontext, say=Translator("en"))
    assert own_editor.edit_outside(app, "# ação\n", "python") == "# ação\nprint('é')\n"


def test_excels_lock_file_and_a_sticks_read_me_are_not_offered(tmp_path):
    for name in ("turma.xlsx", "~$turma.xlsx", READ_ME):
        (tmp_path / name).touch()
    assert own_files.listing(tmp_path, [".xlsx", ".txt"]) == [tmp_path / "turma.xlsx"]


@only_on_windows
async def test_the_file_dialog_offers_the_drives_and_takes_a_bare_letter(tmp_path):
    dialog, root = FileDialog("", "", [".csv"], None), Path(tmp_path.anchor)
    async with BaseApp(tmp_path, Translator("en")).run_test():
        assert (root, True) in dialog._entries_for("")
        assert dialog._entries_for(root.drive) == dialog._entries_for(str(root)) != []


@only_on_windows
def test_copy_and_paste_use_the_systems_clipboard(tmp_path):
    import pyperclip

    app, before = BaseApp(tmp_path, Translator("en")), pyperclip.paste()
    try:
        app.copy_to_clipboard("ação\n  b")
        assert pyperclip.paste() == "ação\r\n  b"
        pyperclip.copy("de fora\r\n\x1b[31mé")
        assert app.clipboard == "de fora\né"
    finally:
        pyperclip.copy(before)
