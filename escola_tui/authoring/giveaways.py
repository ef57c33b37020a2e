"""The proof that no text of a lesson gives one of its solutions away, by the Judge that reads the tutor's replies."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from escola_tui.authoring.run_cache import RunCache
from escola_tui.authoring.subject import Subject
from escola_tui.base.errors import BadInput, Problem
from escola_tui.base.text import one_line
from escola_tui.base.translator import Translator
from escola_tui.curriculum.files import ReplyLimits, pick
from escola_tui.curriculum.task import Task
from escola_tui.judge.verdict import Blocked, Guarded, ReviewContext, rule_name

# A course's limits are for the model's replies. An author's text gets the widest that there are.
_LIMITS = ReplyLimits(reply_characters=60_000, reply_code_blocks=100)


@dataclass(frozen=True)
class LessonText:
    """A passage that a student may read before solving the lesson's exercises."""

    text: str
    problem: Callable[..., Problem]
    """Makes a problem at the passage's place, from a catalogue key and its values."""
    after: tuple[str, ...] = ()
    """What the student has surely read just before, and could put together with it."""


def passages(subject: Subject) -> Iterator[LessonText]:
    """All that a student may read in a lesson before solving its exercises."""
    file, locale = subject.lesson.file, subject.locale

    def at(*location: str | int) -> Callable[..., Problem]:
        return partial(subject.in_toml, location)

    for step in subject.lesson.steps_by_locale.get(locale, ()):
        yield LessonText(f"## {step.title}\n\n{step.body}", partial(subject.in_page, step.line))
    for page in subject.pages:
        if page.is_worked_example:
            yield LessonText(page.markdown, partial(page.in_page, 1))
    if file.analogy:
        yield LessonText(pick(file.analogy, locale), at("analogy"))
    for question in subject.questions:
        yield LessonText(
            f"````{subject.language}\n{pick(question.code, locale)}\n````", at("questions", question.id, "code")
        )
        if question.why:
            yield LessonText(pick(question.why, locale), at("questions", question.id, "why"))
    for exercise, task in zip(file.exercises, subject.tasks, strict=True):
        yield LessonText(task.prompt, at("exercises", exercise.id, "prompt"))
        hints = exercise.hints_in(locale, 0, subject.language)
        for index, hint in enumerate(hints):
            yield LessonText(hint, at("exercises", exercise.id, "hints", index), hints[:index])
        for index, mistake in enumerate(task.mistakes):
            yield LessonText(mistake.message, at("exercises", exercise.id, "mistakes", index, "message"))


def keeps_solutions(subject: Subject, passage: LessonText, runs: RunCache, say: Translator) -> Iterator[Problem]:
    guarded = tuple(Guarded(task, task.starter) for task in subject.tasks if _can_be_guarded(task, runs))
    if not guarded or not passage.text.strip():
        return
    review_context = ReviewContext(subject.language, guarded, passage.after, limits=_LIMITS, by_the_author=True)
    verdict = runs.review(passage.text, review_context)
    if isinstance(verdict, Blocked):
        key = "authoring.gives_away" if verdict.kind == "solution" else "authoring.not_judged"
        evidence = one_line(verdict.evidence)[:200]
        reason = ": ".join(filter(None, (rule_name(verdict.rule, say), evidence)))
        yield passage.problem(key, exercise=verdict.exercise, reason=reason)


def _can_be_guarded(task: Task, runs: RunCache) -> bool:
    """Whether the cases work and the starter fails. If not, that is reported once, and not again for every text."""
    try:
        runs.check(task.replace(generators=()), task.solution)
        return not runs.check(task, task.starter).passed
    except BadInput:
        return False
