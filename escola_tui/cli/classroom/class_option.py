"""`--class`, which chooses one of a teacher's classes."""

import argparse

from escola_tui.base.errors import BadInput
from escola_tui.base.text import fold, one_line


def chosen_class(options: argparse.Namespace) -> str | None:
    """Return the class that `--class` names, before or after an action, and refuse a second one."""
    given: list[str] = [*(options.chosen or ()), *(getattr(options, "class", None) or ())]
    names = list({fold(one_line(name)): name for name in given}.values())
    if len(names) > 1:
        raise BadInput("classroom.one_class", names="; ".join(names))
    return names[0] if names else None
