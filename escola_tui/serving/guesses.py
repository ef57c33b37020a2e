"""Slows down guesses at a code. A whole class shares one address, so nobody is ever locked out for long."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from escola_tui.base.errors import BadInput

FREE_MISTAKES = 5
"""Wrong codes from one address that cost no wait."""
LONGEST_PAUSE = 2.0
MOST_WAITING = 60
FORGOTTEN_AFTER = 600


@dataclass
class _AddressQueue:
    """The codes from one address that wait to be tried, and its wrong ones so far."""

    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    waiting: int = 0
    mistakes: int = 0
    last_mistake: float = 0


class GuessLimiter:
    """Takes each address's codes one at a time, and pauses after a wrong one. Guessing in parallel gains nothing."""

    def __init__(self) -> None:
        self._queues: dict[str, _AddressQueue] = {}

    @asynccontextmanager
    async def turn(self, address: str) -> AsyncIterator[None]:
        """Wait for this address's turn. A `BadInput` from the block is a wrong code."""
        recent = time.monotonic() - FORGOTTEN_AFTER
        self._queues = {
            key: queue for key, queue in self._queues.items() if queue.waiting or queue.last_mistake > recent
        }
        queue = self._queues.setdefault(address, _AddressQueue())
        if queue.waiting >= MOST_WAITING:
            raise TooManyGuesses
        queue.waiting += 1
        try:
            async with queue.lock:
                try:
                    yield
                except BadInput:
                    queue.mistakes, queue.last_mistake = queue.mistakes + 1, time.monotonic()
                    await asyncio.sleep(pause_after(queue.mistakes))
                    raise
        finally:
            queue.waiting -= 1


class TooManyGuesses(BadInput):
    """Too many codes from one address are waiting to be tried."""

    def __init__(self) -> None:
        super().__init__("serve.too_many_guesses")


def pause_after(mistakes: int) -> float:
    return min(LONGEST_PAUSE, max(0, mistakes - FREE_MISTAKES) * 0.25)
