"""The runtime of Python: the interpreter that Escola itself runs on."""

import importlib.util
import marshal
import opcode
import os
import sys
import sysconfig
from functools import cache
from pathlib import Path
from typing import Any

from escola_tui.runner.limits import MEMORY
from escola_tui.runner.process.runtime import HARNESS, Runtime

# It makes the harness importable from memory, since the sandbox may not read Escola's package.
_BOOT = """\
import marshal, sys
modules, opcodes = marshal.loads(sys.stdin.buffer.read({size}))
class Finder:
    def find_spec(name, *_): return type(sys.__spec__)(name, Finder, is_package=True) if name in modules else None
    def create_module(spec): pass
    def exec_module(module): exec(marshal.loads(modules[module.__name__]), vars(module))
sys.meta_path.insert(0, Finder)
from escola_tui.runner.harness import reach, serve
reach.OPCODES.update(opcodes)
serve.serve({may_fork})
"""
_PACKAGES = ("escola_tui", "escola_tui.runner", "escola_tui.runner.harness")
# Later versions keep an object that appears twice as one, so changing one trial's arguments would change the next's.
_MARSHAL_WITHOUT_REFERENCES = 2


class PythonRuntime(Runtime):
    """Starts a bare Python, and hands it the harness already compiled."""

    memory_limit = MEMORY
    may_fork = hasattr(os, "fork")
    can_be_interrupted = True

    def program(self) -> Path:
        return _base_interpreter()

    def version(self) -> tuple[int, ...]:
        return sys.version_info[:3]

    def command(self, folder: Path) -> list[str]:
        boot = _BOOT.format(size=len(self.greeting()), may_fork=self.may_fork)
        return [str(self.program()), "-I", "-S", "-B", "-Xutf8", "-Wignore", "-c", boot]

    def encode(self, message: Any) -> bytes:
        return marshal.dumps(message, _MARSHAL_WITHOUT_REFERENCES)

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
    modules = dict.fromkeys(_PACKAGES, marshal.dumps(compile("", "", "exec")))
    for name in (f"{_PACKAGES[-1]}.{path.stem}" for path in HARNESS.glob("[a-z]*.py")):
        spec = importlib.util.find_spec(name)
        assert spec is not None
        modules[name] = marshal.dumps(spec.loader.get_code(name))  # type: ignore[union-attr]
    return marshal.dumps((modules, dict(opcode.opmap)))
