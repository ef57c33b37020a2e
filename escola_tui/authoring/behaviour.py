"""Proofs by running: examples run, answers are what is printed, solutions pass, starters and known mistakes fail."""

from collections.abc import Iterator
from typing import assert_never

from escola_tui.authoring.examples import Example
from escola_tui.authoring.generalising import inputs_hold
from escola_tui.authoring.parameters import in_each_variant
from escola_tui.authoring.run_cache import RunCache
from escola_tui.authoring.subject import Subject
from escola_tui.authoring.summary import quoted, summary_of
from escola_tui.base.errors import BadInput, Problem
from escola_tui.base.model import Location
from escola_tui.base.text import clean
from escola_tui.base.translator import Translator
from escola_tui.curriculum.files import (
    AnyExercise,
    AnyQuestion,
    Exercise,
    PuzzleExercise,
    PuzzleQuestion,
    Question,
    pick,
)
from escola_tui.curriculum.generation.patterns import BadPattern
from escola_tui.curriculum.task import Task
from escola_tui.runner.feedback.cards import check_card, run_card


def example_runs(subject: Subject, example: Example, runs: RunCache, say: Translator) -> Iterator[Problem]:
    if example.fault:
        yield subject.in_page(example.line, example.fault[0], **example.fault[1])
        return
    result = runs.execute(subject.language, example.code, example.argv, example.stdin)
    if example.raises and result.ok:
        yield subject.in_page(example.line, "authoring.example_does_not_raise", error=example.raises)
    elif not result.ok and result.error != example.raises:
        card = run_card(subject.language, example.code, result, say)
        line = example.line + (card.line or 0)
        yield subject.in_page(line, "authoring.example_fails", error=result.error, card=summary_of(card))
    elif example.output is not None and _lines(example.output) != _lines(result.stdout):
        printed, written = _first_difference(_lines(result.stdout), _lines(example.output))
        yield subject.in_page(example.line, "authoring.example_output", printed=printed, written=written)


def question_holds(
    subject: Subject, question: AnyQuestion, seeds: int, runs: RunCache, say: Translator
) -> Iterator[Problem]:
    def prove(seed: int) -> Iterator[Problem]:
        variant = question.variant(subject.language, (subject.locale,), seed)
        wrong = list(_answer_is_printed(subject, variant, runs, say))
        yield from wrong
        match variant:
            case Question():
                if not wrong:
                    yield from _answer_can_be_typed(subject, variant)
            case PuzzleQuestion():
                task = variant.task(subject.language, subject.locale)
                # A puzzle is marked as an exercise is, which minds the spaces and line breaks of the answer.
                if not wrong and not (result := runs.check(task, task.solution)).passed:
                    card = summary_of(check_card(task, task.solution, result, say))
                    yield subject.in_toml(("questions", question.id, "answer"), "authoring.solution_fails", card=card)
                yield from _is_a_puzzle(subject, ("questions", question.id), task)
            case _:
                assert_never(variant)

    return in_each_variant(subject, question, seeds, prove, say)


def _answer_is_printed(subject: Subject, question: AnyQuestion, runs: RunCache, say: Translator) -> Iterator[Problem]:
    locale, at = subject.locale, ("questions", question.id)
    code, answer = pick(question.code, locale), pick(question.answer, locale)
    result = runs.execute(subject.language, code, pick(question.argv, locale), pick(question.stdin, locale))
    if not result.ok:
        card = summary_of(run_card(subject.language, code, result, say))
        yield subject.in_toml((*at, "code"), "authoring.question_fails", error=result.error, card=card)
    elif clean(result.stdout).split() != answer.split():
        printed, written = quoted(result.stdout.strip()), quoted(answer.strip())
        yield subject.in_toml((*at, "answer"), "authoring.wrong_answer", printed=printed, written=written)


def _answer_can_be_typed(subject: Subject, question: Question) -> Iterator[Problem]:
    answer = pick(question.answer, subject.locale).strip()
    # The school takes these lines as a question for the tutor, or as a command.
    if not answer or answer.endswith("?") or answer.startswith("/"):
        yield subject.in_toml(("questions", question.id, "answer"), "authoring.answer_cannot_be_typed")


def exercise_holds(
    subject: Subject, exercise: AnyExercise, seeds: int, runs: RunCache, say: Translator
) -> Iterator[Problem]:
    def prove(seed: int) -> Iterator[Problem]:
        task = exercise.task(subject.language, subject.locale, seed)
        try:
            yield from _attempts(subject, task, runs, say)
        except BadInput as error:
            # The runner could make nothing of a case, such as one whose `expected_code` is no expression.
            # The loader has already reported a bad pattern and a missing `entry`.
            if not isinstance(error, BadPattern) and error.key != "runner.no_entry":
                yield subject.in_toml(("exercises", task.id, "cases"), error.key, **error.values)
        if task.generators:
            # Each variant brings a seed of its own. Without variants, the seeds are tried here.
            tried = range(seed, seed + 1) if exercise.has_variants else range(seeds)
            yield from inputs_hold(subject, task, tried, runs, say)
        match exercise:
            case Exercise():
                pass
            case PuzzleExercise():
                yield from _is_a_puzzle(subject, ("exercises", task.id), task)
            case _:
                assert_never(exercise)

    return in_each_variant(subject, exercise, seeds, prove, say)


def _is_a_puzzle(subject: Subject, at: Location, task: Task) -> Iterator[Problem]:
    lines = {line.strip() for line in task.solution.split("\n") if line.strip()}
    if len(lines) + len(task.distractors) < 2:
        yield subject.in_toml(at, "authoring.puzzle_too_short")
    for index, distractor in enumerate(task.distractors):
        if distractor.strip() in lines or len(distractor.strip().splitlines()) != 1:
            yield subject.in_toml((*at, "distractors", index), "authoring.bad_distractor")


def _attempts(subject: Subject, task: Task, runs: RunCache, say: Translator) -> Iterator[Problem]:
    at = ("exercises", task.id)
    authored = task.replace(generators=())
    # The solution prints no line of its own, since the generated cases would expect that line of every student.
    strict = authored.replace(extra_output=False)
    solved = runs.check(strict, task.solution)
    # A construct that is missing or forbidden is reported with the other constructs.
    if solved.cases_passed < solved.cases_total:
        card = summary_of(check_card(strict, task.solution, solved, say))
        yield subject.in_toml((*at, "solution"), "authoring.solution_fails", card=card)
    if runs.check(task, task.starter).passed:
        yield subject.in_toml((*at, "starter"), "authoring.starter_passes")
    like_starter = runs.recognise(authored, task.starter) if task.mistakes else None
    for index, mistake in enumerate(task.mistakes):
        result, place = runs.check(authored, mistake.code), (*at, "mistakes", index, "code")
        if result.cases_passed == result.cases_total:
            yield subject.in_toml(place, "authoring.mistake_passes")
        elif index == like_starter:
            yield subject.in_toml(place, "authoring.mistake_like_starter")
        elif (found := runs.recognise(authored, mistake.code)) is None:
            yield subject.in_toml(place, "authoring.mistake_unrecognised")
        elif found != index:
            yield subject.in_toml(place, "authoring.mistake_like_another", other=found + 1)


def _lines(output: str) -> list[str]:
    return [line.rstrip() for line in clean(output).rstrip().split("\n")]


def _first_difference(printed: list[str], written: list[str]) -> tuple[str, str]:
    same = next((index for index, (one, other) in enumerate(zip(printed, written, strict=False)) if one != other), 0)
    return quoted("\n".join(printed[same:])), quoted("\n".join(written[same:]))
