"""Search by meaning: the passages' vectors, kept on disk by content and model."""

from collections.abc import Sequence
from typing import Protocol


class Embedder(Protocol):
    @property
    def name(self) -> str: ...

    async def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """Raises only `TutorFault`."""

    async def aclose(self) -> None: ...
