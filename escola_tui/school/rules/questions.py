"""Predict-the-output questions, in the placement and inside a lesson."""

from dataclasses import replace
from typing import assert_never

from escola_tui.base.text import fold
from escola_tui.curriculum.files import AnyQuestion, PuzzleQuestion, Question, pick
from escola_tui.school.core.effects import Present
from escola_tui.school.core.input_state import InputState, MissedQuestion
from escola_tui.school.core.step_builder import StepBuilder
from escola_tui.school.core.step_context import StepContext
from escola_tui.school.planning import placement
from escola_tui.school.rules import guards, pages
from escola_tui.school.rules.answers import is_right
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.message import fenced
from escola_tui.school.stored.state import State, Stop

DONT_KNOW = "?"


def awaits_experience(context: StepContext, state: State, input_state: InputState) -> bool:
    """Whether the student has yet to say if they have programmed before."""
    not_begun = state.phase == "placement" and not (state.placement or state.question)
    return not_begun and context.placement and context.asks_experience and not input_state.has_programmed


def begin_placement(builder: StepBuilder) -> None:
    builder.input_state = replace(builder.input_state, has_programmed=True)


def continue_placement(builder: StepBuilder) -> None:
    """Ask the next question, if the placement wants another."""
    if pages.open_question(builder.context, builder.state):
        return
    if stale := builder.state.question:
        builder.record(f.QuestionAnswered(lesson=stale.lesson, question=stale.question, right=None, placement=True))
    if chosen := placement.next_question(builder.course, builder.state.placement):
        if not builder.state.placement:
            _introduce_placement(builder)
        _ask(builder, *chosen)


def _introduce_placement(builder: StepBuilder) -> None:
    if builder.input_state.has_programmed:
        builder.speak("guide", builder.say("tutoring.placement_begins", most=placement.MAX_QUESTIONS))
    else:
        welcome = builder.say("school.placement_begins", most=placement.MAX_QUESTIONS)
        builder.speak("lesson", welcome, builder.context.course.title(builder.context.locale))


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
    assert builder.state.question
    expected = pick(question.answer, builder.state.question.locale)
    right = None if typed.strip() == DONT_KNOW else would_be_right(builder, question, typed)
    builder.speak("answer", typed)
    _close(builder, question, right, nearly=is_right(fold(typed), fold(expected)))


def puzzle_checked(builder: StepBuilder, question: PuzzleQuestion, code: str, passed: bool) -> None:
    """Close a puzzle question with the result of running the student's order of its lines."""
    builder.speak("answer", code.rstrip())
    _close(builder, question, passed)


def would_be_right(builder: StepBuilder, question: AnyQuestion, typed: str) -> bool:
    """Whether a typed line answers the open question rightly."""
    assert builder.state.question
    match question:
        case Question():
            return is_right(typed, pick(question.answer, builder.state.question.locale))
        case PuzzleQuestion():
            return False  # It is marked by running.
        case _:
            assert_never(question)


def _close(builder: StepBuilder, question: AnyQuestion, right: bool | None, *, nearly: bool = False) -> None:
    asked, placing = builder.state.question, builder.state.phase == "placement"
    assert asked
    builder.offer_to_step(None)
    builder.record(f.QuestionAnswered(lesson=asked.lesson, question=question.id, right=right, placement=placing))
    if placing:
        # The same question comes again in its lesson, so the placement doesn't give its answer away.
        return
    locale = asked.locale
    code, why = pick(question.code, locale), pick(question.why, locale) if question.why else ""
    if right:
        builder.speak("right", f"{builder.say('school.answer_right')} {why}".strip())
    else:
        missed = "school.answer_nearly" if nearly else "school.answer_wrong"
        opening = builder.say("school.answer_unknown" if right is None else missed)
        if isinstance(question, PuzzleQuestion):
            shown = fenced(code, builder.course.file.language)
        else:
            shown = fenced(pick(question.answer, locale), "output")
        builder.speak("wrong", f"{opening}\n\n{shown}\n\n{why}".strip())
        builder.offer_to_step(MissedQuestion(code, pick(question.argv, locale), pick(question.stdin, locale)))
        if not builder.context.full_screen:  # There the cue line offers it.
            builder.tell("workshop.offer_step")
    builder.closed_a_question = True


def go_on_after_question(builder: StepBuilder) -> None:
    """Show what follows a question that this step closed, once all that concerns the answer has been said."""
    if builder.closed_a_question and (stop := builder.state.stop):
        continue_explanation(builder, stop)


def _ask(builder: StepBuilder, lesson: str, question_id: str) -> None:
    """Ask a question, with other parameters if the student has met it before."""
    state, question = builder.state, builder.course.question(lesson, question_id)
    was_met = lesson in state.mastery or any((lesson, question_id) == asked[:2] for asked in state.placement)
    builder.record(f.QuestionAsked(lesson=lesson, question=question_id, locale=builder.context.locale))
    if was_met and question.has_variants:
        builder.record(f.QuestionVaried(seed=builder.new_seed(question_id)))
    builder.record(f.Said(message=pages.question(builder.context, builder.state)))
    if isinstance(question, PuzzleQuestion) and not builder.context.full_screen:
        builder.effects.append(Present("puzzle"))
