"""A loaded course: its lessons, and the graph of their prerequisites."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from escola_tui.base.errors import BrokenFiles
from escola_tui.base.frozen import frozen
from escola_tui.curriculum.files import AnyExercise, AnyQuestion, CourseFile, LessonFile, LessonHead, Role, pick
from escola_tui.curriculum.task import Task
from escola_tui.curriculum.toml_source import read_text

T = TypeVar("T")


@frozen
class Step:
    """One `##` section of a lesson's Markdown."""

    title: str
    body: str
    line: int = 1


@dataclass(frozen=True)
class UnreadLessonFile:
    """A `lesson.toml` whose questions and exercises are parsed only when they are needed."""

    text: str
    head: LessonHead = field(compare=False)
    read: Callable[[], LessonFile] = field(compare=False)


@dataclass(frozen=True)
class Lesson:
    """A lesson's `lesson.toml`, with its steps in each locale."""

    id: str
    contents: LessonFile | UnreadLessonFile
    steps_by_locale: Mapping[str, tuple[Step, ...]]
    folder: Path | None = field(default=None, compare=False)

    @cached_property
    def file(self) -> LessonFile:
        """All of it. `title`, `requires` and `edition` are here too, for what goes through every lesson."""
        return self.contents.read() if isinstance(self.contents, UnreadLessonFile) else self.contents

    @property
    def requires(self) -> tuple[str, ...]:
        return self._head.requires

    @property
    def edition(self) -> int:
        return self._head.edition

    @property
    def _head(self) -> LessonHead:
        return self.contents.head if isinstance(self.contents, UnreadLessonFile) else self.contents

    def may_mention(self, word: str) -> bool:
        """False only if the word is sure not to be in the file."""
        return not isinstance(self.contents, UnreadLessonFile) or word in self.contents.text

    def title(self, locale: str) -> str:
        return pick(self._head.title, locale)

    def steps(self, locale: str) -> tuple[Step, ...]:
        return self.steps_by_locale[locale if locale in self.steps_by_locale else next(iter(self.steps_by_locale))]

    def worked_example(self, locale: str) -> str | None:
        """The Markdown of `example-<locale>.md`: the lesson's idea worked through on another problem."""
        return pick(self._worked_examples, locale) if self._worked_examples else None

    def worked_example_file(self, locale: str) -> Path | None:
        """The file of a locale's worked example, if there is one."""
        path = self.folder / f"example-{locale}.md" if self.folder else None
        return path if path and path.is_file() else None

    @cached_property
    def _worked_examples(self) -> dict[str, str]:
        """Read at first use, as few sessions need any. A file that cannot be read is for the checker to report."""
        found = {}
        for locale in self.steps_by_locale:
            with contextlib.suppress(BrokenFiles):
                if (path := self.worked_example_file(locale)) and (text := read_text(path).strip()):
                    found[locale] = text
        return found

    @cached_property
    def required(self) -> tuple[AnyExercise, ...]:
        return self.with_role("required")

    def with_role(self, role: Role) -> tuple[AnyExercise, ...]:
        return tuple(exercise for exercise in self.file.exercises if exercise.role == role)


class _ByExercise(Mapping[str, T]):
    """A value for each exercise of a course. Looking one up reads only the lessons that mention its id."""

    def __init__(self, lessons: dict[str, Lesson], value: Callable[[Lesson, AnyExercise], T]) -> None:
        self._lessons, self._value = lessons.values(), value
        self._found: dict[str, T] = {}

    def __getitem__(self, exercise: str) -> T:
        if exercise and exercise not in self._found:
            if "_all" not in vars(self):
                self._found |= self._of(each for each in self._lessons if each.may_mention(f'id = "{exercise}"'))
            if exercise not in self._found:
                self._found[exercise] = self._all[exercise]
        return self._found[exercise]

    def __iter__(self) -> Iterator[str]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)

    @cached_property
    def _all(self) -> dict[str, T]:
        return self._of(self._lessons)

    def _of(self, lessons: Iterable[Lesson]) -> dict[str, T]:
        return {each.id: self._value(lesson, each) for lesson in lessons for each in lesson.file.exercises}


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
    def exercises(self) -> Mapping[str, AnyExercise]:
        return _ByExercise(self.lessons, lambda _, exercise: exercise)

    @cached_property
    def stages(self) -> frozenset[str]:
        """The exercises that continue another, or are continued."""
        files = (lesson.file for lesson in self.lessons.values() if lesson.may_mention("continues"))
        pairs = ((each.id, each.continues) for file in files for each in file.exercises if each.continues)
        return frozenset(name for pair in pairs for name in pair)

    def is_stage(self, exercise: str) -> bool:
        """Whether it is one of `stages`. This reads only its own lesson, where all the stages of a project are."""
        beside = self.lessons[self.lesson_of[exercise]].file.exercises
        return any(each.continues and exercise in (each.id, each.continues) for each in beside)

    @cached_property
    def later_editions(self) -> frozenset[int]:
        return frozenset(lesson.edition for lesson in self.lessons.values()) - {1}

    def exercise_title(self, exercise: str, locale: str) -> str:
        """What people call an exercise: its title, else its lesson's with its number there. An unknown id stays."""
        if exercise not in self.exercises:
            return exercise
        if title := self.exercises[exercise].title:
            return pick(title, self.locale_for(locale))
        lesson = self.lessons[self.lesson_of[exercise]]
        number = [each.id for each in lesson.file.exercises].index(exercise) + 1
        return f"{lesson.title(self.locale_for(locale))} ({number})"

    def with_exercises(self, added: Iterable[tuple[str, AnyExercise]]) -> "Course":
        """The course with more exercises, each at the end of the lesson named beside it.

        One whose lesson is unknown, or whose id is taken, is left out.
        """
        lessons, taken = dict(self.lessons), set(self.exercises)
        for name, exercise in added:
            if name in lessons and exercise.id not in taken:
                taken.add(exercise.id)
                file = lessons[name].file
                lessons[name] = replace(lessons[name], contents=file.replace(exercises=(*file.exercises, exercise)))
        return replace(self, lessons=lessons) if len(taken) > len(self.exercises) else self

    def task(self, exercise: str, locale: str, seed: int = 0) -> Task:
        """Make what the runner and the Judge are given for an exercise. Seed 0 is the variant as authored."""
        key = exercise, self.locale_for(locale), seed
        if key not in self._tasks:
            self._tasks[key] = self.exercises[exercise].task(self.file.language, key[1], seed)
        return self._tasks[key]

    def hints(self, exercise: str, locale: str, seed: int = 0) -> tuple[str, ...]:
        return self.exercises[exercise].hints_in(self.locale_for(locale), seed, self.file.language)

    def question(self, lesson: str, question: str, seed: int = 0) -> AnyQuestion:
        """One variant of a question, with its parameters filled in. Raises KeyError if there is no such question."""
        by_id = {each.id: each for each in self.lessons[lesson].file.questions}
        return by_id[question].variant(self.file.language, self.file.locales, seed)

    @cached_property
    def _tasks(self) -> dict[tuple[str, str, int], Task]:
        """The tasks made so far: a screen asks for the same one at every key."""
        return {}

    @cached_property
    def lesson_of(self) -> Mapping[str, str]:
        """The lesson of each exercise, both by id."""
        return _ByExercise(self.lessons, lambda lesson, _: lesson.id)

    @cached_property
    def _prerequisites(self) -> dict[str, tuple[str, ...]]:
        from graphlib import TopologicalSorter

        graph = {lesson.id: lesson.requires for lesson in self.lessons.values()}
        found: dict[str, tuple[str, ...]] = {}
        for lesson in TopologicalSorter(graph).static_order():
            found[lesson] = tuple(dict.fromkeys(step for need in graph[lesson] for step in (*found[need], need)))
        return found
