"""Creating an exam, giving it, and reading its answers."""

from collections.abc import Callable, Collection
from functools import partial

from escola_tui.authoring.own_exercise import form_of
from escola_tui.base.errors import BadInput
from escola_tui.base.threads import in_daemon_thread
from escola_tui.classroom.records.marks import MarkedAnswer
from escola_tui.classroom.records.plan import DEFAULT_SCALE, Exam
from escola_tui.classroom.reports.printable.student_page import current_term
from escola_tui.classroom.teacher import typed_values as typed
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.classroom.teacher.exams import wording
from escola_tui.classroom.teacher.exams.book import ExamState
from escola_tui.classroom.teacher.lookup import record_id, record_name
from escola_tui.ui.markdown import markdown
from escola_tui.ui.screens.picker import Pick
from escola_tui.ui.teacher.actions import course_rows as rows
from escola_tui.ui.teacher.actions.audience import Audience, audience_row, classes_of, classes_row, for_each
from escola_tui.ui.teacher.actions.context import ActionContext
from escola_tui.ui.teacher.browser import CodeBrowser, Item
from escola_tui.ui.teacher.dialogs.called_off import CalledOff
from escola_tui.ui.teacher.dialogs.rows import PickRow, TextRow
from escola_tui.ui.teacher.exam import ExamScreen
from escola_tui.ui.teacher.in_view import InView
from escola_tui.ui.teacher.numbered_code import numbered_code
from escola_tui.ui.teacher.wording import some_names
from escola_tui.ui.text import Block, literal

USUAL_MINUTES = 40


class _ExamRows:
    """The rows that creating an exam and changing one share."""

    def __init__(self, context: ActionContext, exam: Exam | None) -> None:
        say, picks = context.say, rows.question_picks(context)
        chosen, points = (exam.exercises, exam.points) if exam else ((), ())
        self.questions = rows.exercises_row(context, "forms.questions", chosen, picks, say("forms.choose"))
        self.minutes = TextRow("forms.minutes", typed.minutes, str(exam.minutes if exam else USUAL_MINUTES))
        self.scale = TextRow("forms.scale", typed.scale, typed.number_text(exam.scale if exam else DEFAULT_SCALE, say))
        weights = " ".join(typed.number_text(weight, say) for weight in points)
        self.points = TextRow("forms.points", _weights, weights, say("forms.all_alike"))
        self.all = self.questions, self.minutes, self.scale, self.points


def _weights(text: str) -> list[float]:
    return [typed.number(word.rstrip(",")) for word in text.replace(";", " ").split()]


async def new_exam(context: ActionContext) -> None:
    say, source, fields, classes = context.say, context.room, _ExamRows(context, None), classes_row(context)
    name, terms = TextRow("forms.name", record_name, "", say("forms.exam_here")), source.terms.all()
    picks = [*(Pick(term.name, term.name) for term in terms), Pick(say("teacher.in_no_term"), "")]
    term = PickRow(
        "forms.counts_in",
        usual.name if (usual := current_term(terms, context.store.board.summaries)) else "",
        lambda now: context.pick(say("forms.counts_in"), picks, now),
        str,
        say("teacher.in_no_term"),
        "",
    )

    def create(room: Classroom) -> None:
        counts_in = room.terms.called(term.value) if term.value else None
        questions = [_brought(source, exercise, room) for exercise in fields.questions.value]
        exam = room.exams.create(name.value, questions, fields.minutes.value, fields.scale.value, fields.points.value)
        if counts_in:
            room.terms.save(counts_in.name, exams=[*counts_in.exams, exam.id])

    shown = [name, *fields.all, term if terms else None, classes]
    await context.fill(shown, lambda: for_each(context, classes_of(context, classes), create), say("forms.create"))
    context.navigation.reveal(InView(exam=record_id(name.value)))
    context.app.notify(say("exam.created", name=name.value), timeout=10)


def _brought(source: Classroom, exercise: str, target: Classroom) -> str:
    """Return an exercise's id in another class. One of the teacher's own is copied there, for exams, if it is new."""
    own = source.plan.own_exercises().get(exercise)
    if own is None or target is source:
        return exercise
    there = (one for one in target.own_exercises.all() if form_of(one) == form_of(own))
    return (next(there, None) or target.own_exercises.save(own.exercise, own.inputs, own.visible, None)).id


async def edit_exam(context: ActionContext) -> None:
    room, exam = context.room, await chosen_exam(context)
    fields = _ExamRows(context, exam)

    def edit() -> None:
        room.exams.edit(
            exam.name, fields.questions.value, fields.minutes.value, fields.scale.value, fields.points.value
        )

    warning = "" if room.exams.state(exam) == "draft" else f"\n{context.say('exam.edited_after_start')}"
    await context.fill(fields.all, lambda: context.store.change(edit), opening=exam.name + warning)


async def remove_exam(context: ActionContext) -> None:
    say, room, exam = context.say, context.room, await chosen_exam(context)
    await context.confirm(say("exam.ask_remove", name=exam.name), say("teacher.remove"))
    await context.store.change(lambda: room.exams.remove(exam.name))
    context.app.notify(say("exam.removed", name=exam.name))


async def open_exam(context: ActionContext) -> None:
    _watch(context, await chosen_exam(context))


async def start_exam(context: ActionContext) -> None:
    say, room = context.say, context.room
    context.require_students()
    exam = await chosen_exam(context, ("draft", "open"), "teacher.no_exam_to_start")
    to, uptake = audience_row(context, classes=False), await in_daemon_thread(room.uptake)
    lines = [
        wording.heading(exam, room.exams.state(exam), say),
        say("exam.started", name=exam.name, minutes=exam.minutes),
    ]
    if old := [student.name for student, found in uptake.items() if found == "too_old"]:
        lines.append(f"! {say('homework.too_old', names=some_names(old, say))}")
    others = (other for other in room.exams.all() if other != exam and room.exams.state(other) == "open")
    lines += [f"! {say('exam.another_is_open', name=other.name)}" for other in others]

    async def start() -> None:
        await _call(context, exam, room.exams.start, to.value.students)

    await context.fill([to], start, say("actions.key_start_exam"), "\n\n".join(lines))
    _watch(context, exam)


async def make_up(context: ActionContext) -> None:
    say, room = context.say, context.room
    exam = await chosen_exam(context, ("closed", "open"), "teacher.no_exam_given")
    everyone, by_hand = await in_daemon_thread(lambda: room.exams.presence(exam.name)), room.plan.overrides_of(exam)
    picks = [Pick(one.student.name, one.student.key, say(f"teacher.attendance_{one.attendance}")) for one in everyone]
    missed = tuple(one.student.key for one in everyone if one.entered is None and one.student.key not in by_hand)
    who = PickRow(
        "forms.to",
        missed,
        lambda now: context.pick_many(context.title, picks, now),
        lambda keys: Audience((room,), keys).in_a_row(say) if keys else "",
        say("forms.choose"),
    )

    async def start() -> None:
        if not who.value:
            raise BadInput("exam.nobody_missed", name=exam.name)
        await _call(context, exam, room.exams.make_up, who.value)

    await context.fill([who], start, say("actions.key_start_exam"), say("forms.about_make_up", name=exam.name))
    _watch(context, exam)


async def extra_time(context: ActionContext) -> None:
    room, exam = context.room, await chosen_exam(context, ("open",), "teacher.no_open_exam")
    student = (await context.student()).student
    everyone = await in_daemon_thread(lambda: room.exams.presence(exam.name))
    had = next((one.extra_minutes for one in everyone if one.student.key == student.key), 0)
    minutes = TextRow("forms.extra_minutes", typed.minutes, str(had or ""))
    await context.fill(
        [minutes],
        lambda: context.store.change(lambda: room.exams.extra_time(exam.name, student.key, minutes.value)),
        opening=f"{student.name} · {exam.name}",
    )
    context.app.notify(context.say("exam.extra_given", name=student.name, count=minutes.value))


async def close_exam(context: ActionContext) -> None:
    say, room, exam = context.say, context.room, await chosen_exam(context, ("open",), "teacher.no_open_exam")
    everyone = await in_daemon_thread(lambda: room.exams.presence(exam.name))
    writing = [one.student for one in everyone if one.attendance == "writing"]
    text, to = say("teacher.ask_close", name=exam.name), None
    if writing:
        text += f"\n\n! {say('teacher.still_writing', names=some_names([student.name for student in writing], say))}"
    await context.confirm(text, say("actions.key_close_exam"))
    # Whoever was given extra time is the usual reason to close for only the others.
    favoured = [one.student for one in everyone if one.attendance == "writing" and one.extra_minutes]
    if favoured and len(favoured) < len(everyone):
        names = some_names([student.name for student in favoured], say)
        picks = [Pick(say("teacher.close_for_the_rest", names=names), False), Pick(say("teacher.close_for_all"), True)]
        if not await context.pick(context.title, picks):
            to = [one.student.key for one in everyone if one.student not in favoured]
    await context.store.change(lambda: room.exams.close(exam.name, to))
    whom = some_names([student.name for student in room.students if student.key in to], say) if to else ""
    context.app.notify(say("exam.closed", name=exam.name, to=whom or room.names_of(None, say)), timeout=10)


async def mark_again(context: ActionContext) -> None:
    room, exam = context.room, await chosen_exam(context, ("closed", "open"), "teacher.no_exam_given")
    await context.confirm(context.say("teacher.ask_mark_again", name=exam.name), context.say("teacher.key_confirm"))
    await context.store.change(lambda: room.exams.mark_again(exam.name))
    context.app.notify(context.say("exam.marked_again", name=exam.name))


async def answers(context: ActionContext) -> None:
    say, room = context.say, context.room
    exam = await chosen_exam(context, ("closed", "open"), "teacher.no_exam_given")
    student = (await context.student()).student
    await context.allow_code()
    (result,) = await context.working(
        "exam.marking", lambda tell: room.exams.results(exam.name, tell, of=[student.key])
    )
    if not result.answers:
        await context.tell(f"{student.name} · {wording.remarks(result, say)}")
        return

    def details(answer: MarkedAnswer) -> list[Block]:
        code = numbered_code(answer.code, room.course.file.language)
        return [
            Block(literal(wording.score(answer, say), "bold")),
            Block(),
            *code,
            Block(),
            *markdown(answer.prompt, say),
        ]

    items = []
    for number, answer in enumerate(result.answers, 1):
        credit, earned = answer.score.credit, typed.number_text(answer.earned, say)
        mark = ("✔", "$success") if credit == 1 else ("◐", "$warning") if credit else ("✘", "$error")
        label = literal(*mark) + literal(f" {earned:>4}  {number}. {answer.title}")
        items.append(Item(number, label, partial(details, answer)))
    grade = say("grades.out_of", grade=wording.grade(result, say), scale=typed.number_text(result.scale, say))
    await context.show(CodeBrowser(f"{student.name} · {exam.name} · {grade}", items))


async def chosen_exam(context: ActionContext, states: tuple[ExamState, ...] = (), none: str = "exam.none") -> Exam:
    """The exam in view, the only one in any of these `states`, or one that the teacher picks."""
    exams, say = context.room.exams, context.say
    found = [(exam, exams.state(exam)) for exam in exams.all()]
    picks = [
        Pick(exam.name, exam.id, say(f"exam.state_{state}")) for exam, state in found if state in states or not states
    ]
    screen = context.app.screen
    if isinstance(screen, ExamScreen) and any(pick.value == screen.exam_id for pick in picks):
        return exams.called(screen.exam_id)
    return exams.called(await context.one_of(picks, context.in_view.exam, none if found else "exam.none"))


async def _call(
    context: ActionContext, exam: Exam, call: Callable[..., object], students: Collection[str] | None
) -> None:
    try:
        await context.working("exam.making_papers", lambda tell: call(exam.name, students, tell))
    except CalledOff:
        context.app.notify(context.say("classroom.nothing_changed"))
        raise
    await context.store.show_change()
    if context.room.problem:
        context.app.notify(context.room.sent_sentence(students, context.say), severity="warning", timeout=15)


def _watch(context: ActionContext, exam: Exam) -> None:
    """Turn to an exam's screen, and on it to the students once it has begun."""
    screen = context.app.screen
    if isinstance(screen, ExamScreen) and screen.exam_id == exam.id:
        screen.action_tab(0)
    else:
        context.app.push_screen(ExamScreen(context.store, context.room, exam, context.navigation.name, context.say))
