"""How the files and directories of a class folder are named."""

import os
import re

from escola_tui.classroom.shared.transport import Transport

SUFFIX = ".escola"
TEACHERS = "t-"
"""Starts the name of each update, course and register, which the teacher may replace."""
_ADDRESS = re.compile(r"[0-9a-f]{32}")


def new_file_name(address: str) -> str:
    """Return a random name in a mailbox, so that no two computers write the same file."""
    return f"{address}/{os.urandom(10).hex()}{SUFFIX}"


def holds_a_class(transport: Transport) -> bool:
    return any(map(_ADDRESS.fullmatch, transport.listing("").folders))


def holds_another_class(transport: Transport, register_address: str) -> bool:
    """Whether a class lives there, and not the one whose register has this address."""
    return holds_a_class(transport) and register_address not in transport.listing("").folders
