"""The placement: which question to ask next, and which lessons the answers show to be known."""

from collections.abc import Sequence

from escola_tui.curriculum.course import Course
from escola_tui.curriculum.files import Question
from escola_tui.school.planning.knowledge import chances

# Lesson id, question id, and whether the answer was right (None: "I don't know"). The ids may be stale.
Answers = Sequence[tuple[str, str, bool | None]]

MAX_QUESTIONS = 12
# One who has only ever said "I don't know" is asked no more than this.
BEGINNER_QUESTIONS = 3
# Skipping a lesson that was needed costs more than sitting through a known one, so doubt goes to teaching.
SURE_ENOUGH = 0.62
# For a lesson whose own questions were all missed: only the lessons built on it can show that to be a slip.
SURE_OF_A_SLIP = 0.8
# The asking ends when this few lessons, among those with a question left, are expected to be classed wrongly.
DOUBT_LEFT = 0.1


def placeable(course: Course) -> list[str]:
    """The lessons that a student may already know. A project that has no question and leads nowhere is not one."""
    files = {lesson: course.lessons[lesson].file for lesson in course.order}
    needed = {need for file in files.values() for need in file.requires}
    return [lesson for lesson, file in files.items() if not file.project or file.questions or lesson in needed]


def next_question(course: Course, answers: Answers) -> tuple[str, str] | None:
    """The lesson and the question to ask; None when the placement has its answers."""
    asked = {(lesson, question) for lesson, question, _ in answers}
    left = {
        lesson: question.id
        for lesson in placeable(course)
        for question in reversed(course.lessons[lesson].file.questions)
        if (lesson, question.id) not in asked and isinstance(question, Question)
    }
    beginner = all(right is None for _, _, right in answers)
    if not left or len(answers) >= (BEGINNER_QUESTIONS if beginner else MAX_QUESTIONS):
        return None
    chance = _chances(course, answers)
    if sum(min(chance[lesson], 1 - chance[lesson]) for lesson in left) < DOUBT_LEFT:
        return None
    if beginner and len(answers) == BEGINNER_QUESTIONS - 1:
        lesson = max(left, key=chance.__getitem__)
    else:
        # An answer tells the most where it is the hardest to foresee. That may be a lesson's second question.
        lesson = min(left, key=lambda lesson: abs(chance[lesson] - 0.5))
    return lesson, left[lesson]


def placed(course: Course, answers: Answers) -> tuple[str, ...]:
    """The lessons that count as known: closed under prerequisites, and never beyond the furthest right answer."""
    shown = {lesson for lesson, _, right in answers if right}.intersection(course.order)
    if not shown:
        return ()
    if next_question(course, answers) is None:
        candidates = set(course.order[: max(map(course.order.index, shown)) + 1])
    else:
        # Ended early: nothing is inferred from the order of the lessons, only from what a right answer rests on.
        candidates = shown.union(*map(course.prerequisites, shown))
    missed = {lesson for lesson, _, _ in answers} - shown
    chance = _chances(course, answers)
    known: list[str] = []
    for lesson in placeable(course):
        sure = chance[lesson] >= (SURE_OF_A_SLIP if lesson in missed else SURE_ENOUGH)
        if sure and lesson in candidates and all(need in known for need in course.lessons[lesson].requires):
            known.append(lesson)
    return tuple(known)


def _chances(course: Course, answers: Answers) -> dict[str, float]:
    lessons = placeable(course)
    graph = tuple((lesson, course.lessons[lesson].requires) for lesson in lessons)
    return chances(graph, [(lesson, right) for lesson, _, right in answers if lesson in lessons])
