"""The interpreters that run a student's code: Escola's own Python, and the Node on PATH."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from escola_tui.base.errors import EscolaError
from escola_tui.curriculum.task import Language
from escola_tui.runner.process import landlock

# Node's permission flags, as Escola uses them, came with 20.7. Where the kernel confines, an older Node is enough.
NODE_WITH_PERMISSIONS = (20, 7)
NODE_UNDER_LANDLOCK = (18, 6)


class MissingRuntime(EscolaError):
    """The course's language cannot be run on this computer."""


@dataclass(frozen=True)
class Node:
    path: Path
    version: tuple[int, ...]


def require(language: Language) -> None:
    if language == "javascript":
        node()


def version(language: Language) -> str | None:
    if language == "python":
        return ".".join(map(str, sys.version_info[:3]))
    try:
        return ".".join(map(str, _installed().version))
    except MissingRuntime:
        return None


@cache
def python() -> Path:
    """The interpreter behind a virtual environment, which a student's code has no need to see."""
    return Path(getattr(sys, "_base_executable", None) or sys.executable).resolve()


def node() -> Node:
    found = _installed()
    if found.version < (NODE_UNDER_LANDLOCK if landlock.available() else NODE_WITH_PERMISSIONS):
        raise MissingRuntime("runner.old_node", found=".".join(map(str, found.version)))
    return found


def _installed() -> Node:
    command = shutil.which("node") or shutil.which("nodejs")
    if command is None:
        raise MissingRuntime("runner.no_node")
    return _ask(command)


@cache
def _ask(command: str) -> Node:
    """What is on PATH may be a version manager's shim, which could not start inside the sandbox."""
    environment = {name: value for name, value in os.environ.items() if name != "NODE_OPTIONS"}
    try:
        answer = subprocess.run(
            [command, "-p", "process.version + process.execPath"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=environment,
            timeout=30,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        raise MissingRuntime("runner.broken_node", path=command) from None
    told = re.fullmatch(r"v(\d+)\.(\d+)\.(\d+)(?:-[\w.]+)?(.+)", os.fsdecode(answer.stdout).strip())
    if told is None:
        raise MissingRuntime("runner.broken_node", path=command)
    return Node(Path(told[4]).resolve(), tuple(map(int, told.groups()[:3])))
