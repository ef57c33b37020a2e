"""All that differs between Linux, macOS and Windows."""

import locale
import os
import sys

from escola_tui.base.words import Locale


def system_locale() -> Locale:
    name = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG", "LANGUAGE"))), "")
    if not name and sys.platform == "win32":
        name = locale.getlocale()[0] or ""
    return "pt-BR" if name.lower().startswith(("pt", "portuguese")) else "en"
