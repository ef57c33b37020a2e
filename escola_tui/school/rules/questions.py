"""Predict-the-output questions, in the placement and inside a lesson."""

from escola_tui.base.text import fold
from escola_tui.curriculum.files import Question, pick
from escola_tui.school.core.step_builder import Turn
from escola_tui.school.rules import guards, pages, placement
from escola_tui.school.rules.answers import is_right
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.message import fenced
from escola_tui.school.stored.state import Stop

DONT_KNOW = "?"


def continue_placement(turn: Turn) -> None:
    """Ask the next question, if the placement wants another."""
    if pages.open_question(turn.setting, turn.state):
        return
    if stale := turn.state.question:
        turn.record(f.QuestionAnswered(lesson=stale.lesson, question=stale.question, right=None, placement=True))
    if chosen := placement.next_question(turn.course, turn.state.placement):
        if not turn.state.placement:
            welcome = turn.say("school.placement_begins", most=placement.MAX_QUESTIONS)
            turn.speak("lesson", welcome, turn.setting.course.title(turn.setting.locale))
        _ask(turn, *chosen)


def end_placement(turn: Turn, *, beginner: bool = False) -> None:
    answers = turn.state.placement
    placed = placement.placed(turn.course, answers) if answers and not beginner else ()
    turn.record(f.PlacementEnded(placed=placed))
    if placed:
        turn.speak("guide", turn.say("school.placed", count=len(placed)))
    elif answers:
        turn.speak("guide", turn.say("school.placed_none"))


def continue_explanation(turn: Turn, stop: Stop) -> None:
    """Show the lesson's next question or step, whichever is due."""
    steps_left = guards.steps_left(turn.setting, stop)
    for question in guards.questions_left(turn.course, stop):
        if not steps_left or (question.after_step and question.after_step <= stop.steps_shown):
            _ask(turn, stop.lesson, question.id)
            return
    if steps_left:
        turn.record(f.StepShown(lesson=stop.lesson, number=stop.steps_shown + 1))
        turn.record(f.Said(message=pages.step(turn.setting, stop.lesson, stop.steps_shown + 1)))


def answer(turn: Turn, question: Question, typed: str) -> None:
    """Any answer closes the question: it is there to make the student think, and the exercises are the test."""
    asked, placing = turn.state.question, turn.state.phase == "placement"
    assert asked
    expected = pick(question.answer, asked.locale)
    right = None if typed.strip() == DONT_KNOW else is_right(typed, expected)
    turn.speak("answer", typed)
    turn.record(f.QuestionAnswered(lesson=asked.lesson, question=question.id, right=right, placement=placing))
    if placing:
        # The same question comes again in its lesson, so the placement doesn't give its answer away.
        return
    why = pick(question.why, asked.locale) if question.why else ""
    if right:
        turn.speak("right", f"{turn.say('school.answer_right')} {why}".strip())
    else:
        missed = "school.answer_nearly" if is_right(fold(typed), fold(expected)) else "school.answer_wrong"
        opening = turn.say("school.answer_unknown" if right is None else missed)
        turn.speak("wrong", f"{opening}\n\n{fenced(expected, 'output')}\n\n{why}".strip())
    if stop := turn.state.stop:
        continue_explanation(turn, stop)


def _ask(turn: Turn, lesson: str, question: str) -> None:
    turn.record(f.QuestionAsked(lesson=lesson, question=question, locale=turn.setting.locale))
    turn.record(f.Said(message=pages.question(turn.setting, turn.state)))
