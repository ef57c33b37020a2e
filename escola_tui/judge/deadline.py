"""The time that one verdict may take."""

import time
from dataclasses import dataclass
from threading import Event


class OutOfTime(Exception):
    """The Judge could not finish, so the reply stays unseen."""


@dataclass(frozen=True)
class Deadline:
    """When the Judge must have finished, and the event that stops it sooner."""

    ends_at: float
    stop: Event | None

    def left(self) -> float:
        """The seconds that are left. Raises `OutOfTime` when there are none."""
        seconds = self.ends_at - time.monotonic()
        if seconds <= 0 or (self.stop and self.stop.is_set()):
            raise OutOfTime
        return seconds
