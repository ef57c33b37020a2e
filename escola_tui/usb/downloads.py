"""What goes on a stick from elsewhere: Python and Node from conda-forge, and Escola's libraries from PyPI."""

import asyncio
import importlib.metadata
import importlib.util
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from escola_tui.base.errors import BadInput

PYTHON_VERSION = (3, 11)
_PYTHON = ".".join(map(str, PYTHON_VERSION))
_NODE = "22"
_CHANNELS = ["conda-forge"]
# Windows 10 has its own C runtime and certificates. The rest serve tkinter, OpenMP and time zones, or hold no file.
_UNUSED = {"ucrt", "ca-certificates", "tk", "vcomp14", "tzdata", "vc", "pip"}


@dataclass(frozen=True)
class CondaPackage:
    """A package of conda-forge, unpacked in a folder."""

    name: str
    version: str
    license: str
    folder: Path


def require_tools() -> None:
    if not all(map(importlib.util.find_spec, ("rattler", "uv"))):
        raise BadInput("usb.no_tools")


def fetch_runtimes(scratch: Path, *, with_node: bool) -> list[CondaPackage]:
    """Download Python for Windows, with the DLLs that it needs, and Node."""
    import rattler
    from rattler.package_streaming import download_and_extract

    async def fetch() -> list[CondaPackage]:
        wanted = [f"python {_PYTHON}.* *_cpython", *([f"nodejs {_NODE}.*"] if with_node else [])]
        client, packages = rattler.Client.default_client(), []
        for record in await rattler.solve(_CHANNELS, wanted, platforms=["win-64", "noarch"]):
            if (name := record.name.normalized) not in _UNUSED:
                await download_and_extract(client, record.url, scratch / name, record.sha256)
                packages.append(CondaPackage(name, str(record.version), record.license or "", scratch / name))
        return packages

    try:
        return asyncio.run(fetch())
    except Exception as error:  # rattler's errors have no base class of their own.
        raise BadInput("usb.download_failed", source="conda-forge", cause=error) from error


def fetch_libraries(target: Path) -> None:
    """Install Escola's requirements as Windows needs them. pip would choose by this computer's system."""
    command = [
        *(sys.executable, "-m", "uv", "pip", "install", "--quiet", "--color=never", "--python", sys.executable),
        *("--python-platform=x86_64-pc-windows-msvc", f"--python-version={_PYTHON}", "--only-binary=:all:"),
        *("--link-mode=copy", "--target", str(target), "--requirements", "-"),
    ]
    requirements = "\n".join(importlib.metadata.requires("escola-tui") or ())
    done = subprocess.run(command, input=requirements, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode:
        raise BadInput("usb.download_failed", source="PyPI", cause=done.stderr.strip())


def compiler(windows_python: Path, scratch: Path) -> Path:
    """A Python that runs here and writes the bytecode of the stick's version, downloaded if need be."""
    if sys.version_info[:2] == PYTHON_VERSION:
        return Path(sys.executable)
    if sys.platform == "win32":
        return windows_python
    else:  # noqa: RET505 (mypy tells platforms apart only by branches)
        try:
            asyncio.run(_install_here([f"python {_PYTHON}.* *_cpython"], scratch))
        except Exception as error:
            raise BadInput("usb.download_failed", source="conda-forge", cause=error) from error
        return scratch / "bin" / "python"


async def _install_here(wanted: Sequence[str], prefix: Path) -> None:
    import rattler

    records = await rattler.solve(_CHANNELS, wanted, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, prefix, show_progress=False)
