"""Proofs about a lesson's `help.toml`: it can be read, is whole, and retells steps that exist."""

from collections.abc import Iterator
from functools import partial

from escola_tui.authoring.completeness import locales_complete
from escola_tui.authoring.giveaways import LessonText
from escola_tui.authoring.subject import Subject
from escola_tui.base.errors import BrokenFiles, Problem
from escola_tui.curriculum.files import pick
from escola_tui.curriculum.lesson_help import NAME, HelpFile
from escola_tui.curriculum.steps import unclosed_fence
from escola_tui.curriculum.toml_source import TomlSource


def help_is_sound(subject: Subject, locales: tuple[str, ...]) -> Iterator[Problem]:
    source, file, problems = _read(subject)
    yield from problems
    if source is None or file is None:
        return
    yield from locales_complete(file, source, locales)
    steps = len(subject.lesson.steps_by_locale.get(subject.locale, ()))
    for index, retelling in enumerate(file.retellings):
        if steps and retelling.step > steps:
            yield source.problem(("retellings", index, "step"), "authoring.retells_no_step", count=steps)
    for passage in help_passages(subject):
        if unclosed_fence(passage.text):
            yield passage.problem("authoring.unclosed_fence")


def help_passages(subject: Subject) -> Iterator[LessonText]:
    """The definitions and retellings, which a student may read before solving the lesson's exercises."""
    source, file, _ = _read(subject)
    if source is None or file is None:
        return
    texts = [("glossary", index, "definition", entry.definition) for index, entry in enumerate(file.glossary)]
    texts += [("retellings", index, "text", retelling.text) for index, retelling in enumerate(file.retellings)]
    for group, index, key, text in texts:
        at = source.in_locale((group, index, key), subject.locale)
        yield LessonText(pick(text, subject.locale), partial(source.problem, at))


def _read(subject: Subject) -> tuple[TomlSource | None, HelpFile | None, list[Problem]]:
    path = subject.source.path.with_name(NAME)
    if not path.is_file():
        return None, None, []
    try:
        source = TomlSource.read(path)
    except BrokenFiles as error:
        return None, None, error.problems
    return source, *source.validate(HelpFile)
