"""The teacher's directives, and the student's raised hand."""

from datetime import date

from escola_tui.base.text import clean
from escola_tui.school.core.input_state import Waiting
from escola_tui.school.core.step_builder import StepBuilder
from escola_tui.school.rules import extra_practice
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.directives import Assign, Directive, Excuse, Note, SwitchAi
from escola_tui.school.stored.limits import MAX_NOTE


def obey(builder: StepBuilder, directive: Directive) -> None:
    """Carry out a directive, once."""
    if directive.id in builder.state.obeyed or not _understood(builder, directive):
        return
    ai_was_allowed = builder.state.ai_allowed
    builder.record(f.Obeyed(directive=directive))
    match directive:
        case Assign():
            _take_assignment(builder, directive)
        case Excuse(exercise=exercise) if not builder.state.work_on(exercise).passed:
            title = builder.context.titles((builder.course.lesson_of[exercise],))
            builder.speak("school", builder.say("school.excused", title=title))
        case Note(text=text):
            builder.speak("teacher", clean(text))
        case SwitchAi() if builder.state.ai_allowed != ai_was_allowed:
            builder.speak("school", builder.say("school.ai_on" if builder.state.ai_allowed else "school.ai_off"))
            if isinstance(builder.input_state.mode, Waiting):
                builder.rest()


def _take_assignment(builder: StepBuilder, assign: Assign) -> None:
    """Queue the lesson or, if it is finished but for some exercises, open the first of those."""
    lesson, mastery = assign.lesson, builder.state.mastery.get(assign.lesson)
    finished = mastery is not None and mastery.how == "done"
    unfinished = extra_practice.unfinished(builder.course, builder.state, lesson)
    key = "school.assigned_due" if assign.due else "school.assigned"
    title = builder.context.titles((lesson,))
    builder.speak(
        "school",
        builder.say("school.assigned_done" if finished and not unfinished else key, title=title, due=assign.due),
    )
    if not finished:
        extra_practice.end(builder)
        builder.record(f.LessonWanted(lesson=lesson, by="teacher", behind=_due_no_later(builder, assign)))
    elif unfinished and builder.state.review:
        builder.speak("school", builder.say("classroom.assigned_after_review", lesson=lesson))
    elif unfinished and builder.state.exercise not in unfinished:
        extra_practice.begin(builder, unfinished[0])


def _due_no_later(builder: StepBuilder, new: Assign) -> str | None:
    """The last assignment in the queue that should be done before this one."""
    assigned, deadline = builder.state.assigned, new.due or date.max
    others = [stop.lesson for stop in builder.state.queue if stop.lesson in assigned and stop.lesson != new.lesson]
    return next((lesson for lesson in reversed(others) if (assigned[lesson] or date.max) <= deadline), None)


def _understood(builder: StepBuilder, directive: Directive) -> bool:
    """Whether this computer's course has what a directive names. If not, the directive waits until it has."""
    match directive:
        case Assign():
            return directive.lesson in builder.course.lessons
        case Excuse():
            return directive.exercise in builder.course.exercises
        case _:
            return True


def raise_hand(builder: StepBuilder, text: str) -> None:
    if len(text) > MAX_NOTE:
        builder.tell("school.note_too_long", limit=MAX_NOTE)
    elif builder.context.in_class:
        builder.record(f.HandRaised(text=text or builder.say("school.hand_default")))
        builder.tell("school.hand_raised")
    else:
        builder.tell("school.no_class")
