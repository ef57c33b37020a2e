"""The runtime of JavaScript: the Node on PATH."""

import atexit
import json
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from escola_tui.base.errors import DiskFault
from escola_tui.runner.limits import MEGABYTE, MEMORY
from escola_tui.runner.process import landlock
from escola_tui.runner.process.runtime import HARNESS, MissingRuntime, Runtime

# Node's permission flags, as Escola uses them, came with 20.7. Where the kernel confines, an older Node is enough.
NODE_WITH_PERMISSIONS = (20, 7)
NODE_UNDER_LANDLOCK = (18, 6)


@dataclass(frozen=True)
class InstalledNode:
    """Where Node really is, and its version."""

    path: Path
    version: tuple[int, ...]


class NodeRuntime(Runtime):
    """Starts Node on `serve.js`. It reserves far more memory than it uses, so it would not start under a limit."""

    def program(self) -> Path:
        found = _installed()
        if found.version < (NODE_UNDER_LANDLOCK if landlock.available() else NODE_WITH_PERMISSIONS):
            raise MissingRuntime("runner.old_node", found=".".join(map(str, found.version)))
        return found.path

    def version(self) -> tuple[int, ...]:
        return _installed().version

    def command(self, folder: Path) -> list[str]:
        return [
            str(self.program()),
            "--no-warnings",
            "--experimental-vm-modules",
            f"--max-old-space-size={MEMORY // MEGABYTE}",
            *permission_flags(self.version(), folder),
            str(_local_copy(HARNESS) / "serve.js"),
        ]

    def encode(self, message: object) -> bytes:
        return json.dumps(message).encode()


def permission_flags(version: tuple[int, ...], folder: Path) -> list[str]:
    if version < NODE_WITH_PERMISSIONS:
        return []
    stable = version >= (23, 5) or (22, 13) <= version < (23,)
    return [
        "--permission" if stable else "--experimental-permission",
        *(f"--allow-fs-read={_local_copy(HARNESS)}", f"--allow-fs-read={folder}", f"--allow-fs-write={folder}"),
    ]


@cache
def _local_copy(harness: Path) -> Path:
    """The harness's folder, or a copy if it is on a Windows network share: Node's permissions refuse all of those."""
    if not harness.drive.startswith("\\\\"):
        return harness
    try:
        copy = Path(tempfile.mkdtemp(prefix="escola-harness-")).resolve()
        atexit.register(shutil.rmtree, copy, ignore_errors=True)
        for file in harness.glob("*.js*"):
            shutil.copyfile(file, copy / file.name)
    except OSError as error:
        raise DiskFault(Path(error.filename or harness), error) from error
    return copy


def _installed() -> InstalledNode:
    command = shutil.which("node") or shutil.which("nodejs")
    if command is None:
        raise MissingRuntime("runner.no_node")
    return _ask(command)


@cache
def _ask(command: str) -> InstalledNode:
    """Ask Node where it is. What is on PATH may be a version manager's shim, which cannot start in the sandbox."""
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
    return InstalledNode(Path(told[4]).resolve(), tuple(map(int, told.groups()[:3])))
