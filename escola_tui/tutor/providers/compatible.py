"""Any server that speaks OpenAI's chat completions: Ollama, llama.cpp and the like."""

from collections.abc import AsyncGenerator, Sequence

import openai
from openai.types.chat import ChatCompletionMessageParam

from escola_tui.base.settings import Connection
from escola_tui.tutor.connection import OLLAMA_URL
from escola_tui.tutor.faults import Cause, TutorFault, breakdown, refusal
from escola_tui.tutor.prompt_input import ChatTurn
from escola_tui.tutor.providers.http import http_client
from escola_tui.tutor.providers.protocol import End, Prompt, StreamChunk


class Compatible:
    """The provider `openai`, through OpenAI's SDK."""

    def __init__(self, connection: Connection, key: str | None) -> None:
        self._connection = connection
        self._client = openai.AsyncOpenAI(
            api_key=key or "none",  # The SDK insists on one; a local server ignores it.
            base_url=connection.base_url or OLLAMA_URL,
            http_client=http_client(connection),
            max_retries=0,
            timeout=None,
        )
        # The first use of each attribute imports its part of the SDK.
        self._completions = self._client.chat.completions
        self._embeddings = self._client.embeddings

    async def stream(self, prompt: Prompt) -> AsyncGenerator[StreamChunk | End, None]:
        # No limit of tokens: servers disagree on its name and range. The tutor hangs up on a reply that runs on.
        chunks = await self._completions.create(
            model=self._connection.model,
            messages=[{"role": "system", "content": prompt.system}, *map(_message, prompt.turns)],
            stream=True,
            stream_options={"include_usage": True},
        )
        finish, tokens = None, None
        async with chunks:
            # The SDK validates nothing here: any field may be missing, whatever its type says.
            async for chunk in chunks:
                tokens = chunk.usage.total_tokens if chunk.usage else tokens
                choice = chunk.choices[0] if chunk.choices else None
                finish = (choice and choice.finish_reason) or finish
                if choice is None or not choice.delta:
                    yield StreamChunk()
                    continue
                if finish == "content_filter" or choice.delta.refusal:
                    raise TutorFault(Cause.SAFETY, self._connection)
                thought = any(getattr(choice.delta, name, None) for name in ("reasoning", "reasoning_content"))
                yield StreamChunk(choice.delta.content or "", thought)
        if finish == "content_filter":
            raise TutorFault(Cause.SAFETY, self._connection)
        if finish:
            yield End(finish in ("stop", "eos", "end_turn"), tokens)

    async def embed(self, texts: Sequence[str]) -> list[list[float]]:
        answer = await self._embeddings.create(
            model=self._connection.embedding_model, input=list(texts), encoding_format="float"
        )
        return [item.embedding for item in sorted(answer.data, key=lambda item: item.index or 0)]

    def fault(self, error: Exception) -> TutorFault:
        if isinstance(error, openai.APIStatusError):
            return refusal(self._connection, error.status_code, error.body, error.response.headers)
        if isinstance(error, openai.APIError) and error.body:
            return refusal(self._connection, None, error.body)
        return breakdown(self._connection, error)

    async def aclose(self) -> None:
        await self._client.close()


def _message(turn: ChatTurn) -> ChatCompletionMessageParam:
    if turn.role == "student":
        return {"role": "user", "content": turn.text}
    return {"role": "assistant", "content": turn.text}
