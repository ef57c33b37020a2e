"""Marks for the tests that can't run everywhere. Each reason starts with its kind, so that `pytest -rs` sorts them."""

import ctypes
import sys

import pytest

IS_WINDOWS = sys.platform == "win32"
IS_WINE = IS_WINDOWS and hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")


def linux_by_design(what):
    return pytest.mark.skipif(sys.platform != "linux", reason=f"Linux only, by design: {what}")


def windows_lacks(what):
    return pytest.mark.skipif(IS_WINDOWS, reason=f"Windows has no {what}")


def wine_cannot(what):
    return pytest.mark.skipif(IS_WINE, reason=f"Wine cannot {what}")


windows_only = pytest.mark.skipif(not IS_WINDOWS, reason="Windows only")
needs_terminal = windows_lacks("pseudo-terminal of the POSIX kind, through which this test types")
needs_full_disk = windows_lacks("limit on the size of a process's files, which stands in for a full disk")


def with_room(size):
    """Options for `escola`, under which no file can grow beyond so many bytes."""
    import resource

    return {
        # Under this limit Python would leave cut-off .pyc files behind.
        "env": {"PYTHONDONTWRITEBYTECODE": "1"},
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
    }
