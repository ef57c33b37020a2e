"""The runtime of Python: the interpreter that Escola itself runs on."""

import importlib.util
import marshal
import sys
import sysconfig
from functools import cache
from pathlib import Path
from typing import Any

from escola_tui.runner.limits import MEMORY
from escola_tui.runner.process.runtime import Runtime

_MODULES = ("shapes", "wire", "guard", "reset", "serve")
_BOOT = """\
import marshal, sys
for name, code in marshal.loads(sys.stdin.buffer.read({size})):
    module = sys.modules[name] = type(sys)(name)
    exec(code, vars(module))
module.serve()
"""


class PythonRuntime(Runtime):
    """Starts a bare Python, and hands it the harness already compiled."""

    memory_limit = MEMORY

    def program(self) -> Path:
        return _base_interpreter()

    def version(self) -> tuple[int, ...]:
        return sys.version_info[:3]

    def command(self, folder: Path) -> list[str]:
        boot = _BOOT.format(size=len(self.greeting()))
        return [str(self.program()), "-I", "-S", "-B", "-Xutf8", "-Wignore", "-c", boot]

    def encode(self, message: Any) -> bytes:
        return marshal.dumps(message)

    def greeting(self) -> bytes:
        return _compiled_harness()

    def libraries(self) -> list[str]:
        return [sysconfig.get_path("stdlib"), str(Path(sys.base_exec_prefix, sys.platlibdir))]


@cache
def _base_interpreter() -> Path:
    """The interpreter behind a virtual environment, which a student's code has no need to see."""
    return Path(getattr(sys, "_base_executable", None) or sys.executable).resolve()


@cache
def _compiled_harness() -> bytes:
    """The harness as bytecode. Compiling it in each new process would cost as much as starting one."""
    modules = []
    for name in (f"escola_tui.runner.harness.{module}" for module in _MODULES):
        spec = importlib.util.find_spec(name)
        assert spec is not None
        modules.append((name, spec.loader.get_code(name)))  # type: ignore[union-attr]
    return marshal.dumps(modules)
