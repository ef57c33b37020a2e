"""What the school knows of a student's way of learning. It follows from the state, which is a fold over the facts."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal

from escola_tui.curriculum.course import Course
from escola_tui.school.stored.state import State

_RECENT_PASSES = 10
_ENOUGH_TO_TELL = 3


@dataclass(frozen=True)
class LearnerModel:
    """A few lines' worth, for the tutor's prompt."""

    hard_lessons: tuple[str, ...] = ()
    """The two with the most trouble for each exercise, the hardest first."""
    repeated_mistake: str = ""
    """What the school said of the failure that came back the most, lately."""
    mispredicted: tuple[str, ...] = ()
    """The lessons of the latest wrong predictions."""
    pace: Literal["quick", "steady", "slow"] | None = None
    """By the failed checks before each recent pass. None until there are a few."""
    help: Literal["rarely", "sometimes", "mostly"] | None = None
    likes: str = ""


def learner_model(course: Course, state: State) -> LearnerModel:
    works = {name: work for name, work in state.work.items() if name in course.exercises}
    trouble: dict[str, list[int]] = {}
    for name, work in works.items():
        trouble.setdefault(course.lesson_of[name], []).append(min(work.failed, 6) + work.hints + 2 * len(work.rungs))
    hardness = Counter({lesson: sum(each) // len(each) for lesson, each in trouble.items()})
    mistakes = Counter(words for _, _, words in state.failures).most_common(1)
    model = LearnerModel(
        hard_lessons=tuple(lesson for lesson, points in hardness.most_common(2) if points >= 3),
        repeated_mistake=next((words for words, times in mistakes if times > 1), ""),
        mispredicted=tuple(lesson for lesson in dict.fromkeys(reversed(state.missed)) if lesson in course.lessons)[:2],
        likes=state.likes,
    )
    passes = [work for work in works.values() if work.passed][-_RECENT_PASSES:]
    if len(passes) < _ENOUGH_TO_TELL:
        return model
    failed = sum(work.failed for work in passes) / len(passes)
    helped = sum(work.outcome == "helped" for work in passes) / len(passes)
    return replace(model, pace=_pace(failed), help=_leaning(helped))


def recent_attempts(state: State, exercise: str) -> tuple[str, ...]:
    """What the school said of the few failed checks of an exercise before the last, the oldest first."""
    return tuple(words for name, _, words in state.failures if name == exercise)[-3:-1]


def _pace(failed_checks: float) -> Literal["quick", "steady", "slow"]:
    if failed_checks < 0.5:
        return "quick"
    return "steady" if failed_checks < 2.5 else "slow"


def _leaning(helped_share: float) -> Literal["rarely", "sometimes", "mostly"]:
    if helped_share < 0.25:
        return "rarely"
    return "sometimes" if helped_share < 0.65 else "mostly"
