"""The actions that reach the students' computers."""

from collections.abc import Callable

from escola_tui.classroom.reports.statistics import exercises_in_order
from escola_tui.classroom.teacher import typed_values
from escola_tui.classroom.teacher.classroom import Recipients
from escola_tui.tutor.notice import GEMINI_TERMS
from escola_tui.ui.screens.picker import Pick
from escola_tui.ui.teacher.action_context import Errand
from escola_tui.ui.teacher.forms import PolicyForm


async def note(errand: Errand) -> None:
    room, to = errand.room, await errand.recipients()
    text = await errand.ask(errand.say("teacher.ask_note", to=room.names_of(to, errand.say)), typed_values.note_text)
    await _send(errand, to, lambda: room.note(text, to))


async def assign(errand: Errand) -> None:
    room, say, to = errand.room, errand.say, await errand.recipients()
    order = room.course.every_lesson
    picks = [Pick(f"{n}. {room.course.lessons[name].title(say.locale)}", name) for n, name in enumerate(order, 1)]
    lesson = await errand.pick(errand.title, picks, errand.wanted.lesson)
    due = await errand.ask(say("teacher.ask_due"), lambda text: typed_values.due_date(text, say) if text else None)
    await _send(errand, to, lambda: room.assign(lesson, due, to))


async def excuse(errand: Errand) -> None:
    room, to = errand.room, await errand.recipients()
    course, student = room.course, errand.store.board.summary_of(next(iter(to or ()), ""))
    picks = [
        Pick(name, name, course.lessons[course.lesson_of[name]].title(errand.say.locale)[:30])
        for name in exercises_in_order(course)
    ]
    exercise = await errand.pick(
        errand.title, picks, errand.wanted.exercise or (student.tally.exercise if student else None)
    )
    await _send(errand, to, lambda: room.excuse(exercise, to))


async def ai(errand: Errand) -> None:
    room, say, to = errand.room, errand.say, await errand.recipients()
    on = await errand.pick(errand.title, [Pick(say("teacher.turn_off"), False), Pick(say("teacher.turn_on"), True)])
    await _send(errand, to, lambda: room.switch_ai(on, to))
    if on and room.policy.connection.provider == "none":
        errand.app.notify(say("teacher.no_provider"), severity="warning")


async def policy(errand: Errand) -> None:
    room = errand.room
    (chosen,) = await errand.show(PolicyForm(errand.title, room.policy))
    if chosen.connection.provider == "gemini" != room.policy.connection.provider:
        await errand.confirm(errand.say("classroom.gemini_terms", terms=GEMINI_TERMS), errand.say("ui.save"))
    await _send(errand, None, lambda: room.set_policy(chosen))


async def publish(errand: Errand) -> None:
    room = errand.room
    key = "classroom.published" if await errand.store.change(room.publish) else "classroom.published_same"
    errand.app.notify(errand.say(key, course=room.course.title(errand.say.locale)))


async def _send(errand: Errand, to: Recipients, work: Callable[[], None]) -> None:
    await errand.store.change(work)
    errand.app.notify(errand.room.sent_sentence(to, errand.say))
