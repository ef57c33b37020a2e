"""The tutor with a model behind it: takes a `PromptInput` and gives a raw reply, for the Judge."""

import asyncio
import contextlib
import secrets
from collections.abc import Callable
from dataclasses import dataclass

from escola_tui.base.settings import Connection
from escola_tui.base.translator import Translator
from escola_tui.tutor.budget.window import HistoryWindow
from escola_tui.tutor.connection import context_tokens
from escola_tui.tutor.faults import Cause, TutorFault
from escola_tui.tutor.notes import Notes
from escola_tui.tutor.progress import Progress
from escola_tui.tutor.prompt import build_prompt
from escola_tui.tutor.prompt_input import ChatTurn, PromptInput
from escola_tui.tutor.prompt_writer import templates, without_school_markers
from escola_tui.tutor.provider_client import ProviderClient
from escola_tui.tutor.providers.protocol import Prompt
from escola_tui.tutor.reply_fetcher import ReplyFetcher, Timeouts
from escola_tui.tutor.search.vectors import Embedder

__all__ = ["ConnectionReport", "ModelTutor", "Progress", "Reply", "embedder_for", "try_connection"]

# Characters that a reply may spend in a `<think>` block, on top of the course's limit.
ROOM_TO_THINK = 16_000
TIMEOUTS = Timeouts()
SLOW_START = 20  # seconds before a first token, from which a model is called slow


@dataclass(frozen=True)
class Reply:
    """A model's reply, which the Judge has not yet seen."""

    text: str
    complete: bool
    tokens: int
    source: str | None  # the id of the lesson whose notes it drew on


@dataclass(frozen=True)
class ConnectionReport:
    """How a model that works did with a prompt of real size."""

    seconds_to_start: float
    replacement: str | None = None  # the model that answered, if the default one has been retired

    @property
    def is_slow(self) -> bool:
        return self.seconds_to_start >= SLOW_START

    def sentence(self, say: Translator) -> str:
        key = "tutor.starts_slowly" if self.is_slow else "tutor.starts_in"
        sentences = [say(key, seconds=say.decimal(self.seconds_to_start))]
        if self.replacement:
            sentences.append(say("tutor.model_replaced", model=self.replacement))
        return " ".join(sentences)


class ModelTutor:
    """Searches the notes, writes the prompt and fetches the reply."""

    def __init__(self, connection: Connection, notes: Notes, timeouts: Timeouts = TIMEOUTS) -> None:
        self._client = ProviderClient(connection)
        self._notes = notes
        self._timeouts = timeouts
        self._context_tokens = context_tokens(connection)
        self._window = HistoryWindow()

    async def reply(self, prompt_input: PromptInput, on_progress: Callable[[Progress], None]) -> Reply:
        """Raises only `TutorFault`."""
        fetcher = ReplyFetcher(self._client, on_progress, self._timeouts)
        passages = await self._notes.search(prompt_input.message, _searchable_lessons(prompt_input))
        most = prompt_input.course.file.limits.reply_characters + ROOM_TO_THINK
        prompt = await asyncio.to_thread(build_prompt, prompt_input, passages, self._context_tokens, self._window)
        # A rewrite or a tool's result is part of a turn whose cuts were already told.
        if prompt.cuts and prompt_input.message and not prompt_input.rewrite:
            on_progress(Progress(cuts=prompt.cuts))
        got = await fetcher.fetch(prompt, most)
        text = without_school_markers(got.text, prompt_input.locale)
        return Reply(text, got.complete, got.tokens, passages[0].lesson if passages else None)

    async def warm_up(self) -> None:
        """Imports the SDK. A fault waits for the first reply, where there is a student to tell."""
        with contextlib.suppress(TutorFault):
            await self._client.open()

    async def aclose(self) -> None:
        await self._client.aclose()
        await self._notes.aclose()


def _searchable_lessons(prompt_input: PromptInput) -> tuple[str, ...]:
    if prompt_input.phase == "placement":
        return ()  # The notes would give away what is being asked.
    return (*prompt_input.known, prompt_input.lesson) if prompt_input.lesson else prompt_input.known


async def try_connection(
    connection: Connection, on_progress: Callable[[Progress], None] = lambda _: None
) -> ConnectionReport:
    """Times one request of real size, with nothing of a student's in it, and tries the embedding model. No retry."""
    if connection.provider == "none":
        return ConnectionReport(0)
    async with contextlib.aclosing(ProviderClient(connection)) as client:
        fetcher = ReplyFetcher(client, on_progress, Timeouts(pauses=()))
        try:
            await fetcher.fetch(sample_prompt(), most_characters=20)
        except TutorFault as fault:
            if fault.cause is not Cause.ONLY_THOUGHT:  # It did answer, and was stopped while it thought.
                raise
    if fetcher.seconds_to_start is None:
        raise TutorFault(Cause.GARBLED, connection)
    if connection.embedding_model:
        await _try_embedding(connection.replace(model=connection.embedding_model))
    answered = client.connection.model
    return ConnectionReport(fetcher.seconds_to_start, answered if answered != connection.model else None)


def sample_prompt() -> Prompt:
    """A prompt at least as long as a usual first question's: the Portuguese templates, unfilled.

    It begins differently each time, or the server's cache would make a second test look fast.
    """
    text = "\n".join(templates("pt-BR").values())
    return Prompt(f"{secrets.token_hex(4)}\n{text}", (ChatTurn("student", "This is a test. Say OK."),))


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
