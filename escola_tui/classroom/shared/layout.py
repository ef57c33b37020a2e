"""How the files and directories of a class folder are named."""

import os
import re

from escola_tui.classroom.shared.transport import Transport

SUFFIX = ".escola"
TEACHERS = {1: "t-", 2: "t2-"}
"""By format, what starts the name of each update, course and register. A file replaces only those of its own format."""
_ADDRESS = re.compile(r"[0-9a-f]{32}")


def new_file_name(address: str) -> str:
    """Return a random name in a mailbox, so that no two computers write the same file."""
    return f"{address}/{os.urandom(10).hex()}{SUFFIX}"


def is_teachers(name: str) -> bool:
    return name.startswith(tuple(TEACHERS.values()))


def holds_a_class(transport: Transport) -> bool:
    return any(map(_ADDRESS.fullmatch, transport.listing("").folders))


def holds_another_class(transport: Transport, register_address: str) -> bool:
    """Whether a class lives there, and not the one whose register has this address."""
    return holds_a_class(transport) and register_address not in transport.listing("").folders
