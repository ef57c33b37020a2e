"""The placement: which question to ask next, and which lessons the answers show to be known."""

from collections.abc import Sequence

from escola_tui.curriculum.course import Course
from escola_tui.school.knowledge import Belief

# Lesson id, question id, and whether the answer was right (None: "I don't know"). The ids may be stale.
Answers = Sequence[tuple[str, str, bool | None]]

MAX_QUESTIONS = 10
# Skipping a lesson that was needed costs more than sitting through a known one, so a tie goes to teaching.
SURE_ENOUGH = 0.65


def next_question(course: Course, answers: Answers) -> tuple[str, str] | None:
    """The lesson and the question to ask; None when the placement has its answers."""
    if len(answers) >= MAX_QUESTIONS:
        return None
    asked = {(lesson, question) for lesson, question, _ in answers}
    left = {
        lesson: question.id
        for lesson in course.order
        for question in reversed(course.lessons[lesson].file.questions)
        if (lesson, question.id) not in asked
    }
    chance = _belief(course, answers).chance
    if not left or sum(min(p, 1 - p) for p in chance.values()) < 0.1:
        return None
    lesson = min(left, key=lambda lesson: abs(chance[lesson] - 0.5))
    return lesson, left[lesson]


def placed(course: Course, answers: Answers) -> tuple[str, ...]:
    """Closed under prerequisites, in the course's order."""
    if not any(right and lesson in course.order for lesson, _, right in answers):
        return ()
    chance = _belief(course, answers).chance
    return tuple(lesson for lesson in course.order if chance[lesson] >= SURE_ENOUGH)


def _belief(course: Course, answers: Answers) -> Belief:
    graph = tuple((lesson, course.lessons[lesson].file.requires) for lesson in course.order)
    return Belief(graph, [(lesson, right) for lesson, _, right in answers if lesson in course.order])
