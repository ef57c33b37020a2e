"""Proofs that nothing is left out: every lesson can be reached, and everything is there in every locale."""

from collections.abc import Iterator

from pydantic import BaseModel

from escola_tui.base.errors import BrokenFiles, Problem
from escola_tui.base.model import Location, Model
from escola_tui.curriculum.course import Lesson
from escola_tui.curriculum.files import CourseFile, ExerciseBase, QuestionBase
from escola_tui.curriculum.links import reached
from escola_tui.curriculum.loader import Reading
from escola_tui.curriculum.task import Case
from escola_tui.curriculum.toml_source import TomlSource, read_text

_MAY_BE_BLANK = ("starter", "stdin", "argv")


def all_reachable(reading: Reading, file: CourseFile, source: TomlSource) -> Iterator[Problem]:
    for key, names in (("roadmap", file.roadmap), ("locales", file.locales)):
        for index, name in enumerate(names):
            if name in names[:index]:
                yield source.problem((key, index), "authoring.listed_twice", name=name)
    found = reached({lesson.id: lesson.file.requires for lesson in reading.lessons.values()}, file.roadmap)
    # A lesson that exists but could not be read might require any other.
    if not found.intersection(reading.lesson_folders) <= reading.lessons.keys():
        return
    for name in reading.lesson_folders:
        path = reading.folder / "lessons" / name / "lesson.toml"
        if name not in found:
            key = "authoring.unreachable" if path.exists() else "course.missing_file"
            yield Problem(path, "", key, {"name": name})


def locales_complete(record: Model, source: TomlSource, locales: tuple[str, ...]) -> Iterator[Problem]:
    for at, table in _tables_by_locale(record, ()):
        for locale in table:
            if locale not in locales:
                yield source.unknown((*at, locale), "authoring.unknown_locale", locale, list(locales))
        for locale in locales:
            if locale not in table:
                yield source.problem(at, "authoring.missing_locale", locale=locale)
            elif at[-1] not in _MAY_BE_BLANK and _is_blank(table[locale]):
                yield source.problem((*at, locale), "course.empty")
        if at[-1] == "hints":
            counts = {locale: len(hints) for locale, hints in table.items() if isinstance(hints, tuple)}
            if len(set(counts.values())) > 1:
                yield source.problem(at, "authoring.hints_differ", counts=_listed(counts))


def steps_match(lesson: Lesson, source: TomlSource) -> Iterator[Problem]:
    counts = {locale: len(steps) for locale, steps in lesson.steps_by_locale.items() if steps}
    for locale, count in counts.items():
        if count < max(counts.values()):
            yield Problem(
                source.path.with_name(f"{locale}.md"), "", "authoring.steps_differ", {"counts": _listed(counts)}
            )


def worked_examples_complete(source: TomlSource, locales: tuple[str, ...]) -> Iterator[Problem]:
    """A worked example is optional, but a lesson that has one has it in every locale."""
    if not any(source.path.parent.glob("example-*.md")):
        return
    for locale in locales:
        path = source.path.with_name(f"example-{locale}.md")
        try:
            if not read_text(path).strip():
                yield Problem(path, "", "course.empty")
        except BrokenFiles as error:
            yield from error.problems


def _tables_by_locale(record: BaseModel, at: Location) -> Iterator[tuple[Location, dict[str, object]]]:
    """Find the tables by locale: all those of a course's records, except `personas`, `parameters` and cases."""
    for key, value in record:
        if isinstance(value, dict) and key == "personas":
            for name, persona in value.items():
                yield from _tables_by_locale(persona, (*at, key, name))
        elif isinstance(value, dict) and key == "parameters":
            yield from (((*at, key, name), given) for name, given in value.items() if isinstance(given, dict))
        elif isinstance(value, BaseModel):
            yield from _tables_by_locale(value, (*at, key))
        elif isinstance(value, dict) and value:
            yield (*at, key), value
        elif isinstance(value, tuple):
            for index, item in enumerate(value):
                if isinstance(item, BaseModel) and not isinstance(item, Case):
                    step = item.id if isinstance(item, QuestionBase | ExerciseBase) else index
                    yield from _tables_by_locale(item, (*at, key, step))


def _is_blank(value: object) -> bool:
    if isinstance(value, tuple):
        return any(map(_is_blank, value))
    return isinstance(value, str) and not value.strip()


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{locale}: {count}" for locale, count in counts.items())
