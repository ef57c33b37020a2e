"""The actions that reach the students' computers."""

from collections.abc import Callable

from escola_tui.classroom.reports.statistics import exercises_in_order
from escola_tui.classroom.teacher import typed_values
from escola_tui.classroom.teacher.classroom import Recipients
from escola_tui.tutor.notice import GEMINI_TERMS
from escola_tui.ui.screens.picker import Pick
from escola_tui.ui.teacher.action_context import ActionContext
from escola_tui.ui.teacher.forms import PolicyForm


async def note(context: ActionContext) -> None:
    # A hand that comes in while the teacher types is not one that this note answers.
    room, seen, to = context.room, context.store.board.summaries, await context.recipients()
    question = context.say("teacher.ask_note" if to else "teacher.ask_class_note", to=room.names_of(to, context.say))
    text = await context.ask(question, typed_values.note_text)
    await _send(context, to, lambda: room.note(text, to, seen))


async def lower(context: ActionContext) -> None:
    """Lower the hand under the cursor at once. With none there, ask whose."""
    room, say, seen = context.room, context.say, context.store.board.summaries
    raised = [summary for summary in seen if summary.hands]
    to: Recipients = None
    if context.in_view and (context.in_view.hands or context.in_view.help_lines):
        to = [context.in_view.student.key]
    elif raised:
        picks = [Pick(summary.student.name, summary.student.key) for summary in raised]
        key = await context.pick(context.title, [*picks, Pick(say("teacher.everyone"), "")])
        to = [key] if key else None
    context.app.notify(room.lowered_sentence(await context.store.change(lambda: room.lower_hands(to, seen)), say))


async def contact(context: ActionContext) -> None:
    room = context.room
    text = await context.ask(context.say("teacher.ask_contact"), typed_values.contact_text, room.contact)
    await context.store.change(lambda: room.set_contact(text))
    context.app.notify(room.contact_sentence(context.say))


async def assign(context: ActionContext) -> None:
    room, say, to = context.room, context.say, await context.recipients()
    order = room.course.every_lesson
    picks = [Pick(f"{n}. {room.course.lessons[name].title(say.locale)}", name) for n, name in enumerate(order, 1)]
    lesson = await context.pick(context.title, picks, context.wanted.lesson)
    due = await context.ask(say("teacher.ask_due"), lambda text: typed_values.due_date(text, say) if text else None)
    await _send(context, to, lambda: room.assign(lesson, due, to))


async def excuse(context: ActionContext) -> None:
    room, to = context.room, await context.recipients()
    course, student = room.course, context.store.board.summary_of(next(iter(to or ()), ""))
    picks = [
        Pick(name, name, course.lessons[course.lesson_of[name]].title(context.say.locale)[:30])
        for name in exercises_in_order(course)
    ]
    exercise = await context.pick(
        context.title, picks, context.wanted.exercise or (student.tally.exercise if student else None)
    )
    await _send(context, to, lambda: room.excuse(exercise, to))


async def ai(context: ActionContext) -> None:
    room, say, to = context.room, context.say, await context.recipients()
    on = await context.pick(context.title, [Pick(say("teacher.turn_off"), False), Pick(say("teacher.turn_on"), True)])
    await _send(context, to, lambda: room.switch_ai(on, to))
    if on and room.policy.connection.provider == "none":
        context.app.notify(say("teacher.no_provider"), severity="warning")


async def policy(context: ActionContext) -> None:
    room = context.room
    (chosen,) = await context.show(PolicyForm(context.title, room.policy))
    if chosen.connection.provider == "gemini" != room.policy.connection.provider:
        await context.confirm(context.say("classroom.gemini_terms", terms=GEMINI_TERMS), context.say("ui.save"))
    await _send(context, None, lambda: room.set_policy(chosen))


async def publish(context: ActionContext) -> None:
    room = context.room
    key = "classroom.published" if await context.store.change(room.publish) else "classroom.published_same"
    context.app.notify(context.say(key, course=room.course.title(context.say.locale)))
    if older_seats := room.older_seats_sentence(context.say):
        context.app.notify(older_seats, severity="warning", timeout=15)


async def _send(context: ActionContext, to: Recipients, work: Callable[[], None]) -> None:
    await context.store.change(work)
    context.app.notify(context.room.sent_sentence(to, context.say))
