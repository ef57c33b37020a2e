"""What `import` finds besides the library: the student's other programs, and the harness's own `turtle`."""

# pathlib would take longer to import than the whole harness.
# ruff: noqa: PTH109, PTH113, PTH118, PTH123
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any

_ModuleSpec: "Any" = type(sys.__spec__)


class ProgramFinder:
    """Imports `name.py` from the folder. It is asked last, so a program called `random` hides no library."""

    def __init__(self, built_ins: "dict[str, Any]") -> None:
        self.built_ins = built_ins
        self.folder = os.getcwd()
        self.sources: dict[str, bytes] = {}
        """What was imported, by the name of its file."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> "Any":
        if path is None and os.path.isfile(os.path.join(self.folder, f"{name}.py")):
            return _ModuleSpec(name, self)
        return None

    def create_module(self, spec: object) -> None:
        """Leave that to Python."""

    def exec_module(self, module: "ModuleType") -> None:
        file = f"{module.__name__}.py"
        self.sources[file] = source = self._read(file)
        vars(module).update(__file__=file, __builtins__=self.built_ins)
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))

    def forget_changed(self) -> None:
        """Let the next `import` read afresh each program that was edited since."""
        for file, source in self.sources.items():
            if not os.path.isfile(os.path.join(self.folder, file)) or self._read(file) != source:
                sys.modules.pop(file.removesuffix(".py"), None)

    def _read(self, file: str) -> bytes:
        with open(os.path.join(self.folder, file), "rb") as opened:
            return opened.read()


class TurtleFinder:
    """Answers `import turtle` before the library does, whose own needs a window."""

    def __init__(self, send: "Callable[[str, object], None]") -> None:
        self.send = send
        self.module: Any = None

    def find_spec(self, name: str, path: object = None, target: object = None) -> "Any":
        return _ModuleSpec(name, self) if name == "turtle" else None

    def create_module(self, spec: object) -> "Any":
        from escola_tui.runner.harness import turtle

        return turtle

    def exec_module(self, module: "Any") -> None:
        self.module = module
        module.start(self.send)

    def begin_call(self) -> None:
        """Tell the module, if the code has imported it, that the case's call starts."""
        if self.module:
            self.module.begin_call()

    def finish(self) -> None:
        """Have the module send what it holds back. It may be asked again, as after each line of the console."""
        if self.module:
            self.module.finish()
