"""Choosing lessons, exercises and dates, by title, in a picker or as a row of a form."""

from collections.abc import Collection
from datetime import date

from escola_tui.authoring.own_exercise import form_of
from escola_tui.classroom.reports.statistics import exercises_in_order
from escola_tui.classroom.teacher import typed_values
from escola_tui.ui.markdown import markdown
from escola_tui.ui.screens.picker import Pick
from escola_tui.ui.teacher.actions.context import ActionContext
from escola_tui.ui.teacher.dialogs.rows import PickRow, TextRow
from escola_tui.ui.teacher.wording import day_text, lesson_label
from escola_tui.ui.text import Block


def lesson_row(
    context: ActionContext, key: str, lesson: str | None, blank: str = "", *, after: PickRow[str] | None = None
) -> PickRow[str]:
    """A row for a lesson. With `blank`, the words for it, none may be chosen. One `after` another starts from that."""
    say, course = context.say, context.room.course

    async def choose(now: str) -> str:
        start = course.order.index(after.value) if after and after.value in course.order else 0
        picks = [Pick(lesson_label(course, name, say), name) for name in course.order[start:]]
        at = now or (picks[0].value if after else class_lesson(context))
        return await context.pick(say(key), [Pick(blank, ""), *picks] if blank else picks, at)

    def describe(name: str) -> str:
        return lesson_label(course, name, say)

    return PickRow(key, lesson or "", choose, describe, blank, "" if blank else None)


def class_lesson(context: ActionContext) -> str:
    """The lesson in view, or else that of the student in the middle of the class."""
    order = context.store.book.course.order
    places = sorted(order.index(one.tally.lesson) for one in context.store.board.summaries if one.tally.lesson in order)
    return context.in_view.lesson or order[places[(len(places) - 1) // 2] if places else 0]


def exercise_picks(context: ActionContext, only: Collection[str] | None = None) -> list[Pick[str]]:
    course, say = context.room.course, context.say
    return [
        Pick(course.exercise_title(name, say.locale), name, lesson_label(course, course.lesson_of[name], say)[:28])
        for name in exercises_in_order(course)
        if only is None or name in only
    ]


def question_picks(context: ActionContext) -> list[Pick[str]]:
    """What an exam may ask: the teacher's own exercises for exams, and then the course's."""
    room = context.room
    kept = [own for own in room.own_exercises.all() if own.id not in room.course.exercises]
    own = [Pick(form_of(one).title, one.id, context.say("teacher.yours")) for one in kept]
    return [*own, *exercise_picks(context, {name for name, one in room.course.exercises.items() if not one.continues})]


def exercise_title(context: ActionContext, exercise: str) -> str:
    own = context.room.plan.own_exercises().get(exercise)
    return form_of(own).title if own else context.room.course.exercise_title(exercise, context.say.locale)


def statement(context: ActionContext, exercise: str) -> list[Block]:
    course, say = context.room.course, context.say
    own = context.room.plan.own_exercises().get(exercise)
    return markdown(form_of(own).statement if own else course.task(exercise, course.locale_for(say.locale)).prompt, say)


def exercise_in_view(context: ActionContext) -> str | None:
    """The exercise under the cursor, or the one that the student under it is on."""
    student = context.student_in_view
    return context.in_view.exercise or (student.tally.exercise if student else None)


async def choose_exercise(context: ActionContext, at: str | None, only: Collection[str] | None = None) -> str:
    picks = exercise_picks(context, only)
    return await context.pick(context.title, picks, at, lambda exercise: statement(context, exercise))


def exercises_row(
    context: ActionContext, key: str, chosen: tuple[str, ...], picks: list[Pick[str]], blank: str
) -> PickRow[tuple[str, ...]]:
    course = context.room.course

    async def choose(now: tuple[str, ...]) -> tuple[str, ...]:
        near = (None, class_lesson(context))
        at = next((pick.value for pick in picks if course.lesson_of.get(pick.value) in near), None)
        return await context.pick_many(context.say(key), picks, now, at, lambda name: statement(context, name))

    def describe(names: tuple[str, ...]) -> str:
        titles = ", ".join(exercise_title(context, name) for name in names)
        return f"({len(names)}) {titles}" if len(names) > 1 else titles

    return PickRow(key, chosen, choose, describe, blank, ())


def date_row(context: ActionContext, key: str, day: date | None = None) -> TextRow[date | None]:
    say = context.say

    def parse(text: str) -> date | None:
        today = context.navigation.classes.clock().astimezone().date()
        return typed_values.due_date(text, say, today) if text else None

    return TextRow(key, parse, day_text(day, say), say("forms.date_here"))
