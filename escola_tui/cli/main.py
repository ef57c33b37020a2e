"""`escola`: finds the command, and turns errors into a sentence and an exit status.

A command is a module of this folder with `configure(parser, say)` and `run(options, say) -> int`. Only the one that
was asked for is imported, so the app never waits for the teacher's or the author's libraries.
"""

import argparse
import gc
import importlib
import os
import sys
from types import ModuleType

from escola_tui import __version__
from escola_tui.base import paths
from escola_tui.base.errors import BadInput, EscolaError
from escola_tui.base.model import closest
from escola_tui.base.platform import system_locale
from escola_tui.base.settings import load_settings
from escola_tui.base.text import clean
from escola_tui.base.translator import LOCALES, Locale, Translator
from escola_tui.cli.parser import TranslatedParser
from escola_tui.cli.terminal import use_utf8_streams

CRASHED = 70
COMMANDS = {
    "status": "status",
    "portfolio": "portfolio",
    "doctor": "doctor",
    "teacher": "teacher",
    "class": "classroom.classes",
    "join": "join",
    "serve": "serve",
    "usb": "usb.build",
    "export": "export",
    "import": "import_",
    "course": "course",
    "schema": "schema",
    "judge": "judge",
    "grade": "grade",
    "diagnose": "diagnose",
    "classify": "classify",
}


def main(arguments: list[str] | None = None) -> int:
    use_utf8_streams()
    say = Translator(system_locale())
    try:
        # `--lang` is taken out first: it may stand anywhere, and the help itself is written in that language.
        early = TranslatedParser(say, prog="escola", add_help=False, allow_abbrev=False)
        early.add_argument("--lang", choices=LOCALES, type=_locale)
        chosen, rest = early.parse_known_args(arguments)
        say = Translator(chosen.lang or say.locale)
        say = Translator(chosen.lang or load_settings(paths.home()).language or say.locale)
        return _run(rest, say)
    except EscolaError as error:
        print(clean(error.sentence(say)), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:
        from escola_tui.study.crash import report_crash

        print(report_crash(error, paths.home(), say), file=sys.stderr)
        return CRASHED


def _run(arguments: list[str], say: Translator) -> int:
    name = arguments[0] if arguments and not arguments[0].startswith("-") else None
    if name is not None and name not in COMMANDS:
        meant = closest(name, COMMANDS)
        key = "cli.unknown_command_meant" if meant else "cli.unknown_command"
        raise BadInput(key, name=name, meant=meant, known=", ".join(COMMANDS))
    command = _load(COMMANDS[name] if name else "study")
    parser = TranslatedParser(
        say,
        prog=f"escola {name}" if name else "escola",
        description=say(f"cli.about_{name or 'study'}"),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    if name is None:
        listing = (f"  {command:<11}{say(f'cli.about_{command}')}" for command in COMMANDS)
        parser.epilog = "\n".join([say("cli.commands"), *listing])
        parser.add_argument("--version", action="version", version=f"escola {__version__}", help=say("cli.version"))
    parser.add_argument("--lang", choices=LOCALES, help=say("cli.lang"))
    command.configure(parser, say)
    status: int = command.run(parser.parse_args(arguments[1:] if name else arguments), say)
    return status


def _load(command: str) -> ModuleType:
    """Import a command, and turn on the garbage collector that `__main__` has held off.

    What is imported is there to stay, so the collector need never look at it.
    """
    module = importlib.import_module(f"escola_tui.cli.{command}")
    if not gc.isenabled():
        gc.freeze()
        gc.enable()
    return module


def _locale(name: str) -> str:
    known: dict[str, Locale] = {"pt": "pt-BR", "pt-br": "pt-BR", "pt_br": "pt-BR", "en": "en"}
    return known.get(name.lower(), name)
