"""Who answers the student: a model if there is one, and the course's notes in any case. Both are made on first use."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from escola_tui.base.settings import Connection
from escola_tui.curriculum.course import Course

if TYPE_CHECKING:
    from escola_tui.tutor.notes import Notes
    from escola_tui.tutor.tutor import ModelTutor


class TutorServices:
    """The model tutor and the notes search of one course, locale and connection."""

    def __init__(self, course: Course, locale: str, connection: Connection, cache: Path) -> None:
        self.course = course
        self.locale = locale
        self.connection = connection
        self._cache = cache

    @cached_property
    def notes(self) -> "Notes":
        """The search by keywords alone, which sends nothing anywhere."""
        from escola_tui.tutor.notes import Notes

        return Notes(self.course, self.locale, self._cache)

    @cached_property
    def tutor(self) -> "ModelTutor":
        from escola_tui.tutor.tutor import ModelTutor

        return ModelTutor(self.connection, self.notes_by_meaning)

    @cached_property
    def notes_by_meaning(self) -> "Notes":
        """The search with the embedding model, if one is set. It sends text to the provider, so it needs consent."""
        from escola_tui.tutor.notes import Notes
        from escola_tui.tutor.tutor import embedder_for

        embedder = embedder_for(self.connection)
        return Notes(self.course, self.locale, self._cache, embedder) if embedder else self.notes

    async def aclose(self) -> None:
        if "tutor" in vars(self):
            await self.tutor.aclose()
        elif "notes_by_meaning" in vars(self):
            await self.notes_by_meaning.aclose()
