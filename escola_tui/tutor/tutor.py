"""The tutor with a model behind it: takes a `PromptInput` and gives a raw reply, for the Judge."""

import asyncio
import contextlib
from collections.abc import Callable
from dataclasses import dataclass

from escola_tui.base.settings import Connection
from escola_tui.tutor.faults import Cause, TutorFault
from escola_tui.tutor.notes import Notes
from escola_tui.tutor.prompt import build_prompt
from escola_tui.tutor.prompt_input import ChatTurn, PromptInput
from escola_tui.tutor.provider_client import ProviderClient
from escola_tui.tutor.providers.protocol import Prompt
from escola_tui.tutor.reply_fetcher import Progress, ReplyFetcher, Timeouts
from escola_tui.tutor.vectors import Embedder

__all__ = ["ModelTutor", "Progress", "Reply", "embedder_for", "try_connection"]

# Characters that a reply may spend in a `<think>` block, on top of the course's limit.
ROOM_TO_THINK = 16_000
TIMEOUTS = Timeouts()
_GREETING = Prompt("Answer with one word.", (ChatTurn("student", "Say OK."),))


@dataclass(frozen=True)
class Reply:
    """A model's reply, which the Judge has not yet seen."""

    text: str
    complete: bool
    tokens: int
    source: str | None  # the id of the lesson whose notes it drew on


class ModelTutor:
    """Searches the notes, writes the prompt and fetches the reply."""

    def __init__(self, connection: Connection, notes: Notes, timeouts: Timeouts = TIMEOUTS) -> None:
        self._client = ProviderClient(connection)
        self._notes = notes
        self._timeouts = timeouts

    async def reply(self, prompt_input: PromptInput, on_progress: Callable[[Progress], None]) -> Reply:
        """Raises only `TutorFault`."""
        fetcher = ReplyFetcher(self._client, on_progress, self._timeouts)
        # During the placement the notes would give away what is being asked.
        reached = (
            () if prompt_input.phase == "placement" else (*prompt_input.known, *filter(None, [prompt_input.lesson]))
        )
        passages = await self._notes.search(prompt_input.message, reached)
        most = prompt_input.course.file.limits.reply_characters + ROOM_TO_THINK
        got = await fetcher.fetch(build_prompt(prompt_input, passages), most)
        return Reply(got.text, got.complete, got.tokens, passages[0].lesson if passages else None)

    async def warm_up(self) -> None:
        """Imports the SDK. A fault waits for the first reply, where there is a student to tell."""
        with contextlib.suppress(TutorFault):
            await self._client.open()

    async def aclose(self) -> None:
        await self._client.aclose()
        await self._notes.aclose()


async def try_connection(connection: Connection) -> None:
    """One tiny request, with nothing of a student's in it, and one more for the embedding model. No retry."""
    if connection.provider == "none":
        return
    async with contextlib.aclosing(ProviderClient(connection)) as client:
        try:
            await ReplyFetcher(client, lambda _: None, Timeouts(pauses=())).fetch(_GREETING, most_characters=20)
        except TutorFault as fault:
            if fault.cause is not Cause.ONLY_THOUGHT:  # It did answer, and was stopped while it thought.
                raise
    if connection.embedding_model:
        await _try_embedding(connection.replace(model=connection.embedding_model))


async def _try_embedding(connection: Connection) -> None:
    async with contextlib.aclosing(ProviderClient(connection)) as client:
        try:
            async with asyncio.timeout(connection.timeout):
                vectors = await client.embed(["OK"])
        except TimeoutError:
            raise TutorFault(Cause.SILENT, connection) from None
    if not any(vectors):
        raise TutorFault(Cause.GARBLED, connection)


def embedder_for(connection: Connection) -> Embedder | None:
    return ProviderClient(connection) if connection.provider != "none" and connection.embedding_model else None
