"""Assignments and redos: beginning them on their day, opening what they ask for, and listing them."""

from dataclasses import replace
from datetime import date

from escola_tui.base.text import clean
from escola_tui.school.core.effects import Present
from escola_tui.school.core.step_builder import StepBuilder
from escola_tui.school.planning import assignments, pace, ramp
from escola_tui.school.planning.assignments import AssignedWork
from escola_tui.school.rules import extra_practice, programs, variants
from escola_tui.school.rules.coursework import ceiling
from escola_tui.school.stored import class_facts as c
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.directives import Redo, SetAssignment
from escola_tui.school.stored.message import Message

_MOST_REMINDERS = 3
_ENDINGS = f.LessonDone | f.PlacementEnded | f.ReviewEnded | f.PracticeEnded


def begin_due(builder: StepBuilder) -> None:
    """Begin each assignment whose day has come, and each redo."""
    state, today = builder.state, builder.context.today
    for setting in state.class_settings.values() if builder.context.in_class else ():
        if not isinstance(setting, SetAssignment | Redo) or setting.id in state.begun:
            continue
        if isinstance(setting, SetAssignment) and setting.start and setting.start > today:
            continue
        # A review's exercise must not be set afresh under the student's hands.
        if isinstance(setting, Redo) and state.review:
            continue
        listed = assignments.assigned_work(builder.context, builder.state)
        if work := next((work for work in listed if work.directive == setting.id), None):
            builder.record(c.AssignmentBegan(directive=setting.id))
            builder.input_state = replace(builder.input_state, announced=(*builder.input_state.announced, setting.id))
            if isinstance(setting, Redo):
                _begin_redo(builder, setting)
            else:
                _begin_assignment(builder, work)


def open_between_lessons(builder: StepBuilder) -> None:
    """Open an assigned exercise that no lesson will bring, if the student has just finished something else."""
    state = builder.state
    if state.lesson or state.extra or state.review or builder.input_state.program is not None:
        return
    latest = next((fact for fact in reversed(builder.facts) if isinstance(fact, _ENDINGS)), None)
    has_passed = any(isinstance(fact, f.Passed) for fact in builder.facts)
    if state.class_settings and latest and (has_passed or not isinstance(latest, f.PracticeEnded | f.ReviewEnded)):
        works = assignments.assigned_work(builder.context, state)
        for exercise in (
            name for work in works if work.directive in state.begun for name in _outside_lessons(builder, work)
        ):
            if state.work_on(exercise).outcome != "deferred":
                _open(builder, exercise)
                return


def note_pass(builder: StepBuilder, exercise: str) -> None:
    """Record that a pass was the redo that the teacher asked for, if it was."""
    redo = builder.state.class_settings.get(f"redo {exercise}")
    if redo and redo.id in builder.state.begun and builder.state.owes_redo(exercise):
        builder.record(c.Redone(redo=redo.id, exercise=exercise))
        builder.speak("right", builder.say("in_class.redone"))


def remind(builder: StepBuilder) -> None:
    """Say what is still to be done, to a student who has just sat down."""
    today, told = builder.context.today, builder.input_state.announced
    works = assignments.assigned_work(builder.context, builder.state)
    pending = [work for work in works if work.has_begun(today) and not work.is_done and work.directive not in told]
    if pending and builder.context.in_class:
        lines = [f"{work.title}: {assignments.summary(builder.context, work)}." for work in pending[:_MOST_REMINDERS]]
        builder.tell("in_class.reminder", listing=clean("\n".join(lines)))


def choose(builder: StepBuilder, number: str) -> None:
    """List the assignments, or go to what is next in the one with this number."""
    context, works = builder.context, assignments.assigned_work(builder.context, builder.state)
    by_number = {str(place): work for place, work in enumerate(works, 1)}
    if not works:
        builder.tell("in_class.no_assignments")
    elif number in by_number:
        _take_up(builder, by_number[number])
    elif context.full_screen:
        builder.effects.append(Present("assignments"))
    else:
        lines = [f"{place}. {work.title}: {assignments.summary(context, work)}." for place, work in by_number.items()]
        text = "\n".join([builder.say("in_class.assignments"), *lines, builder.say("in_class.how_to_open")])
        builder.show(Message(voice="school", text=clean(text)))


def due_no_later(builder: StepBuilder, lessons: tuple[str, ...], due: date | None) -> str | None:
    """The last assigned lesson in the queue that should be done before these."""
    dates = assignments.due_dates(builder.context, builder.state)
    others = [stop.lesson for stop in builder.state.queue if stop.lesson in dates and stop.lesson not in lessons]
    return next((lesson for lesson in reversed(others) if (dates[lesson] or date.max) <= (due or date.max)), None)


def _begin_assignment(builder: StepBuilder, work: AssignedWork) -> None:
    summary = assignments.summary(builder.context, work)
    builder.speak("school", clean(builder.say("in_class.assigned", title=work.title, summary=summary)))
    state = builder.state
    behind = due_no_later(builder, work.lessons, work.due)
    for lesson in work.lessons_left:
        builder.record(f.LessonWanted(lesson=lesson, by="teacher", behind=behind))
        behind = lesson
    held = [lesson for lesson in work.lessons_left if pace.holds_back(builder.context, state, lesson)]
    if held:
        ceiling.refuse(builder, held[0])
    if len(held) < len(work.lessons_left):
        extra_practice.end(builder)
    elif (singles := _outside_lessons(builder, work)) and _is_free_to_move(builder):
        _open(builder, singles[0])


def _begin_redo(builder: StepBuilder, redo: Redo) -> None:
    title = builder.context.exercise_title(redo.exercise)
    builder.speak(
        "school", builder.say("in_class.redo_due" if redo.due else "in_class.redo", title=title, day=redo.due)
    )
    if redo.note:
        builder.speak("teacher", clean(redo.note))
    if builder.state.work_on(redo.exercise).settled:
        variants.start_again(builder, redo.exercise)
    if _is_free_to_move(builder):
        _open(builder, redo.exercise)


def _take_up(builder: StepBuilder, work: AssignedWork) -> None:
    context, state = builder.context, builder.state
    lessons = [lesson for lesson in work.lessons_left if not pace.holds_back(context, state, lesson)]
    if not work.has_begun(context.today):
        builder.tell("in_class.not_yet", day=work.start)
    elif work.is_done:
        builder.tell("in_class.all_done")
    elif state.review:
        builder.tell("school.next_needs_review")
    elif state.phase == "placement":
        builder.tell("in_class.after_placement")
    elif lessons and lessons[0] != state.lesson:
        programs.close(builder)
        extra_practice.end(builder)
        builder.record(f.LessonWanted(lesson=lessons[0], by="student"))
    elif not lessons and (singles := _outside_lessons(builder, work)) and singles[0] != state.exercise:
        _open(builder, singles[0])
    elif lessons or state.exercise in work.left:
        programs.close(builder)
        builder.tell("school.already_there")
    else:
        ceiling.refuse(builder, work.lessons_left[0])


def _outside_lessons(builder: StepBuilder, work: AssignedWork) -> list[str]:
    """The exercises left that the assignment's own lessons will not bring."""
    course = builder.course
    coming = {exercise.id for lesson in work.lessons_left for exercise in course.lessons[lesson].required}
    return [exercise for exercise in work.left if exercise not in coming]


def _is_free_to_move(builder: StepBuilder) -> bool:
    """Not in the placement, a review, one of their own programs, or another assigned exercise."""
    state, works = builder.state, assignments.assigned_work(builder.context, builder.state)
    on_assigned = state.extra and any(state.extra.exercise in work.left for work in works)
    return not (state.phase in ("placement", "review") or on_assigned or builder.input_state.program is not None)


def _open(builder: StepBuilder, exercise: str) -> None:
    stop = builder.state.stop
    is_next = stop and stop.explained and ramp.exercises_left(builder.course, builder.state, stop)[:1] == [exercise]
    if not is_next:
        extra_practice.begin(builder, exercise, "in_class.exercise_begins")
