"""What a student owes of a course: which required exercises count, and which lessons are only offered."""

from escola_tui.curriculum.course import Course
from escola_tui.school.stored.state import State


def has_shown_mastery(course: Course, state: State, lesson: str) -> bool:
    """Whether a harder exercise of the lesson was passed alone, which stands for its required ones."""
    return any(state.work_on(each.id).outcome == "alone" for each in course.lessons[lesson].with_role("harder"))


def credited(course: Course, state: State, lesson: str) -> list[str]:
    """The required exercises that were never passed, and for which a harder one stands. They count as passed."""
    return _open(course, state, lesson) if has_shown_mastery(course, state, lesson) else []


def added_later(course: Course, state: State, lesson: str) -> list[str]:
    """The required exercises that a lesson gained after the student finished it. They count only if assigned."""
    if not state.has_finished(lesson) or has_shown_mastery(course, state, lesson):
        return []
    # A lesson is done only when all of its required exercises are settled.
    return _open(course, state, lesson)


def offered_lessons(course: Course, state: State) -> frozenset[str]:
    """The lessons of a later edition that the student was already past when they were added."""
    return _split_off(course, state) | _passed_by(course, state)


def not_owed(course: Course, state: State) -> frozenset[str]:
    """The lessons that the student need not take: the mastered ones, and those that are only offered."""
    return offered_lessons(course, state).union(state.mastery)


def missing(course: Course, state: State, lesson: str) -> tuple[str, ...]:
    """A lesson's prerequisites that have yet to be taught, in dependency order.

    An offered lesson is never forced, except on a student who takes up another that builds on it.
    """
    needs = tuple(need for need in course.prerequisites(lesson) if need not in state.mastery)
    if all(course.lessons[need].edition == 1 for need in needs):
        return needs
    passed_by = _passed_by(course, state)
    waived = _split_off(course, state) | (frozenset() if lesson in passed_by else passed_by)
    return tuple(need for need in needs if need not in waived)


def _open(course: Course, state: State, lesson: str) -> list[str]:
    return [each.id for each in course.lessons[lesson].required if state.work_on(each.id).outcome == "open"]


def _reached(course: Course, state: State) -> set[str]:
    return set(state.lessons_reached).intersection(course.lessons)


def _split_off(course: Course, state: State) -> frozenset[str]:
    """New prerequisites of lessons that the student has reached without them."""
    reached = _reached(course, state)
    return frozenset(
        need
        for lesson in reached
        for need in course.prerequisites(lesson)
        if need not in state.mastery and course.lessons[need].edition > course.lessons[lesson].edition
    )


def _passed_by(course: Course, state: State) -> frozenset[str]:
    """New lessons with every older one before them mastered, and an older one after them reached.

    The first condition tells a student who came along an earlier edition from one who jumped ahead.
    """
    found: set[str] = set()
    for edition in course.later_editions:
        editions = [(place, name, course.lessons[name].edition) for place, name in enumerate(course.order)]
        older = {name: place for place, name, own in editions if own < edition}
        first_gap = min((place for name, place in older.items() if name not in state.mastery), default=len(editions))
        placed = {name for name, mastery in state.mastery.items() if mastery.how == "placed"}
        # A placement that knew this edition left a lesson out on purpose. It never asks about a project.
        is_placed_on_it = any(name in placed for _, name, own in editions if own == edition)
        reached = _reached(course, state).intersection(older)
        furthest = max(map(older.__getitem__, reached), default=0)
        furthest_studied = max(map(older.__getitem__, reached - placed), default=0)
        for place, name, own in editions:
            was_asked = is_placed_on_it and not course.lessons[name].file.project
            if own == edition and place < min(first_gap, furthest_studied if was_asked else furthest):
                found.add(name)
    return frozenset(found.difference(state.mastery))
