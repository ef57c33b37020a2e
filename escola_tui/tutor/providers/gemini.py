"""Gemini, through the Interactions API."""

from collections.abc import AsyncGenerator, Sequence

from google import genai
from google.genai import interactions as api
from google.genai import types

from escola_tui.base.settings import Connection
from escola_tui.tutor.connection import endpoint
from escola_tui.tutor.faults import Cause, TutorFault, fault_in_answer, fault_in_exception
from escola_tui.tutor.prompt_input import ChatTurn
from escola_tui.tutor.providers.content import read_content
from escola_tui.tutor.providers.http import http_client
from escola_tui.tutor.providers.protocol import Prompt, StreamChunk, StreamEnd

# Thinking counts against it, so it is far above the length of a good reply.
MAX_OUTPUT_TOKENS = 4096


class Gemini:
    """The provider `gemini`, through Google's SDK."""

    def __init__(self, connection: Connection, key: str) -> None:
        self._connection = connection
        self._http = http_client(connection)
        # Kept in an attribute, since a client that is collected closes its connections.
        self._client = genai.Client(
            api_key=key,
            vertexai=False,
            http_options=types.HttpOptions(
                base_url=endpoint(connection),
                httpx_async_client=self._http,
                # For the SDK's blocking client, which is never used, but fails to build on a proxy that it dislikes.
                client_args={"trust_env": False},
                # The SDK would retry even a daily quota, and obey any Retry-After.
                retry_options=types.HttpRetryOptions(attempts=1),
            ),
        )
        # The first use of this attribute imports half of the SDK.
        self._interactions = self._client.aio.interactions

    async def stream(self, prompt: Prompt) -> AsyncGenerator[StreamChunk | StreamEnd, None]:
        events = await self._interactions.create(
            model=self._connection.model,
            input=[_step(turn) for turn in prompt.turns],
            system_instruction=prompt.system,
            generation_config={"thinking_level": "low", "max_output_tokens": MAX_OUTPUT_TOKENS},
            stream=True,
            store=False,
            automatic_continuation=False,
        )
        if isinstance(events, api.Interaction):
            raise TutorFault(Cause.GARBLED, self._connection)
        try:
            async for event in events:
                yield self._read(event)
        finally:
            await events.close()  # type: ignore[no-untyped-call]

    async def embed(self, texts: Sequence[str]) -> list[list[float]]:
        answer = await self._client.aio.models.embed_content(
            model=self._connection.embedding_model,
            # Some models fold a list of bare strings into one vector.
            contents=[types.Content(parts=[types.Part(text=text)]) for text in texts],
        )
        return [embedding.values or [] for embedding in answer.embeddings or ()]

    def fault(self, error: Exception) -> TutorFault:
        # Interactions raises private classes, which are no `errors.APIError`.
        status = getattr(error, "status_code", None)
        if isinstance(status, int):
            headers = getattr(getattr(error, "response", None), "headers", None)
            return fault_in_answer(self._connection, status, getattr(error, "body", ""), headers)
        if isinstance(error, genai.errors.APIError):
            return fault_in_answer(self._connection, error.code, error.details)
        return fault_in_exception(self._connection, error)

    async def aclose(self) -> None:
        await self._http.aclose()

    def _read(self, event: object) -> StreamChunk | StreamEnd:
        match event:
            case api.StepDelta(delta=api.TextDelta(text=text)):
                return read_content(text)
            case api.StepDelta(delta=api.ThoughtSummaryDelta()):
                return StreamChunk(thought=True)
            case api.StepStart(step=api.ModelOutputStep(content=[*parts])):
                return read_content([part.text for part in parts if isinstance(part, api.TextContent)])
            case api.InteractionCompletedEvent(interaction=interaction) if interaction.status != "failed":
                usage = interaction.usage
                return StreamEnd(interaction.status == "completed", usage.total_tokens if usage else None)
            case api.InteractionCompletedEvent():
                raise TutorFault(Cause.BUSY, self._connection, "failed")
            case api.ErrorEvent(error=error):
                raise fault_in_answer(
                    self._connection, None, error.model_dump() if isinstance(error, api.Error) else error
                )
            case str():
                # An event that could not be parsed. It may have held a part of the reply.
                raise TutorFault(Cause.GARBLED, self._connection)
        return StreamChunk()


def _step(turn: ChatTurn) -> api.StepParam:
    if turn.role == "student":
        return {"type": "user_input", "content": [{"type": "text", "text": turn.text}]}
    return {"type": "model_output", "content": [{"type": "text", "text": turn.text}]}
