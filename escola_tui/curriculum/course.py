"""A loaded course: its lessons, and the graph of their prerequisites."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from escola_tui.curriculum.files import AnyExercise, CourseFile, LessonFile, pick
from escola_tui.curriculum.task import Task


@dataclass(frozen=True)
class Step:
    """One `##` section of a lesson's Markdown."""

    title: str
    body: str
    line: int = 1


@dataclass(frozen=True)
class Lesson:
    """A lesson's `lesson.toml`, with its steps in each locale."""

    id: str
    file: LessonFile
    steps_by_locale: dict[str, tuple[Step, ...]]

    def title(self, locale: str) -> str:
        return pick(self.file.title, locale)

    def steps(self, locale: str) -> tuple[Step, ...]:
        return pick(self.steps_by_locale, locale)

    @cached_property
    def required(self) -> tuple[AnyExercise, ...]:
        return tuple(exercise for exercise in self.file.exercises if exercise.role == "required")

    @cached_property
    def kept_for_review(self) -> tuple[AnyExercise, ...]:
        return tuple(exercise for exercise in self.file.exercises if exercise.role == "review")


@dataclass(frozen=True)
class Course:
    """A loaded course. The loader guarantees that every id is known and that the graph has no cycle."""

    folder: Path
    file: CourseFile
    lessons: dict[str, Lesson]

    @property
    def id(self) -> str:
        return self.file.id

    def title(self, locale: str) -> str:
        return pick(self.file.title, locale)

    def locale_for(self, wanted: str) -> str:
        return wanted if wanted in self.file.locales else self.file.locales[0]

    @cached_property
    def order(self) -> tuple[str, ...]:
        """The lessons that the roadmap reaches, as a newcomer meets them: each after its prerequisites."""
        return tuple(dict.fromkeys(step for goal in self.file.roadmap for step in (*self.prerequisites(goal), goal)))

    @cached_property
    def every_lesson(self) -> tuple[str, ...]:
        """`order`, then the lessons that the roadmap doesn't reach."""
        return tuple(dict.fromkeys((*self.order, *self.lessons)))

    def prerequisites(self, lesson: str) -> tuple[str, ...]:
        """A lesson's prerequisites at any depth, in dependency order."""
        return self._prerequisites[lesson]

    @cached_property
    def exercises(self) -> dict[str, AnyExercise]:
        return {exercise.id: exercise for lesson in self.lessons.values() for exercise in lesson.file.exercises}

    def task(self, exercise: str, locale: str) -> Task:
        """Make what the runner and the Judge are given for an exercise."""
        return self.exercises[exercise].task(self.file.language, locale)

    @cached_property
    def lesson_of(self) -> dict[str, str]:
        """The lesson of each exercise, both by id."""
        return {exercise.id: lesson.id for lesson in self.lessons.values() for exercise in lesson.file.exercises}

    @cached_property
    def _prerequisites(self) -> dict[str, tuple[str, ...]]:
        from graphlib import TopologicalSorter

        graph = {lesson.id: lesson.file.requires for lesson in self.lessons.values()}
        found: dict[str, tuple[str, ...]] = {}
        for lesson in TopologicalSorter(graph).static_order():
            found[lesson] = tuple(dict.fromkeys(step for need in graph[lesson] for step in (*found[need], need)))
        return found
