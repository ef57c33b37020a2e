"""The passages of a course's notes. Only steps and analogies are among them: no solution, hint or answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from escola_tui.curriculum.course import Course, Lesson
from escola_tui.curriculum.files import pick
from escola_tui.curriculum.lesson_help import GlossaryEntry, help_or_nothing


@dataclass(frozen=True)
class Passage:
    """One step or analogy of a lesson: the unit that the notes search finds."""

    lesson: str
    lesson_title: str
    title: str  # of the step; empty for an analogy
    text: str
    score: float = 0.0
    topics: str = ""
    """The glossary's terms that it explains, and the words by which students ask for them."""
    is_project: bool = False


def passages_of(course: Course, locale: str) -> list[Passage]:
    return [
        passage
        for lesson in course.lessons.values()
        for passage in _with_topics(_passages(lesson, locale), help_or_nothing(lesson.folder).glossary, locale)
    ]


def _passages(lesson: Lesson, locale: str) -> list[Passage]:
    texts = [(step.title, step.body) for step in lesson.steps(locale)]
    analogy = pick(lesson.file.analogy, locale) if lesson.file.analogy else ""
    # A step that tells the analogy in the same words makes a better answer than the analogy alone.
    if analogy and not any(analogy[:20] in body for _, body in texts):
        texts.append(("", analogy))
    is_project = lesson.file.project is not None
    return [Passage(lesson.id, lesson.title(locale), title, body, is_project=is_project) for title, body in texts]


def _with_topics(passages: list[Passage], glossary: Sequence[GlossaryEntry], locale: str) -> list[Passage]:
    """Give each entry of a lesson's glossary to the passage that has most of its words."""
    held = [_words(f"{passage.title} {passage.text}") for passage in passages]
    topics: list[list[str]] = [[] for _ in passages]
    for entry in glossary if passages else ():
        term = pick(entry.term, locale)
        own = _words(f"{term} {pick(entry.definition, locale)}")
        shared = [len(own & each) for each in held]
        topics[shared.index(max(shared))] += [term, *entry.asked_as.get(locale, ())]
    return [replace(passage, topics=" ".join(found)) for passage, found in zip(passages, topics, strict=True)]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{3,}", text.lower()))
