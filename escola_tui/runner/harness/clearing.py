"""Lets the usual ways of clearing the screen work, without starting any program."""

import os

from escola_tui.runner.harness.wire import Wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_CLEAR = b"\x1b[2J\x1b[H"
_CLEARING_WORDS = {"cls", "clear", "reset"}
_JOINING_WORDS = {"cmd", "/c", "tput"}


def _clears(command: "Any") -> bool:
    """Whether the command only clears: `cls`, `["cmd", "/c", "cls"]`, `cls || clear` and the like."""
    text = " ".join(map(str, command)) if isinstance(command, list | tuple) else str(command)
    words = set(text.lower().replace("|", " ").replace("&", " ").replace(";", " ").split()) - _JOINING_WORDS
    return bool(words) and words <= _CLEARING_WORDS


def allow_clearing(wire: Wire, built_ins: "dict[str, Any]", is_live: bool) -> None:
    """Replace `os.system`, and `subprocess` once it is imported. The guard still refuses any other command."""

    def replace(module: "Any", name: str, result: "Any") -> None:
        real = getattr(module, name)

        def stand_in(*arguments: "Any", **options: "Any") -> "Any":
            command = arguments[0] if arguments else options.get("args", options.get("command"))
            if command == "" and module is os:
                return 0  # The usual way to turn colours on in Windows.
            if not _clears(command):
                return real(*arguments, **options)
            if is_live:
                wire.output("out", _CLEAR)
            return result(command)

        setattr(module, name, stand_in)

    replace(os, "system", lambda command: 0)

    def import_(name: str, *arguments: "Any", **options: "Any") -> "Any":
        module = __import__(name, *arguments, **options)
        if name == "subprocess" and module.run.__module__ == name:
            replace(module, "run", lambda command: module.CompletedProcess(command, 0))
            replace(module, "call", lambda command: 0)
        return module

    built_ins["__import__"] = import_
