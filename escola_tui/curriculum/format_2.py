"""What must hold of the keys that came with format 2: the course says so, and its parameters and patterns work."""

from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from escola_tui.base.errors import BadInput, Problem
from escola_tui.base.model import Location
from escola_tui.curriculum.files import AnyExercise, AnyQuestion, CourseFile, ExerciseBase, LessonFile, pick
from escola_tui.curriculum.generation.variants import PLACEHOLDER
from escola_tui.curriculum.toml_source import TomlSource

_NEW_KEYS = ("kind", "inputs", "parameters", "title", "continues", "extra_output")
_NEW_LESSON_KEYS = ("edition", "project")
_NEW_CASE_KEYS = ("drawing", "as_solution", "random_seed")
_FEWEST_SEEDS = 3


def usable_part(course: CourseFile, lesson: LessonFile, source: TomlSource) -> tuple[LessonFile, list[Problem]]:
    """The lesson without the questions and exercises that cannot be made, and all that is wrong in the new keys."""
    new_keys = sorted(lesson.model_fields_set.intersection(_NEW_LESSON_KEYS)) if course.format < 2 else []
    problems = [source.problem((key,), "course.needs_format_2") for key in new_keys]
    groups = lesson.items_by_key
    for group, items in groups.items():
        usable = []
        for item in items:
            if course.format < 2:
                problems += [source.problem((group, item.id, *at), "course.needs_format_2") for at in _new_keys(item)]
            if fault := next(_parameter_faults(item), None) or next(_pattern_faults(item, course), None):
                at, key, values = fault
                problems.append(source.problem((group, item.id, *at), key, **values))
            else:
                usable.append(item)
        groups[group] = tuple(usable)
    return lesson.replace(**groups), problems


def _new_keys(item: AnyQuestion | AnyExercise) -> Iterator[Location]:
    yield from ((key,) for key in _NEW_KEYS if key in item.model_fields_set)
    if isinstance(item, ExerciseBase):
        if item.role not in ("required", "review"):
            yield ("role",)
        lists = item.cases.items() if isinstance(item.cases, dict) else [(None, item.cases)]
        for locale, cases in lists:
            for index, case in enumerate(cases):
                for key in case.model_fields_set.intersection(_NEW_CASE_KEYS):
                    yield ("cases", locale, index, key) if locale else ("cases", index, key)


_Fault = tuple[Location, str, dict[str, object]]


def _parameter_faults(item: AnyQuestion | AnyExercise) -> Iterator[_Fault]:
    lengths: dict[str, int] = {}
    for name, by_locale in item.parameters.items():
        for given in by_locale.values() if isinstance(by_locale, dict) and by_locale else [by_locale]:
            is_usable = isinstance(given, str) or (isinstance(given, list) and given and _is_json(given))
            if not is_usable or not PLACEHOLDER.fullmatch(f"{{{{{name}}}}}"):
                yield ("parameters", name), "course.bad_parameter", {}
            elif isinstance(given, list):
                first = next(iter(lengths), name)
                if len(given) != lengths.setdefault(first, len(given)):
                    yield ("parameters", name), "course.parameters_differ", {"name": first, "count": lengths[first]}


def _is_json(value: Any) -> bool:
    if isinstance(value, list | dict):
        return all(map(_is_json, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str | int | float)


def _pattern_faults(item: AnyQuestion | AnyExercise, course: CourseFile) -> Iterator[_Fault]:
    if not item.parameters and not (isinstance(item, ExerciseBase) and item.inputs):
        return
    from escola_tui.curriculum.generation.inputs import inputs_of

    for locale in course.locales:
        given = [pick(each, locale) for each in item.parameters.values()]
        longest = max((len(each) for each in given if isinstance(each, list)), default=0)
        for seed in range(max(longest, _FEWEST_SEEDS) if given else 1):
            key = "parameters"
            try:
                if not isinstance(item, ExerciseBase):
                    item.variant(course.language, (locale,), seed)
                    continue
                task = item.task(course.language, locale, seed)
                key = "inputs"
                for generator in task.generators if seed == 0 else ():
                    if not inputs_of(task.replace(generators=(generator,)), seed):
                        yield (key,), "course.no_new_input", {}
            except BadInput as error:
                yield (key,), error.key, dict(error.values)
            except ValidationError as error:
                yield (key,), "course.parameter_breaks_case", {"cause": error.errors()[0]["msg"]}
