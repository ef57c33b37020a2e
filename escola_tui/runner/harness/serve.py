"""The Python harness's main loop: gives each trial a process in which it can change nothing for the next."""

import gc
import os
import sys

from escola_tui.runner.harness import guard, reach, timer
from escola_tui.runner.harness.reset import InterpreterReset
from escola_tui.runner.harness.trial import Trial
from escola_tui.runner.harness.wire import Wire, receive

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class TrialServer:
    """Runs code that can reach nothing shared in this very process, and any other in a fork of it.

    Where there is no fork, the other code runs here too. Then its changes are undone, or the process ends.
    """

    def __init__(self, may_fork: bool) -> None:
        self.may_fork = may_fork and hasattr(os, "fork")
        self.fork = guard.install()
        self.reset = InterpreterReset()
        self.module_count = 0

    def serve(self, request: "dict[str, Any]") -> bool:
        """Run one trial, and say whether the next of its batch may follow."""
        trial = Trial(request)
        if len(sys.modules) != self.module_count:
            self.module_count = len(sys.modules)
            gc.collect()
            gc.freeze()  # What was imported stays, so the collection after each trial need not look at it.
        if trial.level == reach.NOTHING:
            end = trial.run()
            trial.report(end, "nothing" if end.get("limit") == "memory" else "batch")
            return True
        if trial.level == reach.ANYTHING:
            trial.wire.send("unchecked")
        if self.may_fork:
            self.run_in_fork(trial)
        else:
            self.reset.remember(trial.program.reach.modules)
            end = trial.run()
            is_clean = trial.level == reach.LIBRARY and end.get("limit") != "memory" and self.reset.undo()
            trial.report(end, "request" if is_clean else "nothing")
        return False

    def run_in_fork(self, trial: Trial) -> None:
        child = self.fork()
        if child == 0:
            try:
                trial.is_shared = False
                trial.wire.send("process", os.getpid())
                trial.report(trial.run(), "request")
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        for descriptor in (0, 1):
            os.set_blocking(descriptor, True)  # The child shared them, and may have changed this.
        trial.wire.send("gone")


def serve(may_fork: bool) -> None:
    timer.install()
    server = TrialServer(may_fork)
    gc.freeze()
    Wire("").send("ready")
    while True:
        requests = receive()
        if requests[0]["console"]:
            from escola_tui.runner.harness.console import serve_console

            serve_console(requests[0])
        for request in requests:
            if not server.serve(request):
                break
