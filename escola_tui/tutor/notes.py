"""The course's notes, searchable. Only steps and analogies are in them: no solution, hint or answer."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from escola_tui.curriculum.course import Course
from escola_tui.tutor.vectors import Embedder

if TYPE_CHECKING:
    from escola_tui.tutor.keywords import KeywordIndex


@dataclass(frozen=True)
class Passage:
    lesson: str
    lesson_title: str
    title: str
    text: str
    score: float = 0.0


class Notes:
    def __init__(self, course: Course, locale: str, cache: Path, embedder: Embedder | None = None) -> None:
        self._course = course
        self._locale = course.locale_for(locale)
        self._embedder = embedder

    async def search(self, query: str, lessons: Collection[str], limit: int = 3) -> list[Passage]:
        """The best passages of those lessons. None means that the notes don't cover it."""
        among = {position for position, passage in enumerate(self._passages) if passage.lesson in lessons}
        if not among or not query.strip():
            return []
        scores = await asyncio.to_thread(lambda: self._keywords.search(query, among))
        return [replace(self._passages[position], score=score) for position, score in scores.items()][:limit]

    async def aclose(self) -> None:
        if self._embedder:
            await self._embedder.aclose()

    @cached_property
    def _passages(self) -> list[Passage]:
        return [
            Passage(lesson.id, lesson.title(self._locale), step.title, step.body)
            for lesson in self._course.lessons.values()
            for step in lesson.steps(self._locale)
        ]

    @cached_property
    def _keywords(self) -> "KeywordIndex":
        from escola_tui.tutor.keywords import KeywordIndex

        return KeywordIndex([(f"{p.lesson_title} {p.title}", p.text) for p in self._passages], self._locale)
