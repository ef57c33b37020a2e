"""Where the process starts: two savings that must come before any import, and then the command line."""

import gc
import os


def start() -> int:
    # Pydantic would read the metadata of every installed package, looking for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    gc.disable()  # Until the command is loaded; see `cli.main`.
    try:
        from escola_tui.cli.main import main

        return main()
    except KeyboardInterrupt:  # While still loading, before `main` could catch it.
        return 130


if __name__ == "__main__":
    raise SystemExit(start())
