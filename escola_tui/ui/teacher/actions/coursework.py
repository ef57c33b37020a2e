"""The pace, assignments, redos and comments."""

from collections.abc import Sequence
from functools import partial

from escola_tui.base.errors import BadInput
from escola_tui.base.threads import in_daemon_thread
from escola_tui.classroom.records.assignments import AssignmentProgress, AssignmentStanding
from escola_tui.classroom.records.comments import CommentThread
from escola_tui.classroom.records.summary import class_progress
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.classroom.teacher.coursework import assignment_id
from escola_tui.ui.screens.picker import Pick
from escola_tui.ui.teacher.actions import course_rows as rows
from escola_tui.ui.teacher.actions.audience import audience_row, send
from escola_tui.ui.teacher.actions.context import ActionContext
from escola_tui.ui.teacher.dialogs.comment import CommentDialog
from escola_tui.ui.teacher.dialogs.rows import PickRow, TextRow
from escola_tui.ui.teacher.in_view import InView
from escola_tui.ui.teacher.names import name_cell
from escola_tui.ui.teacher.wording import day_text, some_names
from escola_tui.ui.text import Block, beside, literal


async def pace(context: ActionContext) -> None:
    say, room = context.say, context.room
    lesson = rows.lesson_row(
        context, "forms.pace", context.in_view.lesson or room.coursework.pace, say("forms.no_pace")
    )
    to = audience_row(context)

    def set_pace(each: Classroom) -> None:
        each.coursework.set_pace(lesson.value or None, to.value.students)

    await context.fill([lesson, to], lambda: send(context, to.value, set_pace), opening=say("forms.about_pace"))
    if to.value.students is None and room in to.value.rooms:
        unfinished = (one for one in class_progress(context.store.board.summaries) if one.done != one.students)
        _warn_if_beyond_the_pace(context, [lesson for one in unfinished for lesson in one.assignment.lessons])
    context.navigation.reveal(InView(assignment=""))


async def assign(context: ActionContext) -> None:
    say, room, seen = context.say, context.room, context.in_view
    if not seen.classes:
        context.require_students()
    first = rows.lesson_row(
        context, "forms.first_lesson", None if seen.exercise else seen.lesson, say("forms.no_lesson")
    )
    last = rows.lesson_row(context, "forms.last_lesson", None, say("forms.only_that"), after=first)
    chosen = (seen.exercise,) if seen.exercise else ()
    singles = rows.exercises_row(context, "forms.singles", chosen, rows.exercise_picks(context), say("forms.none"))
    start, due = rows.date_row(context, "forms.start"), rows.date_row(context, "forms.due")
    title, to = TextRow("forms.title", str, "", say("forms.optional")), audience_row(context)
    made = [""]

    def give(lessons: tuple[str, ...], each: Classroom) -> None:
        sent = each.coursework.assign(
            lessons, singles.value, start=start.value, due=due.value, to=to.value.students, title=title.value
        )
        made.append(assignment_id(sent) if each is room else made[-1])

    async def save() -> None:
        ends = [lesson for lesson in (first.value, last.value) if lesson]
        lessons = lessons_between(context, ends[0], ends[-1]) if ends else ()
        await send(context, to.value, partial(give, lessons))
        if room in to.value.rooms:
            _warn_if_beyond_the_pace(context, lessons)

    await context.fill([first, last, singles, start, due, title, to], save, say("forms.assign"))
    context.navigation.reveal(InView(assignment=made[-1]))


def _warn_if_beyond_the_pace(context: ActionContext, assigned: Sequence[str]) -> None:
    if held_back := context.room.coursework.beyond_the_pace_sentence(list(dict.fromkeys(assigned)), context.say):
        context.app.notify(held_back, severity="warning", timeout=15)


def lessons_between(context: ActionContext, first: str, last: str) -> tuple[str, ...]:
    """The lessons of a range. One that runs backwards is refused by the lessons' titles."""
    course, locale = context.room.course, context.say.locale
    if {first, last} <= {*course.order} and course.order.index(first) > course.order.index(last):
        titles = {"first": course.lessons[first].title(locale), "last": course.lessons[last].title(locale)}
        raise BadInput("homework.range_backwards", **titles)
    return context.room.lessons_called(f"{first}..{last}")


async def who_did(context: ActionContext) -> None:
    say, course, progress = context.say, context.room.course, await _assignment(context)

    def state(standing: AssignmentStanding) -> list[Block]:
        if standing.done:
            return [Block(literal(say("coursework.late" if standing.late else "coursework.done"), "$muted"))]
        is_begun = len(standing.missing) < len(standing.exercises)
        missing = some_names([course.exercise_title(name, say.locale) for name in standing.missing if is_begun], say)
        counts = {"passed": len(standing.exercises) - len(standing.missing), "total": len(standing.exercises)}
        counted = literal(say("coursework.overdue" if standing.overdue else "coursework.open", **counts))
        return [
            Block(counted + literal(f" · {say('teacher.missing', exercises=missing)}" if missing else "", "$muted"))
        ]

    blocks = [Block(literal(progress.sentence(say), "bold")), Block()]
    for student, standing in sorted(progress.standings, key=lambda one: (one[1].done, not one[1].late)):
        mark = ("✔", "$success") if standing.done else ("⚑", "$warning") if standing.overdue else ("○", "$muted")
        name = name_cell(student, 22)
        blocks += beside(state(standing), literal(*mark) + " " + name + " ")
    await context.read(progress.assignment.name(course, say), blocks)


async def reschedule(context: ActionContext) -> None:
    room, assignment = context.room, (await _assignment(context)).assignment
    start, due = (
        rows.date_row(context, "forms.start", assignment.start),
        rows.date_row(context, "forms.due", assignment.due),
    )
    sent = await context.fill(
        [start, due],
        lambda: context.store.change(lambda: room.coursework.reschedule(assignment.id, start.value, due.value)),
        opening=assignment.name(room.course, context.say),
    )
    context.app.notify(room.sent_sentence(sent.to, context.say))


async def withdraw(context: ActionContext) -> None:
    say, room, assignment = context.say, context.room, (await _assignment(context)).assignment
    what = assignment.name(room.course, say)
    await context.confirm(say("teacher.ask_withdraw", what=what), say("actions.key_withdraw"))
    await context.store.change(lambda: room.coursework.withdraw(assignment.id))
    context.app.notify(say("homework.withdrawn", what=what))


async def redo(context: ActionContext) -> None:
    """The list has the exercises that someone has tried or, if nobody has tried any, all of them."""
    say, course = context.say, context.room.course
    tried = {name for one in context.store.board.summaries for name in one.tally.attempts} & course.exercises.keys()
    exercise = PickRow(
        "forms.exercise",
        context.in_view.exercise or "",
        lambda now: rows.choose_exercise(context, now or rows.exercise_in_view(context), tried or None),
        lambda name: name and rows.exercise_title(context, name),
        say("forms.choose"),
    )
    to, due = audience_row(context, from_view=True), rows.date_row(context, "forms.due")
    text = TextRow("forms.redo_note", str, "", say("forms.optional"))

    async def save() -> None:
        if not exercise.value:
            raise BadInput("forms.needs_exercise")
        students = to.value.students
        await send(
            context, to.value, lambda room: room.coursework.redo(exercise.value, students, text.value, due.value)
        )

    await context.fill([exercise, to, text, due], save, say("teacher.key_send"), say("forms.about_redo"))


async def comment(context: ActionContext) -> None:
    """Comment on the code that is being read, or else on the latest that the student has for an exercise."""
    room, say, seen = context.room, context.say, context.in_view
    summary = context.student_in_view if seen.code is not None else None
    summary = summary or await context.student()
    key, tally = summary.student.key, summary.tally
    if seen.exercise and seen.code is not None:
        exercise, code = seen.exercise, seen.code
    else:
        if not (begun := {*tally.attempts, tally.exercise or ""} & room.course.exercises.keys()):
            raise BadInput("teacher.no_code_yet", name=summary.student.name)
        at = seen.exercise or tally.exercise
        exercise = begun.pop() if len(begun) == 1 else await rows.choose_exercise(context, at, begun)
        code = await in_daemon_thread(lambda: room.coursework.latest_code(key, exercise))

    def threads() -> list[CommentThread]:
        now = context.store.board.summary_of(key) or summary
        return [thread for thread in now.comments if thread.comment.exercise == exercise]

    async def send_comment(line: int, text: str) -> None:
        await context.store.change(lambda: room.coursework.comment(key, exercise, line, text, code))

    title = f"{summary.student.name} · {room.course.exercise_title(exercise, say.locale)}"
    await context.show(CommentDialog(title, code, room.course.file.language, seen.line or 1, threads, send_comment))


async def _assignment(context: ActionContext) -> AssignmentProgress:
    say, course = context.say, context.room.course
    found = {one.assignment.id: one for one in class_progress(context.store.board.summaries)[::-1]}
    picks = [
        Pick(one.assignment.name(course, say), name, day_text(one.assignment.due, say)) for name, one in found.items()
    ]
    return found[await context.one_of(picks, context.in_view.assignment, "homework.no_assignments")]
