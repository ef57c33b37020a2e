"""The small actions that reach the students' computers, and the class's policy."""

from escola_tui.base.errors import BadInput
from escola_tui.base.settings import Connection, ProviderName
from escola_tui.base.text import one_line
from escola_tui.base.typed_numbers import daily_cap
from escola_tui.classroom.shared.policy import Policy
from escola_tui.classroom.teacher import typed_values
from escola_tui.classroom.teacher.sending import Recipients
from escola_tui.tutor.connection import MAX_TIMEOUT, resolve
from escola_tui.tutor.notice import GEMINI_TERMS
from escola_tui.ui.screens.picker import Pick
from escola_tui.ui.teacher.actions.audience import Audience, choose_audience, classes_of, classes_row, for_each, send
from escola_tui.ui.teacher.actions.context import ActionContext
from escola_tui.ui.teacher.actions.course_rows import choose_exercise, exercise_in_view
from escola_tui.ui.teacher.dialogs.rows import ChoiceRow, TextRow
from escola_tui.ui.teacher.own_files import course_folder


async def note(context: ActionContext) -> None:
    # A hand that comes in while the teacher types is not one that this note answers.
    say, seen = context.say, context.store.board.summaries
    if not context.in_view.classes:
        context.require_students()
    to = await choose_audience(context)
    question = say("teacher.ask_note" if to.students else "teacher.ask_class_note", to=to.name(say))
    text = await context.ask(question, typed_values.note_text)
    await send(context, to, lambda room: room.notes.send(text, to.students, seen))


async def reply(context: ActionContext) -> None:
    """Answer the raised hand under the cursor with a note, with the student's question in view."""
    summary, seen = await context.student(), context.store.board.summaries
    to = Audience((context.room,), (summary.student.key,))
    question = context.say("teacher.ask_reply", name=summary.student.name, question=one_line(summary.hand or "")[:300])
    text = await context.ask(question, typed_values.note_text)
    await send(context, to, lambda room: room.notes.send(text, to.students, seen))


async def lower(context: ActionContext) -> None:
    """Lower the hand under the cursor at once. With none there, ask whose."""
    room, say, seen, in_view = context.room, context.say, context.store.board.summaries, context.student_in_view
    raised = [summary for summary in seen if summary.hands]
    to: Recipients = None
    if in_view and (in_view.hands or in_view.help_lines):
        to = [in_view.student.key]
    elif raised:
        picks = [Pick(summary.student.name, summary.student.key) for summary in raised]
        key = await context.pick(context.title, [*picks, Pick(say("teacher.everyone"), "")])
        to = [key] if key else None
    context.app.notify(room.lowered_sentence(await context.store.change(lambda: room.notes.lower_hands(to, seen)), say))


async def excuse(context: ActionContext) -> None:
    to = await choose_audience(context)
    student = context.store.board.summary_of(to.students[0]) if to.students else None
    at = context.in_view.exercise or (student.tally.exercise if student else exercise_in_view(context))
    exercise = await choose_exercise(context, at)
    await send(context, to, lambda room: room.coursework.excuse(exercise, to.students))


async def ai(context: ActionContext) -> None:
    say, to = context.say, await choose_audience(context)
    on = await context.pick(context.title, [Pick(say("teacher.turn_off"), False), Pick(say("teacher.turn_on"), True)])
    await send(context, to, lambda room: room.rules.switch_ai(on, to.students))
    if on and any(room.policy.connection.provider == "none" for room in to.rooms):
        context.app.notify(say("teacher.no_provider"), severity="warning")


async def contact(context: ActionContext) -> None:
    text, classes = (
        TextRow("forms.contact", typed_values.contact_text, context.room.rules.contact),
        classes_row(context),
    )
    done = await context.fill(
        [text, classes],
        lambda: for_each(context, classes_of(context, classes), lambda room: room.rules.set_contact(text.value)),
        opening=context.say("teacher.ask_contact"),
    )
    context.app.notify(done.rooms[0].rules.contact_sentence(context.say))


async def seat_rule(context: ActionContext) -> None:
    say, classes = context.say, classes_row(context)
    options = {True: say("forms.always"), False: say("forms.only_with_a_pin")}
    required = ChoiceRow("forms.seat_rule", options, context.room.people.seat_rule)
    await context.fill(
        [required, classes],
        lambda: for_each(
            context, classes_of(context, classes), lambda room: room.people.require_at_seats(required.value)
        ),
    )
    context.app.notify(say("people.pin_required" if required.value else "people.pin_not_required"), timeout=10)


def _seconds(typed: str) -> float:
    if not 0 < (seconds := typed_values.number(typed)) <= MAX_TIMEOUT:
        raise BadInput("forms.bad_timeout", most=MAX_TIMEOUT)
    return seconds


async def policy(context: ActionContext) -> None:
    say, old, classes = context.say, context.room.policy, classes_row(context)
    providers: dict[ProviderName, str] = {"none": say("ui.provider_none"), "gemini": "Gemini"}
    provider = ChoiceRow("ui.provider", providers | {"openai": say("ui.provider_openai")}, old.connection.provider)
    placeholders = {"model": "", "base_url": say("ui.usual_address"), "embedding_model": say("ui.optional")}
    fields = {
        name: TextRow(f"ui.{name}", str, getattr(old.connection, name), hint) for name, hint in placeholders.items()
    }
    limit = "" if old.daily_cap is None else str(old.daily_cap)
    cap = TextRow("ui.daily_cap", lambda text: daily_cap(text or "none"), limit, say("ui.no_cap"))
    timeout = TextRow("forms.timeout", _seconds, typed_values.number_text(old.connection.timeout, say))
    placement = ChoiceRow("forms.placement", {True: say("teacher.on"), False: say("teacher.off")}, old.placement)

    def reset_fields() -> None:
        """One provider's address must never receive another's key."""
        chosen = provider.read()
        shown = old.connection if chosen == old.connection.provider else resolve(Connection(provider=chosen))
        for name, row in fields.items():
            row.propose(getattr(shown, name))

    async def save() -> None:
        connection = old.connection.replace(
            **{name: row.value for name, row in fields.items()}, provider=provider.value, timeout=timeout.value
        )
        new, to = (
            Policy(connection=resolve(connection), daily_cap=cap.value, placement=placement.value),
            classes_of(context, classes),
        )
        if provider.value == "gemini" and any(room.policy.connection.provider != "gemini" for room in to.rooms):
            await context.confirm(say("classroom.gemini_terms", terms=GEMINI_TERMS), say("ui.save"))
        await send(context, to, lambda room: room.rules.set_policy(new))

    provider.when_changed = reset_fields
    await context.fill(
        [provider, *fields.values(), timeout, cap, placement, classes], save, opening=say("teacher.policy_text")
    )


async def publish(context: ActionContext) -> None:
    """Ask for the course's folder too: it may have moved, and a restored class has none."""
    room = context.room

    async def browse() -> str:
        return await context.choose_file(context.say("forms.ask_course"), (), lambda path: str(course_folder(path)))

    def parse(typed: str) -> str | None:
        return str(course_folder(typed_values.typed_path(typed))) if typed else None

    folder = TextRow("forms.course_folder", parse, room.upkeep.course_source or "", browse=browse)
    is_new = await context.fill(
        [folder],
        lambda: context.store.change(lambda: room.upkeep.publish(folder.value)),
        context.say("teacher.key_send"),
    )
    key = "classroom.published" if is_new else "classroom.published_same"
    context.app.notify(context.say(key, course=room.course.title(context.say.locale)))
    if older_seats := room.upkeep.older_seats_sentence(context.say):
        context.app.notify(older_seats, severity="warning", timeout=15)
