"""Terms and their grades: the rules, the sum, a grade set by hand, and the files that close a term."""

from escola_tui.base.errors import BadInput
from escola_tui.base.files import write_atomically
from escola_tui.base.threads import in_daemon_thread
from escola_tui.classroom.records.plan import Exam, PlacedRule, Term
from escola_tui.classroom.reports.grades import explanation, export
from escola_tui.classroom.reports.grades.marking import TermGrade, term_grades
from escola_tui.classroom.reports.printable.student_page import current_term, student_pages
from escola_tui.classroom.teacher import typed_values as typed
from escola_tui.classroom.teacher.classroom import Classroom
from escola_tui.classroom.teacher.lookup import record_id, record_name
from escola_tui.ui.bubbles import heading
from escola_tui.ui.screens.picker import Pick
from escola_tui.ui.teacher.actions import course_rows as rows
from escola_tui.ui.teacher.actions.audience import audience_row, classes_of, classes_row, for_each
from escola_tui.ui.teacher.actions.context import ActionContext
from escola_tui.ui.teacher.actions.coursework import lessons_between
from escola_tui.ui.teacher.actions.exams import chosen_exam
from escola_tui.ui.teacher.actions.reports import confirm_left_out, csv_separator, moodle_key
from escola_tui.ui.teacher.dialogs.rows import ChoiceRow, PickRow, TextRow
from escola_tui.ui.teacher.in_view import InView
from escola_tui.ui.text import Block, beside, literal

_TERMS_IN_A_COURSE = 4
"""A new term is proposed this share of the lessons."""
_PLACED: tuple[PlacedRule, ...] = ("zero", "full", "omit")


async def new_term(context: ActionContext) -> None:
    """Propose the lessons after the last term's, under its rules, and the exams that count in no term yet."""
    room, order = context.room, context.room.course.order
    terms = room.terms.all()
    start = min(order.index(terms[-1].last) + 1, len(order) - 1) if terms and terms[-1].last in order else 0
    lessons = order[start : start + max(1, len(order) // _TERMS_IN_A_COURSE)]
    like = terms[-1] if terms else Term(id="", name="", first="", last="")
    name = context.say("forms.term_name", number=len(terms) + 1)
    exams = tuple(exam.id for exam in room.terms.exams_in_none())
    proposed = like.replace(id="", name=name, first=lessons[0], last=lessons[-1], exams=exams, ends=None)
    await _term_form(context, proposed)


async def edit_term(context: ActionContext) -> None:
    await _term_form(context, await _chosen_term(context))


async def _term_form(context: ActionContext, term: Term) -> None:
    """A term with no id is a new one."""
    say, all_exams, classes = context.say, context.room.plan.all_exams(), classes_row(context)

    def number(value: float) -> str:
        return typed.number_text(value, say)

    name = TextRow("forms.name", record_name, term.name)
    first = rows.lesson_row(context, "forms.term_first", term.first)
    last = rows.lesson_row(context, "forms.term_last", term.last, after=first)
    scale = TextRow("forms.scale", typed.scale, number(term.scale))
    exams = PickRow(
        "forms.exams",
        term.exams,
        lambda now: context.pick_many(say("forms.exams"), [Pick(one.name, one.id) for one in all_exams.values()], now),
        lambda ids: say.join([all_exams[one].name for one in ids if one in all_exams]),
        say("forms.no_exam"),
        (),
    )
    weights = TextRow("forms.weights", typed.weights, f"{number(term.exercises_weight)}:{number(term.exams_weight)}")
    late = TextRow("forms.late", typed.percentage, f"{number(100 * term.late)}%")
    guided = TextRow("forms.guided", typed.percentage, f"{number(100 * term.guided)}%")
    placed = ChoiceRow("forms.placed", {rule: say(f"forms.placed_{rule}") for rule in _PLACED}, term.placed)
    ends = rows.date_row(context, "forms.ends", term.ends)

    def store(room: Classroom) -> None:
        if not term.id and record_id(name.value) in room.plan.all_terms():
            raise BadInput("forms.term_exists", name=name.value)
        # Another class needs to have the exams that the teacher chose, but not those that were only proposed.
        known = all_exams if term.id or exams.is_touched else room.plan.all_exams()
        room.terms.save(
            term.name if term.id else name.value,
            f"{first.value}..{last.value}",
            [all_exams[one].name for one in exams.value if one in known],
            scale=scale.value,
            exercises_weight=weights.value[0],
            exams_weight=weights.value[1],
            late=late.value,
            guided=guided.value,
            placed=placed.value,
            ends=ends.value,
        )

    async def save() -> None:
        lessons_between(context, first.value, last.value)
        await for_each(context, classes_of(context, classes), store)

    shown = [None if term.id else name, first, last, scale, exams if all_exams else None, weights, late, guided, placed]
    await context.fill([*shown, ends, classes], save, opening=term.name if term.id else "")
    context.navigation.reveal(InView(term=term.id or record_id(name.value)))


async def remove_term(context: ActionContext) -> None:
    say, room, term = context.say, context.room, await _chosen_term(context)
    by_hand = len(room.plan.overrides_of(term))
    question = say("terms.ask_remove" if by_hand else "teacher.ask_remove", name=term.name, count=by_hand)
    await context.confirm(question, say("teacher.remove"))
    await context.store.change(lambda: room.terms.remove(term.name))
    context.app.notify(say("terms.removed", name=term.name))


async def grade_sum(context: ActionContext) -> None:
    say, term = context.say, await _chosen_term(context)
    student = (await context.student()).student
    grade = next(one for one in await _grades(context, term, with_left=True) if one.student.key == student.key)
    blocks = [*(Block(literal(line, "bold")) for line in explanation.sum_of(grade, say)), Block()]
    blocks.append(heading(say("grades.sheet_details")))
    for title, how, earned in explanation.details_of(grade, say):
        blocks += beside([Block(literal(title) + literal(f" · {how}", "$muted"))], literal(f"{earned:>4}  ", "bold"))
    blocks += [Block(), heading(say("grades.sheet_rules"))]
    for rule in context.room.terms.rules(term, say):
        blocks += beside([Block(literal(rule))], literal("• ", "$primary"))
    await context.read(f"{student.name} · {term.name}", blocks)


async def override(context: ActionContext) -> None:
    """Set a grade by hand: in the exam or the term that is in view, or else in one that the teacher picks."""
    say, room, seen = context.say, context.room, context.in_view
    of_exam = bool(seen.exam)
    if not (seen.exam or seen.term) and room.exams.all():
        picks = [Pick(say("teacher.of_a_term"), False), Pick(say("teacher.of_an_exam"), True)]
        of_exam = await context.pick(context.title, picks)
    subject = await chosen_exam(context) if of_exam else await _chosen_term(context)
    student = (await context.student()).student
    before = room.plan.overrides_of(subject).get(student.key)
    text = typed.number_text(before.on_scale(subject.scale), say) if before else ""
    hint = say("forms.grade_here", scale=typed.number_text(subject.scale, say))

    def on_the_scale(given: str) -> float | None:
        if (value := typed.grade(given or "off")) is not None and value > subject.scale:
            raise BadInput("terms.grade_out_of_scale", grade=given, scale=typed.number_text(subject.scale, say))
        return value

    grade = TextRow("forms.grade", on_the_scale, text, hint)
    reason = TextRow("forms.reason", str, before.reason if before else "")
    book = room.exams if of_exam else room.terms
    opening = f"{student.name} · {subject.name}"
    if (computed := await _computed(context, subject, student.key)) is not None:
        opening += f"\n{say('dashboard.computed', grade=explanation.figure(computed, say))}"
    await context.fill(
        [grade, reason],
        lambda: context.store.change(lambda: book.override(subject.name, student.key, grade.value, reason.value)),
        opening=opening,
    )
    if grade.value is None:
        context.app.notify(say("terms.override_removed", name=student.name))
    else:
        context.app.notify(say("terms.overridden", name=student.name, grade=typed.number_text(grade.value, say)))


async def _computed(context: ActionContext, subject: Term | Exam, student: str) -> float | None:
    """The grade that a student's work earns, if it has one that can be worked out with no question asked."""
    room, may_run_code = context.room, await context.store.may_run_code()
    if isinstance(subject, Term):
        grades = await _grades(context, subject) if may_run_code or not subject.exams else []
        return next((grade.computed() for grade in grades if grade.student.key == student and grade.has_work), None)
    if not may_run_code or room.exams.state(subject) != "closed":
        return None
    results = await context.working("exam.marking", lambda tell: room.exams.results(subject.name, tell, of=[student]))
    return results[0].earned


async def export_grades(context: ActionContext) -> None:
    say, room, term = context.say, context.room, await _chosen_term(context)
    context.require_students()
    kind = ChoiceRow("forms.format", {"xlsx": "Excel (xlsx)", "csv": "CSV", "moodle": "Moodle"}, "xlsx")
    scale = TextRow("forms.export_scale", typed.scale, typed.number_text(term.scale, say))
    with_left = ChoiceRow("forms.with_left", {False: say("forms.leave_out"), True: say("forms.include")}, False)

    async def contents() -> bytes:
        grades = await _grades(context, term, with_left=with_left.value)
        if kind.value == "xlsx":
            return await in_daemon_thread(
                lambda: export.grades_xlsx(grades, room.terms.rules(term, say), say, scale.value)
            )
        if kind.value == "csv":
            return export.grades_csv(grades, say, scale.value, csv_separator(say))
        key = await moodle_key(context, [grade.student for grade in grades])
        await confirm_left_out(context, moodle := export.grades_moodle(grades, say, scale.value, key))
        return moodle.data

    with_left.value = False  # Its row is shown only if someone has left.
    data = await context.fill(
        [kind, scale, with_left if room.people.left() else None], contents, say("actions.key_export_grades"), term.name
    )
    name = say(f"teacher.file_grades_{kind.value}")
    file = await context.save_as(name, lambda file: write_atomically(file, data), term.name)
    written = say("classroom.written", path=file)
    if kind.value == "moodle":
        await context.tell(f"{written}\n\n{say('grades.moodle_scale', scale=explanation.figure(scale.value, say))}")
    else:
        await context.offer_to_open(file, written)


async def pages(context: ActionContext) -> None:
    say, room, terms = context.say, context.room, context.room.terms.all()
    context.require_students()
    to = audience_row(context, classes=False)
    usual = room.plan.all_terms().get(context.in_view.term or "") or current_term(terms, context.store.board.summaries)
    picks = [*(Pick(one.name, one.name) for one in terms), Pick(say("forms.no_grade"), "")]
    term = PickRow(
        "forms.grade_of",
        usual.name if usual else "",
        lambda now: context.pick(say("forms.grade_of"), picks, now),
        str,
        say("forms.no_grade"),
        "",
    )

    async def contents() -> str:
        grades = await _grades(context, room.terms.called(term.value)) if term.value else []
        keys = to.value.students
        chosen = [one for one in context.store.board.summaries if keys is None or one.student.key in keys]
        return await context.working(
            "copying.reading", lambda tell: student_pages(room, room.name, chosen, say, grades, tell)
        )

    html = await context.fill([to, term if terms else None], contents, opening=say("forms.about_pages"))
    about = to.value.name(say) if len(to.value.students or ()) == 1 else ""
    data = html.encode(errors="replace")
    file = await context.save_as(say("teacher.file_pages"), lambda file: write_atomically(file, data), about)
    await context.offer_to_open(file, say("page.written", path=file))


async def _grades(context: ActionContext, term: Term, *, with_left: bool = False) -> list[TermGrade]:
    if term.exams:
        await context.allow_code()
    room = context.room
    return await context.working("teacher.adding_up", lambda tell: term_grades(room, term, tell, with_left=with_left))


async def _chosen_term(context: ActionContext) -> Term:
    terms = context.room.terms
    picks = [Pick(term.name, term.id) for term in terms.all()]
    return terms.called(await context.one_of(picks, context.in_view.term, "terms.none"))
