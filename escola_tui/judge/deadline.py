"""The time that one verdict may take."""

import time
from dataclasses import dataclass
from threading import Event


class OutOfTime(Exception):
    """The Judge could not finish, so the reply stays unseen."""


@dataclass(frozen=True)
class Deadline:
    deadline: float
    stop: Event | None

    def left(self) -> float:
        """Raises `OutOfTime` when there is none."""
        seconds = self.deadline - time.monotonic()
        if seconds <= 0 or (self.stop and self.stop.is_set()):
            raise OutOfTime
        return seconds
