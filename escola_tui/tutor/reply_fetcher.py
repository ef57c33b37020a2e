"""Gets one whole reply over a bad connection, or a fault, in bounded time."""

import asyncio
import contextlib
import math
from collections.abc import Callable
from dataclasses import dataclass

from escola_tui.tutor.faults import Cause, TutorFault
from escola_tui.tutor.progress import Progress
from escola_tui.tutor.provider_client import ProviderClient
from escola_tui.tutor.providers.protocol import Prompt, StreamChunk, StreamEnd
from escola_tui.tutor.reasoning import without_reasoning

CHARACTERS_PER_TOKEN = 4  # for a server that reports no usage
MAX_REPORTED_TOKENS = 10_000_000  # more than this is no count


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
    # An `openai` server sends nothing while it queues, loads the model and reads the prompt. That wait is not wasted.
    timeouts_to_start: float = 12
    while_loading: float = 2  # between requests to a server that says that it is loading the model
    tick: float = 1  # between reports of a long wait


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
        self._may_last = max(timeouts.wasted, self._timeout * timeouts.timeouts_per_reply)
        self._ends = self._started + self._may_last
        self._starts_slowly = client.connection.provider == "openai"
        self._must_start_by = self._started + self._timeout * timeouts.timeouts_to_start
        self._is_quiet = True  # nothing else is being reported
        self._is_reasoning = False
        self.seconds_to_start: float | None = None  # from the request to the model's first token

    async def fetch(self, prompt: Prompt, most_characters: int) -> Delivered:
        """A reply that loops, or runs past `most_characters`, is dropped there, and comes back as not complete."""
        reporting = asyncio.create_task(self._report_long_waits())
        try:
            return await self._fetch(prompt, most_characters)
        finally:
            reporting.cancel()

    async def _fetch(self, prompt: Prompt, most_characters: int) -> Delivered:
        gives_up = min(self._ends, self._started + self._may_waste)
        try:
            async with asyncio.timeout_at(gives_up):
                await self._client.open()
        except TimeoutError:
            cause = Cause.KEYRING_LOCKED if self._client.waits_for_keyring else Cause.SILENT
            raise TutorFault(cause, self._client.connection) from None
        retries = 0
        last_retry = min(self._now() + self._timeouts.retrying, gives_up - self._timeouts.least_wait)
        while True:
            try:
                return await self._attempt(prompt, most_characters)
            except TutorFault as fault:
                if fault.cause is Cause.LOADING and self._now() + self._timeouts.while_loading < self._must_start_by:
                    await asyncio.sleep(self._timeouts.while_loading)
                    continue
                if retries >= min(fault.retries, len(self._timeouts.pauses)):
                    raise
                pause = max(self._timeouts.pauses[retries], fault.wait or 0)
                if self._now() + pause > last_retry:
                    raise
            retries += 1
            await self._count_down(pause)

    async def _report_long_waits(self) -> None:
        while True:
            await asyncio.sleep(self._timeouts.tick)
            waited = self._now() - self._started
            if waited < self._timeouts.long_gap or not self._is_quiet:
                continue
            if self._client.waits_for_keyring:
                self._on_progress(Progress(waiting_for="keyring", waited=int(waited)))
            elif self._is_reasoning:
                self._on_progress(Progress(waiting_for="reasoning", waited=int(waited)))
            elif self._starts_slowly:
                self._on_progress(Progress(waiting_for="model", waited=int(waited)))

    async def _count_down(self, seconds: float) -> None:
        self._is_quiet = False
        for left in range(math.ceil(seconds), 0, -1):
            self._on_progress(Progress(retry_in=left))
            await asyncio.sleep(min(1, seconds - left + 1))
        self._on_progress(Progress())

    async def _attempt(self, prompt: Prompt, most_characters: int) -> Delivered:
        raw, end, thoughts = "", None, 0
        sent = last_content = self._now()
        wasted = sent - self._started
        self._is_quiet, self._is_reasoning, self.seconds_to_start = True, False, None
        try:
            async with asyncio.timeout_at(self._deadline(last_content, wasted)) as limit:
                async with contextlib.aclosing(self._client.stream(prompt)) as events:
                    async for event in events:
                        if isinstance(event, StreamEnd):
                            end = event
                            break
                        if event != StreamChunk():
                            gap, last_content = self._now() - last_content, self._now()
                            if self._awaits_slow_start:
                                wasted, self._ends = 0, self._now() + self._may_last
                            elif gap >= self._timeouts.long_gap:
                                wasted += gap
                            if self.seconds_to_start is None:
                                self.seconds_to_start = self._now() - sent
                        if event.thought:
                            thoughts += 1
                            self._is_reasoning = True
                        if event.text:
                            raw += event.text
                            self._is_quiet = False
                            self._on_progress(Progress(len(raw)))
                        if len(raw) + thoughts > most_characters or _is_looping(raw):
                            end = StreamEnd(complete=False)
                            break
                        # A stream that is always ready would never give the screen, or the time limit, a turn.
                        await asyncio.sleep(0)
                        limit.reschedule(self._deadline(last_content, wasted))
        except TimeoutError:
            if end is None:  # Otherwise the reply is whole, and only hanging up was slow.
                raise TutorFault(self._cause_of_timeout(limit.when()), self._client.connection) from None
        if end is None:
            raise TutorFault(Cause.CUT_OFF, self._client.connection)
        text = without_reasoning(raw)
        if not text.strip() and not end.complete:
            raise TutorFault(Cause.ONLY_THOUGHT, self._client.connection)
        if type(end.tokens) is int and 0 < end.tokens <= MAX_REPORTED_TOKENS:
            return Delivered(text, end.complete, end.tokens)
        return Delivered(text, end.complete, (prompt.characters + len(raw)) // CHARACTERS_PER_TOKEN)

    @property
    def _awaits_slow_start(self) -> bool:
        return self._starts_slowly and self.seconds_to_start is None

    def _cause_of_timeout(self, deadline: float | None) -> Cause:
        if self._client.waits_for_keyring:
            return Cause.KEYRING_LOCKED
        if self._awaits_slow_start:
            return Cause.NEVER_STARTED
        return Cause.ENDLESS if deadline == self._ends else Cause.SILENT

    def _deadline(self, last_content: float, wasted: float) -> float:
        if self._awaits_slow_start:
            return self._must_start_by
        spare = max(self._may_waste - wasted, self._timeouts.least_wait)
        return min(self._now() + self._timeout, last_content + spare, self._ends)


def _is_looping(reply: str) -> bool:
    """Whether the reply keeps repeating its end, as a small model may do for minutes."""
    return reply.count(reply[-200:]) >= 8
