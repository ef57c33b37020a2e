"""The teacher's directives, and the student's raised hand."""

from collections.abc import Iterable
from dataclasses import replace

from escola_tui.base.text import clean
from escola_tui.curriculum.files import pick
from escola_tui.school.core.input_state import Waiting
from escola_tui.school.core.step_builder import StepBuilder
from escola_tui.school.planning import assignments, pace
from escola_tui.school.rules import extra_practice
from escola_tui.school.rules.coursework import ceiling, comments, homework
from escola_tui.school.stored import class_facts as c
from escola_tui.school.stored import directives as d
from escola_tui.school.stored import facts as f
from escola_tui.school.stored.directives import Assign, Directive
from escola_tui.school.stored.limits import MAX_NOTE

# A close before its start, so that nobody enters for a moment; the pace before anything starts a lesson.
_FIRST = (
    d.CloseExam,
    d.ExtendExam,
    d.StartExam,
    d.MarkLeft,
    d.SetPace,
    d.RemoveExercise,
    d.AddExercise,
    d.WithdrawAssignment,
)
_DURING_AN_EXAM = (d.CloseExam, d.ExtendExam, d.StartExam, d.Note, d.SwitchAi, d.SetContact, d.ResetPin)


def comes_first(directive: Directive) -> bool:
    """Whether a directive is obeyed before the school opens anything."""
    return isinstance(directive, _FIRST)


def in_order_of_obeying(directives: Iterable[Directive]) -> list[Directive]:
    """Those that come first, of each kind the latest first so that no outdated one is told of; then the rest."""

    def place(directive: Directive) -> tuple[int, int]:
        if not comes_first(directive):
            return len(_FIRST), directive.serial
        is_oldest_first = isinstance(directive, d.StartExam)
        return _FIRST.index(type(directive)), directive.serial if is_oldest_first else -directive.serial

    return sorted((directive for directive in directives if not isinstance(directive, d.Transfer)), key=place)


def follow_class(builder: StepBuilder) -> None:
    """Drop the settings of a class that the student is no longer in, and greet one whom the teacher has moved."""
    context, known = builder.context, builder.state.class_id
    if context.class_id not in ("", known) and (known or context.came_from) and not builder.state.exam:
        builder.record(c.ClassChanged(class_id=context.class_id))
        if context.came_from:
            builder.speak("school", builder.say("in_class.moved", old=context.came_from, new=context.class_name))


def obey(builder: StepBuilder, directive: Directive) -> None:
    """Carry out a directive, once."""
    before = builder.state
    if directive.id in before.obeyed or not _can_obey(builder, directive):
        return
    if isinstance(directive, d.Setting) and builder.context.class_id and not before.class_id:
        builder.record(c.ClassChanged(class_id=builder.context.class_id))
    was_at_ceiling = ceiling.is_reached(builder.context, before)
    listed = assignments.assigned_work(builder.context, before) if isinstance(directive, d.WithdrawAssignment) else []
    builder.record(f.Obeyed(directive=directive))
    match directive:
        case Assign() if not d.is_stand_in(directive):
            _take_assignment(builder, directive)
        case d.Excuse(exercise=exercise) if not builder.state.work_on(exercise).passed:
            title = builder.context.titles((builder.course.lesson_of[exercise],))
            builder.speak("school", builder.say("school.excused", title=title))
        case d.Note(text=text):
            builder.speak("teacher", clean(text))
        case d.SwitchAi() if builder.state.ai_allowed != before.ai_allowed and not before.exam:
            builder.speak("school", builder.say("school.ai_on" if builder.state.ai_allowed else "school.ai_off"))
            if isinstance(builder.input_state.mode, Waiting):
                builder.rest()
        case d.SetPace() if pace.ceiling(builder.context, builder.state) != pace.ceiling(builder.context, before):
            ceiling.announce(builder, directive, was_reached=was_at_ceiling)
        case d.WithdrawAssignment():
            _tell_withdrawn(builder, listed)
        case d.ExtendExam(sitting=sitting) if before.exam and before.exam.id == sitting:
            if (more := builder.state.sittings[sitting].allowed_minutes - before.exam.allowed_minutes) > 0:
                builder.tell("sitting.extra_time", count=more)
        case d.CommentOnLine():
            comments.announce(builder, directive)
        case d.ResetPin():
            builder.tell("in_class.pin_reset")
        case d.AddExercise() | d.SetSeatRule() | d.MarkLeft() if directive in builder.state.class_settings.values():
            _tell_of_setting(builder, directive, before.class_settings.get(d.subject_of(directive)))


def _tell_of_setting(builder: StepBuilder, setting: d.Setting, earlier: d.Setting | None) -> None:
    context = builder.context
    match setting:
        case d.AddExercise(exercise=exercise) if setting.lesson in (*builder.state.mastery, builder.state.lesson):
            if not isinstance(earlier, d.AddExercise):
                title = pick(exercise.title, context.locale) if exercise.title else exercise.id
                lesson = context.title(setting.lesson)
                builder.speak("school", clean(builder.say("in_class.exercise_added", title=title, lesson=lesson)))
        case d.SetSeatRule(required=True):
            builder.speak("school", builder.say(f"in_class.seat_rule{'' if context.full_screen else '_plain'}"))
        case d.MarkLeft(left=left) if left or earlier:
            builder.speak("school", builder.say(f"in_class.{'left' if left else 'back'}", title=context.class_name))


def _tell_withdrawn(builder: StepBuilder, listed: list[assignments.AssignedWork]) -> None:
    kept = {(work.directive, work.lessons) for work in assignments.assigned_work(builder.context, builder.state)}
    for work in listed:
        if (work.directive, work.lessons) not in kept and work.has_begun(builder.context.today) and not work.is_done:
            builder.speak("school", clean(builder.say("in_class.withdrawn", title=work.title)))


def _take_assignment(builder: StepBuilder, assign: Assign) -> None:
    """Queue the lesson or, if it is finished but for some exercises, open the first of those."""
    lesson = assign.lesson
    finished = builder.state.has_finished(lesson)
    unfinished = extra_practice.unfinished(builder.course, builder.state, lesson)
    key = "school.assigned_due" if assign.due else "school.assigned"
    title = builder.context.titles((lesson,))
    builder.speak(
        "school",
        builder.say("school.assigned_done" if finished and not unfinished else key, title=title, due=assign.due),
    )
    builder.input_state = replace(builder.input_state, announced=(*builder.input_state.announced, lesson))
    if not finished:
        if pace.holds_back(builder.context, builder.state, lesson):
            ceiling.refuse(builder, lesson)
        else:
            extra_practice.end(builder)
        builder.record(
            f.LessonWanted(lesson=lesson, by="teacher", behind=homework.due_no_later(builder, (lesson,), assign.due))
        )
    elif unfinished and builder.state.review:
        builder.speak("school", builder.say("classroom.assigned_after_review", lesson=lesson))
    elif unfinished and builder.state.exercise not in unfinished:
        extra_practice.begin(builder, unfinished[0])


def _can_obey(builder: StepBuilder, directive: Directive) -> bool:
    """Whether to obey now. If not, a directive waits for an exam's end, or for a course that has what it names."""
    course = builder.course
    match directive:
        case _ if builder.state.exam and not isinstance(directive, _DURING_AN_EXAM):
            return False
        case Assign() | d.AddExercise():
            return directive.lesson in course.lessons
        case d.SetPace():
            return directive.lesson is None or directive.lesson in course.lessons
        case d.Excuse() | d.Redo():
            return directive.exercise in course.exercises
        case d.CommentOnLine():
            return builder.may.solution
        case _:
            return not isinstance(directive, d.Transfer)


def raise_hand(builder: StepBuilder, text: str) -> None:
    if len(text) > MAX_NOTE:
        builder.tell("school.note_too_long", limit=MAX_NOTE)
    elif builder.context.in_class:
        builder.record(f.HandRaised(text=text or builder.say("school.hand_default")))
        builder.tell("school.hand_raised")
    else:
        builder.tell("school.no_class")
