"""How each interpreter is started, and what it may read."""

import importlib.util
import json
import marshal
import os
import re
import sys
import sysconfig
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from escola_tui.base import paths
from escola_tui.curriculum.task import Language
from escola_tui.runner.limits import MEGABYTE, MEMORY
from escola_tui.runner.process import landlock, runtimes

HARNESS = Path(__file__).resolve().parents[1] / "harness"
_MODULES = ("shapes", "wire", "guard", "reset", "serve")
_BOOT = """\
import marshal, sys
for name, code in marshal.loads(sys.stdin.buffer.read({size})):
    module = sys.modules[name] = type(sys)(name)
    exec(code, vars(module))
module.serve()
"""
_SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/nix/store", "/gnu/store", "/snap/node"),
    *("/home/linuxbrew/.linuxbrew", "/usr/share/zoneinfo", "/usr/share/nodejs", "/usr/share/icu"),
    *("/etc/ld.so.cache", "/etc/localtime", "/dev/urandom"),
)


@dataclass(frozen=True)
class Launch:
    command: list[str]
    greeting: bytes
    """What the interpreter reads before its first request."""
    encode: Callable[[Any], bytes]


def launch(language: Language, folder: Path) -> Launch:
    if language == "python":
        boot = _BOOT.format(size=len(_python_harness()))
        command = [str(runtimes.python()), "-I", "-S", "-B", "-Xutf8", "-Wignore", "-c", boot]
        return Launch(command, _python_harness(), marshal.dumps)
    node = runtimes.node()
    command = [
        str(node.path),
        "--no-warnings",
        "--experimental-vm-modules",
        f"--max-old-space-size={MEMORY // MEGABYTE}",
    ]
    command += [*permission_flags(node.version, folder), str(HARNESS / "serve.js")]
    return Launch(command, b"", lambda message: json.dumps(message).encode())


def permission_flags(version: tuple[int, ...], folder: Path) -> list[str]:
    if version < runtimes.NODE_WITH_PERMISSIONS:
        return []
    stable = version >= (23, 5) or (22, 13) <= version < (23,)
    return [
        "--permission" if stable else "--experimental-permission",
        *(f"--allow-fs-read={HARNESS}", f"--allow-fs-read={folder}", f"--allow-fs-write={folder}"),
    ]


def environment(folder: Path) -> dict[str, str]:
    """Nothing of the user's but what an interpreter needs to start and to tell the time."""
    kept = {name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH", "TZ") if name in os.environ}
    places = dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), str(folder))
    return kept | places | {"OPENSSL_CONF": os.devnull, "MALLOC_ARENA_MAX": "1"}


def rules(language: Language, folder: Path) -> list[landlock.Rule]:
    program = runtimes.python() if language == "python" else runtimes.node().path
    return [*_shared_rules(program, paths.home()), (folder, landlock.WRITE), (Path(os.devnull), landlock.WRITE)]


@cache
def _shared_rules(program: Path, home: Path) -> list[landlock.Rule]:
    private = [home, Path("~").expanduser(), paths.CURRICULA, HARNESS.parents[1]]
    hidden = [path.resolve() for path in private]
    # An interpreter from pyenv, uv, conda or nvm keeps its libraries beside it, often under the home folder.
    roots = [*_SYSTEM, str(program.parent.parent / "lib"), *os.environ.get("LD_LIBRARY_PATH", "").split(":")]
    if program == runtimes.python():
        roots += [sysconfig.get_path("stdlib"), str(Path(sys.base_exec_prefix, sys.platlibdir))]
    real = {Path(root).resolve() for root in roots if root.startswith("/") and Path(root).exists()}
    found = [rule for root in real for rule in landlock.readable(root, hidden)]
    return [*found, (HARNESS, landlock.READ), (program, landlock.RUN), (_loader(program), landlock.RUN)]


def _loader(program: Path) -> Path:
    """The dynamic linker that an ELF file names near its start. Starting the file runs the linker too."""
    with program.open("rb") as file:
        named = re.search(rb"(/[ -~]*/ld[-.\w]*\.so[.\d]*)\0", file.read(64 * 1024))
    return Path(os.fsdecode(named[1])) if named else Path("/usr/lib")


@cache
def _python_harness() -> bytes:
    """Compiling it in each new process would cost as much as starting one."""
    modules = []
    for name in (f"escola_tui.runner.harness.{module}" for module in _MODULES):
        spec = importlib.util.find_spec(name)
        assert spec is not None
        modules.append((name, spec.loader.get_code(name)))  # type: ignore[union-attr]
    return marshal.dumps(modules)
