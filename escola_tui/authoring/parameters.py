"""Proofs about variants: each placeholder has a parameter, each parameter is used, and other variants hold too."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from escola_tui.authoring.subject import Subject
from escola_tui.base.errors import BadInput, Problem
from escola_tui.base.model import closest
from escola_tui.base.translator import Translator
from escola_tui.curriculum.files import AnyExercise, AnyQuestion, pick
from escola_tui.curriculum.generation.variants import PLACEHOLDER


def placeholders_match(subject: Subject) -> Iterator[Problem]:
    file = subject.lesson.file
    groups: dict[str, tuple[AnyQuestion | AnyExercise, ...]] = {
        "questions": file.questions,
        "exercises": file.exercises,
    }
    for group, items in groups.items():
        for item in items:
            if not item.parameters:
                continue
            used = set(PLACEHOLDER.findall(item.model_dump_json(exclude={"parameters"})))
            # Double braces are also Python's way to write a brace in an f-string, and a hole in `inputs`.
            unknown = (
                set(PLACEHOLDER.findall(item.model_dump_json(exclude={"parameters", "inputs"})))
                - item.parameters.keys()
            )
            for name in sorted(unknown):
                if meant := closest(name, item.parameters):
                    yield subject.source.problem(
                        (group, item.id), "authoring.placeholder_meant", name=name, meant=meant
                    )
            patterns = " ".join(
                it for given in item.parameters.values() if isinstance(it := pick(given, subject.locale), str)
            )
            for name in item.parameters.keys() - used:
                if name not in patterns:
                    yield subject.source.problem(
                        (group, item.id, "parameters", name), "authoring.parameter_unused", name=name
                    )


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
        for problem in problems:
            yield (
                replace(problem, place=f"{problem.place} ({say('authoring.variant', seed=seed)})") if seed else problem
            )
        if problems:
            return
