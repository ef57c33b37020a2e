"""Where the process starts: two savings that must come before any import, and then the command line."""

import gc
import os


def start() -> int:
    # Pydantic would read the metadata of every installed package, looking for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    # What is imported is there to stay, so the garbage collector need never look at it.
    gc.disable()
    try:
        from escola_tui.cli.main import main

        gc.freeze()
        gc.enable()
        return main()
    except KeyboardInterrupt:  # While still loading, before `main` could catch it.
        return 130


if __name__ == "__main__":
    raise SystemExit(start())
