"""Numbers as people type them in a form or on the command line."""

import re

from escola_tui.base.errors import BadInput

_NO_CAP = ("none", "off", "nenhum", "sem")


def daily_cap(typed: str) -> int | None:
    """Read a daily cap of tokens, with or without marks between the thousands. None is no cap."""
    typed = typed.strip()
    if typed.lower() in _NO_CAP:
        return None
    if not re.fullmatch(r"[0-9]{1,12}|[1-9][0-9]{0,2}([., ])[0-9]{3}(\1[0-9]{3}){0,2}", typed):
        raise BadInput("classroom.bad_cap", found=typed[:20])
    return int(re.sub(r"\D", "", typed))
