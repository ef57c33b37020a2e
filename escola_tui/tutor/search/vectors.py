"""Search by meaning. The passages' vectors are kept on disk, by content and model; a question's never is."""

import asyncio
import contextlib
import hashlib
import math
import struct
import time
from collections.abc import Sequence
from operator import mul
from pathlib import Path
from typing import Protocol

from escola_tui.base.errors import EscolaError
from escola_tui.base.files import read_bytes, write_atomically
from escola_tui.tutor.faults import TutorFault

# The folder's name carries the format: a file for each text, of little-endian 32-bit floats, of length one.
FOLDER = "vectors-1"
MAX_TEXT = 2000
MAX_DIMENSIONS = 16_384

_BATCH = 16
_BATCH_TIMEOUT = 120.0
_REST = 60.0  # seconds of keywords alone after a failure, so that not every question waits for the same one

Vector = Sequence[float]


class Embedder(Protocol):
    """A model that turns texts into vectors."""

    @property
    def name(self) -> str:
        """Tells this model's vectors from any other's."""

    async def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """Raises only `TutorFault`."""

    async def aclose(self) -> None: ...


class Vectors:
    """Compares a question with passages by their embeddings, which it caches."""

    def __init__(self, embedder: Embedder, cache: Path) -> None:
        self._embedder = embedder
        self._folder = cache / FOLDER
        self._known: dict[str, Vector] = {}
        self._filling: asyncio.Task[None] | None = None
        self._rests_until = 0.0

    async def nearness(
        self, query: str, texts: Sequence[str], decoys: Sequence[str], wait: float | None
    ) -> list[float] | None:
        """For each text, how much nearer the query is to it than the nearest decoy is. None if that can't be told.

        Every model has its own scale of similarity, so off-topic decoys mark where "unrelated" lies on this one's.
        """
        if time.monotonic() < self._rests_until:
            return None
        try:
            async with asyncio.timeout(wait):
                [asked] = await self._embed([query])
                while missing := [text for text in (*decoys, *texts) if len(self._known.get(text, ())) != len(asked)]:
                    if self._filling is None or self._filling.done():
                        self._filling = asyncio.create_task(self._fill(missing, len(asked)))
                    # On a slow computer the passages take longer than one question waits. They go on meanwhile.
                    await asyncio.shield(self._filling)
                    if time.monotonic() < self._rests_until:
                        return None
        except (TutorFault, ValueError, TimeoutError):
            if self._filling is None or self._filling.done():
                self._rests_until = time.monotonic() + _REST
            return None
        return await asyncio.to_thread(self._compare, asked, texts, decoys)

    async def aclose(self) -> None:
        if self._filling:
            self._filling.cancel()
            await asyncio.wait([self._filling])
        await self._embedder.aclose()

    def _compare(self, asked: Vector, texts: Sequence[str], decoys: Sequence[str]) -> list[float]:
        unrelated = [self._known[decoy] for decoy in decoys]
        return [
            _dot(asked, vector) - max((_dot(decoy, vector) for decoy in unrelated), default=0)
            for vector in map(self._known.__getitem__, texts)
        ]

    async def _fill(self, texts: list[str], dimensions: int) -> None:
        stored = await asyncio.to_thread(self._load, texts, dimensions)
        self._known |= stored
        texts = [text for text in texts if text not in stored]
        try:
            for start in range(0, len(texts), _BATCH):
                batch = texts[start : start + _BATCH]
                async with asyncio.timeout(_BATCH_TIMEOUT):
                    fresh = dict(zip(batch, await self._embed(batch), strict=True))
                if any(len(vector) != dimensions for vector in fresh.values()):
                    raise ValueError("vectors of different lengths")
                self._known |= fresh
                await asyncio.to_thread(self._store, fresh)
        except (TutorFault, ValueError, TimeoutError):
            self._rests_until = time.monotonic() + _REST

    async def _embed(self, texts: Sequence[str]) -> list[Vector]:
        return list(map(_unit, await self._embedder.embed([text[:MAX_TEXT] for text in texts])))

    def _load(self, texts: Sequence[str], dimensions: int) -> dict[str, Vector]:
        """A file that is missing or damaged is simply made again."""
        found: dict[str, Vector] = {}
        for text in texts:
            with contextlib.suppress(EscolaError, struct.error):
                vector = struct.unpack(f"<{dimensions}f", read_bytes(self._path(text), 4 * dimensions))
                if math.isclose(math.hypot(*vector), 1, abs_tol=0.001):
                    found[text] = vector
        return found

    def _store(self, vectors: dict[str, Vector]) -> None:
        with contextlib.suppress(EscolaError):  # With a full disk they last until Escola is closed.
            for text, vector in vectors.items():
                write_atomically(self._path(text), struct.pack(f"<{len(vector)}f", *vector))

    def _path(self, text: str) -> Path:
        return self._folder / hashlib.sha256(f"{self._embedder.name}\0{text}".encode()).hexdigest()[:32]


def _unit(vector: object) -> Vector:
    match vector:
        case list() if 0 < len(vector) <= MAX_DIMENSIONS and all(isinstance(x, int | float) for x in vector):
            if math.isfinite(length := math.hypot(*vector)):
                return [x / (length or 1) for x in vector]
    raise ValueError("not a vector")


def _dot(a: Vector, b: Vector) -> float:
    return float(sum(map(mul, a, b)))
