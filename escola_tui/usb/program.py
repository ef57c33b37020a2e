"""Puts the stick's program together: Python, Node, the libraries, Escola itself, and their licences."""

import importlib.metadata
import shutil
import subprocess
import zipfile
from collections.abc import Sequence
from pathlib import Path

from escola_tui import __version__
from escola_tui.base import paths
from escola_tui.base.errors import BadInput
from escola_tui.usb.downloads import CondaPackage
from escola_tui.usb.layout import CONTENTS, LIBRARIES, LICENSES, MODEL_CLIENTS, NODE, PYTHON

_ESCOLA = Path(__file__).resolve().parent.parent
_UNUSED_MODULES = (
    *("__pycache__", "test", "tests", "idlelib", "lib2to3", "ensurepip", "venv", "distutils", "pydoc_data"),
    *("tkinter", "turtledemo", "_tkinter.pyd", "_test*.pyd", "_ctypes_test.pyd"),
)


def add_runtimes(program: Path, packages: Sequence[CondaPackage]) -> None:
    """Take from each package what running needs, laid out so that no DLL is looked for on PATH."""
    python = program / PYTHON
    (python / "DLLs").mkdir(parents=True, exist_ok=True)
    for package in packages:
        source = package.folder
        if package.name == "nodejs":
            _copy_files([source / "node.exe"], program / NODE)
        elif package.name == "python":
            _copy_files([source / "python.exe", *source.glob("*.dll")], python)
            for folder in ("DLLs", "Lib"):
                _copy_tree(source / folder, python / folder, _UNUSED_MODULES)
        elif beside_python := list(source.glob("*.dll")):  # The Visual C++ runtime.
            _copy_files(beside_python, python)
        else:
            _copy_files(list(source.glob("Library/bin/*.dll")), python / "DLLs")
        if (licenses := source / "info" / "licenses").is_dir():
            _copy_tree(licenses, program / LICENSES / package.name)


def add_escola(program: Path) -> None:
    """Copy the Escola that is running, as a wheel would hold it, and have the stick's Python find it."""
    libraries = program / LIBRARIES
    _copy_tree(_ESCOLA, libraries / _ESCOLA.name, ("__pycache__", "_data"))
    for shipped in (paths.STYLES, paths.CURRICULA):
        _copy_tree(shipped, libraries / _ESCOLA.name / "_data" / shipped.name)
    # The libraries' own commands name the Python of the computer that installed them.
    for commands in ("bin", "Scripts"):
        shutil.rmtree(libraries / commands, ignore_errors=True)
    site = program / PYTHON / "Lib" / "site-packages"
    site.mkdir(parents=True, exist_ok=True)
    (site / "escola.pth").write_text(f"../../../{LIBRARIES}\n../../../{MODEL_CLIENTS}\n", encoding="ascii")


def write_contents(program: Path, packages: Sequence[CondaPackage]) -> None:
    """List all that is inside, with its version, its licence and the folder that has the licence's text."""
    rows = [("Escola", __version__, "", f"{LIBRARIES}\\{_ESCOLA.name}")]
    for package in packages:
        has_text = (program / LICENSES / package.name).is_dir()
        rows.append((package.name, package.version, package.license, f"{LICENSES}\\{package.name}" if has_text else ""))
    for folder in sorted((program / LIBRARIES).glob("*.dist-info")):
        about = importlib.metadata.Distribution.at(folder).metadata
        rows.append((about["Name"], about["Version"], _license(about), f"{LIBRARIES}\\{folder.name}"))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    (program / CONTENTS).write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\r\n")


def compile_bytecode(program: Path, python: Path) -> None:
    """Compile everything now, so that a slow or read-only stick never has to.

    The usual bytecode is tied to its source's time, which FAT32 rounds and shifts with the time zone.
    """
    options = "-q", "-f", "--invalidation-mode=unchecked-hash", "-s", str(program), str(program)
    command = [str(python), "-I", "-B", "-Wignore", "-m", "compileall", *options]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise BadInput("usb.compile_failed", cause=(done.stdout + done.stderr).strip())


def pack_model_clients(program: Path) -> None:
    """Move the models' SDKs, compiled, into one archive.

    They are near half of all the files, and a stick is slow to write each one.
    """
    libraries = program / LIBRARIES
    with zipfile.ZipFile(program / MODEL_CLIENTS, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for package in (libraries / "openai", libraries / "google"):
            # Folders get entries too: `google` has no `__init__.py`, and is found by its entry alone.
            for path in (package, *sorted(package.rglob("*"))):
                name = path.relative_to(libraries)
                if path.suffix == ".pyc":  # In an archive, Python looks for it beside its source.
                    archive.write(path, name.parent.with_name(f"{Path(path.stem).stem}.pyc"))
                elif path.name != "__pycache__":
                    archive.write(path, name)
            shutil.rmtree(package)


def _license(about: importlib.metadata.PackageMetadata) -> str:
    """A library names its licence in one of three fields, and the oldest of them may hold the whole text."""
    classifiers = [line.rpartition(" :: ")[2] for line in about.get_all("Classifier", []) if line.startswith("License")]
    named = about.get_all("License-Expression") or classifiers or about.get_all("License", [])
    return ", ".join(name.strip().partition("\n")[0] for name in named)


def _copy_files(files: Sequence[Path], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        shutil.copyfile(file, folder / file.name)


def _copy_tree(source: Path, target: Path, left_out: Sequence[str] = ("__pycache__",)) -> None:
    shutil.copytree(source, target, ignore=shutil.ignore_patterns(*left_out), dirs_exist_ok=True)
