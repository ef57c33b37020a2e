"""The course's notes, searchable by keywords and, with an embedding model, by meaning too."""

import asyncio
import threading
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from escola_tui.base.text import clean
from escola_tui.curriculum.course import Course
from escola_tui.tutor.keys import redact
from escola_tui.tutor.search.passages import Passage, passages_of
from escola_tui.tutor.search.vectors import Embedder, Vectors
from escola_tui.tutor.search.vocabulary import vocabulary

if TYPE_CHECKING:
    from escola_tui.tutor.search.keywords import KeywordIndex

__all__ = ["Embedder", "Notes", "Passage"]

MAX_QUERY = 1200  # characters, from both ends: the question stands before or after what was pasted

WAIT = 4.0  # seconds that a question waits for its vector and for those of the passages
_MEANING = 0.5  # its weight beside the keywords'
_NEAR_ENOUGH = 0.2  # above the decoys, for a passage that has no word of the question
_SAME_LESSON = 0.6  # each further passage of one lesson counts for less, which leaves room for a second opinion
_WORTH_SHOWING = 0.25  # of the best score


class Notes:
    """Searches one course's notes, in one locale."""

    def __init__(self, course: Course, locale: str, cache: Path, embedder: Embedder | None = None) -> None:
        self._course = course
        self._locale = course.locale_for(locale)
        self._vectors = Vectors(embedder, cache) if embedder else None
        self._lock = threading.Lock()

    async def search(self, query: str, lessons: Collection[str], limit: int = 3) -> list[Passage]:
        """The best passages of those lessons. An empty list means that the notes don't cover it."""
        among, query = self._among(lessons), redact(clean(query)).strip()
        if not among or not query:
            return []
        if len(query) > MAX_QUERY:
            query = f"{query[: MAX_QUERY // 2]}\n{query[-MAX_QUERY // 2 :]}"
        by_words = await asyncio.to_thread(self._by_words, query, among)
        by_meaning = await self._by_meaning(query, among, WAIT)
        if not by_words and max(by_meaning.values(), default=0) < _NEAR_ENOUGH:
            return []
        fused = _scaled(by_words, 1)
        for at, score in _scaled(by_meaning, _MEANING).items():
            fused[at] = fused.get(at, 0) + score
        return self._best(fused, limit)

    async def embed_lessons(self, lessons: Collection[str]) -> bool:
        """Embeds those lessons now, however long it takes. False if there is no search by meaning."""
        return bool(await self._by_meaning("code", self._among(lessons), wait=None))

    async def aclose(self) -> None:
        if self._vectors:
            await self._vectors.aclose()

    def _among(self, lessons: Collection[str]) -> list[int]:
        return [at for at, passage in enumerate(self._passages) if passage.lesson in lessons]

    def _by_words(self, query: str, among: list[int]) -> dict[int, float]:
        with self._lock:
            return self._keywords.search(query, set(among))

    async def _by_meaning(self, query: str, among: list[int], wait: float | None) -> dict[int, float]:
        if self._vectors is None:
            return {}
        texts = [f"{p.lesson_title}: {p.title}\n{p.text}" for p in map(self._passages.__getitem__, among)]
        nearness = await self._vectors.nearness(query, texts, vocabulary(self._locale).decoys, wait)
        return dict(zip(among, nearness or (), strict=False))

    def _best(self, scores: dict[int, float], limit: int) -> list[Passage]:
        taken: Counter[str] = Counter()
        ranked = []
        for at in sorted(scores, key=lambda at: (-scores[at], at)):
            passage = self._passages[at]
            ranked.append(replace(passage, score=scores[at] * _SAME_LESSON ** taken[passage.lesson]))
            taken[passage.lesson] += 1
        ranked.sort(key=lambda passage: -passage.score)
        return [passage for passage in ranked[:limit] if passage.score >= _WORTH_SHOWING * ranked[0].score]

    @cached_property
    def _passages(self) -> list[Passage]:
        return passages_of(self._course, self._locale)

    @cached_property
    def _keywords(self) -> "KeywordIndex":
        from escola_tui.tutor.search.keywords import KeywordIndex

        return KeywordIndex(self._passages, self._locale)


def _scaled(scores: dict[int, float], top: float) -> dict[int, float]:
    best = max(scores.values(), default=1)
    return {at: top * score / best for at, score in scores.items() if score > 0}
