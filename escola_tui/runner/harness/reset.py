"""Undoes what a trial did to the plain modules, or says that it cannot."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_IMMUTABLE_TYPE = 1 << 8


class InterpreterReset:
    """Remembers the attributes of modules, and of their classes and functions, to compare them after a trial."""

    def __init__(self) -> None:
        self._depth = sys.getrecursionlimit()
        self._remembered: list[tuple[object, dict[str, Any]]] = []
        self._system: dict[str, Any] = {}
        self._modules: set[str] | None = None

    def remember(self, modules: "set[str]") -> None:
        self._system = dict(vars(sys))
        if modules == self._modules:
            return
        self._modules = modules
        found: dict[int, object] = {}
        pending: list[Any] = [sys.modules[name] for name in modules - {"sys"}]
        pending += [member for module in pending for member in vars(module).values() if callable(member)]
        while pending:
            owner = pending.pop()
            owner = getattr(owner, "__func__", owner)
            if id(owner) in found or not hasattr(owner, "__dict__"):
                continue
            if isinstance(owner, type):
                if owner.__flags__ & _IMMUTABLE_TYPE:
                    continue
                pending += [type(owner), *owner.__mro__, *vars(owner).values()]
            found[id(owner)] = owner
        self._remembered = [(owner, dict(vars(owner))) for owner in found.values()]

    def undo(self) -> bool:
        """Put back what can be put back, and say whether the interpreter is as good as new."""
        sys.setrecursionlimit(self._depth)
        is_same = all(_is_same(vars(owner), before) for owner, before in self._remembered)
        is_same = is_same and _is_same(vars(sys), self._system)
        if is_same and "random" in sys.modules:
            sys.modules["random"].seed()
        return is_same


def _is_same(now: "Any", before: "dict[str, Any]") -> bool:
    return len(now) == len(before) and all(name in now and now[name] is old for name, old in before.items())
