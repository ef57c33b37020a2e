"""What commands ask at a terminal, and how they print. Off a terminal nothing is asked."""

import contextlib
import getpass
import io
import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence

from escola_tui.base.errors import BadInput
from escola_tui.base.text import clean, is_yes
from escola_tui.base.translator import Translator


def at_a_terminal() -> bool:
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout))


def agrees(question: str, say: Translator) -> bool:
    if at_a_terminal():
        with contextlib.suppress(EOFError):
            return is_yes(input(f"{clean(question)} {say('classroom.yes_or_no')} ").strip())
    return False


def passphrase_of(class_name: str, say: Translator) -> str | None:
    if (given := os.environ.get("ESCOLA_PASSPHRASE")) or not at_a_terminal():
        return given
    return ask_secret(say("classroom.ask_passphrase", name=class_name))


def new_passphrase(say: Translator) -> str | None:
    if (given := os.environ.get("ESCOLA_NEW_PASSPHRASE")) or not at_a_terminal():
        return given or None
    chosen = ask_secret(say("classroom.ask_new_passphrase"))
    if chosen and chosen != ask_secret(say("classroom.ask_again")):
        raise BadInput("classroom.passphrases_differ")
    return chosen or None


def tell(text: str) -> None:
    print(clean(text))


def warn(text: str) -> None:
    print(clean(text), file=sys.stderr)


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False))


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        tell("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


@contextlib.contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Drawn only at a terminal."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    with Progress(label, BarColumn(), MofNCompleteColumn(), console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def ask_secret(prompt: str) -> str:
    try:
        return getpass.getpass(f"{clean(prompt)} ")
    except EOFError:
        raise KeyboardInterrupt from None


def use_utf8_streams() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            with contextlib.suppress(io.UnsupportedOperation):
                stream.reconfigure(encoding="utf-8", errors="replace")
