"""One line of a timeline, and how lessons and exercises are written in it."""

from dataclasses import dataclass
from typing import Literal

from escola_tui.base.translator import Translator
from escola_tui.curriculum.course import Course
from escola_tui.storage.fact_log import LogEntry


@dataclass(frozen=True)
class Event:
    """One line of a student's timeline, with its details."""

    entry: LogEntry
    tone: Literal["good", "bad", "decision", "plain"]
    headline: str
    why: str = ""
    quotes: tuple[tuple[str, str], ...] = ()
    """Titled texts that a student or a model wrote."""
    code: str = ""
    """The program that it is about, where the fact is not a `Checked`. Show it with line numbers."""
    line: int | None = None
    """The line of `code` to mark."""


def quoted_lesson(course: Course, say: Translator, lesson: str) -> str:
    return f"“{course.lessons[lesson].title(say.locale) if lesson in course.lessons else lesson}”"


def quoted_exercise(course: Course, say: Translator, exercise: str) -> str:
    return f"“{course.exercise_title(exercise, say.locale)}”"
