"""`escola doctor`: what works on this computer, and how to mend what doesn't. It changes nothing."""

import argparse
import asyncio
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from enum import Enum
from pathlib import Path

from escola_tui.base import paths
from escola_tui.base.errors import DiskFault, EscolaError
from escola_tui.base.settings import Connection, load_settings
from escola_tui.base.text import clean
from escola_tui.base.translator import Translator
from escola_tui.curriculum.task import Language
from escola_tui.runner.check import execute
from escola_tui.runner.process import runtimes
from escola_tui.runner.process.sandbox import confinement
from escola_tui.tutor import keys
from escola_tui.tutor.connection import host, label, resolve
from escola_tui.tutor.faults import Cause, TutorFault
from escola_tui.tutor.notice import notice_id
from escola_tui.tutor.progress import Progress
from escola_tui.tutor.tutor import try_connection

LOW_SPACE = 50 * 2**20
_PROGRAMS: dict[Language, str] = {"python": "print(6 * 7)", "javascript": "console.log(6 * 7)"}


class Level(Enum):
    OK = "doctor.ok"
    ADVICE = "doctor.advice"
    FAULT = "doctor.fault"


Finding = tuple[Level, str]


def configure(parser: argparse.ArgumentParser, say: Translator) -> None:
    parser.add_argument("--provider", choices=("gemini", "openai", "none"), help=say("doctor.help_provider"))
    parser.add_argument("--model", metavar="NAME", help=say("doctor.help_model"))
    parser.add_argument("--base-url", metavar="URL", help=say("doctor.help_base_url"))
    parser.add_argument("--timeout", type=float, metavar="SECONDS", help=say("doctor.help_timeout"))
    parser.add_argument("--connect", "--accept-notice", action="store_true", help=say("doctor.help_connect"))


def run(options: argparse.Namespace, say: Translator) -> int:
    home = paths.home()
    flags = {name: getattr(options, name) for name in ("provider", "model", "base_url", "timeout")}
    connection = resolve(load_settings(home).connection, **flags)
    checks: dict[str, Callable[[], Finding]] = {
        "Python": lambda: _language("python", say),
        "Node.js": lambda: _node(say),
        say("doctor.sandbox"): lambda: _sandbox(say),
        say("doctor.data"): lambda: _data_folder(home, say),
        say("doctor.provider"): lambda: _provider(connection, options.connect, say),
    }
    faults, ready = 0, say("doctor.ready")
    for name, (level, sentence) in _findings(checks, say):
        print(clean(f"{say(level.value):<8} {name}: {sentence}"), flush=True)
        faults += level is Level.FAULT
        if name == say("doctor.provider") and level is Level.ADVICE and _is_tried(connection, options.connect):
            ready = say("doctor.ready_but_model")
    print("\n" + (say("doctor.faults", count=faults) if faults else ready))
    return 1 if faults else 0


def _findings(checks: dict[str, Callable[[], Finding]], say: Translator) -> Iterator[tuple[str, Finding]]:
    for name, check in checks.items():
        try:
            yield name, check()
        except EscolaError as error:
            yield name, (Level.FAULT, error.sentence(say))


def _language(language: Language, say: Translator) -> Finding:
    version, result = runtimes.version(language), execute(language, _PROGRAMS[language])
    if result.stdout.strip() != "42":
        return Level.FAULT, say("doctor.does_not_run", version=version, cause=result.error or "?")
    return Level.OK, say("doctor.runs", version=version)


def _node(say: Translator) -> Finding:
    try:
        runtimes.require("javascript")
    except runtimes.MissingRuntime as missing:
        return Level.ADVICE, missing.sentence(say)
    return _language("javascript", say)


def _sandbox(say: Translator) -> Finding:
    if confinement() == "kernel":
        return Level.OK, say("doctor.sandbox_kernel")
    return Level.ADVICE, say("doctor.sandbox_interpreter")


def _data_folder(home: Path, say: Translator) -> Finding:
    try:
        existing = next(folder for folder in (home, *home.parents) if folder.exists())
        with tempfile.TemporaryFile(dir=existing, buffering=0) as probe:
            probe.write(bytes(4096))
        free = shutil.disk_usage(existing).free
    except OSError as error:
        return Level.FAULT, say("doctor.data_unusable", cause=DiskFault(home, error).sentence(say))
    if free < LOW_SPACE:
        return Level.ADVICE, say("doctor.data_low", path=home, free=free // 2**20)
    return Level.OK, say("doctor.data_ok", path=home)


def _provider(connection: Connection, may_connect: bool, say: Translator) -> Finding:
    if connection.provider == "none":
        return Level.ADVICE, say("doctor.no_model")
    if _is_tried(connection, may_connect):
        return _timed(connection, say)
    if not (key := keys.find_key(connection.provider, in_keyring=keys.is_keyring_needed(connection.provider))):
        if connection.provider == "gemini":
            raise TutorFault(Cause.NO_KEY, connection)
        source = say("doctor.key_none")
    elif not keys.is_well_formed(key):
        raise TutorFault(Cause.KEY_MALFORMED, connection)
    elif variable := keys.key_variable(connection.provider):
        source = say("doctor.key_variable", variable=variable)
    else:
        source = say("doctor.key_keyring")
    return Level.ADVICE, say("doctor.not_tried", label=label(connection), key=source, host=host(connection))


def _is_tried(connection: Connection, may_connect: bool) -> bool:
    return connection.provider != "none" and (may_connect or notice_id(connection) is None)


def _timed(connection: Connection, say: Translator) -> Finding:
    told: set[str] = set()

    def tell_long_wait(progress: Progress) -> None:
        if progress.waiting_for and progress.waiting_for not in told:
            told.add(progress.waiting_for)
            print(progress.status(say), file=sys.stderr, flush=True)

    report = asyncio.run(try_connection(connection, tell_long_wait))
    level = Level.ADVICE if report.is_slow or report.replacement else Level.OK
    return level, f"{say('doctor.answers', label=label(connection))} {report.sentence(say)}"
