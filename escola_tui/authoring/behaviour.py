"""Proofs by running: examples run, answers are what is printed, solutions pass, starters and known mistakes fail."""

from collections.abc import Iterator
from typing import assert_never

from escola_tui.authoring.examples import Example
from escola_tui.authoring.runs import Runs
from escola_tui.authoring.subject import Subject
from escola_tui.base.errors import BadInput, Problem
from escola_tui.base.text import clean, one_line
from escola_tui.base.translator import Translator
from escola_tui.curriculum.files import AnyQuestion, Exercise, Question, pick
from escola_tui.curriculum.task import Task
from escola_tui.runner.feedback.cards import check_card, run_card
from escola_tui.school.stored.card import Card

_SHOWN_CHARACTERS = 200


def example_runs(subject: Subject, example: Example, runs: Runs, say: Translator) -> Iterator[Problem]:
    if example.fault:
        yield subject.in_page(example.line, example.fault[0], **example.fault[1])
        return
    result = runs.execute(subject.language, example.code, example.argv, example.stdin)
    if example.raises and result.ok:
        yield subject.in_page(example.line, "authoring.example_does_not_raise", error=example.raises)
    elif not result.ok and result.error != example.raises:
        card = run_card(subject.language, example.code, result, say)
        line = example.line + (card.line or 0)
        yield subject.in_page(line, "authoring.example_fails", error=result.error, card=_summary(card))
    elif example.output is not None and _lines(example.output) != _lines(result.stdout):
        printed, written = _first_difference(_lines(result.stdout), _lines(example.output))
        yield subject.in_page(example.line, "authoring.example_output", printed=printed, written=written)


def question_holds(subject: Subject, question: AnyQuestion, runs: Runs, say: Translator) -> Iterator[Problem]:
    match question:
        case Question():
            yield from _answer_is_printed(subject, question, runs, say)
        case _:
            assert_never(question)


def _answer_is_printed(subject: Subject, question: Question, runs: Runs, say: Translator) -> Iterator[Problem]:
    locale, at = subject.locale, ("questions", question.id)
    code, answer = pick(question.code, locale), pick(question.answer, locale)
    result = runs.execute(subject.language, code, pick(question.argv, locale), pick(question.stdin, locale))
    if not result.ok:
        card = _summary(run_card(subject.language, code, result, say))
        yield subject.in_toml((*at, "code"), "authoring.question_fails", error=result.error, card=card)
    elif clean(result.stdout).split() != answer.split():
        printed, written = _quoted(result.stdout.strip()), _quoted(answer.strip())
        yield subject.in_toml((*at, "answer"), "authoring.wrong_answer", printed=printed, written=written)
    # The school takes these lines as a question for the tutor, or as a command.
    elif not answer.strip() or answer.strip().endswith("?") or answer.strip().startswith("/"):
        yield subject.in_toml((*at, "answer"), "authoring.answer_cannot_be_typed")


def exercise_holds(subject: Subject, task: Task, runs: Runs, say: Translator) -> Iterator[Problem]:
    try:
        match next(exercise for exercise in subject.lesson.file.exercises if exercise.id == task.id):
            case Exercise():
                yield from _attempts(subject, task, runs, say)
            case other:
                assert_never(other)
    except BadInput as error:
        # The runner could make nothing of a case, such as one whose `expected_code` is no expression.
        yield subject.in_toml(("exercises", task.id, "cases"), error.key, **error.values)


def _attempts(subject: Subject, task: Task, runs: Runs, say: Translator) -> Iterator[Problem]:
    at = ("exercises", task.id)
    solved = runs.check(task, task.solution)
    # A construct that is missing or forbidden is reported with the other constructs.
    if solved.cases_passed < solved.cases_total:
        card = _summary(check_card(task, task.solution, solved, say))
        yield subject.in_toml((*at, "solution"), "authoring.solution_fails", card=card)
    if runs.check(task, task.starter).passed:
        yield subject.in_toml((*at, "starter"), "authoring.starter_passes")
    like_starter = runs.recognise(task, task.starter) if task.mistakes else None
    for index, mistake in enumerate(task.mistakes):
        result, place = runs.check(task, mistake.code), (*at, "mistakes", index, "code")
        if result.cases_passed == result.cases_total:
            yield subject.in_toml(place, "authoring.mistake_passes")
        elif index == like_starter:
            yield subject.in_toml(place, "authoring.mistake_like_starter")
        elif (found := runs.recognise(task, mistake.code)) is None:
            yield subject.in_toml(place, "authoring.mistake_unrecognised")
        elif found != index:
            yield subject.in_toml(place, "authoring.mistake_like_another", other=found + 1)


def _summary(card: Card) -> str:
    parts = [card.headline, *(f"{row.label}: {_quoted(row.text)}" for row in card.rows), card.advice]
    return " | ".join(one_line(part) for part in parts if part)


def _lines(output: str) -> list[str]:
    return [line.rstrip() for line in clean(output).rstrip().split("\n")]


def _first_difference(printed: list[str], written: list[str]) -> tuple[str, str]:
    same = next((index for index, (one, other) in enumerate(zip(printed, written, strict=False)) if one != other), 0)
    return _quoted("\n".join(printed[same:])), _quoted("\n".join(written[same:]))


def _quoted(text: str) -> str:
    shown = clean(text).replace("\n", "\\n")
    return f"“{shown[:_SHOWN_CHARACTERS]}…”" if len(shown) > _SHOWN_CHARACTERS else f"“{shown}”"
