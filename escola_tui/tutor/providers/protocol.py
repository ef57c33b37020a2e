"""What the tutor asks of a provider."""

from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass
from typing import Protocol

from escola_tui.tutor.faults import TutorFault
from escola_tui.tutor.progress import PromptCut
from escola_tui.tutor.prompt_input import ChatTurn


@dataclass(frozen=True)
class Prompt:
    """What is sent to a model. `turns` alternate, and begin and end with the student."""

    system: str
    turns: tuple[ChatTurn, ...]
    cuts: tuple[PromptCut, ...] = ()

    @property
    def characters(self) -> int:
        return len(self.system) + sum(len(turn.text) for turn in self.turns)


@dataclass(frozen=True)
class StreamChunk:
    """One event of a stream. With no text and no thought it only shows that the server is there."""

    text: str = ""
    thought: bool = False


@dataclass(frozen=True)
class StreamEnd:
    """The server said that the reply is over. A stream without it was cut off."""

    complete: bool
    tokens: int | None = None


class Provider(Protocol):
    """Makes one request per call, with no retry and no time limit of its own."""

    def stream(self, prompt: Prompt) -> AsyncGenerator[StreamChunk | StreamEnd, None]: ...

    async def embed(self, texts: Sequence[str]) -> list[list[float]]: ...

    def fault(self, error: Exception) -> TutorFault:
        """What an exception of `stream` or `embed` means."""

    async def aclose(self) -> None: ...
