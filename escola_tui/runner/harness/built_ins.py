"""The built-in functions that must differ in the sandbox. Each trial gets its own."""

import builtins
import sys

from escola_tui.runner.harness.wire import Wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# A loop that hides the error of `input()` would otherwise ask until its time is up.
_MOST_READS_AT_THE_END = 1000


def built_ins_for(wire: Wire, give_up: "Callable[[BaseException], None]") -> "dict[str, Any]":
    """A copy of Python's built-ins. `give_up` ends the trial with an error that the code may not catch."""
    reads_at_the_end = 0

    def own_input(*prompt: object, **options: object) -> str:
        nonlocal reads_at_the_end
        if len(prompt) > 1 or options:
            return input(*prompt, **options)  # It refuses them, in Python's own words.
        if prompt and not wire.is_muted:
            wire.hold("prompt", str(prompt[0])[:10_000])
        if line := sys.stdin.readline():
            return line.removesuffix("\n")
        error = EOFError("EOF when reading a line")
        reads_at_the_end += 1
        if reads_at_the_end > _MOST_READS_AT_THE_END:
            give_up(error)
        raise error

    class BuiltIn:
        """Stands in for a built-in function, and looks like it to a student who forgets the parentheses."""

        def __init__(self, name: str, function: "Any") -> None:
            self.__name__, self.__function__ = name, function

        def __call__(self, *arguments: object, **options: object) -> object:
            return self.__function__(*arguments, **options)

        def __repr__(self) -> str:
            return f"<built-in function {self.__name__}>"

    BuiltIn.__name__ = type(len).__name__
    own: dict[str, Any] = {"input": own_input, "open": _open, "exit": _exit, "quit": _exit, "help": _help}
    return vars(builtins) | {name: BuiltIn(name, function) for name, function in own.items()}


def _open(file: "Any", *arguments: "Any", **options: "Any") -> "Any":
    if file in (0, "/dev/stdin"):
        return sys.stdin.buffer if "b" in options.get("mode", "".join(arguments[:1])) else sys.stdin
    return open(file, *arguments, **options)  # noqa: PTH123


def _exit(code: object = None) -> None:
    raise SystemExit(code)


def _help(thing: object = None) -> None:
    print(thing.__doc__ or "")
