"""What a person sees on opening the stick's folder: the launchers and the read-me."""

from pathlib import Path

from escola_tui.base.files import write_atomically
from escola_tui.base.translator import LOCALES, Translator
from escola_tui.usb.layout import CONTENTS, DATA, PROGRAM, PROGRESS_FILE, PYTHON, READ_ME

STUDENT = "Escola.cmd"
TEACHER = "Professor - Teacher.cmd"
SCREEN_READER = "Leitor de tela - Screen reader.cmd"
DOCTOR = "Verificar - Check.cmd"

# Typed with arguments, a launcher is in a window that stays open by itself.
_PAUSE_ON_ERROR = 'if not "%STATUS%"=="0" if "%~1"=="" pause'
_LAUNCHERS = {
    STUDENT: ("", _PAUSE_ON_ERROR),
    TEACHER: ("teacher", _PAUSE_ON_ERROR),
    SCREEN_READER: ("--plain", _PAUSE_ON_ERROR),
    DOCTOR: ("doctor", 'if "%~1"=="" pause'),
}
# The folder's path stays in quotes and out of brackets, since it may hold `&`, `(` or `!`.
_SCRIPT = """\
@echo off
setlocal DisableDelayedExpansion
title Escola
if "%PROCESSOR_ARCHITECTURE%%PROCESSOR_ARCHITEW6432%"=="x86" goto old_windows
if not exist "%~dp0{python}" goto no_program
"%~dp0{python}" -I -B -m escola_tui.cli.usb.start {arguments} %*
set STATUS=%ERRORLEVEL%
{pause}
exit /b %STATUS%

:old_windows
{old_windows}
pause
exit /b 2

:no_program
{no_program}
pause
exit /b 2
"""


def write_launchers(folder: Path) -> None:
    """They are in ASCII, because cmd reads them in whatever code page the computer has."""
    python = f"{PROGRAM}\\{PYTHON}\\python.exe"
    errors = {"old_windows": _echo("usb.old_windows"), "no_program": _echo("usb.no_program")}
    for name, (arguments, pause) in _LAUNCHERS.items():
        script = _SCRIPT.format(python=python, arguments=arguments, pause=pause, **errors)
        write_atomically(folder / name, script.replace("\n", "\r\n").encode("ascii"))


def write_read_me(folder: Path) -> None:
    names = {"student": STUDENT, "teacher": TEACHER, "screen_reader": SCREEN_READER, "doctor": DOCTOR}
    names |= {"data": DATA, "progress_file": PROGRESS_FILE, "contents": f"{PROGRAM}\\{CONTENTS}"}
    write_for_notepad(folder / READ_ME, "\n\n".join(Translator(each)("usb.read_me", **names) for each in LOCALES))


def write_for_notepad(file: Path, text: str) -> None:
    write_atomically(file, text.replace("\n", "\r\n").encode("utf-8-sig"))


def _echo(key: str) -> str:
    return "\n".join(f"echo {Translator(locale)(key, program=PROGRAM)}" for locale in LOCALES)
