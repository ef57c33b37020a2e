"""Any server that speaks OpenAI's chat completions: Ollama, llama.cpp and the like."""

import contextlib
import json
import re
from collections.abc import AsyncGenerator, Sequence

import openai
from openai.types.chat import ChatCompletionChunk, ChatCompletionMessageParam

from escola_tui.base.settings import Connection
from escola_tui.tutor.connection import endpoint, is_local
from escola_tui.tutor.faults import Cause, TutorFault, fault_in_answer, fault_in_exception
from escola_tui.tutor.prompt_input import ChatTurn
from escola_tui.tutor.providers.content import read_content
from escola_tui.tutor.providers.http import TIMEOUT, http_client, is_json
from escola_tui.tutor.providers.protocol import Prompt, StreamChunk, StreamEnd

_REASONING_FIELDS = ("reasoning", "reasoning_content", "reasoning_details", "thinking")
_COMPLETE = ("stop", "eos", "eos_token", "end_turn", "stop_sequence")


class OpenAICompatible:
    """The provider `openai`, through OpenAI's SDK."""

    def __init__(self, connection: Connection, key: str | None) -> None:
        self._connection = connection
        self._client = openai.AsyncOpenAI(
            api_key=key or "none",  # The SDK insists on one; a local server ignores it.
            base_url=endpoint(connection),
            http_client=http_client(connection),
            max_retries=0,
            timeout=TIMEOUT,
        )
        # Ollama turns thinking on unless told otherwise, which on a modest computer adds minutes to every reply.
        self._asks_not_to_think = is_local(connection)
        # The first use of each attribute imports its part of the SDK.
        self._completions = self._client.chat.completions
        self._embeddings = self._client.embeddings

    async def stream(self, prompt: Prompt) -> AsyncGenerator[StreamChunk | StreamEnd, None]:
        finish, tokens = "", None
        async with contextlib.aclosing(self._events(prompt)) as events:
            # The SDK validates nothing here: any field may be missing or of any type.
            async for event in events:
                match event:
                    case {"usage": {"total_tokens": int(total)}}:
                        tokens = total
                choice = _first_choice(event)
                if isinstance(reason := choice.get("finish_reason"), str) and reason:
                    finish = reason.lower()
                delta = choice.get("delta") or choice.get("message") or choice.get("text")
                if not isinstance(delta, dict):
                    delta = {"content": delta}
                if finish == "content_filter" or delta.get("refusal"):
                    raise TutorFault(Cause.SAFETY, self._connection)
                content = read_content(delta.get("content"))
                if delta.get("channel") == "analysis":
                    content = StreamChunk(thought=True)
                yield StreamChunk(content.text, content.thought or any(map(delta.get, _REASONING_FIELDS)))
        if finish:
            yield StreamEnd(finish in _COMPLETE, tokens)

    async def embed(self, texts: Sequence[str]) -> list[list[float]]:
        answer = await self._embeddings.create(
            model=self._connection.embedding_model, input=list(texts), encoding_format="float"
        )
        return [item.embedding for item in sorted(answer.data, key=lambda item: item.index or 0)]

    def fault(self, error: Exception) -> TutorFault:
        if isinstance(error, openai.APIStatusError):
            return fault_in_answer(self._connection, error.status_code, error.body, error.response.headers)
        if isinstance(error, openai.APIError) and error.body:
            return fault_in_answer(self._connection, None, error.body)
        return fault_in_exception(self._connection, error)

    async def aclose(self) -> None:
        await self._client.close()

    async def _events(self, prompt: Prompt) -> AsyncGenerator[object, None]:
        """The stream's events, as plain JSON values."""
        async with await self._request(prompt) as chunks:
            if is_json(chunks.response) and b"\ndata:" not in b"\n" + await chunks.response.aread():
                yield self._unstreamed(chunks.response.content)
                return
            async for chunk in chunks:
                yield chunk.to_dict(warnings=False) if isinstance(chunk, openai.BaseModel) else chunk

    def _unstreamed(self, body: bytes) -> object:
        """A whole reply, from a server that cannot stream. Anything else is what LM Studio says to a wrong path."""
        with contextlib.suppress(ValueError):
            if _first_choice(whole := json.loads(body)):
                return whole
        raise TutorFault(Cause.WRONG_ADDRESS, self._connection)

    async def _request(self, prompt: Prompt) -> openai.AsyncStream[ChatCompletionChunk]:
        try:
            # No limit of tokens: servers disagree on its name and range. The tutor hangs up on a reply that runs on.
            return await self._completions.create(
                model=self._connection.model,
                messages=[{"role": "system", "content": prompt.system}, *map(_message, prompt.turns)],
                stream=True,
                stream_options={"include_usage": True},
                reasoning_effort="none" if self._asks_not_to_think else openai.omit,
            )
        except openai.APIStatusError as error:
            if not (self._asks_not_to_think and re.search(r"reasoning|think", str(error.body), re.IGNORECASE)):
                raise
        self._asks_not_to_think = False  # This server refuses the parameter.
        return await self._request(prompt)


def _first_choice(event: object) -> dict[str, object]:
    match event:
        case {"choices": [dict() as choice, *_]} | {"choices": dict() as choice}:
            return choice
    return {}


def _message(turn: ChatTurn) -> ChatCompletionMessageParam:
    if turn.role == "student":
        return {"role": "user", "content": turn.text}
    return {"role": "assistant", "content": turn.text}
