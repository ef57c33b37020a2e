"""What an interpreter is given at its start: its environment, and the places that it may read and write."""

import os
import re
from functools import cache
from pathlib import Path

from escola_tui.base import paths
from escola_tui.runner.process import landlock
from escola_tui.runner.process.runtime import HARNESS, Runtime

_SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/nix/store", "/gnu/store", "/snap/node"),
    *("/home/linuxbrew/.linuxbrew", "/usr/share/zoneinfo", "/usr/share/nodejs", "/usr/share/icu"),
    *("/etc/ld.so.cache", "/etc/localtime", "/dev/urandom"),
)


def environment(folder: Path) -> dict[str, str]:
    """Nothing of the user's but what an interpreter needs to start and to tell the time."""
    kept = {name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH", "TZ") if name in os.environ}
    places = dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), str(folder))
    return kept | places | {"OPENSSL_CONF": os.devnull, "MALLOC_ARENA_MAX": "1"}


def rules(runtime: Runtime, folder: Path) -> list[landlock.Rule]:
    shared = _shared_rules(runtime, runtime.program(), paths.home())
    return [*shared, (folder, landlock.WRITE), (Path(os.devnull), landlock.WRITE)]


@cache
def _shared_rules(runtime: Runtime, program: Path, home: Path) -> list[landlock.Rule]:
    private = [home, Path("~").expanduser(), paths.CURRICULA, HARNESS.parents[1]]
    hidden = [path.resolve() for path in private]
    # An interpreter from pyenv, uv, conda or nvm keeps its libraries beside it, often under the home folder.
    roots = [*_SYSTEM, str(program.parent.parent / "lib"), *os.environ.get("LD_LIBRARY_PATH", "").split(":")]
    roots += runtime.libraries()
    real = {Path(root).resolve() for root in roots if root.startswith("/") and Path(root).exists()}
    found = [rule for root in real for rule in landlock.readable(root, hidden)]
    return [*found, (HARNESS, landlock.READ), (program, landlock.RUN), (_loader(program), landlock.RUN)]


def _loader(program: Path) -> Path:
    """The dynamic linker that an ELF file names near its start. Starting the file runs the linker too."""
    with program.open("rb") as file:
        named = re.search(rb"(/[ -~]*/ld[-.\w]*\.so[.\d]*)\0", file.read(64 * 1024))
    return Path(os.fsdecode(named[1])) if named else Path("/usr/lib")
