"""Proofs about variants: each placeholder has a parameter, each parameter is used, and other variants hold too."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from escola_tui.authoring.subject import Subject
from escola_tui.base.errors import BadInput, Problem
from escola_tui.base.model import Location, closest
from escola_tui.base.translator import Translator
from escola_tui.curriculum.files import AnyExercise, AnyQuestion, pick
from escola_tui.curriculum.generation.variants import PLACEHOLDER


def placeholders_match(subject: Subject) -> Iterator[Problem]:
    for group, items in subject.lesson.file.items_by_key.items():
        for item in items:
            if item.parameters:
                yield from _unmatched(subject, (group, item.id), item)


def _unmatched(subject: Subject, at: Location, item: AnyQuestion | AnyExercise) -> Iterator[Problem]:
    def placeholders_outside(*keys: str) -> set[str]:
        return set(PLACEHOLDER.findall(item.model_dump_json(exclude=set(keys))))

    # Double braces are also Python's way to write a brace in an f-string, and a hole in `inputs`.
    for name in sorted(placeholders_outside("parameters", "inputs") - item.parameters.keys()):
        if meant := closest(name, item.parameters):
            yield subject.source.problem(at, "authoring.placeholder_meant", name=name, meant=meant)
    given = (pick(each, subject.locale) for each in item.parameters.values())
    patterns = " ".join(each for each in given if isinstance(each, str))
    for name in item.parameters.keys() - placeholders_outside("parameters"):
        if name not in patterns:
            yield subject.source.problem((*at, "parameters", name), "authoring.parameter_unused", name=name)


def variant_seeds(item: AnyQuestion | AnyExercise, locale: str, samples: int) -> range:
    """Seeds besides 0: one for each position of the lists, and at least `samples` if a parameter is a pattern."""
    given = [pick(each, locale) for each in item.parameters.values()]
    counts = [samples if isinstance(each, str) else len(each) - 1 for each in given]
    return range(1, max(counts, default=0) + 1)


def in_each_variant(
    subject: Subject,
    item: AnyQuestion | AnyExercise,
    samples: int,
    prove: Callable[[int], Iterable[Problem]],
    say: Translator,
) -> Iterator[Problem]:
    """Prove seed 0 and then the others, and report the first variant that goes wrong."""
    for seed in (0, *variant_seeds(item, subject.locale, samples)):
        try:
            problems = list(prove(seed))
        except BadInput as error:
            if not error.key.startswith("course."):
                raise
            group = "questions" if item in subject.lesson.file.questions else "exercises"
            problems = [subject.source.problem((group, item.id, "parameters"), error.key, **error.values)]
        if problems:
            variant = f" ({say('authoring.variant', seed=seed)})" if seed else ""
            yield from (replace(problem, place=problem.place + variant) for problem in problems)
            return
