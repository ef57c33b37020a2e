"""The teacher's directives, and the student's raised hand."""

from datetime import date

from escola_tui.base.text import clean
from escola_tui.school.core.input_state import Waiting
from escola_tui.school.core.step_builder import Turn
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.directives import Assign, Directive, Excuse, Note, SwitchAi
from escola_tui.school.stored.limits import MAX_NOTE


def obey(turn: Turn, directive: Directive) -> None:
    if directive.id in turn.state.obeyed or not _understood(turn, directive):
        return
    ai_was_allowed = turn.state.ai_allowed
    turn.record(f.Obeyed(directive=directive))
    match directive:
        case Assign(lesson=lesson, due=due):
            mastery = turn.state.mastery.get(lesson)
            done = mastery is not None and mastery.how == "done"
            key = "school.assigned_done" if done else "school.assigned_due" if due else "school.assigned"
            turn.speak("school", turn.say(key, title=turn.setting.titles((lesson,)), due=due))
            if not done:
                turn.record(f.LessonWanted(lesson=lesson, by="teacher", behind=_due_no_later(turn, directive)))
        case Excuse(exercise=exercise) if not turn.state.work_on(exercise).passed:
            title = turn.setting.titles((turn.course.lesson_of[exercise],))
            turn.speak("school", turn.say("school.excused", title=title))
        case Note(text=text):
            turn.speak("teacher", clean(text))
        case SwitchAi() if turn.state.ai_allowed != ai_was_allowed:
            turn.speak("school", turn.say("school.ai_on" if turn.state.ai_allowed else "school.ai_off"))
            if isinstance(turn.desk.mode, Waiting):
                turn.rest()


def _due_no_later(turn: Turn, new: Assign) -> str | None:
    """The last assignment in the queue that should be done before this one."""
    assigned, deadline = turn.state.assigned, new.due or date.max
    others = [stop.lesson for stop in turn.state.queue if stop.lesson in assigned and stop.lesson != new.lesson]
    return next((lesson for lesson in reversed(others) if (assigned[lesson] or date.max) <= deadline), None)


def _understood(turn: Turn, directive: Directive) -> bool:
    """One about a part of the course that hasn't reached this computer yet waits until it has."""
    match directive:
        case Assign():
            return directive.lesson in turn.course.lessons
        case Excuse():
            return directive.exercise in turn.course.exercises
        case _:
            return True


def raise_hand(turn: Turn, text: str) -> None:
    if len(text) > MAX_NOTE:
        turn.tell("school.note_too_long", limit=MAX_NOTE)
    elif turn.setting.in_class:
        turn.record(f.HandRaised(text=text or turn.say("school.hand_default")))
        turn.tell("school.hand_raised")
    else:
        turn.tell("school.no_class")
