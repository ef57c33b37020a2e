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
    """Runs a trial in this very process if it can change nothing unseen, and otherwise in a fork.

    Where there is no fork, every trial runs here, and the process ends after one that may have changed it.
    """

    def __init__(self, may_fork: bool) -> None:
        self.may_fork = may_fork
        self.fork = guard.install()
        self.reset = InterpreterReset()
        self.module_count = 0

    def serve(self, request: "dict[str, Any]") -> bool:
        """Run one trial, and say whether the next of its batch may follow."""
        trial = Trial(request)
        if len(sys.modules) != self.module_count:
            self.module_count = len(sys.modules)
            self.reset = InterpreterReset()
            gc.collect()
            gc.freeze()  # What was imported stays, so the collection after each trial need not look at it.
        if trial.level == reach.ANYTHING:
            trial.wire.send("unchecked")
        if self.may_fork and self.prefers_fork(trial):
            self.run_in_fork(trial)
            return False
        return self.run_here(trial) == "batch"

    def prefers_fork(self, trial: Trial) -> bool:
        found = trial.program.reach
        if trial.level == reach.ANYTHING or trial.request["options"] or found.may_hide_changes():
            return True
        # To end such code its process must end, and in bulk that happens too often to start a new one each time.
        return not trial.request["details"] and found.may_catch_anything()

    def run_here(self, trial: Trial) -> str:
        found = trial.program.reach
        if trial.level == reach.LIBRARY:
            self.reset.remember(found.modules)
        end = trial.run()
        if end.get("limit") == "memory" or trial.level == reach.ANYTHING:
            next_step = "nothing"
        elif trial.level == reach.NOTHING:
            next_step = "batch"
        elif found.may_hide_changes() or not self.reset.undo():
            next_step = "nothing"
        else:
            next_step = "request"
        trial.report(end, next_step)
        return next_step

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
        if sys.platform != "win32":
            for descriptor in (0, 1):
                os.set_blocking(descriptor, True)  # The child shared them, and may have changed this.
        trial.wire.send("gone")


def serve(may_fork: bool) -> None:
    timer.install(has_timers=may_fork)  # A system has both or neither.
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
