"""Gets one whole reply over a bad connection, or a fault, in bounded time."""

import asyncio
import contextlib
import math
import re
from collections.abc import Callable
from dataclasses import dataclass

from escola_tui.tutor.faults import Cause, TutorFault
from escola_tui.tutor.provider_client import ProviderClient
from escola_tui.tutor.providers.protocol import End, Prompt, StreamChunk

CHARACTERS_PER_TOKEN = 4  # for a server that reports no usage

_THINKING = re.compile(r"<(think|thinking|thought|reasoning)>.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE)
# Some chat templates open the block in the prompt, so that only its end is in the reply.
_OPENED_EARLIER = re.compile(r"\A.*</think>", re.DOTALL | re.IGNORECASE)


@dataclass(frozen=True)
class Progress:
    """How far a reply has come. It never holds the text, which nobody may see before the Judge has."""

    characters: int = 0
    retry_in: int | None = None


@dataclass(frozen=True)
class Delivered:
    """A reply as it arrived, less the model's reasoning."""

    text: str
    complete: bool
    tokens: int


@dataclass(frozen=True)
class Timeouts:
    """The time limits of one reply, in seconds.

    The defaults leave room for start-up within the 30 s in which a fault is promised.
    """

    pauses: tuple[float, ...] = (1, 2, 4)  # before each retry, unless the server asks for longer
    retrying: float = 20  # no retry starts later than this after the first request
    wasted: float = 26  # failed attempts, pauses and long gaps, all added up
    long_gap: float = 5  # a shorter one is only a slow model at work
    least_wait: float = 2  # for the next piece, however much was wasted before it
    timeouts_per_reply: float = 5  # how long a reply may trickle in, and never less than `wasted`


class ReplyFetcher:
    """One reply's requests and its clock, which starts when this is made."""

    def __init__(self, client: ProviderClient, on_progress: Callable[[Progress], None], timeouts: Timeouts) -> None:
        self._client = client
        self._on_progress = on_progress
        self._timeouts = timeouts
        self._now = asyncio.get_running_loop().time
        self._started = self._now()
        self._timeout = client.connection.timeout
        # Whoever sets a longer timeout has a slow model, and has asked to wait for it.
        self._may_waste = timeouts.wasted if self._timeout < timeouts.wasted else math.inf
        self._ends = self._started + max(timeouts.wasted, self._timeout * timeouts.timeouts_per_reply)

    async def fetch(self, prompt: Prompt, most_characters: int) -> Delivered:
        """A reply that loops, or runs past `most_characters`, is dropped there, and comes back as not complete."""
        gives_up = min(self._ends, self._started + self._may_waste)
        try:
            async with asyncio.timeout_at(gives_up):
                await self._client.open()
        except TimeoutError:
            raise TutorFault(Cause.SILENT, self._client.connection) from None
        pauses = iter(self._timeouts.pauses)
        last_retry = min(self._now() + self._timeouts.retrying, gives_up - self._timeouts.least_wait)
        while True:
            try:
                return await self._attempt(prompt, most_characters)
            except TutorFault as fault:
                pause = max(next(pauses, math.inf), fault.wait or 0)
                if not fault.may_pass or self._now() + pause > last_retry:
                    raise
            await self._count_down(pause)

    async def _count_down(self, seconds: float) -> None:
        for left in range(math.ceil(seconds), 0, -1):
            self._on_progress(Progress(retry_in=left))
            await asyncio.sleep(min(1, seconds - left + 1))
        self._on_progress(Progress())

    async def _attempt(self, prompt: Prompt, most_characters: int) -> Delivered:
        raw, end = "", None
        last_content, wasted = self._now(), self._now() - self._started
        try:
            async with asyncio.timeout_at(self._deadline(last_content, wasted)) as limit:
                async with contextlib.aclosing(self._client.stream(prompt)) as events:
                    async for event in events:
                        if isinstance(event, End):
                            end = event
                            break
                        if event != StreamChunk():
                            gap, last_content = self._now() - last_content, self._now()
                            wasted += gap if gap >= self._timeouts.long_gap else 0
                        if event.text:
                            raw += event.text
                            self._on_progress(Progress(len(raw)))
                        if len(raw) > most_characters or _is_looping(raw):
                            end = End(complete=False)
                            break
                        # A stream that is always ready would never give the screen, or the time limit, a turn.
                        await asyncio.sleep(0)
                        limit.reschedule(self._deadline(last_content, wasted))
        except TimeoutError:
            if end is None:  # Otherwise the reply is whole, and only hanging up was slow.
                cause = Cause.ENDLESS if limit.when() == self._ends else Cause.SILENT
                raise TutorFault(cause, self._client.connection) from None
        if end is None:
            raise TutorFault(Cause.CUT_OFF, self._client.connection)
        text = without_thinking(raw)
        if not text.strip() and not end.complete:
            raise TutorFault(Cause.ONLY_THOUGHT, self._client.connection)
        reported = end.tokens if isinstance(end.tokens, int) and end.tokens > 0 else None
        return Delivered(text, end.complete, reported or (prompt.characters + len(raw)) // CHARACTERS_PER_TOKEN)

    def _deadline(self, last_content: float, wasted: float) -> float:
        spare = max(self._may_waste - wasted, self._timeouts.least_wait)
        return min(self._now() + self._timeout, last_content + spare, self._ends)


def _is_looping(reply: str) -> bool:
    """Whether the reply keeps repeating its end, as a small model may do for minutes."""
    return reply.count(reply[-200:]) >= 8


def without_thinking(reply: str) -> str:
    """The reply less its reasoning blocks, where a model works the solution out."""
    text = _OPENED_EARLIER.sub("", _THINKING.sub("", reply))
    return reply if text == reply else text.lstrip("\n")
