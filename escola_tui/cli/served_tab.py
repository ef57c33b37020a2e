"""The process that `escola serve` starts, and from which each tab is forked. It is no command of its own."""

import gc
import os
import sys
import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from escola_tui.serving.forking import ServerLink


def start() -> int:
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    gc.disable()  # Until a tab's first frame; see `ui.base_app`.
    from escola_tui.serving.forking import fork_tabs
    from escola_tui.serving.preloading import preload

    server = fork_tabs(preload)
    if server is None:
        return 0
    status = _run_tab(server)
    server.tell(status)
    return status


def _run_tab(server: "ServerLink") -> int:
    from escola_tui.base import paths
    from escola_tui.base.errors import EscolaError
    from escola_tui.base.settings import load_settings
    from escola_tui.base.translator import Translator
    from escola_tui.runner.process.sharing import RunSlots, share_computer
    from escola_tui.serving.options import TAB_VARIABLE, TabOptions
    from escola_tui.storage.profiles import profile_named
    from escola_tui.study.app_context import AppContext
    from escola_tui.ui.app import StudentApp

    options, home = TabOptions.model_validate_json(os.environ[TAB_VARIABLE]), paths.home()
    say = Translator(options.locale)
    share_computer(RunSlots(options.slots_folder, options.max_runs))
    try:
        app_context = AppContext(
            home,
            say,
            load_settings(home).replace(daily_cap=options.daily_cap),
            options.connection,
            refuses_model=options.refuses_model,
            full_screen=True,
            is_served=True,
            uptime=time.monotonic,
            attended=True,
            asks_experience=True,
        )
        profile = profile_named(home, options.student)
        app = StudentApp(app_context, profile, app_context.usual_course(profile))
        app.end_when_closed(server.descriptor)
        return app.launch()
    except EscolaError as error:
        print(error.sentence(say), file=sys.stderr)
        return 2


if __name__ == "__main__":
    raise SystemExit(start())
