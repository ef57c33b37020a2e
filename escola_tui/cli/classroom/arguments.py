"""Declares an action of `escola class` from its usage line."""

import argparse
from collections.abc import Callable
from typing import Any

from escola_tui.base.translator import Translator
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.classroom.teacher.sending import Recipients

Action = Callable[[Classroom, argparse.Namespace, Translator], int | None]
SEVERAL = "every_class:--every-class"
"""Among an action's arguments, it lets the action go to several classes."""


def add_action(
    actions: Any, say: Translator, name: str, perform: Action | None, *arguments: str, within: str = ""
) -> argparse.ArgumentParser:
    """Each argument is written as in a usage line, after the name of its help: `due:--due DATE`."""
    about = say(f"classroom.about_{within}{name.replace('-', '_')}")
    command: argparse.ArgumentParser = actions.add_parser(name, help=about, description=about)
    command.set_defaults(perform=perform)
    if perform:
        arguments = (*arguments, f"{'classes' if SEVERAL in arguments else 'class'}:--class NAME...")
    for argument in arguments:
        topic, _, usage = argument.partition(":")
        _add(command, usage, say(f"classroom.help_{topic}").replace("%", "%%"))
    return command


def add_group(actions: Any, say: Translator, name: str) -> Callable[..., argparse.ArgumentParser]:
    """Declare an action that has actions of its own, and return what declares those."""
    command = add_action(actions, say, name, None)
    command.add_argument("--class", dest="of_group", action="append", metavar="NAME", help=say("classroom.help_class"))
    inner = command.add_subparsers(dest="step", required=True, metavar="ACTION")
    return lambda *declared: add_action(inner, say, *declared, within=f"{name}_")


def recipients(room: Classroom, options: argparse.Namespace) -> Recipients:
    return [room.student_called(name).key for name in options.student] if options.student else None


def _add(command: argparse.ArgumentParser, usage: str, help_: str) -> None:
    """`!` marks a required option, `?` an optional argument, `...` an option that may repeat, and `|` choices.

    An option marked `+` may repeat, and may also be followed by several values.
    """
    first, _, value = usage.partition(" ")
    shown = (value or first).rstrip("!?.+")
    choices = shown.split("|") if "|" in shown else None
    if not first.startswith("--"):
        name = "choice" if choices else shown.lower()
        nargs = "?" if first.endswith("?") else None
        command.add_argument(name, metavar=shown, choices=choices, nargs=nargs, help=help_)
    elif not value:
        command.add_argument(first, action="store_true", help=help_)
    elif value.rstrip("!").endswith("+"):
        command.add_argument(first, action="extend", nargs="+", metavar=shown, required=value[-1] == "!", help=help_)
    else:
        how = "append" if value.endswith("...") else "store"
        command.add_argument(first, action=how, metavar=shown, choices=choices, required=value[-1] == "!", help=help_)
