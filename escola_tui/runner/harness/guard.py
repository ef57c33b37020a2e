"""The audit hook: on every system, it stops the accidents that the kernel stops only on Linux."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# How many of each event's first arguments are paths that it changes.
_CHANGES = {"os.rename": 2} | dict.fromkeys(
    ("os.remove", "os.rmdir", "os.mkdir", "os.truncate", "os.chmod", "os.chown", "os.utime", "os.chdir"), 1
)
_NEVER = (
    *("os.system", "os.exec", "os.fork", "os.spawn", "os.posix_spawn", "os.startfile", "os.kill", "os.link"),
    *("os.symlink", "os.setxattr", "os.removexattr", "os.chflags", "subprocess.", "ctypes.", "winreg.", "syslog."),
    *("_winapi.Create", "_winapi.OpenProcess", "_winapi.Terminate", "webbrowser.", "resource.", "socket."),
)
# These reach the system without raising an audit event.
_UNAUDITED = ("_ctypes", "_dbm", "_gdbm", "_posixshmem", "_multiprocessing")


def _refuse(what: object = None, *_: object) -> None:
    raise PermissionError(13, "Permission denied", what)


def _is_making_a_pair() -> bool:
    """Whether `socket.socketpair` is running. asyncio wakes itself through a pair, which Windows makes on loopback."""
    frame: FrameType | None = sys._getframe()
    while frame:
        if frame.f_code.co_name.endswith("socketpair") and frame.f_globals.get("__name__") == "socket":
            return True
        frame = frame.f_back
    return False


def install() -> "Callable[[], int]":
    """Add the hook, and return the only way that is left to fork."""
    forking: list[bool] = []
    folder = os.path.realpath(".")
    library = [os.path.realpath(path) for path in (*sys.path, "/usr/share/zoneinfo") if path]
    realpath, normcase, fsdecode, separator = os.path.realpath, os.path.normcase, os.fsdecode, os.sep

    def require(path: "Any", places: list[str]) -> None:
        if isinstance(path, int) or path == os.devnull:
            return
        real = normcase(realpath(fsdecode(path or "."))) + separator
        if "site-packages" in real or not any(real.startswith(normcase(place) + separator) for place in places):
            _refuse(path)

    def hook(event: str, arguments: "tuple[Any, ...]") -> None:
        if event == "open":
            require(arguments[0], [folder] if arguments[2] & _WRITING else [folder, *library])
        elif event in ("os.listdir", "os.scandir"):
            require(arguments[0], [folder, *library])
        elif event in _CHANGES:
            for path in arguments[: _CHANGES[event]]:
                require(path, [folder])
        elif event == "_winapi.CopyFile2":
            require(arguments[0], [folder, *library])
            require(arguments[1], [folder])
        elif event.startswith("socket.") and _is_making_a_pair():
            pass
        elif event == "sqlite3.connect":
            require("/" if fsdecode(arguments[0]).startswith("file:") else arguments[0], [folder])
        elif event == "import" and arguments[0] == "_tkinter":
            raise ModuleNotFoundError("No module named 'tkinter'", name="tkinter")  # There is no window to draw in.
        elif event == "os.fork" and forking:
            forking.clear()
        elif event.startswith(_NEVER) or (event == "import" and arguments[0] in _UNAUDITED):
            _refuse(arguments[0] if event == "import" else event)

    # It is unaudited too, but much of the library imports it without ever starting a process.
    spawner = sys.modules["_posixsubprocess"] = type(sys)("_posixsubprocess")
    vars(spawner)["fork_exec"] = _refuse
    sys.addaudithook(hook)

    def fork() -> int:
        forking.append(True)
        child: int = vars(os)["fork"]()
        return child

    return fork
