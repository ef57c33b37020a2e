"""All of the builder but its downloads, which `under_wine.py` makes. The packages here are invented."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from escola_tui.base.errors import BadInput, DiskFault
from escola_tui.base.translator import Translator
from escola_tui.cli.main import main
from escola_tui.usb import destination, downloads, launchers, program
from escola_tui.usb.downloads import CondaPackage
from escola_tui.usb.layout import CONTENTS, DATA, MODEL_CLIENTS, PROGRAM, PROGRESS_FILE, READ_ME
from escola_tui.usb.progress import chosen_place


def tree(folder, *names, text=""):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def files_of(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def stick(tmp_path):
    """A stick that was built before, and has been used."""
    folder = tmp_path / "Meu pendrive"
    folder.mkdir()
    install(tree(tmp_path / "old", CONTENTS, "gone.py", text="old"), folder, "pc")
    return tree(folder, f"{DATA}/students/ana/tape.jsonl", "photo.jpg", text="mine")


@pytest.fixture
def newer(tmp_path):
    return tree(tmp_path / "new", CONTENTS, "python/python.exe", text="new")


def install(built, folder, place=None, on_progress=lambda done, total: None):
    destination.check_destination(folder)
    destination.install(built, folder, place, on_progress)


def test_only_what_runs_is_taken_from_the_packages_with_their_licences(tmp_path):
    held = {
        "python": "python.exe python311.dll python311.pdb DLLs/_ssl.pyd DLLs/_testcapi.pyd Lib/os.py Lib/test/a.py",
        "nodejs": "node.exe node_modules/npm/index.js info/licenses/LICENSE",
        "openssl": "Library/bin/libssl.dll Library/bin/openssl.exe",
        "vc14_runtime": "vcruntime140.dll Library/bin/vcruntime140.dll",
    }
    packages = [CondaPackage(name, "1.2", "MIT", tree(tmp_path / name, *held[name].split())) for name in held]
    program.add_runtimes(built := tmp_path / "built", packages)
    assert set(files_of(built)) == {
        *("python/python.exe", "python/python311.dll", "python/vcruntime140.dll", "python/Lib/os.py"),
        *("python/DLLs/_ssl.pyd", "python/DLLs/libssl.dll", "node/node.exe", "licenses/nodejs/LICENSE"),
    }
    tree(built, "lib/a-1.dist-info/METADATA", text="Name: a\nVersion: 1\nLicense-Expression: 0BSD\n")
    tree(built, "lib/b-2.dist-info/METADATA", text="Name: b\nVersion: 2\nLicense: ISC\n  Permission is granted\n")
    program.write_contents(built, packages)
    rows = [line.split() for line in (built / CONTENTS).read_text().splitlines()]
    assert ["nodejs", "1.2", "MIT", "licenses\\nodejs"] in rows
    assert rows[-2:] == [["a", "1", "0BSD", "lib\\a-1.dist-info"], ["b", "2", "ISC", "lib\\b-2.dist-info"]]


@pytest.mark.slow
def test_the_copy_of_escola_has_its_courses_and_styles_outside_pythons_own_library(tmp_path):
    program.add_escola(tmp_path)
    site = tmp_path / "python" / "Lib" / "site-packages"
    look = f"import site; site.addsitedir({str(site)!r})\n"
    look += "from escola_tui.base.paths import STYLES, CURRICULA; print(STYLES, CURRICULA, sep='|')"
    shown = subprocess.check_output([sys.executable, "-I", "-S", "-B", "-Xutf8", "-c", look], encoding="utf-8")
    styles, courses = map(Path, shown.strip().split("|"))
    assert courses.is_relative_to(tmp_path.resolve() / "lib")
    assert (styles / "base_app.tcss").is_file() and (courses / "javascript" / "course.toml").is_file()


@pytest.mark.slow
def test_the_bytecode_is_used_whatever_the_files_times_and_from_the_archive_too(tmp_path):
    names = "lib/plain.py", "lib/openai/__init__.py", "lib/google/genai/__init__.py"
    program.compile_bytecode(tree(tmp_path, *names, text="SAID = 'compiled'"), Path(sys.executable))
    for source in tmp_path.rglob("*.py"):
        source.write_text("SAID = 'source'")
        os.utime(source, (1e9, 1e9))
    program.pack_model_clients(tmp_path)
    assert sorted(path.name for path in (tmp_path / "lib").iterdir()) == ["__pycache__", "plain.py"]
    places = [str(tmp_path / "lib"), str(tmp_path / MODEL_CLIENTS)]
    look = f"import sys; sys.path += {places!r}\n"
    look += "import plain, openai, google.genai; print(plain.SAID, openai.SAID, google.genai.SAID)"
    assert subprocess.check_output([sys.executable, "-I", "-S", "-c", look]).split() == [b"compiled"] * 3
    assert not any(os.fsencode(tmp_path) in file.read_bytes() for file in tmp_path.rglob("*.pyc"))


def test_building_again_replaces_the_program_and_nothing_else(stick, newer):
    tree(stick, f"{PROGRAM}.new/half.py", f"{PROGRAM}.old/half.py")
    install(newer, stick)
    assert files_of(stick / PROGRAM) == files_of(newer)
    assert (stick / DATA / "students/ana/tape.jsonl").read_text() == (stick / "photo.jpg").read_text() == "mine"
    assert [path.name for path in stick.glob(f"{PROGRAM}*")] == [PROGRAM]
    assert chosen_place(stick) == "pc"
    install(newer, stick, "usb")
    assert chosen_place(stick) == "usb"


@pytest.mark.parametrize(("fault", "raised"), [(KeyboardInterrupt, KeyboardInterrupt), (OSError, DiskFault)])
def test_a_copy_that_is_cut_short_leaves_the_stick_as_it_was(stick, newer, fault, raised):
    def stop(done, total):
        if done == total - 1:
            raise fault

    before = files_of(stick)
    with pytest.raises(raised):
        install(newer, stick, on_progress=stop)
    assert files_of(stick) == before


def test_a_full_stick_is_told_what_may_be_deleted(stick, newer, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=1000))
    before = files_of(stick)
    with pytest.raises(BadInput) as refusal:
        install(newer, stick)
    assert f"delete the folder {PROGRAM}" in refusal.value.sentence(Translator("en"))
    assert files_of(stick) == before


@pytest.mark.parametrize(
    ("folder", "cause"),
    [("unplugged/escola", "plugged in?"), ("file", "is a file"), ("other", "does not look like one that Escola built")],
)
def test_a_folder_that_cannot_be_used_is_refused_before_any_download(tmp_path, monkeypatch, capsys, folder, cause):
    monkeypatch.setattr(downloads, "require_tools", lambda: None)
    monkeypatch.setattr(downloads, "fetch_runtimes", None)
    before = files_of(tree(tmp_path, "file", f"other/{PROGRAM}/notes.txt"))
    assert main(["usb", str(tmp_path / folder), "--lang", "en"]) == 2
    assert cause in capsys.readouterr().err
    assert files_of(tmp_path) == before


def test_without_its_libraries_the_builder_says_how_to_get_them(tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "rattler", None)
    assert main(["usb", str(tmp_path / "stick"), "--lang", "en"]) == 2
    assert 'pip install ".[usb]"' in capsys.readouterr().err


def test_the_launchers_and_the_texts_are_as_cmd_and_notepad_need_them(stick):
    read_me = (stick / READ_ME).read_text(encoding="utf-8-sig")
    assert "português" in read_me and "English" in read_me and PROGRESS_FILE in read_me
    for name in (launchers.STUDENT, launchers.TEACHER, launchers.SCREEN_READER, launchers.DOCTOR):
        script = (stick / name).read_bytes()
        assert script.isascii() and script.count(b"\n") == script.count(b"\r\n")
        assert read_me.count(name) == 2
