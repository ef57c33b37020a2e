"""Where the process starts: two savings that must come before any import, and then the command line."""

import gc
import os
import sys
from types import ModuleType


def _do_without_pydantic_plugins() -> None:
    """Pydantic would read the metadata of every installed package, looking for plugins.

    Even with its switch off, its loader imports `importlib.metadata` and `email`, which is 2% of the start.
    """
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    loader = ModuleType("pydantic.plugin._loader")
    vars(loader)["get_plugins"] = list
    sys.modules.setdefault(loader.__name__, loader)


def start() -> int:
    _do_without_pydantic_plugins()
    gc.disable()  # Until the command is loaded; see `cli.main`.
    try:
        from escola_tui.cli.main import main

        return main()
    except KeyboardInterrupt:  # While still loading, before `main` could catch it.
        return 130


if __name__ == "__main__":
    raise SystemExit(start())
