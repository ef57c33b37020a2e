"""Whom an action is for: a student, some, the class or several classes. And doing it for each of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from escola_tui.base.errors import EscolaError
from escola_tui.base.threads import in_daemon_thread
from escola_tui.base.translator import Translator
from escola_tui.classroom.roster.words import class_key
from escola_tui.classroom.teacher.classes import KnownClass
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.ui.screens.picker import Pick
from escola_tui.ui.teacher.actions.context import ActionContext
from escola_tui.ui.teacher.dialogs.called_off import CalledOff
from escola_tui.ui.teacher.dialogs.rows import PickRow

_EVERYONE, _SOME_STUDENTS, _SOME_CLASSES = "<everyone>", "<students>", "<classes>"


@dataclass(frozen=True)
class Audience:
    """Whole classes, or some students of the open one."""

    rooms: tuple[Classroom, ...]
    students: tuple[str, ...] | None = None

    def name(self, say: Translator) -> str:
        if self.students is None:
            return say.join([room.name for room in self.rooms])
        return self.rooms[0].names_of(self.students, say)

    def in_a_row(self, say: Translator) -> str:
        """For a form's row, which may cut the names short: several students come after their number."""
        count = len(self.students or ())
        return f"({count}) {self.name(say)}" if count > 1 else self.name(say)


def class_pick(known: KnownClass) -> Pick[KnownClass]:
    """A class in a picker, with the short form of its name by which it is found too: "1B" for "1º B"."""
    return Pick(known.name, known, class_key(known.name).replace(" ", "").upper()[:20])


def whole_class(context: ActionContext) -> Audience:
    """The open class, or those that were ticked in the list of classes."""
    return Audience(context.in_view.classes or (context.room,))


async def choose_audience(context: ActionContext, now: Audience | None = None, *, classes: bool = True) -> Audience:
    """Ask whom it is for. The cursor starts on the student in view, so that a stray Enter never reaches everyone."""
    if now is None and context.in_view.classes:
        return whole_class(context)
    say, room, students = context.say, context.room, context.student_picks()
    picks = [Pick(say("teacher.everyone"), _EVERYONE, room.name[:20])]
    if classes and context.navigation.classes.others(room):
        picks.append(Pick(say("teacher.some_classes"), _SOME_CLASSES))
    if len(students) > 1:
        picks.append(Pick(say("teacher.some_students"), _SOME_STUDENTS))
    at = context.in_view.student if now is None else _row_of(now, room)
    key = await context.pick(f"{context.title} · {say('teacher.whom')}", [*picks, *students], at)
    if key == _SOME_CLASSES:
        return await choose_classes(context, now.rooms if now else (room,))
    if key == _SOME_STUDENTS:
        if not (ticked := await context.pick_many(context.title, students, (now and now.students) or ())):
            raise CalledOff
        return Audience((room,), ticked)
    return Audience((room,), None if key == _EVERYONE else (key,))


async def choose_classes(context: ActionContext, ticked: Sequence[Classroom]) -> Audience:
    classes = context.navigation.classes
    before = [known for room in ticked if (known := classes.entry_of(room))]
    title = f"{context.title} · {context.say('teacher.which_classes')}"
    if not (chosen := await context.pick_many(title, [class_pick(known) for known in classes.known], before)):
        raise CalledOff
    return Audience(tuple([await context.unlocked(known) for known in classes.known if known in chosen]))


def audience_row(context: ActionContext, *, classes: bool = True, from_view: bool = False) -> PickRow[Audience]:
    """A form's row for whom it is for: at first the whole class or, on their screen or `from_view`, one student."""
    say, first = context.say, whole_class(context)
    if (from_view or context.is_on_a_student) and context.student_in_view:
        first = Audience((context.room,), (context.student_in_view.student.key,))

    def describe(audience: Audience) -> str:
        is_this_class = audience == Audience((context.room,))
        return f"{say('teacher.everyone')} ({audience.name(say)})" if is_this_class else audience.in_a_row(say)

    return PickRow("forms.to", first, lambda now: choose_audience(context, now, classes=classes), describe)


def classes_row(context: ActionContext) -> PickRow[Audience] | None:
    """A form's row for which classes it is for, or None for a teacher who has only this one."""
    if not context.navigation.classes.others(context.room):
        return None
    return PickRow(
        "forms.classes",
        whole_class(context),
        lambda now: choose_classes(context, now.rooms),
        lambda audience: audience.name(context.say),
    )


def classes_of(context: ActionContext, row: PickRow[Audience] | None) -> Audience:
    return whole_class(context) if row is None else row.value


async def for_each(context: ActionContext, audience: Audience, work: Callable[[Classroom], object]) -> Audience:
    """Do `work` in each class, and return those in which it was done.

    If it fails in all, the first error is raised. If in only some, the teacher is told which and why.
    """
    say, done, failed = context.say, [], []
    for room in audience.rooms:
        try:
            await in_daemon_thread(partial(work, room))
            done.append(room)
        except EscolaError as error:
            failed.append((room, error))
    await context.store.show_change()
    if not done:
        raise failed[0][1]
    reached = Audience(tuple(done), audience.students)
    if failed:
        reasons = (say("teacher.not_done_in", name=room.name, why=error.sentence(say)) for room, error in failed)
        await context.tell("\n\n".join([say("teacher.done_in", names=reached.name(say)), *reasons]))
    return reached


async def send(context: ActionContext, audience: Audience, work: Callable[[Classroom], object]) -> None:
    """As `for_each`, for what reaches the students: say whether it has gone or waits for a folder."""
    reached = await for_each(context, audience, work)
    if reached.rooms == (context.room,):
        context.app.notify(context.room.sent_sentence(reached.students, context.say))
        return
    for key, is_waiting in (("classroom.sent_to", False), ("classroom.saved_for", True)):
        if names := [room.name for room in reached.rooms if bool(room.problem) == is_waiting]:
            context.app.notify(context.say(key, to=context.say.join(names)))


def _row_of(audience: Audience, room: Classroom) -> str:
    if audience.students is None:
        return _EVERYONE if audience.rooms == (room,) else _SOME_CLASSES
    return audience.students[0] if len(audience.students) == 1 else _SOME_STUDENTS
