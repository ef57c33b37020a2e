"""A clean start for each trial: what the code did to the interpreter is undone, or the process is not used again."""

import _thread
import builtins
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Modules whose state is all in their own namespace. Importing any other costs a new process for the next trial.
_PLAIN = {
    *("__future__", "abc", "bisect", "cmath", "collections", "copy", "csv", "dataclasses", "datetime", "enum"),
    *("fractions", "functools", "heapq", "itertools", "json", "math", "operator", "pathlib", "random", "re"),
    *("statistics", "string", "sys", "textwrap", "time", "typing", "unicodedata"),
}
# Code that names one of these may have changed something that cannot be put back.
_DEEP = {"setattr", "delattr", "settrace", "setprofile", "addaudithook", "set_int_max_str_digits", "modules", "path"}


class InterpreterReset:
    """Undoes what a trial did to the interpreter, or says that it cannot."""

    def __init__(self) -> None:
        self.spoilt = False
        self._depth = sys.getrecursionlimit()
        self._modules: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {}
        self._classes: list[tuple[type, dict[str, Any]]] = []
        for name in ("builtins", "sys"):
            self._remember(name)

    def import_(self, name: str, /, *arguments: "Any", **options: "Any") -> "Any":
        self.spoilt |= name.partition(".")[0] not in _PLAIN
        module = builtins.__import__(name, *arguments, **options)
        if name not in self._modules and name in sys.modules:
            self._remember(name)
        return module

    def expect(self, code: "Any") -> None:
        self.spoilt |= not _DEEP.isdisjoint(code.co_names)
        for constant in code.co_consts:
            if hasattr(constant, "co_names"):
                self.expect(constant)

    def wipe(self) -> bool:
        """Whether the interpreter is as good as new."""
        for namespace, original in self._modules.values():
            namespace.update(original)
            for name in namespace.keys() - original.keys():
                if not isinstance(namespace[name], type(sys)):
                    del namespace[name]
        sys.setrecursionlimit(self._depth)
        if "random" in sys.modules:
            sys.modules["random"].seed()
        for cls, members in self._classes:
            now = vars(cls)
            self.spoilt |= len(now) != len(members) or any(now.get(key) is not old for key, old in members.items())
        return not self.spoilt and not _thread._count()

    def _remember(self, name: str) -> None:
        namespace = vars(sys.modules[name])
        self._modules[name] = namespace, dict(namespace)
        immutable = 1 << 8
        self._classes += [
            (cls, dict(vars(cls)))
            for cls in namespace.values()
            if isinstance(cls, type) and not cls.__flags__ & immutable
        ]
