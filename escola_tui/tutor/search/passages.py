"""The passages of a course's notes. Only steps and analogies are among them: no solution, hint or answer."""

from dataclasses import dataclass

from escola_tui.curriculum.course import Course
from escola_tui.curriculum.files import pick


@dataclass(frozen=True)
class Passage:
    """One step or analogy of a lesson: the unit that the notes search finds."""

    lesson: str
    lesson_title: str
    title: str  # of the step; empty for an analogy
    text: str
    score: float = 0.0


def passages_of(course: Course, locale: str) -> list[Passage]:
    found = []
    for lesson in course.lessons.values():
        title = lesson.title(locale)
        found += [Passage(lesson.id, title, step.title, step.body) for step in lesson.steps(locale)]
        analogy = pick(lesson.file.analogy, locale) if lesson.file.analogy else ""
        # A step that tells the analogy in the same words makes a better answer than the analogy alone.
        if analogy and not any(analogy[:20] in step.body for step in lesson.steps(locale)):
            found.append(Passage(lesson.id, title, "", analogy))
    return found
