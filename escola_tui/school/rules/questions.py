"""Predict-the-output questions, in the placement and inside a lesson."""

from typing import assert_never

from escola_tui.base.text import fold
from escola_tui.curriculum.files import AnyQuestion, Question, pick
from escola_tui.school.core.step_builder import StepBuilder
from escola_tui.school.rules import guards, pages, placement
from escola_tui.school.rules.answers import is_right
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.message import fenced
from escola_tui.school.stored.state import Stop

DONT_KNOW = "?"


def continue_placement(builder: StepBuilder) -> None:
    """Ask the next question, if the placement wants another."""
    if pages.open_question(builder.context, builder.state):
        return
    if stale := builder.state.question:
        builder.record(f.QuestionAnswered(lesson=stale.lesson, question=stale.question, right=None, placement=True))
    if chosen := placement.next_question(builder.course, builder.state.placement):
        if not builder.state.placement:
            welcome = builder.say("school.placement_begins", most=placement.MAX_QUESTIONS)
            builder.speak("lesson", welcome, builder.context.course.title(builder.context.locale))
        _ask(builder, *chosen)


def end_placement(builder: StepBuilder, *, beginner: bool = False) -> None:
    answers = builder.state.placement
    placed = placement.placed(builder.course, answers) if answers and not beginner else ()
    builder.record(f.PlacementEnded(placed=placed))
    if placed:
        builder.speak("guide", builder.say("school.placed", count=len(placed)))
    elif answers:
        builder.speak("guide", builder.say("school.placed_none"))


def continue_explanation(builder: StepBuilder, stop: Stop) -> None:
    """Show the lesson's next question or step, whichever is due."""
    steps_left = guards.steps_left(builder.context, stop)
    for question in guards.questions_left(builder.course, stop):
        if not steps_left or (question.after_step and question.after_step <= stop.steps_shown):
            _ask(builder, stop.lesson, question.id)
            return
    if steps_left:
        builder.record(f.StepShown(lesson=stop.lesson, number=stop.steps_shown + 1))
        builder.record(f.Said(message=pages.step(builder.context, stop.lesson, stop.steps_shown + 1)))


def answer(builder: StepBuilder, question: AnyQuestion, typed: str) -> None:
    """Mark an answer. Any answer closes the question: it is there to make the student think, not to test them."""
    asked, placing = builder.state.question, builder.state.phase == "placement"
    assert asked
    expected = pick(question.answer, asked.locale)
    right = None if typed.strip() == DONT_KNOW else _mark(question, typed, asked.locale)
    builder.speak("answer", typed)
    builder.record(f.QuestionAnswered(lesson=asked.lesson, question=question.id, right=right, placement=placing))
    if placing:
        # The same question comes again in its lesson, so the placement doesn't give its answer away.
        return
    why = pick(question.why, asked.locale) if question.why else ""
    if right:
        builder.speak("right", f"{builder.say('school.answer_right')} {why}".strip())
    else:
        missed = "school.answer_nearly" if is_right(fold(typed), fold(expected)) else "school.answer_wrong"
        opening = builder.say("school.answer_unknown" if right is None else missed)
        builder.speak("wrong", f"{opening}\n\n{fenced(expected, 'output')}\n\n{why}".strip())
    if stop := builder.state.stop:
        continue_explanation(builder, stop)


def _mark(question: AnyQuestion, typed: str, locale: str) -> bool:
    match question:
        case Question():
            return is_right(typed, pick(question.answer, locale))
        case _:
            assert_never(question)


def _ask(builder: StepBuilder, lesson: str, question: str) -> None:
    builder.record(f.QuestionAsked(lesson=lesson, question=question, locale=builder.context.locale))
    builder.record(f.Said(message=pages.question(builder.context, builder.state)))
